// Two things that x264 offers and libavcodec 5 does not pass on: it can skip the blocks that it is
// told are still, and it shows the frame that a decoder will get, which it makes to predict from.
//
// The program exports two functions under x264's names, so libavcodec's calls come through them.
#pragma once

#include "base/error.h"
#include "media/decoded.h"

struct AVCodecContext;
struct AVFrame;

// As avcodec_open2.
bool x264_tap_open(struct AVCodecContext *context, Error *error);

// As avcodec_send_frame, for an encoder that holds nothing back. `still` has a byte for each
// macroblock, which is 1 if it is as in the frame before. `decoded` holds until the next frame.
int x264_tap_send(struct AVCodecContext *context, const struct AVFrame *frame, uint8_t *still,
                  Decoded *decoded);
