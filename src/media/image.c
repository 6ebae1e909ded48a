#include "media/image.h"

#include "base/files.h"
#include "base/memory.h"
#include "media/exr_header.h"
#include "media/ffmpeg.h"
#include "media/photo.h"
#include "media/png_chunks.h"

#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>
#include <sys/param.h>

typedef struct {
    const char *name, *signature;
    enum AVCodecID codec;
} Kind;

static const Kind kinds[] = {{"PNG", "\x89PNG", AV_CODEC_ID_PNG},
                             {"JPEG", "\xff\xd8\xff", AV_CODEC_ID_MJPEG},
                             {"OpenEXR", "\x76\x2f\x31\x01", AV_CODEC_ID_EXR}};

// What a decoder's callbacks found wrong.
typedef struct {
    int oversize[2];
    bool lost_a_part;
} Faults;

static int allocate_within_limits(AVCodecContext *decoder, AVFrame *frame, int flags) {
    int width = decoder->width, height = decoder->height;
    if (MAX(width, height) <= IMAGE_MAX_SIDE && width * height <= IMAGE_MAX_PIXELS)
        return ffmpeg.avcodec_default_get_buffer2(decoder, frame, flags);
    *(Faults *)decoder->opaque = (Faults){.oversize = {width, height}};
    return AVERROR(ERANGE);
}

// The OpenEXR decoder does not look at how its parts went, and would leave them black.
static int decode_parts(AVCodecContext *decoder, int (*decode)(AVCodecContext *, void *, int, int),
                        void *argument, int *results, int count) {
    for (int i = 0; i < count; i++) {
        int result = decode(decoder, argument, i, 0);
        if (result < 0) ((Faults *)decoder->opaque)->lost_a_part = true;
        if (results) results[i] = result;
    }
    return 0;
}

static AVFrame *decode_packet(const Kind *kind, const AVPacket *packet, const char *path,
                              Error *error) {
    const AVCodec *codec = ffmpeg.avcodec_find_decoder(kind->codec);
    AVCodecContext *decoder = memory_require(ffmpeg.avcodec_alloc_context3(codec));
    Faults faults = {0};
    decoder->opaque = &faults;
    decoder->get_buffer2 = allocate_within_limits;
    decoder->execute2 = decode_parts;
    decoder->err_recognition = AV_EF_EXPLODE | AV_EF_CRCCHECK;
    decoder->flags |= AV_CODEC_FLAG_BITEXACT;
    AVFrame *frame = memory_require(av_frame_alloc());
    bool ok = ffmpeg.avcodec_open2(decoder, codec, NULL) >= 0 &&
              ffmpeg.avcodec_send_packet(decoder, packet) >= 0 &&
              ffmpeg.avcodec_receive_frame(decoder, frame) >= 0 && !faults.lost_a_part;
    ffmpeg.avcodec_free_context(&decoder);
    if (ok) return frame;
    av_frame_free(&frame);
    if (faults.oversize[0])
        error_describe(error, "",
                       "%s has %d x %d pixels, and the limit is %d a side and %d million in all; "
                       "save a smaller copy",
                       path, faults.oversize[0], faults.oversize[1], IMAGE_MAX_SIDE,
                       IMAGE_MAX_PIXELS / 1000000);
    else
        // FFmpeg gives up on a huge picture before it tells the size.
        error_describe(error, "",
                       "%s is a damaged or incomplete %s file, or is far past the limit of %d "
                       "pixels a side; save it again",
                       path, kind->name, IMAGE_MAX_SIDE);
    return NULL;
}

static const Kind *kind_of(const char *bytes) {
    for (int i = 0; i < COUNT_OF(kinds); i++)
        if (strncmp(bytes, kinds[i].signature, strlen(kinds[i].signature)) == 0) return &kinds[i];
    return NULL;
}

bool image_has_signature(const char *path) {
    char start[8] = "";
    FILE *file = fopen(path, "rbe");
    if (!file) return false;
    bool found = fread(start, 1, sizeof start - 1, file) > 0 && kind_of(start);
    fclose(file);
    return found;
}

