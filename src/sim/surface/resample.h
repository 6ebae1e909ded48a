// Moves a field between two grids over the same pool, with cubic B-splines and mirroring walls.
//
// Only whole rows are ever mixed, which suits vectors and any ratio of sizes; a transposition
// between the two passes turns the other axis into rows. So the coarse plane is the transpose of
// the fine one. Going down is the adjoint of going up, which keeps an operator symmetric.
#pragma once

#include "sim/surface/plane.h"

enum { RESAMPLE_UP_TAPS = 4, RESAMPLE_DOWN_TAPS = 8 };

// One output row, as a weighted sum of input rows.
typedef struct {
    int rows[RESAMPLE_DOWN_TAPS];
    float weights[RESAMPLE_DOWN_TAPS];
} Taps;

typedef struct {
    int fine[2], coarse[2];        // cells along the fine plane's columns and its rows
    Plane fine_columns, fine_rows; // half way: fine along one axis only, and its transpose
    size_t up[2], down[2];         // offsets of Taps
} Resampler;

Resampler resampler_reserve(size_t *block_bytes, const Plane *fine, const Plane *coarse);

// An axis with as many coarse cells as fine ones is copied.
void resampler_prepare_up(void *block, const Resampler *resampler);

// After resampler_prepare_up. An axis may have at most twice as many fine cells as coarse ones.
void resampler_prepare_down(void *block, const Resampler *resampler);

// fine = coarse, or fine += coarse.
void resample_up(void *block, const Resampler *resampler, const Plane *coarse, const Plane *fine,
                 bool adds);
// The first half of that, which fills `fine_columns`.
void resample_up_columns(void *block, const Resampler *resampler, const Plane *coarse);
void resample_down(void *block, const Resampler *resampler, const Plane *fine, const Plane *coarse);

// What either direction multiplies a wave by, at this many radians a coarse cell.
double resample_gain(double phase);

// Uses the first `count` taps: RESAMPLE_UP_TAPS or RESAMPLE_DOWN_TAPS.
WIDE_DECLARE(void, mix_rows,
             (void *block, const Taps *taps, int count, const Plane *from, const Plane *to,
              bool adds));
