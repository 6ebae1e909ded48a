#include "sim/volume/hybrid/coarse.h"

#include "math/portable.h"
#include "math/random.h"
#include "sim/containers/faucet.h"
#include "sim/motion.h"
#include "sim/surface/flow/edges.h"
#include "sim/volume/cube.h"
#include "sim/volume/sph/scenery.h"

enum { USUAL_PARTICLES = 2000, USUAL_LAYERS = 3, LEAST_LAYERS = 2, LEAST_ACROSS = 4 };

// In spacings.
static const double HIDDEN_REACH = 6, SEEN_REACH = 3 * SWELL_BLUR; // the second by the swell
static const double JITTER = 0.15;
static const double DETACHING_HEIGHT = 0.75, LANDING_HEIGHT = 0; // over the surface
static const double LONELY = 0.6;                                // a density, over that at rest

static const double CALM = 0.006; // the swell's unrest, in spacings: a little over their jostling
static const double WAKEFUL = 20; // in units of sqrt(spacing / gravity)
// Churn starts a ring for each so many spacings that a particle at the surface travels, as would a
// drop of this share of its volume.
static const double CHURNING_RUN = 12, CHURNING_SHARE = 0.1;

static double outline_area(const Pool *pool) {
    if (pool->outline.shape == OUTLINE_POLYGON) return fabs(polygon_area(&pool->outline));
    return pool->size[0] * pool->size[1] * (pool->outline.shape == OUTLINE_ROUND ? PI / 4 : 1);
}

static double starting_level(const WorldSettings *settings) {
    return settings->flow.has_outflow ? outflow_level(settings) : 0;
}

static bool check_stream(const WorldSettings *settings, Error *error) {
    const FlowSettings *flow = &settings->flow;
    if (!flow->has_inflow && !flow->has_outflow) return true;
    if (!edges_check(settings, error)) return false;
    if (!flow->has_inflow || flow->inflow.side / 2 != flow->outflow.side / 2)
        return error_at_key(error, "pool.outflow",
                            "under hybrid an outflow needs an inflow on the side that faces it; "
                            "add one, or use shallow_water");
    if (settings->pool.outline.shape != OUTLINE_RECTANGLE)
        return error_at_key(error, "pool.shape",
                            "under hybrid a stream needs a rectangle; make its banks from "
                            "obstacles, or use shallow_water");
    double depth = settings->pool.depth + starting_level(settings);
    if (depth > 0 && flow->inflow.speed < sqrt(settings->gravity * depth)) return true;
    return error_at_key(error, depth > 0 ? "pool.inflow.speed" : "pool.outflow.level",
                        "under hybrid a stream must be slower than its long waves, which run at "
                        "%.3g m/s here; make it slower or deeper, or use shallow_water",
                        sqrt(settings->gravity * greater(depth, 0)));
}

bool coarse_spacing(const WorldSettings *settings, double *spacing, Error *error) {
    const HybridSettings *own = &settings->dynamics.hybrid;
    const Pool *pool = &settings->pool;
    if (!check_stream(settings, error)) return false;
    double depth = pool->depth + starting_level(settings), volume = outline_area(pool) * depth;
    double narrowest = lesser(pool->size[0], pool->size[1]) / LEAST_ACROSS;
    double least = ceil(volume / cubed(lesser(depth / LEAST_LAYERS, narrowest)));
    double usual = ceil(volume / cubed(lesser(depth / USUAL_LAYERS, narrowest)));
    double count = own->auto_particles ? clamped(usual, USUAL_PARTICLES, MAX_HYBRID_PARTICLES)
                                       : own->particles;
    *spacing = cube_side(volume / count);
    if (count >= least) return true;
    return error_at_key(error, "dynamics.hybrid.particles",
                        "%.0f particles would be %.3g m wide, and must lie %d deep and %d across; "
                        "this pool needs %.0f or more%s",
                        count, *spacing, LEAST_LAYERS, LEAST_ACROSS, least,
                        least > MAX_HYBRID_PARTICLES ? ", so use shallow_water" : "");
}

