// Khalaf's hybrid: a coarse SPH flow gives a coarse height field, and a fine wave equation adds the
// ripples. Both the two grids and the two timesteps are in whole-number ratios.
#include "math/portable.h"
#include "sim/containers/check.h"
#include "sim/solver.h"
#include "sim/surface/flow/edges.h"
#include "sim/surface/wave_equation/wave_equation.h"
#include "sim/surface/waves.h"
#include "sim/volume/cube.h"
#include "sim/volume/hybrid/droplets.h"

#include <math.h>
#include <string.h>

// Of the particles' surface, in spacings.
static const double USUAL_CELL = 0.55, NARROWEST_CELL = 1.0 / 16;
// A drop that lands digs its own volume for each DIGGING_SPEED of its speed, in a crater this many
// times its own width. None is deeper than STEEPEST radii.
static const double DIGGING_SPEED = 1, CRATER_WIDTHS = 1.5, STEEPEST = 0.3;

enum { MOST_SUBSTEPS = 1000 };

typedef struct {
    size_t coarse, swell, ripples, droplets; // offsets
    int substeps;
    bool is_pumped;
    double least_crater;
    double slope[2]; // at which the liquid would rest
    int added;       // coarse particles, for what faucets gave
    Vector last_landing;
} Hybrid;

// The parts, as they are before their blocks exist.
typedef struct {
    Hybrid hybrid;
    Coarse coarse;
    Swell swell;
    Droplets droplets;
    WorldSettings of_ripples;
    double ripple_rate;
} Parts;

static bool choose_refinement(const WorldSettings *settings, double spacing, int *refinement,
                              Error *error) {
    const HybridSettings *own = &settings->dynamics.hybrid;
    const int *grid = settings->dynamics.grid;
    double cell = largest_cell(settings);
    int least = (int)lesser(ceil(NARROWEST_CELL * spacing / cell), MOST_SUBSTEPS), best = 1;
    double wanted = own->auto_refinement ? USUAL_CELL * spacing / cell : own->refinement;
    for (int ratio = 2; 2 * ratio <= grid[0] && 2 * ratio <= grid[1]; ratio++)
        if (grid[0] % ratio == 0 && grid[1] % ratio == 0 &&
            (best < least || fabs(ratio - wanted) < fabs(best - wanted)))
            best = ratio;
    *refinement = best;
    if (best < least)
        return error_at_key(error, "dynamics.grid",
                            "hybrid needs a whole number of cells to each cell of its particles' "
                            "surface; make %d and %d multiples of one number from %d up",
                            grid[0], grid[1], least);
    if (own->auto_refinement || own->refinement == best) return true;
    return error_at_key(error, "dynamics.hybrid.refinement",
                        "it must divide the grid's %d and %d into two or more, and be at least %d "
                        "for these particles; the nearest that works is %d",
                        grid[0], grid[1], least, best);
}

static void settle_ripples(WorldSettings *of_ripples, const WorldSettings *settings,
                           double spacing) {
    const HybridSettings *own = &settings->dynamics.hybrid;
    double wave_number = PI / spacing;
    *of_ripples = *settings;
    of_ripples->dynamics.wave_equation = (WaveEquationSettings){
        .speed = own->auto_ripple_speed ? wave_frequency(settings, wave_number) / wave_number
                                        : own->ripple_speed};
}

static bool lay_out(Parts *parts, const WorldSettings *settings, SolverPlan *plan, Error *error) {
    const HybridSettings *own = &settings->dynamics.hybrid;
    double spacing, rate, margins[2];
    int refinement;
    SolverPlan of_ripples;
    if (!coarse_spacing(settings, &spacing, error) ||
        !choose_refinement(settings, spacing, &refinement, error))
        return false;
    settle_ripples(&parts->of_ripples, settings, spacing);
    if (!wave_equation_solver.plan(&parts->of_ripples, &of_ripples, error)) return false;
    parts->ripple_rate = of_ripples.least_rate;

    Hybrid *hybrid = &parts->hybrid;
    size_t bytes = sizeof *hybrid;
    hybrid->coarse =
        block_reserve(&bytes, 1, coarse_lay_out(&parts->coarse, settings, spacing, &rate, margins));
    hybrid->swell = block_reserve(
        &bytes, 1, swell_lay_out(&parts->swell, settings, spacing, refinement, margins));
    hybrid->ripples = block_reserve(&bytes, 1, of_ripples.bytes);
    hybrid->droplets = block_reserve(&bytes, 1, droplets_lay_out(&parts->droplets, settings));

    rate = greater(rate, parts->ripple_rate / (own->auto_substeps ? MOST_SUBSTEPS : own->substeps));
    double substeps = own->auto_substeps ? ceil(parts->ripple_rate / rate) : own->substeps;
    int slots = parts->coarse.model.capacity;
    *plan = (SolverPlan){.least_rate = rate,
                         .bytes = bytes,
                         .particle_slots = slots + parts->droplets.capacity,
                         .particle_radius = spacing / 2,
                         .fine_slots = parts->droplets.capacity,
                         .fine_radius = parts->droplets.radius,
                         .step_cost = 300.0 * slots + 10.0 * parts->droplets.capacity +
                                      substeps * of_ripples.step_cost};
    return true;
}

