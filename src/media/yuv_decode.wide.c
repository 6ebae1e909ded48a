#include "media/yuv_decode.h"

#include "math/wide.h"

enum { FRACTION = 16, BLOCK = 64 };

#define FIXED(value) ((int32_t)((value) * (1 << FRACTION) + 0.5))

// From BT.709's weights of 0.2126 for red and 0.0722 for blue.
static const int32_t LUMA = FIXED(255.0 / 219), RED_CR = FIXED(1.5748 * 255 / 224),
                     GREEN_CB = FIXED(0.187324 * 255 / 224), GREEN_CR = FIXED(0.468124 * 255 / 224),
                     BLUE_CB = FIXED(1.8556 * 255 / 224);

static inline uint32_t code_of(int32_t fixed) {
    int32_t code = (fixed + FIXED(0.5)) >> FRACTION;
    code = code < 0 ? 0 : code;
    return code > 255 ? 255 : code;
}

static inline uint32_t pixel_of(int32_t luma, int32_t cb, int32_t cr) {
    luma = (luma - 16) * LUMA, cb -= 128, cr -= 128;
    return code_of(luma + RED_CR * cr) | code_of(luma - GREEN_CB * cb - GREEN_CR * cr) << 8 |
           code_of(luma + BLUE_CB * cb) << 16 | 0xffu << 24;
}

WIDE_INLINE void decode(const uint8_t *restrict luma, const uint8_t *restrict cb,
                        const uint8_t *restrict cr, size_t step, size_t pairs,
                        uint32_t *restrict pixels) {
    for (size_t i = 0; i < pairs; i++) {
        pixels[2 * i] = pixel_of(luma[2 * i], cb[step * i], cr[step * i]);
        pixels[2 * i + 1] = pixel_of(luma[2 * i + 1], cb[step * i], cr[step * i]);
    }
}

// The compiler makes vectors of a loop whose length and step it knows.
WIDE_INLINE void decode_blocks(const uint8_t *luma, const uint8_t *cb, const uint8_t *cr,
                               size_t step, size_t pairs, uint32_t *pixels) {
    size_t i = 0;
    for (; i + BLOCK <= pairs; i += BLOCK)
        decode(luma + 2 * i, cb + step * i, cr + step * i, step, BLOCK, pixels + 2 * i);
    decode(luma + 2 * i, cb + step * i, cr + step * i, step, pairs - i, pixels + 2 * i);
}

void WIDE(yuv_decode_row)(const uint8_t *luma, const uint8_t *cb, const uint8_t *cr, int pairs,
                          uint8_t *pixels) {
    if (cr)
        decode_blocks(luma, cb, cr, 1, pairs, (uint32_t *)pixels);
    else
        decode_blocks(luma, cb, cb + 1, 2, pairs, (uint32_t *)pixels);
}
