// Plans, checks and starts a world, and saves and loads it.
#include "base/hash.h"
#include "base/version.h"
#include "sim/containers/check.h"
#include "sim/match.h"
#include "sim/surface/flow/edges.h"
#include "sim/surface/plane.h"
#include "sim/world_state.h"

#include <stdlib.h>
#include <string.h>

static uint64_t signature(void) {
    return hash_bytes(sizeof(World), WAVETANK_VERSION, sizeof WAVETANK_VERSION);
}

bool world_plan(const WorldSettings *settings, WorldPlan *plan, Error *error) {
    Layout layout;
    if (!layout_plan(settings, sizeof(World), &layout, error)) return false;
    *plan = (WorldPlan){layout.steps_per_second, layout.bytes, layout.snapshot_bytes, layout.cost,
                        layout.particles.capacity};
    return true;
}

bool world_has_unplanned_checks(const WorldSettings *settings) {
    for (int i = 0; i < settings->body_count; i++)
        if (settings->bodies[i].shape == SHAPE_MESH || settings->bodies[i].softness.pinned)
            return true;
    for (int i = 0; i < MAX_PATHS; i++)
        if (*recording_file(settings, i)) return true;
    return *settings->initial.height || has_bed(settings) || pool_has_inner_walls(&settings->pool);
}

static bool build_basin(World *world, const float *bed_file, Error *error) {
    const Layout *layout = &world->layout;
    const WorldSettings *settings = &world->settings;
    world->area = basin_of(settings).area;
    Basin basin = world_basin(world);
    bool is_whole = true;
    if (basin.wall_distance) {
        float *distances = block_at(world, layout->wall_distance);
        basin_trace_walls(&basin, distances);
        is_whole = basin_seal(&basin, distances);
        if (!is_whole && !solver_of(settings)->holds_displaced_volume)
            return error_at_key(error,
                                settings->pool.obstacle_count ? "pool.obstacles" : "pool.corners",
                                "the walls cut the liquid in two, and the solver %s has one level "
                                "for all of it; leave a gap of two cells or more",
                                solver_names[settings->dynamics.solver]);
    }
    if (basin.bed)
        basin_shape_bed(&basin, &settings->bed, bed_file,
                        block_at(world, layout->snapshot + layout->bed));
    if (!edges_check_basin(&settings->flow, &basin, is_whole, error)) return false;
    basin_measure(&basin);
    world->area = basin.area;
    memcpy(world->centroid, basin.centroid, sizeof basin.centroid);
    if (basin.area > basin.cell[0] * basin.cell[1] || !layout->solver ||
        settings->initial.has_block)
        return true;
    return error_at_key(error, basin.bed ? "pool.bed" : "pool",
                        "the walls and the bed leave no room for liquid below y = 0");
}

typedef enum { FOR_ALL, FOR_EVENTS, FOR_CHECKS } Purpose;

static bool start(World *world, const WorldInputs *inputs, Purpose purpose, Error *error) {
    const WorldSettings *settings = &world->settings;
    const Layout *layout = &world->layout;
    size_t cells = (size_t)settings->dynamics.grid[0] * settings->dynamics.grid[1];
    if (inputs->height && !WIDE_CALL(all_finite)(inputs->height, cells))
        return error_at_key(error, "initial.height", "every height must be a finite number");
    ((EventList *)block_at(world, layout->events))->capacity = layout->event_capacity;
    ((DisturbanceList *)block_at(world, layout->disturbances))->capacity =
        layout->disturbance_capacity;
    world_describe_snapshot(world);

    if (!build_basin(world, inputs->bed, error)) return false;
    Basin basin = world_basin(world);
    ContainerSet *containers = block_at(world, layout->containers);
    container_set_start(containers, settings, &world->recordings);
    if (!containers_check_recorded(containers, settings, error)) return false;
    const Solver *solver = solver_of(settings);
    if (inputs->height && solver->check_heights &&
        !solver->check_heights(settings, &basin, inputs->height, error))
        return false;
    Surroundings around = world_surroundings(world, &basin);
    // No solver refuses to start, though it may take minutes to.
    if (purpose == FOR_CHECKS)
        return body_set_check(block_at(world, layout->bodies), &around, inputs, error);

    SolverStart from = {
        .basin = &basin, .timestep = 1.0 / layout->steps_per_second, .containers = containers};
    if (layout->ambient && !world->skips_waves)
        ambient_of(settings)->start(block_at(world, layout->ambient), settings, &from);
    from.height = inputs->height;
    WorldSettings room;
    const WorldSettings *tuned = match_tune(settings, &room);
    bool starts = layout->solver && !world->skips_waves;
    if (starts && !solver->touches_bodies)
        solver->start(block_at(world, layout->solver), tuned, &from);

    if (!body_set_start(block_at(world, layout->bodies), &around, inputs, purpose == FOR_ALL,
                        error))
        return false;
    body_set_dress(block_at(world, layout->bodies), settings, inputs,
                   block_at(world, layout->snapshot), layout->skins);
    world_advance_sources(world, &basin);
    world_follow(world, &basin, (int[2]){0});
    from.bodies = block_at(world, layout->bodies);
    if (starts && solver->touches_bodies)
        solver->start(block_at(world, layout->solver), tuned, &from);
    return true;
}

