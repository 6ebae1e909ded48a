#include "media/still_blocks.h"

#include "base/memory.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { SIDE = 16 };

struct StillBlocks {
    int columns, rows;
    uint8_t *still;
    uint8_t *before[2]; // the planes of the last frame
};

StillBlocks *still_blocks_create(const AVFrame *frame) {
    StillBlocks *blocks = memory_alloc(1, sizeof *blocks);
    blocks->columns = howmany(frame->width, SIDE);
    blocks->rows = howmany(frame->height, SIDE);
    blocks->still = memory_alloc(blocks->columns, blocks->rows);
    for (int plane = 0; plane < 2; plane++)
        blocks->before[plane] = memory_alloc(frame->height >> plane, frame->linesize[plane]);
    return blocks;
}

void still_blocks_destroy(StillBlocks *blocks) {
    if (!blocks) return;
    free(blocks->still);
    free(blocks->before[0]);
    free(blocks->before[1]);
    free(blocks);
}

// The rows of one plane that a row of blocks has.
typedef struct {
    uint8_t *before;
    const uint8_t *now;
    size_t stride, rows;
} Strip;

static Strip strip_of(const StillBlocks *blocks, const AVFrame *frame, int plane, int row) {
    if (!frame->data[plane]) return (Strip){0};
    size_t stride = frame->linesize[plane], start = (row * SIDE >> plane) * stride;
    return (Strip){blocks->before[plane] + start, frame->data[plane] + start, stride,
                   MIN(SIDE, frame->height - row * SIDE) >> plane};
}

// With a constant size, memcmp takes a few instructions.
static bool is_same(const Strip *strip, size_t start, size_t bytes) {
    for (size_t y = 0; y < strip->rows; y++, start += strip->stride)
        for (size_t x = start; x < start + bytes; x += SIDE)
            if (memcmp(strip->before + x, strip->now + x, SIDE) != 0) return false;
    return true;
}

static void keep(const Strip *strip, size_t start, size_t bytes) {
    for (size_t y = 0; y < strip->rows; y++, start += strip->stride)
        memcpy(strip->before + start, strip->now + start, bytes);
}

static void renew_row(StillBlocks *blocks, const AVFrame *frame, int row, Rect rect) {
    Strip strips[] = {strip_of(blocks, frame, 0, row), strip_of(blocks, frame, 1, row)};
    size_t bytes = frame->data[1] ? SIDE : 4 * SIDE, end = howmany(rect.x + rect.width, SIDE);
    size_t first_changed = end, last_changed = 0;
    for (size_t i = rect.x / SIDE; i < end; i++) {
        if (is_same(&strips[0], i * bytes, bytes) && is_same(&strips[1], i * bytes, bytes))
            continue;
        blocks->still[(size_t)row * blocks->columns + i] = 0;
        first_changed = MIN(first_changed, i), last_changed = i;
    }
    for (int plane = 0; plane < 2 && first_changed < end; plane++)
        keep(&strips[plane], first_changed * bytes, (last_changed + 1 - first_changed) * bytes);
}

uint8_t *still_blocks_find(StillBlocks *blocks, const AVFrame *frame, const Damage *damage) {
    memset(blocks->still, 1, (size_t)blocks->columns * blocks->rows);
    for (int i = 0; i < damage->count; i++) {
        // A pixel reaches into its neighbours' chroma.
        Rect rect = rect_intersection(rect_grown(damage->rects[i], 2),
                                      (Rect){0, 0, frame->width, frame->height});
        for (int row = rect.y / SIDE; row < howmany(rect.y + rect.height, SIDE); row++)
            renew_row(blocks, frame, row, rect);
    }
    return blocks->still;
}
