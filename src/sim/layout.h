// Checks that a world's settings can work together, and lays out its block of memory.
#pragma once

#include "sim/bodies/set.h"

// Offsets are in the world, and 0 for what it lacks.
typedef struct {
    size_t events, disturbances, bodies, containers;
    size_t solver, ambient, wall_distance;
    size_t scratch; // a float a cell
    size_t snapshot;
    size_t fields[2], bed, skins; // in the snapshot
    Particles particles;
    size_t held_surfaces, held_wet;
    int held_cells;
    size_t bytes, snapshot_bytes;
    int event_capacity, disturbance_capacity;
    int steps_per_second;
    double step_cost, cost; // as in SolverPlan and WorldPlan
} Layout;

// The block starts with `head_bytes` of the caller's.
bool layout_plan(const WorldSettings *settings, size_t head_bytes, Layout *layout, Error *error);

// 0 without a height field.
size_t cell_count(const WorldSettings *settings);
