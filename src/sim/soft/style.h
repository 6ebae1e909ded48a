// The shapes that squash and stretch strive for (Garcia, Dingliana and O'Sullivan, 2008).
#pragma once

#include "math/vector.h"
#include "sim/bodies/settings.h"

// Their equations 2 and 3.
static inline double style_stretch(const Style *style, double speed) {
    double excess = greater(speed - style->threshold, 0) * style->rate;
    return (excess * style->maximum + 1) / (excess + 1);
}

// Scales by `factor` along a unit vector, and keeps the volume.
static inline Matrix stretch_along(Vector direction, double factor) {
    double across = 1 / sqrt(factor);
    Matrix stretch = {{vector(across, 0, 0), vector(0, across, 0), vector(0, 0, across)}};
    matrix_add_square(&stretch, direction, factor - across);
    return stretch;
}
