// Pictures to H.264, through libavcodec and x264. The bytes depend on the frames alone.
#pragma once

#include "base/picture.h"
#include "media/decoded.h"
#include "media/encoding.h"

struct AVCodecParameters;
struct AVPacket;

// One thread uses an encoder at a time.
typedef struct H264Encoder H264Encoder;

// A picture in the encoder's colours. Threads may fill their own while another encodes.
typedef struct H264Input H264Input;

// The shape has passed encoding_check.
H264Encoder *h264_open(Quality quality, const FrameShape *shape, Error *error);
void h264_close(H264Encoder *encoder);

// For a container. Returns FFmpeg's status.
int h264_describe(const H264Encoder *encoder, struct AVCodecParameters *stream);

// Nothing is held back or reordered: each input gives its own packet, timed in frames. `decoded` is
// what a player will get from it, and holds until the next.
bool h264_encode(H264Encoder *encoder, H264Input *input, struct AVPacket *packet, Decoded *decoded,
                 Error *error);

H264Input *h264_input_create(Quality quality, const FrameShape *shape);
// Converts what has changed since the last update; the first damage must cover the picture.
void h264_input_update(H264Input *input, const Picture *picture, const Damage *damage);
void h264_input_destroy(H264Input *input);

// The quantiser of every frame.
int h264_qp(Quality quality);

// Of the library that is running, such as "core 164 r3095 baee400". Free the result.
char *h264_x264_version(Error *error);
