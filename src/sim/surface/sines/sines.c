#include "sim/surface/sines/sines.h"

#include "math/random.h"
#include "sim/solver.h"
#include "sim/surface/waves.h"

#include <string.h>

// clang-format off
const Setting sines_settings[] = {
    {"count", SETTING_INTEGER, 0, offsetof(SinesSettings, count), "12", 1, MAX_SINES, "waves",
     .help = "How many are summed."},
    {"wavelength", SETTING_NUMBER, 0, offsetof(SinesSettings, wavelength), "\"auto\"", 0.0001, 10000, "m",
     .word = "auto", .flag_offset = offsetof(SinesSettings, auto_wavelength),
     .help = "The median; the others lie between half and twice that. With auto, a quarter of the pool's shorter side."},
    {"height", SETTING_NUMBER, 0, offsetof(SinesSettings, height), "\"auto\"", 1e-6, 100, "m",
     .word = "auto", .flag_offset = offsetof(SinesSettings, auto_height),
     .help = "Significant wave height: four standard deviations of the surface. With auto, 5% of the wavelength."},
    {"direction", SETTING_NUMBER, 0, offsetof(SinesSettings, direction), "30", -360, 360, "degrees",
     .help = "Where the waves run: 0 is along x and 90 along z."},
    {"spread", SETTING_NUMBER, 0, offsetof(SinesSettings, spread), "60", 0, 180, "degrees",
     .help = "How far to either side of that a wave may run."},
    {"steepness", SETTING_NUMBER, 0, offsetof(SinesSettings, steepness), "0", 0, 0.95,
     .help = "Above 0 they are Gerstner waves, with sharp crests and wide troughs. At 1 the crests would be cusps."},
    LOOP_SETTING(SinesSettings),
    {0}};
// clang-format on

enum { LEAST_WAVE_CELLS = 4 };

// A wave before it is scaled to the height and fitted to the grid.
typedef struct {
    double vector[2]; // radians a metre
    double variance;
} Draft;

static double least_wavelength(const WorldSettings *settings) {
    double shortest = LEAST_WAVE_CELLS * largest_cell(settings);
    return settings->dynamics.sines.count > 1 ? 2 * shortest : shortest;
}

static double median_wavelength(const WorldSettings *settings) {
    const SinesSettings *own = &settings->dynamics.sines;
    if (!own->auto_wavelength) return own->wavelength;
    return greater(shorter_side(settings) / 4, least_wavelength(settings));
}

static bool plan(const WorldSettings *settings, SolverPlan *result, Error *error) {
    const SinesSettings *own = &settings->dynamics.sines;
    double wavelength = median_wavelength(settings);
    if (wavelength < least_wavelength(settings) * (1 - 1e-9))
        return error_at_key(error, "dynamics.sines.wavelength",
                            "%g m is too short for the grid to show; use %g or more, or more cells",
                            wavelength, least_wavelength(settings));
    if (pool_is_open(&settings->pool) && !own->auto_wavelength &&
        wavelength > shorter_side(settings))
        return error_at_key(error, "dynamics.sines.wavelength",
                            "open water repeats with pool.size, so a wave can be at most %g m long",
                            shorter_side(settings));
    *result = (SolverPlan){.bytes = sizeof(Sines),
                           .step_cost = cost_of_cells(settings, own->count / 2.0)};
    return loop_check(&own->loop, wave_frequency(settings, 2 * PI / wavelength),
                      "dynamics.sines.loop", error);
}

// The wave number near a given one whose frequency fits the loop, found by bisection.
static double looping_wave_number(const WorldSettings *settings, double wave_number) {
    const Loop *loop = &settings->dynamics.sines.loop;
    if (loop->never) return wave_number;
    double goal = 2 * PI * loop_rate(loop, wave_frequency(settings, wave_number)) / loop->period;
    double low = 0, high = 16 * wave_number;
    for (int i = 0; i < 56; i++) {
        double middle = (low + high) / 2;
        *(wave_frequency(settings, middle) < goal ? &low : &high) = middle;
    }
    return high;
}

// The nearest wave that repeats with the pool's size.
static void fit_to_tile(const double size[2], double vector[2]) {
    double turns[2] = {vector[0] * size[0] / (2 * PI), vector[1] * size[1] / (2 * PI)};
    double stretch = greater(1 / greater(fabs(turns[0]), fabs(turns[1])), 1);
    for (int axis = 0; axis < 2; axis++)
        vector[axis] = floor(turns[axis] * stretch + 0.5) * 2 * PI / size[axis];
}

