#include "support/unit.h"

#include "base/atomic_file.h"
#include "base/files.h"
#include "base/memory.h"
#include "media/image.h"

#include <lcms2.h>
#include <libavcodec/avcodec.h>
#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>
#include <png.h>

enum { WIDTH = 64, HEIGHT = 32 };

// The test card's quadrants in reading order, as sRGB and alpha.
static const uint8_t colors[4][4] = {
    {200, 30, 60, 255}, {20, 180, 90, 255}, {40, 70, 220, 102}, {128, 128, 128, 255}};
static const uint8_t greys[4][4] = {
    {200, 200, 200, 255}, {20, 20, 20, 255}, {40, 40, 40, 102}, {128, 128, 128, 255}};

static Error error;

static AVFrame *make_card(enum AVPixelFormat format, const uint8_t quadrants[4][4], int width) {
    AVFrame *card = av_frame_alloc(), *converted = av_frame_alloc();
    bool indexed = format == AV_PIX_FMT_PAL8;
    card->format = indexed ? format : AV_PIX_FMT_RGBA;
    card->width = width, card->height = HEIGHT;
    av_frame_get_buffer(card, 0);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < width; x++) {
            int index = 2 * (2 * y / HEIGHT) + 2 * x / width;
            const uint8_t *color = quadrants[index];
            uint8_t *row = card->data[0] + y * card->linesize[0];
            if (!indexed) memcpy(row + 4 * x, color, 4);
            if (!indexed) continue;
            row[x] = index;
            ((uint32_t *)card->data[1])[index] =
                (uint32_t)color[3] << 24 | color[0] << 16 | color[1] << 8 | color[2];
        }
    struct SwsContext *scaler = indexed ? NULL
                                        : sws_getContext(width, HEIGHT, card->format, width, HEIGHT,
                                                         format, SWS_POINT, NULL, NULL, NULL);
    assert_true(
        (scaler ? sws_scale_frame(scaler, converted, card) : av_frame_ref(converted, card)) >= 0);
    sws_freeContext(scaler);
    av_frame_free(&card);
    return converted;
}

static void save_card(const char *path, enum AVCodecID codec, enum AVPixelFormat format,
                      const uint8_t quadrants[4][4], int width) {
    AVFrame *frame = make_card(format, quadrants, width);
    AVCodecContext *encoder = avcodec_alloc_context3(avcodec_find_encoder(codec));
    encoder->width = width, encoder->height = HEIGHT, encoder->pix_fmt = format;
    encoder->time_base = (AVRational){1, 1};
    AVPacket *packet = av_packet_alloc();
    assert_int_equal(avcodec_open2(encoder, NULL, NULL), 0);
    assert_int_equal(avcodec_send_frame(encoder, frame), 0);
    assert_int_equal(avcodec_receive_packet(encoder, packet), 0);
    assert_true(atomic_file_write(path, packet->data, packet->size, &error));
    av_packet_free(&packet);
    avcodec_free_context(&encoder);
    av_frame_free(&frame);
}

static const float *quadrant_of(const Image *image, int index) {
    int x = (1 + 2 * (index % 2)) * image->width / 4, y = (1 + 2 * (index / 2)) * image->height / 4;
    return image->rgb + 3 * (y * image->width + x);
}

static void every_kind_of_file_gives_the_same_light(void **state) {
    (void)state;
    static const struct {
        enum AVCodecID codec;
        enum AVPixelFormat format;
        double tolerance; // in 8-bit codes
    } cases[] = {
        {AV_CODEC_ID_PNG, AV_PIX_FMT_RGB24, 0.01},   {AV_CODEC_ID_PNG, AV_PIX_FMT_RGBA, 0.01},
        {AV_CODEC_ID_PNG, AV_PIX_FMT_PAL8, 0.01},    {AV_CODEC_ID_PNG, AV_PIX_FMT_GRAY8, 0.01},
        {AV_CODEC_ID_PNG, AV_PIX_FMT_YA8, 0.01},     {AV_CODEC_ID_PNG, AV_PIX_FMT_GRAY16BE, 1},
        {AV_CODEC_ID_PNG, AV_PIX_FMT_RGBA64BE, 1.5}, {AV_CODEC_ID_MJPEG, AV_PIX_FMT_YUVJ420P, 3},
        {AV_CODEC_ID_EXR, AV_PIX_FMT_GBRPF32LE, 1.5}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(cases[i].format);
        bool is_grey = format->nb_components < 3 && cases[i].format != AV_PIX_FMT_PAL8;
        const uint8_t(*quadrants)[4] = is_grey ? greys : colors;
        // Neither a protocol, nor a pattern, nor an ending decides anything.
        const char *path = "concat:card%03d.txt";
        save_card(path, cases[i].codec, cases[i].format, quadrants, WIDTH);
        Image image;
        assert_true(image_load(path, WIDTH, &image, &error));
        assert_int_equal(image.width, WIDTH);
        assert_int_equal(image.height, HEIGHT);
        for (int index = 0; index < 4; index++)
            for (int c = 0; c < 3; c++) {
                double alpha =
                    format->flags & AV_PIX_FMT_FLAG_ALPHA ? quadrants[index][3] / 255.0 : 1;
                double light = quadrant_of(&image, index)[c];
                double stored = cases[i].codec == AV_CODEC_ID_EXR ? light : srgb_from_linear(light);
                assert_near(255 * stored, alpha * quadrants[index][c] + (1 - alpha) * 255,
                            cases[i].tolerance);
            }
        free(image.rgb);
    }
}

