// Liquid over a bed, as a level in each cell and a flow through each face. shallow_water and pipes
// differ only in the sweep that steps it, and in how short a step must be.
//
// Levels are kept, not depths, so a lake at rest is exactly still over any bed. A dry cell's level
// is its bed, and a wall is a very high bed. An open side has a margin of cells beyond it, which
// are set before each sweep, so the sweeps know of no boundary but walls.
#pragma once

#include "sim/solver.h"
#include "sim/surface/plane.h"

enum { STREAM_MARGIN = 2, STREAM_GUARD_ROWS = 6, STREAM_RING_ROWS = 68 };

#define WALL_HEIGHT 1e6f
#define MOST_CELLS_A_STEP 0.75f

typedef enum {
    STREAM_SHALLOW_WATER, // a flow is a speed, in cells a sweep
    STREAM_PIPES          // a flow is a flux: the depth that crosses in a sweep
} StreamModel;

// Lengths are in metres, and the unit of time is a sweep.
typedef struct {
    float cell[2];
    float fineness[2]; // the smallest cell squared, over this axis's
    float pull[2];     // gravity, over the cell squared
    float lean[2];     // how far a tilted floor falls in a cell
    float deepest;     // for which waves are stable; or the height of a pipe
    float film;        // liquid no deeper than this does not flow
    float damping;     // 1 + its rate
    float creep;       // three times the kinematic viscosity
    float roughness;
    float shear;                     // kinematic viscosity, over the smallest cell squared
    float bore;                      // bulk viscosity in a bore, in the same unit
    float most_bulk, bulk_per_depth; // the stable limit on that, and how it falls with depth
} StreamLaws;

// The head of a block without pointers.
typedef struct {
    StreamModel model;
    int cells[2], width;   // with the margins; `width` is in whole vectors
    int grid[2], first[2]; // the pool's own cells, and where they begin
    Plane level, bed;
    Plane flow[2];         // towards +x and +z, through the face before each cell
    Plane rings;           // the sweep's scratch
    size_t crater;         // offset of a float a pool cell, all 0 between uses
    size_t edge_means[2];  // offsets of a float a cell: the inflow's level and the outflow's flow
    FlowSettings settings; // with no auto left
    double cell[2], depth, density, viscosity, damping; // the viscosity is kinematic
    double gravity[3];
    double timestep; // the world's
    int sweeps;      // in one timestep
    int64_t sweeps_done;
    StreamLaws laws;
    // Flat liquid that does not flow stays so. A sweep only rounds its level, and once is enough.
    bool is_flat, is_rounded;
    bool leaves_craters; // to another model, and takes only the impulse of a disturbance
    double displaced;    // as in Forcing
    double owed;         // volume that is yet to be spread evenly
    double wet_area;     // over which it last was
} Stream;

static inline float *stream_row(Stream *stream, const Plane *plane, int z) {
    return plane_row(stream, plane, z + STREAM_GUARD_ROWS);
}

// Where one of the pool's own cells is, in floats from the start of any plane.
static inline ptrdiff_t stream_index(const Stream *stream, int x, int z) {
    return (ptrdiff_t)(z + stream->first[1] + STREAM_GUARD_ROWS) * stream->level.stride + x +
           stream->first[0];
}

static inline ptrdiff_t stream_stride(const Stream *stream, int axis) {
    return axis ? stream->level.stride : 1;
}

static inline double sweep_time(const Stream *stream) {
    return stream->timestep / stream->sweeps;
}

// The flow that carries this depth at one cell a sweep.
static inline double unit_flow(const Stream *stream, double depth) {
    return stream->model == STREAM_PIPES ? depth : 1;
}

// As in Solver. A timestep that is longer than the plan's is divided into several sweeps.
enum {
    STREAM_FEATURES = FEATURE_VISCOSITY | FEATURE_DAMPING | FEATURE_DISTURBANCES |
                      FEATURE_INITIAL_HEIGHT | FEATURE_BLOCK | FEATURE_WALLS | FEATURE_BED |
                      FEATURE_TILT | FEATURE_FLOW
};
bool stream_plan(StreamModel model, const WorldSettings *settings, SolverPlan *plan, Error *error);
void stream_start(StreamModel model, Stream *stream, const WorldSettings *settings,
                  const SolverStart *from);
bool stream_starts_flat(const WorldSettings *settings);
void stream_step(void *state, const Forcing *forcing);
void stream_read_heights(const void *state, float rise, float *heights);
LiquidSample stream_sample(const void *state, const Basin *basin, const double at[2]);
size_t stream_workload(const void *state);

// All of a Solver but `plan` and `start`.
#define STREAM_SOLVER                                                                              \
    .unit = "cells", .features = STREAM_FEATURES, .holds_displaced_volume = true,                  \
    .step = stream_step, .read_heights = stream_read_heights, .sample = stream_sample,             \
    .workload = stream_workload

// Waves that lie on a stream, on the pool's grid.
typedef struct {
    const float *cells; // in rows of whole vectors
    ptrdiff_t stride;
    float mean;
} Ripples;

// As stream_read_heights. Ripples, which may be NULL, are cut off at half the depth.
void stream_read_rippled(const Stream *stream, float rise, const Ripples *ripples, float *heights);

// In m/s along one axis, at a place counted from the grid's middle.
double stream_speed(const Stream *stream, int axis, const double at[2]);

// Of the cell at that place; 0 in a wall.
double stream_depth(const Stream *stream, const double at[2]);

WIDE_DECLARE(void, shallow_water_sweep, (Stream * stream));
WIDE_DECLARE(void, pipes_sweep, (Stream * stream));
// All that either does to a flat stream.
WIDE_DECLARE(void, stream_round, (Stream * stream));

typedef struct {
    float depth, flow;
} Extremes;

// These three leave out cells that are no deeper than `least`. A lift returns how many it raised.
WIDE_DECLARE(Extremes, stream_extremes, (Stream * stream, float least));
WIDE_DECLARE(int, stream_lift, (Stream * stream, float least, float rise));
// Writes all of the pool's cells as [z][x], with 0 for a wall.
WIDE_DECLARE(void, stream_export,
             (const Stream *stream, float least, float rise, const Ripples *ripples,
              float *heights));
