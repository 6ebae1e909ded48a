#include "render/dimmer_rows.h"

#include "math/wide.h"
#include "render/dimmer.h"

WIDE_INLINE WideInt load_codes(const uint32_t *from) {
    WideInt codes;
    memcpy(&codes, from, sizeof codes);
    return codes;
}

WIDE_INLINE Wide channel_of(WideInt codes, int channel) {
    return wide_from_int(codes >> 8 * channel & 255);
}

WIDE_INLINE Wide channel_between(WideInt from, WideInt to, int channel, float share) {
    return channel_of(from, channel) * (1 - share) + channel_of(to, channel) * share;
}

void WIDE(dimmer_row)(const uint32_t *upper, const uint32_t *lower, float share, float strength,
                      int count, uint32_t *pixels) {
    for (int x = 0; x < count; x += WIDE_LANES) {
        WideInt above = load_codes(upper + x), below = load_codes(lower + x);
        Wide seen = (channel_between(above, below, 3, share) * (1.f / 255) - 0.5f) * DIMMER_EDGE;
        seen = wide_min(wide_max(seen + 0.5f, wide_splat(0)), wide_splat(1)) *
               (strength / DIMMER_UNSHADED);
        WideInt own = load_codes(pixels + x), dimmed = own & ~0xffffff;
        WIDE_UNROLL
        for (int c = 0; c < 3; c++) {
            Wide factor = 1 + (channel_between(above, below, c, share) - DIMMER_UNSHADED) * seen;
            dimmed |= wide_truncate(wide_min(channel_of(own, c) * factor + 0.5f, wide_splat(255)))
                      << 8 * c;
        }
        memcpy(pixels + x, &dimmed, sizeof dimmed);
    }
}
