#include "media/encoding.h"

#include "media/h264_level.h"

#include <string.h>

const char *const packing_names[] = {"none", "side_by_side", "top_bottom"};

static const char *const format_names[] = {"mp4", "png", NULL};
static const char *const quality_names[] = {"lab", "web", "lossless", NULL};
static const char *const measuring_names[] = {"sampled", "exact", NULL};

// clang-format off
static const Setting output_settings[] = {
    {"measures", SETTING_CHOICE, 0, offsetof(Encoding, measuring), "\"sampled\"", .choices = measuring_names,
     .help = "Whether a large clip's measures come from rows taken in rotation, or more slowly from every pixel."},
    {"format", SETTING_CHOICE, 0, offsetof(Encoding, format), "\"mp4\"", .choices = format_names,
     .help = "An H.264 video, or a folder of numbered frames."},
    {"quality", SETTING_CHOICE, 0, offsetof(Encoding, quality), "\"lab\"", .choices = quality_names,
     .help = "Of an MP4: lab shows no loss, web is far smaller, and lossless is exact but few players take it."},
    {0}};

static const Setting settings[] = {
    {"output", SETTING_GROUP, .members = output_settings},
    {0}};
// clang-format on

static const char *why_unused(const void *values, const char *path) {
    const Encoding *encoding = values;
    if (encoding->format == FORMAT_PNG && strcmp(path, "output.quality") == 0)
        return "PNG is always lossless";
    return NULL;
}

const SettingPart encoding_part = {settings, why_unused};

bool encoding_check(const Encoding *encoding, const FrameShape *shape, Error *error) {
    if (encoding->format == FORMAT_PNG) return true;
    const int *size = shape->size, *eye = shape->eye_size;
    if (!encoding_is_rgb(encoding->quality, shape) && (eye[0] % 2 || eye[1] % 2))
        return error_at_key(error, "output.size",
                            "an MP4 needs an even width and height for each eye, which here is "
                            "%d x %d; the next size that works is [%d, %d]",
                            eye[0], eye[1], size[0] / eye[0] * (eye[0] + eye[0] % 2),
                            size[1] / eye[1] * (eye[1] + eye[1] % 2));
    H264Demand demand = {.size = {size[0], size[1]}, .fps = 1};
    if (!h264_level(&demand))
        return error_at_key(error, "output.size",
                            "no level of H.264 allows frames of %d x %d (the most is 8192 x 4352, "
                            "or the same area); make them smaller, or set output.format to png",
                            size[0], size[1]);
    demand.fps = shape->fps;
    if (!h264_level(&demand))
        return error_at_key(error, "output.fps",
                            "no level of H.264 allows %d frames a second at %d x %d; lower the "
                            "rate, or set output.format to png",
                            shape->fps, size[0], size[1]);
    return true;
}

size_t encoding_memory(const Encoding *encoding, const FrameShape *shape) {
    enum { FIXED = 2 << 20, PNG_PER_PIXEL = 6, SUBSAMPLED_PER_PIXEL = 24, RGB_PER_PIXEL = 40 };
    size_t pixels = (size_t)shape->size[0] * shape->size[1];
    if (encoding->format == FORMAT_PNG) return FIXED + pixels * PNG_PER_PIXEL;
    return FIXED + pixels * (encoding_is_rgb(encoding->quality, shape) ? RGB_PER_PIXEL
                                                                       : SUBSAMPLED_PER_PIXEL);
}
