#include "sim/volume/sph/fill.h"

#include "math/random.h"

enum { PROBES = 16 };

// Room that initial.height may take above the still surface, on average, as a share of the depth.
static const double HEIGHT_ALLOWANCE = 0.5;
static const double HIGHEST_START = 10; // in depths, anywhere
// Of a spacing. A lattice that kept its order through the settling would lose it later.
static const double JITTER = 0.8;

typedef struct {
    Vector low, high;
} Region;

static bool is_full(const WorldSettings *settings) {
    return !settings->initial.has_block && !settings->initial.dry;
}

static Region pool_region(const Pool *pool, double top) {
    return (Region){vector(-pool->size[0] / 2, -pool->depth, -pool->size[1] / 2),
                    vector(pool->size[0] / 2, top, pool->size[1] / 2)};
}

static Region block_region(const WorldSettings *settings) {
    Region pool = pool_region(&settings->pool, INFINITY);
    return (Region){each_greater(vector_from(settings->initial.block.min), pool.low),
                    each_lesser(vector_from(settings->initial.block.max), pool.high)};
}

// Whether the block is no more than a still pool of another depth.
static bool block_lies_still(const WorldSettings *settings) {
    Region block = block_region(settings), pool = pool_region(&settings->pool, block.high.y);
    return magnitude(minus(block.low, pool.low)) + magnitude(minus(block.high, pool.high)) <
           1e-6 * settings->pool.depth;
}

static Region container_region(const Container *container, const ContainerMotion *motion) {
    Region region;
    for (int axis = 0; axis < 3; axis++) {
        Vector way = {0};
        way.at[axis] = 1;
        region.high.at[axis] = hull_extreme(&container->hollow.inside, motion, way).at[axis];
        region.low.at[axis] =
            hull_extreme(&container->hollow.inside, motion, scaled(way, -1)).at[axis];
    }
    region.high.y = container_level(container, motion, container->start_volume);
    return region;
}

// Whole numbers of particles span x and z, and the layers are as far apart as the volume needs.
typedef struct {
    Vector counts, pitch;
} Lattice;

static Lattice lattice_over(Region region, double spacing) {
    Vector size = minus(region.high, region.low);
    Lattice lattice;
    for (int axis = 0; axis < 3; axis += 2) {
        lattice.counts.at[axis] = greater(floor(size.at[axis] / spacing + 0.5), 1);
        lattice.pitch.at[axis] = size.at[axis] / lattice.counts.at[axis];
    }
    lattice.pitch.y = cubed(spacing) / (lattice.pitch.x * lattice.pitch.z);
    lattice.counts.y = ceil(size.y / lattice.pitch.y - 1e-6);
    return lattice;
}

// The share of a region that lies within the pool's walls.
static double wet_share(const Pool *pool, Region region) {
    if (!pool_has_inner_walls(pool)) return 1;
    int wet = 0;
    for (int z = 0; z < PROBES; z++)
        for (int x = 0; x < PROBES; x++) {
            Vector share = vector((x + 0.5) / PROBES, 0, (z + 0.5) / PROBES);
            Vector at = plus(region.low, each_times(minus(region.high, region.low), share));
            wet += pool_wall(pool, (double[]){at.x, at.z}).distance > 0;
        }
    return (double)wet / (PROBES * PROBES);
}

static bool check_block(const WorldSettings *settings, double spacing, Error *error) {
    const double *low = settings->initial.block.min, *high = settings->initial.block.max;
    Region pool = pool_region(&settings->pool, INFINITY);
    for (int axis = 0; axis < 3; axis++) {
        double slack = 1e-6 * settings->pool.depth;
        bool is_under = low[axis] < pool.low.at[axis] - slack;
        if (low[axis] >= high[axis])
            return error_at_key(error, "initial.block",
                                "along %c, min is %g and max is %g, so the block holds no liquid",
                                "xyz"[axis], low[axis], high[axis]);
        if (is_under || high[axis] > pool.high.at[axis] + slack)
            return error_at_key(error, is_under ? "initial.block.min" : "initial.block.max",
                                "the block reaches %c = %g, so liquid would start inside the "
                                "pool's %s at %c = %g; move the block, or make the pool larger",
                                "xyz"[axis], (is_under ? low : high)[axis],
                                axis == 1 ? "floor" : "wall", "xyz"[axis],
                                (is_under ? pool.low : pool.high).at[axis]);
        if (high[axis] - low[axis] < spacing * (1 - 1e-6))
            return error_at_key(error, "initial.block",
                                "along %c the block is %g m, and one particle is %g m; use a "
                                "smaller particle_radius",
                                "xyz"[axis], high[axis] - low[axis], spacing);
    }
    if (wet_share(&settings->pool, block_region(settings)) > 0) return true;
    return error_at_key(error, "initial.block",
                        "the liquid would start inside a wall or an obstacle; move the block");
}

