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
WIDE_INLINE Wide pixel_of(const ViewBlock *view, const Wide point[3], int axis) {
    const vec4s *columns = view->to_clip.col;
    Wide along = wide_splat(columns[3].raw[axis]), depth = wide_splat(columns[3].w);
    WIDE_UNROLL
    for (int i = 0; i < 3; i++) {
        along += columns[i].raw[axis] * point[i];
        depth += columns[i].w * point[i];
    }
    Wide half = wide_select(depth > 0, 0.5f / depth, wide_splat(NAN));
    return (along * half + 0.5f) * (axis ? view->height : view->width);
}

// Not a number where nothing is seen.
WIDE_INLINE Wide travel(const TruthRow *row, int x, Seen seen, int axis, bool is_shifted) {
    const ViewBlock *view = row->view;
    Wide column = (Wide){WIDE_EXPAND(WIDE_RUN, WIDE_LANES)(0)} + ((float)x + 0.5f), point[3],
         moved[3];
    WIDE_UNROLL
    for (int i = 0; i < 3; i++) {
        Wide ray = view->ray_corner.raw[i] + view->ray_right.raw[i] * column +
                   view->ray_down.raw[i] * ((float)row->y + 0.5f);
        point[i] = view->eye.raw[i] + ray * seen.depth;
        moved[i] = is_shifted ? point[i] + wide_load(row->shifts[i] + x) : point[i];
    }
    return wide_select(seen.length >= 0.5f,
                       pixel_of(row->other, moved, axis) - pixel_of(view, point, axis),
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
