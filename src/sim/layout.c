#include "sim/layout.h"

#include "math/portable.h"
#include "sim/block.h"
#include "sim/containers/check.h"
#include "sim/features.h"
#include "sim/match.h"
#include "sim/motion.h"
#include "sim/pool_check.h"
#include "sim/sources.h"
#include "sim/surface/waves.h"

#include <math.h>

enum { MAX_CELL_ASPECT = 32 };

static const double NANOSECONDS_A_BYTE = 0.2; // of a step, for a solver that states no cost

size_t cell_count(const WorldSettings *settings) {
    if (!solver_of(settings)->read_heights) return 0;
    return (size_t)settings->dynamics.grid[0] * settings->dynamics.grid[1];
}

static bool check_cells(const WorldSettings *settings, Error *error) {
    if (!cell_count(settings) && !*settings->initial.height) return true;
    if (largest_cell(settings) <= MAX_CELL_ASPECT * smallest_cell(settings)) return true;
    return error_at_key(error, "dynamics.grid",
                        "the cells would be %g by %g m, and one side may be at most %d times the "
                        "other; make dynamics.grid closer in shape to pool.size",
                        cell_size(settings, 0), cell_size(settings, 1), MAX_CELL_ASPECT);
}

// In steps a second.
typedef struct {
    double least, accurate;
} Rates;

static bool choose_rate(const WorldSettings *settings, Rates rates, int *rate, Error *error) {
    const char *key = "dynamics.steps_per_second";
    int fps = settings->fps, asked = settings->dynamics.steps_per_second;
    int most = MAX_STEPS_PER_SECOND / fps * fps;
    if (!(rates.least <= most))
        return error_at_key(error, "dynamics.grid",
                            "cells of %g m would need %.3g steps a second with this liquid and "
                            "damping, and the limit is %d; use fewer cells",
                            smallest_cell(settings), rates.least, MAX_STEPS_PER_SECOND);
    int least = fps * (int)greater(ceil(rates.least / fps), 1);
    int accurate = (int)clamped(fps * ceil(rates.accurate / fps), least, most);
    *rate = settings->dynamics.auto_steps || !solver_of(settings)->step ? accurate : asked;
    if (*rate < least)
        return error_at_key(error, key,
                            "%d steps a second would be unstable or inaccurate for %s here; the "
                            "nearest that works is %d",
                            asked, solver_names[settings->dynamics.solver], least);
    int nearest = (asked + fps / 2) / fps * fps;
    if (*rate % fps)
        return error_at_key(error, key,
                            "%d is not a multiple of output.fps, %d; the nearest that works is %d",
                            asked, fps, nearest < most ? nearest : most);
    return true;
}

static size_t reserve_grid(size_t *bytes, const WorldSettings *settings, bool is_needed) {
    size_t cells = is_needed ? cell_count(settings) : 0;
    return cells ? block_reserve(bytes, cells, sizeof(float)) : 0;
}

static Particles reserve_particles(size_t *bytes, const SolverPlan *plan) {
    size_t slots = plan->particle_slots;
    Particles particles = {.capacity = plan->particle_slots,
                           .radius = (float)plan->particle_radius,
                           .fine_slots = plan->fine_slots,
                           .fine_radius = (float)plan->fine_radius};
    particles.positions = (uint32_t)block_reserve(bytes, slots, sizeof(float[3]));
    particles.velocities = (uint32_t)block_reserve(bytes, slots, sizeof(float[3]));
    particles.alive = (uint32_t)block_reserve(bytes, slots, sizeof(bool));
    particles.covered = (uint32_t)block_reserve(bytes, slots, sizeof(bool));
    return particles;
}

