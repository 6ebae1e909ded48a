#include "media/decoded.h"

#include "media/yuv_decode.h"

static const uint32_t OPAQUE = 0xffu << 24;

Decoded decoded_from_picture(const Picture *picture) {
    return (Decoded){DECODED_PICTURE,
                     picture->width,
                     picture->height,
                     {picture->pixels},
                     {4 * (ptrdiff_t)picture->width}};
}

static const uint8_t *row_of(const Decoded *frame, int plane, int y) {
    return frame->planes[plane] + y * frame->strides[plane];
}

static void decode_packed(const uint8_t *rgb, size_t width, uint32_t *pixels) {
    for (size_t x = 0; x < width; x++, rgb += 3)
        pixels[x] = rgb[0] | rgb[1] << 8 | rgb[2] << 16 | OPAQUE;
}

static void decode_planar(const Decoded *frame, int y, uint32_t *pixels) {
    const uint8_t *green = row_of(frame, 0, y), *blue = row_of(frame, 1, y);
    const uint8_t *red = row_of(frame, 2, y);
    for (int x = 0, width = frame->width; x < width; x++)
        pixels[x] = red[x] | green[x] << 8 | blue[x] << 16 | OPAQUE;
}

static void decode_yuv(const Decoded *frame, int y, uint8_t *pixels) {
    const uint8_t *luma = row_of(frame, 0, y), *cb = row_of(frame, 1, y / 2);
    const uint8_t *cr = frame->layout == DECODED_NV12 ? NULL : row_of(frame, 2, y / 2);
    WIDE_CALL(yuv_decode_row)(luma, cb, cr, frame->width / 2, pixels);
}

const uint8_t *decoded_row(const Decoded *frame, int y, uint8_t *room) {
    if (frame->layout == DECODED_PICTURE) return row_of(frame, 0, y);
    if (frame->layout == DECODED_RGB)
        decode_packed(row_of(frame, 0, y), frame->width, (uint32_t *)room);
    else if (frame->layout == DECODED_GBR)
        decode_planar(frame, y, (uint32_t *)room);
    else
        decode_yuv(frame, y, room);
    return room;
}
