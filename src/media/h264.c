#include "media/h264.h"

#include "base/memory.h"
#include "media/ffmpeg.h"
#include "media/h264_level.h"
#include "media/still_blocks.h"
#include "media/x264_tap.h"
#include "media/yuv.h"

#include <byteswap.h>
#include <libavutil/imgutils.h>
#include <libavutil/opt.h>

typedef struct {
    const char *preset;
    int qp;
} Recipe;

// Slower presets only shrink the file, which matters for web alone. The QPs leave lab's luma some
// 3 dB above its promised 45, and web under a quarter of lab even in a key frame.
static const Recipe recipes[] = {
    [QUALITY_LAB] = {"ultrafast", 17},
    [QUALITY_WEB] = {"veryfast", 31},
    [QUALITY_LOSSLESS] = {"ultrafast", 0},
};

// Key frames get the same QP as the rest and come at fixed times, so that no condition's content
// changes how it is coded. Nothing is held back or reordered.
#define COMMON_SETTINGS                                                                            \
    "ipratio=1:scenecut=0:bframes=0:ref=1:weightp=0:rc-lookahead=0:force-cfr=1:threads=1:"         \
    "cpu-independent=1"

enum { KEY_FRAME_SECONDS = 10 };

struct H264Encoder {
    AVCodecContext *context;
    BlockHashes before; // of the last frame
    uint8_t *still;
    int frames;
};

struct H264Input {
    AVFrame *frame;
    int eye_size[2];
    BlockHashes blocks;
};

int h264_qp(Quality quality) {
    return recipes[quality].qp;
}

static void free_pixels(void *opaque, uint8_t *pixels) {
    (void)opaque;
    free(pixels);
}

static enum AVPixelFormat pixel_format(Quality quality, const FrameShape *shape) {
    return encoding_is_rgb(quality, shape) ? AV_PIX_FMT_BGR0 : AV_PIX_FMT_NV12;
}

H264Input *h264_input_create(Quality quality, const FrameShape *shape) {
    AVFrame *frame = memory_require(av_frame_alloc());
    frame->format = pixel_format(quality, shape);
    frame->width = shape->size[0];
    frame->height = shape->size[1];
    // Spare bytes at the end, since x264 reads whole vectors.
    size_t bytes = MEMORY_ALIGNMENT + av_image_get_buffer_size(frame->format, frame->width,
                                                               frame->height, MEMORY_ALIGNMENT);
    uint8_t *pixels = memory_alloc(bytes, 1);
    frame->buf[0] = memory_require(av_buffer_create(pixels, bytes, free_pixels, NULL, 0));
    av_image_fill_arrays(frame->data, frame->linesize, pixels, frame->format, frame->width,
                         frame->height, MEMORY_ALIGNMENT);
    H264Input *result = memory_alloc(1, sizeof *result);
    *result = (H264Input){frame, .eye_size = {shape->eye_size[0], shape->eye_size[1]},
                          .blocks = block_hashes_create(frame->width, frame->height)};
    return result;
}

static void copy_as_bgr(const Picture *picture, Rect rect, AVFrame *frame) {
    for (ptrdiff_t y = rect.y; y < rect.y + rect.height; y++) {
        const uint32_t *from = (const uint32_t *)picture_at(picture, 0, (int)y);
        uint32_t *to = (uint32_t *)(frame->data[0] + y * frame->linesize[0]);
        for (int x = rect.x; x < rect.x + rect.width; x++) to[x] = bswap_32(from[x]) >> 8;
    }
}

void h264_input_update(H264Input *input, const Picture *picture, const Damage *damage) {
    AVFrame *to = input->frame;
    YuvPlanes planes = {to->data[0], to->data[1], to->linesize[0], to->linesize[1]};
    for (int i = 0; i < damage->count; i++) {
        if (to->format == AV_PIX_FMT_NV12)
            WIDE_CALL(yuv_convert)(picture, input->eye_size, damage->rects[i], &planes);
        else
            copy_as_bgr(picture, damage->rects[i], to);
        block_hashes_renew(&input->blocks, to, damage->rects[i]);
    }
}

void h264_input_destroy(H264Input *input) {
    if (!input) return;
    av_frame_free(&input->frame);
    free(input->blocks.hashes);
    free(input);
}

