#include "study/overlay_marks.h"

#include "scene/design.h"

#include <math.h>
#include <stdio.h>
#include <sys/param.h>

static const double FARTHEST_PIXEL = 1e6, WIDEST_ANGLE = 89, NEAREST_OBJECT = 1e-3;

static double pixel_tangent(const Sightline *line) {
    return display_window(line->camera, line->eye.side).pixel;
}

// The pixels that lie evenly about the axis: behind a lens, those that both eyes have.
static double field(const Sightline *line, int axis) {
    int size = axis ? line->eye.place.height : line->eye.place.width;
    return line->camera->display.has_lenses ? 2 * fmin(line->axis[axis], size - line->axis[axis])
                                            : size;
}

static double bounded(double value, double limit) {
    return fmax(-limit, fmin(value, limit));
}

static double offset_pixels(const Overlay *overlay, const Sightline *line, int axis,
                            double offset) {
    if (overlay->units == UNITS_DEGREES)
        return tan(bounded(offset, WIDEST_ANGLE) * M_PI / 180) / pixel_tangent(line);
    return offset * field(line, overlay->units == UNITS_VIEW ? axis : 1);
}

static double size_pixels(const Overlay *overlay, const Sightline *line, int axis, double size) {
    return 2 * offset_pixels(overlay, line, axis, size / 2);
}

// How far right of its place on the screen this eye sees something at a distance.
static double parallax(const Sightline *line, double distance) {
    double beyond = display_convergence(&line->camera->display, line->pose.focus) - 1 / distance;
    return (double)line->eye.eye * line->camera->ipd / 2 * beyond / pixel_tangent(line);
}

static int whole_pixels(double pixels) {
    return (int)floor(bounded(pixels, FARTHEST_PIXEL) + 0.5 + 1e-6);
}

// Boxes fall on whole pixels, alike in both eyes, and the shift alone makes the disparity.
// Rectangles that touch leave no seam, and other shapes keep their size as they move.
static void put(Mark *mark, const Sightline *line, const double middle[2], const double size[2],
                double shift) {
    int start[2], length[2];
    for (int i = 0; i < 2; i++) {
        length[i] = MAX(1, whole_pixels(size[i]));
        start[i] = whole_pixels(middle[i] - length[i] / 2.0);
        if (mark->lettering || mark->shape != MARK_RECTANGLE) continue;
        start[i] = whole_pixels(middle[i] - size[i] / 2);
        length[i] = MAX(1, whole_pixels(middle[i] + size[i] / 2) - start[i]);
    }
    Rect place = line->eye.place;
    mark->box = (Rect){place.x + (int)line->axis[0] + start[0],
                       place.y + (int)line->axis[1] + start[1], length[0], length[1]};
    if (line->camera->display.has_lenses) shift += line->axis[0] - floor(line->axis[0]);
    mark_place(mark, bounded(shift, FARTHEST_PIXEL), place);
}

// As odd or even as the cross, so that the arms are centred.
static int arm_thickness(int size) {
    return size - 2 * MIN(whole_pixels(0.4 * size), (size - 1) / 2);
}

void fixation_marks(const Fixation *fixation, const Sightline *line, Mark marks[FIXATION_MARKS]) {
    int size = MAX(1, whole_pixels(fixation->size * field(line, 1)));
    int outline = MAX(1, size / 16);
    double middle[2] = {fixation->position[0] * field(line, 0),
                        -fixation->position[1] * field(line, 1)};
    double shift = parallax(line, fixation->at_focus ? line->pose.focus : fixation->distance);
    for (int i = 0; i < FIXATION_MARKS; i++) {
        int margin = i ? 0 : 2 * outline;
        marks[i] = (Mark){.shape = fixation->shape == FIXATION_DOT ? MARK_ELLIPSE : MARK_CROSS,
                          .thickness = arm_thickness(size) + margin};
        for (int c = 0; i && c < 3; c++) marks[i].light[c] = (float)fixation->color[c];
        put(&marks[i], line, middle, (double[2]){size + margin, size + margin}, shift);
    }
}