// The colour card, with a segment after the JPEG's first marker.
static void save_jpeg(const char *path, int marker, const char *name, size_t name_size,
                      const void *data, size_t data_size) {
    save_card("card", AV_CODEC_ID_MJPEG, AV_PIX_FMT_YUVJ420P, colors, WIDTH);
    size_t size, length = 2 + name_size + data_size;
    char *jpeg = file_read("card", 1 << 20, &size, &error);
    FILE *file = fopen(path, "wb");
    fwrite((uint8_t[]){0xff, 0xd8, 0xff, marker, length >> 8, length & 0xff}, 1, 6, file);
    fwrite(name, 1, name_size, file);
    fwrite(data, 1, data_size, file);
    fwrite(jpeg + 2, 1, size - 2, file);
    fclose(file);
    free(jpeg);
}

// A pixel for each quadrant.
static void save_png(const char *path, bool is_grey, uint8_t *exif, size_t exif_size,
                     const void *profile, size_t profile_size, double gamma) {
    FILE *file = fopen(path, "wb");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, info, 2, 2, 8, is_grey ? PNG_COLOR_TYPE_GRAY : PNG_COLOR_TYPE_RGB, 0, 0, 0);
    if (exif) png_set_eXIf_1(png, info, exif_size, exif);
    if (profile) png_set_iCCP(png, info, "icc", 0, profile, profile_size);
    if (gamma) png_set_gAMA(png, info, 1 / gamma);
    png_write_info(png, info);
    for (int y = 0, step = is_grey ? 1 : 3; y < 2; y++) {
        uint8_t row[6];
        for (size_t x = 0; x < 2; x++) memcpy(row + step * x, colors[2 * y + (int)x], step);
        png_write_row(png, row);
    }
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    fclose(file);
}

static void a_picture_is_turned_as_exif_says(void **state) {
    (void)state;
    // The stored quadrants that a viewer shows at the top left and top right (EXIF 2.3, tag 274).
    static const int shown[8][2] = {{0, 1}, {1, 0}, {3, 2}, {2, 3}, {0, 2}, {2, 0}, {3, 1}, {1, 3}};
    uint8_t big[26] = "MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01";
    uint8_t little[26] = "II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01";
    static const char *const paths[] = {"jpeg", "big", "little"};
    for (int tag = 1; tag <= 8; tag++) {
        big[19] = little[18] = tag;
        save_jpeg("jpeg", 0xe1, "Exif\0", 6, big, sizeof big);
        save_png("big", false, big, sizeof big, NULL, 0, 0);
        save_png("little", false, little, sizeof little, NULL, 0, 0);
        for (int i = 0; i < COUNT_OF(paths); i++) {
            Image image;
            assert_true(image_load(paths[i], WIDTH, &image, &error));
            if (i == 0) assert_int_equal(image.width, tag <= 4 ? WIDTH : HEIGHT);
            for (int index = 0; index < 2; index++)
                assert_near(255 * srgb_from_linear(quadrant_of(&image, index)[0]),
                            colors[shown[tag - 1][index]][0], 3);
            free(image.rgb);
        }
    }
}

static void a_stated_gamma_is_honoured(void **state) {
    (void)state;
    static const double gammas[] = {1, 1.8, 2.2};
    for (int i = 0; i < 2 * COUNT_OF(gammas); i++) {
        double gamma = gammas[i / 2];
        bool is_grey = i % 2;
        save_png("png", is_grey, NULL, 0, NULL, 0, gamma);
        Image image;
        assert_true(image_load("png", WIDTH, &image, &error));
        for (int index = 0; index < 4; index++)
            for (int c = 0; c < 3; c++) {
                double code = colors[index][is_grey ? 0 : c] / 255.0;
                assert_near(255 * srgb_from_linear(quadrant_of(&image, index)[c]),
                            255 * (gamma == 2.2 ? code : srgb_from_linear(pow(code, gamma))), 0.6);
            }
        free(image.rgb);
    }
}

// Takes the profile.
static size_t profile_bytes(cmsHPROFILE profile, uint8_t bytes[4096]) {
    cmsUInt32Number size;
    assert_true(cmsSaveProfileToMem(profile, NULL, &size) && size <= 4096);
    assert_true(cmsSaveProfileToMem(profile, bytes, &size));
    cmsCloseProfile(profile);
    return size;
}

