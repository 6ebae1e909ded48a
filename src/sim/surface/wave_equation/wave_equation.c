#include "sim/surface/wave_equation/wave_equation.h"

#include "math/portable.h"
#include "sim/solver.h"
#include "sim/surface/waves.h"

#include <math.h>

// clang-format off
const Setting wave_equation_settings[] = {
    {"speed", SETTING_NUMBER, 0, offsetof(WaveEquationSettings, speed), "\"auto\"", 0.001, 100, "m/s",
     .word = "auto", .flag_offset = offsetof(WaveEquationSettings, auto_speed),
     .help = "Speed of every wave. With auto, that of long waves: the square root of gravity times pool.depth."},
    {0}};
// clang-format on

// Rounding lets the volume wander, so it is put right this often.
enum { STEPS_BETWEEN_CORRECTIONS = 128 };

enum { PAGE_BYTES = 4096 };

// Viscosity acts once it would spread a velocity over so many square cells, or after so many steps.
static const double DIFFUSED_CELLS = 0.25, MOST_UNDIFFUSED_STEPS = 256;
// The share of the longest stable timestep that is used.
static const double COURANT_LIMIT = 0.98;
// A staircase of cells hinders flow along a slanting wall, since each row and column lacks half a
// face at either end. The faces next to those ends make up for it with this much more weight.
static const double END_FACE_SHARE = 0.5;

static double wave_speed(const WorldSettings *settings) {
    const WaveEquationSettings *own = &settings->dynamics.wave_equation;
    return own->auto_speed ? sqrt(settings->gravity * settings->pool.depth) : own->speed;
}

// Besides its diffusion, viscosity gives the drag of a laminar film on the floor.
static double drag_of(const WorldSettings *settings) {
    const Liquid *liquid = &settings->liquid;
    return settings->dynamics.damping +
           3 * liquid->viscosity / liquid->density / squared(settings->pool.depth);
}

static size_t lay_out(WaveEquation *waves, const WorldSettings *settings) {
    size_t bytes = sizeof *waves;
    int columns = settings->dynamics.grid[0], rows = settings->dynamics.grid[1];
    waves->has_walls = pool_has_inner_walls(&settings->pool);
    waves->is_open = pool_is_open(&settings->pool);
    waves->velocity = plane_reserve(&bytes, columns, rows);
    // A load waits for a recent store at the same place in another page, so the planes are half a
    // page out of step.
    bytes += PAGE_BYTES * 3 / 2 - (bytes - waves->velocity.offset) % PAGE_BYTES;
    waves->height = plane_reserve(&bytes, columns, rows);
    waves->weights[0] = plane_reserve(&bytes, columns, waves->has_walls ? rows : 1);
    waves->weights[1] = plane_reserve(&bytes, columns, waves->has_walls ? rows + 1 : 0);
    waves->sponge = sponge_reserve(&bytes, settings);
    if (viscous_damping(settings) < 1e-12) return bytes; // less could give denormals
    Diffusion *diffusion = &waves->diffusion;
    diffusion->turned = plane_reserve(&bytes, rows, columns);
    for (int axis = 0; axis < 2; axis++) {
        const Plane *shape = axis ? &waves->height : &diffusion->turned;
        diffusion->along[axis].couplings = plane_reserve(&bytes, shape->columns, shape->rows);
        diffusion->along[axis].pivots = plane_reserve(&bytes, shape->columns, shape->rows);
    }
    return bytes;
}

static bool plan(const WorldSettings *settings, SolverPlan *result, Error *error) {
    (void)error;
    double stiffness = 1 / squared(cell_size(settings, 0)) + 1 / squared(cell_size(settings, 1));
    if (pool_has_inner_walls(&settings->pool)) stiffness *= 1 + END_FACE_SHARE / 2;
    WaveEquation layout;
    *result = (SolverPlan){.least_rate = wave_speed(settings) * sqrt(stiffness) / COURANT_LIMIT,
                           .bytes = lay_out(&layout, settings),
                           .step_cost = cost_of_cells(settings, 0.3)};
    return true;
}

