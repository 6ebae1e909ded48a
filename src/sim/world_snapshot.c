// Fills a world's snapshot.
#include "sim/containers/set.h"
#include "sim/features.h"
#include "sim/motion.h"
#include "sim/sources.h"
#include "sim/world_state.h"

void world_describe_snapshot(World *world) {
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

static void add_ambient(World *world, const Basin *basin, float *heights) {
    const Layout *layout = &world->layout;
    float *tile =
        block_at(world, layout->scratch ? layout->scratch : layout->snapshot + layout->fields[1]);
    ambient_of(&world->settings)->read_heights(block_view(world, layout->ambient), 0, tile);
    basin_add_tile(basin, tile, world->grid_shift, heights);
}

static void read_liquid(World *world, Snapshot *snapshot) {
    const Solver *solver = solver_of(&world->settings);
    Basin basin = world_basin(world);
    float *heights = block_at(snapshot, snapshot->fields[0].offset);
    solver->read_heights(block_view(world, world->layout.solver), (float)world_rise(world),
                         heights);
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
    Basin basin = world_basin(world);
    Surroundings around = world_surroundings(world, &basin);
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