// Faucets may double the liquid, and the pool then overflows.
static int spare_slots(const WorldSettings *settings, double spacing, double count) {
    if (settings->dynamics.hybrid.pumped || settings->flow.has_inflow) return 0;
    double given = 0;
    for (int i = 0; i < settings->faucet_count; i++)
        given += faucet_volume(&settings->faucets[i], INFINITY);
    return (int)ceil(lesser(given / cubed(spacing), count));
}

static Conduit conduit_of(const WorldSettings *settings, double spacing, double depth) {
    const Inflow *inflow = &settings->flow.inflow;
    double width = settings->pool.size[1 - inflow->side / 2];
    double discharge = inflow->speed * settings->pool.depth * width;
    Conduit conduit = {.axis = (int)inflow->side / 2 * 2,
                       .heading = inflow->side % 2 ? -1 : 1,
                       .rows = (int)(depth / spacing + 0.5),
                       .across = (int)(width / spacing),
                       .speed = discharge / (depth * width)};
    conduit.piston_speed = discharge / (conduit.rows * conduit.across * squared(spacing));
    return conduit;
}

size_t coarse_lay_out(Coarse *coarse, const WorldSettings *settings, double spacing, double *rate,
                      double margins[2]) {
    const Pool *pool = &settings->pool;
    const Liquid *liquid = &settings->liquid;
    *coarse = (Coarse){.model = {.dimensions = 3,
                                 .spacing = spacing,
                                 .density = liquid->density,
                                 .viscosity = liquid->viscosity,
                                 .surface_tension = liquid->surface_tension},
                       .flows = settings->flow.has_inflow,
                       .half = {pool->size[0] / 2, pool->size[1] / 2},
                       .level = starting_level(settings),
                       .depth = pool->depth + starting_level(settings),
                       .damping = settings->dynamics.damping,
                       .roughness = settings->flow.roughness,
                       .gravity = settings->gravity};
    FluidModel *model = &coarse->model;
    scenery_bound(model, settings, coarse->level + coarse->depth);
    model->has_free_solids = false;
    double area = outline_area(pool), layers = 0;
    margins[0] = margins[1] = 0;
    if (coarse->flows) {
        Conduit *conduit = &coarse->conduit;
        *conduit = conduit_of(settings, spacing, coarse->depth);
        model->low.at[conduit->axis] -= HIDDEN_REACH * spacing;
        model->high.at[conduit->axis] += HIDDEN_REACH * spacing;
        model->walls[conduit->heading < 0][conduit->axis] = false;
        margins[conduit->axis / 2] = SEEN_REACH * spacing;
        area = (model->high.x - model->low.x) * (model->high.z - model->low.z);
        layers = 3 * conduit->rows * conduit->across;
    }
    double count = floor(area * coarse->depth / cubed(spacing) + 0.5);
    coarse->spare = spare_slots(settings, spacing, count);
    model->capacity = (int)(count + layers) + coarse->spare;
    double deepest = coarse->depth * (1 + coarse->spare / count);
    double speed = (pool_moves(settings) ? 2 : 1) * sqrt(settings->gravity * coarse->depth);
    *rate = fluid_rate(model, settings->gravity, deepest, speed + coarse->conduit.speed);
    model->timestep = 1 / *rate; // the longest, for which the fluid needs most room
    size_t bytes = sizeof *coarse;
    coarse->fluid = block_reserve(&bytes, 1, fluid_bytes(model));
    coarse->detached = block_reserve(&bytes, model->capacity, sizeof(bool));
    return bytes;
}

static double piston_place(const Coarse *coarse) {
    const Conduit *conduit = &coarse->conduit;
    const Vector *end = conduit->heading > 0 ? &coarse->model.low : &coarse->model.high;
    return end->at[conduit->axis] + conduit->heading * conduit->travel;
}

static Vector downstream(const Conduit *conduit, double length) {
    Vector way = {0};
    way.at[conduit->axis] = conduit->heading * length;
    return way;
}

