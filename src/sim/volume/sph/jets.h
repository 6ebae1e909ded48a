// Faucets as emitters. Each gives a particle whenever that much liquid has left it.
#pragma once

#include "sim/containers/settings.h"
#include "sim/volume/sph/fluid.h"

// How many it gives before it stops or the scene ends.
double jet_particles(const FaucetSettings *faucet, double spacing);

// Adds those that left it between two times, where they are at the second.
void jet_emit(Fluid *fluid, const FaucetSettings *faucet, double spacing, double from, double to);