static void a_colour_profile_is_honoured(void **state) {
    (void)state;
    // Linear Display P3 to linear sRGB, from their primaries and D65.
    static const double matrix[3][3] = {
        {1.2249, -0.2249, 0}, {-0.0421, 1.0421, 0}, {-0.0196, -0.0786, 1.0983}};
    const cmsCIExyY white = {0.3127, 0.3290, 1};
    const cmsCIExyYTRIPLE p3 = {{0.680, 0.320, 1}, {0.265, 0.690, 1}, {0.150, 0.060, 1}};
    cmsToneCurve *curve = cmsBuildGamma(NULL, 1.8);
    uint8_t bytes[4096];
    size_t size = profile_bytes(
        cmsCreateRGBProfile(&white, &p3, (cmsToneCurve *[]){curve, curve, curve}), bytes);
    save_png("png", false, NULL, 0, bytes, size, 1); // which the profile overrules;
    save_jpeg("jpeg", 0xe2, "ICC_PROFILE\0\1\1", 14, bytes, size);
    save_jpeg("damaged", 0xe2, "ICC_PROFILE\0\1\1", 14, bytes, 100);
    for (int is_jpeg = 0; is_jpeg < 2; is_jpeg++) {
        Image image;
        assert_true(image_load(is_jpeg ? "jpeg" : "png", WIDTH, &image, &error));
        for (int index = 0; index < 4; index++)
            for (int c = 0; c < 3; c++) {
                double light = 0;
                for (int k = 0; k < 3; k++)
                    light += matrix[c][k] * pow(colors[index][k] / 255.0, 1.8);
                assert_near(255 * srgb_from_linear(quadrant_of(&image, index)[c]),
                            255 * srgb_from_linear(fmax(light, 0)), is_jpeg ? 5 : 1);
            }
        free(image.rgb);
    }
    assert_false(image_check("damaged", &error));
    assert_non_null(strstr(error.message, "colour profile"));

    size = profile_bytes(cmsCreateGrayProfile(&white, curve), bytes);
    cmsFreeToneCurve(curve);
    save_png("grey", true, NULL, 0, bytes, size, 0);
    Image image;
    assert_true(image_load("grey", WIDTH, &image, &error));
    for (int index = 0; index < 4; index++)
        for (int c = 0; c < 3; c++)
            assert_near(quadrant_of(&image, index)[c], pow(colors[index][0] / 255.0, 1.8), 0.002);
    free(image.rgb);
}

static void shrinking_averages_light(void **state) {
    (void)state;
    save_card("card", AV_CODEC_ID_PNG, AV_PIX_FMT_RGB24, greys, WIDTH);
    Image image;
    assert_true(image_load("card", 1, &image, &error));
    assert_int_equal(image.width * image.height, 1);
    // The sRGB curve at codes 200, 20, 40 and 128.
    assert_near(image.rgb[0], (0.57758 + 0.00700 + 0.02122 + 0.21586) / 4, 1e-4);
    free(image.rgb);
}

static void assert_refused(const char *path, const char *cause) {
    assert_false(image_check(path, &error));
    if (!strstr(error.message, path) || !strstr(error.message, cause))
        fail_msg("%s", error.message);
}

static void bad_files_are_refused_with_the_cause(void **state) {
    (void)state;
    static const int kinds[][2] = {{AV_CODEC_ID_PNG, AV_PIX_FMT_RGB24},
                                   {AV_CODEC_ID_MJPEG, AV_PIX_FMT_YUVJ420P},
                                   {AV_CODEC_ID_EXR, AV_PIX_FMT_GBRPF32LE}};
    for (int i = 0; i < COUNT_OF(kinds); i++) {
        save_card("card", kinds[i][0], kinds[i][1], colors, WIDTH);
        size_t size = 0;
        char *bytes = file_read("card", 1 << 20, &size, &error);
        assert_true(atomic_file_write("cut", bytes, size * 9 / 10, &error));
        free(bytes);
        assert_refused("cut", "damaged or incomplete");
    }
    save_card("wide", AV_CODEC_ID_PNG, AV_PIX_FMT_GRAY8, greys, IMAGE_MAX_SIDE + 2);
    assert_refused("wide", "16386 x 32 pixels");
    assert_true(atomic_file_write("empty.png", "", 0, &error));
    assert_refused("empty.png", "not a PNG, JPEG or OpenEXR");
    assert_refused("absent.png", "No such file");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_file_gives_the_same_light),
        cmocka_unit_test(a_picture_is_turned_as_exif_says),
        cmocka_unit_test(a_colour_profile_is_honoured),
        cmocka_unit_test(a_stated_gamma_is_honoured),
        cmocka_unit_test(shrinking_averages_light),
        cmocka_unit_test(bad_files_are_refused_with_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