static void plan_region(FillPlan *plan, Region region, double volume, double spacing) {
    Vector size = minus(region.high, region.low);
    plan->volume += volume;
    plan->top = greater(plan->top, region.high.y);
    plan->depth = greater(plan->depth, size.y);
    plan->thinnest = -largest_part(scaled(size, -1));
    if (spacing == 0) return;
    // A layer more for rounding, and for a shape that is not a box a margin all round.
    Vector counts = lattice_over(region, spacing).counts;
    double box = counts.x * counts.y * counts.z,
           sides = counts.x * counts.z + 2 * counts.y * (counts.x + counts.z);
    plan->slots += lesser(box, ceil(1.15 * volume / cubed(spacing)) + sides);
}

static double volume_in_pool(const Pool *pool, Region region) {
    Vector size = minus(region.high, region.low);
    return size.x * size.y * size.z * wet_share(pool, region);
}

bool fill_plan(const WorldSettings *settings, double spacing, FillPlan *plan, Error *error) {
    const Pool *pool = &settings->pool;
    *plan = (FillPlan){.top = -pool->depth, .thinnest = INFINITY};
    if (settings->initial.has_block) {
        if (!check_block(settings, spacing, error)) return false;
        plan_region(plan, block_region(settings), volume_in_pool(pool, block_region(settings)),
                    spacing);
        if (!block_lies_still(settings)) plan->fall = plan->top + pool->depth;
    } else if (is_full(settings)) {
        Region region =
            pool_region(pool, *settings->initial.height ? HEIGHT_ALLOWANCE * pool->depth : 0);
        plan_region(plan, region, volume_in_pool(pool, region), spacing);
        plan->volume = volume_in_pool(pool, pool_region(pool, 0));
        plan->thinnest = lesser(plan->thinnest, pool->depth);
        if (plan->thinnest < spacing * (1 - 1e-6))
            return error_at_key(error, "pool",
                                "the pool is %g m at its least, and one particle is %g m across; "
                                "use a smaller particle_radius",
                                plan->thinnest, spacing);
    }
    for (int i = 0; i < settings->container_count; i++) {
        Container container;
        if (!container_build(&container, settings, i, error)) return false;
        if (container.start_volume == 0) continue;
        ContainerMotion motion = container_pose(&container, 0);
        Region region = container_region(&container, &motion);
        plan->volume += container.start_volume;
        plan->top = greater(plan->top, region.high.y);
        plan->depth = greater(plan->depth, region.high.y - region.low.y);
        if (spacing > 0) plan->slots += ceil(container.start_volume / cubed(spacing));
    }
    return true;
}

bool fill_check_heights(const WorldSettings *settings, const Basin *basin, const float *heights,
                        Error *error) {
    double depth = settings->pool.depth, sum = 0, count = 0, highest = 0;
    for (int z = 0; z < basin->cells[1]; z++)
        for (int x = 0; x < basin->cells[0]; x++) {
            if (!basin_is_liquid(basin, x, z)) continue;
            double height = greater(heights[(size_t)z * basin->cells[0] + x], -depth);
            highest = greater(highest, height);
            sum += height;
            count++;
        }
    if (sum <= HEIGHT_ALLOWANCE * depth * count && highest <= HIGHEST_START * depth) return true;
    return error_at_key(
        error, "initial.height",
        "the heights average %.3g m and reach %.3g m, and in a pool this deep sph has "
        "particles for %g and %g m; count them from the still surface, or raise pool.depth",
        sum / count, highest, HEIGHT_ALLOWANCE * depth, HIGHEST_START * depth);
}

typedef struct {
    Fluid *fluid;
    const SolverStart *from;
    const Scenery *scenery;
    double spacing;
    uint64_t stream, draws;
} Filler;

static double draw(Filler *filler) {
    return random_uniform(filler->stream, filler->draws++);
}

static LiquidSample start_surface(const SolverStart *from, Vector place) {
    return basin_sample(from->basin, from->height, from->basin->cells[0],
                        (double[]){place.x, place.z});
}

// Under this, the given surface is level.
static Vector uphill(const void *from, Vector place) {
    LiquidSample surface = start_surface(from, place);
    return vector(clamped(surface.slope[0], -1, 1), 0, clamped(surface.slope[1], -1, 1));
}

static Vector site_of(const Lattice *lattice, Region region, int index) {
    int across = (int)lattice->counts.x, along = (int)lattice->counts.z;
    int x = index % across, z = index / across % along, y = index / across / along;
    return plus(region.low, each_times(vector(x + 0.5, y + 0.5, z + 0.5), lattice->pitch));
}

