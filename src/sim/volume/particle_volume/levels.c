// How high the liquid stands in each vessel, and what crosses the rims.
#include "sim/volume/particle_volume/volume.h"

enum { MOST_GUESSES = 60, RIM_SPOTS = 24 };

static const double CLOSE_ENOUGH = 1e-9; // a volume, as a share of the vessel's capacity
// Liquid that stands above a rim falls to it in about this many times sqrt(reach / gravity), or
// sooner if a weir would pass more.
static const double DRAINING = 3.5;
// A sharp weir passes this times sqrt(gravity) head^1.5 for each metre of its crest.
static const double WEIR = 0.58;
static const double STREAM_FLATNESS = 3.5; // its width over its thickness, at the lip
static const Vector DOWN = {{0, -1, 0}}, UP = {{0, 1, 0}};

int levels_container_at(const Volumes *volumes, const ContainerSet *containers, Vector place,
                        double radius) {
    int found = NO_VESSEL;
    for (int i = 0; i < containers->count; i++) {
        const Hollow *hollow = &containers->items[i].hollow;
        Vector own = container_own_point(&volumes->vessels[i].motion, place);
        own.y -= clamped(own.y - hull_top(&hollow->inside) + 1e-9, 0, radius);
        if (hull_contains(&hollow->inside, own) &&
            (found < 0 || hollow->capacity < containers->items[found].hollow.capacity))
            found = i;
    }
    return found;
}

// The smallest of the larger vessels that its lowest point is in.
static int host_of(const Volumes *volumes, const ContainerSet *containers, int guest) {
    const Hollow *own = &containers->items[guest].hollow;
    const Vessel *vessel = &volumes->vessels[guest];
    Vector foot = hull_extreme(&own->outside, &vessel->motion, DOWN);
    // One that stands on its host's floor counts, though rounding may put it under that.
    foot = between(foot, vessel->middle, 0.05);
    int host = NO_VESSEL;
    for (int i = 0; i < containers->count; i++) {
        const Hollow *other = &containers->items[i].hollow;
        if (other->capacity > own->capacity &&
            (host < 0 || other->capacity < containers->items[host].hollow.capacity) &&
            container_encloses(&containers->items[i], &volumes->vessels[i].motion, foot))
            host = i;
    }
    if (host >= 0 || !has_full_pool(volumes)) return host;
    return pool_wall(&volumes->pool, (double[]){foot.x, foot.z}).distance > 0 ? POOL_VESSEL
                                                                              : NO_VESSEL;
}

void levels_follow(Volumes *volumes, const ContainerSet *containers, double time) {
    for (int i = 0; i < containers->count; i++) {
        const Container *container = &containers->items[i];
        const Hollow *hollow = &container->hollow;
        Vessel *vessel = &volumes->vessels[i];
        if (time > 0 && !container->own.guided) continue;
        ContainerMotion before = vessel->motion, now = container_pose(container, time);
        // Velocities over the whole step show every jolt of a path, however short.
        if (time == 0) before = container_pose(container, -volumes->timestep);
        now.velocity = scaled(minus(now.origin, before.origin), 1 / volumes->timestep);
        now.spin = spin_between(before.rotation, now.rotation, volumes->timestep);
        vessel->motion = now;
        vessel->middle = container_point(&now, hollow->middle);
        vessel->lip = hull_ring_extreme(&hollow->inside, &now, hollow->inside.count - 1, DOWN).y;
        vessel->level += now.origin.y - before.origin.y; // as a first guess
        vessel->travel +=
            (magnitude(now.velocity) + 2 * hollow->reach * magnitude(now.spin)) * volumes->timestep;
    }
    for (int i = 0; i < containers->count; i++)
        volumes->vessels[i].host = host_of(volumes, containers, i);
}

static double handle_volume_under(const ContainerForm *form, const ContainerMotion *motion,
                                  double level) {
    if (form->handle_radius == 0) return 0;
    Vector root = container_point(motion, vector_from_floats(form->handle[0]));
    Vector tip = container_point(motion, vector_from_floats(form->handle[1]));
    double radius = form->handle_radius, low = lesser(root.y, tip.y) - radius;
    double share = clamped((level - low) / (fabs(tip.y - root.y) + 2 * radius), 0, 1);
    return share * PI * squared(radius) * magnitude(minus(tip, root));
}

