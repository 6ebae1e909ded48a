// What a soft body may be touching, seen from its own frame.
#pragma once

#include "sim/bodies/softness.h"
#include "sim/containers/set.h"
#include "sim/soft/flesh.h"

enum { MOST_BARRIERS = MAX_BODIES + MAX_CONTAINERS + 2 };

typedef struct {
    int other;            // as in Event
    const Hollow *hollow; // of a container, which counts as a wall; or NULL
    ContainerMotion motion;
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
    Barrier items[MOST_BARRIERS];
    Vector grips[MOST_BARRIERS];
    double sags[MOST_BARRIERS];
} Vicinity;

// Lists all within `reach` of the body's centre.
void vicinity_survey(Vicinity *vicinity, const Instant *now, int index, double reach);
