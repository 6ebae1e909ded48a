// Checks the coarse flow's settings, lays it out, and fills it.
#include "math/random.h"
#include "sim/containers/faucet.h"
#include "sim/motion.h"
#include "sim/surface/flow/edges.h"
#include "sim/volume/cube.h"
#include "sim/volume/hybrid/coarse.h"

enum { USUAL_PARTICLES = 2000, USUAL_LAYERS = 3, LEAST_LAYERS = 2, LEAST_ACROSS = 4 };

// In spacings.
static const double SEEN_REACH = 3 * SWELL_BLUR; // of a hidden reach, by the swell
static const double JITTER = 0.15;

static double outline_area(const Pool *pool) {
    if (pool->outline.shape == OUTLINE_POLYGON) return fabs(polygon_area(&pool->outline));
    return pool->size[0] * pool->size[1] * (pool->outline.shape == OUTLINE_ROUND ? PI / 4 : 1);
}

static double starting_level(const WorldSettings *settings) {
    return settings->flow.has_outflow ? outflow_level(settings) : 0;
}

static bool check_stream(const WorldSettings *settings, Error *error) {
    const FlowSettings *flow = &settings->flow;
    if (!flow->has_inflow && !flow->has_outflow) return true;
    if (!edges_check(settings, error)) return false;
    if (!flow->has_inflow || flow->inflow.side / 2 != flow->outflow.side / 2)
        return error_at_key(error, "pool.outflow",
                            "under hybrid an outflow needs an inflow on the side that faces it; "
                            "add one, or use shallow_water");
    if (settings->pool.outline.shape != OUTLINE_RECTANGLE)
        return error_at_key(error, "pool.shape",
                            "under hybrid a stream needs a rectangle; make its banks from "
                            "obstacles, or use shallow_water");
    double depth = settings->pool.depth + starting_level(settings);
    if (depth > 0 && flow->inflow.speed < sqrt(settings->gravity * depth)) return true;
    return error_at_key(error, depth > 0 ? "pool.inflow.speed" : "pool.outflow.level",
                        "under hybrid a stream must be slower than its long waves, which run at "
                        "%.3g m/s here; make it slower or deeper, or use shallow_water",
                        sqrt(settings->gravity * greater(depth, 0)));
}

bool coarse_spacing(const WorldSettings *settings, double *spacing, Error *error) {
    const HybridSettings *own = &settings->dynamics.hybrid;
    const Pool *pool = &settings->pool;
    if (!check_stream(settings, error)) return false;
    double depth = pool->depth + starting_level(settings), volume = outline_area(pool) * depth;
    double narrowest = lesser(pool->size[0], pool->size[1]) / LEAST_ACROSS;
    double least = ceil(volume / cubed(lesser(depth / LEAST_LAYERS, narrowest)));
    double usual = ceil(volume / cubed(lesser(depth / USUAL_LAYERS, narrowest)));
    double count = own->auto_particles ? clamped(usual, USUAL_PARTICLES, MAX_HYBRID_PARTICLES)
                                       : own->particles;
    *spacing = cube_side(volume / count);
    if (count >= least) return true;
    return error_at_key(error, "dynamics.hybrid.particles",
                        "%.0f particles would be %.3g m wide, and must lie %d deep and %d across; "
                        "this pool needs %.0f or more%s",
                        count, *spacing, LEAST_LAYERS, LEAST_ACROSS, least,
                        least > MAX_HYBRID_PARTICLES ? ", so use shallow_water" : "");
}

// Faucets may double the liquid, and the pool then overflows.
static int spare_slots(const WorldSettings *settings, double spacing, double count) {
    if (settings->dynamics.hybrid.pumped || settings->flow.has_inflow) return 0;
    double given = 0;
    for (int i = 0; i < settings->faucet_count; i++)
        given += faucet_volume(&settings->faucets[i], INFINITY);
    return (int)ceil(lesser(given / cubed(spacing), count));
}

