// Finds changes that a lossy encoder's noise would hide from a pixel-by-pixel comparison. The noise
// nearly cancels over a square of pixels, and a changed light does not.
#pragma once

#include "compare/comparison.h"

#include "base/picture.h"

// The sums of A - B in each cell of this many pixels a side, for each channel.
enum { SQUARE_CELL = 8 };

typedef struct {
    int width, height; // in pixels
    int columns, rows;
    float (*sums)[3];
    float *peaks; // by row: the largest mean of any cell, which no square can pass
} Squares;

Squares squares_create(int width, int height);
void squares_release(Squares *squares);

// `a` and `b` hold each pixel column's sums over this row of cells, a run for each channel. NULL
// means that the two are equal.
void squares_set_row(Squares *squares, int row, const float *a, const float *b);

// The first square whose means are further apart than `drift` and the encoder can explain. The
// place's frame is left 0.
Place squares_find_change(const Squares *squares, const Picture *const pictures[SIDES], float drift,
                          double quantizer_step);
