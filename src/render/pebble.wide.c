#include "render/pebble.h"

#include "math/wide.h"

#include <sys/param.h>

static const float SHADOW_REACH = 1.3f;

static inline Wide clamp_to_unit(Wide value) {
    return wide_min(wide_max(value, wide_splat(0)), wide_splat(1));
}

// `right` and `down` are from the pebble's centre. Lanes that are not `wanted` keep their pixels.
static inline void paint_run(const Pebble *pebble, Wide right, float down, WideInt wanted,
                             Wide grain, uint8_t *pixels) {
    Wide along = (right * pebble->axis[0] + down * pebble->axis[1]) / pebble->length;
    Wide across = (right * pebble->axis[1] - down * pebble->axis[0]) / pebble->width *
                  (1 + pebble->egg * along);
    Wide squared = along * along + across * across;
    wanted &= squared < SHADOW_REACH * SHADOW_REACH;
    if (!wide_bits(wanted)) return;

    Wide radius = wide_sqrt(squared), cover = clamp_to_unit((1 - radius) * pebble->width + 0.5f);
    Wide fade = clamp_to_unit((SHADOW_REACH - radius) / (SHADOW_REACH - 1));
    Wide kept = (1 - 0.55f * fade * fade) * (1 - cover);
    Wide light = 0.6f + 0.38f * wide_sqrt(wide_max(1 - squared, wide_splat(0))) -
                 0.1f * (right + down) / pebble->length;
    light *= cover * (1 + pebble->speckle * grain);
    WideInt codes;
    memcpy(&codes, pixels, sizeof codes);
    for (int c = 0; c < 3; c++) {
        WideInt old = codes >> 8 * c & 0xff;
        Wide mixed = wide_from_int(old) * kept + pebble->color[c] * light + 0.5f;
        codes ^= ((old ^ wide_truncate(wide_min(mixed, wide_splat(255)))) & wanted) << 8 * c;
    }
    memcpy(pixels, &codes, sizeof codes);
}

void WIDE(pebble_paint)(const Pebble *pebble, const float *grain, const Picture *sheet) {
    int reach = (int)(pebble->length * SHADOW_REACH) + 1;
    int cx = (int)pebble->center[0], cy = (int)pebble->center[1];
    int left = MAX(cx - reach, 0), right = MIN(cx + reach, sheet->width - 1);
    for (int y = MAX(cy - reach, 0); y <= MIN(cy + reach, sheet->height - 1); y++) {
        const float *grain_row = grain + (size_t)(y + cx) % GRAIN_SIDE * GRAIN_STRIDE;
        for (int x = left - left % WIDE_LANES; x <= right; x += WIDE_LANES) {
            Wide columns = wide_lanes() + (float)x;
            paint_run(pebble, columns - pebble->center[0], (float)y - pebble->center[1],
                      (columns >= (float)left) & (columns <= (float)right),
                      wide_load(grain_row + (x + cy) % GRAIN_SIDE), picture_at(sheet, x, y));
        }
    }
}