double levels_volume_at(const Volumes *volumes, const ContainerSet *containers, int index,
                        double level) {
    const Vessel *vessel = &volumes->vessels[index];
    double volume =
        index == POOL_VESSEL
            ? volumes->area * (level + volumes->pool.depth)
            : hull_volume_under(&containers->items[index].hollow.inside, &vessel->motion, level);
    for (int i = 0; i < containers->count; i++) {
        const Hollow *guest = &containers->items[i].hollow;
        const ContainerMotion *motion = &volumes->vessels[i].motion;
        if (volumes->vessels[i].host == index)
            volume -= hull_volume_under(&guest->outside, motion, level) +
                      handle_volume_under(&guest->form, motion, level);
    }
    return volume - vessel->foreign;
}

// Secant steps from the last level, kept between the levels that are known to be too low and high.
static double find_level(const Volumes *volumes, const ContainerSet *containers, int index) {
    const Vessel *vessel = &volumes->vessels[index];
    double low = -volumes->pool.depth, high, capacity;
    if (index == POOL_VESSEL) {
        capacity = volumes->area * volumes->pool.depth;
        high = low + 4 * (vessel->volume + fabs(vessel->foreign) + capacity) / volumes->area;
    } else {
        const Hollow *hollow = &containers->items[index].hollow;
        capacity = hollow->capacity;
        low = hull_extreme(&hollow->inside, &vessel->motion, DOWN).y;
        high = hull_extreme(&hollow->inside, &vessel->motion, UP).y;
    }
    if (vessel->volume <= 0) return low;
    double level = clamped(vessel->level, low, high), area = capacity / (high - low);
    double last_level = level, last_excess = 0;
    for (int guess = 0; guess < MOST_GUESSES; guess++) {
        double excess = levels_volume_at(volumes, containers, index, level) - vessel->volume;
        *(excess > 0 ? &high : &low) = level;
        if (fabs(excess) <= CLOSE_ENOUGH * capacity || high - low < 1e-12) break;
        if (guess) area = (excess - last_excess) / (level - last_level);
        last_level = level;
        last_excess = excess;
        level = area > 0 ? level - excess / area : low;
        if (!(level > low && level < high)) level = (low + high) / 2;
    }
    return level;
}

void levels_settle(Volumes *volumes, const ContainerSet *containers) {
    for (int i = 0; i < MAX_VESSELS; i++) {
        Vessel *vessel = &volumes->vessels[i];
        if (!vessel->sheet) continue;
        double level = find_level(volumes, containers, i);
        // Over a floor that is nearly level, the outline moves much farther than the surface.
        vessel->travel += 4 * fabs(level - vessel->level);
        vessel->level = level;
    }
}

// Cubic metres a second over a rim, from one level to a lower one on its other side.
static double weir_rate(const Volumes *volumes, const Hull *hull, const ContainerMotion *motion,
                        double upper, double lower) {
    int rim = hull->count - 1;
    double sum = 0;
    Vector last = container_point(motion, hull_ring_point(hull, rim, 0));
    for (int i = 1; i <= RIM_SPOTS; i++) {
        Vector next = container_point(motion, hull_ring_point(hull, rim, (double)i / RIM_SPOTS));
        double head = upper - (last.y + next.y) / 2;
        if (head > 0)
            sum += magnitude(minus(next, last)) * head * sqrt(lesser(head, upper - lower));
        last = next;
    }
    return WEIR * sqrt(volumes->gravity) * sum;
}

// The volume that crosses in a step, of an excess that would bring the two sides level.
static double crossing(const Volumes *volumes, const Hollow *hollow, const Vessel *vessel,
                       double excess, double upper, double lower) {
    double rate = excess / (DRAINING * sqrt(hollow->reach / volumes->gravity));
    if (upper > lower)
        rate = greater(rate, weir_rate(volumes, &hollow->inside, &vessel->motion, upper, lower));
    return lesser(rate * volumes->timestep, excess);
}

