// The spectrum is Phillips's, as Tessendorf gives it: exp(-(cutoff / k)^2) cos^2(angle) / k^4, here
// downwind only. Pierson and Moskowitz's constants for a fully developed sea tie it to the wind.
#include "sim/surface/ocean/ocean.h"

#include "math/random.h"
#include "sim/solver.h"
#include "sim/surface/waves.h"

// clang-format off
const Setting ocean_settings[] = {
    {"wind_speed", SETTING_NUMBER, 0, offsetof(OceanSettings, wind_speed), "\"auto\"", 0.01, 100, "m/s",
     .word = "auto", .flag_offset = offsetof(OceanSettings, auto_wind),
     .help = "At 19.5 m above a fully developed sea. With auto, the main waves are a third of the pool's shorter side."},
    {"direction", SETTING_NUMBER, 0, offsetof(OceanSettings, direction), "30", -360, 360, "degrees",
     .help = "Where the wind blows to: 0 is along x and 90 along z."},
    {"height", SETTING_NUMBER, 0, offsetof(OceanSettings, height), "\"auto\"", 1e-6, 100, "m",
     .word = "auto", .flag_offset = offsetof(OceanSettings, auto_height),
     .help = "Significant wave height: four standard deviations of the surface. With auto, 0.21 wind_speed^2 / gravity."},
    {"shortest", SETTING_NUMBER, 0, offsetof(OceanSettings, shortest), "\"auto\"", 0.0001, 1000, "m",
     .word = "auto", .flag_offset = offsetof(OceanSettings, auto_shortest),
     .help = "Waves fade out between twice this length and this. With auto, three cells."},
    LOOP_SETTING(OceanSettings),
    {0}};
// clang-format on

static const double ALPHA = 0.0081, BETA = 0.74;
// The spectrum's peak, in lengths of the shortest wave, must leave room for this much of its tail.
static const double LEAST_PEAK = 4;

// The wavelength at the spectrum's peak is this times the wind speed squared.
static double peak_per_wind(const WorldSettings *settings) {
    return 2 * PI / (sqrt(2 * BETA / 3) * settings->gravity);
}

static double wind_speed(const WorldSettings *settings) {
    const OceanSettings *own = &settings->dynamics.ocean;
    return own->auto_wind ? sqrt(shorter_side(settings) / 3 / peak_per_wind(settings))
                          : own->wind_speed;
}

static double shortest_wave(const WorldSettings *settings) {
    const OceanSettings *own = &settings->dynamics.ocean;
    return own->auto_shortest ? 3 * largest_cell(settings) : own->shortest;
}

static size_t lay_out(Ocean *ocean, const WorldSettings *settings) {
    size_t bytes = sizeof *ocean;
    Plane *const planes[] = {&ocean->amplitudes, &ocean->phases, &ocean->rates, &ocean->parts[0],
                             &ocean->parts[1]};
    for (int i = 0; i < COUNT_OF(planes); i++)
        *planes[i] = plane_reserve(&bytes, settings->dynamics.grid[0], settings->dynamics.grid[1]);
    ocean->transform = transform_reserve(&bytes, &ocean->amplitudes, true);
    return bytes;
}

static bool check_lengths(const WorldSettings *settings, double peak, Error *error) {
    const OceanSettings *own = &settings->dynamics.ocean;
    double shortest = shortest_wave(settings), side = shorter_side(settings);
    if (shortest < 2 * largest_cell(settings))
        return error_at_key(error, "dynamics.ocean.shortest",
                            "%g m is too short for the grid to show; use %g or more, or more cells",
                            shortest, 2 * largest_cell(settings));
    if (peak > side)
        return error_at_key(error, "dynamics.ocean.wind_speed",
                            "a wind of %g m/s raises waves %.3g m long, which do not fit the pool; "
                            "make pool.size at least that, or the wind less than %.3g m/s",
                            own->wind_speed, peak, sqrt(side / peak_per_wind(settings)));
    if (peak < LEAST_PEAK * shortest && !(own->auto_wind && own->auto_shortest))
        return error_at_key(
            error, own->auto_wind ? "dynamics.ocean.shortest" : "dynamics.ocean.wind_speed",
            "the wind raises waves %.3g m long, which must be at least %g times the "
            "shortest, %.3g m; use more wind, more cells or shorter waves",
            peak, LEAST_PEAK, shortest);
    return true;
}

static bool plan(const WorldSettings *settings, SolverPlan *result, Error *error) {
    double peak = peak_per_wind(settings) * squared(wind_speed(settings));
    Ocean layout;
    *result =
        (SolverPlan){.bytes = lay_out(&layout, settings), .step_cost = cost_of_cells(settings, 4)};
    return check_lengths(settings, peak, error) &&
           loop_check(&settings->dynamics.ocean.loop, wave_frequency(settings, 2 * PI / peak),
                      "dynamics.ocean.loop", error);
}

