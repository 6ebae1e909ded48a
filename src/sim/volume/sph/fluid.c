#include "sim/volume/sph/fluid.h"

#include "base/team.h"
#include "sim/block.h"
#include "sim/volume/sph/step.h"

#include <assert.h>
#include <string.h>

enum { RELAXING_STEPS = 60, SETTLING_STEPS = 120, MOST_TENSION_STEPS = 6 };

static const float WARMTH = 0.7F;
// What a step then finds is up to twice this, since particles do not move in straight lines.
static const double TOLERANCE = 0.0003;
// Particles jostle without some viscosity of their own: this share of spacing sqrt(g spacing).
static const double LEAST_VISCOSITY = 0.03;
// Of the viscosity that only jostling feels. From about twice this, it is unstable.
static const double MOST_CALMING = 0.12;
// A pressure, in the fluid's units. At about twice this, particles are crushed into each other.
static const double SAFE_PRESSURE = 0.3;
static const double MOST_EXPLICIT_VISCOSITY = 0.05;
// The sum of weight x^2 y^2 over neighbours, in two dimensions or three.
static const double SHEAR_MOMENT = 0.308;
// The slopes over a surface sum to half its area, and a fit gives a sphere's curvature at the
// particles' centres, which lie inside it. This is set by Laplace's pressure and Rayleigh's period.
static const double AREA_A_SLOPE = 1.8;
static const double COHESION = 0.5, ADHESION = 0.35; // for each unit of the model's cohesion
static const float FAR = 1e7F;

struct Fluid {
    FluidModel model;
    Constants is;
    Vector origin;
    int count;
    int64_t added, removed;
    int tension_paid; // steps for which surface tension has acted already
    int side;         // the store that is current
    FluidReport report;
};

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
    // The kernel is scaled so that a square lattice is at rest, and a wall stands for a layer of
    // it.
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

typedef struct {
    char *base; // NULL, to measure
    size_t bytes, length;
} Arena;

static void *take(Arena *arena, size_t count, size_t size) {
    size_t offset = block_reserve(&arena->bytes, count, size);
    return arena->base ? arena->base + offset : NULL;
}

static void *take_array(Arena *arena) {
    return take(arena, arena->length, sizeof(float));
}

static void take_vectors(Arena *arena, float *arrays[3]) {
    for (int axis = 0; axis < 3; axis++) arrays[axis] = take_array(arena);
}

static int padded_capacity(const FluidModel *model) {
    return block_count(model->capacity) * BLOCK;
}

// The odd length keeps the arrays out of each other's sets in the cache.
static Arena arena_of(Fluid *fluid, const FluidModel *model) {
    return (Arena){(char *)fluid, sizeof *fluid, (size_t)padded_capacity(model) + 48};
}

static Store take_store(Arena *arena) {
    Store store;
    take_vectors(arena, store.at);
    take_vectors(arena, store.velocity);
    store.pressure = take_array(arena);
    store.slot = take_array(arena);
    return store;
}

// The arrays that outlast a step come first, in this order, each of the same size.
enum {
    STORE_ARRAYS = 8,
    VELOCITY = 3,
    PRESSURE = 6,
    SLOT = 7,
    DENSITY = 2 * STORE_ARRAYS,
    FREE_SLOTS
};

static size_t array_offset(const Fluid *fluid, int array) {
    size_t stride = arena_of(NULL, &fluid->model).length * sizeof(float);
    return memory_round_up(sizeof *fluid) +
           stride * (array < STORE_ARRAYS ? array + fluid->side * STORE_ARRAYS : array);
}

