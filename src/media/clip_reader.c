#include "media/clip_reader.h"

#include "base/files.h"
#include "base/hash.h"
#include "base/memory.h"
#include "media/clip_file.h"
#include "media/encoding.h"
#include "media/ffmpeg.h"
#include "media/image.h"

#include <libavutil/pixdesc.h>
#include <libavutil/stereo3d.h>
#include <libavutil/video_enc_params.h>
#include <libswscale/swscale.h>
#include <unistd.h>

struct ClipReader {
    char *path;
    ClipInfo info;
    AVFormatContext *mp4; // NULL for a folder
    int stream;
    AVPacket *packet;
    AVCodecContext *decoder; // opened for the first frame
    AVFrame *decoded;
    int next_frame;
    struct SwsContext *scaler;
    ClipFrame frame;
    Picture picture;
};

static bool read_png_packet(ClipReader *reader, const char *path, Error *error) {
    static const char start[] = "\x89PNG\r\n\x1a\n", end[] = "IEND\xae\x42\x60\x82";
    size_t size, mark = sizeof start - 1;
    char *bytes = file_read(path, IMAGE_MAX_BYTES, &size, error);
    if (!bytes) return false;
    bool ok = true;
    if (memcmp(bytes, start, FFMIN(size, mark)) != 0)
        ok = error_set(error, "%s is not a PNG file", path);
    else if (size < 2 * mark || memcmp(bytes + size - mark, end, mark) != 0)
        ok = error_set(error, "%s is truncated: it lacks the end of a PNG file", path);
    ffmpeg.av_packet_unref(reader->packet);
    ok = ok && ffmpeg_check(ffmpeg.av_new_packet(reader->packet, (int)size), "read", path, error);
    if (ok) memcpy(reader->packet->data, bytes, size);
    reader->packet->flags |= AV_PKT_FLAG_KEY; // or FFmpeg would add it to the frame before
    free(bytes);
    return ok;
}

static bool scan_folder(ClipReader *reader, Error *error) {
    ClipInfo *info = &reader->info;
    int listed = clip_count_frame_files(reader->path);
    bool ok = true;
    while (ok && info->frames < listed && !info->has_gap) {
        char *path = clip_frame_path(reader->path, info->frames);
        info->has_gap = !file_exists(path);
        if (!info->has_gap && (ok = read_png_packet(reader, path, error))) {
            info->hash = hash_bytes(info->hash, reader->packet->data, reader->packet->size);
            info->frames++;
        }
        free(path);
    }
    return ok;
}

static int read_video_packet(ClipReader *reader) {
    return ffmpeg_read_packet(reader->mp4, reader->stream, reader->packet);
}

static bool open_mp4(ClipReader *reader, Error *error) {
    ffmpeg.avformat_close_input(&reader->mp4);
    reader->mp4 = ffmpeg_open_mp4(reader->path, error);
    if (!reader->mp4)
        return error_set(error, "%s; it is truncated, or no MP4 file", error->message);
    for (reader->stream = 0; reader->stream < (int)reader->mp4->nb_streams; reader->stream++)
        if (reader->mp4->streams[reader->stream]->codecpar->codec_type == AVMEDIA_TYPE_VIDEO)
            return true;
    return error_set(error, "%s holds no video", reader->path);
}

static const char *or_unknown(const char *name) {
    return name ? name : "unknown";
}

static ClipTags describe_tags(enum AVColorRange range, enum AVColorSpace matrix,
                              enum AVColorPrimaries primaries,
                              enum AVColorTransferCharacteristic transfer,
                              const void *stereo_data) {
    ClipTags tags;
    snprintf(tags.colors, sizeof tags.colors, "%s/%s/%s/%s", or_unknown(av_color_range_name(range)),
             or_unknown(av_color_space_name(matrix)),
             or_unknown(av_color_primaries_name(primaries)),
             or_unknown(av_color_transfer_name(transfer)));
    const AVStereo3D *stereo = stereo_data ? stereo_data : &(AVStereo3D){.type = AV_STEREO3D_2D};
    const char *name =
        stereo->type == AV_STEREO3D_2D           ? packing_names[PACKING_NONE]
        : stereo->type == AV_STEREO3D_SIDEBYSIDE ? packing_names[PACKING_SIDE_BY_SIDE]
        : stereo->type == AV_STEREO3D_TOPBOTTOM  ? packing_names[PACKING_TOP_BOTTOM]
                                                 : av_stereo3d_type_name(stereo->type);
    snprintf(tags.packing, sizeof tags.packing, "%s%s", name,
             stereo->flags & AV_STEREO3D_FLAG_INVERT ? " with the eyes swapped" : "");
    return tags;
}

static ClipTags container_tags(const AVStream *stream) {
    const AVCodecParameters *codec = stream->codecpar;
    return describe_tags(codec->color_range, codec->color_space, codec->color_primaries,
                         codec->color_trc, ffmpeg_side_data(stream, AV_PKT_DATA_STEREO3D));
}