// Raises the rates to what the solver needs.
static bool reserve_solver(const Solver *solver, const WorldSettings *settings, Layout *layout,
                           size_t *offset, Rates *rates, Error *error) {
    SolverPlan plan = {0};
    if (!solver->plan(settings, &plan, error)) return false;
    *offset = block_reserve(&layout->bytes, 1, plan.bytes);
    layout->step_cost +=
        plan.step_cost > 0 ? plan.step_cost : NANOSECONDS_A_BYTE * (double)plan.bytes;
    if (plan.particle_slots) layout->particles = reserve_particles(&layout->snapshot_bytes, &plan);
    if (plan.held_cells) {
        size_t cells = (size_t)plan.held_cells * plan.held_cells * settings->container_count;
        layout->held_cells = plan.held_cells;
        layout->held_surfaces = block_reserve(&layout->snapshot_bytes, cells, sizeof(float));
        layout->held_wet = block_reserve(&layout->snapshot_bytes, cells, sizeof(bool));
    }
    rates->least = greater(rates->least, plan.least_rate);
    rates->accurate = greater(rates->accurate, plan.accurate_rate);
    return true;
}

static bool reserve_liquid(const WorldSettings *settings, Layout *layout, Rates *rates,
                           Error *error) {
    const Solver *ambient = ambient_of(settings);
    WorldSettings room;
    const WorldSettings *tuned = match_tune(settings, &room);
    if (!check_cells(settings, error) ||
        !reserve_solver(solver_of(settings), tuned, layout, &layout->solver, rates, error))
        return false;
    if (ambient && !reserve_solver(ambient, settings, layout, &layout->ambient, rates, error))
        return false;
    SourcesPlan sources;
    if (!sources_plan(settings, &sources, error)) return false;
    layout->disturbance_capacity += sources.most_disturbances;
    rates->least = greater(rates->least, sources.least_rate);
    if (settings->motion.shaken)
        rates->least = greater(rates->least, rhythm_least_rate(&settings->motion.shake.rhythm));
    bool has_walls = pool_has_inner_walls(&settings->pool), is_open = pool_is_open(&settings->pool);
    layout->wall_distance = reserve_grid(&layout->bytes, settings, has_walls);
    layout->scratch = reserve_grid(&layout->bytes, settings, ambient && !is_open);
    layout->fields[0] = reserve_grid(&layout->snapshot_bytes, settings, true);
    layout->fields[1] = reserve_grid(&layout->snapshot_bytes, settings, ambient && is_open);
    layout->bed = reserve_grid(&layout->snapshot_bytes, settings, has_bed(settings));
    return true;
}

bool layout_plan(const WorldSettings *settings, size_t head_bytes, Layout *layout, Error *error) {
    BodySetPlan bodies;
    if (!features_check(settings, error) || !pool_check(settings, error) ||
        !motion_check(settings, error) || !containers_check(settings, error) ||
        !body_set_plan(settings, &bodies, error))
        return false;
    *layout = (Layout){.bytes = head_bytes,
                       .snapshot_bytes = memory_round_up(sizeof(Snapshot)),
                       .event_capacity = bodies.most_events,
                       .disturbance_capacity = bodies.most_disturbances};
    Rates rates = {.least = bodies.least_rate};
    if (solver_of(settings)->step && !reserve_liquid(settings, layout, &rates, error)) return false;

    layout->skins = block_reserve(&layout->snapshot_bytes, 1, bodies.skin_bytes);
    size_t event_bytes = sizeof(EventList) + layout->event_capacity * sizeof(Event);
    size_t disturbance_bytes =
        sizeof(DisturbanceList) + layout->disturbance_capacity * sizeof(Disturbance);
    layout->events = block_reserve(&layout->bytes, 1, event_bytes);
    layout->disturbances = block_reserve(&layout->bytes, 1, disturbance_bytes);
    layout->bodies = block_reserve(&layout->bytes, 1, bodies.bytes);
    layout->containers = block_reserve(&layout->bytes, 1, container_set_bytes(settings));
    layout->snapshot = block_reserve(&layout->bytes, 1, layout->snapshot_bytes);
    if (!choose_rate(settings, rates, &layout->steps_per_second, error)) return false;
    layout->cost = bodies.cost + layout->step_cost * layout->steps_per_second;
    return true;
}
