// Khalaf's breaking wave. One slice of SPH is simulated in the x-y plane, and its last steps are
// kept. Layer i along z shows the slice as it was f(i) steps ago.
#include "math/portable.h"
#include "math/random.h"
#include "sim/block.h"
#include "sim/motion.h"
#include "sim/solver.h"
#include "sim/volume/breaking_wave/drive.h"
#include "sim/volume/sph/fluid.h"

#include <string.h>

enum { LEAST_ROWS = 6, MOST_SLOTS = 8000000, BIN_SPACINGS = 2 };

static const double MOST_PAST_BYTES = 2e9;
static const double PEELING_SPEED = 1.5; // of the break along the crest, in long waves' speeds
static const double HIGHEST = 2, FASTEST = 2.5; // the wave, in depths and long waves' speeds

// A lip a few particles thick frays without cohesion: this share of rho g spacing^2.
static const double COHESION = 0.5;
// A lone particle would make a rope through the layers. It is drawn in only this share of them, and
// so makes spray.
static const double SPRAY_SHARE = 0.12;
static const double ALONE = 0.52, IN_COMPANY = 0.74; // densities, over that at rest
static const double SOLITUDE_RATE = 0.4;             // in units of sqrt(gravity / spacing)

// A particle, or the liquid over a stretch of floor, whose `y` is then its depth.
typedef struct {
    float x, y, velocity[2];
    float solitude; // from 0 in the liquid to 1 in the air
} Sample;

typedef struct {
    FluidModel model;
    Drive drive;
    CrestShape crest;
    double lag, damping, breadth;
    double catching_up; // the share of a change in solitude that a kept slice takes
    int columns, rows, layers, bins;
    size_t fluid, past; // offsets
    int past_length;    // a ring of slices: each has its particles by slot, and then its bins
    int stride;         // steps from one kept slice to the next
    int64_t steps;
} Breaker;

static int slice_particles(const Breaker *breaker) {
    return breaker->columns * breaker->rows;
}

static double lag_of(const WorldSettings *settings) {
    const BreakingWaveSettings *own = &settings->dynamics.breaking_wave;
    if (own->crest == CREST_STRAIGHT) return 0;
    if (!own->auto_lag) return own->lag;
    double run = settings->pool.size[1] / (own->crest == CREST_WEDGE ? 2 : 1);
    return run / (PEELING_SPEED * sqrt(settings->gravity * settings->pool.depth));
}

// A whole number of rows, so that the surface starts level.
static bool count_particles(Breaker *breaker, const WorldSettings *settings, Error *error) {
    const Pool *pool = &settings->pool;
    double wanted = settings->dynamics.breaking_wave.particles, columns = 0, layers = 0;
    int rows = LEAST_ROWS - 1;
    while (columns * rows * layers < wanted) {
        rows++;
        columns = floor(pool->size[0] / pool->depth * rows + 1e-6);
        layers = floor(pool->size[1] / pool->depth * rows + 1e-6);
        if (rows > MOST_SLOTS) break;
    }
    if (columns * rows * layers > MOST_SLOTS || columns < LEAST_ROWS)
        return error_at_key(error, "pool.depth",
                            "a pool of %g by %g m and this depth cannot be filled with %d or fewer "
                            "particles, at least %d deep and long; make it about five to ten times "
                            "as long as it is deep",
                            pool->size[0], pool->size[1], MOST_SLOTS, LEAST_ROWS);
    breaker->columns = (int)columns;
    breaker->rows = rows;
    breaker->layers = (int)layers;
    breaker->bins = breaker->columns / BIN_SPACINGS;
    return true;
}

static FluidModel model_of(const Breaker *breaker, const WorldSettings *settings) {
    const Pool *pool = &settings->pool;
    double weight = settings->liquid.density * settings->gravity;
    return (FluidModel){.dimensions = 2,
                        .capacity = slice_particles(breaker),
                        .spacing = pool->depth / breaker->rows,
                        .density = settings->liquid.density,
                        .viscosity = settings->liquid.viscosity,
                        .surface_tension = settings->liquid.surface_tension,
                        .cohesion = COHESION * weight * squared(pool->depth / breaker->rows),
                        .low = vector(-pool->size[0] / 2, -pool->depth, 0),
                        .high = vector(pool->size[0] / 2, HIGHEST * pool->depth, 0),
                        .walls = {{true, true, false}, {true, false, false}}};
}

static bool check_motion(const WorldSettings *settings, Error *error) {
    const PoolMotion *motion = &settings->motion;
    bool is_shaken =
        motion->shaken && (motion->shake.distance[1] != 0 || motion->shake.angle[1] != 0);
    if (!is_shaken && !(motion->tilted && motion->tilt.angle[1] != 0)) return true;
    return error_at_key(error, is_shaken ? "pool.shake" : "pool.tilt",
                        "the liquid of breaking_wave cannot move along z; move the pool along x "
                        "alone, or use sph");
}