static bool is_inner_wall(const Basin *basin, int x, int z) {
    return !basin_is_liquid(basin, mirrored(x, basin->cells[0]), mirrored(z, basin->cells[1]));
}

// Of the face before a cell, as a share of an open one's weight.
static double face_share(const Basin *basin, int axis, int x, int z) {
    int along = axis == 0, across = axis == 1;
    if (!basin_has_liquid(basin, x, z) || !basin_has_liquid(basin, x - along, z - across)) return 0;
    bool is_first = is_inner_wall(basin, x - 2 * along, z - 2 * across);
    return is_first || is_inner_wall(basin, x + along, z + across) ? 1 + END_FACE_SHARE : 1;
}

static void weigh_faces(WaveEquation *waves, const Basin *basin) {
    for (int axis = 0; axis < 2; axis++) {
        const Plane *weights = &waves->weights[axis];
        for (int z = 0; z < weights->rows; z++)
            for (int x = 0; x < weights->columns; x++)
                plane_row(waves, weights, z)[x] =
                    (float)(waves->open_weight[axis] * face_share(basin, axis, x, z));
    }
}

static void factor_columns(WaveEquation *waves, const Basin *basin, int axis, double spread) {
    const Columnwise *system = &waves->diffusion.along[axis];
    for (int column = 0; column < system->pivots.columns; column++) {
        double above = 0, pivot = 0;
        for (int row = 0; row < system->pivots.rows; row++) {
            double below = spread * (axis ? face_share(basin, 1, column, row + 1)
                                          : face_share(basin, 0, row + 1, column));
            pivot = 1 / (1 + above + below - squared(above) * pivot);
            plane_row(waves, &system->couplings, row)[column] = (float)above;
            plane_row(waves, &system->pivots, row)[column] = (float)pivot;
            above = below;
        }
    }
}

static void prepare_diffusion(WaveEquation *waves, const WorldSettings *settings,
                              const SolverStart *from) {
    if (!waves->diffusion.turned.offset) return;
    double area = viscous_damping(settings) * from->timestep;
    double interval = floor(DIFFUSED_CELLS * squared(smallest_cell(settings)) / area);
    waves->diffusion.interval = (int)clamped(interval, 1, MOST_UNDIFFUSED_STEPS);
    for (int axis = 0; axis < 2; axis++)
        factor_columns(waves, from->basin, axis,
                       waves->diffusion.interval * area / squared(cell_size(settings, axis)));
}

static double mean_over_liquid(const WaveEquation *waves, const Basin *basin, const Plane *plane) {
    double grid_area = basin->pool->size[0] * basin->pool->size[1];
    return WIDE_CALL(plane_mean)(waves, plane) * grid_area / basin->area;
}

static void set_heights(WaveEquation *waves, const SolverStart *from) {
    const Plane *height = &waves->height;
    plane_import(waves, height, from->height);
    for (int z = 0; z < height->rows; z++) {
        float *row = plane_row(waves, height, z);
        // The tail of a bump could be denormal, and would stay so.
        for (int x = 0; x < height->columns; x++)
            if (!basin_is_liquid(from->basin, x, z) || fabsf(row[x]) < 1e-19f) row[x] = 0;
    }
}

// Velocities belong half way between steps, so rest now means half a step's worth backwards.
static void start_at_rest(WaveEquation *waves, const SolverStart *from, double half_drag) {
    set_heights(waves, from);
    WIDE_CALL(wave_equation_advance)(waves);
    set_heights(waves, from);
    for (int z = 0; z < waves->velocity.rows; z++)
        for (int x = 0; x < waves->velocity.columns; x++)
            plane_row(waves, &waves->velocity, z)[x] *= (float)(-(1 + half_drag) / 2);
    waves->mean_height = mean_over_liquid(waves, from->basin, &waves->height);
}

