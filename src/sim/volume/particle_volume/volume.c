#include "sim/volume/particle_volume/volume.h"

#include "base/key_path.h"
#include "sim/surface/waves.h"

static void shape_pool(Volumes *volumes, const float *height) {
    Sheet *sheet = sheet_of(volumes, POOL_VESSEL);
    for (int z = 0; z < sheet->wet.rows; z++)
        for (int x = 0; x < sheet->wet.columns; x++, height++)
            if (plane_row(sheet, &sheet->wet, z)[x] > 0 && fabsf(*height) > 1e-19f)
                plane_row(sheet, &sheet->waves.height, z)[x] = *height;
    sheet->is_still = false;
}

static void start(void *state, const WorldSettings *settings, const SolverStart *from) {
    Volumes *volumes = state;
    const ContainerSet *containers = from->containers;
    volumes_lay_out(volumes, settings, containers->items);
    volumes->container_count = containers->count;
    volumes->faucet_count = settings->faucet_count;
    memcpy(volumes->faucets, settings->faucets, sizeof volumes->faucets);
    volumes->own = settings->dynamics.particle_volume;
    volumes->pool = settings->pool;
    volumes->gravity = settings->gravity;
    volumes->damping = settings->dynamics.damping;
    volumes->diffusion = viscous_damping(settings);
    volumes->timestep = from->timestep;
    volumes->radius = volumes_drop_radius(settings, containers->items);
    volumes->area = from->basin->area;
    memset(volumes->body_vessels, NO_VESSEL, sizeof volumes->body_vessels);

    levels_follow(volumes, containers, 0);
    for (int i = 0; i < containers->count; i++) {
        volumes->vessels[i].volume = containers->items[i].start_volume;
        volumes->vessels[i].outside = containers->items[i].hollow.outside;
    }
    // The still surface is at y = 0, whatever dips into it and whatever shape it starts in.
    Vessel *pool = &volumes->vessels[POOL_VESSEL];
    if (pool->sheet) pool->volume = levels_volume_at(volumes, containers, POOL_VESSEL, 0);
    size_t cells = from->height ? (size_t)from->basin->cells[0] * from->basin->cells[1] : 0;
    for (size_t i = 0; i < cells; i++)
        if (!from->basin->wall_distance || from->basin->wall_distance[i] > 0)
            pool->volume += from->height[i] * from->basin->cell[0] * from->basin->cell[1];
    levels_settle(volumes, containers);
    for (int i = 0; i < MAX_VESSELS; i++) {
        volumes->vessels[i].travel = INFINITY;
        volumes->vessels[i].owed = drop_volume(volumes);
    }
    surfaces_cut(volumes, containers, from->basin);
    if (from->height) shape_pool(volumes, from->height);
}

// Each object displaces liquid and makes waves in the vessel where it was last wet.
static void feel_bodies(Volumes *volumes, const Forcing *forcing) {
    double in_containers = 0;
    for (int i = 0; i < volumes->container_count; i++) volumes->vessels[i].foreign = 0;
    for (int i = 0; i < forcing->bather_count; i++) {
        const Bather *body = &forcing->bathers[i];
        if (body->is_wet)
            volumes->body_vessels[i] = (int8_t)levels_container_at(
                volumes, forcing->containers, vector_from(body->position), body->reach);
        int vessel = (int)volumes->body_vessels[i];
        if (vessel < 0) continue;
        volumes->vessels[vessel].foreign += body->displaced;
        in_containers += body->displaced;
    }
    if (!volumes->has_stepped) volumes->unpooled = in_containers;
    volumes->vessels[POOL_VESSEL].foreign = forcing->displaced - in_containers + volumes->unpooled;
    volumes->rise = forcing->displaced / volumes->area;
}

// Velocities lie half a step back, so digging after the waves have moved centres it in the step.
static void dig_craters(Volumes *volumes, const Forcing *forcing) {
    for (int i = 0; i < forcing->count; i++) {
        const Disturbance *crater = &forcing->disturbances[i];
        int vessel =
            crater->source < MAX_BODIES ? volumes->body_vessels[crater->source] : NO_VESSEL;
        if (vessel < 0) vessel = POOL_VESSEL;
        if (volumes->vessels[vessel].sheet)
            vessel_dig(volumes, vessel, crater->at, crater->radius, crater->volume);
    }
}

static void step(void *state, const Forcing *forcing) {
    Volumes *volumes = state;
    const ContainerSet *containers = forcing->containers;
    levels_follow(volumes, containers, forcing->time);
    feel_bodies(volumes, forcing);
    drops_fall(volumes, containers, forcing->time);
    drops_supply(volumes, containers, forcing->time);
    levels_settle(volumes, containers);
    levels_overflow(volumes, containers);
    levels_settle(volumes, containers);
    surfaces_cut(volumes, containers, forcing->basin);
    surfaces_advance(volumes, containers);
    dig_craters(volumes, forcing);
    volumes->has_stepped = true;
}

// The level already holds the world's `rise`.
static void read_heights(const void *state, float rise, float *heights) {
    (void)rise;
    const Volumes *volumes = state;
    sheet_read(sheet_view(volumes, POOL_VESSEL), (float)volumes->vessels[POOL_VESSEL].level,
               heights);
    surfaces_open_holes(volumes, heights);
}

