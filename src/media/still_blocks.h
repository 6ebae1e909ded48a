// Finds the macroblocks of a frame that are just as in the frame before.
#pragma once

#include "base/picture.h"

#include <libavutil/frame.h>

typedef struct StillBlocks StillBlocks;

// For frames laid out like this one: NV12 or four bytes a pixel, in rows padded to whole blocks.
StillBlocks *still_blocks_create(const AVFrame *frame);
void still_blocks_destroy(StillBlocks *blocks);

// A byte for each, which is 1 if it is still; they hold until the next call. `damage` only saves
// looking elsewhere, so the result follows from the frames alone.
uint8_t *still_blocks_find(StillBlocks *blocks, const AVFrame *frame, const Damage *damage);