static bool lay_out(Breaker *breaker, const WorldSettings *settings, SolverPlan *plan,
                    Error *error) {
    if (!check_motion(settings, error) || !count_particles(breaker, settings, error)) return false;
    breaker->model = model_of(breaker, settings);
    breaker->lag = lag_of(settings);
    double depth = settings->pool.depth, speed = sqrt(settings->gravity * depth);
    double least = fluid_rate(&breaker->model, settings->gravity, HIGHEST * depth, FASTEST * speed);
    double rate =
        settings->dynamics.auto_steps ? least + settings->fps : settings->dynamics.steps_per_second;
    double length = ceil(fabs(breaker->lag) * rate) + 2;
    size_t slice_bytes = (slice_particles(breaker) + breaker->bins) * sizeof(Sample);
    if (length * (double)slice_bytes > MOST_PAST_BYTES)
        return error_at_key(error, "dynamics.breaking_wave.lag",
                            "the steps of %g s would take %.3g GB, and the limit is %g; use a "
                            "shorter lag or fewer particles",
                            fabs(breaker->lag), length * (double)slice_bytes / 1e9,
                            MOST_PAST_BYTES / 1e9);
    breaker->past_length = (int)length;
    breaker->model.timestep = 1 / least; // the longest, for which the fluid needs most room
    *plan = (SolverPlan){.least_rate = least,
                         .bytes = sizeof *breaker,
                         .particle_slots = slice_particles(breaker) * breaker->layers,
                         .particle_radius = breaker->model.spacing / 2,
                         .step_cost = 250.0 * slice_particles(breaker)};
    breaker->fluid = block_reserve(&plan->bytes, 1, fluid_bytes(&breaker->model));
    breaker->past = block_reserve(&plan->bytes, breaker->past_length, slice_bytes);
    return true;
}

static bool plan(const WorldSettings *settings, SolverPlan *result, Error *error) {
    if (ambient_of(settings))
        return error_at_key(error, "dynamics.ambient",
                            "breaking_wave has no surface that other waves could be added to");
    return lay_out(&(Breaker){0}, settings, result, error);
}

// Before the first, the slice was as it is at the start.
static size_t slice_offset(const Breaker *breaker, int64_t kept) {
    size_t place = (size_t)((kept > 0 ? kept : 0) % breaker->past_length);
    return breaker->past + place * (slice_particles(breaker) + breaker->bins) * sizeof(Sample);
}

// Khalaf's f(i), as the slice that it picks.
static const Sample *slice_of_layer(const Breaker *breaker, int layer) {
    double share = breaker->layers > 1 ? layer / (breaker->layers - 1.0) : 0;
    if (breaker->crest == CREST_WEDGE) share = fabs(2 * share - 1);
    double seconds = breaker->lag < 0 ? breaker->lag * (share - 1) : breaker->lag * share;
    int64_t back = (int64_t)(seconds / (breaker->model.timestep * breaker->stride) + 0.5);
    return block_view(breaker, slice_offset(breaker, breaker->steps / breaker->stride - back));
}

// The first of the two bins around a place, and the second one's share.
static int bin_before(const Breaker *breaker, double x, double *share) {
    double length = breaker->model.high.x - breaker->model.low.x;
    double place = clamped((x / length + 0.5) * breaker->bins - 0.5, 0, breaker->bins - 1);
    int first = (int)lesser(place, breaker->bins - 2);
    *share = place - first;
    return first;
}

static void keep_slice(Breaker *breaker) {
    const Fluid *fluid = block_view(breaker, breaker->fluid);
    Sample *slice = block_at(breaker, slice_offset(breaker, breaker->steps / breaker->stride));
    Sample *bins = memset(slice + slice_particles(breaker), 0, breaker->bins * sizeof(Sample));
    const Sample *last =
        block_view(breaker, slice_offset(breaker, breaker->steps / breaker->stride - 1));
    double rise = breaker->model.spacing * breaker->bins / breaker->columns, share;
    for (int i = 0; i < slice_particles(breaker); i++) {
        FluidParticle particle = fluid_particle(fluid, i);
        double alone = clamped((IN_COMPANY - particle.density) / (IN_COMPANY - ALONE), 0, 1);
        double before = last[particle.slot].solitude,
               after = before + breaker->catching_up * (alone - before);
        Sample own = {(float)particle.position.x,
                      (float)particle.position.y,
                      {(float)particle.velocity.x, (float)particle.velocity.y},
                      after > 1e-3 ? (float)after : 0};
        slice[particle.slot] = own;
        Sample *pair = &bins[bin_before(breaker, own.x, &share)];
        for (int side = 0; side < 2; side++) {
            float weight = (float)(rise * (side ? share : 1 - share));
            pair[side].y += weight;
            pair[side].velocity[0] += weight * own.velocity[0];
            pair[side].velocity[1] += weight * own.velocity[1];
        }
    }
}

