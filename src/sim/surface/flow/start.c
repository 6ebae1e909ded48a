// Checks a stream's settings, lays it out, and fills it.
#include "math/portable.h"
#include "sim/surface/flow/edges.h"
#include "sim/surface/flow/pace.h"
#include "sim/surface/waves.h"

#include <math.h>

// Room for crests above the highest level that is expected. Given heights, which no plan sees, may
// use up some of it before a step must be divided.
static const double CREST_ROOM = 1.5, LEAST_CREST_ROOM = 1.25;

static size_t lay_out(Stream *stream, const WorldSettings *settings) {
    size_t bytes = sizeof *stream;
    for (int axis = 0; axis < 2; axis++) {
        stream->grid[axis] = settings->dynamics.grid[axis];
        stream->first[axis] = STREAM_MARGIN * is_open_side(&settings->flow, 2 * axis);
        stream->cells[axis] = stream->first[axis] + stream->grid[axis] +
                              STREAM_MARGIN * is_open_side(&settings->flow, 2 * axis + 1);
    }
    stream->width = whole_vectors(stream->cells[0]);
    Plane *planes[] = {&stream->level, &stream->bed, &stream->flow[0], &stream->flow[1]};
    for (int i = 0; i < COUNT_OF(planes); i++)
        *planes[i] = plane_reserve(&bytes, stream->width, stream->cells[1] + 2 * STREAM_GUARD_ROWS);
    stream->rings = plane_reserve(&bytes, stream->width, STREAM_RING_ROWS + STREAM_GUARD_ROWS);
    stream->crater =
        block_reserve(&bytes, (size_t)stream->grid[0] * stream->grid[1], sizeof(float));
    for (int i = 0; i < 2; i++)
        stream->edge_means[i] =
            block_reserve(&bytes, (size_t)stream->grid[0] + stream->grid[1], sizeof(float));
    return bytes;
}

static bool check_block(const WorldSettings *settings, Error *error) {
    const double *low = settings->initial.block.min, *high = settings->initial.block.max;
    double floor = -settings->pool.depth;
    for (int axis = 0; axis < 3; axis++) {
        double half = settings->pool.size[axis / 2] / 2;
        double from = greater(low[axis], axis == 1 ? floor : -half);
        double to = axis == 1 ? high[axis] : lesser(high[axis], half);
        if (from >= to)
            return error_at_key(error, "initial.block",
                                "from %g to %g along %c, the block holds none of the pool",
                                low[axis], high[axis], "xyz"[axis]);
    }
    if (low[1] > floor * (1 - 1e-6))
        return error_at_key(error, "initial.block.min",
                            "%s has no room for air under the liquid, so the block must stand on "
                            "the floor, at y = %g",
                            solver_names[settings->dynamics.solver], floor);
    return true;
}

// `heights` is NULL while only their file is known.
static double sweep_rate(StreamModel model, const WorldSettings *settings, const float *heights) {
    double highest = 0, lowest = 0;
    if (settings->initial.has_block) {
        highest = settings->initial.block.max[1];
        lowest = -settings->pool.depth;
    }
    size_t count = heights ? (size_t)settings->dynamics.grid[0] * settings->dynamics.grid[1] : 0;
    for (size_t i = 0; i < count; i++) {
        highest = greater(highest, heights[i]);
        lowest = lesser(lowest, heights[i]);
    }
    Demand demand = pace_demand(model, settings, highest, lowest);
    if (model == STREAM_SHALLOW_WATER) demand.depth *= heights ? LEAST_CREST_ROOM : CREST_ROOM;
    return pace_rate(model, settings, demand);
}

bool stream_plan(StreamModel model, const WorldSettings *settings, SolverPlan *plan, Error *error) {
    if (!edges_check(settings, error)) return false;
    if (settings->initial.has_block && !check_block(settings, error)) return false;
    Stream layout;
    plan->bytes = lay_out(&layout, settings);
    plan->least_rate = sweep_rate(model, settings, NULL);
    plan->step_cost = cost_of_cells(settings, model == STREAM_PIPES ? 2 : 6);
    return true;
}

// The share of a cell's width that lies in the block, so that the volume is right on any grid.
static double share_in_block(const Initial *initial, const Basin *basin, int axis, int index) {
    double middle = basin_place(basin, axis, index), cell = basin->cell[axis];
    double from = greater((initial->block.min[2 * axis] - middle) / cell, -0.5);
    double to = lesser((initial->block.max[2 * axis] - middle) / cell, 0.5);
    return to - from < 1e-9 ? 0 : to - from > 1 - 1e-9 ? 1 : to - from;
}

static double first_level(const Initial *initial, const SolverStart *from, int x, int z,
                          double bed) {
    const Basin *basin = from->basin;
    if (!initial->has_block)
        return from->height ? from->height[(size_t)z * basin->cells[0] + x] : 0;
    double share = share_in_block(initial, basin, 0, x) * share_in_block(initial, basin, 1, z);
    return share * initial->block.max[1] + (1 - share) * bed;
}

static void fill(Stream *stream, const Initial *initial, const SolverStart *from) {
    const Basin *basin = from->basin;
    float *levels = plane_row(stream, &stream->level, 0),
          *beds = plane_row(stream, &stream->bed, 0);
    for (ptrdiff_t i = 0; i < (ptrdiff_t)stream->level.rows * stream->level.stride; i++)
        levels[i] = beds[i] = WALL_HEIGHT;
    for (int z = 0; z < stream->grid[1]; z++)
        for (int x = 0; x < stream->grid[0]; x++) {
            if (!basin_is_liquid(basin, x, z)) continue;
            float bed =
                basin->bed ? basin->bed[(size_t)z * stream->grid[0] + x] : (float)-stream->depth;
            beds[stream_index(stream, x, z)] = bed;
            levels[stream_index(stream, x, z)] =
                (float)greater(first_level(initial, from, x, z, bed), bed);
        }
}

bool stream_starts_flat(const WorldSettings *settings) {
    return !settings->initial.has_block && !*settings->initial.height && !has_bed(settings) &&
           !settings->flow.has_inflow && !settings->flow.has_outflow;
}

void stream_start(StreamModel model, Stream *stream, const WorldSettings *settings,
                  const SolverStart *from) {
    lay_out(stream, settings);
    stream->model = model;
    stream->settings = settings->flow;
    stream->settings.outflow.level = outflow_level(settings);
    memcpy(stream->cell, from->basin->cell, sizeof stream->cell);
    stream->depth = settings->pool.depth;
    stream->density = settings->liquid.density;
    stream->viscosity = settings->liquid.viscosity / settings->liquid.density;
    stream->damping = settings->dynamics.damping;
    stream->gravity[1] = -settings->gravity;
    stream->wet_area = settings->pool.size[0] * settings->pool.size[1];
    stream->timestep = from->timestep;
    double sweeps = sweep_rate(model, settings, from->height) * from->timestep;
    stream->sweeps = (int)clamped(ceil(sweeps - 1e-9), 1, MOST_SWEEPS);
    pace_set_laws(stream);
    fill(stream, &settings->initial, from);
    stream->is_flat = stream_starts_flat(settings) && !from->height;
    edges_start(stream, !settings->initial.has_block);

    Forcing calm = {.basin = from->basin, .gravity = {0, -settings->gravity, 0}};
    int64_t steps = (int64_t)ceil(inflow_lead_in(settings) / from->timestep);
    for (int64_t i = 0; i < steps; i++) stream_step(stream, &calm);
}