static void read_particles(const void *state, ParticleArrays to) {
    const Volumes *volumes = state;
    const Droplet *drops = block_view(volumes, volumes->drops);
    for (int slot = 0; slot < volumes->end; slot++) {
        to.alive[slot] = drops[slot].volume > 0;
        vector_to_floats(to.alive[slot] ? drops[slot].place : (Vector){0}, to.positions + 3 * slot);
        vector_to_floats(to.alive[slot] ? drops[slot].velocity : (Vector){0},
                         to.velocities + 3 * slot);
    }
}

static Ledger read_ledger(const Volumes *volumes) {
    double falling = 0, supplied = 0;
    const Droplet *drops = block_view(volumes, volumes->drops);
    for (int slot = 0; slot < volumes->end; slot++) falling += drops[slot].volume;
    for (int i = 0; i < volumes->faucet_count; i++) supplied += volumes->given[i];
    Ledger ledger = {.pool = (float)volumes->vessels[POOL_VESSEL].volume,
                     .falling = (float)falling,
                     .spilled = (float)volumes->spilled,
                     .supplied = (float)supplied};
    for (int i = 0; i < MAX_PUDDLES; i++) {
        const Spill *spill = &volumes->spills[i];
        double height = greater(2 * volumes->radius, spill->volume / volumes->area);
        ledger.puddles[i] = (Puddle){{(float)spill->at[0], (float)spill->at[1]},
                                     (float)sqrt(spill->volume / (PI * height)),
                                     (float)height};
    }
    return ledger;
}

static void read_held(const void *state, Vessels *vessels, float *surfaces, bool *wet) {
    const Volumes *volumes = state;
    int cells = volumes->own.cells;
    vessels->ledger = read_ledger(volumes);
    for (int i = 0; i < volumes->container_count; i++, surfaces += cells * cells) {
        const Vessel *vessel = &volumes->vessels[i];
        const Sheet *sheet = sheet_view(volumes, i);
        vessels->containers[i].host = vessel->host == POOL_VESSEL ? HOST_POOL : vessel->host;
        vessels->containers[i].held =
            (HeldLiquid){(float)vessel->volume,
                         (float)vessel->level,
                         {(float)vessel->middle.x, (float)vessel->middle.z},
                         (float)(cells * sheet->cell[0])};
        vessels->containers[i].is_flooded = vessel->is_flooded;
        sheet_read(sheet, 0, surfaces);
        for (int z = 0; z < cells; z++) {
            const float *row = plane_view(sheet, &sheet->wet, z);
            for (int x = 0; x < cells; x++) *wet++ = row[x] > 0;
        }
    }
}

static LiquidSample sample(const void *state, const Basin *basin, const double at[2]) {
    const Volumes *volumes = state;
    if (!has_full_pool(volumes)) return (LiquidSample){.height = -volumes->pool.depth};
    const Sheet *sheet = sheet_view(volumes, POOL_VESSEL);
    const Plane *height = &sheet->waves.height;
    LiquidSample liquid = basin_sample(basin, plane_view(sheet, height, 0), height->stride, at);
    liquid.height += sheet->lack + volumes->vessels[POOL_VESSEL].level - volumes->rise;
    return liquid;
}

static bool held_level(const void *state, const ContainerSet *containers, const double place[3],
                       double radius, double *level) {
    const Volumes *volumes = state;
    int vessel = levels_container_at(volumes, containers, vector_from(place), radius);
    bool is_wet = vessel >= 0 && volumes->vessels[vessel].volume > 0;
    *level = is_wet ? volumes->vessels[vessel].level : -volumes->pool.depth - radius;
    return vessel >= 0 || !has_full_pool(volumes);
}

static size_t workload(const void *state) {
    size_t cells = 0;
    for (int i = 0; i < MAX_VESSELS; i++)
        if (((const Volumes *)state)->vessels[i].sheet)
            cells += plane_cells(&sheet_view(state, i)->wet);
    return cells;
}

static bool has_given_speed(const WorldSettings *settings) {
    return !settings->dynamics.particle_volume.auto_speed;
}

static const char *why_unused(const WorldSettings *settings, const char *path) {
    const char *key = path_inside(path, "dynamics.particle_volume");
    if (!key)
        return settings->initial.dry && !strcmp(path, "dynamics.grid") ? "the pool is dry" : NULL;
    if (!strcmp(key, "cells")) return settings->container_count ? NULL : "there is no container";
    return strcmp(key, "speed") != 0 && !has_particles(settings) ? "nothing pours" : NULL;
}

static const Solver *variant(const WorldSettings *settings);

#define IN_ANY_POOL(more_features)                                                                 \
    .unit = "cells", .variant = variant, .plan = volumes_plan, .start = start, .step = step,       \
    .read_particles = read_particles, .read_held = read_held, .sample = sample,                    \
    .held_level = held_level, .workload = workload, .has_given_speed = has_given_speed,            \
    .why_unused = why_unused,                                                                      \
    .features = FEATURE_VISCOSITY | FEATURE_DAMPING | FEATURE_WALLS | FEATURE_CONTAINERS |         \
                FEATURE_FAUCETS | FEATURE_DRY | (more_features)

const Solver particle_volume_solver = {IN_ANY_POOL(FEATURE_DISTURBANCES | FEATURE_INITIAL_HEIGHT),
                                       .read_heights = read_heights};

static const Solver *variant(const WorldSettings *settings) {
    static const Solver in_dry_pool = {IN_ANY_POOL(0)};
    return settings->initial.dry ? &in_dry_pool : &particle_volume_solver;
}
