#include "sim/world.h"

#include "base/hash.h"
#include "base/version.h"
#include "math/portable.h"
#include "sim/containers/check.h"
#include "sim/features.h"
#include "sim/layout.h"
#include "sim/match.h"
#include "sim/motion.h"
#include "sim/solver.h"
#include "sim/sources.h"
#include "sim/surface/flow/edges.h"
#include "sim/surface/plane.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// The head of one block without pointers, which is also what world_save gives.
struct World {
    uint64_t signature;
    Layout layout;
    WorldSettings settings;
    Recordings recordings;
    int64_t step, snapshot_step;
    double area, centroid[2];  // as in Basin
    double first_displacement; // the still surface already includes it
    double swept;              // by the paddle
    double displaced;          // as in Forcing
    double resting_slope[2];
    int grid_shift[2]; // cells from the origin to the grid's middle
    bool skips_waves;  // it is run for its events, and none depends on them
};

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

static double world_time(const World *world) {
    return (double)world->step / world->layout.steps_per_second;
}

static Basin basin_in(const World *world) {
    const Layout *layout = &world->layout;
    Basin basin = basin_of(&world->settings);
    if (layout->wall_distance) basin.wall_distance = block_view(world, layout->wall_distance);
    if (layout->bed) basin.bed = block_view(world, layout->snapshot + layout->bed);
    basin.area = world->area;
    memcpy(basin.centroid, world->centroid, sizeof basin.centroid);
    return basin;
}

