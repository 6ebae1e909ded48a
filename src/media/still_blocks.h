// Finds the macroblocks of a frame that are just as in the frame before, by their hashes.
#pragma once

#include "base/picture.h"

#include <libavutil/frame.h>

// One for each block of a frame, which is NV12 or four bytes a pixel, in rows padded to whole
// blocks.
typedef struct {
    int columns, rows;
    uint64_t *hashes; // free it
} BlockHashes;

BlockHashes block_hashes_create(int width, int height);

// Hashes again the blocks that the changed pixels reach.
void block_hashes_renew(const BlockHashes *blocks, const AVFrame *frame, Rect changed);

// Writes a byte for each block, which is 1 if it is still, and then makes `before` as `now`.
void still_blocks_find(const BlockHashes *before, const BlockHashes *now, uint8_t *still);
