// Liquid as particles, in a fixed number of slots. A particle keeps its slot for as long as it
// lives, and everything about an empty slot is zero.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// The arrays' offsets count from the start of the snapshot.
typedef struct {
    int32_t capacity; // 0 if the solver has no particles
    float radius;     // each stands for a cube of liquid whose side is twice this
    // The last slots may hold finer particles, with a radius of their own.
    int32_t fine_slots;
    float fine_radius;
    uint32_t positions, velocities, alive, covered;
} Particles;

typedef struct {
    float *positions, *velocities; // [slot][xyz]
    bool *alive;
    bool *covered; // a height field or other particles stand for it, so it is traced but not drawn
} ParticleArrays;

typedef struct {
    const float *positions, *velocities;
    const bool *alive, *covered;
} ParticleView;