// Where the point between the eyes sees a body, in pixels from straight ahead. False if it cannot.
static bool follow(const BodyPose *body, const Sightline *line, double at[2], double *distance) {
    double right = 0, down = 0, ahead = 0;
    for (int i = 0; i < 3; i++) {
        double way = body->position[i] - line->pose.position[i];
        right += way * line->pose.right[i];
        down += way * line->pose.down[i];
        ahead += way * line->pose.forward[i];
    }
    if (!body->present || ahead < NEAREST_OBJECT) return false;
    at[0] = right / ahead / pixel_tangent(line);
    at[1] = down / ahead / pixel_tangent(line);
    *distance = ahead;
    return true;
}

static void write_text(const Overlay *overlay, const Sightline *line, int frame,
                       Lettering *lettering) {
    char text[SETTING_TEXT_SIZE + 16];
    snprintf(text, sizeof text, overlay->shows_frame ? "%s%d" : "%s", overlay->text, frame);
    Rect place = line->eye.place;
    double size = size_pixels(overlay, line, 1, overlay->font_size);
    lettering_set(lettering, text, fmax(1, fmin(size, place.height)), overlay->bold,
                  3 * place.width);
}

static void color_copy(const Overlay *overlay, int copy, int count, float light[3]) {
    for (int c = 0; c < 3; c++) {
        double first = srgb_from_linear(overlay->color[c]);
        double range = overlay->one_color ? 0 : srgb_from_linear(overlay->last_color[c]) - first;
        light[c] = (float)srgb_to_linear(first + range * copy / MAX(1, count - 1));
    }
}

// The frames since it came on, or -1 if this eye does not see it now.
static int age_of(const Overlay *overlay, int fps, int frame, Eye eye) {
    int span[2];
    overlay_span(overlay, fps, span);
    int age = frame - span[0];
    bool for_eye = overlay->eye == FOR_BOTH || (overlay->eye == FOR_LEFT) == (eye == EYE_LEFT);
    bool is_on =
        overlay->steady || age % (overlay->blink[0] + overlay->blink[1]) < overlay->blink[0];
    return for_eye && age >= 0 && frame < span[1] && is_on ? age : -1;
}

void overlay_marks(const Overlay *overlay, const Scene *scene, const Snapshot *snapshot, int frame,
                   const Sightline *line, Lettering *lettering, Mark *marks) {
    int age = age_of(overlay, scene->world.fps, frame, line->eye.eye);
    int body = scene_find_object(scene, overlay->object);
    double anchor[2] = {0}, distance = overlay->distance, size[2];
    if (age < 0 || (body >= 0 && !follow(&snapshot->bodies[body], line, anchor, &distance))) return;
    double shift = overlay->on_screen && body < 0 ? 0 : parallax(line, distance);
    shift -=
        (double)line->eye.eye * tan(overlay->disparity / 2 / 60 * M_PI / 180) / pixel_tangent(line);

    Mark model = {.shape = overlay->shape};
    for (int i = 0; i < 2; i++) size[i] = size_pixels(overlay, line, i, overlay->size[i]);
    if (overlay_is_text(overlay)) {
        write_text(overlay, line, frame, lettering);
        model = (Mark){.lettering = lettering, .edition = lettering->edition};
        size[0] = lettering->coverage.width;
        size[1] = lettering->coverage.height;
    }
    model.thickness = arm_thickness(MAX(1, whole_pixels(fmin(size[0], size[1]))));

    int count = overlay->copies[0] * overlay->copies[1];
    for (int copy = 0; copy < count; copy++) {
        if (!overlay->all_at_once && copy != age / overlay->frames_each % count) continue;
        int cell[2] = {copy % overlay->copies[0], copy / overlay->copies[0]};
        double middle[2];
        for (int i = 0; i < 2; i++) {
            double offset = (i ? -1 : 1) * overlay->position[i] +
                            (cell[i] - (overlay->copies[i] - 1) / 2.0) * overlay->step[i];
            middle[i] = anchor[i] + offset_pixels(overlay, line, i, offset);
        }
        marks[copy] = model;
        color_copy(overlay, copy, count, marks[copy].light);
        put(&marks[copy], line, middle, size, shift);
    }
}
