// The kernel of dimmer.h. Rows may be read and written up to WIDE_MAX_LANES past `count`.
#pragma once

#include "math/isa.h"

#include <stdint.h>

// Multiplies pixels by the shade that lies `share` of the way from one row of it to the next.
WIDE_DECLARE(void, dimmer_row,
             (const uint32_t *upper, const uint32_t *lower, float share, float strength, int count,
              uint32_t *pixels));
