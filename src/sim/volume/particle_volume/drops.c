// Liquid in free fall: where it comes from, what it meets, and where it ends.
#include "math/random.h"
#include "sim/containers/faucet.h"
#include "sim/volume/particle_volume/volume.h"

// No outlet takes more than this share of the free slots in a step. Its particles grow instead.
static const double SLOT_SHARE = 0.1;
static const double WIDEST = 2.5; // how far a jet may widen as it slows
// A steady stream would only dent the surface. A real one wavers, and so sends out ripples. This
// is how often, in units of sqrt(gravity / particle radius), and what share of its volume it digs.
static const double WAVERING = 0.4, DIGGING = 0.6;

static Droplet *drops_of(Volumes *volumes) {
    return block_at(volumes, volumes->drops);
}

// The points of a sequence that covers the unit disc evenly, however few of them are taken.
static void spot_in_disc(uint32_t *count, double spot[2]) {
    do {
        for (int axis = 0; axis < 2; axis++) {
            double along = 0.5 + *count * EVEN_STEPS[axis];
            spot[axis] = 2 * (along - floor(along)) - 1;
        }
        ++*count;
    } while (squared(spot[0]) + squared(spot[1]) > 1);
}

static void fly(Droplet *drop, double gravity, double seconds) {
    drop->middle = plus_scaled(drop->middle, drop->velocity, seconds);
    drop->middle.y -= gravity * squared(seconds) / 2;
    drop->velocity.y -= gravity * seconds;
    double slowness = 1 / greater(magnitude(drop->velocity), drop->least_speed);
    double narrowing = sqrt(slowness);
    Vector over = cross(drop->side, drop->velocity);
    drop->place = plus_scaled(plus_scaled(drop->middle, drop->side, drop->spread[0] * narrowing),
                              over, drop->spread[1] * narrowing * slowness);
}

double drops_release(Volumes *volumes, const ContainerSet *containers, const Outlet *outlet,
                     double volume, bool is_last) {
    double one = drop_volume(volumes), whole = floor(volume / one + 1e-9);
    if (!is_last) volume = lesser(whole * one, volume);
    int count = (int)lesser(greater(whole, volume > 0), ceil(SLOT_SHARE * volumes->free_count));
    Vector level = vector(-outlet->velocity.z, 0, outlet->velocity.x);
    double speed = magnitude(outlet->velocity), spot[2];
    Droplet first = {.middle = outlet->place,
                     .velocity = outlet->velocity,
                     .side = magnitude(level) > 1e-9 ? direction_of(level) : vector(0, 0, 1),
                     .least_speed = greater(speed / squared(WIDEST), 1e-6),
                     .volume = count ? volume / count : 0,
                     .source = (int8_t)outlet->source};
    for (int i = 0; count && i < containers->count; i++)
        if (container_encloses(&containers->items[i], &volumes->vessels[i].motion, outlet->place))
            first.inside |= (uint8_t)((i != outlet->source) << i);
    for (int i = 0; i < count; i++) {
        int slot = ((int *)block_at(volumes, volumes->free_slots))[--volumes->free_count];
        if (slot >= volumes->end) volumes->end = slot + 1;
        Droplet *drop = &drops_of(volumes)[slot];
        *drop = first;
        spot_in_disc(outlet->count, spot);
        for (int axis = 0; axis < 2; axis++)
            drop->spread[axis] = spot[axis] *
                                 greater(outlet->half_sizes[axis] - volumes->radius / 2, 0) *
                                 sqrt(speed);
        fly(drop, volumes->gravity,
            outlet->oldest + (outlet->youngest - outlet->oldest) * (i + 0.5) / count);
    }
    return count ? volume : 0;
}

void drops_supply(Volumes *volumes, const ContainerSet *containers, double time) {
    for (int i = 0; i < volumes->faucet_count; i++) {
        const FaucetSettings *faucet = &volumes->faucets[i];
        double due = faucet_volume(faucet, time) - volumes->given[i];
        if (due <= 1e-6 * drop_volume(volumes)) continue;
        double closed_for = faucet->endless ? 0 : time - faucet->stop;
        Outlet outlet = {.place = vector_from(faucet->position),
                         .velocity = scaled(faucet_direction(faucet), faucet_speed(faucet)),
                         .half_sizes = {faucet->radius, faucet->radius},
                         .source = NO_VESSEL,
                         .count = &volumes->faucet_drops[i],
                         .youngest = clamped(closed_for, 0, volumes->timestep),
                         .oldest = lesser(volumes->timestep, time - faucet->start)};
        volumes->given[i] +=
            drops_release(volumes, containers, &outlet, due, !faucet->endless && closed_for >= 0);
    }
}