static ClipTags frame_tags(const AVFrame *frame) {
    const AVFrameSideData *side = av_frame_get_side_data(frame, AV_FRAME_DATA_STEREO3D);
    return describe_tags(frame->color_range, frame->colorspace, frame->color_primaries,
                         frame->color_trc, side ? side->data : NULL);
}

static bool scan_mp4(ClipReader *reader, Error *error) {
    if (!file_is_regular(reader->path)) return error_set(error, "%s is not a file", reader->path);
    if (!open_mp4(reader, error)) return false;
    const AVStream *stream = reader->mp4->streams[reader->stream];
    const AVCodecParameters *codec = stream->codecpar;
    const AVPacket *packet = reader->packet;
    ClipInfo *info = &reader->info;
    const int colors[] = {codec->color_range, codec->color_space};
    info->hash = hash_bytes(0, colors, sizeof colors);
    info->hash = hash_bytes(info->hash, codec->extradata, codec->extradata_size);
    info->fps = stream->avg_frame_rate.den ? av_q2d(stream->avg_frame_rate) : 0;
    info->tags = container_tags(stream);
    int status, packets = 0;
    while ((status = read_video_packet(reader)) >= 0 && !(packet->flags & AV_PKT_FLAG_CORRUPT)) {
        double number = (double)packet->pts * av_q2d(stream->time_base) * info->fps;
        if (info->first_untimely < 0 && fabs(number - packets) > 0.01)
            info->first_untimely = packets;
        packets++;
        // An edit list can hide frames that are only there for others to refer to.
        bool hidden = packet->flags & AV_PKT_FLAG_DISCARD;
        info->frames += !hidden;
        info->hash = hash_bytes(info->hash + hidden, packet->data, packet->size);
    }
    if (status != AVERROR_EOF || packets < stream->nb_frames || packets == 0)
        return error_set(error, "%s is truncated: it ends at frame %d of %" PRId64, reader->path,
                         packets, stream->nb_frames);
    return open_mp4(reader, error);
}

ClipReader *clip_reader_open(const char *path, Error *error) {
    if (!ffmpeg_load(error)) return NULL;
    ClipReader *reader = memory_alloc(1, sizeof *reader);
    reader->path = memory_printf("%s", path);
    reader->info.first_untimely = -1;
    reader->packet = memory_require(ffmpeg.av_packet_alloc());
    reader->decoded = memory_require(av_frame_alloc());
    bool ok = access(path, F_OK) == 0 || error_from_errno(error, "read", path);
    if (ok && (file_is_folder(path) ? scan_folder : scan_mp4)(reader, error)) return reader;
    clip_reader_close(reader);
    return NULL;
}

void clip_reader_close(ClipReader *reader) {
    if (!reader) return;
    sws_freeContext(reader->scaler);
    av_frame_free(&reader->decoded);
    ffmpeg.avcodec_free_context(&reader->decoder);
    ffmpeg.av_packet_free(&reader->packet);
    ffmpeg.avformat_close_input(&reader->mp4);
    free(reader->picture.pixels);
    free(reader->path);
    free(reader);
}

const ClipInfo *clip_reader_info(const ClipReader *reader) {
    return &reader->info;
}

static int open_decoder(ClipReader *reader) {
    const AVCodecParameters *stream =
        reader->mp4 ? reader->mp4->streams[reader->stream]->codecpar : NULL;
    const AVCodec *codec = ffmpeg.avcodec_find_decoder(stream ? stream->codec_id : AV_CODEC_ID_PNG);
    if (!codec) return AVERROR_DECODER_NOT_FOUND;
    AVCodecContext *decoder = reader->decoder =
        memory_require(ffmpeg.avcodec_alloc_context3(codec));
    int status = stream ? ffmpeg.avcodec_parameters_to_context(decoder, stream) : 0;
    // By default FFmpeg would paper over damage.
    decoder->err_recognition = AV_EF_EXPLODE | AV_EF_CRCCHECK;
    decoder->max_pixels = (int64_t)IMAGE_MAX_SIDE * IMAGE_MAX_SIDE;
    decoder->export_side_data = AV_CODEC_EXPORT_DATA_VIDEO_ENC_PARAMS;
    return status < 0 ? status : ffmpeg.avcodec_open2(decoder, codec, NULL);
}

static int decode_video_frame(ClipReader *reader) {
    int status;
    while ((status = ffmpeg.avcodec_receive_frame(reader->decoder, reader->decoded)) ==
           AVERROR(EAGAIN)) {
        status = read_video_packet(reader);
        if (status < 0 && status != AVERROR_EOF) break;
        status = ffmpeg.avcodec_send_packet(reader->decoder, status < 0 ? NULL : reader->packet);
        if (status < 0) break;
    }
    return status >= 0 && reader->decoded->decode_error_flags ? AVERROR_INVALIDDATA : status;
}

