// Brings particles that were laid out on a lattice to rest.
#include "sim/volume/sph/state.h"

enum { RELAXING_STEPS = 60, SETTLING_STEPS = 120 };

// A pressure, in the fluid's units. At about twice this, particles are crushed into each other.
static const double SAFE_PRESSURE = 0.3;

void fluid_relax(Fluid *fluid, FluidSolid *solids, int solid_count) {
    for (int i = 0; i < RELAXING_STEPS; i++) {
        fluid_advance(fluid, (Vector){0}, solids, solid_count, RELAXING, fluid->is.tolerance / 4);
        fluid_halt(fluid);
        fluid_unload(fluid);
        if (fluid->report.compression < fluid->is.tolerance) return;
    }
}

static double depth_of(const Fluid *fluid) {
    double low = INFINITY, high = -INFINITY;
    for (int i = 0; i < fluid->count; i++) {
        double y = fluid_particle(fluid, i).position.y;
        low = lesser(low, y), high = greater(high, y);
    }
    return high - low + fluid->model.spacing;
}

// Under more weight it packs sooner, and in the same way. The weight and the motion then fade.
void fluid_settle(Fluid *fluid, Vector gravity, const FluidField *field, FluidSolid *solids,
                  int solid_count) {
    if (fluid->count == 0) return;
    const FluidModel *model = &fluid->model;
    double depth = greater(depth_of(fluid), 6 * model->spacing);
    double pressure = magnitude(gravity) * depth * squared(model->timestep / model->spacing);
    fluid_relax(fluid, solids, solid_count);
    for (int i = 1; i <= SETTLING_STEPS; i++) {
        double faded = smooth_step(4 * ((double)i / SETTLING_STEPS - 0.7));
        double weight = 1 + (1 - faded) * greater(SAFE_PRESSURE / pressure - 1, 0);
        for (int j = 0; j < fluid->count; j++) {
            FluidParticle particle = fluid_particle(fluid, j);
            Vector velocity = scaled(particle.velocity, 0.96 - 0.1 * faded);
            if (field)
                velocity = plus_scaled(velocity, field->at(field->context, particle.position),
                                       weight * model->timestep);
            fluid_place(fluid, j, particle.position, velocity);
        }
        fluid_advance(fluid, scaled(gravity, weight), solids, solid_count, SETTLING,
                      fluid->is.tolerance * (20 - 19 * faded));
    }
    fluid_halt(fluid);
}
