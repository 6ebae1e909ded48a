// What the world asks of a solver.
//
// A solver's state is one zeroed, aligned block without pointers, which the world owns and may copy
// to another processor. In a closed pool a solver keeps its volume, spreading what craters take
// evenly; the world adds the rise that bodies cause.
#pragma once

#include "base/error.h"
#include "sim/forcing.h"

// What a solver can honour. sim/features.c turns the lack of one into a report or a refusal.
typedef enum {
    // Without these, the settings are reported as unused.
    FEATURE_SURFACE_TENSION = 1 << 0,
    FEATURE_VISCOSITY = 1 << 1,
    FEATURE_DAMPING = 1 << 2,
    FEATURES_OF_LIQUID = FEATURE_SURFACE_TENSION | FEATURE_VISCOSITY | FEATURE_DAMPING,

    // Without these, the scene is refused.
    FEATURE_DISTURBANCES = 1 << 3, // from rain and the paddle; bodies just leave no mark
    FEATURE_INITIAL_HEIGHT = 1 << 4,
    FEATURE_BLOCK = 1 << 5, // initial.block
    FEATURE_WALLS = 1 << 6, // Basin's wall_distance
    FEATURE_BED = 1 << 7,   // Basin's bed
    FEATURE_TILT = 1 << 8,  // Forcing's gravity or slope_change
    // Edges that absorb, and Forcing's shift. An ambient solver's waves must instead repeat with
    // the period pool.size.
    FEATURE_OPEN = 1 << 9,
    FEATURE_FLOW = 1 << 10, // pool.inflow and pool.outflow; pool.roughness is only reported
    FEATURE_CONTAINERS = 1 << 11,
    FEATURE_FAUCETS = 1 << 12,
    FEATURE_DRY = 1 << 13, // initial.dry
} Feature;

typedef struct {
    double least_rate;    // steps a second; fewer are refused
    double accurate_rate; // the default, if it is more
    size_t bytes;
    int particle_slots; // in a snapshot
    double particle_radius;
    int fine_slots; // as in Particles
    double fine_radius;
    int held_cells; // as Vessels' `cells`
    // Rough nanoseconds of one step, by which shards are balanced. Leave it 0 if a step is no more
    // than a few passes over `bytes`.
    double step_cost;
} SolverPlan;

// A step_cost, from the nanoseconds that `bench` finds for one cell.
static inline double cost_of_cells(const WorldSettings *settings, double nanoseconds) {
    return nanoseconds * settings->dynamics.grid[0] * settings->dynamics.grid[1];
}

typedef struct {
    const Basin *basin;
    double timestep;
    const float *height;                   // [z][x], or NULL for a still surface
    const struct ContainerSet *containers; // see sim/containers/set.h
    void *bodies;                          // see `touches_bodies`
} SolverStart;

// A solver without `step` has no liquid, and needs none of the other functions.
typedef struct Solver Solver;
struct Solver {
    const char *unit;  // what `workload` counts
    unsigned features; // a sum of Features
    // The easy way for a linear solver to slosh: each step it takes away a ramp of Forcing's
    // slope_change, as it digs a crater, and the world adds the whole ramp back to what it reads.
    bool counts_from_resting_slope;
    // It puts Forcing's `displaced` into the liquid itself, as dry cells need, and gets no rise.
    bool holds_displaced_volume;
    // Its liquid meets the bodies' own surfaces, through `bodies` in SolverStart and Forcing. It
    // starts after them and steps before them, and two-way bodies feel only its loads.
    bool touches_bodies;
    const char *borrows; // the name of another solver whose settings it reads too, or NULL

    // The solver to use in this one's place, for these settings; may be this one. Optional.
    const Solver *(*variant)(const WorldSettings *settings);
    // Refuses what `features` cannot express. Takes microseconds.
    bool (*plan)(const WorldSettings *settings, SolverPlan *plan, Error *error);
    // Refuses initial heights, which no plan sees. Optional.
    bool (*check_heights)(const WorldSettings *settings, const Basin *basin, const float *heights,
                          Error *error);
    void (*start)(void *state, const WorldSettings *settings, const SolverStart *from);
    void (*step)(void *state, const Forcing *forcing);
    // Writes [z][x], raised by `rise`. The world fills in the cells behind inner walls. NULL if
    // the liquid has no height field.
    void (*read_heights)(const void *state, float rise, float *heights);
    // Writes every slot. NULL without particles.
    void (*read_particles)(const void *state, ParticleArrays to);
    // Writes the ledger, and each container's host, liquid and surface. Only with `held_cells`.
    void (*read_held)(const void *state, Vessels *vessels, float *surfaces, bool *wet);
    // For a body that is not in the pool's liquid but in a container's, or in none: true, and the
    // level that it floats on. Optional; with it, Forcing has `bathers`.
    bool (*held_level)(const void *state, const struct ContainerSet *containers,
                       const double place[3], double radius, double *level);
    // For two-way bodies, at a place counted from the grid's middle; see basin_sample.
    LiquidSample (*sample)(const void *state, const Basin *basin, const double at[2]);
    size_t (*workload)(const void *state);
    // Whether its own settings give the waves' speed, so that gravity does not. Optional.
    bool (*has_given_speed)(const WorldSettings *settings);
    // Whether it draws on the seed. Optional.
    bool (*is_random)(const WorldSettings *settings);
    // As in SettingPart, for what else this solver's waves leave out. Optional.
    const char *(*why_unused)(const WorldSettings *settings, const char *path);
};

static inline bool is_always_random(const WorldSettings *settings) {
    (void)settings;
    return true;
}

const Solver *solver_of(const WorldSettings *settings);

// By its index in solver_names, and without regard to its variants.
const Solver *solver_at(int index);

// The solver that lies under the first, or NULL. It gets no disturbances and no initial height.
const Solver *ambient_of(const WorldSettings *settings);
