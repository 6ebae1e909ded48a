// A particle stands for a cube of liquid.
#pragma once

#include "math/portable.h"

// The cube root, with the same bits on every machine.
static inline double cube_side(double volume) {
    return portable_exp(portable_log(volume) / 3);
}
