#include "render/surface_rows.h"

#include "math/wide.h"

#include <sys/param.h>

// Fourth order: a second-order difference flattens the short ripples that make the glints.
static Wide slope_at(const float *at, ptrdiff_t step, float per_step) {
    Wide near = wide_load(at + step) - wide_load(at - step);
    Wide far = wide_load(at + 2 * step) - wide_load(at - 2 * step);
    return (near * 8 - far) * (per_step / 12);
}

// Rounded. Waves that are steeper than this can hold are not drawn from it.
static WideInt in_units(Wide slope, float units) {
    Wide most = (Wide){0} + 2;
    return wide_truncate(wide_min(wide_max(slope, -most), most) * units + 0x8000.8p0f) - 0x8000;
}

static WideInt plane_of(Wide height, Wide slope_x, Wide slope_z) {
    enum { SLOPES = 1 << PLANE_SLOPE_BITS, BOTH = SLOPES * SLOPES };
    return (((WideInt)height + BOTH / 2) & -BOTH) +
           (in_units(slope_x, PLANE_SLOPE_UNITS) & (SLOPES - 1)) * SLOPES +
           (in_units(slope_z, PLANE_SLOPE_UNITS) & (SLOPES - 1));
}

void WIDE(surface_texel_row)(const float *heights, ptrdiff_t stride, int count,
                             const float spacing[2], float *restrict texels,
                             int32_t *restrict packed, int32_t *restrict planes,
                             const ColumnExtremes *extremes) {
    // Adding it rounds a height to about a hundredth of a texel, which hides a level's slow drift.
    float coarse = MIN(spacing[0], spacing[1]) * 0x1p16f;
    float per_x = 1 / spacing[0], per_z = 1 / spacing[1];
    for (int x = 0; x < count; x += WIDE_LANES) {
        Wide height = wide_load(heights + x);
        Wide slope_x = slope_at(heights + x, 1, per_x),
             slope_z = slope_at(heights + x, stride, per_z);
        Wide squared = slope_x * slope_x + slope_z * slope_z;
        wide_store(extremes->lowest + x, wide_min(wide_load(extremes->lowest + x), height));
        wide_store(extremes->highest + x, wide_max(wide_load(extremes->highest + x), height));
        wide_store(extremes->slope_squared + x,
                   wide_max(wide_load(extremes->slope_squared + x), squared));
        WideInt both =
            (in_units(slope_x, SLOPE_UNITS) & 0xffff) + in_units(slope_z, SLOPE_UNITS) * 0x10000;
        WideInt plane = plane_of(height + coarse - coarse, slope_x, slope_z);
        memcpy(planes + x, &plane, sizeof plane);
        memcpy(packed + x, &both, sizeof both);
        for (int lane = 0; lane < WIDE_LANES; lane++) {
            float *texel = texels + 4 * (x + lane);
            texel[0] = slope_x[lane];
            texel[1] = slope_z[lane];
            texel[2] = height[lane];
            texel[3] = 0;
        }
    }
}

void WIDE(surface_weighted_sum)(const float *from, ptrdiff_t step, const float *weights, int taps,
                                int count, float *to) {
    for (int x = 0; x < count; x += WIDE_LANES) {
        Wide sum = {0};
        for (int i = 0; i < taps; i++) sum += wide_load(from + x + i * step) * weights[i];
        wide_store(to + x, sum);
    }
}