static void start(void *state, const WorldSettings *settings, const SolverStart *from) {
    WaveEquation *waves = state;
    lay_out(waves, settings);
    double stride = wave_speed(settings) * from->timestep,
           drag = drag_of(settings) * from->timestep;
    // Exact for a steady pull, however strong the drag.
    double half_drag = portable_tanh(lesser(drag, 20) / 2);
    double mobility = drag > 0 ? 2 * half_drag / (1 + half_drag) / drag : 1;
    waves->keep = (float)((1 - half_drag) / (1 + half_drag));
    for (int axis = 0; axis < 2; axis++)
        waves->open_weight[axis] = (float)(mobility * squared(stride / cell_size(settings, axis)));
    weigh_faces(waves, from->basin);
    prepare_diffusion(waves, settings, from);
    sponge_prepare(waves, &waves->sponge, settings, stride);
    if (from->height) start_at_rest(waves, from, half_drag);
}

static void keep_volume(WaveEquation *waves, const Basin *basin) {
    double lack = waves->mean_height - mean_over_liquid(waves, basin, &waves->height);
    double drift = mean_over_liquid(waves, basin, &waves->velocity);
    WIDE_CALL(wave_equation_lift)(waves, &waves->height, (float)lack);
    WIDE_CALL(wave_equation_lift)(waves, &waves->velocity, (float)-drift);
    waves->level = 0;
}

// The velocities lie half a step back, so acting after them centres this in the step.
static void force(WaveEquation *waves, const Forcing *forcing) {
    float *heights = plane_row(waves, &waves->height, 0);
    double slope[2] = {-forcing->slope_change[0], -forcing->slope_change[1]};
    double fall = forcing_dig(forcing, 1, heights, waves->height.stride);
    basin_add_ramp(forcing->basin, slope, heights, waves->height.stride);
    if (!waves->is_open) waves->level += fall;
}

static void step(void *state, const Forcing *forcing) {
    WaveEquation *waves = state;
    const Plane *const planes[] = {&waves->height, &waves->velocity};
    for (int i = 0; waves->is_open && i < 2; i++)
        sponge_follow(waves, &waves->sponge, planes[i], forcing->shift);
    WIDE_CALL(wave_equation_advance)(waves);
    waves->steps++;
    if (waves->diffusion.interval && waves->steps % waves->diffusion.interval == 0)
        WIDE_CALL(diffuse)(waves, &waves->diffusion, &waves->height, &waves->velocity);
    force(waves, forcing);
    if (!waves->is_open && waves->steps % STEPS_BETWEEN_CORRECTIONS == 0)
        keep_volume(waves, forcing->basin);
}

static void read_heights(const void *state, float rise, float *heights) {
    const WaveEquation *waves = state;
    WIDE_CALL(plane_export)(waves, &waves->height, (float)(rise + waves->level), heights);
}

static LiquidSample sample(const void *state, const Basin *basin, const double at[2]) {
    const WaveEquation *waves = state;
    LiquidSample liquid =
        basin_sample(basin, plane_view(waves, &waves->height, 0), waves->height.stride, at);
    liquid.height += waves->level;
    return liquid;
}

static size_t workload(const void *state) {
    return plane_cells(&((const WaveEquation *)state)->height);
}

static bool has_given_speed(const WorldSettings *settings) {
    return !settings->dynamics.wave_equation.auto_speed;
}

const Solver wave_equation_solver = {.unit = "cells",
                                     .features = FEATURE_VISCOSITY | FEATURE_DAMPING |
                                                 FEATURE_DISTURBANCES | FEATURE_INITIAL_HEIGHT |
                                                 FEATURE_WALLS | FEATURE_TILT | FEATURE_OPEN,
                                     .counts_from_resting_slope = true,
                                     .plan = plan,
                                     .start = start,
                                     .step = step,
                                     .read_heights = read_heights,
                                     .sample = sample,
                                     .workload = workload,
                                     .has_given_speed = has_given_speed};
