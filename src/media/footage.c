#include "media/footage.h"

#include "base/memory.h"
#include "media/ffmpeg.h"
#include "media/image.h"

#include <libavutil/display.h>
#include <libswscale/swscale.h>
#include <math.h>

static const double SLACK = 6e-4; // Matroska rounds times to milliseconds

struct Footage {
    char *path;
    AVFormatContext *file; // NULL for a photograph
    AVStream *stream;
    AVCodecContext *decoder;
    AVPacket *packet;
    AVFrame *shown, *next; // `next` is empty after the last
    int64_t first_stamp;
    double duration, aspect;
    int quarter_turns; // clockwise
    bool is_new;
    struct SwsContext *scaler;
    AVFrame *scaled;
};

static bool damaged(const Footage *footage, Error *error) {
    return error_set(error, "%s is a damaged or incomplete video; save it again", footage->path);
}

static bool open_photograph(Footage *footage, int detail, Error *error) {
    Image image;
    if (!image_load(footage->path, detail, &image, error)) return false;
    AVFrame *frame = footage->shown;
    frame->format = AV_PIX_FMT_RGB24;
    frame->width = image.width;
    frame->height = image.height;
    bool ok = ffmpeg_check(av_frame_get_buffer(frame, 0), "read", footage->path, error);
    for (ptrdiff_t y = 0, row = 3 * (ptrdiff_t)image.width; ok && y < image.height; y++)
        for (ptrdiff_t i = 0; i < row; i++)
            frame->data[0][y * frame->linesize[0] + i] =
                (uint8_t)lround(255 * srgb_from_linear(fminf(image.rgb[y * row + i], 1)));
    footage->aspect = (double)image.width / image.height;
    footage->duration = INFINITY;
    free(image.rgb);
    return ok;
}

static bool open_container(Footage *footage, Error *error) {
    AVDictionary *options = NULL;
    av_dict_set(&options, "protocol_whitelist", "file", 0);
    av_dict_set(&options, "format_whitelist", "mov,matroska,avi", 0);
    char *url = memory_printf("file:%s", footage->path);
    int status = ffmpeg.avformat_open_input(&footage->file, url, NULL, &options);
    free(url);
    av_dict_free(&options);
    if (status < 0)
        return error_set(error,
                         "%s is damaged, or is none of PNG, JPEG, OpenEXR, MP4, MOV, Matroska, "
                         "WebM and AVI",
                         footage->path);
    for (unsigned i = 0; i < footage->file->nb_streams; i++) {
        AVStream *stream = footage->file->streams[i];
        if (!footage->stream && stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
            !(stream->disposition & AV_DISPOSITION_ATTACHED_PIC))
            footage->stream = stream;
        else
            stream->discard = AVDISCARD_ALL;
    }
    return footage->stream || error_set(error, "%s holds no video", footage->path);
}

static bool open_decoder(Footage *footage, Error *error) {
    const AVCodecParameters *format = footage->stream->codecpar;
    if (FFMAX(format->width, format->height) > FOOTAGE_MAX_SIDE)
        return error_set(error, "%s is %d x %d, and a video may have %d pixels a side at most",
                         footage->path, format->width, format->height, FOOTAGE_MAX_SIDE);
    const AVCodec *codec = ffmpeg.avcodec_find_decoder(format->codec_id);
    if (!codec)
        return error_set(error, "%s is coded as %s, which this FFmpeg cannot decode", footage->path,
                         ffmpeg.avcodec_get_name(format->codec_id));
    AVCodecContext *decoder = footage->decoder =
        memory_require(ffmpeg.avcodec_alloc_context3(codec));
    int status = ffmpeg.avcodec_parameters_to_context(decoder, format);
    decoder->thread_count = 1;
    decoder->max_pixels = (int64_t)FOOTAGE_MAX_SIDE * FOOTAGE_MAX_SIDE;
    decoder->err_recognition |= AV_EF_EXPLODE;
    decoder->pkt_timebase = footage->stream->time_base;
    if (status >= 0) status = ffmpeg.avcodec_open2(decoder, codec, NULL);
    return ffmpeg_check(status, "decode", footage->path, error);
}