// FFmpeg gets the bytes and never the name, which it could take for a URL or a pattern.
static AVFrame *decode_file(const char *path, Photo *photo, Error *error) {
    if (!ffmpeg_load(error)) return NULL;
    size_t size;
    char *bytes = file_read(path, IMAGE_MAX_BYTES, &size, error);
    if (!bytes) return NULL;
    bytes = memory_resize(bytes, size + AV_INPUT_BUFFER_PADDING_SIZE, 1);
    memset(bytes + size, 0, AV_INPUT_BUFFER_PADDING_SIZE);
    const Kind *kind = kind_of(bytes);
    AVPacket *packet = memory_require(ffmpeg.av_packet_alloc());
    packet->data = (uint8_t *)bytes;
    packet->size = (int)size;
    bool ready = kind && (kind->codec != AV_CODEC_ID_EXR ||
                          exr_header_mend(packet->data, size, path, error));
    AVFrame *frame = ready ? decode_packet(kind, packet, path, error) : NULL;
    if (!kind) error_describe(error, "", "%s is not a PNG, JPEG or OpenEXR image", path);
    if (frame && kind->codec == AV_CODEC_ID_PNG) {
        photo->turn = orientation_of_png(packet->data, size);
        photo->colors = png_chunk_colors(packet->data, size);
    } else if (frame) {
        photo->turn = orientation_of_frame(frame);
    }
    ffmpeg.av_packet_free(&packet);
    free(bytes);
    return frame;
}

// A JPEG's Y'CbCr becomes RGB in place.
static bool convert_to_rgb(AVFrame *frame, const char *path, Error *error) {
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(frame->format);
    if (format->flags & AV_PIX_FMT_FLAG_RGB || format->nb_components < 3) return true;
    struct SwsContext *scaler = sws_getContext(
        frame->width, frame->height, frame->format, frame->width, frame->height, AV_PIX_FMT_RGB24,
        SWS_BILINEAR | SWS_FULL_CHR_H_INT | SWS_ACCURATE_RND | SWS_BITEXACT, NULL, NULL, NULL);
    const int *matrix = sws_getCoefficients(SWS_CS_ITU601);
    if (scaler)
        sws_setColorspaceDetails(scaler, matrix, frame->color_range != AVCOL_RANGE_MPEG, matrix, 1,
                                 0, 1 << 16, 1 << 16);
    AVFrame *rgb = memory_require(av_frame_alloc());
    int status = scaler ? sws_scale_frame(scaler, rgb, frame) : AVERROR_PATCHWELCOME;
    av_frame_unref(frame);
    av_frame_move_ref(frame, rgb);
    av_frame_free(&rgb);
    sws_freeContext(scaler);
    return ffmpeg_check(status, "convert the colours of", path, error);
}

// OpenEXR and untagged files have no profile. Colours outside sRGB are clipped to it.
static bool read_profile(Photo *photo, const char *path, Error *error) {
    const AVFrameSideData *side = av_frame_get_side_data(photo->frame, AV_FRAME_DATA_ICC_PROFILE);
    if (!side && !photo->colors) return true;
    if (side && photo->colors) cmsCloseProfile(photo->colors);
    if (side) photo->colors = cmsOpenProfileFromMem(side->data, (cmsUInt32Number)side->size);
    cmsHPROFILE own = photo->colors;
    cmsHPROFILE srgb = memory_require(cmsCreate_sRGBProfile());
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(photo->frame->format);
    bool is_grey = own && cmsGetColorSpace(own) == cmsSigGrayData && format->nb_components < 3 &&
                   !(format->flags & AV_PIX_FMT_FLAG_PAL);
    // Little CMS's quick way is exact only for bytes through curves and a matrix. Its others are
    // several codes out where colours are clipped.
    bool is_quick = own && !is_grey && format->comp[0].depth == 8 && cmsIsMatrixShaper(own);
    cmsUInt32Number layout = is_quick  ? TYPE_RGBA_8
                             : is_grey ? TYPE_GRAY_16 | EXTRA_SH(3)
                                       : TYPE_RGBA_16;
    if (own)
        photo->to_srgb = cmsCreateTransform(own, layout, srgb, TYPE_RGBA_16, INTENT_PERCEPTUAL,
                                            is_quick ? 0 : cmsFLAGS_NOOPTIMIZE);
    cmsCloseProfile(srgb);
    return photo->to_srgb ||
           error_set(error,
                     "%s has a colour profile that is damaged, or is for CMYK or other colours "
                     "than its own; export it as sRGB",
                     path);
}

// Release it whatever the result.
static bool photo_read(Photo *photo, const char *path, Error *error) {
    *photo = (Photo){0};
    photo->frame = decode_file(path, photo, error);
    return photo->frame && read_profile(photo, path, error) &&
           convert_to_rgb(photo->frame, path, error);
}

static void photo_release(Photo *photo) {
    av_frame_free(&photo->frame);
    if (photo->colors) cmsCloseProfile(photo->colors);
    if (photo->to_srgb) cmsDeleteTransform(photo->to_srgb);
}

bool image_load(const char *path, int max_side, Image *image, Error *error) {
    Photo photo;
    bool ok = photo_read(&photo, path, error);
    if (ok) *image = photo_to_image(&photo, max_side);
    photo_release(&photo);
    return ok;
}

bool image_check(const char *path, Error *error) {
    Photo photo;
    bool ok = photo_read(&photo, path, error);
    photo_release(&photo);
    return ok;
}
