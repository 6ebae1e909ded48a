// All of a world's bodies, as the world sees them. Their state is one zeroed, aligned block without
// pointers. Places are in the pool's frame, from the origin.
#pragma once

#include "sim/event.h"
#include "sim/forcing.h"
#include "sim/recordings.h"

typedef struct {
    size_t bytes;
    size_t skin_bytes;     // in a snapshot, with any nodes
    int most_events;       // in one frame
    int most_disturbances; // in one step
    double least_rate;     // steps a second that two-way coupling needs
    double cost;           // as in WorldPlan
} BodySetPlan;

// What bodies move through. It holds for one call.
typedef struct {
    const WorldSettings *settings; // for pool_wall and pool_gravity too
    const Basin *basin;            // for basin_bed_at
    // The liquid as the last step left it, with its rise, its tilt and any ambient waves.
    LiquidSample (*sample)(const void *liquid, const double at[2]);
    const void *liquid;
    const Recordings *recordings;
    const struct ContainerSet *containers;
    const void *solver; // its state
} Surroundings;

bool body_set_plan(const WorldSettings *settings, BodySetPlan *plan, Error *error);

// The world then advances them to time 0, and discards the disturbances.
// Without `has_flesh`, soft bodies take the same paths, and their skins stay empty.
bool body_set_start(void *state, const Surroundings *around, const WorldInputs *inputs,
                    bool has_flesh, Error *error);

// Whether body_set_start would succeed, in less time. The state is of no use afterwards.
bool body_set_check(void *state, const Surroundings *around, const WorldInputs *inputs,
                    Error *error);

// Fills the plan's skins, which lie in a row `offset` bytes into the snapshot.
void body_set_dress(void *state, const WorldSettings *settings, const WorldInputs *inputs,
                    Snapshot *snapshot, size_t offset);

// Brings soft bodies' skins and nodes up to the time last advanced to.
void body_set_show(void *state, const Surroundings *around, Snapshot *snapshot);

// Moves on to `time`, adding to both lists.
void body_set_advance(void *state, const Surroundings *around, double time, EventList *events,
                      DisturbanceList *disturbances);

// The volume by which they raise the pool, at the time last advanced to.
double body_set_displacement(const void *state, const WorldSettings *settings, double time);

Bather body_set_bather(const void *state, int index, double time);

BodyPose body_set_pose(const void *state, const WorldSettings *settings, int index);

bool body_set_uses_seed(const WorldSettings *settings);

// As in SettingPart, for a key of one object, such as "drop.at".
const char *body_set_why_unused(const WorldSettings *settings, int index, const char *key);
