// Turns a row of pixels, as shaders/truth.glsl makes them, into a row of one array. Rows may be
// read and written up to WIDE_MAX_LANES pixels past their end.
#pragma once

#include "math/isa.h"
#include "render/camera.h"

// cglm's types are aligned differently for each instruction set, so none is passed here.
typedef struct {
    const float *pixels; // four values each
    int width;
    float eye[3], first_ray[3], ray_right[3]; // that saw them
    // As truth_projection gives them. Disparity and flow are where a point lies in the other view,
    // after its shift, less where it lay in its own.
    float own[3][4], other[3][4];
    const float *shifts[3]; // x, y and z; for flow alone
    float disparity_sign;
} TruthRow;

WIDE_DECLARE(void, truth_row, (const TruthRow *row, TruthKind kind, void *values));
