#pragma once

#include "base/setting.h"

typedef struct {
    double particle_radius;
    bool auto_radius;
} SphSettings;

extern const Setting sph_settings[];
