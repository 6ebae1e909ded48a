#include "sim/volume/sph/fluid.h"

#include "base/team.h"
#include "sim/volume/sph/state.h"

#include <assert.h>

enum { MOST_TENSION_STEPS = 6 };

static const float WARMTH = 0.7F;
// What a step then finds is up to twice this, since particles do not move in straight lines.
static const double TOLERANCE = 0.0003;
// Particles jostle without some viscosity of their own: this share of spacing sqrt(g spacing).
static const double LEAST_VISCOSITY = 0.03;
// Of the viscosity that only jostling feels. From about twice this, it is unstable.
static const double MOST_CALMING = 0.12;
// The sum of weight x^2 y^2 over neighbours, in two dimensions or three.
static const double SHEAR_MOMENT = 0.308;
// The slopes over a surface sum to half its area, and a fit gives a sphere's curvature at the
// particles' centres, which lie inside it. This is set by Laplace's pressure and Rayleigh's period.
static const double AREA_A_SLOPE = 1.8;
static const double COHESION = 0.5, ADHESION = 0.35; // for each unit of the model's cohesion
static const float FAR = 1e7F;

static double own_viscosity(const FluidModel *model) {
    return model->viscosity / model->density * model->timestep / squared(model->spacing);
}

static int power_of_two(double least) {
    int power = 4;
    while (power < least && power < 1 << 16) power *= 2;
    return power;
}

// Columns cost time even when they are empty, so there are no more than the particles need.
static void count_columns(const FluidModel *model, Constants *is) {
    Vector columns = scaled(minus(model->high, model->low), 1 / (REACH * model->spacing));
    is->rows = power_of_two(columns.y + 1);
    is->slabs = model->dimensions == 2 ? 1 : power_of_two(columns.z + 1);
    while ((double)is->rows * is->slabs > greater(model->capacity / 2.0, 1024))
        *(is->rows > is->slabs ? &is->rows : &is->slabs) /= 2;
}

static Constants constants_of(const FluidModel *model, Vector origin) {
    // The kernel is scaled so that a square lattice is at rest. A wall stands for one layer.
    double face = 1, edge = cubed(2 - sqrt(2)), corner = cubed(2 - sqrt(3));
    bool is_flat = model->dimensions == 2;
    double layer = is_flat ? face + 2 * edge : face + 4 * edge + 4 * corner;
    double kernel = 1 / (2 * layer + (is_flat ? 4 + 2 * face : 4 + 4 * face + 4 * edge));
    double per_tension = 1 / model->density * squared(model->timestep) / cubed(model->spacing);
    double viscosity = own_viscosity(model), gradient = 3 * kernel * TOP_WEIGHT / WEIGHT_STEPS;
    Constants is = {.kernel = (float)kernel,
                    .gradient = (float)gradient,
                    .wall = (float)(kernel * layer),
                    .viscosity = (float)viscosity,
                    .friction = (float)(2 / SHEAR_MOMENT * viscosity * gradient),
                    .tension = (float)(model->surface_tension * per_tension * AREA_A_SLOPE),
                    .cohesion = (float)(model->cohesion * per_tension * COHESION),
                    .adhesion = (float)(model->cohesion * per_tension * ADHESION),
                    .tolerance = (float)(model->tolerance > 0 ? model->tolerance : TOLERANCE)};
    for (int axis = 0; axis < 3; axis++) {
        bool counts = axis < model->dimensions;
        is.low[axis] = counts && model->walls[0][axis]
                           ? (float)((model->low.at[axis] - origin.at[axis]) / model->spacing)
                           : -FAR;
        is.high[axis] = counts && model->walls[1][axis]
                            ? (float)((model->high.at[axis] - origin.at[axis]) / model->spacing)
                            : FAR;
    }
    count_columns(model, &is);
    return is;
}

size_t fluid_bytes(const FluidModel *model) {
    Constants is = constants_of(model, model->low);
    return fluid_lay_out(NULL, model, &is, &(Step){0});
}

void fluid_start(Fluid *fluid, const FluidModel *model) {
    fluid->model = *model;
    // Near the middle, for precision, and a whole number of columns from the low corner.
    for (int axis = 0; axis < model->dimensions; axis++) {
        double column = REACH * model->spacing, low = model->low.at[axis];
        fluid->origin.at[axis] = low + column * floor((model->high.at[axis] - low) / (2 * column));
    }
    fluid->is = constants_of(model, fluid->origin);
}

double fluid_rate(const FluidModel *model, double gravity, double depth, double speed) {
    double d = model->spacing;
    double capillary = sqrt((model->surface_tension + model->cohesion) / model->density / cubed(d));
    return greater(greater(2 * speed, 3.2 * sqrt(gravity * depth)) / d, 10 * capillary);
}

FluidReport fluid_report(const Fluid *fluid) {
    return fluid->report;
}

static double particle_mass(const FluidModel *model) {
    return model->density * cubed(model->spacing);
}

