#include "sim/surface/spectral/spectral.h"

#include "math/portable.h"
#include "sim/solver.h"
#include "sim/surface/mode.h"
#include "sim/surface/waves.h"

#include <math.h>

static size_t lay_out(Spectral *spectral, const WorldSettings *settings) {
    size_t bytes = sizeof *spectral;
    int columns = settings->dynamics.grid[0], rows = settings->dynamics.grid[1];
    spectral->is_open = pool_is_open(&settings->pool);
    for (int i = 0; i < 2; i++) {
        if (i == HEIGHT || spectral->is_open)
            spectral->cells[i] = plane_reserve(&bytes, columns, rows);
        spectral->modes[i] = plane_reserve(&bytes, columns, rows);
        for (int j = 0; j < 2; j++) spectral->change[i][j] = plane_reserve(&bytes, columns, rows);
    }
    spectral->source = plane_reserve(&bytes, columns, rows);
    spectral->transform = transform_reserve(&bytes, &spectral->source, false);
    spectral->sponge = sponge_reserve(&bytes, settings);
    return bytes;
}

static bool plan(const WorldSettings *settings, SolverPlan *result, Error *error) {
    (void)error;
    Spectral layout;
    *result = (SolverPlan){.least_rate = sponge_least_rate(settings),
                           .accurate_rate = forcing_accurate_rate(settings),
                           .bytes = lay_out(&layout, settings),
                           .step_cost = cost_of_cells(settings, 2)};
    return true;
}

// A product with a smaller one could be denormal.
static float coefficient(double value) {
    return fabs(value) < 1e-14 ? 0 : (float)value;
}

// Rounding must not make a mode gain energy, which it does if the determinant is above 1.
static void round_change(const Propagator *exact, double timestep, float change[2][2]) {
    change[0][0] = coefficient(exact->of[0][0] - 1);
    change[0][1] = coefficient(exact->of[0][1] / timestep);
    change[1][0] = coefficient(exact->of[1][0] * timestep);
    change[1][1] = coefficient(exact->of[1][1] - 1);
    double diagonal = (1.0 + change[0][0]) * (1.0 + change[1][1]);
    double cross = (double)change[0][1] * change[1][0];
    if (diagonal - cross > 1) change[1][0] = nextafterf((float)((diagonal - 1) / change[0][1]), 0);
}

static void prepare_modes(Spectral *spectral, const WorldSettings *settings, double timestep) {
    const double *size = settings->pool.size;
    for (int z = 0; z < spectral->source.rows; z++)
        for (int x = 0; x < spectral->source.columns; x++) {
            double wave_number = PI * sqrt(squared(x / size[0]) + squared(z / size[1]));
            Propagator exact =
                oscillator_propagator(mode_oscillator(settings, wave_number), timestep);
            float change[2][2];
            round_change(&exact, timestep, change);
            for (int i = 0; i < 4; i++)
                plane_row(spectral, &spectral->change[i / 2][i % 2], z)[x] = change[i / 2][i % 2];
        }
}

static void start(void *state, const WorldSettings *settings, const SolverStart *from) {
    Spectral *spectral = state;
    lay_out(spectral, settings);
    transform_prepare(spectral, &spectral->transform);
    prepare_modes(spectral, settings, from->timestep);
    sponge_prepare(spectral, &spectral->sponge, settings,
                   sponge_wave_speed(settings) * from->timestep);
    if (!from->height) return;
    plane_import(spectral, &spectral->cells[HEIGHT], from->height);
    transform_to_cosines(spectral, &spectral->transform, &spectral->cells[HEIGHT],
                         &spectral->modes[HEIGHT]);
}

// Half of the forcing acts before the step and half after, which centres it in time.
static void step_between_walls(Spectral *spectral, const Forcing *forcing) {
    double slope[2] = {-forcing->slope_change[0] / 2, -forcing->slope_change[1] / 2};
    bool is_forced = forcing->count > 0 || slope[0] != 0 || slope[1] != 0;
    if (is_forced) {
        const Plane *source = &spectral->source;
        float *cells = plane_row(spectral, source, 0);
        plane_clear(spectral, source);
        forcing_dig(forcing, 0.5, cells, source->stride);
        basin_add_ramp(forcing->basin, slope, cells, source->stride);
        transform_to_cosines(spectral, &spectral->transform, source, source);
        cells[0] = 0; // the volume stays
    }
    WIDE_CALL(spectral_advance)(spectral, is_forced);
    transform_from_cosines(spectral, &spectral->transform, &spectral->modes[HEIGHT],
                           &spectral->cells[HEIGHT]);
}

static void step_in_open_water(Spectral *spectral, const Forcing *forcing) {
    const Plane *cells = spectral->cells, *modes = spectral->modes;
    float *heights = plane_row(spectral, &cells[HEIGHT], 0);
    for (int i = 0; i < 2; i++)
        sponge_follow(spectral, &spectral->sponge, &cells[i], forcing->shift);
    forcing_dig(forcing, 0.5, heights, cells->stride);
    for (int i = 0; i < 2; i++)
        transform_to_cosines(spectral, &spectral->transform, &cells[i], &modes[i]);
    WIDE_CALL(spectral_advance)(spectral, false);
    for (int i = 0; i < 2; i++)
        transform_from_cosines(spectral, &spectral->transform, &modes[i], &cells[i]);
    forcing_dig(forcing, 0.5, heights, cells->stride);
}

static void step(void *state, const Forcing *forcing) {
    Spectral *spectral = state;
    (spectral->is_open ? step_in_open_water : step_between_walls)(spectral, forcing);
}

static void read_heights(const void *state, float rise, float *heights) {
    WIDE_CALL(plane_export)(state, &((const Spectral *)state)->cells[HEIGHT], rise, heights);
}

static LiquidSample sample(const void *state, const Basin *basin, const double at[2]) {
    const Plane *height = &((const Spectral *)state)->cells[HEIGHT];
    return basin_sample(basin, plane_view(state, height, 0), height->stride, at);
}

static size_t workload(const void *state) {
    return plane_cells(&((const Spectral *)state)->source);
}

const Solver spectral_solver = {.unit = "cells",
                                .features = FEATURES_OF_LIQUID | FEATURE_DISTURBANCES |
                                            FEATURE_INITIAL_HEIGHT | FEATURE_TILT | FEATURE_OPEN,
                                .counts_from_resting_slope = true,
                                .plan = plan,
                                .start = start,
                                .step = step,
                                .read_heights = read_heights,
                                .sample = sample,
                                .workload = workload};
