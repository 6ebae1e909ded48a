// A tracker's record of where something was: a head, an object or a container.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    double time, position[3];
    double rotation[4]; // a unit quaternion: x, y, z, w
} PoseSample;

// One block without pointers.
typedef struct {
    int count;
    bool has_rotations;
    PoseSample samples[]; // in rising time from 0
} Recording;

static inline size_t recording_bytes(int count) {
    return sizeof(Recording) + count * sizeof(PoseSample);
}