static bool plan(const WorldSettings *settings, SolverPlan *result, Error *error) {
    if (settings->dynamics.matched)
        return error_at_key(error, "dynamics.matched",
                            "hybrid's waves cannot be fitted; set dynamics.hybrid.ripple_speed");
    Parts parts = {0};
    return containers_check_over_pool(settings, error) && lay_out(&parts, settings, result, error);
}

typedef struct {
    Hybrid *hybrid;
    const Basin *basin;
} Impacts;

static void dig_ripples(Hybrid *hybrid, const Basin *basin, const Disturbance *crater,
                        double share) {
    WaveEquation *ripples = block_at(hybrid, hybrid->ripples);
    ripples->level += crater_dig(basin, crater, share, plane_row(ripples, &ripples->height, 0),
                                 ripples->height.stride);
}

// A crater inside a rim, so that a jet, which never stops, digs no pit.
static void make_ring(void *context, Vector place, double speed, double volume) {
    const Impacts *impacts = context;
    Hybrid *hybrid = impacts->hybrid;
    const Pool *pool = impacts->basin->pool;
    if (fabs(place.x) > pool->size[0] / 2 || fabs(place.z) > pool->size[1] / 2 || speed <= 0)
        return;
    hybrid->last_landing = place;
    double width = cube_side(volume);
    Disturbance crater = {.at = {place.x, place.z},
                          .radius = greater(CRATER_WIDTHS * width, hybrid->least_crater)};
    double height =
        wave_equation_solver.sample(block_view(hybrid, hybrid->ripples), impacts->basin, crater.at)
            .height;
    double room = greater(STEEPEST * crater.radius + lesser(height, 0), 0);
    crater.volume = lesser(volume * speed / DIGGING_SPEED, room * PI * squared(crater.radius) / 4);
    dig_ripples(hybrid, impacts->basin, &crater, 1);
    crater.radius *= 1.6;
    dig_ripples(hybrid, impacts->basin, &crater, -1);
}

// The volume that the pool has gained. Whole particles of it join the flow.
static double take_in_jets(Hybrid *hybrid, const Forcing *forcing, const Landings *landings) {
    Droplets *droplets = block_at(hybrid, hybrid->droplets);
    Coarse *coarse = block_at(hybrid, hybrid->coarse);
    if (droplets->faucet_count == 0) return 0;
    droplets_step(droplets, block_view(hybrid, hybrid->swell), forcing, hybrid->slope, landings);
    if (coarse->flows) return 0;
    if (hybrid->is_pumped) return -droplets_flying(droplets) * droplet_volume(droplets);
    double one = cubed(coarse->model.spacing);
    double gained =
        lesser((double)droplets->landed * droplet_volume(droplets), coarse->spare * one);
    if ((hybrid->added + 1) * one <= gained) {
        coarse_add(coarse, hybrid->last_landing);
        hybrid->added++;
    }
    return gained;
}

static void advance_flow(Hybrid *hybrid, const Forcing *forcing) {
    Coarse *coarse = block_at(hybrid, hybrid->coarse);
    Swell *swell = block_at(hybrid, hybrid->swell);
    Landings landings = {make_ring, &(Impacts){hybrid, forcing->basin}};
    if (forcing->slope_change[0] != 0 || forcing->slope_change[1] != 0) coarse_wake(coarse);
    double gained = take_in_jets(hybrid, forcing, &landings);
    coarse_step(coarse, swell, forcing->basin, vector_from(forcing->gravity), hybrid->slope,
                &landings);
    if (!coarse->flows) gained -= coarse->detached_count * cubed(coarse->model.spacing);
    swell_update(swell, forcing->slope_change, forcing->basin,
                 coarse->level + gained / forcing->basin->area);
    for (int axis = 0; axis < 2; axis++) hybrid->slope[axis] += forcing->slope_change[axis];
}

// Before the faucets open.
static void lead_in(Hybrid *hybrid, const WorldSettings *settings, const SolverStart *from) {
    Forcing forcing = {.basin = from->basin, .gravity = {0, -settings->gravity, 0}};
    double seconds = inflow_lead_in(settings) / (settings->flow.inflow.auto_lead_in ? 4 : 1);
    for (int64_t i = 0; i < (int64_t)(seconds / from->timestep); i++)
        advance_flow(hybrid, &forcing);
}

