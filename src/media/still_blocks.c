#include "media/still_blocks.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { SIDE = 16, ROWS_AHEAD = 4 };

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

// One row of pixels, across `count` blocks that each have `bytes` of it.
static inline void renew_row(uint8_t *restrict before, const uint8_t *restrict now,
                             uint8_t *restrict still, size_t count, size_t bytes) {
    for (size_t i = 0; i < count; i++)
        if (still[i]) still[i] = !memcmp(before + i * bytes, now + i * bytes, bytes);
    memcpy(before, now, count * bytes);
}

static void renew_plane(StillBlocks *blocks, const AVFrame *frame, int plane, Rect rect) {
    size_t bytes = frame->data[1] ? SIDE : 4 * SIDE, stride = frame->linesize[plane];
    size_t first = rect.x / SIDE, count = howmany(rect.x + rect.width, SIDE) - first;
    for (size_t y = rect.y >> plane; y <= (size_t)(rect.y + rect.height - 1) >> plane; y++) {
        size_t start = y * stride + first * bytes;
        uint8_t *before = blocks->before[plane] + start, *now = frame->data[plane] + start;
        uint8_t *still = blocks->still + (y << plane) / SIDE * blocks->columns + first;
        for (size_t x = 0; x < count * bytes; x += MEMORY_ALIGNMENT) {
            __builtin_prefetch(before + ROWS_AHEAD * stride + x);
            __builtin_prefetch(now + ROWS_AHEAD * stride + x);
        }
        // With a constant size, memcmp takes a few instructions.
        if (bytes == SIDE)
            renew_row(before, now, still, count, SIDE);
        else
            renew_row(before, now, still, count, bytes);
    }
}

uint8_t *still_blocks_find(StillBlocks *blocks, const AVFrame *frame, const Damage *damage) {
    memset(blocks->still, 1, (size_t)blocks->columns * blocks->rows);
    for (int i = 0; i < damage->count; i++) {
        // A pixel reaches into its neighbours' chroma.
        Rect rect = rect_intersection(rect_grown(damage->rects[i], 2),
                                      (Rect){0, 0, frame->width, frame->height});
        for (int plane = 0; frame->data[plane]; plane++) renew_plane(blocks, frame, plane, rect);
    }
    return blocks->still;
}
