#include "sim/volume/hybrid/droplets.h"

#include "math/portable.h"
#include "math/random.h"
#include "sim/containers/faucet.h"
#include "sim/volume/cube.h"

// Slots for each droplet that is expected in the air, since splashes and waves keep some longer.
static const double HEADROOM = 1.5;
// The share of droplets that leap up again, and the most of its speed that one keeps.
static const double SPLASHING = 0.07, REBOUND = 0.4;
// A jet wavers over this many of its radii, which is about where a real one necks into drops.
static const double WAVERING_RADII = 9;
static const double SCATTER = 0.3; // of single droplets, as a share of the jet's wavering

static double flight_time(const FaucetSettings *faucet, double gravity) {
    double rise = faucet_direction(faucet).y * faucet_speed(faucet);
    double fall = sqrt(squared(rise) + 2 * gravity * greater(faucet->position[1], 0));
    return (rise + fall) / gravity + 4 * sqrt(faucet->radius / gravity);
}

size_t droplets_lay_out(Droplets *droplets, const WorldSettings *settings) {
    const HybridSettings *own = &settings->dynamics.hybrid;
    *droplets = (Droplets){.faucet_count = settings->faucet_count};
    size_t bytes = sizeof *droplets;
    if (settings->faucet_count == 0) return bytes;
    double flying = 0;
    for (const FaucetSettings *faucet = settings->faucets;
         faucet < settings->faucets + settings->faucet_count; faucet++) {
        flying += faucet_rate(faucet) * flight_time(faucet, settings->gravity);
    }
    droplets->radius = cube_side(flying / own->droplets) / 2;
    droplets->capacity = (int)(HEADROOM * own->droplets);
    droplets->droplets = block_reserve(&bytes, droplets->capacity, sizeof(JetDroplet));
    droplets->free_slots = block_reserve(&bytes, droplets->capacity, sizeof(int));
    return bytes;
}

void droplets_start(Droplets *droplets, const WorldSettings *settings, double timestep) {
    memcpy(droplets->faucets, settings->faucets, sizeof droplets->faucets);
    droplets->random = random_stream(settings->seed, "/hybrid/jets");
    droplets->spread = settings->dynamics.hybrid.spread * PI / 180;
    droplets->timestep = timestep;
    droplets->gravity = settings->gravity;
    droplets->free_count = droplets->capacity;
    for (int i = 0; i < droplets->capacity; i++)
        ((int *)block_at(droplets, droplets->free_slots))[i] = i;
}

// From -1 to 1.
static double draw(Droplets *droplets) {
    return 2 * random_uniform(droplets->random, droplets->draws++) - 1;
}

static Vector draw_in_ball(Droplets *droplets) {
    Vector point;
    do
        for (int axis = 0; axis < 3; axis++) point.at[axis] = draw(droplets);
    while (dot(point, point) > 1);
    return point;
}

// Each part is from -1 to 1, and smooth in `knots`.
static Vector wavering(const Droplets *droplets, int faucet, double knots) {
    Vector sway;
    for (int axis = 0; axis < 3; axis++) {
        uint64_t stream = droplets->random + 1 + (uint64_t)(3 * faucet + axis) * 0x632BE59BD9B4E019;
        sway.at[axis] = random_wander(stream, knots);
    }
    return sway;
}

static void fly(JetDroplet *droplet, Vector gravity, double seconds) {
    Vector velocity = plus_scaled(droplet->velocity, gravity, seconds);
    droplet->place = plus_scaled(droplet->place, plus(droplet->velocity, velocity), seconds / 2);
    droplet->velocity = velocity;
}

// The droplet of this number, as it leaves the mouth. Successive ones cover the mouth evenly.
static JetDroplet launch(Droplets *droplets, int index, double number, double open_for) {
    const FaucetSettings *faucet = &droplets->faucets[index];
    Vector way = faucet_direction(faucet);
    Vector side = direction_of(cross(way, fabs(way.x) < 0.9 ? vector(1, 0, 0) : vector(0, 1, 0)));
    double turns = number * EVEN_STEPS[0], area = number * EVEN_STEPS[1];
    double angle = 2 * PI * (turns - floor(turns)), speed = faucet_speed(faucet);
    Vector out =
        plus_scaled(scaled(side, portable_cos(angle)), cross(way, side), portable_sin(angle));
    double knots = open_for * speed / (WAVERING_RADII * faucet->radius) * 2;
    Vector stray = plus_scaled(wavering(droplets, index, knots), draw_in_ball(droplets), SCATTER);
    return (JetDroplet){.place = plus_scaled(vector_from(faucet->position), out,
                                             faucet->radius * sqrt(area - floor(area))),
                        .velocity = scaled(plus_scaled(way, stray, droplets->spread), speed),
                        .is_alive = true};
}

