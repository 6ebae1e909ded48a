#include "media/yuv.h"

#include "math/wide.h"

#include <sys/param.h>

// A lane holds a square of 2 x 2 pixels, so a block is two rows of this many.
enum { BLOCK = 2 * WIDE_LANES, PIXEL_BYTES = 4 };

typedef uint64_t WidePairs __attribute__((vector_size(8 * WIDE_LANES)));
typedef uint16_t WideBytePairs __attribute__((vector_size(2 * WIDE_LANES)));

typedef struct {
    const uint8_t *pixels[2];
    uint8_t *luma[2], *chroma;
} RowPair;

#define RED_WEIGHT 0.2126
#define BLUE_WEIGHT 0.0722
#define GREEN_WEIGHT (1 - RED_WEIGHT - BLUE_WEIGHT)

// Every second pixel of a block.
static inline WideInt load_alternate(const uint8_t *pixels, int first) {
    WidePairs pairs;
    memcpy(&pairs, pixels, sizeof pairs);
    return __builtin_convertvector(pairs >> (32 * first), WideInt);
}

static inline void store_interleaved(uint8_t *to, WideInt even, WideInt odd) {
    WideBytePairs bytes = __builtin_convertvector(even | odd << 8, WideBytePairs);
    memcpy(to, &bytes, sizeof bytes);
}

static inline WideInt luma_of(WideInt pixel) {
    const double scale = 219.0 / 255;
    return wide_truncate(wide_from_int(pixel & 0xff) * (float)(scale * RED_WEIGHT) +
                         wide_from_int(pixel & 0xff00) * (float)(scale * GREEN_WEIGHT / 0x100) +
                         wide_from_int(pixel & 0xff0000) * (float)(scale * BLUE_WEIGHT / 0x10000) +
                         16.5f);
}

static inline WideInt filter_across(WideInt left, WideInt middle, WideInt right, int mask) {
    return (left & mask) + 2 * (middle & mask) + (right & mask);
}

// Reads one pixel to the left of the block too.
static inline __attribute__((always_inline)) void convert_block(RowPair rows, ptrdiff_t x) {
    WideInt red_and_blue = {0}, shifted_green = {0};
#pragma GCC unroll 2
    for (int row = 0; row < 2; row++) {
        const uint8_t *pixels = rows.pixels[row] + PIXEL_BYTES * x;
        WideInt left = load_alternate(pixels - PIXEL_BYTES, 0);
        WideInt even = load_alternate(pixels, 0), odd = load_alternate(pixels, 1);
        store_interleaved(rows.luma[row] + x, luma_of(even), luma_of(odd));
        red_and_blue += filter_across(left, even, odd, 0xff00ff);
        shifted_green += filter_across(left, even, odd, 0xff00);
    }
    // Differences from green make every grey exactly neutral.
    WideInt green = shifted_green >> 8;
    Wide red = wide_from_int((red_and_blue & 0xffff) - green);
    Wide blue = wide_from_int((red_and_blue >> 16) - green);
    const double scale = 112.0 / 255 / 8;
    Wide cb = blue * (float)scale - red * (float)(scale * RED_WEIGHT / (1 - BLUE_WEIGHT));
    Wide cr = red * (float)scale - blue * (float)(scale * BLUE_WEIGHT / (1 - RED_WEIGHT));
    store_interleaved(rows.chroma + x, wide_truncate(cb + 128.5f), wide_truncate(cr + 128.5f));
}

// Goes through a copy, for a block that is short or whose left neighbour is not at x - 1.
static void convert_edge(RowPair rows, ptrdiff_t neighbour, ptrdiff_t x, size_t width) {
    uint8_t pixels[2][PIXEL_BYTES * (1 + BLOCK)] = {0}, luma[2][BLOCK], chroma[BLOCK];
    for (int row = 0; row < 2; row++) {
        memcpy(pixels[row], rows.pixels[row] + PIXEL_BYTES * neighbour, PIXEL_BYTES);
        memcpy(pixels[row] + PIXEL_BYTES, rows.pixels[row] + PIXEL_BYTES * x, PIXEL_BYTES * width);
    }
    RowPair copy = {{pixels[0] + PIXEL_BYTES, pixels[1] + PIXEL_BYTES}, {luma[0], luma[1]}, chroma};
    convert_block(copy, 0);
    for (int row = 0; row < 2; row++) memcpy(rows.luma[row] + x, luma[row], width);
    memcpy(rows.chroma + x, chroma, width);
}

static void convert_span(RowPair rows, int eye_start, int start, int end) {
    int x = start;
    if (x == eye_start) {
        convert_edge(rows, x, x, MIN(BLOCK, end - x));
        x += BLOCK;
    }
    for (; x + BLOCK <= end; x += BLOCK) convert_block(rows, x);
    if (x >= end) return;
    if (end - BLOCK > start)
        convert_block(rows, end - BLOCK);
    else
        convert_edge(rows, x - 1, x, end - x);
}

void WIDE(yuv_convert)(const Picture *picture, const int eye_size[2], Rect changed,
                       const YuvPlanes *planes) {
    ptrdiff_t stride = PIXEL_BYTES * (ptrdiff_t)picture->width;
    // An odd column also feeds the chroma of the pair on its right.
    int start = changed.x / 2 * 2, end = (changed.x + changed.width + 2) / 2 * 2;
    for (int y = changed.y / 2 * 2; y < changed.y + changed.height; y += 2) {
        const uint8_t *pixels = picture->pixels + y * stride;
        uint8_t *luma = planes->luma + y * planes->luma_stride;
        RowPair rows = {{pixels, pixels + stride},
                        {luma, luma + planes->luma_stride},
                        planes->chroma + y / 2 * planes->chroma_stride};
        for (int eye = start - start % eye_size[0]; eye < changed.x + changed.width;
             eye += eye_size[0])
            convert_span(rows, eye, MAX(start, eye), MIN(end, eye + eye_size[0]));
    }
}