// With its lip under its host's surface, a container fills or empties to the host's level.
static void exchange(Volumes *volumes, const ContainerSet *containers, int index) {
    const Hollow *hollow = &containers->items[index].hollow;
    Vessel *vessel = &volumes->vessels[index], *host = &volumes->vessels[vessel->host];
    double room = greater(levels_volume_at(volumes, containers, index, host->level), 0);
    double lack = room - vessel->volume, inflow;
    if (fabs(lack) <= CLOSE_ENOUGH * hollow->capacity) return;
    // The host's level moves too, so half the lack is the most that cannot overshoot.
    if (lack > 0) {
        double spare =
            host->volume - levels_volume_at(volumes, containers, vessel->host, vessel->lip);
        lack = clamped(spare, 0, lesser(lack, host->volume));
        inflow =
            lesser(crossing(volumes, hollow, vessel, lack, host->level, vessel->level), lack / 2);
    } else {
        inflow = -lesser(crossing(volumes, hollow, vessel, -lack, vessel->level, host->level),
                         -lack / 2);
    }
    vessel->volume += inflow;
    host->volume -= inflow;
}

// The stream leaves at the speed of a fall from the level to the lip, as thick as its rate needs.
static Outlet lip_outlet(Volumes *volumes, const Hollow *hollow, int index, double rate) {
    Vessel *vessel = &volumes->vessels[index];
    const Hull *hull = &hollow->inside;
    const ContainerMotion *motion = &vessel->motion;
    Vector lip = hull_ring_extreme(hull, motion, hull->count - 1, DOWN);
    Vector axis = matrix_column(&motion->axes, 1), way = vector(axis.x, 0, axis.z);
    if (magnitude(way) < 1e-6) {
        way = minus(lip, container_point(motion, vector(0, hull_top(hull), 0)));
        way.y = 0;
    }
    way = direction_of(way);
    double head = greater(vessel->level - lip.y, 0), mouth = hull->points[hull->count - 1][0];
    double speed =
        sqrt(volumes->gravity * (2 * head + 2 * hollow->form.wall + 2 * volumes->radius));
    double area = rate / speed, half_width = lesser(sqrt(STREAM_FLATNESS * area / PI), 0.8 * mouth);
    double half_height = area / (PI * half_width), past = clamped(-axis.y, 0, 1);
    // Past level, the liquid runs down along the wall, and leaves from inside the mouth.
    Vector inward = direction_of(minus(container_point(motion, vector(0, hull_top(hull), 0)), lip));
    way = direction_of(plus_scaled(scaled(way, 1 - past * past), DOWN, past));
    Vector place = plus_scaled(lip, axis.y < 0 ? inward : UP, half_height / 2);
    return (Outlet){.place = plus_scaled(place, way, -lesser(half_width, 3 * volumes->radius)),
                    .velocity = plus_scaled(container_velocity_at(motion, lip), way, speed),
                    .half_sizes = {half_width, half_height},
                    .source = index,
                    .count = &vessel->poured,
                    .oldest = volumes->timestep};
}

static void spill(Volumes *volumes, const ContainerSet *containers, int index) {
    const Hollow *hollow = &containers->items[index].hollow;
    Vessel *vessel = &volumes->vessels[index];
    bool is_brimming = vessel->volume > 0 && vessel->level >= vessel->lip - 1e-6 * hollow->reach;
    double one = drop_volume(volumes), most = vessel->volume;
    if (is_brimming) most = greater(levels_volume_at(volumes, containers, index, vessel->lip), 0);
    double excess = vessel->volume - most;
    if (excess <= 4 * CLOSE_ENOUGH * hollow->capacity && (most > 0 || excess <= 0)) {
        vessel->owed = one; // so the first drop leaves as soon as the level passes the lip
        return;
    }
    double flow = crossing(volumes, hollow, vessel, excess, vessel->level, vessel->lip);
    // A last drop takes the level just under the lip, so that it does not creep there for ever.
    vessel->owed += excess < one ? one / 4 : flow;
    double leaving = lesser(lesser(vessel->owed, excess + one), vessel->volume);
    Outlet outlet = lip_outlet(volumes, hollow, index, flow / volumes->timestep);
    double gone = drops_release(volumes, containers, &outlet, leaving, leaving == vessel->volume);
    vessel->volume -= gone;
    vessel->owed = lesser(vessel->owed - gone, one);
}

void levels_overflow(Volumes *volumes, const ContainerSet *containers) {
    for (int i = 0; i < containers->count; i++) {
        const Vessel *vessel = &volumes->vessels[i];
        const Vessel *host = vessel->host >= 0 ? &volumes->vessels[vessel->host] : NULL;
        if (host && host->volume > 0 && host->level > vessel->lip)
            exchange(volumes, containers, i);
        else
            spill(volumes, containers, i);
    }
}