static SolidGap gap_to_piston(const void *shape, Vector point) {
    const Coarse *coarse = shape;
    const Conduit *conduit = &coarse->conduit;
    return (SolidGap){conduit->heading * (point.at[conduit->axis] - piston_place(coarse)),
                      downstream(conduit, 1)};
}

static void gather_walls(Scenery *scenery, const Coarse *coarse, const Pool *pool) {
    scenery_gather(scenery, &(SceneryMoment){.pool = pool, .containers = &(ContainerSet){0}});
    if (!coarse->flows) return;
    const Conduit *conduit = &coarse->conduit;
    FluidSolid piston = {.gap = gap_to_piston,
                         .shape = coarse,
                         .low = vector(-INFINITY, -INFINITY, -INFINITY),
                         .high = vector(INFINITY, INFINITY, INFINITY),
                         .is_convex = true,
                         .velocity = downstream(conduit, conduit->piston_speed)};
    (conduit->heading > 0 ? &piston.high : &piston.low)->at[conduit->axis] = piston_place(coarse);
    scenery->owners[scenery->count] = NULL;
    scenery->solids[scenery->count++] = piston;
}

// Where a column of the starting lattice stands. False if that is in a wall.
static bool column_at(const Coarse *coarse, const Pool *pool, const int counts[2], int index,
                      Vector *place) {
    const FluidModel *model = &coarse->model;
    int x = index % counts[0], z = index / counts[0];
    Vector share = vector((x + 0.5) / counts[0], 0, (z + 0.5) / counts[1]);
    *place = plus(model->low, each_times(minus(model->high, model->low), share));
    double at[2] = {place->x, place->z};
    if (coarse->flows) {
        int axis = coarse->conduit.axis / 2;
        double end = coarse->half[axis] - model->spacing / 2;
        at[axis] = clamped(at[axis], -end, end);
    }
    return pool_wall(pool, at).distance > model->spacing / 4;
}

// The volume decides the count, so the top layer is spread thin.
static void fill(Coarse *coarse, const Basin *basin) {
    const FluidModel *model = &coarse->model;
    Vector size = minus(model->high, model->low), place;
    int counts[2] = {(int)(size.x / model->spacing + 0.5), (int)(size.z / model->spacing + 0.5)};
    int columns = 0;
    for (int i = 0; i < counts[0] * counts[1]; i++)
        columns += column_at(coarse, basin->pool, counts, i, &place);
    double area = basin->area + size.x * size.z - 4 * coarse->half[0] * coarse->half[1];
    double count = lesser(floor(area * coarse->depth / cubed(model->spacing) + 0.5),
                          model->capacity - coarse->spare);
    uint64_t stream = random_stream(0, "/hybrid/lattice"), draws = 0;
    for (int i = 0, done = 0; i < counts[0] * counts[1]; i++) {
        if (!column_at(coarse, basin->pool, counts, i, &place)) continue;
        int height = (int)(count * (done + 1) / columns) - (int)(count * done / columns);
        done++;
        for (int layer = 0; layer < height; layer++) {
            Vector at = place;
            at.y += (layer + 0.5) * coarse->depth * columns / count;
            for (int axis = 0; axis < 3; axis++)
                at.at[axis] += JITTER * model->spacing * (random_uniform(stream, draws++) - 0.5);
            fluid_add(block_at(coarse, coarse->fluid), at, (Vector){0});
        }
    }
}

void coarse_start(Coarse *coarse, Swell *swell, const WorldSettings *settings,
                  const SolverStart *from) {
    Fluid *fluid = block_at(coarse, coarse->fluid);
    coarse->model.timestep = from->timestep;
    coarse->churn = settings->dynamics.hybrid.churn;
    coarse->random = random_stream(settings->seed, "/hybrid/churn");
    fluid_start(fluid, &coarse->model);
    fill(coarse, from->basin);
    Scenery walls;
    gather_walls(&walls, coarse, &settings->pool);
    fluid_settle(fluid, vector(0, -settings->gravity, 0), NULL, walls.solids, walls.count);
    Vector current = downstream(&coarse->conduit, coarse->conduit.speed);
    for (int i = 0; i < fluid_count(fluid); i++) {
        Vector position = fluid_particle(fluid, i).position;
        fluid_place(fluid, i, position, current);
        swell_count(swell, position, current);
    }
    swell_level_off(swell, coarse->level);
}

