// An incompressible liquid of particles, in two or three dimensions. It knows nothing of scenes.
//
// A Fluid is one zeroed, aligned block without pointers. Its calls take SI units, share their work
// through base/team.h, and give the same bits on any processor and any number of threads.
// In two dimensions everything lies in the plane z = 0, as a slice one spacing thick.
#pragma once

#include "math/vector.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct Fluid Fluid;

typedef struct {
    int dimensions; // 2 or 3
    int capacity;   // slots for particles
    double spacing; // twice the particles' radius
    double timestep;
    double density, viscosity, surface_tension;
    // Where the liquid mostly is. Those sides are walls that are marked: [0 for low, 1][axis].
    Vector low, high;
    bool walls[2][3];
    // The mean compression that a step's solve may leave, as a share; 0 for the usual.
    double tolerance;
    bool has_free_solids; // any with a mass
    // An attraction between particles, and to solids, that keeps thin sheets whole and stiffens
    // them. In N/m, of which 0.3 acts as surface tension.
    double cohesion;
} FluidModel;

typedef struct {
    double distance; // from the surface to a point; negative inside the solid
    Vector normal;   // out of the solid
} SolidGap;

enum { MAX_FLUID_SOLIDS = 192 };

// Any shape, as it is at the start of a step. A distance must not be overstated. It may be hollow
// and thinner than a particle.
typedef struct {
    SolidGap (*gap)(const void *shape, Vector point); // any thread may call it
    const void *shape;
    Vector low, high; // a box around it, which may be endless
    bool is_convex;   // so that no particle touches it twice
    Vector centre, velocity, spin;

    // Only a solid with a mass yields to the liquid. It gets the impulses, about `centre`.
    double mass;
    Matrix inertia;
    Vector acceleration; // that it would have without the liquid
    Vector impulse, angular_impulse;
} FluidSolid;

typedef struct {
    Vector position, velocity;
    int slot;       // it keeps this for life
    double density; // over that at rest, with solids: 1 inside, about 0.85 at a surface, 0.32 alone
} FluidParticle;

typedef struct {
    Vector (*at)(const void *context, Vector place);
    const void *context;
} FluidField;

// Of the last step.
typedef struct {
    double compression; // the mean, at its start
    int iterations;     // of the pressure
} FluidReport;

size_t fluid_bytes(const FluidModel *model);
void fluid_start(Fluid *fluid, const FluidModel *model);

// Steps a second that suit liquid this deep, of which a small part may be this fast. Where all of
// it is, pass twice the speed. Below FLUID_LEAST_SHARE of the rate it is not safe.
#define FLUID_LEAST_SHARE 0.6
double fluid_rate(const FluidModel *model, double gravity, double depth, double speed);

// Particles belong a spacing apart, and half a spacing from solids. Returns a slot, or -1 if full.
int fluid_add(Fluid *fluid, Vector position, Vector velocity);

// Eases apart particles that start too close to each other or to solids, and leaves them at rest.
void fluid_relax(Fluid *fluid, FluidSolid *solids, int solid_count);

// The lattice that particles start on is not their closest packing, and would shake itself down
// over seconds. This does that at once, and leaves them at rest. `field` gives the acceleration at
// a place, less gravity, or is NULL.
void fluid_settle(Fluid *fluid, Vector gravity, const FluidField *field, FluidSolid *solids,
                  int solid_count);

void fluid_step(Fluid *fluid, Vector gravity, FluidSolid *solids, int solid_count);

// Particles have indices below the count, which every step shuffles. One that is removed has the
// slot -1 until the next step.
int fluid_count(const Fluid *fluid);
FluidParticle fluid_particle(const Fluid *fluid, int index);
void fluid_place(Fluid *fluid, int index, Vector position, Vector velocity);
void fluid_remove(Fluid *fluid, int index);

FluidReport fluid_report(const Fluid *fluid);
