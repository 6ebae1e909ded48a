// Everything that changes how a scene moves, in SI units. Equal bytes mean the same simulation.
#pragma once

#include "base/setting.h"
#include "sim/bodies/settings.h"
#include "sim/containers/settings.h"
#include "sim/match_result.h"
#include "sim/pool_settings.h"
#include "sim/registry.h"
#include "sim/surface/flow/settings.h"
#include "snapshot/recording.h"
#include "snapshot/snapshot.h"

enum { MAX_STEPS_PER_SECOND = 1000000, MAX_PATHS = MAX_BODIES + MAX_CONTAINERS };

typedef struct {
    double density, viscosity, surface_tension;
} Liquid;

typedef struct {
    int solver;  // an index into solver_names
    int ambient; // an index into ambient_names
    int grid[2]; // x, z
    int steps_per_second;
    bool auto_steps, matched;
    double damping;
#define SOLVER_WITH(name, type, summary) type name;
#include "sim/registry.def"
} Dynamics;

typedef struct {
    char height[SETTING_PATH_SIZE];
    struct {
        double min[3], max[3];
    } block;
    bool has_block, dry;
} Initial;

typedef struct {
    int seed;
    int fps;
    double gravity;
    Pool pool;
    Bed bed;
    FlowSettings flow;
    PoolMotion motion;
    Rain rain;
    Paddle paddle;
    bool has_rain, has_paddle;
    Liquid liquid;
    Dynamics dynamics;
    Matching match; // whoever reads the settings fills this in, from match_fit
    Initial initial;
    int body_count;
    BodySettings bodies[MAX_BODIES];
    int container_count, faucet_count;
    ContainerSettings containers[MAX_CONTAINERS];
    FaucetSettings faucets[MAX_FAUCETS];
} WorldSettings;

// What the files that the settings name hold. The caller owns it all.
typedef struct {
    float *height;                    // initial.height as [z][x] on the grid, or NULL
    float *bed;                       // pool.bed.file likewise, as heights above the floor
    struct Shell *meshes[MAX_BODIES]; // objects.*.mesh, as shell_fit leaves it
    Recording *recordings[MAX_PATHS]; // as sim/recordings.h orders them
} WorldInputs;

extern const SettingPart world_part;

// In the same order, and both end with NULL. A summary is one sentence.
extern const char *const solver_names[];
extern const char *const solver_summaries[];

// "none", then the solvers that can lie under another. Ends with NULL.
extern const char *const ambient_names[];
