// A world warmed up until its steps cost what they do in the middle of a clip. The scene alone
// decides every step named here, so the host and every device report the same state_hash.
#pragma once

#include "scene/design.h"

// The hash is taken this many steps after the warm-up. A slow device may emulate only the last.
enum { WORKLOAD_HASH_STEPS = 8 };

typedef struct {
    World *world; // at the end of the warm-up; never stepped again
    int steps_per_second, steps_per_frame;
    int warm_frames;
    int timed_steps;     // how many steps from there make a fair sample, in whole frames
    uint64_t state_hash; // of the snapshot after WORKLOAD_HASH_STEPS steps
} Workload;

// Warms up until half a second after the first impact, or the scene's end. A scene in which
// nothing is dropped gets half a second.
bool workload_prepare(Workload *workload, const Scene *scene, int frames, Error *error);
void workload_release(Workload *workload);

// A copy of the warm world, for the caller to step and destroy.
World *workload_copy(const Workload *workload, Error *error);