static bool bodies_feel_waves(const WorldSettings *settings) {
    for (const BodySettings *body = settings->bodies;
         body < settings->bodies + settings->body_count; body++)
        if (!body->guided && body->coupling == COUPLING_TWO_WAY) return true;
    return solver_of(settings)->held_level != NULL;
}

static World *create(const WorldSettings *settings, const WorldInputs *inputs, Purpose purpose,
                     Error *error) {
    Layout layout;
    if (!layout_plan(settings, sizeof(World), &layout, error)) return NULL;
    const WorldInputs none = {0};
    if (!inputs) inputs = &none;
    size_t offsets[MAX_PATHS] = {0};
    for (int i = 0; i < MAX_PATHS; i++)
        if (inputs->recordings[i])
            offsets[i] =
                block_reserve(&layout.bytes, 1, recording_bytes(inputs->recordings[i]->count));
    World *world = memory_alloc(1, layout.bytes);
    for (int i = 0; i < MAX_PATHS; i++) {
        const Recording *recording = inputs->recordings[i];
        if (!recording) continue;
        memcpy(block_at(world, offsets[i]), recording, recording_bytes(recording->count));
        world->recordings.offsets[i] = (ptrdiff_t)(offsets[i] - offsetof(World, recordings));
    }
    world->signature = signature();
    world->layout = layout;
    world->settings = *settings;
    world->snapshot_step = -1;
    world->skips_waves = purpose == FOR_EVENTS && !bodies_feel_waves(settings);
    if (start(world, inputs, purpose, error)) return world;
    free(world);
    return NULL;
}

World *world_create(const WorldSettings *settings, const WorldInputs *inputs, Error *error) {
    return create(settings, inputs, FOR_ALL, error);
}

World *world_create_for_events(const WorldSettings *settings, const WorldInputs *inputs,
                               Error *error) {
    return create(settings, inputs, FOR_EVENTS, error);
}

uint64_t world_events_hash(const WorldSettings *settings) {
    uint64_t hash = hash_bytes(0, settings, offsetof(WorldSettings, bodies));
    for (int i = 0; i < settings->body_count; i++) {
        BodySettings plain;
        memcpy(&plain, &settings->bodies[i], sizeof plain);
        plain.cartoon = false;
        memset(&plain.style, 0, sizeof plain.style);
        hash = hash_bytes(hash, &plain, sizeof plain);
    }
    size_t rest = offsetof(WorldSettings, bodies) + sizeof settings->bodies;
    return hash_bytes(hash, block_view(settings, rest), sizeof *settings - rest);
}

bool world_check(const WorldSettings *settings, const WorldInputs *inputs, Error *error) {
    World *world = create(settings, inputs, FOR_CHECKS, error);
    world_destroy(world);
    return world != NULL;
}

void world_destroy(World *world) {
    free(world);
}

const void *world_save(const World *world, size_t *size) {
    *size = world->layout.bytes;
    return world;
}

World *world_load(void *bytes, size_t size, Error *error) {
    World *world = bytes;
    if (size >= sizeof *world && world->signature == signature() && world->layout.bytes == size)
        return world;
    free(world);
    error_describe(error, "", "the saved world is cut short, or is not from this version");
    return NULL;
}
