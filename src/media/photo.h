// Turns a decoded image file into linear light.
#pragma once

#include "base/picture.h"
#include "media/orientation.h"

#include <lcms2.h>
#include <libavutil/frame.h>

// A decoded file, and what else it takes to show it.
typedef struct {
    AVFrame *frame;
    Orientation turn;
    cmsHPROFILE colors;    // NULL if it states none
    cmsHTRANSFORM to_srgb; // likewise
} Photo;

// Upright, and averaged down to at most `max_side` pixels a side. Free its `rgb`.
Image photo_to_image(const Photo *photo, int max_side);