typedef struct {
    const WorldSettings *settings;
    uint64_t stream;
    double wind[2];        // a unit vector
    double cutoff, finest; // wave numbers
} Sea;

// Returns the mode's amplitude, in no particular unit. Its phase depends on the seed and the wave
// alone, so a finer grid shows the same sea.
static double seed_mode(Ocean *ocean, const Sea *sea, int x, int z) {
    const WorldSettings *settings = sea->settings;
    int turns[2] = {x, z};
    double vector[2], phase = 0;
    for (int axis = 0; axis < 2; axis++) {
        int cells = settings->dynamics.grid[axis];
        if (2 * turns[axis] > cells) turns[axis] -= cells;
        vector[axis] = 2 * PI * turns[axis] / settings->pool.size[axis];
        phase -= 0.5 * turns[axis] / cells; // the first cell's centre is half a cell in
    }
    double k = sqrt(squared(vector[0]) + squared(vector[1]));
    double downwind = vector[0] * sea->wind[0] + vector[1] * sea->wind[1];
    if (downwind <= 1e-9 * k || k >= sea->finest) return 0;
    phase += random_uniform(sea->stream, (uint64_t)(uint32_t)turns[1] << 32 | (uint32_t)turns[0]);
    uint32_t clock[2] = {phase_of_turns(phase),
                         loop_rate(&ocean->loop, wave_frequency(settings, k))};
    memcpy(plane_row(ocean, &ocean->phases, z) + x, &clock[0], sizeof *clock);
    memcpy(plane_row(ocean, &ocean->rates, z) + x, &clock[1], sizeof *clock);
    double amplitude = portable_exp(-squared(sea->cutoff / k) / 2) * downwind / k *
                       squared(sea->cutoff / k) * smooth_step(2 - 2 * k / sea->finest);
    return amplitude > 1e-12 ? amplitude : 0;
}

// The tile has few modes near the peak, so they are scaled together to the sea's true variance.
static void seed_modes(Ocean *ocean, const WorldSettings *settings) {
    const OceanSettings *own = &settings->dynamics.ocean;
    double angle = own->direction * PI / 180, energy = 0;
    Sea sea = {settings,
               random_stream(settings->seed, "dynamics.ocean"),
               {portable_cos(angle), portable_sin(angle)},
               sqrt(BETA) * settings->gravity / squared(wind_speed(settings)),
               2 * PI / shortest_wave(settings)};
    const Plane *plane = &ocean->amplitudes;
    for (int z = 0; z < plane->rows; z++)
        for (int x = 0; x < plane->columns; x++) {
            double amplitude = seed_mode(ocean, &sea, x, z);
            plane_row(ocean, plane, z)[x] = (float)amplitude;
            energy += squared(amplitude) / 2;
        }
    double deviation = own->auto_height ? sqrt(ALPHA) / 2 / sea.cutoff : own->height / 4;
    float scale = energy > 0 ? (float)(deviation / sqrt(energy)) : 0;
    for (int z = 0; z < plane->rows; z++)
        for (int x = 0; x < plane->columns; x++) plane_row(ocean, plane, z)[x] *= scale;
}

static void sum_modes(Ocean *ocean, double time) {
    WIDE_CALL(ocean_turn)(ocean, loop_ticks(&ocean->loop, time));
    transform_complex(ocean, &ocean->transform, ocean->parts);
}

static void start(void *state, const WorldSettings *settings, const SolverStart *from) {
    Ocean *ocean = state;
    lay_out(ocean, settings);
    ocean->loop = settings->dynamics.ocean.loop;
    ocean->steps_between_sums = (int)floor(1 / (from->timestep * settings->fps) + 0.5);
    for (int i = 0; i < settings->body_count; i++)
        if (settings->bodies[i].coupling != COUPLING_ONE_WAY) ocean->steps_between_sums = 1;
    transform_prepare(ocean, &ocean->transform);
    seed_modes(ocean, settings);
    sum_modes(ocean, 0);
}

static void step(void *state, const Forcing *forcing) {
    Ocean *ocean = state;
    ocean->steps = (ocean->steps + 1) % ocean->steps_between_sums;
    if (ocean->steps == 0) sum_modes(ocean, forcing->time);
}

static void read_heights(const void *state, float rise, float *heights) {
    WIDE_CALL(plane_export)(state, ((const Ocean *)state)->parts, rise, heights);
}

static LiquidSample sample(const void *state, const Basin *basin, const double at[2]) {
    const Plane *height = ((const Ocean *)state)->parts;
    return basin_sample(basin, plane_view(state, height, 0), height->stride, at);
}

static size_t workload(const void *state) {
    return plane_cells(((const Ocean *)state)->parts);
}

const Solver ocean_solver = {.unit = "cells",
                             .features = FEATURE_SURFACE_TENSION | FEATURE_WALLS | FEATURE_OPEN,
                             .plan = plan,
                             .start = start,
                             .step = step,
                             .read_heights = read_heights,
                             .sample = sample,
                             .workload = workload,
                             .is_random = is_always_random};
