// The coarse flow: a few SPH particles that fill the pool.
//
// A stream has a reach of them past either open side, out of sight. A piston drives the first, and
// steps back to let in a layer whenever it has made room for one. As many leave from the second.
#pragma once

#include "sim/volume/hybrid/swell.h"
#include "sim/volume/sph/scenery.h"

static const double HIDDEN_REACH = 6; // spacings

typedef struct {
    int axis;       // 0 for x, 2 for z
    double heading; // 1 or -1 along it
    int rows, across;
    double speed, piston_speed;
    double travel; // of the piston, since it stepped back
    double owed;   // particles that are due to leave
    double turn;   // where the search for the next one starts, as a share of all
} Conduit;

// It lies at the start of its own block.
typedef struct {
    FluidModel model;
    Conduit conduit;
    bool flows;
    double half[2];            // of the pool
    double level, depth;       // at the start
    double damping, roughness; // as in the settings
    double gravity;
    int spare; // slots for what faucets add
    int detached_count;
    double wakefulness; // seconds until it may sleep
    double churn;
    uint64_t random, draws;
    size_t fluid, detached; // a bool a slot
} Coarse;

// What came down on the surface in a step.
typedef struct {
    void (*land)(void *context, Vector place, double speed, double volume);
    void *context;
} Landings;

bool coarse_spacing(const WorldSettings *settings, double *spacing, Error *error);

// Also gives the steps a second that it needs, and the swell's margins.
size_t coarse_lay_out(Coarse *coarse, const WorldSettings *settings, double spacing, double *rate,
                      double margins[2]);

// Leaves the swell level.
void coarse_start(Coarse *coarse, Swell *swell, const WorldSettings *settings,
                  const SolverStart *from);

// Particles never stop jostling, so a flow that has died down sleeps until this is called.
void coarse_wake(Coarse *coarse);

// Steps the particles and counts them into the swell. `slope` is that at which liquid would rest.
void coarse_step(Coarse *coarse, Swell *swell, const Basin *basin, Vector gravity,
                 const double slope[2], const Landings *landings);

// Lays one more particle on the surface at this place, if there is a spare slot.
void coarse_add(Coarse *coarse, Vector place);

void coarse_read(const Coarse *coarse, ParticleArrays to);
size_t coarse_count(const Coarse *coarse);

void coarse_gather_walls(Scenery *scenery, const Coarse *coarse, const Pool *pool);

Conduit conduit_of(const WorldSettings *settings, double spacing, double depth);
FluidSolid conduit_piston(const Coarse *coarse);

// Moves the piston, and lets particles in and out.
void conduit_step(Coarse *coarse);

static inline Vector downstream(const Conduit *conduit, double length) {
    Vector way = {0};
    way.at[conduit->axis] = conduit->heading * length;
    return way;
}
