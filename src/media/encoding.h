// What kind of file a clip becomes.
#pragma once

#include "base/error.h"
#include "base/setting.h"

typedef enum { FORMAT_MP4, FORMAT_PNG } Format;
typedef enum { QUALITY_LAB, QUALITY_WEB, QUALITY_LOSSLESS } Quality;
typedef enum { MEASURING_SAMPLED, MEASURING_EXACT } Measuring;

typedef struct {
    Format format;
    Quality quality;
    Measuring measuring;
} Encoding;

// A clip's frames, in pixels. The eyes tile the frame: side by side, stacked, or one alone.
typedef struct {
    int size[2], eye_size[2];
    int fps;
    bool full_chroma; // neighbouring rows or a pixel's colours belong to different eyes
    bool distorted;   // for lenses already, so that no player should treat it as a stereo pair
} FrameShape;

extern const SettingPart encoding_part;

// Checks that the format can hold such frames, naming the key at fault.
bool encoding_check(const Encoding *encoding, const FrameShape *shape, Error *error);

// Whether an MP4 holds RGB, and not Y'CbCr 4:2:0.
static inline bool encoding_is_rgb(Quality quality, const FrameShape *shape) {
    return quality == QUALITY_LOSSLESS || shape->full_chroma;
}

// What an MP4 tells players about its eyes.
typedef enum { PACKING_NONE, PACKING_SIDE_BY_SIDE, PACKING_TOP_BOTTOM } Packing;
extern const char *const packing_names[];

static inline Packing frame_packing(const FrameShape *shape) {
    if (shape->distorted) return PACKING_NONE;
    if (shape->eye_size[0] < shape->size[0]) return PACKING_SIDE_BY_SIDE;
    return shape->eye_size[1] < shape->size[1] ? PACKING_TOP_BOTTOM : PACKING_NONE;
}

// An upper estimate of the memory for writing one clip, in bytes.
size_t encoding_memory(const Encoding *encoding, const FrameShape *shape);
