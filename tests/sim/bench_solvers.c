// Times each solver and its baseline in turns, and compares the medians. Built by
// scripts/bench-solvers.
#include "base/clock.h"
#include "base/memory.h"
#include "math/isa.h"
#include "math/portable.h"
#include "sim/solver.h"
#include "sim/surface/waves.h"
#include "support/worlds.h"

#include <fftw3.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 31, LONG_ROUNDS = 3, CELLS_A_ROUND = 1 << 21 };

typedef struct Contender Contender;
struct Contender {
    void (*step)(Contender *self);
    int cells; // along a side; or tetrahedra
    int steps; // in a round, if they are not to follow from the cells
    bool is_scalar;
    World *world;
    void *memory;
    fftwf_plan plans[2];
    WorldSettings settings;
};

static size_t area(int cells) {
    return (size_t)cells * cells;
}

static void fail(const Error *error) {
    fprintf(stderr, "%s\n", error->message);
    exit(2);
}

static float *ripples(size_t count, int cells, double height) {
    float *heights = memory_alloc(count, sizeof *heights);
    for (size_t i = 0; i < count; i++) {
        size_t x = i % cells, z = i / cells;
        heights[i] = (float)(height * sin(0.3 * (double)x) * cos(0.2 * (double)z));
    }
    return heights;
}

static Contender *contender(void (*step)(Contender *), const char *solver, int cells) {
    Contender *self = memory_alloc(1, sizeof *self);
    *self = (Contender){.step = step, .cells = cells, .settings = still_pool(solver)};
    self->settings.dynamics.grid[0] = self->settings.dynamics.grid[1] = cells;
    return self;
}

static void step_world(Contender *self) {
    world_step(self->world);
}

static Contender *started(Contender *self, double height) {
    Error error;
    float *heights = ripples(area(self->cells), self->cells, height);
    WorldInputs inputs = {.height = height > 0 ? heights : NULL};
    self->world = world_create(&self->settings, &inputs, &error);
    free(heights);
    if (!self->world) fail(&error);
    return self;
}

static Contender *rippled(const char *solver, int cells, double height) {
    return started(contender(step_world, solver, cells), height);
}

static Contender *with_arrays(void (*step)(Contender *), int cells, size_t floats) {
    Contender *self = contender(step, "none", cells);
    self->memory = ripples(floats, cells, 1e-3);
    return self;
}

// Heights and velocities.
static void copy_arrays(Contender *self) {
    float *arrays = self->memory;
    memcpy(arrays + 2 * area(self->cells), arrays, 2 * area(self->cells) * sizeof *arrays);
}

static void run_fftw(Contender *self) {
    fftwf_execute(self->plans[0]);
    fftwf_execute(self->plans[1]);
}

// In single precision, as the solver is. The result goes to a third array, so nothing grows.
static Contender *fftw(int cells) {
    Contender *self = with_arrays(run_fftw, cells, 3 * area(cells));
    for (int i = 0; i < 2; i++) {
        float *from = (float *)self->memory + i * area(cells);
        fftwf_r2r_kind kind = i == 0 ? FFTW_REDFT10 : FFTW_REDFT01;
        self->plans[i] =
            fftwf_plan_r2r_2d(cells, cells, from, from + area(cells), kind, kind, FFTW_MEASURE);
    }
    float *heights = ripples(area(cells), cells, 1e-3);
    memcpy(self->memory, heights, area(cells) * sizeof *heights);
    free(heights);
    return self;
}

// A step without a crater would skip the forward transform.
static void step_with_crater(Contender *self) {
    Basin basin = basin_of(&self->settings);
    Disturbance crater = {.radius = greater(0.02, least_crater_radius(&self->settings)),
                          .volume = 1e-8};
    Forcing forcing = {.basin = &basin, .disturbances = &crater, .count = 1};
    solver_of(&self->settings)->step(self->memory, &forcing);
}

static Contender *forced_spectral(int cells) {
    Contender *self = contender(step_with_crater, "spectral", cells);
    const Solver *solver = solver_of(&self->settings);
    Basin basin = basin_of(&self->settings);
    SolverPlan plan;
    Error error;
    if (!solver->plan(&self->settings, &plan, &error)) fail(&error);
    self->memory = memory_alloc(1, plan.bytes);
    solver->start(self->memory, &self->settings,
                  &(SolverStart){.basin = &basin, .timestep = 1.0 / 180});
    return self;
}

enum { IWAVE_CELLS = 256, RADIUS = 6, SIDE = IWAVE_CELLS + 2 * RADIUS };

