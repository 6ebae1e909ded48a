#include "render/truth_rows.h"

#include "math/wide.h"

#include <math.h>

typedef struct {
    Wide length, depth; // the normal's length is the label
} Seen;

WIDE_INLINE Seen seen_at(const float *pixels) {
    Wide channels[4];
    WIDE_UNROLL
    for (int i = 0; i < 4; i++) channels[i] = wide_load(pixels + i * WIDE_LANES);
    wide_deal(channels, 4);
    Wide squared =
        channels[0] * channels[0] + channels[1] * channels[1] + channels[2] * channels[2];
    return (Seen){wide_sqrt(squared), channels[3]};
}

// Not a number for a point behind the eye.
WIDE_INLINE Wide pixel_of(const float rows[3][4], const Wide point[3], int axis) {
    Wide along = wide_splat(rows[axis][3]), depth = wide_splat(rows[2][3]);
    WIDE_UNROLL
    for (int i = 0; i < 3; i++) {
        along += rows[axis][i] * point[i];
        depth += rows[2][i] * point[i];
    }
    return wide_select(depth > 0, along / depth, wide_splat(NAN));
}

// Not a number where nothing is seen.
WIDE_INLINE Wide travel(const TruthRow *row, int x, Seen seen, int axis, bool is_shifted) {
    Wide column = wide_lanes() + (float)x, point[3], moved[3];
    WIDE_UNROLL
    for (int i = 0; i < 3; i++) {
        point[i] = row->eye[i] + (row->first_ray[i] + row->ray_right[i] * column) * seen.depth;
        moved[i] = is_shifted ? point[i] + wide_load(row->shifts[i] + x) : point[i];
    }
    return wide_select(seen.length >= 0.5f,
                       pixel_of(row->other, moved, axis) - pixel_of(row->own, point, axis),
                       wide_splat(NAN));
}

// A pixel at a time, each of which writes a fourth value that the next one covers.
WIDE_INLINE void store_normals(const float *pixels, Seen seen, float *normals) {
    typedef float Pixel __attribute__((vector_size(4 * sizeof(float))));
    float scales[WIDE_LANES];
    wide_store(scales, wide_select(seen.length > 0, 1 / seen.length, wide_splat(0)));
    WIDE_UNROLL
    for (int lane = 0; lane < WIDE_LANES; lane++) {
        Pixel pixel;
        memcpy(&pixel, pixels + 4 * lane, sizeof pixel);
        pixel *= scales[lane];
        memcpy(normals + 3 * lane, &pixel, sizeof pixel);
    }
}

// The row is a copy, which no store can change.
WIDE_INLINE void derive(TruthRow row, TruthKind kind, void *values) {
    typedef uint8_t Labels __attribute__((vector_size(WIDE_LANES)));
    float *floats = values;
    for (int x = 0; x < row.width; x += WIDE_LANES) {
        Seen seen = seen_at(row.pixels + 4 * x);
        if (kind == TRUTH_DEPTH) {
            wide_store(floats + x, wide_select(seen.depth > 0, seen.depth, wide_splat(INFINITY)));
        } else if (kind == TRUTH_DISPARITY) {
            wide_store(floats + x, row.disparity_sign * travel(&row, x, seen, 0, false));
        } else if (kind == TRUTH_NORMALS) {
            store_normals(row.pixels + 4 * x, seen, floats + 3 * x);
        } else if (kind == TRUTH_FLOW) {
            Wide right = travel(&row, x, seen, 0, true), down = travel(&row, x, seen, 1, true);
            wide_store(floats + 2 * x, WIDE_ZIP(right, down, 0));
            wide_store(floats + 2 * x + WIDE_LANES,
                       WIDE_LANES > 1 ? WIDE_ZIP(right, down, WIDE_LANES / 2) : down);
        } else {
            Labels labels = __builtin_convertvector(wide_truncate(seen.length + 0.5f), Labels);
            memcpy((uint8_t *)values + x, &labels, sizeof labels);
        }
    }
}

// Each kind gets a loop of its own.
void WIDE(truth_row)(const TruthRow *row, TruthKind kind, void *values) {
    WIDE_UNROLL
    for (int each = 0; each < TRUTH_KINDS; each++)
        if (each == (int)kind) derive(*row, each, values);
}
