#include "sim/features.h"

#include "base/memory.h"
#include "sim/bodies/set.h"
#include "sim/match.h"
#include "sim/motion.h"
#include "sim/pool_check.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    bool is_needed;
    Feature feature;
    const char *key, *task;
} Need;

static bool refuse(const WorldSettings *settings, const Need *need, unsigned needed, Error *error) {
    char able[256] = "";
    for (int i = 0, used = 0; solver_names[i]; i++)
        if ((solver_at(i)->features & needed) == needed && i != settings->dynamics.solver)
            used += snprintf(able + used, sizeof able - used, "%s%s", used ? ", " : "",
                             solver_names[i]);
    return error_at_key(error, need->key, "the solver %s cannot %s; %s%s",
                        solver_names[settings->dynamics.solver], need->task,
                        *able ? "for this scene, use one of: "
                              : "no solver can do that and all else that this scene asks",
                        able);
}

bool features_check(const WorldSettings *settings, Error *error) {
    const Pool *pool = &settings->pool;
    const Need needs[] = {
        {*settings->initial.height, FEATURE_INITIAL_HEIGHT, "initial.height",
         "start from given heights"},
        {settings->initial.has_block, FEATURE_BLOCK, "initial.block", "start from a block"},
        {settings->container_count > 0, FEATURE_CONTAINERS, "containers", "fill containers"},
        {settings->faucet_count > 0, FEATURE_FAUCETS, "faucets", "take liquid from a faucet"},
        {settings->initial.dry && !settings->initial.has_block && solver_of(settings)->step,
         FEATURE_DRY, "initial.dry", "start with an empty pool"},
        {pool->obstacle_count > 0, FEATURE_WALLS, "pool.obstacles", "go around obstacles"},
        {pool_has_inner_walls(pool), FEATURE_WALLS, "pool.shape", "fill a pool of this shape"},
        {pool_is_open(pool), FEATURE_OPEN, "pool.shape", "do without walls"},
        {has_bed(settings), FEATURE_BED, "pool.bed", "feel the shape of a bed"},
        {settings->has_rain, FEATURE_DISTURBANCES, "rain", "be rained on"},
        {settings->has_paddle, FEATURE_DISTURBANCES, "paddle", "be driven by a paddle"},
        {pool_moves(settings), FEATURE_TILT, settings->motion.shaken ? "pool.shake" : "pool.tilt",
         "slosh in a moving pool"},
        {settings->flow.has_inflow || settings->flow.has_outflow, FEATURE_FLOW,
         settings->flow.has_inflow ? "pool.inflow" : "pool.outflow", "let liquid in or out"},
    };
    unsigned needed = 0;
    for (int i = 0; i < COUNT_OF(needs); i++) needed |= needs[i].is_needed ? needs[i].feature : 0;
    for (int i = 0; i < COUNT_OF(needs); i++)
        if (needs[i].is_needed && !(solver_of(settings)->features & needs[i].feature))
            return refuse(settings, &needs[i], needed, error);
    if (*settings->initial.height && settings->initial.has_block)
        return error_at_key(error, "initial.block",
                            "initial.height gives the start too; remove one of them");
    if (ambient_of(settings) == solver_of(settings))
        return error_at_key(error, "dynamics.ambient", "%s cannot lie under itself",
                            solver_names[settings->dynamics.solver]);
    return true;
}

static const char *why_unused_by_waves(const Solver *solver, const WorldSettings *world,
                                       const char *path) {
    static const struct {
        const char *path;
        unsigned features;
        const char *reason;
    } lacks[] = {
        {"liquid.surface_tension", FEATURE_SURFACE_TENSION, "this solver has no surface tension"},
        {"liquid.viscosity", FEATURE_VISCOSITY, "this solver has no viscosity"},
        {"liquid.density", FEATURE_SURFACE_TENSION | FEATURE_VISCOSITY,
         "this solver's waves are the same at any density"},
        {"dynamics.damping", FEATURE_DAMPING, "this solver's waves never fade"},
        {"pool.roughness", FEATURE_FLOW, "this solver's liquid does not flow"},
    };
    for (int i = 0; i < COUNT_OF(lacks); i++)
        if (!strcmp(path, lacks[i].path) && !(solver->features & lacks[i].features))
            return lacks[i].reason;
    return solver->why_unused ? solver->why_unused(world, path) : NULL;
}

// The solver whose own settings hold the path, or -1.
static int owner_of(const char *path) {
    const char *key = path_inside(path, "dynamics");
    for (int i = 0; key && solver_names[i]; i++)
        if (path_inside(key, solver_names[i])) return i;
    return -1;
}

static const char *why_unused_by_solvers(const WorldSettings *world, const char *path) {
    const Solver *solver = solver_of(world), *ambient = ambient_of(world);
    bool of_liquid = path_inside(path, "liquid");
    if (!solver->step) {
        bool of_waves = path_inside(path, "dynamics") && strcmp(path, "dynamics.solver") != 0;
        of_liquid |= !strcmp(path, "pool.roughness");
        return of_liquid || of_waves ? "the solver none has no liquid" : NULL;
    }
    if (!strcmp(path, "dynamics.matched")) return match_why_unused(world);
    if (match_is_wanted(world) && (of_liquid || !strcmp(path, "dynamics.damping"))) return NULL;
    int owner = owner_of(path);
    if (owner >= 0) {
        if (solver_at(owner) == ambient) return why_unused_by_waves(ambient, world, path);
        bool is_borrowed = solver->borrows && !strcmp(solver->borrows, solver_names[owner]);
        if (owner != world->dynamics.solver && !is_borrowed) return "it belongs to another solver";
        ambient = NULL;
    }
    // Bodies feel these, whatever the waves do.
    if (world->body_count && of_liquid && strcmp(path, "liquid.surface_tension") != 0) return NULL;
    if (ambient && !why_unused_by_waves(ambient, world, path)) return NULL;
    return why_unused_by_waves(solver, world, path);
}

static bool is_random(const Solver *solver, const WorldSettings *world) {
    return solver && solver->is_random && solver->is_random(world);
}

static bool uses_seed(const WorldSettings *world) {
    const Solver *solver = solver_of(world);
    return is_random(solver, world) || (solver->step && is_random(ambient_of(world), world)) ||
           world->has_rain || body_set_uses_seed(world);
}

const char *world_why_unused(const void *settings, const char *path) {
    const WorldSettings *world = settings;
    if (!strcmp(path, "seed")) return uses_seed(world) ? NULL : "nothing in the scene is random";
    const char *pool_key = path_inside(path, "pool");
    const char *reason = pool_key ? pool_why_unused(world, pool_key) : NULL;
    if (reason) return reason;
    if (!strcmp(path, "initial.dry") && (world->initial.has_block || !solver_of(world)->step))
        return "the pool is dry without it";
    char *key;
    const char *container = path_inside(path, "containers"), *faucet = path_inside(path, "faucets");
    if (container || faucet) {
        long item = strtol(container ? container : faucet, &key, 10);
        return container ? container_why_unused(&world->containers[item], key + 1)
                         : faucet_why_unused(&world->faucets[item], key + 1);
    }
    const char *index_and_key = path_inside(path, "objects");
    if (!index_and_key) return why_unused_by_solvers(world, path);
    int index = (int)strtol(index_and_key, &key, 10);
    if (!strcmp(key, ".followed") && !pool_is_open(&world->pool))
        return "the grid moves only in an open pool";
    return body_set_why_unused(world, index, key + 1);
}
