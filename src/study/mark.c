#include "study/mark.h"

#include "base/memory.h"
#include "media/canvas.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

void lettering_set(Lettering *lettering, const char *text, double font_size, bool bold,
                   int widest) {
    if (lettering->text && !strcmp(text, lettering->text)) return;
    lettering_release(lettering);
    TextStyle style = {.size = font_size, .ink = 0xffffff, .align = ALIGN_CENTER, .bold = bold};
    // The margins hold accents, descenders and overhangs.
    int half_width = (int)ceil(fmin(widest, canvas_text_width(style, text) + font_size) / 2);
    int half_height = (int)ceil(font_size);
    lettering->coverage = canvas_create(2 * half_width, 2 * half_height, 0);
    canvas_text(&lettering->coverage, (CanvasPoint){half_width, half_height}, style, text);
    lettering->text = memory_printf("%s", text);
    lettering->edition++;
}

void lettering_release(Lettering *lettering) {
    free(lettering->text);
    free(lettering->coverage.pixels);
}

void mark_place(Mark *mark, double right, Rect within) {
    double whole = floor(right + 1e-4);
    mark->box.x += (int)whole;
    mark->shift = right - whole > 1e-4 ? (float)(right - whole) : 0;
    Rect reach = mark->box;
    reach.width += mark->shift > 0;
    mark->bounds = rect_intersection(reach, within);
}

bool marks_equal(const Mark *a, const Mark *b) {
    for (int c = 0; c < 3; c++)
        if (a->light[c] != b->light[c]) return false;
    return a->lettering == b->lettering && a->edition == b->edition && a->shape == b->shape &&
           a->shift == b->shift && a->thickness == b->thickness &&
           !memcmp(&a->box, &b->box, sizeof a->box) &&
           !memcmp(&a->bounds, &b->bounds, sizeof a->bounds);
}

// The edge's distance is taken to first order.
static float ellipse_coverage(float x, float y, float half_width, float half_height) {
    float radius = hypotf(x / half_width, y / half_height);
    float slope = hypotf(x / (half_width * half_width), y / (half_height * half_height));
    return slope > 0 ? fminf(1, fmaxf(0, 0.5f - radius * (radius - 1) / slope)) : 1;
}

// Before the shift, for a pixel counted from the box's corner.
static float coverage_at(const Mark *mark, int x, int y) {
    int width = mark->box.width, height = mark->box.height;
    if (x < 0 || x >= width) return 0;
    if (mark->lettering) return (float)picture_at(&mark->lettering->coverage, x, y)[1] / 255;
    int across = 2 * x + 1 - width, down = 2 * y + 1 - height; // in half pixels, from the middle
    if (mark->shape == MARK_CROSS) return (float)(MIN(abs(across), abs(down)) <= mark->thickness);
    if (mark->shape == MARK_RECTANGLE) return 1;
    return ellipse_coverage((float)across / 2, (float)down / 2, (float)width / 2,
                            (float)height / 2);
}

static uint8_t code_of(double light) {
    return (uint8_t)lround(255 * srgb_from_linear(light));
}

void mark_paint(const Mark *mark, Picture *picture, Rect rect) {
    rect = rect_intersection(rect, mark->bounds);
    if (rect_is_empty(rect)) return;
    uint8_t solid[4] = {code_of(mark->light[0]), code_of(mark->light[1]), code_of(mark->light[2]),
                        UINT8_MAX};
    if (!mark->lettering && mark->shape == MARK_RECTANGLE && mark->shift == 0) {
        picture_fill(picture, rect, solid);
        return;
    }
    for (int y = rect.y; y < rect.y + rect.height; y++) {
        uint8_t *pixel = picture_at(picture, rect.x, y);
        float before = coverage_at(mark, rect.x - 1 - mark->box.x, y - mark->box.y);
        for (int x = rect.x; x < rect.x + rect.width; x++, pixel += 4) {
            float here = coverage_at(mark, x - mark->box.x, y - mark->box.y);
            float share = here + mark->shift * (before - here);
            before = here;
            if (share >= 1) memcpy(pixel, solid, sizeof solid);
            if (share >= 1 || share <= 0) continue;
            for (int c = 0; c < 3; c++) {
                double under = srgb_to_linear(pixel[c] / 255.0);
                pixel[c] = code_of(under + share * (mark->light[c] - under));
            }
            pixel[3] = UINT8_MAX;
        }
    }
}