static void let_in(Coarse *coarse) {
    const FluidModel *model = &coarse->model;
    Conduit *conduit = &coarse->conduit;
    conduit->travel += conduit->piston_speed * model->timestep;
    if (conduit->travel < model->spacing) return;
    conduit->travel -= model->spacing;
    int side = 2 - conduit->axis;
    Vector place;
    place.at[conduit->axis] = piston_place(coarse) + conduit->heading * model->spacing / 2;
    for (int row = 0; row < conduit->rows; row++)
        for (int i = 0; i < conduit->across; i++) {
            place.y = model->low.y + (row + 0.5) * model->spacing;
            place.at[side] = coarse->half[side / 2] * ((2.0 * i + 1) / conduit->across - 1);
            fluid_add(block_at(coarse, coarse->fluid), place,
                      downstream(conduit, conduit->piston_speed));
        }
}

// They leave from all over the far wall.
static void let_out(Coarse *coarse) {
    Fluid *fluid = block_at(coarse, coarse->fluid);
    const FluidModel *model = &coarse->model;
    Conduit *conduit = &coarse->conduit;
    conduit->owed +=
        conduit->rows * conduit->across * conduit->piston_speed * model->timestep / model->spacing;
    double edge = model->high.at[conduit->axis] - 0.8 * model->spacing;
    int count = fluid_count(fluid);
    for (int i = 0; i < count && conduit->owed >= 1; i++) {
        int index = (int)(conduit->turn * count + i) % count;
        FluidParticle particle = fluid_particle(fluid, index);
        if (particle.slot < 0 || conduit->heading * particle.position.at[conduit->axis] < edge)
            continue;
        bool *detached = (bool *)block_at(coarse, coarse->detached) + particle.slot;
        coarse->detached_count -= *detached;
        *detached = false;
        fluid_remove(fluid, index);
        conduit->owed--;
        conduit->turn += 0.6180339887498949;
        conduit->turn -= floor(conduit->turn);
        i = -1;
    }
}

// Drag draws the liquid to the stream's speed, and out of sight it swallows the waves.
static Vector dragged(const Coarse *coarse, FluidParticle particle) {
    double timestep = coarse->model.timestep, drag = coarse->damping;
    const Conduit *conduit = &coarse->conduit;
    Vector current = downstream(conduit, conduit->speed), velocity = particle.velocity;
    if (coarse->roughness > 0)
        velocity = scaled(
            velocity, 1 / (1 + coarse->roughness * magnitude(velocity) / coarse->depth * timestep));
    if (coarse->flows) {
        double reach = HIDDEN_REACH * coarse->model.spacing;
        double past = fabs(particle.position.at[conduit->axis]) - coarse->half[conduit->axis / 2];
        drag += 4 * sqrt(coarse->gravity * coarse->depth) / reach * clamped(past / reach, 0, 1);
    }
    return between(current, velocity, 1 / (1 + drag * timestep));
}

// A particle is a drop from when it flies clear of the surface until it falls back in.
static bool is_a_drop(Coarse *coarse, const Swell *swell, const Basin *basin, const double slope[2],
                      FluidParticle particle, const Landings *landings) {
    bool *detached = (bool *)block_at(coarse, coarse->detached) + particle.slot;
    if (!*detached && particle.density > LONELY) return false;
    double at[2] = {particle.position.x, particle.position.z}, spacing = coarse->model.spacing;
    double height = (particle.position.y - swell_surface(swell, basin, slope, at)) / spacing;
    if (*detached == (height > (*detached ? LANDING_HEIGHT : DETACHING_HEIGHT))) return *detached;
    *detached = !*detached;
    coarse->detached_count += *detached ? 1 : -1;
    if (!*detached)
        landings->land(landings->context, particle.position, -particle.velocity.y, cubed(spacing));
    return *detached;
}

