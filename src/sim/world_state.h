// What world.c, world_start.c and world_snapshot.c share.
#pragma once

#include "sim/layout.h"
#include "sim/solver.h"
#include "sim/world.h"

// The head of one block without pointers, which is also what world_save gives.
struct World {
    uint64_t signature;
    Layout layout;
    WorldSettings settings;
    Recordings recordings;
    int64_t step, snapshot_step;
    double area, centroid[2];  // as in Basin
    double first_displacement; // the still surface already includes it
    double swept;              // by the paddle
    double displaced;          // as in Forcing
    double resting_slope[2];
    int grid_shift[2]; // cells from the origin to the grid's middle
    bool skips_waves;  // it is run for its events, and none depends on them
};

static inline double world_time(const World *world) {
    return (double)world->step / world->layout.steps_per_second;
}

Basin world_basin(const World *world);
Surroundings world_surroundings(const World *world, const Basin *basin);

// Of the still surface, by what bodies and the paddle take up.
double world_rise(const World *world);

// Brings bodies, rain and the paddle to the world's time, and fills the list of disturbances.
void world_advance_sources(World *world, const Basin *basin);

// Centres the grid on the followed body, and says by how many cells it moved.
void world_follow(World *world, const Basin *basin, int shift[2]);

// Fills in what no step changes.
void world_describe_snapshot(World *world);
