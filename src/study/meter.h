// Measures a clip as a player will decode it: the whole frame, and the pixels of liquid alone.
//
// A large clip is measured on a rotating share of its rows. Each row is taken for a few frames
// running, which shows its motion, and counts once however often it came up, so what stands still
// is measured exactly. Sums are whole numbers, and so the same on every instruction set.
#pragma once

#include "media/decoded.h"
#include "media/encoding.h"
#include "render/mapping.h"

#include <cjson/cJSON.h>

// Over all pixels and frames. docs/confounds.md has the definitions.
typedef struct {
    double mean_luminance, rms_contrast, motion_energy, clipped, codec_error;
    double area; // as a share of the frame; if it is 0, so is the rest
} RegionMeasures;

enum { MAX_SPANS = 2 };

// The frames that are measured: each span's from `first` up to `end`, in order.
typedef struct {
    int count;
    int first[MAX_SPANS], end[MAX_SPANS];
} Spans;

typedef struct {
    RegionMeasures frame, liquid;
    Spans spans;
    double sampled; // the share of the rows that each frame gave
} Measures;

// One thread uses a meter at a time.
typedef struct Meter Meter;

// `gamma` is NULL for sRGB, and is not kept.
Meter *meter_create(const int size[2], Spans spans, Measuring measuring, const GammaTable *gamma);
void meter_destroy(Meter *meter);

// Each of the clip's frames in turn: as it is decoded, and as it was drawn, which also tells where
// the liquid is. `drawn` may be NULL, and then only the whole frame's light and motion hold.
void meter_add(Meter *meter, int frame, const Decoded *decoded, const Picture *drawn);

// After the last frame.
Measures meter_read(const Meter *meter);

// A sidecar's `measures`. Release it with cJSON_Delete.
cJSON *measures_json(const Measures *measures);
