#include "render/truth_rows.h"

#include "math/wide.h"

#include <math.h>

typedef struct {
    Wide normal[3], length, depth; // the length is the label
} Seen;

WIDE_INLINE Seen seen_at(const float *pixels) {
    Wide channels[4];
    WIDE_UNROLL
    for (int i = 0; i < 4; i++) channels[i] = wide_load(pixels + i * WIDE_LANES);
    wide_deal(channels, 4);
    Wide squared =
        channels[0] * channels[0] + channels[1] * channels[1] + channels[2] * channels[2];
    return (Seen){{channels[0], channels[1], channels[2]}, wide_sqrt(squared), channels[3]};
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
    Wide column = (Wide){WIDE_EXPAND(WIDE_RUN, WIDE_LANES)(0)} + (float)x, point[3], moved[3];
    WIDE_UNROLL
    for (int i = 0; i < 3; i++) {
        point[i] = row->eye[i] + (row->first_ray[i] + row->ray_right[i] * column) * seen.depth;
        moved[i] = is_shifted ? point[i] + wide_load(row->shifts[i] + x) : point[i];
    }
    return wide_select(seen.length >= 0.5f,
                       pixel_of(row->other, moved, axis) - pixel_of(row->own, point, axis),
                       wide_splat(NAN));
}

WIDE_INLINE void interleave(float *to, const Wide *channels, int count) {
    WIDE_UNROLL
    for (int i = 0; i < count * WIDE_LANES; i++) to[i] = channels[i % count][i / count];
}

void WIDE(truth_row)(const TruthRow *row, TruthKind kind, void *values) {
    float *floats = values;
    for (int x = 0; x < row->width; x += WIDE_LANES) {
        Seen seen = seen_at(row->pixels + 4 * x);
        if (kind == TRUTH_DEPTH) {
            wide_store(floats + x, wide_select(seen.depth > 0, seen.depth, wide_splat(INFINITY)));
        } else if (kind == TRUTH_DISPARITY) {
            wide_store(floats + x, row->disparity_sign * travel(row, x, seen, 0, false));
        } else if (kind == TRUTH_NORMALS) {
            Wide scale = wide_select(seen.length > 0, 1 / seen.length, wide_splat(0));
            interleave(
                floats + 3 * x,
                (Wide[]){seen.normal[0] * scale, seen.normal[1] * scale, seen.normal[2] * scale},
                3);
        } else if (kind == TRUTH_FLOW) {
            interleave(floats + 2 * x,
                       (Wide[]){travel(row, x, seen, 0, true), travel(row, x, seen, 1, true)}, 2);
        } else {
            WideInt labels = wide_truncate(seen.length + 0.5f);
            for (int lane = 0; lane < WIDE_LANES; lane++)
                ((uint8_t *)values)[x + lane] = (uint8_t)labels[lane];
        }
    }
}
