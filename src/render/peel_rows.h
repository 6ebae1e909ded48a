// The kernel of peel.h.
#pragma once

#include "math/isa.h"
#include "render/peel.h"

// In numbers. The odd cache lines keep the planes from competing for one set.
static inline size_t peel_plane_size(const Peel *peel) {
    return (size_t)peel->stride * BAND_ROWS + 5 * WIDE_MAX_LANES;
}

// Draws a band's triangles and discs, adds its squares to the layers, and writes them in the whole
// planes. Returns a rectangle of whole squares that holds them.
WIDE_DECLARE(Rect, peel_band, (Peel * peel, int index));