static double rise(const World *world) {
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
    Basin basin = basin_in(world);
    LiquidSample sum = {.height = rise(world)};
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

static Surroundings surroundings(const World *world, const Basin *basin) {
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

// Fills the list of disturbances.
static void advance_sources(World *world, const Basin *basin) {
    void *bodies = block_at(world, world->layout.bodies);
    DisturbanceList *disturbances = block_at(world, world->layout.disturbances);
    Surroundings around = surroundings(world, basin);
    disturbances->count = 0;
    body_set_advance(bodies, &around, world_time(world), block_at(world, world->layout.events),
                     disturbances);
    double displacement = body_set_displacement(bodies, &world->settings, world_time(world));
    if (world->step == 0) world->first_displacement = displacement;
    if (world->step > 0 && world->layout.solver)
        advance_rain_and_paddle(world, basin, disturbances);
    world->displaced = displacement - world->first_displacement + world->swept;
}

// Centres the grid on the followed body. Waves that nothing disturbs have no need to move.
static void follow(World *world, const Basin *basin, int shift[2]) {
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

static void describe_snapshot(World *world) {
    const WorldSettings *settings = &world->settings;
    Snapshot *snapshot = block_at(world, world->layout.snapshot);
    snapshot->bytes = world->layout.snapshot_bytes;
    snapshot->pool = settings->pool;
    snapshot->pool_moves = pool_moves(settings);
    snapshot->starts_bare = starts_bare(settings);
    snapshot->rain = rainfall(settings);
    snapshot->bed_offset = (uint32_t)world->layout.bed;
    snapshot->particles = world->layout.particles;
    snapshot->vessels.cells = world->layout.held_cells;
    snapshot->vessels.surfaces = (uint32_t)world->layout.held_surfaces;
    snapshot->vessels.wet = (uint32_t)world->layout.held_wet;
    snapshot->body_count = settings->body_count;
    for (int i = 0; i < COUNT_OF(world->layout.fields) && world->layout.fields[i]; i++) {
        HeightField *field = &snapshot->fields[snapshot->field_count++];
        field->offset = (uint32_t)world->layout.fields[i];
        field->repeats = pool_is_open(&settings->pool) &&
                         (i > 0 || !(solver_of(settings)->features & FEATURE_DISTURBANCES));
        for (int axis = 0; axis < 2; axis++) {
            field->cells[axis] = settings->dynamics.grid[axis];
            field->size[axis] = (float)settings->pool.size[axis];
        }
    }
}

static bool build_basin(World *world, const float *bed_file, Error *error) {
    const Layout *layout = &world->layout;
    const WorldSettings *settings = &world->settings;
    world->area = basin_of(settings).area;
    Basin basin = basin_in(world);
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
    describe_snapshot(world);

    if (!build_basin(world, inputs->bed, error)) return false;
    Basin basin = basin_in(world);
    ContainerSet *containers = block_at(world, layout->containers);
    container_set_start(containers, settings, &world->recordings);
    if (!containers_check_recorded(containers, settings, error)) return false;
    Surroundings around = surroundings(world, &basin);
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
    const Solver *solver = solver_of(settings);
    bool starts = layout->solver && !world->skips_waves;
    if (starts && !solver->touches_bodies)
        solver->start(block_at(world, layout->solver), tuned, &from);

    if (!body_set_start(block_at(world, layout->bodies), &around, inputs, purpose == FOR_ALL,
                        error))
        return false;
    body_set_dress(block_at(world, layout->bodies), settings, inputs,
                   block_at(world, layout->snapshot), layout->skins);
    advance_sources(world, &basin);
    follow(world, &basin, (int[2]){0});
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
    Basin basin = basin_in(world);
    bool liquid_leads = solver_of(&world->settings)->touches_bodies && !world->skips_waves;
    if (!liquid_leads) advance_sources(world, &basin);
    if (!world->layout.solver || world->skips_waves) return;

    Forcing forcing = {.basin = &basin, .time = world_time(world)};
    forcing.containers = block_view(world, world->layout.containers);
    feel_motion(world, &forcing);
    if (world->layout.ambient)
        ambient_of(&world->settings)->step(block_at(world, world->layout.ambient), &forcing);
    follow(world, &basin, forcing.shift);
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
    if (liquid_leads) advance_sources(world, &basin);
}

static void add_ambient(World *world, const Basin *basin, float *heights) {
    const Layout *layout = &world->layout;
    float *tile =
        block_at(world, layout->scratch ? layout->scratch : layout->snapshot + layout->fields[1]);
    ambient_of(&world->settings)->read_heights(block_view(world, layout->ambient), 0, tile);
    basin_add_tile(basin, tile, world->grid_shift, heights);
}

static void read_liquid(World *world, Snapshot *snapshot) {
    const Solver *solver = solver_of(&world->settings);
    Basin basin = basin_in(world);
    float *heights = block_at(snapshot, snapshot->fields[0].offset);
    solver->read_heights(block_view(world, world->layout.solver), (float)rise(world), heights);
    if (solver->counts_from_resting_slope)
        basin_add_ramp(&basin, world->resting_slope, heights, basin.cells[0]);
    if (pool_is_open(basin.pool) && !snapshot->fields[0].repeats) basin_fade_edges(&basin, heights);
    if (world->layout.ambient) add_ambient(world, &basin, heights);
    basin_clear_walls(&basin, heights, basin.cells[0]);
    for (int axis = 0; axis < 2; axis++)
        snapshot->fields[0].center[2 * axis] = (float)(world->grid_shift[axis] * basin.cell[axis]);
}

static void read_particles(World *world, Snapshot *snapshot) {
    const Particles *at = &snapshot->particles;
    ParticleArrays to = {block_at(snapshot, at->positions), block_at(snapshot, at->velocities),
                         block_at(snapshot, at->alive), block_at(snapshot, at->covered)};
    solver_of(&world->settings)->read_particles(block_view(world, world->layout.solver), to);
}

const Snapshot *world_snapshot(World *world) {
    const WorldSettings *settings = &world->settings;
    Snapshot *snapshot = block_at(world, world->layout.snapshot);
    if (world->snapshot_step == world->step) return snapshot;
    world->snapshot_step = world->step;
    snapshot->time = world_time(world);
    snapshot->paddle = paddle_pose(settings, snapshot->time);
    snapshot->pool_pose = pool_pose(settings, snapshot->time);
    for (int i = 0; i < settings->body_count; i++)
        snapshot->bodies[i] = body_set_pose(block_view(world, world->layout.bodies), settings, i);
    Basin basin = basin_in(world);
    Surroundings around = surroundings(world, &basin);
    body_set_show(block_at(world, world->layout.bodies), &around, snapshot);
    if (snapshot->field_count > 0) read_liquid(world, snapshot);
    if (snapshot->particles.capacity > 0) read_particles(world, snapshot);
    Vessels *vessels = &snapshot->vessels;
    container_set_show(block_view(world, world->layout.containers), settings, snapshot->time,
                       vessels);
    if (vessels->cells)
        solver_of(settings)->read_held(block_view(world, world->layout.solver), vessels,
                                       block_at(snapshot, vessels->surfaces),
                                       block_at(snapshot, vessels->wet));
    return snapshot;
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

const void *world_save(const World *world, size_t *size) {
    *size = world->layout.bytes;
    return world;
}

World *world_load(const void *bytes, size_t size, Error *error) {
    World *world = memcpy(memory_alloc(1, size), bytes, size);
    if (size >= sizeof *world && world->signature == signature() && world->layout.bytes == size)
        return world;
    free(world);
    error_describe(error, "", "the saved world is cut short, or is not from this version");
    return NULL;
}
