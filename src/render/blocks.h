// Where shaders/liquid_calm.glsl draws. Each of its runs makes a block of pixels, and writes the
// upper and the lower row as one texel of two targets. They are then copied into the picture, which
// is several times quicker than having the shader store each pixel there.
#pragma once

#include "render/gl.h"

enum { BLOCK_HEIGHT = 2 };

// Start from zero, with a width.
typedef struct {
    int width; // of a block: 2 or 4 pixels
    Target rows[BLOCK_HEIGHT];
    Picture collected;
} Blocks;

void blocks_destroy(Blocks *blocks);

// Rectangles are in the picture's pixels, and begin on a block's corner. Returns the viewport.
Rect blocks_bind(Blocks *blocks, const Target *picture, Rect rect);

// Collects what was drawn; any part of it can then be put into the picture.
void blocks_collect(const Blocks *blocks, Rect rect);
void blocks_put(const Blocks *blocks, const Target *picture, Rect rect);
