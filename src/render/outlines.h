// Smooths the outlines of peeled liquid in a finished picture. Where one passes between two pixels,
// the pixel that it cuts takes its share of the other's light.
#pragma once

#include "render/squares.h"

typedef struct {
    uint32_t *pixel, other;
    float share;
} Blend;

// Start from zero.
typedef GROWING(Blend) Blends;

void outlines_smooth(Blends *blends, const Peel *peel, const Squares *picture);
