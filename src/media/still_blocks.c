#include "media/still_blocks.h"

#include "base/hash.h"
#include "base/memory.h"

#include <string.h>
#include <sys/param.h>

enum { SIDE = 16 };

BlockHashes block_hashes_create(int width, int height) {
    BlockHashes blocks = {howmany(width, SIDE), howmany(height, SIDE), NULL};
    blocks.hashes = memory_alloc(blocks.columns * blocks.rows, sizeof *blocks.hashes);
    return blocks;
}

static uint64_t hash_of(const AVFrame *frame, int column, int row) {
    uint8_t bytes[4 * SIDE * SIDE], *end = bytes;
    ptrdiff_t width = frame->data[1] ? SIDE : 4 * SIDE;
    for (int plane = 0; plane < 2 && frame->data[plane]; plane++) {
        ptrdiff_t stride = frame->linesize[plane];
        const uint8_t *from = frame->data[plane] + (row * SIDE >> plane) * stride + column * width;
        for (int y = MIN(SIDE, frame->height - row * SIDE) >> plane; y--; from += stride)
            for (int x = 0; x < width; x += SIDE, end += SIDE) memcpy(end, from + x, SIDE);
    }
    return hash_bytes(0, bytes, end - bytes);
}

void block_hashes_renew(const BlockHashes *blocks, const AVFrame *frame, Rect changed) {
    // A pixel reaches into its neighbours' chroma.
    Rect rect =
        rect_intersection(rect_grown(changed, 2), (Rect){0, 0, frame->width, frame->height});
    for (int row = rect.y / SIDE; row < howmany(rect.y + rect.height, SIDE); row++)
        for (int column = rect.x / SIDE; column < howmany(rect.x + rect.width, SIDE); column++)
            blocks->hashes[row * blocks->columns + column] = hash_of(frame, column, row);
}

void still_blocks_find(const BlockHashes *before, const BlockHashes *now, uint8_t *still) {
    for (int i = 0; i < now->columns * now->rows; i++) {
        still[i] = before->hashes[i] == now->hashes[i];
        before->hashes[i] = now->hashes[i];
    }
}
