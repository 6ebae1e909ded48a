#include "render/dimmer.h"

#include "render/dimmer_rows.h"

#include <stdlib.h>
#include <sys/param.h>

enum { BAND_ROWS = 16 * DIMMER_PIXELS }; // of the frame, which stay in the cache
static const uint32_t COLOR = 0xffffff, UNSHADED = 0x10101 * DIMMER_UNSHADED;

void dimmer_destroy(Dimmer *dimmer) {
    target_destroy(&dimmer->picture);
    free(dimmer->coarse.items);
    free(dimmer->widened.items);
    free(dimmer->pixels.items);
}

void dimmer_clear(Dimmer *dimmer, const Target *frame) {
    const float unshaded = DIMMER_UNSHADED / 255.f;
    target_fit(&dimmer->picture, GL_RGBA8, howmany(frame->width, DIMMER_PIXELS),
               howmany(frame->height, DIMMER_PIXELS));
    texture_fill(dimmer->picture.texture, target_rect(&dimmer->picture), GL_RGBA,
                 (float[]){unshaded, unshaded, unshaded, 1});
}

static uint32_t third_towards(uint32_t from, uint32_t to) {
    uint32_t between = 0;
    for (int shift = 0; shift < 32; shift += 8)
        between |= (2 * (from >> shift & 255) + (to >> shift & 255) + 1) / 3 << shift;
    return between;
}

// To one for each pixel of the frame.
static void widen(const uint32_t *coarse, int count, uint32_t *fine) {
    _Static_assert(DIMMER_PIXELS == 3, "a coarse pixel becomes three");
    *fine++ = coarse[0];
    for (int i = 0; i + 1 < count; i++) {
        uint32_t left = coarse[i], right = coarse[i + 1];
        *fine++ = left;
        *fine++ = left == right ? left : third_towards(left, right);
        *fine++ = left == right ? left : third_towards(right, left);
    }
    fine[0] = fine[1] = coarse[count - 1];
}

// The columns that hold any shade, and one more to each side.
static Rect shaded_part(const uint32_t *coarse, Rect rect) {
    int first = rect.width, end = 0;
    for (const uint32_t *row = coarse; row < coarse + rect.height * rect.width; row += rect.width) {
        int left = 0, right = rect.width;
        while (left < first && (row[left] & COLOR) == UNSHADED) left++;
        while (right > end && (row[right - 1] & COLOR) == UNSHADED) right--;
        first = left;
        end = right;
    }
    if (first >= end) return (Rect){0};
    return rect_intersection((Rect){rect.x + first - 1, rect.y, end - first + 2, rect.height},
                             rect);
}

static void apply_band(Dimmer *dimmer, const Target *frame, Rect band, float strength) {
    Rect near = {band.x / DIMMER_PIXELS, band.y / DIMMER_PIXELS, band.width / DIMMER_PIXELS + 2,
                 band.height / DIMMER_PIXELS + 2};
    near = rect_intersection(rect_grown(near, 1), target_rect(&dimmer->picture));
    uint32_t *coarse = GROW_TO(dimmer->coarse, near.width * near.height);
    target_read(&dimmer->picture, near, coarse, near.width);
    Rect part = shaded_part(coarse, near);
    int left = part.x * DIMMER_PIXELS, width = part.width * DIMMER_PIXELS;
    band = rect_intersection(band, (Rect){left, band.y, width, band.height});
    if (rect_is_empty(band)) return;

    int stride = width + WIDE_MAX_LANES;
    uint32_t *widened = GROW_TO(dimmer->widened, stride * part.height),
             *pixels = GROW_TO(dimmer->pixels, stride * band.height);
    for (int row = 0; row < part.height; row++)
        widen(coarse + row * near.width + part.x - near.x, part.width, widened + row * stride);
    widened += band.x - left;
    target_read(frame, band, pixels, stride);
    for (int row = 0; row < band.height; row++) {
        int past_middle = MAX(band.y + row - DIMMER_PIXELS / 2, 0);
        int upper = past_middle / DIMMER_PIXELS - part.y, lower = MIN(upper + 1, part.height - 1);
        WIDE_CALL(dimmer_row)
        (widened + upper * stride, widened + lower * stride,
         (float)(past_middle % DIMMER_PIXELS) / DIMMER_PIXELS, strength, band.width,
         pixels + row * stride);
    }
    target_write(frame, band, pixels, stride);
}

void dimmer_apply(Dimmer *dimmer, const Target *frame, Rect rect, float strength) {
    for (int y = rect.y; y < rect.y + rect.height; y += BAND_ROWS)
        apply_band(dimmer, frame, rect_intersection((Rect){rect.x, y, rect.width, BAND_ROWS}, rect),
                   strength);
}
