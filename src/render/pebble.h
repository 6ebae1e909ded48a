// Paints one pebble of the target sheet.
#pragma once

#include "base/picture.h"
#include "math/isa.h"

// Grain repeats. Each row ends with its start again, so that a vector may begin anywhere.
enum { GRAIN_SIDE = 64, GRAIN_STRIDE = GRAIN_SIDE + WIDE_MAX_LANES };

typedef struct {
    float center[2], axis[2];
    float length, width, egg, speckle;
    float color[3]; // sRGB codes
} Pebble;

// A shaded dome over a soft shadow on what lies beneath. The sheet's width is whole vectors.
WIDE_DECLARE(void, pebble_paint, (const Pebble *pebble, const float *grain, const Picture *sheet));