size_t coarse_lay_out(Coarse *coarse, const WorldSettings *settings, double spacing, double *rate,
                      double margins[2]) {
    const Pool *pool = &settings->pool;
    const Liquid *liquid = &settings->liquid;
    *coarse = (Coarse){.model = {.dimensions = 3,
                                 .spacing = spacing,
                                 .density = liquid->density,
                                 .viscosity = liquid->viscosity,
                                 .surface_tension = liquid->surface_tension},
                       .flows = settings->flow.has_inflow,
                       .half = {pool->size[0] / 2, pool->size[1] / 2},
                       .level = starting_level(settings),
                       .depth = pool->depth + starting_level(settings),
                       .damping = settings->dynamics.damping,
                       .roughness = settings->flow.roughness,
                       .gravity = settings->gravity};
    FluidModel *model = &coarse->model;
    scenery_bound(model, settings, coarse->level + coarse->depth);
    model->has_free_solids = false;
    double area = outline_area(pool), layers = 0;
    margins[0] = margins[1] = 0;
    if (coarse->flows) {
        Conduit *conduit = &coarse->conduit;
        *conduit = conduit_of(settings, spacing, coarse->depth);
        model->low.at[conduit->axis] -= HIDDEN_REACH * spacing;
        model->high.at[conduit->axis] += HIDDEN_REACH * spacing;
        model->walls[conduit->heading < 0][conduit->axis] = false;
        margins[conduit->axis / 2] = SEEN_REACH * spacing;
        area = (model->high.x - model->low.x) * (model->high.z - model->low.z);
        layers = 3 * conduit->rows * conduit->across;
    }
    double count = floor(area * coarse->depth / cubed(spacing) + 0.5);
    coarse->spare = spare_slots(settings, spacing, count);
    model->capacity = (int)(count + layers) + coarse->spare;
    double deepest = coarse->depth * (1 + coarse->spare / count);
    double speed = (pool_moves(settings) ? 2 : 1) * sqrt(settings->gravity * coarse->depth);
    *rate = fluid_rate(model, settings->gravity, deepest, speed + coarse->conduit.speed);
    model->timestep = 1 / *rate; // the longest, for which the fluid needs most room
    size_t bytes = sizeof *coarse;
    coarse->fluid = block_reserve(&bytes, 1, fluid_bytes(model));
    coarse->detached = block_reserve(&bytes, model->capacity, sizeof(bool));
    return bytes;
}

// Where a column of the starting lattice stands. False if that is in a wall.
static bool column_at(const Coarse *coarse, const Pool *pool, const int counts[2], int index,
                      Vector *place) {
    const FluidModel *model = &coarse->model;
    int x = index % counts[0], z = index / counts[0];
    Vector share = vector((x + 0.5) / counts[0], 0, (z + 0.5) / counts[1]);
    *place = plus(model->low, each_times(minus(model->high, model->low), share));
    double at[2] = {place->x, place->z};
    if (coarse->flows) {
        int axis = coarse->conduit.axis / 2;
        double end = coarse->half[axis] - model->spacing / 2;
        at[axis] = clamped(at[axis], -end, end);
    }
    return pool_wall(pool, at).distance > model->spacing / 4;
}

// The volume decides the count, so the top layer is spread thin.
static void fill(Coarse *coarse, const Basin *basin) {
    const FluidModel *model = &coarse->model;
    Vector size = minus(model->high, model->low), place;
    int counts[2] = {(int)(size.x / model->spacing + 0.5), (int)(size.z / model->spacing + 0.5)};
    int columns = 0;
    for (int i = 0; i < counts[0] * counts[1]; i++)
        columns += column_at(coarse, basin->pool, counts, i, &place);
    double area = basin->area + size.x * size.z - 4 * coarse->half[0] * coarse->half[1];
    double count = lesser(floor(area * coarse->depth / cubed(model->spacing) + 0.5),
                          model->capacity - coarse->spare);
    uint64_t stream = random_stream(0, "/hybrid/lattice"), draws = 0;
    for (int i = 0, done = 0; i < counts[0] * counts[1]; i++) {
        if (!column_at(coarse, basin->pool, counts, i, &place)) continue;
        int height = (int)(count * (done + 1) / columns) - (int)(count * done / columns);
        done++;
        for (int layer = 0; layer < height; layer++) {
            Vector at = place;
            at.y += (layer + 0.5) * coarse->depth * columns / count;
            for (int axis = 0; axis < 3; axis++)
                at.at[axis] += JITTER * model->spacing * (random_uniform(stream, draws++) - 0.5);
            fluid_add(block_at(coarse, coarse->fluid), at, (Vector){0});
        }
    }
}

void coarse_start(Coarse *coarse, Swell *swell, const WorldSettings *settings,
                  const SolverStart *from) {
    Fluid *fluid = block_at(coarse, coarse->fluid);
    coarse->model.timestep = from->timestep;
    coarse->churn = settings->dynamics.hybrid.churn;
    coarse->random = random_stream(settings->seed, "/hybrid/churn");
    fluid_start(fluid, &coarse->model);
    fill(coarse, from->basin);
    Scenery walls;
    coarse_gather_walls(&walls, coarse, &settings->pool);
    fluid_settle(fluid, vector(0, -settings->gravity, 0), NULL, walls.solids, walls.count);
    Vector current = downstream(&coarse->conduit, coarse->conduit.speed);
    for (int i = 0; i < fluid_count(fluid); i++) {
        Vector position = fluid_particle(fluid, i).position;
        fluid_place(fluid, i, position, current);
        swell_count(swell, position, current);
    }
    swell_level_off(swell, coarse->level);
}