// Puts it at a place in a container's frame, and takes away its speed into the wall there.
static void slide(Droplet *drop, const ContainerMotion *motion, Vector own, Vector own_normal) {
    Vector normal = matrix_apply(&motion->axes, own_normal);
    drop->middle = drop->place = container_point(motion, own);
    drop->spread[0] = drop->spread[1] = 0;
    double parting = dot(minus(drop->velocity, container_velocity_at(motion, drop->place)), normal);
    drop->velocity = plus_scaled(drop->velocity, normal, -lesser(parting, 0));
}

static Vector onto_side(const Hull *hull, Vector own, double clearance) {
    double scale = greater(hull_radius_at(hull, own.y) + clearance, 0) /
                   greater(hull_radius_of(hull, own), 1e-12);
    return vector(own.x * scale, own.y, own.z * scale);
}

// True once it has joined the container's liquid.
static bool fall_inside(Droplet *drop, const Hull *hull, const Vessel *vessel, Vector own,
                        double radius) {
    if (drop->place.y <= vessel->level + (vessel->volume > 0 ? -radius : radius)) return true;
    if (own.y <= hull->points[0][1]) return true;
    if (hull_radius_of(hull, own) <= hull_radius_at(hull, own.y)) return false;
    slide(drop, &vessel->motion, onto_side(hull, own, 0), scaled(hull_normal(hull, own), -1));
    return drop->place.y <= vessel->level + radius;
}

// It has come into the container's bulk from outside. True if that was through the mouth.
static bool enter(Droplet *drop, const Hollow *hollow, const ContainerMotion *motion, Vector own,
                  Vector before) {
    const Hull *outside = &hollow->outside;
    double top = hull_top(outside), half_wall = hollow->form.wall / 2.0;
    if (before.y >= top) {
        Vector at = between(before, own, (before.y - top) / (before.y - own.y + 1e-30));
        if (hull_radius_of(outside, at) < hull_radius_at(outside, top) - half_wall) return true;
    }
    if (!hull_contains(outside, own)) return false;
    if (before.y < 0 && own.y < hull_radius_at(outside, own.y) - hull_radius_of(outside, own))
        slide(drop, motion, vector(own.x, -1e-7, own.z), vector(0, -1, 0));
    else
        slide(drop, motion, onto_side(outside, own, half_wall / 4), hull_normal(outside, own));
    return false;
}

static bool meets_container(Volumes *volumes, const Hollow *hollow, int index, Droplet *drop,
                            Vector before) {
    const Vessel *vessel = &volumes->vessels[index];
    const ContainerMotion *motion = &vessel->motion;
    uint8_t bit = (uint8_t)(1U << index);
    Vector own = container_own_point(motion, drop->place);
    if (drop->source == index) {
        if (hull_radius_of(&hollow->outside, own) >
            hull_radius_at(&hollow->outside, own.y) + 2 * volumes->radius)
            drop->source = NO_VESSEL;
        return false;
    }
    if (own.y > hull_top(&hollow->inside)) {
        drop->inside &= (uint8_t)~bit;
        return false;
    }
    if (!(drop->inside & bit)) {
        before = plus_scaled(before, container_velocity_at(motion, before), volumes->timestep);
        if (!enter(drop, hollow, motion, own, container_own_point(motion, before))) return false;
        drop->inside |= bit;
    }
    return fall_inside(drop, &hollow->inside, vessel, own, volumes->radius);
}

// The smallest of the containers that take it in, or NO_VESSEL.
static int container_met(Volumes *volumes, const ContainerSet *containers, Droplet *drop,
                         Vector before) {
    int met = NO_VESSEL;
    for (int i = 0; i < containers->count; i++) {
        const Hollow *hollow = &containers->items[i].hollow;
        Vector apart = minus(drop->place, volumes->vessels[i].middle);
        double near = hollow->reach + fabs(drop->place.y - before.y);
        if (dot(apart, apart) > squared(near) && !(drop->inside >> i & 1)) continue;
        if (meets_container(volumes, hollow, i, drop, before) &&
            (met < 0 || hollow->capacity < containers->items[met].hollow.capacity))
            met = i;
    }
    // In a dipped container it may be under the host's level, and still in the air.
    for (int i = 0; met >= 0 && i < containers->count; i++)
        if (drop->inside >> i & 1 && volumes->vessels[i].host == met) return NO_VESSEL;
    return met;
}

