// The surface's kernels. Rows may be read and written up to WIDE_MAX_LANES past `count`.
#pragma once

#include "math/isa.h"

#include <stddef.h>
#include <stdint.h>

enum { SURFACE_TILE = WIDE_MAX_LANES, SURFACE_BORDER = 2 };

// Packed slopes have x in their low 16 bits and z in the high, in units of one over this.
enum { SLOPE_UNITS = 16000 };

// A plane is a height whose last bits hold a coarser slope: x and then z, in units of one over
// this. A search for the surface needs no more, and a texture of planes stays in the processor's
// cache.
enum { PLANE_SLOPE_BITS = 7, PLANE_SLOPE_UNITS = 31 };

// For each column, the extremes over the rows so far.
typedef struct {
    float *lowest, *highest, *slope_squared;
} ColumnExtremes;

// Writes (slope x, slope z, height, 0), packed slopes and planes for a row of heights with
// SURFACE_BORDER more all round.
WIDE_DECLARE(void, surface_texel_row,
             (const float *heights, ptrdiff_t stride, int count, const float spacing[2],
              float *texels, int32_t *packed, int32_t *planes, const ColumnExtremes *extremes));

// to[x] is the sum of weights[i] × from[x + i × step] over the taps.
WIDE_DECLARE(void, surface_weighted_sum,
             (const float *from, ptrdiff_t step, const float *weights, int taps, int count,
              float *to));
