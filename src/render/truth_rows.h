// Turns a row of pixels, as shaders/truth.glsl makes them, into a row of one array. Rows may be
// read and written up to WIDE_MAX_LANES pixels past their end.
#pragma once

#include "math/isa.h"
#include "render/camera.h"
#include "render/uniforms.h"

typedef struct {
    const float *pixels; // four values each
    int width, y;
    const ViewBlock *view; // that saw them
    // Disparity and flow: where each point lies in `other`, after its shift, less where it lay.
    const ViewBlock *other;
    const float *shifts[3]; // x, y and z; for flow alone
    float disparity_sign;
} TruthRow;

WIDE_DECLARE(void, truth_row, (const TruthRow *row, TruthKind kind, void *values));
