// Chooses the particles' size, their number and the timestep for a scene.
#pragma once

#include "sim/solver.h"
#include "sim/volume/sph/fluid.h"

// All of the model but its timestep. `rate` is in steps a second.
bool sph_plan_model(const WorldSettings *settings, FluidModel *model, double *rate, Error *error);
