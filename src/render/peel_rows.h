// The kernels of peel.h.
#pragma once

#include "math/isa.h"
#include "render/peel.h"

// Draws the listed triangles and discs into clear planes, and sets the rectangles.
WIDE_DECLARE(void, peel_fill, (Peel * peel));

// Marks, within a rectangle, the pixels that have this face with all ones. Returns their bounds.
WIDE_DECLARE(Rect, peel_mark, (const Peel *peel, PeelFace face, Rect rect, uint16_t *marks));
