#include "media/x264_tap.h"

#include "media/ffmpeg.h"

#include <pthread.h>
#include <x264.h>

_Static_assert(X264_MBINFO_CONSTANT == 1, "a still block's byte is passed on as it is");

// x264's own. The first name holds its build number, so its structs are as the header has them.
static struct {
    LIBRARY_MEMBER(x264_encoder_open)
    LIBRARY_MEMBER(x264_encoder_encode)
} x264;

// What passes between a call of libavcodec's and its call of x264's, on the same thread.
static _Thread_local struct {
    bool was_opened;
    uint8_t *still;
    x264_image_t decoded;
} passing;

x264_t *x264_encoder_open(x264_param_t *settings) {
    settings->analyse.b_mb_info = 1;
    settings->b_full_recon = 1;
    passing.was_opened = true;
    return x264.x264_encoder_open(settings);
}

int x264_encoder_encode(x264_t *encoder, x264_nal_t **pp_nal, int *pi_nal, x264_picture_t *pic_in,
                        x264_picture_t *pic_out) {
    if (pic_in) pic_in->prop.mb_info = passing.still;
    int bytes = x264.x264_encoder_encode(encoder, pp_nal, pi_nal, pic_in, pic_out);
    if (bytes > 0) passing.decoded = pic_out->img;
    return bytes;
}

static void find_x264(void) {
    Error unused;
    if (library_find(FFMPEG_FILE, "x264_encoder_encode", &x264.x264_encoder_encode, &unused))
        library_find(FFMPEG_FILE, LIBRARY_NAME(x264_encoder_open), &x264.x264_encoder_open,
                     &unused);
}

bool x264_tap_open(AVCodecContext *context, Error *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_x264);
    passing.was_opened = false;
    if (x264.x264_encoder_open && !ffmpeg_check(ffmpeg.avcodec_open2(context, context->codec, NULL),
                                                "start", context->codec->name, error))
        return false;
    return passing.was_opened ||
           error_set(error,
                     "this FFmpeg does not use libx264.so.%d, which wavetank was built for; build "
                     "it again, or set output.format to png",
                     X264_BUILD);
}

int x264_tap_send(AVCodecContext *context, const AVFrame *frame, uint8_t *still, Decoded *decoded) {
    passing.still = still;
    passing.decoded = (x264_image_t){0};
    int status = ffmpeg.avcodec_send_frame(context, frame);
    const x264_image_t *image = &passing.decoded;
    *decoded = (Decoded){image->i_plane == 3 ? DECODED_GBR : DECODED_NV12,
                         frame->width,
                         frame->height,
                         {image->plane[0], image->plane[1], image->plane[2]},
                         {image->i_stride[0], image->i_stride[1], image->i_stride[2]}};
    return status >= 0 && !image->i_plane ? AVERROR_BUG : status;
}
