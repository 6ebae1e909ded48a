// Steps a world.
#include "math/portable.h"
#include "sim/match.h"
#include "sim/motion.h"
#include "sim/sources.h"
#include "sim/surface/plane.h"
#include "sim/world_state.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

Basin world_basin(const World *world) {
    const Layout *layout = &world->layout;
    Basin basin = basin_of(&world->settings);
    if (layout->wall_distance) basin.wall_distance = block_view(world, layout->wall_distance);
    if (layout->bed) basin.bed = block_view(world, layout->snapshot + layout->bed);
    basin.area = world->area;
    memcpy(basin.centroid, world->centroid, sizeof basin.centroid);
    return basin;
}

double world_rise(const World *world) {
    const WorldSettings *settings = &world->settings;
    if (pool_is_open(&settings->pool) || solver_of(settings)->holds_displaced_volume) return 0;
    return world->displaced / world->area;
}

static void add_sample(LiquidSample *sum, LiquidSample part) {
    sum->height += part.height;
    sum->unpushing += part.unpushing;
    for (int axis = 0; axis < 2; axis++) sum->slope[axis] += part.slope[axis];
    for (int axis = 0; axis < 3; axis++) sum->velocity[axis] += part.velocity[axis];
}

static LiquidSample sample_liquid(const void *liquid, const double at[2]) {
    const World *world = liquid;
    const Solver *solver = solver_of(&world->settings), *ambient = ambient_of(&world->settings);
    if (!solver->step) return (LiquidSample){.height = -world->settings.pool.depth};
    if (!solver->sample || world->skips_waves) return (LiquidSample){0};
    Basin basin = world_basin(world);
    LiquidSample sum = {.height = world_rise(world)};
    double on_grid[2], on_tile[2];
    bool is_on_grid = true;
    for (int axis = 0; axis < 2; axis++) {
        double size = basin.pool->size[axis];
        on_grid[axis] = at[axis] - world->grid_shift[axis] * basin.cell[axis];
        on_tile[axis] = at[axis];
        if (pool_is_open(basin.pool)) {
            on_tile[axis] -= size * floor(at[axis] / size + 0.5);
            is_on_grid &= fabs(on_grid[axis]) <= size / 2;
        }
        if (!solver->counts_from_resting_slope) continue;
        sum.slope[axis] = world->resting_slope[axis];
        sum.height += sum.slope[axis] * (at[axis] - basin.centroid[axis]);
    }
    const void *state = block_view(world, world->layout.solver);
    if (!(solver->features & FEATURE_DISTURBANCES))
        add_sample(&sum, solver->sample(state, &basin, on_tile));
    else if (is_on_grid)
        add_sample(&sum, solver->sample(state, &basin, on_grid));
    if (ambient)
        add_sample(&sum,
                   ambient->sample(block_view(world, world->layout.ambient), &basin, on_tile));
    return sum;
}

Surroundings world_surroundings(const World *world, const Basin *basin) {
    return (Surroundings){&world->settings,
                          basin,
                          sample_liquid,
                          world,
                          &world->recordings,
                          block_view(world, world->layout.containers),
                          block_view(world, world->layout.solver)};
}

static void advance_rain_and_paddle(World *world, const Basin *basin,
                                    DisturbanceList *disturbances) {
    double times[2] = {(double)(world->step - 1) / world->layout.steps_per_second,
                       world_time(world)};
    double middle[2] = {world->grid_shift[0] * basin->cell[0],
                        world->grid_shift[1] * basin->cell[1]};
    int first = disturbances->count;
    sources_disturb(&world->settings, basin, middle, times, disturbances);
    for (int i = first; i < disturbances->count; i++)
        if (disturbances->items[i].source == SOURCE_PADDLE)
            world->swept -= disturbances->items[i].volume;
}

void world_advance_sources(World *world, const Basin *basin) {
    void *bodies = block_at(world, world->layout.bodies);
    DisturbanceList *disturbances = block_at(world, world->layout.disturbances);
    Surroundings around = world_surroundings(world, basin);
    disturbances->count = 0;
    body_set_advance(bodies, &around, world_time(world), block_at(world, world->layout.events),
                     disturbances);
    double displacement = body_set_displacement(bodies, &world->settings, world_time(world));
    if (world->step == 0) world->first_displacement = displacement;
    if (world->step > 0 && world->layout.solver)
        advance_rain_and_paddle(world, basin, disturbances);
    world->displaced = displacement - world->first_displacement + world->swept;
}

