#include "sim/containers/check.h"

#include "sim/containers/faucet.h"

enum { SPOTS_ON_A_RING = 16, SPOTS_ON_A_SIDE = 4 };

static const double FASTEST_JET = 100;  // m/s
static const double FLOOR_SLACK = 0.02; // of a container's reach, as trackers are not exact

static bool is_known(const Container *container) {
    return container->recording || !*container->own.path.recording;
}

static const char *place_key(const ContainerSettings *own) {
    return path_places(&own->path) ? path_place_key(&own->path) : "position";
}

// Whether a place is in an obstacle or outside the pool's walls, and not above them.
static bool is_walled_in(const Pool *pool, Vector place) {
    return place.y < 0 && pool_wall(pool, (double[]){place.x, place.z}).distance < -1e-6;
}

static bool is_beside(const Pool *pool, Vector place) {
    return outline_wall(&pool->outline, pool->size, (double[]){place.x, place.z}).distance < 0;
}

// What is above the still surface may be over the walls, and all of it may be beside the pool.
static bool crosses_walls(const Hull *hull, const ContainerMotion *motion, const Pool *pool) {
    static const Vector ways[] = {{{1, 0, 0}}, {{-1, 0, 0}}, {{0, 0, 1}}, {{0, 0, -1}}};
    bool is_over_pool = false, is_in_wall = false;
    for (int i = 0; i < 4 * hull->count; i++) {
        Vector spot = hull_ring_extreme(hull, motion, i / 4, ways[i % 4]);
        is_over_pool |= spot.y < 0 && !is_beside(pool, spot);
        is_in_wall |= is_walled_in(pool, spot);
    }
    for (const Obstacle *post = pool->obstacles; post < pool->obstacles + pool->obstacle_count;
         post++) {
        Vector spot = vector(post->at[0], 0, post->at[1]);
        spot.y = lesser(container_point(motion, vector(0, hull_top(hull) / 2, 0)).y, -1e-6);
        is_in_wall |=
            is_walled_in(pool, spot) && hull_contains(hull, container_own_point(motion, spot));
    }
    return is_over_pool && is_in_wall;
}

static bool check_pose(const Container *container, const Pool *pool, double time, Error *error) {
    const Hollow *hollow = &container->hollow;
    ContainerMotion motion = container_pose(container, time);
    double sunk = -pool->depth - hull_extreme(&hollow->outside, &motion, vector(0, -1, 0)).y;
    if (sunk > FLOOR_SLACK * hollow->reach)
        error_describe(
            error, "",
            "at %g s the container is %.2g m into the floor, which is at y = %g; raise it", time,
            sunk, -pool->depth);
    else if (crosses_walls(&hollow->outside, &motion, pool))
        error_describe(error, "",
                       "at %g s the container is in a wall of the pool; move it, or make "
                       "pool.size larger",
                       time);
    else
        return true;
    return container_refuse(&container->own, place_key(&container->own), error);
}

static bool check_path(const Container *container, const Pool *pool, Error *error) {
    Guide guide = container_guide(container);
    const char *key;
    if (!path_check(&guide, &key, error)) return container_refuse(&container->own, key, error);
    if (!is_known(container)) return true;
    for (int row = -1; row < path_row_count(&guide); row++)
        if (!check_pose(container, pool, row < 0 ? 0 : path_row_time(&guide, row), error))
            return false;
    return true;
}

// Whether the inside of one passes through the other's wall at the start.
static bool cuts_through(const Container *a, const Container *b) {
    ContainerMotion own = container_pose(a, 0), other = container_pose(b, 0);
    const Hull *hull = &a->hollow.inside, *around = &b->hollow.inside;
    bool is_in = false, is_out = false;
    for (int i = 0; i < SPOTS_ON_A_RING * (hull->count - 1); i++) {
        int ring = i / SPOTS_ON_A_RING;
        double turn = (double)(i % SPOTS_ON_A_RING) / SPOTS_ON_A_RING;
        Vector low = hull_ring_point(hull, ring, turn),
               high = hull_ring_point(hull, ring + 1, turn);
        for (int j = 0; j <= SPOTS_ON_A_SIDE; j++) {
            Vector spot = container_point(&own, between(low, high, (double)j / SPOTS_ON_A_SIDE));
            spot = container_own_point(&other, spot);
            if (spot.y < hull_top(around)) *(hull_contains(around, spot) ? &is_in : &is_out) = true;
        }
    }
    return is_in && is_out;
}

