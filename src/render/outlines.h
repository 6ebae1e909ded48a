// Smooths the outlines of peeled liquid in a finished picture. Where one passes between two pixels,
// the pixel that it cuts takes its share of the other's light.
#pragma once

#include "render/gl.h"
#include "render/peel.h"

typedef struct {
    size_t pixel, other;
    float share;
    uint8_t was[4]; // the other's
} Blend;

// Start from zero.
typedef struct {
    GROWING(Blend) blends;
    GROWING(uint8_t) pixels; // of `rect`
    Rect rect;
} Outlines;

void outlines_destroy(Outlines *outlines);

// The pixels that smoothing may change.
Rect outlines_reach(const Peel *peel);

void outlines_smooth(Outlines *outlines, const Peel *peel, const Target *target);
