// Where an object comes down after the stimulus has ended, and the paddle that is to catch it.
#pragma once

#include "scene/presentation.h"
#include "sim/event.h"

typedef struct Rehearsals Rehearsals;

typedef struct {
    bool wanted, has_whole_range;
    char object[SETTING_TEXT_SIZE], paddle[SETTING_TEXT_SIZE];
    int event; // counts from CUE_RELEASE
    double within, range[2];
} Landing;

// Its offsets count from the start of a Scene.
extern const SettingPart landing_part;

// Runs the world, less the paddle, past the stimulus's `frames`. Errors name the key at fault.
bool landing_find(Rehearsals *rehearsals, const Scene *scene, int frames, Event *event,
                  Error *error);

// The least and the greatest x of the paddle's centre.
void landing_range(const Scene *scene, double range[2]);