static int read_packet(Footage *footage) {
    int status = ffmpeg_read_packet(footage->file, footage->stream->index, footage->packet);
    return footage->packet->flags & AV_PKT_FLAG_CORRUPT ? AVERROR_INVALIDDATA : status;
}

// The header's length can be that of the sound, so the packets' own times are read.
static bool measure(Footage *footage, Error *error) {
    int64_t first = INT64_MAX, last = INT64_MIN, count = 0;
    int status;
    while ((status = read_packet(footage)) >= 0) {
        const AVPacket *packet = footage->packet;
        int64_t stamp = packet->pts == AV_NOPTS_VALUE ? packet->dts : packet->pts;
        if (packet->flags & AV_PKT_FLAG_DISCARD || stamp == AV_NOPTS_VALUE) continue;
        first = FFMIN(first, stamp);
        last = FFMAX(last, stamp);
        count++;
    }
    if (status != AVERROR_EOF || !count) return damaged(footage, error);
    double span = ((double)last - (double)first) * av_q2d(footage->stream->time_base);
    footage->duration = span > 0 ? span * (double)count / (double)(count - 1) : INFINITY;
    return true;
}

static bool decode_next(Footage *footage, Error *error) {
    int status;
    while ((status = ffmpeg.avcodec_receive_frame(footage->decoder, footage->next)) ==
           AVERROR(EAGAIN)) {
        status = read_packet(footage);
        if (status >= 0 || status == AVERROR_EOF)
            status =
                ffmpeg.avcodec_send_packet(footage->decoder, status < 0 ? NULL : footage->packet);
        if (status < 0) return damaged(footage, error);
    }
    bool whole = status >= 0 && !footage->next->decode_error_flags &&
                 !(footage->next->flags & AV_FRAME_FLAG_CORRUPT);
    return whole || status == AVERROR_EOF || damaged(footage, error);
}

static bool advance(Footage *footage, Error *error) {
    av_frame_unref(footage->shown);
    av_frame_move_ref(footage->shown, footage->next);
    footage->is_new = true;
    return decode_next(footage, error);
}

static void close_video(Footage *footage) {
    ffmpeg.avcodec_free_context(&footage->decoder);
    ffmpeg.avformat_close_input(&footage->file);
    footage->stream = NULL;
}

static bool go_to_start(Footage *footage, Error *error) {
    close_video(footage);
    if (!open_container(footage, error) || !open_decoder(footage, error) ||
        !decode_next(footage, error))
        return false;
    if (!footage->next->width) return damaged(footage, error);
    footage->first_stamp = footage->next->best_effort_timestamp;
    return advance(footage, error);
}

static bool open_video(Footage *footage, Error *error) {
    if (!open_container(footage, error) || !measure(footage, error) || !go_to_start(footage, error))
        return false;
    AVFrame *frame = footage->shown;
    if (frame->color_trc == AVCOL_TRC_SMPTE2084 || frame->color_trc == AVCOL_TRC_ARIB_STD_B67)
        return error_set(error, "%s is an HDR video; export it as SDR (BT.709)", footage->path);
    const int32_t *matrix = ffmpeg_side_data(footage->stream, AV_PKT_DATA_DISPLAYMATRIX);
    double angle = matrix ? av_display_rotation_get(matrix) : 0;
    footage->quarter_turns = isfinite(angle) ? (int)lround(-angle / 90) & 3 : 0;
    AVRational pixel = ffmpeg.av_guess_sample_aspect_ratio(footage->file, footage->stream, frame);
    double aspect = (pixel.num ? av_q2d(pixel) : 1) * frame->width / frame->height;
    footage->aspect = footage->quarter_turns % 2 ? 1 / aspect : aspect;
    return true;
}