static void add_loosely(Filler *filler, Vector site, bool settles) {
    // Never so far that it could cross a thin wall.
    double range = lesser(JITTER * filler->spacing, scenery_distance(filler->scenery, site));
    for (int axis = 0; settles && axis < 3; axis++) site.at[axis] += range * (draw(filler) - 0.5);
    fluid_add(filler->fluid, site, (Vector){0});
}

// Containers have liquid of their own, or none. But a region that is no wider than one is meant
// to be in it.
static double own_liquid_top(const Filler *filler, const Container *container,
                             const ContainerMotion *motion, Region region) {
    Region hollow = container_region(container, motion);
    Vector beyond = each_greater(minus(hollow.low, region.low), minus(region.high, hollow.high));
    if (greater(beyond.x, beyond.z) > container->own.wall + filler->spacing) return INFINITY;
    return container->start_volume > 0 ? hollow.high.y + filler->spacing / 2 : -INFINITY;
}

static bool is_free(const Filler *filler, const ContainerMotion *motions, const double *tops,
                    Vector site) {
    const ContainerSet *containers = filler->from->containers;
    for (int i = 0; i < containers->count; i++)
        if (site.y < tops[i] && container_encloses(&containers->items[i], &motions[i], site))
            return false;
    return scenery_distance(filler->scenery, site) > 0;
}

// A layer that the surface cuts is filled in part if it will settle, so that the volume is right.
static void fill_region(Filler *filler, Region region, const ContainerMotion *motions,
                        bool settles) {
    const SolverStart *from = filler->from;
    size_t cells = from->height ? (size_t)from->basin->cells[0] * from->basin->cells[1] : 0;
    for (size_t i = 0; i < cells; i++)
        region.high.y = greater(region.high.y,
                                lesser(from->height[i], HIGHEST_START * from->basin->pool->depth));
    Lattice lattice = lattice_over(region, filler->spacing);
    double owed = 0.5, tops[MAX_CONTAINERS];
    for (int i = 0; i < from->containers->count; i++)
        tops[i] = own_liquid_top(filler, &from->containers->items[i], &motions[i], region);
    for (int i = 0; i < lattice.counts.x * lattice.counts.y * lattice.counts.z; i++) {
        Vector site = site_of(&lattice, region, i);
        double top = from->height ? start_surface(from, site).height : region.high.y;
        double share = clamped((top - site.y) / lattice.pitch.y + 0.5, 0, 1);
        if (share == 0 || !is_free(filler, motions, tops, site)) continue;
        owed = settles ? owed + share : share + 0.5;
        if (owed < 1) continue;
        owed -= 1;
        add_loosely(filler, site, settles);
    }
}

// From the bottom up, until it has its volume.
static void fill_container(Filler *filler, const Container *container,
                           const ContainerMotion *motion) {
    Region region = container_region(container, motion);
    region.high.y = hull_extreme(&container->hollow.inside, motion, vector(0, 1, 0)).y;
    Lattice lattice = lattice_over(region, filler->spacing);
    double wanted = floor(container->start_volume / cubed(filler->spacing) + 0.5);
    for (int i = 0; wanted > 0 && i < lattice.counts.x * lattice.counts.y * lattice.counts.z; i++) {
        Vector site = site_of(&lattice, region, i);
        if (!container_encloses(container, motion, site) ||
            scenery_distance(filler->scenery, site) <= 0)
            continue;
        add_loosely(filler, site, true);
        wanted--;
    }
}

typedef struct {
    const SolverStart *from;
    double gravity;
} Slant;

static Vector slant_at(const void *context, Vector place) {
    const Slant *slant = context;
    return scaled(uphill(slant->from, place), slant->gravity);
}

void fill_start(Fluid *fluid, const WorldSettings *settings, const SolverStart *from,
                Scenery *scenery, double spacing) {
    Filler filler = {fluid, from, scenery, spacing, .stream = random_stream(0, "fill")};
    ContainerMotion motions[MAX_CONTAINERS];
    for (int i = 0; i < from->containers->count; i++) {
        const Container *container = &from->containers->items[i];
        motions[i] = container_pose(container, 0);
        if (container->start_volume > 0) fill_container(&filler, container, &motions[i]);
    }
    bool has_block = settings->initial.has_block,
         collapses = has_block && !block_lies_still(settings);
    if (is_full(settings) || (has_block && !collapses))
        fill_region(&filler, has_block ? block_region(settings) : pool_region(&settings->pool, 0),
                    motions, true);
    FluidField field = {slant_at, &(Slant){from, settings->gravity}};
    fluid_settle(fluid, vector(0, -settings->gravity, 0), from->height ? &field : NULL,
                 scenery->solids, scenery->count);
    if (!collapses) return;
    fill_region(&filler, block_region(settings), motions, false);
    fluid_relax(fluid, scenery->solids, scenery->count);
}