// Without walls to mirror, and with every liberty that the compiler can take.
__attribute__((noinline)) static void convolve(float (*restrict now)[SIDE],
                                               float (*restrict before)[SIDE],
                                               float (*restrict kernel)[2 * RADIUS + 1]) {
    for (int z = RADIUS; z < IWAVE_CELLS + RADIUS; z++)
        for (int x = RADIUS; x < IWAVE_CELLS + RADIUS; x++) {
            float sum = 0;
            for (int i = -RADIUS; i <= RADIUS; i++)
                for (int j = -RADIUS; j <= RADIUS; j++)
                    sum += kernel[i + RADIUS][j + RADIUS] * now[z + i][x + j];
            before[z][x] = 1.999f * now[z][x] - 0.999f * before[z][x] - sum;
        }
}

static void direct_convolution(Contender *self) {
    float(*rows)[SIDE] = self->memory;
    convolve(rows, rows + SIDE, (void *)(rows + 2 * SIDE));
}

// The published kernel has one level of 13 x 13, so its step is one level's whole cost.
static Contender *one_level_of_iwave(void) {
    Contender *self = contender(step_world, "iwave", IWAVE_CELLS);
    self->settings.dynamics.iwave.kernel = IWAVE_PUBLISHED;
    return started(self, 1e-3);
}

// Steps are so short that the count, once reached, hardly grows while they are timed.
static Contender *many_particles(size_t count) {
    Contender *self = contender(step_world, "wave_particles", 256);
    self->settings.dynamics.damping = 0;
    self->settings.dynamics.auto_steps = false;
    self->settings.dynamics.steps_per_second = 1200;
    self->settings.dynamics.wave_particles.cull = 1e-6;
    add_ball(&self->settings, "ball")->drop =
        (Drop){.height = 0.05, .every = 0.2, .random = true, .usual_spread = true};
    started(self, 0);
    const char *unit;
    while (world_workload(self->world, &unit) < count) world_step(self->world);
    return self;
}

