// Wave particles that ride on a shallow_water stream, as Khalaf proposes. Craters go to the
// particles, which are slow and short as real ripples are; all else goes to the stream.
#include "math/portable.h"
#include "math/random.h"
#include "sim/motion.h"
#include "sim/surface/flow/edges.h"
#include "sim/surface/wave_particles/drift.h"

#include <math.h>

enum { MOST_PLANNED_SWEEPS = 64 }; // of the stream, in one step of the particles

// Ripples that churn starts in a square radius, while a particle runs one radius.
static const double CHURN_DENSITY = 0.03;
// In radii: ripples are absorbed this near to an open side, and in liquid this shallow.
static const double OPEN_MARGIN = 2.5, SHOAL_DEPTH = 0.25;
// In radii: the run over which churn takes a ripple down to 1/e, and that of the lead-in.
static const double CHURNED_RUN = 25, LEAD_IN_RUN = 2 * CHURNED_RUN;

typedef struct {
    size_t stream, waves; // offsets
    Drift drift;
    double churn;
    uint64_t random, draws;
    double ripples_due;
} Carried;

// A guess, for the cost alone: a lone ball that falls straight down starts no current.
static bool will_flow(const WorldSettings *settings) {
    if (!stream_starts_flat(settings) || pool_moves(settings) || settings->body_count > 1)
        return true;
    const BodySettings *body = &settings->bodies[0];
    return settings->body_count == 1 && (body->shape != SHAPE_SPHERE || !body->dropped ||
                                         body->velocity[0] != 0 || body->velocity[2] != 0);
}

static bool lay_out(Carried *carried, const WorldSettings *settings, SolverPlan *plan,
                    Error *error) {
    SolverPlan of_stream, of_waves;
    if (!stream_plan(STREAM_SHALLOW_WATER, settings, &of_stream, error) ||
        !wave_particles_solver.plan(settings, &of_waves, error))
        return false;
    double radius = particle_radius(settings);
    double speed = settings->flow.has_inflow ? settings->flow.inflow.speed : 0;
    plan->bytes = sizeof *carried;
    carried->stream = block_reserve(&plan->bytes, 1, of_stream.bytes);
    carried->waves = block_reserve(&plan->bytes, 1, of_waves.bytes);
    int *nodes = carried->drift.nodes;
    for (int axis = 0; axis < 2; axis++)
        nodes[axis] = (int)ceil(settings->pool.size[axis] / radius) + 1;
    carried->drift.offset =
        block_reserve(&plan->bytes, (size_t)nodes[0] * nodes[1], sizeof(DriftNode));
    plan->least_rate = greater(greater(of_waves.least_rate, speed / radius),
                               of_stream.least_rate / MOST_PLANNED_SWEEPS);
    double sweeps = of_stream.least_rate / greater(plan->least_rate, settings->fps);
    plan->step_cost =
        of_waves.step_cost + (will_flow(settings) ? of_stream.step_cost * greater(sweeps, 1) : 0);
    return true;
}

static bool plan(const WorldSettings *settings, SolverPlan *result, Error *error) {
    return lay_out(&(Carried){0}, settings, result, error);
}

// From 0 in open liquid to 1 on dry land and at an open side.
static double absorption(const Stream *stream, const Basin *basin, double radius,
                         const double at[2]) {
    double shoal = lesser(SHOAL_DEPTH * radius, stream->depth / 4);
    double clearance = basin_is_liquid_at(basin, at) ? stream_depth(stream, at) / shoal : 1;
    for (Side side = SIDE_LEFT; side <= SIDE_FRONT; side++) {
        if (!is_open_side(&stream->settings, side)) continue;
        double inside = basin->pool->size[side / 2] / 2 - (side % 2 ? 1 : -1) * at[side / 2];
        clearance = lesser(clearance, inside / (OPEN_MARGIN * radius));
    }
    return squared(1 - clamped(clearance, 0, 1));
}

static void survey(Carried *carried, const Basin *basin) {
    const Stream *stream = block_view(carried, carried->stream);
    const WaveParticles *waves = block_view(carried, carried->waves);
    const int *nodes = carried->drift.nodes;
    DriftNode *node = block_at(carried, carried->drift.offset);
    double unit = stream->timestep / waves->radius;
    for (int z = 0; z < nodes[1]; z++)
        for (int x = 0; x < nodes[0]; x++) {
            double at[2] = {(x / (nodes[0] - 1.0) - 0.5) * basin->pool->size[0],
                            (z / (nodes[1] - 1.0) - 0.5) * basin->pool->size[1]};
            double along = unit * stream_speed(stream, 0, at),
                   across = unit * stream_speed(stream, 1, at);
            double run = waves->stride + sqrt(squared(along) + squared(across));
            double loss = 6 * absorption(stream, basin, waves->radius, at) * run;
            if (carried->churn > 0) loss += (run - waves->stride) / CHURNED_RUN;
            *node++ = (DriftNode){(float)along, (float)across, (float)lesser(loss, 1)};
        }
}

