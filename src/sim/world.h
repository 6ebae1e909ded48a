// The fixed-step world: liquids and bodies. It needs only libc, and gives the same bits on every
// processor. One thread uses a world at a time; separate worlds share nothing.
#pragma once

#include "base/error.h"
#include "sim/event.h"
#include "sim/settings.h"
#include "snapshot/snapshot.h"

typedef struct World World;

typedef struct {
    int steps_per_second;
    size_t world_bytes, snapshot_bytes;
    double cost; // rough nanoseconds of one core for a simulated second; from the settings alone
    int particle_slots;
} WorldPlan;

// Checks that the settings can work together, naming the key at fault. Quick; allocates nothing.
bool world_plan(const WorldSettings *settings, WorldPlan *plan, Error *error);

// Whether world_create may refuse what world_plan passed, as it reads files or traces walls.
bool world_has_unplanned_checks(const WorldSettings *settings);

// At time 0. `inputs` may be NULL if the settings name no file.
World *world_create(const WorldSettings *settings, const WorldInputs *inputs, Error *error);
void world_destroy(World *world);

// Likewise, for its events alone, so it has no snapshot. It is quicker: soft bodies take their
// paths but have no shapes, and waves that no body feels are left out.
World *world_create_for_events(const WorldSettings *settings, const WorldInputs *inputs,
                               Error *error);

// Worlds with the same hash have the same events, and world_check says the same of them.
uint64_t world_events_hash(const WorldSettings *settings);

// Whether world_create would succeed, in less time.
bool world_check(const WorldSettings *settings, const WorldInputs *inputs, Error *error);

// One timestep.
void world_step(World *world);

// Steps to the next frame. Fails, naming the step, if the state is no longer finite.
bool world_advance_frame(World *world, Error *error);

// The state now. The world owns it, and it holds until the next step.
const Snapshot *world_snapshot(World *world);

// What happened on the way to the current frame, in order; holds until the next frame.
const Event *world_events(const World *world, int *count);

// How many cells or particles a step works on now; `unit` becomes "cells" or "particles".
size_t world_workload(const World *world, const char **unit);

// Model and state as pointer-free bytes, which the world owns. They suit the same version on any
// 64-bit little-endian processor.
const void *world_save(const World *world, size_t *size);

// Makes a world of a copy of them that is aligned as by memory_alloc. On failure it frees the copy.
World *world_load(void *bytes, size_t size, Error *error);