static int by_value(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// The first step brings the contender's memory back into the caches.
static double time_a_step(Contender *self) {
    Isa widest = isa_active();
    if (self->is_scalar) isa_select(ISA_SCALAR, &(Error){0});
    int steps = self->steps ? self->steps : (int)(CELLS_A_ROUND / squared(self->cells));
    if (!self->steps) self->step(self);
    double start = clock_thread();
    for (int step = 0; step < steps; step++) self->step(self);
    double seconds = (clock_thread() - start) / steps;
    isa_select(widest, &(Error){0});
    return seconds;
}

static void destroy(Contender *self) {
    if (!self) return;
    if (self->world) world_destroy(self->world);
    for (int i = 0; i < 2 && self->plans[i]; i++) fftwf_destroy_plan(self->plans[i]);
    free(self->memory);
    free(self);
}

static int misses;

// Without a baseline, the contender is set against a millisecond.
static void race(const char *name, Contender *ours, Contender *baseline, double most) {
    double seconds[2][ROUNDS];
    int rounds = ours->steps ? LONG_ROUNDS : ROUNDS;
    for (int round = 0; round < rounds; round++) {
        seconds[0][round] = time_a_step(ours);
        seconds[1][round] = baseline ? time_a_step(baseline) : 1e-3;
    }
    for (int who = 0; who < 2; who++) qsort(seconds[who], rounds, sizeof(double), by_value);
    double own = seconds[0][rounds / 2], other = seconds[1][rounds / 2];
    misses += own > most * other;
    printf("%-44s %5d %10.2f %11.2f %6.2f %7.2f%s\n", name, ours->cells, 1e6 * own, 1e6 * other,
           own / other, most, own > most * other ? "  MISSED" : "");
    fflush(stdout);
    destroy(ours);
    destroy(baseline);
}

static const int sizes[] = {64, 256, 1024};
static const char *wanted = "";

#define RACE(name, ours, baseline, most)                                                           \
    if (strstr(name, wanted)) race(name, ours, baseline, most)

static Contender *scalar(Contender *self) {
    self->is_scalar = true;
    return self;
}

static void race_targets(int cells) {
    RACE("wave_equation against copying its arrays", rippled("wave_equation", cells, 1e-3),
         with_arrays(copy_arrays, cells, 4 * area(cells)), 2);
    RACE("spectral against FFTW's two transforms", forced_spectral(cells), fftw(cells), 1);
    RACE("shallow_water against its scalar build", rippled("shallow_water", cells, 1e-3),
         scalar(rippled("shallow_water", cells, 1e-3)), 0.25);
}

// Some solvers do their work when they are read.
static void step_and_read(Contender *self) {
    world_step(self->world);
    world_snapshot(self->world);
}

// Where it can, a still field starts with denormal heights. Otherwise it is the faintest sea that
// the settings allow, or what damping leaves of a ring.
static Contender *field(int solver, int cells, bool is_still) {
    if (solver_at(solver)->features & FEATURE_INITIAL_HEIGHT)
        return rippled(solver_names[solver], cells, is_still ? 1e-39 : 1e-3);
    Contender *self = contender(step_and_read, solver_names[solver], cells);
    Dynamics *dynamics = &self->settings.dynamics;
    dynamics->sines.auto_height = dynamics->ocean.auto_height = !is_still;
    dynamics->sines.height = dynamics->ocean.height = 1e-6;
    dynamics->damping = is_still ? 100 : 2;
    add_ball(&self->settings, "ball")->drop = (Drop){.height = 0.05, .every = is_still ? 1e6 : 0.5};
    started(self, 0);
    for (int step = 0; step < 120; step++) world_step(self->world);
    return self;
}

// The limit leaves room for the timing's noise.
static void race_still_fields(int cells) {
    for (int i = 0; solver_names[i]; i++) {
        if (!solver_at(i)->step || solver_at(i)->read_particles) continue;
        char name[64];
        snprintf(name, sizeof name, "%s nearly still against busy", solver_names[i]);
        RACE(name, field(i, cells, true), field(i, cells, false), 1.1);
    }
}

// At 60 steps a second, and never at rest: a jelly is dropped anew in each round, and the beam of
// the validation swings undamped.
static Contender *soft_body(bool is_beam, int tetrahedra) {
    Contender *self = contender(step_and_read, "none", tetrahedra);
    self->steps = 30;
    self->settings.dynamics.grid[0] = self->settings.dynamics.grid[1] = 64;
    self->settings.pool.size[0] = 2;
    BodySettings *body = add_ball(&self->settings, "jelly");
    body->soft = true;
    body->density = 1000;
    body->softness = (Softness){1e5, 0.3, 8, tetrahedra, .steps_per_second = 60};
    body->radius = 0.05;
    body->drop = (Drop){.height = 0.05, .every = 0.5};
    if (is_beam) {
        body->shape = SHAPE_BOX;
        memcpy(body->size, (double[]){1, 0.1, 0.1}, sizeof body->size);
        body->position[1] = 0.5;
        body->dropped = false;
        body->softness =
            (Softness){1e8, 0.3, 0, tetrahedra, 60, {{-1, -1, -1}, {-0.5, 1, 1}}, true};
    }
    Error error;
    if (!(self->world = world_create(&self->settings, NULL, &error))) fail(&error);
    return self;
}

static void race_soft_body(bool is_beam) {
    char names[3][64];
    const char *against[] = {"1 ms", "its scalar build", "a tenth as many"};
    for (int i = 0; i < 3; i++)
        snprintf(names[i], sizeof names[i], "soft %s against %s", is_beam ? "beam" : "ball",
                 against[i]);
    RACE(names[0], soft_body(is_beam, 5000), NULL, 1000.0 / 60);
    RACE(names[1], soft_body(is_beam, 5000), scalar(soft_body(is_beam, 5000)), 1.0 / 3);
    RACE(names[2], soft_body(is_beam, 50000), soft_body(is_beam, 5000), 15);
}

static void advance_frame(Contender *self) {
    Error error;
    if (!world_advance_frame(self->world, &error)) fail(&error);
}

// A step here is a frame of 1/60 s. The pool is shaken and rained on, so its particles never sleep.
static Contender *busy_hybrid(void) {
    Contender *self = contender(advance_frame, "hybrid", 400);
    self->steps = 60;
    self->settings.motion =
        (PoolMotion){.shake = {{0.005, 0.002}, .rhythm = {1, .endless = true}}, .shaken = true};
    self->settings.rain = (Rain){100, 0.002, 6.5, .endless = true};
    self->settings.has_rain = true;
    return started(self, 0);
}

static Contender *breaking_wave(void) {
    Contender *self = contender(advance_frame, "breaking_wave", 256);
    self->steps = 45;
    started(self, 0);
    self->cells = (int)world_workload(self->world, &(const char *){NULL});
    return self;
}

int main(int count, char **words) {
    if (count > 1) wanted = words[1];
    printf(
        "One core with %s; the median of %d rounds, or %d for long contests.\n%-44s %5s %10s %11s "
        "%6s %7s\n",
        isa_names[isa_active()], ROUNDS, LONG_ROUNDS, "Contest", "Cells", "Step (us)", "Other (us)",
        "Ratio", "At most");
    RACE("iwave, one level, against the direct loop", one_level_of_iwave(),
         with_arrays(direct_convolution, IWAVE_CELLS, 3 * area(SIDE)), 0.2);
    RACE("100,000 wave_particles against 1 ms", many_particles(100000), NULL, 1);
    for (int i = 0; i < COUNT_OF(sizes); i++) race_targets(sizes[i]);
    for (int i = 0; i < COUNT_OF(sizes); i++) race_still_fields(sizes[i]);
    RACE("soft ball, small, against 1 ms", soft_body(false, 400), NULL, 0.5);
    RACE("hybrid, a frame, against 1 ms", busy_hybrid(), NULL, 1000.0 / 60 / 2);
    RACE("breaking_wave, a frame, against 1 ms", breaking_wave(), NULL, 1000.0 / 60);
    race_soft_body(false);
    race_soft_body(true);
    return misses > 0;
}
