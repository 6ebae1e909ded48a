// Checks the settings, sizes the particles and lays out the block.
#include "sim/containers/faucet.h"
#include "sim/volume/cube.h"
#include "sim/volume/particle_volume/volume.h"

enum { LEAST_RATE = 120, ACCURATE_RATE = 240 };

static const double MOST_KERNEL_RATE = 1e6; // steps a second

// A container is taken to pour all that it can hold in a second, from thrice its reach.
double volumes_drop_radius(const WorldSettings *settings, const Container *containers) {
    const ParticleVolumeSettings *own = &settings->dynamics.particle_volume;
    if (!own->auto_radius) return own->particle_radius;
    double gravity = settings->gravity, supplied = 0, poured = 0, least = 0;
    for (int i = 0; i < settings->faucet_count; i++) {
        const FaucetSettings *faucet = &settings->faucets[i];
        double climb = faucet_speed(faucet) * faucet_direction(faucet).y;
        double fall = greater(faucet->position[1] + settings->pool.depth, faucet->radius);
        supplied +=
            faucet_rate(faucet) * (climb + sqrt(squared(climb) + 2 * gravity * fall)) / gravity;
        least = greater(least, faucet->radius / 6);
    }
    for (int i = 0; i < settings->container_count; i++) {
        const Hollow *hollow = &containers[i].hollow;
        double share = containers[i].own.guided ? 0.6 : 0.05;
        poured = greater(poured, share * hollow->capacity * sqrt(6 * hollow->reach / gravity));
    }
    double volume = greater((1.25 * supplied + poured) / own->particles, 1e-15);
    return greater(cube_side(volume) / 2, least);
}

static void grid_of(const WorldSettings *settings, const Container *containers, int vessel,
                    int cells[2], double size[2]) {
    for (int axis = 0; axis < 2; axis++) {
        bool is_pool = vessel == POOL_VESSEL;
        cells[axis] =
            is_pool ? settings->dynamics.grid[axis] : settings->dynamics.particle_volume.cells;
        size[axis] = is_pool ? settings->pool.size[axis] : 2 * containers[vessel].hollow.reach;
    }
}

static bool has_vessel(const WorldSettings *settings, int vessel) {
    return vessel == POOL_VESSEL ? !settings->initial.dry : vessel < settings->container_count;
}

size_t volumes_lay_out(Volumes *volumes, const WorldSettings *settings,
                       const Container *containers) {
    size_t bytes = sizeof(Volumes);
    size_t slots = has_particles(settings) ? settings->dynamics.particle_volume.particles : 0;
    size_t drops = block_reserve(&bytes, slots, sizeof(Droplet));
    size_t free_slots = block_reserve(&bytes, slots, sizeof(int));
    for (int i = 0; i < MAX_VESSELS; i++) {
        if (!has_vessel(settings, i)) continue;
        int cells[2];
        double size[2];
        grid_of(settings, containers, i, cells, size);
        bool is_cut = settings->container_count > 0 || pool_has_inner_walls(&settings->pool);
        size_t sheet = block_reserve(&bytes, 1, sheet_lay_out(NULL, cells, size, is_cut));
        if (!volumes) continue;
        volumes->vessels[i].sheet = sheet;
        sheet_lay_out(sheet_of(volumes, i), cells, size, is_cut);
    }
    if (!volumes) return bytes;
    volumes->drops = drops;
    volumes->free_slots = free_slots;
    volumes->free_count = (int)slots;
    for (size_t i = 0; i < slots; i++)
        ((int *)block_at(volumes, free_slots))[i] = (int)(slots - 1 - i);
    return bytes;
}

static bool check_convex(const Container *container, Error *error) {
    int dent = hollow_first_dent(&container->hollow);
    if (dent < 0) return true;
    const double *point = container->hollow.inside.points[dent];
    error_describe(error, "",
                   "the container is concave at the radius %g m, %g m above its floor, and the "
                   "solver particle_volume holds liquid only in convex ones; let the sides bulge "
                   "outwards all the way up, or use the solver sph",
                   point[0], point[1] - container->own.wall);
    return container_refuse(&container->own, "profile", error);
}

// Liquid leaves only in whole particles, so one that outgrew its outlet would seldom fall.
static bool check_radius(const WorldSettings *settings, const Container *containers, Error *error) {
    const ParticleVolumeSettings *own = &settings->dynamics.particle_volume;
    double most = INFINITY;
    for (int i = 0; i < settings->faucet_count; i++)
        most = lesser(most, 2 * settings->faucets[i].radius);
    for (int i = 0; i < settings->container_count; i++)
        most = lesser(most, containers[i].hollow.reach / 2);
    return own->auto_radius || own->particle_radius <= most ||
           error_at_key(error, "dynamics.particle_volume.particle_radius",
                        "particles of radius %g m are too large for the scene's faucets and "
                        "containers; use auto, or less than %.2g",
                        own->particle_radius, most);
}

// Adds a vessel's waves to the nanoseconds that a second takes.
static bool plan_waves(const WorldSettings *settings, const Container *containers, int vessel,
                       double *cost, Error *error) {
    int cells[2];
    double size[2];
    grid_of(settings, containers, vessel, cells, size);
    double side = greater(size[0], size[1]);
    double speed =
        surfaces_wave_speed(&settings->dynamics.particle_volume, settings->gravity, PI / side,
                            vessel == POOL_VESSEL ? settings->pool.depth : side);
    double rate = speed / sheet_stride(cells, size);
    *cost += 0.3 * rate * cells[0] * cells[1];
    return rate <= MOST_KERNEL_RATE ||
           error_at_key(
               error, vessel == POOL_VESSEL ? "dynamics.grid" : "dynamics.particle_volume.cells",
               "waves at %.3g m/s on cells of %g m would need %.3g steps a second, and the "
               "limit is %g; use fewer cells",
               speed, size[0] / cells[0], rate, MOST_KERNEL_RATE);
}

bool volumes_plan(const WorldSettings *settings, SolverPlan *result, Error *error) {
    const ParticleVolumeSettings *own = &settings->dynamics.particle_volume;
    Container containers[MAX_CONTAINERS];
    for (int i = 0; i < settings->container_count; i++)
        if (!container_build(&containers[i], settings, i, error) ||
            !check_convex(&containers[i], error))
            return false;
    if (!check_radius(settings, containers, error)) return false;
    if (settings->initial.dry && settings->dynamics.ambient)
        return error_at_key(error, "dynamics.ambient",
                            "a dry pool has no surface for ambient waves");
    int slots = has_particles(settings) ? own->particles : 0;
    double cost = 10.0 * slots * ACCURATE_RATE;
    for (int i = 0; i < MAX_VESSELS; i++)
        if (has_vessel(settings, i) && !plan_waves(settings, containers, i, &cost, error))
            return false;
    *result = (SolverPlan){.least_rate = LEAST_RATE,
                           .accurate_rate = ACCURATE_RATE,
                           .bytes = volumes_lay_out(NULL, settings, containers),
                           .particle_slots = slots,
                           .particle_radius = volumes_drop_radius(settings, containers),
                           .held_cells = own->cells,
                           .step_cost = cost / ACCURATE_RATE};
    return true;
}
