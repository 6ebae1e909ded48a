// All that acts on the liquid during one step, in the one form that every solver takes.
#pragma once

#include "sim/basin.h"

enum { SOURCE_RAIN = MAX_BODIES, SOURCE_PADDLE };

// A crater: the surface is pushed down by `volume` in all, with a depth in proportion to
// (1 - (distance / radius)^2)^3. A body of any shape, a paddle or rain is a sum of these. A body
// that moves sideways fills its old craters and digs new ones.
typedef struct {
    int source;        // a body's index, or one of the above
    double at[2];      // x, z; a solver gets it from the grid's middle
    double radius;     // at least least_crater_radius
    double volume;     // negative for a mound
    double impulse[2]; // N s given to the liquid along x and z, for solvers that have a flow
} Disturbance;

typedef struct {
    int count, capacity;
    Disturbance items[];
} DisturbanceList;

void disturbance_add(DisturbanceList *list, Disturbance disturbance);

// A body, as the liquid that it is in feels it.
typedef struct {
    double position[3], reach;
    double displaced; // which is withdrawn smoothly after the body has gone
    bool is_wet;
} Bather;

typedef struct {
    const Basin *basin;
    double time; // at the end of the step
    const Disturbance *disturbances;
    int count;
    // The volume that bodies and the paddle take up now, less that at time 0.
    double displaced;
    // As pool_gravity gives it, in the middle of the step.
    double gravity[3];
    // How much the slope at which the liquid would rest has changed in this step.
    double slope_change[2];
    // In an open pool: the whole cells by which the grid moves along x and z before this step. The
    // waves stay where they are, so cell [z][x] takes over from [z + shift[1]][x + shift[0]].
    int shift[2];
    const struct ContainerSet *containers; // see sim/containers/set.h
    void *bodies;                          // see Solver's `touches_bodies`
    const Bather *bathers;
    int bather_count;
} Forcing;

// Both lower a grid of the basin's size, whose rows are `stride` floats apart, by `share` of the
// craters, and return how far its mean over the liquid cells fell. What would lie behind a wall
// goes to the liquid's side of it, and in an open pool what lies past the grid is lost.
double crater_dig(const Basin *basin, const Disturbance *crater, double share, float *cells,
                  ptrdiff_t stride);
double forcing_dig(const Forcing *forcing, double share, float *cells, ptrdiff_t stride);

// Steps a second at which the scene's craters make dispersive waves of their true height.
double forcing_accurate_rate(const WorldSettings *settings);
