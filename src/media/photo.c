#include "media/photo.h"

#include "base/memory.h"

#include <libavutil/intreadwrite.h>
#include <libavutil/pixdesc.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/param.h>

// Reads rows of any RGB, grey or palette format as linear light.
typedef struct {
    const AVFrame *frame;
    const AVPixFmtDescriptor *format;
    cmsHTRANSFORM to_srgb;
    uint32_t *samples[4]; // a row of each component
    uint8_t (*bytes)[4];  // the same row as RGBA, if it has 8 bits
    uint16_t (*codes)[4]; // and as 16-bit sRGB and alpha
    float *from_srgb;     // by 16-bit code
} RowReader;

enum { CODES = 1 << 16 };

static void read_samples(const RowReader *reader, int y) {
    const AVFrame *frame = reader->frame;
    const uint8_t *planes[4] = {frame->data[0], frame->data[1], frame->data[2], frame->data[3]};
    for (int c = 0; c < reader->format->nb_components; c++) {
        const AVComponentDescriptor *component = &reader->format->comp[c];
        const uint8_t *row =
            planes[component->plane] + (ptrdiff_t)y * frame->linesize[component->plane];
        if (component->depth == 32)
            memcpy(reader->samples[c], row, frame->width * sizeof(float));
        else
            av_read_image_line2(reader->samples[c], planes, frame->linesize, reader->format, 0, y,
                                c, frame->width, 0, sizeof(uint32_t));
    }
}

// OpenEXR holds linear light that alpha has already multiplied.
static void float_pixel(const RowReader *reader, int x, float rgb[3]) {
    const float brightest = 65504; // a half float's
    int count = reader->format->nb_components;
    float clear = count % 2 ? 0 : 1 - av_int2float(reader->samples[count - 1][x]);
    for (int c = 0; c < 3; c++) {
        float value = av_int2float(reader->samples[count < 3 ? 0 : c][x]) + fmaxf(clear, 0);
        rgb[c] = fminf(fmaxf(value, 0), brightest);
    }
}

static void gather_codes(const RowReader *reader) {
    int count = reader->format->nb_components;
    uint32_t most = UINT32_MAX >> (32 - reader->format->comp[0].depth), scale = (CODES - 1) / most;
    for (int x = 0; x < reader->frame->width; x++) {
        uint32_t codes[4] = {[3] = count % 2 ? most : reader->samples[count - 1][x]};
        for (int c = 0; c < 3; c++) codes[c] = reader->samples[count < 3 ? 0 : c][x];
        if (reader->format->flags & AV_PIX_FMT_FLAG_PAL) {
            uint32_t argb = AV_RN32(reader->frame->data[1] + sizeof argb * codes[0]);
            codes[3] = argb >> 24;
            for (int c = 0; c < 3; c++) codes[c] = argb >> (16 - 8 * c) & 0xff;
        }
        for (int c = 0; c < 4; c++) {
            reader->codes[x][c] = (uint16_t)(codes[c] * scale);
            reader->bytes[x][c] = (uint8_t)codes[c];
        }
    }
    if (!reader->to_srgb) return;
    bool takes_bytes = T_BYTES(cmsGetTransformInputFormat(reader->to_srgb)) == 1;
    cmsDoTransform(reader->to_srgb, takes_bytes ? (void *)reader->bytes : reader->codes,
                   reader->codes, reader->frame->width);
}

// Viewers blend the codes, not the light.
static void integer_pixel(const RowReader *reader, int x, float rgb[3]) {
    const uint16_t *codes = reader->codes[x];
    float opacity = (float)codes[3] / (CODES - 1);
    for (int c = 0; c < 3; c++)
        rgb[c] = reader->from_srgb[lrintf((float)codes[c] * opacity + (1 - opacity) * (CODES - 1))];
}

// Each stored pixel adds to the one image pixel that its centre falls in.
static void accumulate(const RowReader *reader, Orientation turn, Image *image, int *counts) {
    const AVFrame *frame = reader->frame;
    int size[2] = {image->width, image->height};
    bool is_float = reader->format->flags & AV_PIX_FMT_FLAG_FLOAT;
    int across = turn.transpose, down = !turn.transpose;
    for (int y = 0; y < frame->height; y++) {
        read_samples(reader, y);
        if (!is_float) gather_codes(reader);
        for (int x = 0; x < frame->width; x++) {
            float rgb[3];
            if (is_float)
                float_pixel(reader, x, rgb);
            else
                integer_pixel(reader, x, rgb);
            int place[2];
            place[across] = (2 * x + 1) * size[across] / (2 * frame->width);
            place[down] = (2 * y + 1) * size[down] / (2 * frame->height);
            for (int axis = 0; axis < 2; axis++)
                if (turn.flip[axis]) place[axis] = size[axis] - 1 - place[axis];
            size_t index = (size_t)place[1] * image->width + place[0];
            for (int c = 0; c < 3; c++) image->rgb[3 * index + c] += rgb[c];
            counts[index]++;
        }
    }
}

Image photo_to_image(const Photo *photo, int max_side) {
    const AVFrame *frame = photo->frame;
    Orientation turn = photo->turn;
    int stored[2] = {frame->width, frame->height};
    double shrink = fmin(1, (double)max_side / MAX(stored[0], stored[1]));
    Image image = {.width = MAX(1, (int)lround(shrink * stored[turn.transpose])),
                   .height = MAX(1, (int)lround(shrink * stored[!turn.transpose]))};
    size_t pixels = (size_t)image.width * image.height;
    image.rgb = memory_alloc(3 * pixels, sizeof(float));
    int *counts = memory_alloc(pixels, sizeof *counts);
    RowReader reader = {.frame = frame,
                        .format = av_pix_fmt_desc_get(frame->format),
                        .to_srgb = photo->to_srgb,
                        .bytes = memory_alloc(frame->width, sizeof *reader.bytes),
                        .codes = memory_alloc(frame->width, sizeof *reader.codes),
                        .from_srgb = memory_alloc(CODES, sizeof(float))};
    for (int code = 0; code < CODES; code++)
        reader.from_srgb[code] = (float)srgb_to_linear(code / (CODES - 1.0));
    for (int c = 0; c < 4; c++) reader.samples[c] = memory_alloc(frame->width, sizeof(uint32_t));
    accumulate(&reader, turn, &image, counts);
    for (size_t i = 0; i < pixels; i++)
        for (int c = 0; c < 3; c++) image.rgb[3 * i + c] /= (float)counts[i];
    for (int c = 0; c < 4; c++) free(reader.samples[c]);
    free(reader.bytes);
    free(reader.codes);
    free(reader.from_srgb);
    free(counts);
    return image;
}
