#include "sim/surface/resample.h"

#include "math/portable.h"

#include <assert.h>
#include <math.h>

Resampler resampler_reserve(size_t *block_bytes, const Plane *fine, const Plane *coarse) {
    Resampler resampler = {.fine = {fine->columns, fine->rows},
                           .coarse = {coarse->rows, coarse->columns}};
    resampler.fine_columns = plane_reserve(block_bytes, fine->columns, coarse->columns);
    resampler.fine_rows = plane_reserve(block_bytes, coarse->columns, fine->columns);
    for (int axis = 0; axis < 2; axis++) {
        resampler.up[axis] = block_reserve(block_bytes, resampler.fine[axis], sizeof(Taps));
        resampler.down[axis] = block_reserve(block_bytes, resampler.coarse[axis], sizeof(Taps));
    }
    return resampler;
}

// Unused taps have no weight, and show row 0.
static void add_tap(Taps *taps, int row, double weight) {
    if (weight < 1e-9) return;
    int i = 0;
    while (taps->weights[i] != 0 && taps->rows[i] != row) {
        i++;
        assert(i < RESAMPLE_DOWN_TAPS);
    }
    taps->rows[i] = row;
    taps->weights[i] += (float)weight;
}

static double cubic_spline(double x) {
    return (cubed(greater(2 - fabs(x), 0)) - 4 * cubed(greater(1 - fabs(x), 0))) / 6;
}

static void prepare_up(Taps *up, int fine, int coarse) {
    for (int i = 0; i < fine; i++) {
        if (fine == coarse) {
            add_tap(&up[i], i, 1);
            continue;
        }
        double place = (i + 0.5) * coarse / fine - 0.5;
        int first = (int)floor(place) - 1;
        for (int row = first; row < first + RESAMPLE_UP_TAPS; row++)
            add_tap(&up[i], mirrored(row, coarse), cubic_spline(place - row));
    }
}

void resampler_prepare_up(void *block, const Resampler *resampler) {
    for (int axis = 0; axis < 2; axis++)
        prepare_up(block_at(block, resampler->up[axis]), resampler->fine[axis],
                   resampler->coarse[axis]);
}

void resampler_prepare_down(void *block, const Resampler *resampler) {
    for (int axis = 0; axis < 2; axis++) {
        const Taps *up = block_view(block, resampler->up[axis]);
        Taps *down = block_at(block, resampler->down[axis]);
        double share = (double)resampler->coarse[axis] / resampler->fine[axis];
        for (int row = 0; row < resampler->fine[axis]; row++)
            for (int i = 0; i < RESAMPLE_UP_TAPS; i++)
                add_tap(&down[up[row].rows[i]], row, share * up[row].weights[i]);
    }
}

void resample_up_columns(void *block, const Resampler *resampler, const Plane *coarse) {
    WIDE_CALL(mix_rows)
    (block, block_view(block, resampler->up[0]), RESAMPLE_UP_TAPS, coarse, &resampler->fine_rows,
     false);
    WIDE_CALL(plane_transpose)(block, &resampler->fine_rows, &resampler->fine_columns);
}

void resample_up(void *block, const Resampler *resampler, const Plane *coarse, const Plane *fine,
                 bool adds) {
    resample_up_columns(block, resampler, coarse);
    WIDE_CALL(mix_rows)
    (block, block_view(block, resampler->up[1]), RESAMPLE_UP_TAPS, &resampler->fine_columns, fine,
     adds);
}

void resample_down(void *block, const Resampler *resampler, const Plane *fine,
                   const Plane *coarse) {
    WIDE_CALL(mix_rows)
    (block, block_view(block, resampler->down[1]), RESAMPLE_DOWN_TAPS, fine,
     &resampler->fine_columns, false);
    WIDE_CALL(plane_transpose)(block, &resampler->fine_columns, &resampler->fine_rows);
    WIDE_CALL(mix_rows)
    (block, block_view(block, resampler->down[0]), RESAMPLE_DOWN_TAPS, &resampler->fine_rows,
     coarse, false);
}

double resample_gain(double phase) {
    return phase > 0 ? squared(squared(portable_sin(phase / 2) / (phase / 2))) : 1;
}
