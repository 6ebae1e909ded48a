#include "study/meter_row.h"

#include "math/wide.h"

// Few enough pixels for their 32-bit sums not to overflow.
enum { BLOCK = 128 };

// A pixel in a row's memory is its luminance, and this bit.
enum { IS_LIQUID = LUMINANCE_WHITE + 1, ALPHA_SHIFT = 24 };

static inline uint32_t channel(uint32_t pixel, int index) {
    return pixel >> 8 * index & 0xff;
}

static inline uint32_t squared_gap(uint32_t a, uint32_t b) {
    return (a - b) * (a - b);
}

// Adds the pixels that have all the bits of `region` in `now`.
WIDE_INLINE void add_region(const uint32_t *restrict now, const uint32_t *restrict before,
                            const uint32_t *restrict flaws, size_t count, uint32_t region,
                            RowSums *sums) {
    uint32_t pixels = 0, followed = 0, total = 0, clipped = 0, error = 0;
    // Squares are summed in halves, which is faster than in 64 bits.
    uint32_t squares_low = 0, squares_high = 0, changes_low = 0, changes_high = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t inside = -(uint32_t)((now[i] & region) == region);
        uint32_t stayed = -(uint32_t)((now[i] & before[i] & region) == region);
        uint32_t luminance = now[i] & LUMINANCE_WHITE & inside, square = luminance * luminance;
        uint32_t change = squared_gap(luminance, before[i] & LUMINANCE_WHITE) & stayed;
        pixels -= inside, followed -= stayed, total += luminance;
        squares_low += square & 0xffff, squares_high += square >> 16;
        changes_low += change & 0xffff, changes_high += change >> 16;
        clipped += flaws[i] & inside & 1, error += (flaws[i] & inside) >> 1;
    }
    sums->pixels += pixels;
    sums->luminance += total;
    sums->luminance_squared += squares_low + ((uint64_t)squares_high << 16);
    sums->clipped += clipped;
    sums->error_squared += error;
    sums->pixels_followed += followed;
    sums->change_squared += changes_low + ((uint64_t)changes_high << 16);
}

WIDE_INLINE void add_block(const uint8_t *restrict codes, const uint32_t *restrict drawn,
                           uint32_t *restrict memory, size_t count, const LightTable *light,
                           RowSums sums[REGION_COUNT]) {
    // A flaw is twice the squared error, plus 1 if it is clipped.
    uint32_t now[BLOCK], flaws[BLOCK], any = 0;
    WIDE_UNROLL
    for (size_t i = 0; i < count; i++)
        now[i] = light->of[0][codes[4 * i]] + light->of[1][codes[4 * i + 1]] +
                 light->of[2][codes[4 * i + 2]];
    const uint32_t *decoded = (const uint32_t *)codes;
    for (size_t i = 0; i < count; i++) {
        uint32_t pixel = drawn[i], error = 0, clipped = pixel == 0; // liquid, and black
        WIDE_UNROLL
        for (int c = 0; c < 3; c++) {
            error += squared_gap(channel(pixel, c), channel(decoded[i], c));
            clipped |= channel(pixel, c) == 0xff;
        }
        flaws[i] = 2 * error + clipped;
        now[i] = now[i] >> LIGHT_FRACTION_BITS | (pixel >> ALPHA_SHIFT ? 0 : IS_LIQUID);
        any |= now[i];
    }
    add_region(now, memory, flaws, count, 0, &sums[REGION_FRAME]);
    if (any & IS_LIQUID) add_region(now, memory, flaws, count, IS_LIQUID, &sums[REGION_LIQUID]);
    memcpy(memory, now, count * sizeof *now);
}

void WIDE(meter_add_row)(const MeterRow *row, const LightTable *light, RowSums sums[REGION_COUNT]) {
    const uint32_t *drawn = (const uint32_t *)row->drawn;
    RowSums earlier[REGION_COUNT] = {sums[0], sums[1]};
    size_t x = 0, width = row->width;
    // The compiler makes vectors of a loop whose length it knows.
    for (; x + BLOCK <= width; x += BLOCK)
        add_block(row->decoded + 4 * x, drawn + x, row->memory + x, BLOCK, light, sums);
    add_block(row->decoded + 4 * x, drawn + x, row->memory + x, width - x, light, sums);
    for (int i = 0; !row->follows && i < REGION_COUNT; i++) {
        sums[i].pixels_followed = earlier[i].pixels_followed;
        sums[i].change_squared = earlier[i].change_squared;
    }
}
