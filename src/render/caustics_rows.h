// The kernel that counts photons.
#pragma once

#include "math/isa.h"

enum { CAUSTICS_LONGEST_ROW = 256 }; // in cells

// As shaders/photon.glsl writes it.
typedef struct {
    float x, y, light, unused;
} Photon;

// Adds two photons for each cell of a row, a quarter of the way from its corners in `near` to those
// in `far`. Each is shared among its four nearest counts. Rows may be read up to twice
// WIDE_MAX_LANES past their end.
WIDE_DECLARE(void, caustics_count_row,
             (const Photon *near, const Photon *far, int cells, float *counts, int stride));
