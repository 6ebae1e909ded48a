// A frame as a decoder gives it, borrowed from a codec or a picture.
#pragma once

#include "base/picture.h"

#include <stddef.h>

typedef struct {
    // RGB is packed and GBR is in planes. NV12 is YUV420 with Cb and Cr interleaved.
    enum { DECODED_PICTURE, DECODED_RGB, DECODED_GBR, DECODED_YUV420, DECODED_NV12 } layout;
    int width, height;
    const uint8_t *planes[3];
    ptrdiff_t strides[3];
} Decoded;

Decoded decoded_from_picture(const Picture *picture);

// One row with a Picture's pixels: the frame's own, or made in `room`.
const uint8_t *decoded_row(const Decoded *frame, int y, uint8_t *room);
