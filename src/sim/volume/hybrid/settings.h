#pragma once

#include "base/setting.h"

enum { MAX_HYBRID_PARTICLES = 1000000 };

typedef struct {
    int particles, refinement, substeps, droplets;
    double ripple_speed, churn, spread;
    bool auto_particles, auto_refinement, auto_substeps, auto_ripple_speed, pumped;
} HybridSettings;

extern const Setting hybrid_settings[];
