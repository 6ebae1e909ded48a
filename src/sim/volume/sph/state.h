// A Fluid's head, for fluid.c, store.c and settle.c.
#pragma once

#include "sim/volume/sph/step.h"

static const double MOST_EXPLICIT_VISCOSITY = 0.05; // in the fluid's units

struct Fluid {
    FluidModel model;
    Constants is;
    Vector origin;
    int count;
    int64_t added, removed;
    int tension_paid; // steps for which surface tension has acted already
    int side;         // the store that is current
    FluidReport report;
};

typedef enum { RELAXING, SETTLING, FLOWING } Phase;

// Points the step at the fluid's arrays, and returns the block's bytes. `fluid` may be NULL.
size_t fluid_lay_out(Fluid *fluid, const FluidModel *model, const Constants *is, Step *step);

// Sets every velocity to 0, and every pressure.
void fluid_halt(Fluid *fluid);
void fluid_unload(Fluid *fluid);

void fluid_advance(Fluid *fluid, Vector gravity, FluidSolid *given, int solid_count, Phase phase,
                   double tolerance);