static bool decode(ClipReader *reader, int frame, Error *error) {
    int status = reader->decoder ? 0 : open_decoder(reader);
    if (reader->mp4) {
        while (status >= 0 && reader->next_frame <= frame)
            if ((status = decode_video_frame(reader)) >= 0) reader->next_frame++;
        frame = reader->next_frame;
    } else if (status >= 0) {
        char *path = clip_frame_path(reader->path, frame);
        bool ok = read_png_packet(reader, path, error);
        free(path);
        if (!ok) return false;
        status = ffmpeg.avcodec_send_packet(reader->decoder, reader->packet);
        if (status >= 0) status = ffmpeg.avcodec_receive_frame(reader->decoder, reader->decoded);
    }
    return status >= 0 || error_set(error, "cannot decode frame %d of %s: %s", frame, reader->path,
                                    av_err2str(status));
}

// The step doubles with every six of H.264's QP, and is 1 at QP 4.
double clip_reader_quantizer_step(const ClipReader *reader) {
    const AVFrame *frame = reader->decoded;
    const AVFrameSideData *side = av_frame_get_side_data(frame, AV_FRAME_DATA_VIDEO_ENC_PARAMS);
    AVVideoEncParams *params = side ? (AVVideoEncParams *)side->data : NULL;
    if (!params || params->type != AV_VIDEO_ENC_PARAMS_H264) return 0;
    int64_t deltas = 0;
    for (unsigned i = 0; i < params->nb_blocks; i++)
        deltas += av_video_enc_params_block(params, i)->delta_qp;
    double qp = params->qp + (double)deltas / FFMAX(params->nb_blocks, 1);
    return qp > 0 ? exp2((qp - 4) / 6) : 0;
}

static void fit_picture(Picture *picture, const AVFrame *frame) {
    if (picture->width == frame->width && picture->height == frame->height) return;
    free(picture->pixels);
    // A spare row, since swscale writes whole vectors.
    size_t bytes = (size_t)frame->width * (frame->height + 1) * 4 + MEMORY_ALIGNMENT;
    *picture = (Picture){frame->width, frame->height, memory_alloc(bytes, 1)};
}

static bool convert_with_swscale(ClipReader *reader, Error *error) {
    const AVFrame *from = reader->decoded;
    fit_picture(&reader->picture, from);
    reader->frame.decoded = decoded_from_picture(&reader->picture);
    reader->scaler = sws_getCachedContext(
        reader->scaler, from->width, from->height, from->format, from->width, from->height,
        AV_PIX_FMT_RGBA, SWS_POINT | SWS_FULL_CHR_H_INT | SWS_ACCURATE_RND | SWS_BITEXACT, NULL,
        NULL, NULL);
    if (!reader->scaler) return error_set(error, "cannot convert the colours of %s", reader->path);
    const int *matrix = sws_getCoefficients(from->colorspace);
    sws_setColorspaceDetails(reader->scaler, matrix, from->color_range == AVCOL_RANGE_JPEG, matrix,
                             1, 0, 1 << 16, 1 << 16);
    int status =
        sws_scale(reader->scaler, (const uint8_t *const *)from->data, from->linesize, 0,
                  from->height, (uint8_t *[4]){reader->picture.pixels}, (int[4]){4 * from->width});
    return ffmpeg_check(status, "convert the colours of", reader->path, error);
}

const ClipFrame *clip_reader_read(ClipReader *reader, int frame, Error *error) {
    if (!decode(reader, frame, error)) return NULL;
    const AVFrame *from = reader->decoded;
    bool is_rgb = from->format == AV_PIX_FMT_RGB24, is_gbr = from->format == AV_PIX_FMT_GBRP;
    bool is_yuv = from->format == AV_PIX_FMT_YUV420P && from->colorspace == AVCOL_SPC_BT709 &&
                  from->color_range != AVCOL_RANGE_JPEG && from->width % 2 == 0;
    reader->frame = (ClipFrame){{is_rgb   ? DECODED_RGB
                                 : is_gbr ? DECODED_GBR
                                          : DECODED_YUV420,
                                 from->width,
                                 from->height,
                                 {from->data[0], from->data[1], from->data[2]},
                                 {from->linesize[0], from->linesize[1], from->linesize[2]}},
                                frame_tags(from)};
    bool is_ours = is_rgb || is_gbr || is_yuv;
    return is_ours || convert_with_swscale(reader, error) ? &reader->frame : NULL;
}

const Picture *clip_reader_picture(ClipReader *reader) {
    const Decoded *from = &reader->frame.decoded;
    fit_picture(&reader->picture, reader->decoded);
    for (int y = 0; from->layout != DECODED_PICTURE && y < from->height; y++)
        decoded_row(from, y, picture_at(&reader->picture, 0, y));
    return &reader->picture;
}