static bool share_a_place(const Container *a, const Container *b) {
    Vector apart = minus(container_pose(a, 0).origin, container_pose(b, 0).origin);
    return magnitude(apart) < lesser(a->own.wall, b->own.wall) / 2;
}

static bool check_apart(const Container *a, const Container *b, Error *error) {
    if (!is_known(a) || !is_known(b)) return true;
    if (!share_a_place(a, b) && !(cuts_through(a, b) && cuts_through(b, a))) return true;
    error_describe(error, "",
                   "%s and %s start in each other's walls; give them positions that are apart, or "
                   "put one wholly inside the other's mouth",
                   b->own.name, a->own.name);
    return container_refuse(&a->own, place_key(&a->own), error);
}

static bool check_faucet(const FaucetSettings *faucet, const Pool *pool, Error *error) {
    const char *key = NULL;
    if (magnitude(vector_from(faucet->direction)) == 0) {
        key = "direction";
        error_describe(error, "", "a direction needs a length, such as [0, -1, 0] for down");
    } else if (!faucet->endless && faucet->stop <= faucet->start) {
        key = "stop";
        error_describe(error, "", "the faucet would close before it opens at %g s", faucet->start);
    } else if (faucet_speed(faucet) > FASTEST_JET) {
        key = "rate";
        error_describe(error, "",
                       "%g m^3/s would leave at %.3g m/s, and the limit is %g; a litre a second is "
                       "0.001",
                       faucet->rate, faucet_speed(faucet), FASTEST_JET);
    } else if (faucet->position[1] < -pool->depth) {
        key = "position";
        error_describe(error, "", "the mouth is under the floor, which is at y = %g", -pool->depth);
    } else if (is_walled_in(pool, vector_from(faucet->position))) {
        key = "position";
        error_describe(error, "",
                       "the mouth is in an obstacle or outside the pool, so liquid would start "
                       "inside a wall; move it");
    }
    return !key || faucet_refuse(faucet, key, error);
}

static bool check_mouth(const FaucetSettings *faucet, const Container *container, Error *error) {
    ContainerMotion motion = container_pose(container, faucet->start);
    ContainerWall wall =
        WIDE_CALL(container_wall)(&container->hollow, &motion, vector_from(faucet->position));
    if (wall.distance >= -1e-6 || !is_known(container)) return true;
    error_describe(error, "", "the mouth is inside the wall of %s; move it", container->own.name);
    return faucet_refuse(faucet, "position", error);
}

static bool check_all(const Container *containers, const WorldSettings *settings, Error *error) {
    for (int i = 0; i < settings->faucet_count; i++)
        if (!check_faucet(&settings->faucets[i], &settings->pool, error)) return false;
    for (int i = 0; i < settings->container_count; i++) {
        if (!check_path(&containers[i], &settings->pool, error)) return false;
        for (int j = 0; j < i; j++)
            if (!check_apart(&containers[i], &containers[j], error)) return false;
        for (int j = 0; j < settings->faucet_count; j++)
            if (!check_mouth(&settings->faucets[j], &containers[i], error)) return false;
    }
    return true;
}

bool containers_check(const WorldSettings *settings, Error *error) {
    Container containers[MAX_CONTAINERS];
    for (int i = 0; i < settings->container_count; i++)
        if (!container_build(&containers[i], settings, i, error)) return false;
    return check_all(containers, settings, error);
}

bool containers_check_recorded(const ContainerSet *set, const WorldSettings *settings,
                               Error *error) {
    return check_all(set->items, settings, error);
}

static bool starts_in_wall(const Pool *pool, Vector place, const char *what, Error *error) {
    if (!is_walled_in(pool, vector(place.x, -pool->depth, place.z))) return false;
    error_describe(error, "",
                   "the %s is outside the pool or over an obstacle, so liquid would start inside a "
                   "wall; this solver's walls go up for ever",
                   what);
    return true;
}

bool containers_check_over_pool(const WorldSettings *settings, Error *error) {
    for (int i = 0; i < settings->faucet_count; i++) {
        const FaucetSettings *faucet = &settings->faucets[i];
        if (starts_in_wall(&settings->pool, vector_from(faucet->position), "mouth", error))
            return faucet_refuse(faucet, "position", error);
    }
    for (int i = 0; i < settings->container_count; i++) {
        Container container;
        if (!container_build(&container, settings, i, error)) return false;
        if (container.start_volume > 0 && is_known(&container) &&
            starts_in_wall(&settings->pool, container_pose(&container, 0).origin, "container",
                           error))
            return container_refuse(&container.own, place_key(&container.own), error);
    }
    return true;
}