// Waves that nothing disturbs have no need to move.
void world_follow(World *world, const Basin *basin, int shift[2]) {
    const WorldSettings *settings = &world->settings;
    if (!pool_is_open(&settings->pool) || !(solver_of(settings)->features & FEATURE_DISTURBANCES))
        return;
    for (int i = 0; i < settings->body_count; i++) {
        if (!settings->bodies[i].followed) continue;
        BodyPose pose = body_set_pose(block_view(world, world->layout.bodies), settings, i);
        for (int axis = 0; axis < 2; axis++) {
            double cells = clamped(pose.position[2 * axis] / basin->cell[axis], -1e9, 1e9);
            shift[axis] = (int)floor(cells + 0.5) - world->grid_shift[axis];
            world->grid_shift[axis] += shift[axis];
        }
    }
    DisturbanceList *disturbances = block_at(world, world->layout.disturbances);
    for (int i = 0; i < disturbances->count; i++)
        for (int axis = 0; axis < 2; axis++)
            disturbances->items[i].at[axis] -= world->grid_shift[axis] * basin->cell[axis];
}

static bool is_at_frame(const World *world) {
    return world->step % (world->layout.steps_per_second / world->settings.fps) == 0;
}

static void feel_motion(World *world, Forcing *forcing) {
    double gravity[3];
    pool_gravity(&world->settings, forcing->time - 0.5 / world->layout.steps_per_second,
                 forcing->gravity);
    pool_gravity(&world->settings, forcing->time, gravity);
    for (int axis = 0; axis < 2; axis++) {
        double slope = gravity[2 * axis] / -gravity[1];
        forcing->slope_change[axis] = slope - world->resting_slope[axis];
        world->resting_slope[axis] = slope;
    }
}

void world_step(World *world) {
    if (is_at_frame(world)) {
        EventList *events = block_at(world, world->layout.events);
        events->frame++;
        events->count = 0;
    }
    world->step++;
    Basin basin = world_basin(world);
    bool liquid_leads = solver_of(&world->settings)->touches_bodies && !world->skips_waves;
    if (!liquid_leads) world_advance_sources(world, &basin);
    if (!world->layout.solver || world->skips_waves) return;

    Forcing forcing = {.basin = &basin, .time = world_time(world)};
    forcing.containers = block_view(world, world->layout.containers);
    feel_motion(world, &forcing);
    if (world->layout.ambient)
        ambient_of(&world->settings)->step(block_at(world, world->layout.ambient), &forcing);
    world_follow(world, &basin, forcing.shift);
    DisturbanceList *disturbances = block_at(world, world->layout.disturbances);
    match_force(&world->settings, forcing.gravity, disturbances);
    forcing.disturbances = disturbances->items;
    forcing.count = disturbances->count;
    forcing.displaced = world->displaced;
    forcing.bodies = block_at(world, world->layout.bodies);
    Bather bathers[MAX_BODIES];
    forcing.bathers = bathers;
    if (solver_of(&world->settings)->held_level) forcing.bather_count = world->settings.body_count;
    for (int i = 0; i < forcing.bather_count; i++)
        bathers[i] = body_set_bather(block_view(world, world->layout.bodies), i, forcing.time);
    solver_of(&world->settings)->step(block_at(world, world->layout.solver), &forcing);
    if (liquid_leads) world_advance_sources(world, &basin);
}

static bool is_finite(const Snapshot *snapshot, size_t cells) {
    for (int i = 0; i < snapshot->body_count; i++) {
        const Skin *skin = snapshot_skin(snapshot, i);
        if (!isfinite(snapshot->bodies[i].position[1]) || (skin && !isfinite(skin->vertices[0][1])))
            return false;
    }
    size_t slots = snapshot->particles.capacity;
    if (slots && !WIDE_CALL(all_finite)(snapshot_particles(snapshot).positions, 3 * slots))
        return false;
    return cells == 0 || WIDE_CALL(all_finite)(snapshot_heights(snapshot, 0), cells);
}

bool world_advance_frame(World *world, Error *error) {
    do world_step(world);
    while (!is_at_frame(world));
    if (world->skips_waves || is_finite(world_snapshot(world), cell_count(&world->settings)))
        return true;
    return error_set(error, "the simulation is no longer finite at step %" PRId64 " (%g s)",
                     world->step, world_time(world));
}

const Event *world_events(const World *world, int *count) {
    const EventList *events = block_view(world, world->layout.events);
    *count = events->count;
    return events->items;
}

size_t world_workload(const World *world, const char **unit) {
    const Solver *solver = solver_of(&world->settings);
    *unit = solver->unit;
    return solver->step ? solver->workload(block_view(world, world->layout.solver)) : 0;
}