Footage *footage_open(const char *path, int detail, Error *error) {
    if (!ffmpeg_load(error)) return NULL;
    Footage *footage = memory_alloc(1, sizeof *footage);
    *footage = (Footage){.path = memory_printf("%s", path),
                         .packet = memory_require(ffmpeg.av_packet_alloc()),
                         .shown = memory_require(av_frame_alloc()),
                         .next = memory_require(av_frame_alloc()),
                         .scaled = memory_require(av_frame_alloc()),
                         .is_new = true};
    if (image_has_signature(path) ? open_photograph(footage, detail, error)
                                  : open_video(footage, error))
        return footage;
    footage_close(footage);
    return NULL;
}

void footage_close(Footage *footage) {
    if (!footage) return;
    close_video(footage);
    sws_freeContext(footage->scaler);
    ffmpeg.av_packet_free(&footage->packet);
    av_frame_free(&footage->shown);
    av_frame_free(&footage->next);
    av_frame_free(&footage->scaled);
    free(footage->path);
    free(footage);
}

double footage_aspect(const Footage *footage) {
    return footage->aspect;
}

double footage_duration(const Footage *footage) {
    return footage->duration;
}

static bool has_begun(const Footage *footage, const AVFrame *frame, double time) {
    double ticks = (double)frame->best_effort_timestamp - (double)footage->first_stamp;
    return ticks * av_q2d(footage->stream->time_base) <= time + SLACK;
}

bool footage_seek(Footage *footage, double time, bool *changed, Error *error) {
    bool ok =
        !footage->file || has_begun(footage, footage->shown, time) || go_to_start(footage, error);
    while (ok && footage->next->width && has_begun(footage, footage->next, time))
        ok = advance(footage, error);
    *changed = footage->is_new;
    footage->is_new = false;
    return ok;
}

// Players take an untagged video for BT.709 if it is of high definition, and for BT.601 if not.
static bool scale(Footage *footage, int width, int height, Error *error) {
    const AVFrame *frame = footage->shown;
    struct SwsContext *before = footage->scaler;
    footage->scaler = sws_getCachedContext(
        before, frame->width, frame->height, frame->format, width, height, AV_PIX_FMT_RGBA,
        SWS_BICUBIC | SWS_FULL_CHR_H_INT | SWS_ACCURATE_RND, NULL, NULL, NULL);
    if (!footage->scaler)
        return error_set(error, "cannot scale %s to %d x %d", footage->path, width, height);
    int space = frame->colorspace != AVCOL_SPC_UNSPECIFIED    ? (int)frame->colorspace
                : frame->width >= 1280 || frame->height > 576 ? SWS_CS_ITU709
                                                              : SWS_CS_ITU601;
    const int *matrix = sws_getCoefficients(space);
    sws_setColorspaceDetails(footage->scaler, matrix, frame->color_range == AVCOL_RANGE_JPEG,
                             matrix, 1, 0, 1 << 16, 1 << 16);
    if (footage->scaled->width != width || footage->scaled->height != height)
        av_frame_unref(footage->scaled);
    return ffmpeg_check(sws_scale_frame(footage->scaler, footage->scaled, frame), "scale",
                        footage->path, error);
}

bool footage_paint(Footage *footage, Picture *picture, Error *error) {
    int turns = footage->quarter_turns;
    ptrdiff_t width = turns % 2 ? picture->height : picture->width;
    ptrdiff_t height = turns % 2 ? picture->width : picture->height;
    if (!scale(footage, (int)width, (int)height, error)) return false;
    // By turn: the stored pixel that comes top left, and the steps right and down from it.
    ptrdiff_t row = footage->scaled->linesize[0], right = 4 * (width - 1), low = row * (height - 1);
    const ptrdiff_t walks[4][3] = {
        {0, 4, row}, {low, -row, 4}, {low + right, -4, -row}, {right, row, -4}};
    const uint8_t *start = footage->scaled->data[0] + walks[turns][0];
    uint8_t *to = picture->pixels;
    for (ptrdiff_t y = 0; y < picture->height; y++)
        for (ptrdiff_t x = 0; x < picture->width; x++, to += 4)
            memcpy(to, start + x * walks[turns][1] + y * walks[turns][2], 4);
    return true;
}
