#pragma once

// What a body can hit, besides another body, which goes by its index.
enum { HIT_FLOOR = -1, HIT_WALL = -2 };

// An object's "release", its "impact" on y = 0 and its "landing" on the floor. The last two happen
// at most once a release. Out of the liquid, it also has every "bounce" and each flight's "apex".
typedef struct {
    char kind[16];
    int body;
    int against; // of a bounce
    int frame;   // the first at or after `time`
    double time;
    double position[3]; // of the body's centre
} Event;

// One frame's events, in order of time and then of body.
typedef struct {
    int frame;
    int count, capacity;
    Event items[];
} EventList;

// Sets the event's frame.
void event_add(EventList *events, Event event);