static void describe_stream(AVCodecContext *encoder, Quality quality, const FrameShape *shape) {
    bool is_rgb = encoding_is_rgb(quality, shape);
    H264Demand demand = {.size = {shape->size[0], shape->size[1]}, .fps = shape->fps};
    encoder->width = shape->size[0];
    encoder->height = shape->size[1];
    encoder->sample_aspect_ratio = (AVRational){1, 1};
    encoder->time_base = (AVRational){1, shape->fps};
    encoder->framerate = (AVRational){shape->fps, 1};
    encoder->gop_size = KEY_FRAME_SECONDS * shape->fps;
    encoder->level = h264_level(&demand);
    encoder->pix_fmt = pixel_format(quality, shape);
    encoder->color_range = is_rgb ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
    encoder->colorspace = is_rgb ? AVCOL_SPC_RGB : AVCOL_SPC_BT709;
    encoder->color_primaries = AVCOL_PRI_BT709;
    encoder->color_trc = AVCOL_TRC_IEC61966_2_1;
    encoder->thread_count = 1;
    encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
}

// The 8 x 8 transform costs next to nothing and makes lab High profile, whose levels allow a
// quarter more bits.
static int configure(AVCodecContext *context, Quality quality, const FrameShape *shape) {
    static const int packings[] = {
        [PACKING_NONE] = -1, [PACKING_SIDE_BY_SIDE] = 3, [PACKING_TOP_BOTTOM] = 4};
    describe_stream(context, quality, shape);
    char *settings =
        memory_printf("qp=%d:8x8dct=%d:frame-packing=%d:" COMMON_SETTINGS, recipes[quality].qp,
                      quality != QUALITY_LOSSLESS, packings[frame_packing(shape)]);
    int status = av_opt_set(context->priv_data, "preset", recipes[quality].preset, 0);
    if (status >= 0) status = av_opt_set(context->priv_data, "x264-params", settings, 0);
    free(settings);
    return status;
}

H264Encoder *h264_open(Quality quality, const FrameShape *shape, Error *error) {
    if (!ffmpeg_load(error)) return NULL;
    const char *name = encoding_is_rgb(quality, shape) ? "libx264rgb" : "libx264";
    const AVCodec *codec = ffmpeg.avcodec_find_encoder_by_name(name);
    if (!codec) {
        error_describe(error, "", "this FFmpeg was built without %s; set output.format to png",
                       name);
        return NULL;
    }
    H264Encoder *encoder = memory_alloc(1, sizeof *encoder);
    encoder->before = block_hashes_create(shape->size[0], shape->size[1]);
    encoder->still = memory_alloc(encoder->before.columns, encoder->before.rows);
    encoder->context = memory_require(ffmpeg.avcodec_alloc_context3(codec));
    if (ffmpeg_check(configure(encoder->context, quality, shape), "start", name, error) &&
        x264_tap_open(encoder->context, error))
        return encoder;
    h264_close(encoder);
    return NULL;
}

void h264_close(H264Encoder *encoder) {
    if (!encoder) return;
    ffmpeg.avcodec_free_context(&encoder->context);
    free(encoder->before.hashes);
    free(encoder->still);
    free(encoder);
}

int h264_describe(const H264Encoder *encoder, AVCodecParameters *stream) {
    return ffmpeg.avcodec_parameters_from_context(stream, encoder->context);
}

bool h264_encode(H264Encoder *encoder, H264Input *input, AVPacket *packet, Decoded *decoded,
                 Error *error) {
    still_blocks_find(&encoder->before, &input->blocks, encoder->still);
    input->frame->pts = encoder->frames++;
    int status = x264_tap_send(encoder->context, input->frame, encoder->still, decoded);
    if (status >= 0) status = ffmpeg.avcodec_receive_packet(encoder->context, packet);
    return ffmpeg_check(status, "encode with", "x264", error);
}

// x264 names itself in a banner that leads the first frame. Its text ends in a zero.
char *h264_x264_version(Error *error) {
    static const char before[] = "x264 - ";
    const FrameShape shape = {{16, 16}, {16, 16}, .fps = 1};
    H264Encoder *encoder = h264_open(QUALITY_LAB, &shape, error);
    if (!encoder) return NULL;
    H264Input *input = h264_input_create(QUALITY_LAB, &shape);
    AVPacket *packet = memory_require(ffmpeg.av_packet_alloc());
    char *version = NULL;
    if (h264_encode(encoder, input, packet, &(Decoded){0}, error)) {
        const char *start = memmem(packet->data, packet->size, before, strlen(before));
        const char *end = start ? strstr(start += strlen(before), " - ") : NULL;
        if (end)
            version = memory_printf("%.*s", (int)(end - start), start);
        else
            error_describe(error, "", "cannot learn the version of x264");
    }
    ffmpeg.av_packet_free(&packet);
    h264_input_destroy(input);
    h264_close(encoder);
    return version;
}
