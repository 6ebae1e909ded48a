// The types that registry.def names.
#pragma once

#include "sim/surface/iwave/settings.h"
#include "sim/surface/ocean/settings.h"
#include "sim/surface/sines/settings.h"
#include "sim/surface/wave_equation/settings.h"
#include "sim/surface/wave_particles/settings.h"
#include "sim/volume/breaking_wave/settings.h"
#include "sim/volume/hybrid/settings.h"
#include "sim/volume/particle_volume/settings.h"
#include "sim/volume/sph/settings.h"
