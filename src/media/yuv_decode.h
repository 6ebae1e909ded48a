// Limited-range BT.709 Y'CbCr 4:2:0 to sRGB codes, several times as fast as swscale's exact path.
#pragma once

#include "math/isa.h"

#include <stdint.h>

// One row of a Picture, from twice as many luma samples as `pairs`. Chroma is not interpolated.
// If `cr` is NULL, `cb` holds both in turn.
WIDE_DECLARE(void, yuv_decode_row,
             (const uint8_t *luma, const uint8_t *cb, const uint8_t *cr, int pairs,
              uint8_t *pixels));