static void start(void *state, const WorldSettings *settings, const SolverStart *from) {
    const HybridSettings *own = &settings->dynamics.hybrid;
    Parts parts = {0};
    lay_out(&parts, settings, &(SolverPlan){0}, &(Error){0});
    Hybrid *hybrid = state;
    *hybrid = parts.hybrid;
    hybrid->substeps =
        own->auto_substeps ? (int)ceil(parts.ripple_rate * from->timestep) : own->substeps;
    hybrid->is_pumped = own->pumped;
    hybrid->least_crater = least_crater_radius(settings);
    Swell *swell = memcpy(block_at(hybrid, hybrid->swell), &parts.swell, sizeof *swell);
    Coarse *coarse = memcpy(block_at(hybrid, hybrid->coarse), &parts.coarse, sizeof *coarse);
    Droplets *droplets =
        memcpy(block_at(hybrid, hybrid->droplets), &parts.droplets, sizeof *droplets);
    swell_start(swell, settings, from);
    coarse_start(coarse, swell, settings, from);
    droplets_start(droplets, settings, from->timestep);
    wave_equation_solver.start(
        block_at(hybrid, hybrid->ripples), &parts.of_ripples,
        &(SolverStart){.basin = from->basin, .timestep = from->timestep / hybrid->substeps});
    lead_in(hybrid, settings, from);
}

// Rain and the paddle make only ripples. An object's wide craters, and its drag, go to the flow.
static void disturb(Hybrid *hybrid, const Forcing *forcing) {
    for (const Disturbance *crater = forcing->disturbances;
         crater < forcing->disturbances + forcing->count; crater++) {
        double taken = 0;
        if (crater->source < MAX_BODIES) {
            taken = swell_disturb(block_at(hybrid, hybrid->swell), forcing->basin, crater);
            coarse_wake(block_at(hybrid, hybrid->coarse));
        }
        dig_ripples(hybrid, forcing->basin, crater, 1 - taken);
    }
}

static void step(void *state, const Forcing *forcing) {
    Hybrid *hybrid = state;
    for (int i = 0; i < hybrid->substeps; i++) {
        wave_equation_solver.step(block_at(hybrid, hybrid->ripples),
                                  &(Forcing){.basin = forcing->basin});
        if (i == (hybrid->substeps - 1) / 2) disturb(hybrid, forcing);
    }
    advance_flow(hybrid, forcing);
}

static void read_heights(const void *state, float rise, float *heights) {
    const Hybrid *hybrid = state;
    wave_equation_solver.read_heights(block_view(hybrid, hybrid->ripples), rise, heights);
    swell_add_to(block_view(hybrid, hybrid->swell), heights);
}

static void read_particles(const void *state, ParticleArrays to) {
    const Hybrid *hybrid = state;
    const Coarse *coarse = block_view(hybrid, hybrid->coarse);
    size_t first = coarse->model.capacity;
    coarse_read(coarse, to);
    droplets_read(block_view(hybrid, hybrid->droplets),
                  (ParticleArrays){to.positions + 3 * first, to.velocities + 3 * first,
                                   to.alive + first, to.covered + first});
}

static LiquidSample sample(const void *state, const Basin *basin, const double at[2]) {
    const Hybrid *hybrid = state;
    LiquidSample sum = swell_sample(block_view(hybrid, hybrid->swell), at);
    LiquidSample ripple =
        wave_equation_solver.sample(block_view(hybrid, hybrid->ripples), basin, at);
    sum.height += ripple.height;
    for (int axis = 0; axis < 2; axis++) sum.slope[axis] += ripple.slope[axis];
    return sum;
}

static size_t workload(const void *state) {
    return coarse_count(block_view(state, ((const Hybrid *)state)->coarse));
}

static const char *why_unused(const WorldSettings *settings, const char *path) {
    bool is_pump = !strcmp(path, "dynamics.hybrid.pumped");
    bool is_of_jets = is_pump || !strcmp(path, "dynamics.hybrid.droplets") ||
                      !strcmp(path, "dynamics.hybrid.spread");
    if (is_of_jets && settings->faucet_count == 0) return "the scene has no faucets";
    return is_pump && settings->flow.has_inflow ? "a stream keeps its level anyway" : NULL;
}

static bool is_random(const WorldSettings *settings) {
    return settings->faucet_count > 0 || settings->dynamics.hybrid.churn > 0;
}

const Solver hybrid_solver = {.unit = "particles",
                              .features = FEATURES_OF_LIQUID | FEATURE_DISTURBANCES |
                                          FEATURE_WALLS | FEATURE_TILT | FEATURE_FLOW |
                                          FEATURE_FAUCETS,
                              .counts_from_resting_slope = true,
                              .plan = plan,
                              .start = start,
                              .step = step,
                              .read_heights = read_heights,
                              .read_particles = read_particles,
                              .sample = sample,
                              .workload = workload,
                              .is_random = is_random,
                              .why_unused = why_unused};
