// The coarse surface: a height field that follows the liquid which particles bring to each cell.
//
// Particles come to rest in lumps that no liquid would hold. So the field takes only their changes,
// and drains whatever departs from its own blurred self. That removes a lump in a moment, leaves a
// long wave almost alone, and ends in a plane. Heights count from the slope at which liquid rests.
#pragma once

#include "math/vector.h"
#include "sim/solver.h"
#include "sim/surface/resample.h"

typedef float Quad __attribute__((vector_size(4 * sizeof(float))));

// It lies at the start of its own block.
typedef struct {
    int inner[2], margin[2], cells[2]; // the pool's, those past each open side, and all
    double cell[2], spacing, depth, gravity, density, timestep;
    float drain, fade; // shares a step
    int reach[2];      // of the blur, in cells
    size_t taps[2];
    // Floats a cell. `held` is the liquid over it and the craters in it, as last seen.
    size_t coverage, scale, held, excess, craters;
    size_t raw, half_blurred, smooth, pushes; // Quads a cell
    size_t padded_row;                        // Quads, with `reach` zeros at either end
    bool has_craters, has_impulses;
    float highest; // of its heights
    double unrest; // the RMS height of a wave that has its energy
    Plane turned;  // the pool's cells as [x][z]
    Resampler resampler;
} Swell;

// Its blur's standard deviation, in spacings.
#define SWELL_BLUR 1.2

// `margins` are the metres that it must cover past the pool's sides, along x and z.
size_t swell_lay_out(Swell *swell, const WorldSettings *settings, double spacing, int refinement,
                     const double margins[2]);
void swell_start(Swell *swell, const WorldSettings *settings, const SolverStart *from);

// Each step: count every particle that is part of the liquid, then update to a mean height.
void swell_count(Swell *swell, Vector position, Vector velocity);
void swell_update(Swell *swell, const double slope_change[2], const Basin *basin, double level);

// Takes the particles as they were counted for a level surface.
void swell_level_off(Swell *swell, double level);

// Takes a disturbance's impulse, and as much of its crater as is wide enough. Returns that share.
double swell_disturb(Swell *swell, const Basin *basin, const Disturbance *disturbance);

// What the disturbances before the last update add to a particle's velocity in one step.
Vector swell_push(const Swell *swell, Vector position);

// Height, slope and the current.
LiquidSample swell_sample(const Swell *swell, const double at[2]);

// Adds it to [z][x] heights on the fine grid.
void swell_add_to(const Swell *swell, float *heights);

// For swell.c. Nothing lies past the edges. `to` may be `from`.
WIDE_DECLARE(void, swell_blur, (Swell * swell, const Quad *from, Quad *to));

// The y of the surface, where the liquid would rest at this slope.
static inline double swell_surface(const Swell *swell, const Basin *basin, const double slope[2],
                                   const double at[2]) {
    return swell_sample(swell, at).height + slope[0] * (at[0] - basin->centroid[0]) +
           slope[1] * (at[1] - basin->centroid[1]);
}