static size_t lay_out(Fluid *fluid, const FluidModel *model, const Constants *is, Step *step) {
    Arena arena = arena_of(fluid, model);
    size_t blocks = block_count(model->capacity);
    Store first = take_store(&arena), second = take_store(&arena);
    step->old = fluid && fluid->side ? second : first;
    step->now = fluid && fluid->side ? first : second;
    step->density = take_array(&arena);
    take_array(&arena);
    int32_t **indices[] = {&step->keys, &step->order, &step->sorted, &step->bins, &step->column_of};
    for (int i = 0; i < COUNT_OF(indices); i++) *indices[i] = take_array(&arena);
    float **numbers[] = {&step->room,      &step->source,   &step->relief,
                         &step->stiffness, &step->momentum, &step->exposure};
    for (int i = 0; i < COUNT_OF(numbers); i++) *numbers[i] = take_array(&arena);
    take_vectors(&arena, step->slope);
    take_vectors(&arena, step->drift);
    take_vectors(&arena, step->jostle);
    take_vectors(&arena, step->push);
    take_vectors(&arena, step->normal);
    take_vectors(&arena, step->tug);
    step->chains = take(&arena, arena.length, sizeof(Chain));
    float **quads[] = {&step->pressure_quads,  &step->velocity_quads, &step->stress_quads[0],
                       &step->stress_quads[1], &step->jostle_quads,   &step->outward_quads,
                       &step->normal_quads};
    for (int i = 0; i < COUNT_OF(quads); i++)
        *quads[i] = take(&arena, arena.length, sizeof(float[4]));
    step->columns = take(&arena, (size_t)is->rows * is->slabs + 1, sizeof(Column));
    step->results = take(&arena, blocks, sizeof(BlockResult));
    step->lists = take(&arena, blocks * (BLOCK / CLUSTER), sizeof(List));
    step->neighbours = take(&arena, blocks * BLOCK_NEIGHBOURS, sizeof(int32_t));
    step->weights = take(&arena, blocks * BLOCK_NEIGHBOURS, sizeof(int16_t[CLUSTER]));
    if (model->has_free_solids)
        step->touches = take(&arena, blocks * BLOCK_CONTACTS, sizeof(Touch));
    if (is->viscosity > MOST_EXPLICIT_VISCOSITY) {
        step->drag = take_array(&arena);
        step->diagonal = take_array(&arena);
        float **vectors[] = {step->residual, step->direction, step->product, step->guess};
        for (int i = 0; i < COUNT_OF(vectors); i++) take_vectors(&arena, vectors[i]);
    }
    return arena.bytes;
}