// It joins the nearest puddle that it touches, or starts one, or else joins the nearest.
static void spill(Volumes *volumes, const Droplet *drop, bool is_in_pool) {
    volumes->spilled += drop->volume;
    if (!is_in_pool) return;
    Spill *best = volumes->spills;
    double least = INFINITY;
    for (Spill *other = best; other < volumes->spills + MAX_PUDDLES; other++) {
        double gap =
            sqrt(squared(other->at[0] - drop->place.x) + squared(other->at[1] - drop->place.z)) -
            sqrt(other->volume / (PI * 2 * volumes->radius));
        if (other->volume == 0) gap = 16 * volumes->radius;
        if (gap < least) best = other, least = gap;
    }
    best->volume += drop->volume;
    for (int axis = 0; axis < 2; axis++)
        best->at[axis] += (drop->place.at[2 * axis] - best->at[axis]) * drop->volume / best->volume;
}

// From -1 to 1, and smooth. It is the same under every seed.
static double wavering(const Volumes *volumes, double time, int channel) {
    return random_wander(random_stream(channel, "wavering"),
                         time * WAVERING * sqrt(volumes->gravity / volumes->radius));
}

// Particles that land side by side in one step dig one crater.
typedef struct {
    double at[2], volume, dug;
} Landing;

static void dig(Volumes *volumes, int vessel, Landing *landing, double time) {
    if (landing->volume == 0) return;
    double radius = 6 * volumes->radius, at[2];
    for (int axis = 0; axis < 2; axis++)
        at[axis] = landing->at[axis] + radius / 3 * wavering(volumes, time, axis);
    vessel_dig(volumes, vessel, at, radius, landing->dug * (0.5 + wavering(volumes, time, 2)));
    *landing = (Landing){0};
}

static void land(Volumes *volumes, int vessel, const Droplet *drop, Landing *landing, double time) {
    double apart[2] = {drop->place.x - landing->at[0], drop->place.z - landing->at[1]};
    if (squared(apart[0]) + squared(apart[1]) > squared(8 * volumes->radius))
        dig(volumes, vessel, landing, time);
    // A drop that comes slowly, as down a wall, merely joins.
    double froude = squared(drop->velocity.y) / (volumes->gravity * 50 * volumes->radius);
    volumes->vessels[vessel].volume += drop->volume;
    landing->volume += drop->volume;
    landing->dug += DIGGING * drop->volume * lesser(froude, 1);
    for (int axis = 0; axis < 2; axis++)
        landing->at[axis] +=
            (drop->place.at[2 * axis] - landing->at[axis]) * drop->volume / landing->volume;
}

void drops_fall(Volumes *volumes, const ContainerSet *containers, double time) {
    Landing landings[MAX_VESSELS] = {0};
    double floor = -volumes->pool.depth;
    double pool_level =
        has_full_pool(volumes) ? volumes->vessels[POOL_VESSEL].level - volumes->radius : floor;
    for (int slot = volumes->end - 1; slot >= 0; slot--) {
        Droplet *drop = &drops_of(volumes)[slot];
        if (drop->volume == 0) continue;
        Vector before = drop->place;
        fly(drop, volumes->gravity, volumes->timestep);
        int vessel = container_met(volumes, containers, drop, before);
        if (vessel < 0) {
            if (drop->inside || drop->place.y > greater(pool_level, floor)) continue;
            bool is_in_pool =
                pool_wall(&volumes->pool, (double[]){drop->place.x, drop->place.z}).distance > 0;
            if (is_in_pool && has_full_pool(volumes))
                vessel = POOL_VESSEL;
            else if (drop->place.y > floor)
                continue;
            else
                spill(volumes, drop, is_in_pool);
        }
        if (vessel >= 0) land(volumes, vessel, drop, &landings[vessel], time);
        drop->volume = 0;
        ((int *)block_at(volumes, volumes->free_slots))[volumes->free_count++] = slot;
    }
    for (int i = 0; i < MAX_VESSELS; i++) dig(volumes, i, &landings[i], time);
}
