#include "sim/surface/iwave/iwave.h"

#include "math/portable.h"
#include "sim/solver.h"
#include "sim/surface/waves.h"

#include <assert.h>
#include <math.h>
#include <string.h>

// Rounding lets the volume wander, so it is put right this often.
enum { STEPS_BETWEEN_CORRECTIONS = 16 };

static bool is_published(const WorldSettings *settings) {
    return settings->dynamics.iwave.kernel == IWAVE_PUBLISHED;
}

// Halves the axes that are longer than a kernel can span; but where cells are oblong, only the
// finer axis. False if there is nothing left to halve.
static bool coarsen(const WorldSettings *settings, int cells[2]) {
    double size[2];
    for (int axis = 0; axis < 2; axis++) {
        bool is_long = cells[axis] > settings->dynamics.iwave.radius + 1;
        size[axis] = is_long ? settings->pool.size[axis] / cells[axis] : INFINITY;
    }
    double finest = lesser(size[0], size[1]);
    for (int axis = 0; axis < 2; axis++)
        if (size[axis] < sqrt(2) * finest) cells[axis] = (cells[axis] + 1) / 2;
    return finest < INFINITY;
}

static size_t lay_out(Iwave *iwave, const WorldSettings *settings) {
    size_t bytes = sizeof *iwave;
    int cells[2] = {settings->dynamics.grid[0], settings->dynamics.grid[1]};
    iwave->old_rows = plane_reserve(&bytes, cells[0] + 2 * WIDE_MAX_LANES, FRICTION_ROWS);
    iwave->is_thick = !is_published(settings) && iwave_is_thick(settings);
    iwave->is_open = pool_is_open(&settings->pool);
    if (iwave->is_thick) iwave->old_velocity = plane_reserve(&bytes, cells[0], cells[1]);
    iwave->sponge = sponge_reserve(&bytes, settings);
    iwave->level_count = 0;
    do {
        int index = iwave->level_count++;
        assert(index < IWAVE_MAX_LEVELS);
        IwaveLevel *level = &iwave->levels[index];
        int columns = cells[index % 2], rows = cells[1 - index % 2];
        memcpy(level->cells, cells, sizeof cells);
        level->height = plane_reserve(&bytes, columns, rows);
        level->velocity = plane_reserve(&bytes, columns, rows);
        for (int kernel = 0; kernel <= iwave->is_thick; kernel++)
            stencil_reserve(&level->stencils[kernel], &bytes, settings->dynamics.iwave.radius,
                            columns);
        if (index > 0)
            level[-1].to_next = resampler_reserve(&bytes, &level[-1].height, &level->height);
    } while (!is_published(settings) && coarsen(settings, cells));
    return bytes;
}

static bool check_published(const WorldSettings *settings, Error *error) {
    if (settings->dynamics.iwave.radius != 6)
        return error_at_key(error, "dynamics.iwave.radius",
                            "the published kernel has a radius of 6; for another, use the fitted "
                            "kernel");
    if (largest_cell(settings) > 1.001 * smallest_cell(settings))
        return error_at_key(error, "dynamics.grid",
                            "the published kernel needs square cells, and these are %g by %g m; "
                            "give dynamics.grid the shape of pool.size",
                            cell_size(settings, 0), cell_size(settings, 1));
    if (iwave_published_rate(settings) > MAX_STEPS_PER_SECOND)
        return error_at_key(error, "dynamics.damping",
                            "only damping keeps the published kernel stable, and %g is too little "
                            "for these cells; raise it, or use the fitted kernel",
                            settings->dynamics.damping);
    return true;
}

static bool plan(const WorldSettings *settings, SolverPlan *result, Error *error) {
    if (is_published(settings) && !check_published(settings, error)) return false;
    Iwave layout;
    result->bytes = lay_out(&layout, settings);
    result->step_cost = cost_of_cells(settings, 4);
    result->least_rate =
        is_published(settings) ? iwave_published_rate(settings) : iwave_fitted_rate(settings);
    result->least_rate = greater(result->least_rate, sponge_least_rate(settings));
    result->accurate_rate = is_published(settings) ? 0 : forcing_accurate_rate(settings);
    return true;
}

// Adds the kernels' sum over a plane of the finest level to the velocities.
static void accelerate(Iwave *iwave, Kernel kernel, const Plane *finest) {
    IwaveLevel *levels = iwave->levels;
    int last = iwave->level_count - 1;
    for (int i = 0; i < last; i++)
        resample_down(iwave, &levels[i].to_next, i ? &levels[i].height : finest,
                      &levels[i + 1].height);
    if (last > 0) plane_clear(iwave, &levels[last].velocity);
    for (int i = last; i >= 0; i--) {
        IwaveLevel *level = &levels[i];
        if (i < last)
            resample_up(iwave, &level->to_next, &level[1].velocity, &level->velocity, i == 0);
        const Plane *source = i ? &level->height : finest;
        WIDE_CALL(stencil_add)(iwave, &level->stencils[kernel], source, &level->velocity);
    }
}