static void churn(Coarse *coarse, FluidParticle particle, const Landings *landings) {
    double spacing = coarse->model.spacing, speed = magnitude(particle.velocity);
    double chance = speed * coarse->model.timestep / coarse->depth / CHURNING_RUN;
    if (random_uniform(coarse->random, coarse->draws++) >= chance) return;
    // A lattice would show in the rings.
    Vector place = particle.position;
    for (int axis = 0; axis < 3; axis += 2)
        place.at[axis] += spacing * (random_uniform(coarse->random, coarse->draws++) - 0.5);
    landings->land(landings->context, place, coarse->churn * speed,
                   CHURNING_SHARE * cubed(spacing));
}

void coarse_wake(Coarse *coarse) {
    coarse->wakefulness = WAKEFUL * sqrt(coarse->model.spacing / coarse->gravity);
}

static void sleep_on(Coarse *coarse, Swell *swell) {
    Fluid *fluid = block_at(coarse, coarse->fluid);
    for (int i = 0; i < fluid_count(fluid); i++) {
        Vector position = fluid_particle(fluid, i).position;
        fluid_place(fluid, i, position, (Vector){0});
        swell_count(swell, position, (Vector){0});
    }
}

void coarse_step(Coarse *coarse, Swell *swell, const Basin *basin, Vector gravity,
                 const double slope[2], const Landings *landings) {
    Fluid *fluid = block_at(coarse, coarse->fluid);
    bool is_restless = swell->unrest > CALM * coarse->model.spacing || coarse->detached_count;
    if (coarse->flows || (is_restless && coarse->wakefulness > 0)) coarse_wake(coarse);
    if (coarse->wakefulness <= 0) {
        sleep_on(coarse, swell);
        return;
    }
    coarse->wakefulness -= coarse->model.timestep;
    Scenery walls;
    gather_walls(&walls, coarse, basin->pool);
    fluid_step(fluid, gravity, walls.solids, walls.count);
    for (int i = 0; i < fluid_count(fluid); i++) {
        FluidParticle particle = fluid_particle(fluid, i);
        if (is_a_drop(coarse, swell, basin, slope, particle, landings)) continue;
        swell_count(swell, particle.position, particle.velocity);
        if (coarse->churn > 0) churn(coarse, particle, landings);
        fluid_place(fluid, i, particle.position,
                    plus(dragged(coarse, particle), swell_push(swell, particle.position)));
    }
    if (!coarse->flows) return;
    let_in(coarse);
    let_out(coarse);
}

void coarse_add(Coarse *coarse, Vector place) {
    double spacing = coarse->model.spacing;
    place.x = clamped(place.x, spacing / 2 - coarse->half[0], coarse->half[0] - spacing / 2);
    place.z = clamped(place.z, spacing / 2 - coarse->half[1], coarse->half[1] - spacing / 2);
    place.y += spacing / 2;
    coarse_wake(coarse);
    fluid_add(block_at(coarse, coarse->fluid), place, (Vector){0});
}

// Those that are past an open side are not in the pool.
void coarse_read(const Coarse *coarse, ParticleArrays to) {
    const Fluid *fluid = block_view(coarse, coarse->fluid);
    const bool *detached = block_view(coarse, coarse->detached);
    size_t slots = coarse->model.capacity;
    memset(to.positions, 0, slots * sizeof(float[3]));
    memset(to.velocities, 0, slots * sizeof(float[3]));
    memset(to.alive, 0, slots);
    memset(to.covered, 0, slots);
    int axis = coarse->conduit.axis;
    for (int i = 0; i < fluid_count(fluid); i++) {
        FluidParticle particle = fluid_particle(fluid, i);
        if (particle.slot < 0 || fabs(particle.position.at[axis]) > coarse->half[axis / 2])
            continue;
        vector_to_floats(particle.position, to.positions + 3 * (size_t)particle.slot);
        vector_to_floats(particle.velocity, to.velocities + 3 * (size_t)particle.slot);
        to.alive[particle.slot] = true;
        to.covered[particle.slot] = !detached[particle.slot];
    }
}

size_t coarse_count(const Coarse *coarse) {
    return fluid_count(block_view(coarse, coarse->fluid));
}