// Lengths are evenly spaced in their logarithm, and amplitudes in proportion to them. Directions
// step round the fan by the golden ratio from a random start, so that no two are alike.
static Draft draft_wave(const WorldSettings *settings, uint64_t stream, int index) {
    const SinesSettings *own = &settings->dynamics.sines;
    const double ln2 = 0.6931471805599453, golden = 0.6180339887498949;
    double length =
        median_wavelength(settings) * portable_exp(ln2 * (1 - (2 * index + 1.0) / own->count));
    double share = random_uniform(stream, MAX_SINES) + golden * index;
    double aside = own->count > 1 ? own->spread * (2 * (share - floor(share)) - 1) : 0;
    double angle = (own->direction + aside) * PI / 180;
    double wave_number = looping_wave_number(settings, 2 * PI / length);
    Draft draft = {{wave_number * portable_cos(angle), wave_number * portable_sin(angle)},
                   squared(length)};
    for (int axis = 0; axis < 2; axis++)
        if (fabs(draft.vector[axis]) < 1e-9 * wave_number) draft.vector[axis] = 0;
    if (pool_is_open(&settings->pool)) fit_to_tile(settings->pool.size, draft.vector);
    return draft;
}

// Waves that come out the same are merged, or they would interfere. Returns how many are left.
static int draft_waves(const WorldSettings *settings, uint64_t stream, Draft *drafts) {
    int count = 0;
    for (int i = 0; i < settings->dynamics.sines.count; i++) {
        Draft draft = draft_wave(settings, stream, i);
        Draft *same = drafts;
        while (same < drafts + count &&
               (same->vector[0] != draft.vector[0] || same->vector[1] != draft.vector[1]))
            same++;
        if (same < drafts + count)
            same->variance += draft.variance;
        else
            drafts[count++] = draft;
    }
    return count;
}

static void start(void *state, const WorldSettings *settings, const SolverStart *from) {
    const SinesSettings *own = &settings->dynamics.sines;
    uint64_t stream = random_stream(settings->seed, "dynamics.sines");
    Draft drafts[MAX_SINES];
    Sines *sines = state;
    sines->count = draft_waves(settings, stream, drafts);
    sines->loop = own->loop;
    sines->refinements = own->steepness > 0 ? 2 + (int)(5 * squared(own->steepness)) : 0;
    memcpy(sines->cells, from->basin->cells, sizeof sines->cells);

    double height = own->auto_height ? median_wavelength(settings) / 20 : own->height;
    double steepness = own->steepness / sines->count, variance = 0, level = 0;
    for (int i = 0; i < sines->count; i++) variance += drafts[i].variance;
    for (int i = 0; i < sines->count; i++) {
        const double *vector = drafts[i].vector, *cell = from->basin->cell;
        double wave_number = sqrt(squared(vector[0]) + squared(vector[1]));
        Sine *wave = &sines->waves[i];
        wave->rate = loop_rate(&own->loop, wave_frequency(settings, wave_number));
        wave->amplitude = (float)(height / 4 * sqrt(2 * drafts[i].variance / variance));
        wave->phase = random_uniform(stream, i);
        for (int axis = 0; axis < 2; axis++) {
            wave->turns[axis] = vector[axis] * cell[axis] / (2 * PI);
            wave->phase += vector[axis] * basin_place(from->basin, axis, 0) / (2 * PI);
            wave->sway[axis] =
                (float)(steepness * vector[axis] / squared(wave_number) / cell[axis]);
        }
        level += steepness * wave->amplitude / 2;
    }
    sines->level = (float)level;
}

static void step(void *state, const Forcing *forcing) {
    Sines *sines = state;
    sines->ticks = loop_ticks(&sines->loop, forcing->time);
}

static void read_heights(const void *state, float rise, float *heights) {
    const Sines *sines = state;
    for (int z = 0; z < sines->cells[1]; z++, heights += sines->cells[0])
        WIDE_CALL(sines_row)(sines, (const double[2]){0, z}, sines->cells[0], rise, heights);
}

// From the corners of a cell around the place.
static LiquidSample sample(const void *state, const Basin *basin, const double at[2]) {
    float corners[2][2];
    for (int row = 0; row < 2; row++) {
        double first[2] = {(at[0] - basin_place(basin, 0, 0)) / basin->cell[0] - 0.5,
                           (at[1] - basin_place(basin, 1, 0)) / basin->cell[1] - 0.5 + row};
        WIDE_CALL(sines_row)(state, first, 2, 0, corners[row]);
    }
    const Basin square = {.cells = {2, 2}, .cell = {basin->cell[0], basin->cell[1]}};
    return basin_sample(&square, (const float *)corners, 2, (const double[2]){0, 0});
}

static size_t workload(const void *state) {
    const int *cells = ((const Sines *)state)->cells;
    return (size_t)cells[0] * cells[1];
}

static const char *why_unused(const WorldSettings *settings, const char *path) {
    if (settings->dynamics.sines.count == 1 && !strcmp(path, "dynamics.sines.spread"))
        return "a single wave runs in the given direction";
    return NULL;
}

const Solver sines_solver = {.unit = "cells",
                             .features = FEATURE_SURFACE_TENSION | FEATURE_WALLS | FEATURE_OPEN,
                             .plan = plan,
                             .start = start,
                             .step = step,
                             .read_heights = read_heights,
                             .sample = sample,
                             .workload = workload,
                             .is_random = is_always_random,
                             .why_unused = why_unused};