static void feel_thickness(Iwave *iwave) {
    const Plane *velocity = &iwave->levels[0].velocity;
    memcpy(plane_row(iwave, &iwave->old_velocity, 0), plane_view(iwave, velocity, 0),
           sizeof(float) * velocity->stride * velocity->rows);
    accelerate(iwave, KERNEL_DRAG, &iwave->old_velocity);
}

// Velocities belong half way between steps, so rest now means half a step's worth backwards.
static void start_at_rest(Iwave *iwave, const float *heights) {
    const Plane *height = &iwave->levels[0].height, *velocity = &iwave->levels[0].velocity;
    plane_import(iwave, height, heights);
    iwave->mean_height = WIDE_CALL(plane_mean)(iwave, height);
    accelerate(iwave, KERNEL_PULL, height);
    for (int row = 0; row < velocity->rows; row++)
        for (int x = 0; x < velocity->columns; x++) plane_row(iwave, velocity, row)[x] *= -0.5f;
}

static void start(void *state, const WorldSettings *settings, const SolverStart *from) {
    Iwave *iwave = state;
    lay_out(iwave, settings);
    for (int i = 0; i + 1 < iwave->level_count; i++) {
        resampler_prepare_up(iwave, &iwave->levels[i].to_next);
        resampler_prepare_down(iwave, &iwave->levels[i].to_next);
    }
    iwave->keeps_volume = !is_published(settings) && !iwave->is_open;
    sponge_prepare(iwave, &iwave->sponge, settings, sponge_wave_speed(settings) * from->timestep);
    (is_published(settings) ? iwave_publish : iwave_fit)(iwave, settings, from->timestep);
    if (from->height) start_at_rest(iwave, from->height);
}

double iwave_force(void *block, const Plane *height, const Forcing *forcing) {
    float *heights = plane_row(block, height, 0);
    double ramp[2] = {-forcing->slope_change[0], -forcing->slope_change[1]};
    basin_add_ramp(forcing->basin, ramp, heights, height->stride);
    return forcing_dig(forcing, 1, heights, height->stride);
}

static void step(void *state, const Forcing *forcing) {
    Iwave *iwave = state;
    const IwaveLevel *level = &iwave->levels[0];
    if (iwave->is_open) {
        sponge_follow(iwave, &iwave->sponge, &level->height, forcing->shift);
        sponge_follow(iwave, &iwave->sponge, &level->velocity, forcing->shift);
    }
    accelerate(iwave, KERNEL_PULL, &level->height);
    double fall = iwave_force(iwave, &level->height, forcing);

    double push = 0, lift = iwave->is_open ? 0 : fall;
    if (iwave->keeps_volume && ++iwave->steps % STEPS_BETWEEN_CORRECTIONS == 0) {
        push = -WIDE_CALL(plane_mean)(iwave, &level->velocity);
        lift = iwave->mean_height - WIDE_CALL(plane_mean)(iwave, &level->height);
    }
    WIDE_CALL(iwave_advance)(iwave, (float)push, (float)lift);
    if (iwave->is_thick) feel_thickness(iwave);
}

static void read_heights(const void *state, float rise, float *heights) {
    const Iwave *iwave = state;
    WIDE_CALL(plane_export)(iwave, &iwave->levels[0].height, rise, heights);
}

static LiquidSample sample(const void *state, const Basin *basin, const double at[2]) {
    const Plane *height = &((const Iwave *)state)->levels[0].height;
    return basin_sample(basin, plane_view(state, height, 0), height->stride, at);
}

static size_t workload(const void *state) {
    const int *cells = ((const Iwave *)state)->levels[0].cells;
    return (size_t)cells[0] * cells[1];
}

static const char *why_unused(const WorldSettings *settings, const char *path) {
    if (is_published(settings) && !strncmp(path, "liquid.", strlen("liquid.")))
        return "the published kernel knows only gravity";
    return NULL;
}

extern const Solver iwave_solver;

static const Solver *variant(const WorldSettings *settings) {
    return pool_has_inner_walls(&settings->pool) ? &walled_iwave_solver : &iwave_solver;
}

const Solver iwave_solver = {.unit = "cells",
                             .features = IWAVE_FEATURES,
                             .counts_from_resting_slope = true,
                             .variant = variant,
                             .plan = plan,
                             .start = start,
                             .step = step,
                             .read_heights = read_heights,
                             .sample = sample,
                             .workload = workload,
                             .why_unused = why_unused};
