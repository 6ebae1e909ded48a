// Tessendorf's ocean: a travelling wave for each mode of a periodic tile, summed by an FFT.
#pragma once

#include "sim/surface/ocean/settings.h"
#include "sim/surface/transform.h"

typedef struct {
    Plane amplitudes;
    Plane phases, rates; // hold uint32_t; see surface/loop.h
    Plane parts[2];      // real and imaginary: the modes, and then their sum
    Transform transform;
    Loop loop;
    // Heights are wanted only at frames, unless a body feels them.
    int steps_between_sums, steps;
} Ocean;

// Writes the modes into `parts`.
WIDE_DECLARE(void, ocean_turn, (Ocean * ocean, uint32_t ticks));
