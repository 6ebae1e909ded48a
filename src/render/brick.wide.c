#include "render/brick.h"

#include "math/wide.h"

#include <sys/param.h>

enum { VECTORS = BRICK_SIDE / WIDE_LANES };

static unsigned row_inside(const float *row) {
    unsigned bits = 0;
    WIDE_UNROLL
    for (int x = 0; x < BRICK_SIDE; x += WIDE_LANES)
        bits |= wide_bits(wide_load(row + x) > 0.5f) << x;
    return bits;
}

static bool is_crossed(const Brick *brick, const Spline splines[3]) {
    unsigned any = 0, all = ~0u, used = (1u << splines[0].count) - 1;
    for (int y = 0; y < splines[1].count; y++)
        for (int z = 0; z < splines[2].count; z++) {
            unsigned bits = row_inside(brick->fill[y][z]);
            any |= bits;
            all &= bits;
        }
    return (any & used) && (~all & used);
}

WIDE_INLINE void blend_rows(const float *from, int step, const float *weights, float *to) {
    WIDE_UNROLL
    for (int x = 0; x < BRICK_SIDE; x += WIDE_LANES)
        wide_store(to + x,
                   (wide_load(from + x) * weights[0] + wide_load(from + step + x) * weights[1]) +
                       (wide_load(from + 2 * step + x) * weights[2] +
                        wide_load(from + 3 * step + x) * weights[3]));
}

// Along x it is a product with a matrix, whose zeros change no bit.
static void refine_rows(Brick *brick, const Spline splines[3]) {
    float matrix[BRICK_SIDE][BRICK_SIDE] = {0};
    for (int x = 0; x < BRICK_SIDE; x++)
        for (int tap = 0; tap < SPLINE_TAPS; tap++)
            matrix[splines[0].first[x] + tap][x] = splines[0].weights[x][tap];
    for (int y = 0; y < splines[1].count; y++)
        for (int z = 0; z < splines[2].count; z++) {
            float *row = brick->fill[y][z];
            Wide sums[VECTORS] = {0};
            for (int x = 0; x < splines[0].count; x++) {
                WIDE_UNROLL
                for (int i = 0; i < VECTORS; i++)
                    sums[i] += wide_load(matrix[x] + i * WIDE_LANES) * row[x];
            }
            WIDE_UNROLL
            for (int i = 0; i < VECTORS; i++) wide_store(row + i * WIDE_LANES, sums[i]);
        }
}

bool WIDE(brick_refine)(Brick *brick, const Spline splines[3], bool always) {
    if (!always && !is_crossed(brick, splines)) return false;
    refine_rows(brick, splines);
    Brick half_way;
    const float *coarse = (const float *)brick->fill, *finer = (const float *)half_way.fill;
    enum { LEVEL = BRICK_SIDE * BRICK_SIDE };
    for (int y = 0; y < splines[1].count; y++)
        for (int z = 0; z < BRICK_SIDE; z++)
            blend_rows(coarse + y * LEVEL + splines[2].first[z] * BRICK_SIDE, BRICK_SIDE,
                       splines[2].weights[z], half_way.fill[y][z]);
    for (int y = 0; y < BRICK_SIDE; y++)
        for (int z = 0; z < BRICK_SIDE; z++)
            blend_rows(finer + splines[1].first[y] * LEVEL + z * BRICK_SIDE, LEVEL,
                       splines[1].weights[y], brick->fill[y][z]);
    return true;
}

void WIDE(brick_add_blob)(Brick *brick, const int origin[3], const BrickBlob *given) {
    const BrickBlob blob = *given;
    int first[3], last[3];
    for (int axis = 0; axis < 3; axis++) {
        first[axis] = MAX(blob.first[axis] - origin[axis], 0);
        last[axis] = MIN(blob.last[axis] - origin[axis], BRICK_SIDE - 1);
    }
    for (int x = first[0] / WIDE_LANES * WIDE_LANES; x <= last[0]; x += WIDE_LANES) {
        Wide node = wide_lanes() + (float)(origin[0] + x), right = node - blob.center[0];
        WideInt reached = (node >= (float)blob.first[0]) & (node <= (float)blob.last[0]);
        Wide strength = wide_select(reached, wide_splat(blob.strength), (Wide){0});
        for (int z = first[2]; z <= last[2]; z++) {
            float ahead = (float)(origin[2] + z) - blob.center[2];
            Wide level = 1 - (right * right + ahead * ahead) * blob.across;
            Wide level_along = right * blob.axis[0] + ahead * blob.axis[2];
            for (int y = first[1]; y <= last[1]; y++) {
                float up = (float)(origin[1] + y) - blob.center[1], *row = brick->fill[y][z] + x;
                Wide along = level_along + up * blob.axis[1];
                Wide left =
                    wide_max(level - up * up * blob.across - along * along * blob.along, (Wide){0});
                wide_store(row, wide_load(row) + left * left * (left * strength));
            }
        }
    }
}

void WIDE(brick_inside)(const Brick *brick, uint16_t inside[BRICK_SIDE][BRICK_SIDE]) {
    for (int y = 0; y < BRICK_SIDE; y++)
        for (int z = 0; z < BRICK_SIDE; z++) inside[y][z] = (uint16_t)row_inside(brick->fill[y][z]);
}
