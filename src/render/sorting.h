// A part of the picture in square tiles, each with a bit for every pass that it needs.
#pragma once

#include "base/picture.h"

#include <stdbool.h>

typedef struct {
    Rect bounds;
    int side, columns, rows;
    uint8_t *passes; // free it
} Sorting;

// All need `passes`.
Sorting sorting_create(Rect bounds, int side, int passes);

static inline int sorting_count(const Sorting *tiles) {
    return tiles->columns * tiles->rows;
}

Rect sorting_rect(const Sorting *tiles, int tile);

// How many do.
int sorting_needing(const Sorting *tiles, int pass);

// In the tiles that these pixels touch, `pass` takes the place of any of the bits `replaced`.
void sorting_replace(const Sorting *tiles, Rect rect, int replaced, int pass);

// The next tiles in a row, from `*tile` on, that need the pass. False if none is left.
bool sorting_next_run(const Sorting *tiles, int pass, int *tile, Rect *run);