static Solid convert_solid(const Fluid *fluid, FluidSolid *given, bool is_still) {
    double d = fluid->model.spacing, dt = is_still ? 0 : fluid->model.timestep;
    Solid solid = {.given = given,
                   .centre = scaled(minus(given->centre, fluid->origin), 1 / d),
                   .motion = {scaled(given->velocity, dt / d), scaled(given->spin, dt)}};
    Vector low = scaled(minus(given->low, fluid->origin), 1 / d),
           high = scaled(minus(given->high, fluid->origin), 1 / d);
    vector_to_floats(low = each_greater(low, vector(-FAR, -FAR, -FAR)), solid.low);
    vector_to_floats(high = each_lesser(high, vector(FAR, FAR, FAR)), solid.high);
    double reach = magnitude(each_greater(minus(high, solid.centre), minus(solid.centre, low)));
    solid.speed = magnitude(solid.motion.linear) + magnitude(solid.motion.angular) * reach;
    if (is_still || given->mass == 0) return solid;
    assert(fluid->model.has_free_solids);
    solid.mass = solid.burdened_mass = given->mass / particle_mass(&fluid->model);
    for (int row = 0; row < 3; row++)
        solid.inertia.rows[row] =
            scaled(given->inertia.rows[row], 1 / (particle_mass(&fluid->model) * d * d));
    solid.load.linear = scaled(given->acceleration, solid.mass * dt * dt / d);
    return solid;
}

static void return_impulses(const FluidModel *model, const Solid *solid) {
    FluidSolid *given = solid->given;
    given->impulse = given->angular_impulse = (Vector){0};
    if (solid->touch_count == 0) return;
    double dt = model->timestep;
    Vector change = scaled(solid->change.linear, model->spacing / dt);
    given->impulse = scaled(plus_scaled(change, given->acceleration, -dt), given->mass);
    given->angular_impulse = matrix_apply(&given->inertia, scaled(solid->change.angular, 1 / dt));
}

// Where it is weak beside gravity, surface tension acts for several steps at once, and saves their
// passes. Its ripples must stay stable at that longer step. Returns for how many it acts now.
static int tension_steps(Fluid *fluid, double tension, double gravity) {
    if (tension == 0) return 0;
    int steps = 0;
    if (fluid->tension_paid == 0)
        steps = (int)clamped(lesser(0.5 * gravity / tension, sqrt(0.01 / tension)), 1,
                             MOST_TENSION_STEPS);
    fluid->tension_paid += steps - 1;
    return steps;
}

void fluid_advance(Fluid *fluid, Vector gravity, FluidSolid *given, int solid_count, Phase phase,
                   double tolerance) {
    const FluidModel *model = &fluid->model;
    Solid solids[MAX_FLUID_SOLIDS];
    assert(solid_count <= MAX_FLUID_SOLIDS);
    for (int i = 0; i < solid_count; i++)
        solids[i] = convert_solid(fluid, &given[i], phase != FLOWING);
    Step step = {.is = fluid->is,
                 .count = fluid->count,
                 .origin = fluid->origin,
                 .spacing = model->spacing,
                 .solids = solids,
                 .solid_count = solid_count};
    fluid_lay_out(fluid, model, &fluid->is, &step);
    step.now.at[0][step.nobody] = -10 * FAR;
    gravity = scaled(gravity, squared(model->timestep) / model->spacing);
    if (model->dimensions == 2) gravity.z = 0;
    vector_to_floats(gravity, step.gravity);
    if (phase == RELAXING) step.is.tension = step.is.cohesion = step.is.adhesion = 0;
    if (phase != FLOWING) {
        step.is.viscosity = 0;
        step.drag = NULL;
    }
    double liveliness = sqrt(magnitude(gravity) + step.is.tension);
    double least = lesser(LEAST_VISCOSITY * liveliness, MOST_EXPLICIT_VISCOSITY);
    step.is.smoothing = step.drag ? 0 : (float)greater(least, step.is.viscosity);
    if (phase == FLOWING && !step.drag) step.is.calming = (float)lesser(liveliness, MOST_CALMING);
    step.is.tension *= (float)tension_steps(fluid, step.is.tension, magnitude(gravity));
    step.is.tolerance = (float)tolerance;
    step.warmth = step.drag ? 1 : WARMTH;

    sort_particles(&step);
    fluid->side ^= 1;
    fluid->count = step.count;
    fluid->report = (FluidReport){0};
    int blocks = block_count(step.count);
    if (blocks > 0) {
        team_for(blocks, WIDE_CALL(sph_prepare), &step);
        fluid->report.compression = step_sum(&step, 0) / step.count;
        team_for(blocks, WIDE_CALL(sph_unjam), &step);
        if (step.is.tension > 0) {
            team_for(blocks, WIDE_CALL(sph_tighten), &step);
            balance_drops(&step);
        }
        if (step.drag) solve_viscosity(&step);
        solids_weigh(&step);
        step.warmth = WARMTH;
        if (step.drag) team_for(blocks, WIDE_CALL(sph_warm), &step);
        fluid->report.iterations = solve_pressure(&step);
        team_for(blocks, WIDE_CALL(sph_move), &step);
    }
    for (int i = 0; i < solid_count; i++) return_impulses(model, &solids[i]);
}

void fluid_step(Fluid *fluid, Vector gravity, FluidSolid *solids, int solid_count) {
    fluid_advance(fluid, gravity, solids, solid_count, FLOWING, fluid->is.tolerance);
}
