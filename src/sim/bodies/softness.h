// Joins a soft body's flesh to its motion, and to what is around it.
#pragma once

#include "sim/bodies/body.h"
#include "sim/soft/flesh.h"

static inline Flesh *flesh_of(Body *body) {
    return (Flesh *)((char *)body + body->flesh);
}

// All the bodies at one time, within the tick that is planned.
typedef struct {
    Body *bodies;
    const Surroundings *around;
    double time, planned_until;
} Instant;

// Adds its share to the plan. Errors name the key at fault.
bool softness_plan(const WorldSettings *settings, const BodySettings *own, BodySetPlan *plan,
                   Error *error);

// Once its form is built. `mesh` is NULL for other shapes.
bool softness_create(Body *body, const WorldSettings *settings, const BodySettings *own,
                     const Shell *mesh, Error *error);

// When it has been placed.
void softness_release(const Instant *now, int index);

// The time at which its next stage ends, and that stage.
double softness_due(const Body *body, const WorldSettings *settings, const BodySettings *own);
void softness_advance(const Instant *now, int index);

// How far a squash takes its centre beyond its path.
Vector softness_dip(const Body *bodies, const WorldSettings *settings, int index);

// The skin must be in its snapshot.
void softness_show(const Instant *now, int index, Snapshot *snapshot, Skin *skin);