size_t fluid_bytes(const FluidModel *model) {
    Constants is = constants_of(model, model->low);
    return lay_out(NULL, model, &is, &(Step){0});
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

static float *floats(Fluid *fluid, int array) {
    return block_at(fluid, array_offset(fluid, array));
}

static int32_t *integers(Fluid *fluid, int array) {
    return block_at(fluid, array_offset(fluid, array));
}

void fluid_place(Fluid *fluid, int index, Vector position, Vector velocity) {
    const FluidModel *model = &fluid->model;
    for (int axis = 0; axis < 3; axis++) {
        double scale = axis < model->dimensions ? 1 / model->spacing : 0;
        floats(fluid, axis)[index] = (float)((position.at[axis] - fluid->origin.at[axis]) * scale);
        floats(fluid, VELOCITY + axis)[index] =
            (float)(velocity.at[axis] * model->timestep * scale);
    }
}

int fluid_add(Fluid *fluid, Vector position, Vector velocity) {
    if (fluid->count == fluid->model.capacity) return -1;
    int index = fluid->count++;
    fluid_place(fluid, index, position, velocity);
    floats(fluid, PRESSURE)[index] = 0;
    floats(fluid, DENSITY)[index] = 1;
    // A slot rests for as long as it can, so that no trace takes a new particle for an old one.
    int capacity = fluid->model.capacity, turn = (int)(fluid->added++ % capacity);
    int slot = fluid->added <= capacity ? turn : integers(fluid, FREE_SLOTS)[turn];
    return integers(fluid, SLOT)[index] = slot;
}

void fluid_remove(Fluid *fluid, int index) {
    int32_t *slot = &integers(fluid, SLOT)[index];
    if (*slot >= 0) integers(fluid, FREE_SLOTS)[fluid->removed++ % fluid->model.capacity] = *slot;
    *slot = -1;
}

int fluid_count(const Fluid *fluid) {
    return fluid->count;
}

FluidParticle fluid_particle(const Fluid *fluid, int index) {
    const FluidModel *model = &fluid->model;
    const float *store = block_view(fluid, array_offset(fluid, 0));
    size_t length = arena_of(NULL, model).length;
    FluidParticle particle = {
        .slot = ((const int32_t *)block_view(fluid, array_offset(fluid, SLOT)))[index],
        .density = ((const float *)block_view(fluid, array_offset(fluid, DENSITY)))[index]};
    double speed = model->spacing / model->timestep;
    for (int axis = 0; axis < 3; axis++) {
        particle.position.at[axis] =
            fluid->origin.at[axis] + store[axis * length + index] * model->spacing;
        particle.velocity.at[axis] = store[(VELOCITY + axis) * length + index] * speed;
    }
    return particle;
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

typedef enum { RELAXING, SETTLING, FLOWING } Phase;
static void advance(Fluid *fluid, Vector gravity, FluidSolid *given, int solid_count, Phase phase,
                    double tolerance) {
    const FluidModel *model = &fluid->model;
    Solid solids[MAX_FLUID_SOLIDS];
    assert(solid_count <= MAX_FLUID_SOLIDS);
    for (int i = 0; i < solid_count; i++)
        solids[i] = convert_solid(fluid, &given[i], phase != FLOWING);
    Step step = {.is = fluid->is,
                 .count = fluid->count,
                 .nobody = padded_capacity(model) + CLUSTER,
                 .origin = fluid->origin,
                 .spacing = model->spacing,
                 .solids = solids,
                 .solid_count = solid_count};
    lay_out(fluid, model, &fluid->is, &step);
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
        if (step.drag) fluid->report.viscous_iterations = solve_viscosity(&step);
        solids_weigh(&step);
        step.warmth = WARMTH;
        if (step.drag) team_for(blocks, WIDE_CALL(sph_warm), &step);
        fluid->report.iterations = solve_pressure(&step);
        team_for(blocks, WIDE_CALL(sph_move), &step);
    }
    for (int i = 0; i < solid_count; i++) return_impulses(model, &solids[i]);
}

void fluid_step(Fluid *fluid, Vector gravity, FluidSolid *solids, int solid_count) {
    advance(fluid, gravity, solids, solid_count, FLOWING, fluid->is.tolerance);
}

static void halt(Fluid *fluid) {
    for (int axis = 0; axis < 3; axis++)
        memset(floats(fluid, VELOCITY + axis), 0, fluid->count * sizeof(float));
}

void fluid_relax(Fluid *fluid, FluidSolid *solids, int solid_count) {
    for (int i = 0; i < RELAXING_STEPS; i++) {
        advance(fluid, (Vector){0}, solids, solid_count, RELAXING, fluid->is.tolerance / 4);
        halt(fluid);
        memset(floats(fluid, PRESSURE), 0, fluid->count * sizeof(float));
        if (fluid->report.compression < fluid->is.tolerance) return;
    }
}

static double depth_of(const Fluid *fluid) {
    double low = INFINITY, high = -INFINITY;
    for (int i = 0; i < fluid->count; i++) {
        double y = fluid_particle(fluid, i).position.y;
        low = lesser(low, y), high = greater(high, y);
    }
    return high - low + fluid->model.spacing;
}

// Under more weight it packs sooner, and in the same way. The weight and the motion then fade.
void fluid_settle(Fluid *fluid, Vector gravity, const FluidField *field, FluidSolid *solids,
                  int solid_count) {
    if (fluid->count == 0) return;
    const FluidModel *model = &fluid->model;
    double depth = greater(depth_of(fluid), 6 * model->spacing);
    double pressure = magnitude(gravity) * depth * squared(model->timestep / model->spacing);
    fluid_relax(fluid, solids, solid_count);
    for (int i = 1; i <= SETTLING_STEPS; i++) {
        double faded = smooth_step(4 * ((double)i / SETTLING_STEPS - 0.7));
        double weight = 1 + (1 - faded) * greater(SAFE_PRESSURE / pressure - 1, 0);
        for (int j = 0; j < fluid->count; j++) {
            FluidParticle particle = fluid_particle(fluid, j);
            Vector velocity = scaled(particle.velocity, 0.96 - 0.1 * faded);
            if (field)
                velocity = plus_scaled(velocity, field->at(field->context, particle.position),
                                       weight * model->timestep);
            fluid_place(fluid, j, particle.position, velocity);
        }
        advance(fluid, scaled(gravity, weight), solids, solid_count, SETTLING,
                fluid->is.tolerance * (20 - 19 * faded));
    }
    halt(fluid);
}