static double draw(Carried *carried) {
    return random_uniform(carried->random, carried->draws++);
}

// Eddies too small for the grid start ripples, in proportion to the current's velocity head.
static void churn(Carried *carried, const Basin *basin) {
    const Stream *stream = block_view(carried, carried->stream);
    WaveParticles *waves = block_at(carried, carried->waves);
    const double *size = basin->pool->size;
    carried->ripples_due +=
        CHURN_DENSITY * size[0] * size[1] / squared(waves->radius) * waves->stride;
    for (; carried->ripples_due >= 1; carried->ripples_due--) {
        double at[2];
        for (int axis = 0; axis < 2; axis++) at[axis] = (draw(carried) - 0.5) * size[axis];
        double heading = 2 * PI * draw(carried);
        double head =
            (squared(stream_speed(stream, 0, at)) + squared(stream_speed(stream, 1, at))) /
            (2 * fabs(stream->gravity[1]));
        double height = lesser(carried->churn * head, waves->radius / 8);
        if (height > waves->cull && basin_is_liquid_at(basin, at))
            particles_add_ripple(waves, at, heading, height);
    }
}

static void step_waves(Carried *carried, const Forcing *forcing) {
    WaveParticles *waves = block_at(carried, carried->waves);
    if (carried->churn > 0) churn(carried, forcing->basin);
    WIDE_CALL(drift_apply)(carried, &carried->drift, forcing->basin, waves);
    wave_particles_solver.step(waves, forcing);
}

static void start(void *state, const WorldSettings *settings, const SolverStart *from) {
    Carried *carried = state;
    lay_out(carried, settings, &(SolverPlan){0}, &(Error){0});
    Stream *stream = block_at(carried, carried->stream);
    WaveParticles *waves = block_at(carried, carried->waves);
    stream_start(STREAM_SHALLOW_WATER, stream, settings, from);
    stream->leaves_craters = true;
    wave_particles_solver.start(waves, settings, from);
    carried->churn = settings->dynamics.carried_particles.churn;
    carried->random = random_stream(settings->seed, "/churn");
    if (carried->churn == 0) return;
    survey(carried, from->basin);
    int steps = (int)lesser(inflow_lead_in(settings) / from->timestep, LEAD_IN_RUN / waves->stride);
    for (int i = 0; i < steps; i++) step_waves(carried, &(Forcing){.basin = from->basin});
}

static void step(void *state, const Forcing *forcing) {
    Carried *carried = state;
    stream_step(block_at(carried, carried->stream), forcing);
    survey(carried, forcing->basin);
    step_waves(carried, forcing);
}

static void read_heights(const void *state, float rise, float *heights) {
    const Carried *carried = state;
    const WaveParticles *waves = block_view(carried, carried->waves);
    Ripples ripples = {plane_view(waves, &waves->height, 0), waves->height.stride,
                       waves->mean_height};
    stream_read_rippled(block_view(carried, carried->stream), rise, &ripples, heights);
}

static LiquidSample sample(const void *state, const Basin *basin, const double at[2]) {
    const Carried *carried = state;
    const Stream *stream = block_view(carried, carried->stream);
    LiquidSample sum = stream_sample(stream, basin, at);
    LiquidSample ripple =
        wave_particles_solver.sample(block_view(carried, carried->waves), basin, at);
    double most = stream_depth(stream, at) / 2;
    double share = fabs(ripple.height) > most ? most / fabs(ripple.height) : 1;
    sum.height += share * ripple.height;
    sum.unpushing = share * ripple.unpushing;
    for (int axis = 0; axis < 2; axis++) sum.slope[axis] += share * ripple.slope[axis];
    return sum;
}

static size_t workload(const void *state) {
    return wave_particles_solver.workload(block_view(state, ((const Carried *)state)->waves));
}

static bool has_given_speed(const WorldSettings *settings) {
    return wave_particles_solver.has_given_speed(settings);
}

static const char *why_unused(const WorldSettings *settings, const char *path) {
    return wave_particles_solver.why_unused(settings, path);
}

static bool is_random(const WorldSettings *settings) {
    return settings->dynamics.carried_particles.churn > 0;
}

const Solver carried_particles_solver = {.unit = "particles",
                                         .features = STREAM_FEATURES | FEATURE_SURFACE_TENSION,
                                         .holds_displaced_volume = true,
                                         .borrows = "wave_particles",
                                         .plan = plan,
                                         .start = start,
                                         .step = step,
                                         .read_heights = read_heights,
                                         .sample = sample,
                                         .workload = workload,
                                         .has_given_speed = has_given_speed,
                                         .is_random = is_random,
                                         .why_unused = why_unused};