static void start(void *state, const WorldSettings *settings, const SolverStart *from) {
    Breaker *breaker = state;
    lay_out(breaker, settings, &(SolverPlan){0}, &(Error){0});
    FluidModel *model = &breaker->model;
    model->timestep = from->timestep;
    breaker->drive = drive_of(settings);
    breaker->crest = settings->dynamics.breaking_wave.crest;
    breaker->damping = settings->dynamics.damping;
    breaker->breadth = settings->pool.size[1];
    // Above 1 only if something else in the scene has made the steps shorter than planned.
    breaker->stride = (int)(fabs(breaker->lag) / from->timestep / (breaker->past_length - 1)) + 1;
    breaker->catching_up = lesser(SOLITUDE_RATE * sqrt(settings->gravity / model->spacing) *
                                      from->timestep * breaker->stride,
                                  1);
    Fluid *fluid = block_at(breaker, breaker->fluid);
    fluid_start(fluid, model);
    for (int row = 0; row < breaker->rows; row++)
        for (int column = 0; column < breaker->columns; column++)
            fluid_add(fluid,
                      vector(settings->pool.size[0] * ((column + 0.5) / breaker->columns - 0.5),
                             model->low.y + (row + 0.5) * model->spacing, 0),
                      (Vector){0});
    keep_slice(breaker);
}

static void step(void *state, const Forcing *forcing) {
    Breaker *breaker = state;
    Fluid *fluid = block_at(breaker, breaker->fluid);
    double timestep = breaker->model.timestep;
    DriveForce force = drive_force(&breaker->drive, forcing->time - timestep / 2);
    double keep = 1 / (1 + (breaker->damping + force.drag) * timestep);
    for (int i = 0; i < slice_particles(breaker); i++) {
        FluidParticle particle = fluid_particle(fluid, i);
        particle.velocity.x += timestep * drive_push_at(&force, particle.position.x);
        fluid_place(fluid, i, particle.position, scaled(particle.velocity, keep));
    }
    fluid_step(fluid, vector(forcing->gravity[0] + force.undertow, forcing->gravity[1], 0), NULL,
               0);
    if (++breaker->steps % breaker->stride == 0) keep_slice(breaker);
}

static void read_particles(const void *state, ParticleArrays to) {
    const Breaker *breaker = state;
    size_t count = slice_particles(breaker);
    uint64_t stream = random_stream(0, "/breaking_wave/spray");
    for (int layer = 0; layer < breaker->layers; layer++) {
        const Sample *slice = slice_of_layer(breaker, layer);
        float z = (float)(breaker->breadth * ((layer + 0.5) / breaker->layers - 0.5));
        float *at = to.positions + 3 * count * layer, *velocity = to.velocities + 3 * count * layer;
        for (const Sample *own = slice; own < slice + count; own++, at += 3, velocity += 3) {
            at[0] = own->x, at[1] = own->y, at[2] = z;
            velocity[0] = own->velocity[0], velocity[1] = own->velocity[1], velocity[2] = 0;
            size_t slot = count * layer + (own - slice);
            to.covered[slot] = own->solitude > 0 &&
                               (1 - SPRAY_SHARE) * own->solitude > random_uniform(stream, slot);
        }
    }
    memset(to.alive, true, count * breaker->layers);
}

// Objects feel the liquid over each stretch of floor as if it were all in one piece.
static LiquidSample sample(const void *state, const Basin *basin, const double at[2]) {
    const Breaker *breaker = state;
    int layer =
        (int)clamped((at[1] / breaker->breadth + 0.5) * breaker->layers, 0, breaker->layers - 1);
    double share;
    const Sample *pair = slice_of_layer(breaker, layer) + slice_particles(breaker) +
                         bin_before(breaker, at[0], &share);
    double depth = pair[0].y + share * (pair[1].y - pair[0].y);
    LiquidSample liquid = {
        .height = depth - basin->pool->depth,
        .slope = {(double)(pair[1].y - pair[0].y) * breaker->bins / basin->pool->size[0]}};
    for (int axis = 0; axis < 2 && depth > 0; axis++)
        liquid.velocity[axis] =
            ((1 - share) * pair[0].velocity[axis] + share * pair[1].velocity[axis]) / depth;
    return liquid;
}

static size_t workload(const void *state) {
    return (size_t)slice_particles(state) * ((const Breaker *)state)->layers;
}

static const char *why_unused(const WorldSettings *settings, const char *path) {
    const BreakingWaveSettings *own = &settings->dynamics.breaking_wave;
    if (!strcmp(path, "dynamics.grid")) return "this solver has no grid";
    if (!strcmp(path, "dynamics.breaking_wave.lag") && own->crest == CREST_STRAIGHT)
        return "a straight crest has no lag";
    bool is_timing = !strcmp(path, "dynamics.breaking_wave.first") ||
                     !strcmp(path, "dynamics.breaking_wave.every");
    return is_timing && !drive_of(settings).is_active ? "push and undertow are both 0" : NULL;
}

const Solver breaking_wave_solver = {.unit = "particles",
                                     .features = FEATURES_OF_LIQUID | FEATURE_TILT,
                                     .holds_displaced_volume = true,
                                     .plan = plan,
                                     .start = start,
                                     .step = step,
                                     .read_particles = read_particles,
                                     .sample = sample,
                                     .workload = workload,
                                     .why_unused = why_unused};
