// What every user of FFmpeg in media/ shares. Any thread may call these.
//
// libavcodec and libavformat bring a hundred other libraries along, so they are loaded on first
// use, and called as ffmpeg.av_read_frame and so on. libavutil and libswscale are linked.
#pragma once

#include "base/library.h"

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>

#define FFMPEG_FILE "libavformat.so." LIBRARY_NAME(LIBAVFORMAT_VERSION_MAJOR)

// A stream's side data moved into its codec's parameters.
#define FFMPEG_HAS_CODED_SIDE_DATA (LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 30, 100))

// clang-format off
#if FFMPEG_HAS_CODED_SIDE_DATA
#define FFMPEG_SIDE_DATA(each) each(av_packet_side_data_get) each(av_packet_side_data_new)
#else
#define FFMPEG_SIDE_DATA(each) each(av_stream_get_side_data) each(av_stream_new_side_data)
#endif

#define FFMPEG_FUNCTIONS(each)                                                                     \
    each(av_new_packet) each(av_packet_alloc) each(av_packet_free) each(av_packet_rescale_ts)      \
    each(av_packet_unref) each(avcodec_alloc_context3) each(avcodec_default_get_buffer2)           \
    each(avcodec_find_decoder) each(avcodec_find_encoder_by_name) each(avcodec_free_context)       \
    each(avcodec_get_name) each(avcodec_open2) each(avcodec_parameters_from_context)               \
    each(avcodec_parameters_to_context) each(avcodec_receive_frame) each(avcodec_receive_packet)   \
    each(avcodec_send_frame) each(avcodec_send_packet) each(av_find_input_format)                  \
    each(av_guess_sample_aspect_ratio) each(av_read_frame) each(av_write_frame)                    \
    each(av_write_trailer) each(avformat_alloc_output_context2) each(avformat_close_input)         \
    each(avformat_free_context) each(avformat_new_stream) each(avformat_open_input)                \
    each(avformat_write_header) each(avio_closep) each(avio_open) FFMPEG_SIDE_DATA(each)
// clang-format on

typedef struct {
    FFMPEG_FUNCTIONS(LIBRARY_MEMBER)
} Ffmpeg;

extern Ffmpeg ffmpeg;

// Fills `ffmpeg`, and stops FFmpeg from printing. Call it before anything else of FFmpeg's.
bool ffmpeg_load(Error *error);

// True if `status` is no error; otherwise says "cannot ACTION PATH: " and FFmpeg's reason.
bool ffmpeg_check(int status, const char *action, const char *path, Error *error);

// A local MP4 file's header, whatever its name looks like. Release it with avformat_close_input.
AVFormatContext *ffmpeg_open_mp4(const char *path, Error *error);

// Replaces the packet with the stream's next. Returns FFmpeg's status.
int ffmpeg_read_packet(AVFormatContext *file, int stream, AVPacket *packet);

// NULL if the stream has none of this type.
const void *ffmpeg_side_data(const AVStream *stream, enum AVPacketSideDataType type);

// Room for the caller to fill, which the stream owns.
void *ffmpeg_add_side_data(AVStream *stream, enum AVPacketSideDataType type, size_t size);
