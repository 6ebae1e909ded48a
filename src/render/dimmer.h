// Darkens a frame by a coarse picture of shade. A shader would take ten times as long over it.
#pragma once

#include "render/gl.h"
#include "render/growing.h"

enum {
    DIMMER_PIXELS = 3,     // of the frame, along a side of one of the picture
    DIMMER_UNSHADED = 204, // the code that changes nothing, which leaves room for gathered light
    DIMMER_EDGE = 9,       // pixels of the frame
};

// Start from zero.
typedef struct {
    // Its alpha is the share of a pixel DIMMER_EDGE wide that takes shade, from which the sharp
    // edge is found again.
    Target picture;
    GROWING(uint32_t) coarse, widened, pixels;
} Dimmer;

void dimmer_destroy(Dimmer *dimmer);

// Fits the picture to a frame, and leaves it without shade.
void dimmer_clear(Dimmer *dimmer, const Target *frame);

// `strength` is the share of the shade that counts.
void dimmer_apply(Dimmer *dimmer, const Target *frame, Rect rect, float strength);