// Without a free slot, the liquid reaches the pool unseen.
static void release(Droplets *droplets, int index, Vector gravity, double time) {
    const FaucetSettings *faucet = &droplets->faucets[index];
    const int *free_slots = block_view(droplets, droplets->free_slots);
    double interval = droplet_volume(droplets) / faucet_rate(faucet);
    int64_t *released = &droplets->released[index];
    int64_t due = (int64_t)(faucet_open_time(faucet, time) / interval + 0.5);
    for (; *released < due && droplets->free_count > 0; ++*released) {
        double open_for = ((double)*released + 0.5) * interval;
        JetDroplet *droplet =
            (JetDroplet *)block_at(droplets, droplets->droplets) + free_slots[droplets->next_free];
        droplets->next_free = (droplets->next_free + 1) % droplets->capacity;
        droplets->free_count--;
        *droplet = launch(droplets, index, (double)*released, open_for);
        fly(droplet, gravity, time - faucet->start - open_for);
    }
    droplets->landed += due - *released;
    *released = due;
}

// It runs down any wall that it meets.
static void keep_within_walls(JetDroplet *droplet, const Pool *pool, double radius) {
    if (!pool_has_inner_walls(pool) && fabs(droplet->place.x) < pool->size[0] / 2 - radius &&
        fabs(droplet->place.z) < pool->size[1] / 2 - radius)
        return;
    Wall wall = pool_wall(pool, (double[]){droplet->place.x, droplet->place.z});
    if (wall.distance >= radius) return;
    Vector normal = vector(wall.normal[0], 0, wall.normal[1]);
    droplet->place = plus_scaled(droplet->place, normal, radius - wall.distance);
    droplet->velocity =
        plus_scaled(droplet->velocity, normal, -lesser(dot(droplet->velocity, normal), 0));
}

static void land(Droplets *droplets, JetDroplet *droplet, double surface,
                 const Landings *landings) {
    double speed = -droplet->velocity.y;
    droplet->place.y = surface;
    landings->land(landings->context, droplet->place, speed, droplet_volume(droplets));
    bool is_fast = squared(speed) > 100 * droplets->gravity * droplets->radius;
    if (is_fast && !droplet->has_splashed && fabs(draw(droplets)) < SPLASHING) {
        Vector leap = draw_in_ball(droplets);
        leap = vector(0.6 * leap.x, 0.4 + 0.6 * fabs(leap.y), 0.6 * leap.z);
        droplet->velocity = plus_scaled(vector(droplet->velocity.x / 3, 0, droplet->velocity.z / 3),
                                        leap, REBOUND * speed);
        droplet->has_splashed = true;
        return;
    }
    int end = (droplets->next_free + droplets->free_count++) % droplets->capacity;
    ((int *)block_at(droplets, droplets->free_slots))[end] =
        (int)(droplet - (JetDroplet *)block_at(droplets, droplets->droplets));
    *droplet = (JetDroplet){0};
    droplets->landed++;
}

void droplets_step(Droplets *droplets, const Swell *swell, const Forcing *forcing,
                   const double slope[2], const Landings *landings) {
    Vector gravity = vector_from(forcing->gravity);
    const Basin *basin = forcing->basin;
    JetDroplet *all = block_at(droplets, droplets->droplets);
    for (int i = 0; i < droplets->capacity; i++)
        if (all[i].is_alive) fly(&all[i], gravity, droplets->timestep);
    for (int i = 0; i < droplets->faucet_count; i++) release(droplets, i, gravity, forcing->time);
    double highest = swell->highest + fabs(slope[0]) * basin->pool->size[0] +
                     fabs(slope[1]) * basin->pool->size[1];
    for (JetDroplet *droplet = all; droplet < all + droplets->capacity; droplet++) {
        if (!droplet->is_alive) continue;
        keep_within_walls(droplet, basin->pool, droplets->radius);
        droplet->is_covered = false;
        if (droplet->place.y > highest) continue;
        double at[2] = {droplet->place.x, droplet->place.z};
        double surface = swell_surface(swell, basin, slope, at);
        // It sinks in a little first, so that a jet reaches the surface at every instant.
        if (droplet->place.y > surface - 2 * droplets->radius) continue;
        droplet->is_covered = droplet->velocity.y > 0;
        if (!droplet->is_covered) land(droplets, droplet, surface, landings);
    }
}

void droplets_read(const Droplets *droplets, ParticleArrays to) {
    const JetDroplet *all = block_view(droplets, droplets->droplets);
    for (ptrdiff_t i = 0; i < droplets->capacity; i++) {
        vector_to_floats(all[i].place, to.positions + 3 * i);
        vector_to_floats(all[i].velocity, to.velocities + 3 * i);
        to.alive[i] = all[i].is_alive;
        to.covered[i] = all[i].is_covered;
    }
}
