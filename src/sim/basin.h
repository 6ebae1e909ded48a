// The pool's walls and bed on the grid. Places are [x, z] in metres from the grid's middle.
#pragma once

#include "base/error.h"
#include "sim/settings.h"

// A view of arrays that the world owns. It holds for one call, so a solver copies what it keeps.
typedef struct {
    const Pool *pool;
    int cells[2];
    double cell[2]; // a cell's size
    // [z][x]: pool_wall's distance at each cell's centre, so a cell is liquid where it is above 0.
    // NULL without inner walls.
    const float *wall_distance;
    const float *bed;         // [z][x]: its y, or NULL if it is the flat floor
    double area, centroid[2]; // of the still surface
} Basin;

typedef struct {
    double height;      // y of the surface
    double slope[2];    // along x and z
    double velocity[3]; // of the liquid; 0 from a solver that has no flow
    double unpushing;   // the part of `height` whose slope must not push a body
} LiquidSample;

// Of a cell's centre along one axis.
static inline double basin_place(const Basin *basin, int axis, int index) {
    return (index - (basin->cells[axis] - 1) / 2.0) * basin->cell[axis];
}

static inline bool basin_is_liquid(const Basin *basin, int x, int z) {
    return !basin->wall_distance || basin->wall_distance[(size_t)z * basin->cells[0] + x] > 0;
}

// Past the grid's edge is a wall too.
static inline bool basin_has_liquid(const Basin *basin, int x, int z) {
    return x >= 0 && x < basin->cells[0] && z >= 0 && z < basin->cells[1] &&
           basin_is_liquid(basin, x, z);
}

// As the grid sees it; a place outside the grid counts as the nearest cell.
bool basin_is_liquid_at(const Basin *basin, const double at[2]);

static inline bool has_bed(const WorldSettings *settings) {
    return settings->bed.shape != BED_FLAT || *settings->bed.file ||
           settings->bed.hummock_height > 0;
}

// Without arrays.
Basin basin_of(const WorldSettings *settings);

// Each writes one of a Basin's arrays. `file` is WorldInputs' bed.
void basin_trace_walls(const Basin *basin, float *wall_distance);
void basin_shape_bed(const Basin *basin, const Bed *bed, const float *file, float *heights);

// Walls in the scraps of liquid that the grid cuts off, as in a sharp corner. False if a part that
// is more than a scrap lies apart from the rest.
bool basin_seal(const Basin *basin, float *wall_distance);

// Sets the area and the centroid from the arrays.
void basin_measure(Basin *basin);

// In what follows, `cells` is a grid of the basin's size whose rows are `stride` floats apart.

// Height and slope, interpolated between the cells that are liquid.
LiquidSample basin_sample(const Basin *basin, const float *cells, ptrdiff_t stride,
                          const double at[2]);

// The bed's y and slope, as a sample.
LiquidSample basin_bed_at(const Basin *basin, const double at[2]);

// Sets the cells behind inner walls to 0.
void basin_clear_walls(const Basin *basin, float *cells, ptrdiff_t stride);

// Adds a plane of this slope, and of no volume, to the cells that are liquid.
void basin_add_ramp(const Basin *basin, const double slope[2], float *cells, ptrdiff_t stride);

// Fades [z][x] heights to 0 towards the edges, where a moving grid meets the water around it.
void basin_fade_edges(const Basin *basin, float *heights);

// Adds waves that repeat for ever to [z][x] heights on a grid that has moved by `shift` cells. They
// fade out as the liquid over a bed becomes too shallow for them.
void basin_add_tile(const Basin *basin, const float *tile, const int shift[2], float *heights);
