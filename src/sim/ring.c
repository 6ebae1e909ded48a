#include "sim/ring.h"

#include "base/memory.h"
#include "math/portable.h"
#include "sim/basin.h"
#include "sim/surface/waves.h"
#include "sim/world.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOMENTS = 32, LEAST_MOMENTS = 3, MOST_CELLS = 288 };

// In crater radii: the pool's side, how far a true ring is followed, and where a faster one is left
// so that it does not come back from the walls.
static const double POOL_RADII = 20, FOLLOWED_RADII = 5.5, FURTHEST_RADII = 7.5;
// Radians to a crater's radius, of the waves that hold most of its energy.
static const double MAIN_PHASE = 2;

typedef struct {
    double time; // since the impact
    double radius, energy, crest;
} Moment;

static double followed_time(const WorldSettings *probe) {
    double radius = crater_radius(probe, 0), k = MAIN_PHASE / radius;
    double group_speed = (wave_frequency(probe, 1.5 * k) - wave_frequency(probe, 0.5 * k)) / k;
    return FOLLOWED_RADII * radius / group_speed;
}

// A mesh's file is not at hand, so a ball stands in for it.
static void drop_once(const BodySettings *original, BodySettings *body) {
    memcpy(body, original, sizeof *body);
    if (body->shape == SHAPE_MESH) {
        body->radius = body_breadth(body);
        body->shape = SHAPE_SPHERE;
    }
    body->soft = body->cartoon = false;
    memset(&body->drop, 0, sizeof body->drop);
    body->drop.height = original->drop.height;
    body->drop.once = true;
    body->velocity[0] = body->velocity[2] = 0;
}

bool ring_probe(const WorldSettings *settings, WorldSettings *probe) {
    int body = 0;
    memset(probe, 0, sizeof *probe);
    while (body < settings->body_count && !settings->bodies[body].dropped) body++;
    if (body == settings->body_count) return false;
    probe->gravity = settings->gravity;
    probe->liquid = settings->liquid;
    probe->pool.depth = settings->pool.depth;
    memcpy(&probe->dynamics, &settings->dynamics, sizeof probe->dynamics);
    probe->dynamics.ambient = probe->dynamics.steps_per_second = 0;
    probe->dynamics.auto_steps = true;
    probe->dynamics.carried_particles.churn = 0;
    drop_once(&settings->bodies[body], &probe->bodies[probe->body_count++]);
    for (int axis = 0; axis < 2; axis++) {
        double side = POOL_RADII * crater_radius(settings, body), cell = cell_size(settings, axis);
        double cells = 4 * ceil(side / cell / 4);
        probe->dynamics.grid[axis] = (int)lesser(cells, MOST_CELLS);
        probe->pool.size[axis] = cells > MOST_CELLS ? side : cells * cell;
    }
    probe->fps = (int)clamped(ceil(MOMENTS / followed_time(probe)), 1, 1000);
    return true;
}

// Of each cell from the middle. Release the result with free().
static double *cell_distances(const Basin *basin) {
    double *distances = memory_alloc((size_t)basin->cells[0] * basin->cells[1], sizeof(double));
    for (int z = 0, i = 0; z < basin->cells[1]; z++)
        for (int x = 0; x < basin->cells[0]; x++)
            distances[i++] =
                sqrt(squared(basin_place(basin, 0, x)) + squared(basin_place(basin, 1, z)));
    return distances;
}

static Moment observe(const Basin *basin, const double *distances, const float *heights,
                      double time) {
    int count = basin->cells[0] * basin->cells[1];
    double mean = 0, energy = 0, reach = 0;
    float lowest = heights[0], highest = heights[0];
    for (int i = 0; i < count; i++) {
        mean += heights[i];
        lowest = heights[i] < lowest ? heights[i] : lowest;
        highest = heights[i] > highest ? heights[i] : highest;
    }
    mean /= count;
    for (int i = 0; i < count; i++) {
        double part = squared(heights[i] - mean);
        energy += part;
        reach += part * distances[i];
    }
    return (Moment){time, energy > 0 ? reach / energy : 0, energy * basin->cell[0] * basin->cell[1],
                    (double)highest - lowest};
}

static double impact_time(const World *world) {
    int count;
    const Event *events = world_events(world, &count);
    for (int i = 0; i < count; i++)
        if (!strcmp(events[i].kind, "impact")) return events[i].time;
    return INFINITY;
}

// Counts no moments if there is no impact.
static bool watch(World *world, const WorldSettings *probe, const double *distances,
                  Moment *moments, int *count, Error *error) {
    Basin basin = basin_of(probe);
    const BodySettings *body = &probe->bodies[0];
    double longest_fall =
        (sqrt(2 * greater(body->drop.height, 0) * probe->gravity) + 2 * fabs(body->velocity[1])) /
        probe->gravity;
    double followed = followed_time(probe), impact = impact_time(world);
    int stride = (int)greater(floor(followed * probe->fps / MOMENTS), 1);
    for (int frame = 1; *count < MOMENTS; frame++) {
        if (!world_advance_frame(world, error)) return false;
        const Snapshot *snapshot = world_snapshot(world);
        impact = lesser(impact, impact_time(world));
        if (impact == INFINITY && snapshot->time > longest_fall) break;
        if (snapshot->time <= impact || frame % stride) continue;
        Moment now =
            observe(&basin, distances, snapshot_heights(snapshot, 0), snapshot->time - impact);
        bool is_over = now.time > followed || now.radius > FURTHEST_RADII * crater_radius(probe, 0);
        if (*count >= LEAST_MOMENTS && (is_over || now.energy == 0)) break;
        if (now.energy > 0 || now.time > followed) moments[(*count)++] = now;
    }
    return true;
}

// The speed is that of a line through the impact, and the decay that of the best exponential.
static RingMeasures summarise(const Moment *moments, int count, double crater) {
    double middle = 0, reach = 0, squares = 0, fall = 0, spread = 0;
    RingMeasures ring = {0};
    for (int i = 0; i < count; i++) middle += moments[i].time / count;
    for (const Moment *now = moments; now < moments + count; now++) {
        ring.height += sqrt(now->energy / (4 * PI * now->radius * crater)) / count;
        ring.crest += now->crest / count;
        reach += now->radius * now->time;
        squares += squared(now->time);
        fall -= (now->time - middle) * portable_log(now->energy) / 2;
        spread += squared(now->time - middle);
    }
    ring.speed = reach / squares;
    ring.decay = fall / spread;
    return ring;
}

bool ring_measure(const WorldSettings *probe, RingMeasures *ring, Error *error) {
    World *world = world_create(probe, NULL, error);
    if (!world) return false;
    Moment moments[MOMENTS];
    int count = 0;
    Basin basin = basin_of(probe);
    double *distances = cell_distances(&basin);
    bool ok = watch(world, probe, distances, moments, &count, error);
    free(distances);
    world_destroy(world);
    if (!ok) return false;
    if (count < LEAST_MOMENTS || moments[count - 1].energy == 0)
        return error_set(error, "the drop of %s makes no ring; release it above the surface",
                         probe->bodies[0].name);
    // In the first third, the crater has not yet become a ring.
    *ring = summarise(moments + count / 3, count - count / 3, crater_radius(probe, 0));
    return true;
}
