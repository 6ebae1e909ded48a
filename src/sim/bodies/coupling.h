// What passes between a body and the solver's surface, once a step.
//
// A few spots under the body carry both directions: the body feels the plane through the heights
// there, and the volume that its own motion displaces under that plane is put back at the same
// spots with the same weights. The work done on the waves is then the work that the body loses.
#pragma once

#include "sim/bodies/body.h"

enum { MAX_SPOTS = 12 };

// The surface at rest, which slopes in a pool that is shaken or tilted.
Level level_at_rest(const Basin *basin, Vector gravity);

// Before the body moves on from `time`, with `elapsed` since it last felt the liquid, or 0.
void coupling_feel(Body *body, const Surroundings *around, double time, double elapsed);

// False if the body is in or over the pool's own liquid, and not in a container or a dry pool.
bool coupling_held_level(const Body *body, const Surroundings *around, Level *level);

// What the body floats on at a time within the step.
Level coupling_level(const Body *body, const Surroundings *around, double time);

// For the way from `body->shown` to `pose`, which took `elapsed` and ended at `time`.
void coupling_disturb(const Body *body, int index, const Pose *pose, const Surroundings *around,
                      double time, double elapsed, DisturbanceList *disturbances);
