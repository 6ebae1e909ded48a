#include "sim/volume/hybrid/coarse.h"

#include "math/portable.h"
#include "math/random.h"

static const double DETACHING_HEIGHT = 0.75, LANDING_HEIGHT = 0; // spacings over the surface
static const double LONELY = 0.6;                                // a density, over that at rest

static const double CALM = 0.006; // the swell's unrest, in spacings: a little over their jostling
static const double WAKEFUL = 20; // in units of sqrt(spacing / gravity)
// Churn starts a ring for each so many spacings that a particle at the surface travels, as would a
// drop of this share of its volume.
static const double CHURNING_RUN = 12, CHURNING_SHARE = 0.1;

void coarse_gather_walls(Scenery *scenery, const Coarse *coarse, const Pool *pool) {
    scenery_gather(scenery, &(SceneryMoment){.pool = pool, .containers = &(ContainerSet){0}});
    if (coarse->flows) scenery->solids[scenery->count++] = conduit_piston(coarse);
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
    coarse_gather_walls(&walls, coarse, basin->pool);
    fluid_step(fluid, gravity, walls.solids, walls.count);
    for (int i = 0; i < fluid_count(fluid); i++) {
        FluidParticle particle = fluid_particle(fluid, i);
        if (is_a_drop(coarse, swell, basin, slope, particle, landings)) continue;
        swell_count(swell, particle.position, particle.velocity);
        if (coarse->churn > 0) churn(coarse, particle, landings);
        fluid_place(fluid, i, particle.position,
                    plus(dragged(coarse, particle), swell_push(swell, particle.position)));
    }
    if (coarse->flows) conduit_step(coarse);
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
