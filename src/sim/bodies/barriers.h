// What a soft body may be touching, seen from its own frame.
#pragma once

#include "sim/bodies/softness.h"
#include "sim/soft/flesh.h"

typedef struct {
    int other; // as in Event
    // Of a body.
    Pose pose;
    Matrix axes;
    Vector viewpoint; // the soft body's centre, in the other's frame
    double share;     // of their overlap, that the soft body takes up
} Barrier;

typedef struct {
    Barriers barriers; // which point back here
    const Instant *now;
    const Body *body;
    Pose pose;
    Matrix axes;
    Barrier items[MAX_BODIES + 2];
    Vector grips[MAX_BODIES + 2];
    double sags[MAX_BODIES + 2];
} Vicinity;

// Lists all within `reach` of the body's centre.
void vicinity_survey(Vicinity *vicinity, const Instant *now, int index, double reach);
