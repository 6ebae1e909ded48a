// Shades peeled liquid. The shader runs once for each square of a layer and for nothing else, so
// its output is a list. That is laid over a copy of the frame here.
#pragma once

#include "render/gl.h"
#include "render/peel.h"

// Start from zero.
typedef struct {
    Rect rect; // of the frame; it begins and ends on squares' corners, even past an odd edge
    GROWING(uint32_t) pixels;
    GLuint records;
    Target shaded;
    uint32_t *codes;
    void *last_row;
} Squares;

void squares_destroy(Squares *squares);

// Takes a copy of all of the target that the peeled liquid may change, and gives it back.
void squares_take(Squares *squares, const Peel *peel, const Target *target);
void squares_give(const Squares *squares, const Target *target);

// With shaders/free.glsl, and all that it needs bound.
void squares_shade(Squares *squares, const Peel *peel, PeelLayer layer, GLuint program);

static inline uint32_t *squares_pixel(const Squares *squares, int x, int y) {
    Rect rect = squares->rect;
    return squares->pixels.items + (size_t)(y - rect.y) * rect.width + x - rect.x;
}

// The square of a code is near enough to its light.
static inline uint32_t pixels_mixed(uint32_t from, uint32_t to, float share) {
    uint32_t mixed = (uint32_t)(glm_lerp((float)(from >> 24), (float)(to >> 24), share) + 0.5f)
                     << 24;
    for (int shift = 0; shift < 24; shift += 8) {
        float light = glm_lerp(glm_pow2((float)(from >> shift & 255)),
                               glm_pow2((float)(to >> shift & 255)), share);
        mixed |= (uint32_t)(sqrtf(light) + 0.5f) << shift;
    }
    return mixed;
}
