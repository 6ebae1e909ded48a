// What gravity and the liquid do to a body: buoyancy, drag, lift and added mass.
#pragma once

#include "sim/bodies/body.h"

// The part of a body that lies under a level.
typedef struct {
    double volume;
    Vector moment; // the volume times the way from the body's centre to its own
} Immersion;

typedef struct {
    const Liquid *liquid; // NULL in a dry scene
    Vector gravity;
    Level level;
    Vector flow;
    Vector torque; // from outside, if there is no `liquid`
} Medium;

Immersion immersion_of(const Form *form, const Pose *pose, const Level *level);

// Sets the body's next twist, and how it yields to a push. Drag is implicit, so that no viscosity
// makes it unstable.
void forces_apply(Body *body, const Medium *medium);
