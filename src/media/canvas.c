#include "media/canvas.h"

#include "base/memory.h"
#include "media/font.h"

#include <cairo.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double CAPITAL_HEIGHT = 0.73; // of DejaVu Sans, as a share of its size

static cairo_surface_t *wrap(const Picture *picture) {
    return cairo_image_surface_create_for_data(picture->pixels, CAIRO_FORMAT_RGB24, picture->width,
                                               picture->height, picture->width * 4);
}

// A context for each call, since one that has met an error ignores everything after it.
static cairo_t *begin(const Picture *picture, Ink ink) {
    cairo_surface_t *surface = wrap(picture);
    cairo_t *pen = cairo_create(surface);
    cairo_surface_destroy(surface);
    // Cairo keeps blue in the byte where a Picture keeps red.
    cairo_set_source_rgb(pen, (ink & 0xff) / 255.0, (ink >> 8 & 0xff) / 255.0, (ink >> 16) / 255.0);
    return pen;
}

Picture canvas_create(int width, int height, Ink ink) {
    Picture picture = {width, height, memory_alloc((size_t)width * height, 4)};
    canvas_fill(&picture, (Rect){0, 0, width, height}, ink);
    return picture;
}

void canvas_fill(Picture *picture, Rect rect, Ink ink) {
    cairo_t *pen = begin(picture, ink);
    cairo_rectangle(pen, rect.x, rect.y, rect.width, rect.height);
    cairo_fill(pen);
    cairo_destroy(pen);
}

static cairo_t *begin_text(const Picture *picture, TextStyle style) {
    cairo_t *pen = begin(picture, style.ink);
    cairo_set_font_face(pen, font_face(style.bold));
    cairo_set_font_size(pen, style.size);
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_SLIGHT);
    cairo_set_font_options(pen, options);
    cairo_font_options_destroy(options);
    return pen;
}

static double advance(cairo_t *pen, const char *text) {
    cairo_text_extents_t extents;
    cairo_text_extents(pen, text, &extents);
    return extents.x_advance;
}

// The text, cut between characters until it fits. The caller frees it.
static char *fit(cairo_t *pen, const char *text, double max_width) {
    static const char ellipsis[] = "…";
    char *line = memory_printf("%s%s", text, ellipsis);
    size_t length = strlen(text);
    line[length] = '\0';
    while (max_width > 0 && length > 0 && advance(pen, line) > max_width) {
        do length--;
        while (length > 0 && (line[length] & 0xc0) == 0x80);
        memcpy(line + length, ellipsis, sizeof ellipsis);
    }
    return line;
}

void canvas_text(Picture *picture, CanvasPoint at, TextStyle style, const char *text) {
    cairo_t *pen = begin_text(picture, style);
    char *line = fit(pen, text, style.max_width);
    cairo_translate(pen, round(at.x), round(at.y));
    if (style.upwards) cairo_transform(pen, &(cairo_matrix_t){.yx = -1, .xy = 1});
    cairo_move_to(pen, round(-advance(pen, line) * (int)style.align / 2),
                  round(style.size * CAPITAL_HEIGHT / 2));
    cairo_show_text(pen, line);
    free(line);
    cairo_destroy(pen);
}

double canvas_text_width(TextStyle style, const char *text) {
    uint32_t pixel = 0;
    cairo_t *pen = begin_text(&(Picture){1, 1, (uint8_t *)&pixel}, style);
    double width = advance(pen, text);
    cairo_destroy(pen);
    return style.max_width > 0 ? fmin(width, style.max_width) : width;
}

void canvas_line(Picture *picture, const CanvasPoint *points, int count, double width, Ink ink) {
    cairo_t *pen = begin(picture, ink);
    cairo_set_line_width(pen, width);
    cairo_set_line_join(pen, CAIRO_LINE_JOIN_ROUND);
    cairo_set_line_cap(pen, CAIRO_LINE_CAP_ROUND);
    for (int i = 0; i < count; i++) {
        if (!isfinite(points[i].x) || !isfinite(points[i].y)) {
            cairo_new_sub_path(pen);
            continue;
        }
        // A line to itself shows a point that stands alone between gaps.
        if (!cairo_has_current_point(pen)) cairo_move_to(pen, points[i].x, points[i].y);
        cairo_line_to(pen, points[i].x, points[i].y);
    }
    cairo_stroke(pen);
    cairo_destroy(pen);
}

void canvas_dot(Picture *picture, CanvasPoint at, double radius, Ink ink) {
    canvas_line(picture, &at, 1, 2 * radius, ink);
}

void canvas_paste(Picture *picture, Rect place, const Picture *source) {
    cairo_t *pen = begin(picture, 0);
    cairo_surface_t *surface = wrap(source);
    cairo_rectangle(pen, place.x, place.y, place.width, place.height);
    cairo_translate(pen, place.x, place.y);
    cairo_scale(pen, (double)place.width / source->width, (double)place.height / source->height);
    cairo_set_source_surface(pen, surface, 0, 0);
    bool shrinks = place.width < source->width || place.height < source->height;
    cairo_pattern_set_filter(cairo_get_source(pen),
                             shrinks ? CAIRO_FILTER_GOOD : CAIRO_FILTER_NEAREST);
    cairo_pattern_set_extend(cairo_get_source(pen), CAIRO_EXTEND_PAD);
    cairo_fill(pen);
    cairo_surface_destroy(surface);
    cairo_destroy(pen);
}
