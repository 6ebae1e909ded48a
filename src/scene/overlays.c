#include "scene/overlays.h"

#include "scene/scene.h"
#include "sim/motion.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const shape_names[] = {"rectangle", "ellipse", "cross", NULL};
static const char *const units_names[] = {"view", "height", "degrees", NULL};
static const char *const eye_names[] = {"both", "left", "right", NULL};

// clang-format off
static const Setting overlay_settings[] = {
    {"shape", SETTING_CHOICE, 0, offsetof(Overlay, shape), "\"rectangle\"", .choices = shape_names,
     .help = "What it is, unless it has text."},
    {"text", SETTING_TEXT, 0, offsetof(Overlay, text), "\"\"", .help = "One line, centred, in DejaVu Sans."},
    {"frame_number", SETTING_BOOL, 0, offsetof(Overlay, shows_frame), "false",
     .help = "Adds the number of the stimulus's frame to the text."},
    {"units", SETTING_CHOICE, 0, offsetof(Overlay, units), "\"view\"", .choices = units_names,
     .help = "Of position, size, font_size and step: shares of the view's width and height, shares of its height, or visual angle."},
    {"position", SETTING_NUMBER, 2, offsetof(Overlay, position), "[0, 0]", -80, 80,
     .help = "Of its middle: right and up from straight ahead, or from its object."},
    {"size", SETTING_NUMBER, 2, offsetof(Overlay, size), "[0.1, 0.1]", 0.0001, 160, .help = "A shape's width and height."},
    {"font_size", SETTING_NUMBER, 0, offsetof(Overlay, font_size), "0.05", 0.001, 30,
     .help = "The text's em height; capitals have 0.73 of it."},
    {"bold", SETTING_BOOL, 0, offsetof(Overlay, bold), "false", .help = "Sets the text in DejaVu Sans Bold."},
    {"color", SETTING_COLOR, 0, offsetof(Overlay, color), "\"#ffffff\"", .help = "Its colour, whatever the light."},
    {"layer", SETTING_INTEGER, 0, offsetof(Overlay, layer), "0", -1000, 1000,
     .help = "Higher ones cover lower ones. Within a layer, text covers shapes, and otherwise names decide."},
    {"eye", SETTING_CHOICE, 0, offsetof(Overlay, eye), "\"both\"", .choices = eye_names, .help = "Who sees it."},
    {"distance", SETTING_NUMBER, 0, offsetof(Overlay, distance), "\"screen\"", 0.05, 1000, "m",
     .word = "screen", .flag_offset = offsetof(Overlay, on_screen),
     .help = "How far ahead of the eyes it is seen in stereo. On the screen it has no disparity."},
    {"disparity", SETTING_NUMBER, 0, offsetof(Overlay, disparity), "0", -600, 600, "arcminutes",
     .help = "Adds to that of its distance or its object. Positive is nearer."},
    {"object", SETTING_TEXT, 0, offsetof(Overlay, object), "\"\"",
     .help = "An object whose centre it follows, in depth too; empty for none."},
    {"from", SETTING_NUMBER, 0, offsetof(Overlay, from), "0", 0, 7200, "s",
     .help = "It shows from the stimulus's first frame at or after this time."},
    {"until", SETTING_NUMBER, 0, offsetof(Overlay, until), "\"end\"", 0, 7200, "s",
     .word = "end", .flag_offset = offsetof(Overlay, to_end), .help = "It is gone from the first frame at or after this."},
    {"blink", SETTING_INTEGER, 2, offsetof(Overlay, blink), "\"never\"", 1, 1000000, "frames",
     .word = "never", .flag_offset = offsetof(Overlay, steady), .help = "How long it is on, then off, over and over."},
    {"copies", SETTING_INTEGER, 2, offsetof(Overlay, copies), "[1, 1]", 1, MAX_OVERLAY_COPIES,
     .help = "Columns and rows of it, centred on its position; at most 256 in all."},
    {"step", SETTING_NUMBER, 2, offsetof(Overlay, step), "[0.1, 0.1]", 0, 160,
     .help = "From one column's middle to the next, and from one row's."},
    {"last_color", SETTING_COLOR, 0, offsetof(Overlay, last_color), "\"same\"",
     .word = "same", .flag_offset = offsetof(Overlay, one_color),
     .help = "Of the last copy. Those between take equal steps of sRGB code, in reading order."},
    {"in_turn", SETTING_INTEGER, 0, offsetof(Overlay, frames_each), "\"never\"", 1, 1000000, "frames",
     .word = "never", .flag_offset = offsetof(Overlay, all_at_once),
     .help = "Shows one copy at a time for this long, in reading order, over and over."},
    {0}};

static const Setting settings[] = {
    {"overlays", SETTING_MAP, MAX_OVERLAYS, offsetof(Scene, overlays.items), .members = overlay_settings,
     .item_size = sizeof(Overlay), .count_offset = offsetof(Scene, overlays.count),
     .help = "Flat shapes and text over the stimulus, by name."},
    {0}};
// clang-format on

static const char *why_unused(const void *values, const char *path) {
    const Scene *scene = values;
    char *rest;
    const Overlay *overlay = &scene->overlays.items[strtol(path + strlen("overlays."), &rest, 10)];
    const char *key = rest + 1;
    if (scene->camera.stereo == STEREO_MONO &&
        (!strcmp(key, "eye") || !strcmp(key, "distance") || !strcmp(key, "disparity")))
        return "mono has one eye";
    if (*overlay->object && !strcmp(key, "distance")) return "it is as far as its object";
    if (overlay_is_text(overlay) && (!strcmp(key, "shape") || !strcmp(key, "size")))
        return "it is text, which has font_size";
    if (!overlay_is_text(overlay) && (!strcmp(key, "font_size") || !strcmp(key, "bold")))
        return "it has no text";
    if (overlay->copies[0] * overlay->copies[1] == 1 &&
        (!strcmp(key, "step") || !strcmp(key, "last_color") || !strcmp(key, "in_turn")))
        return "it has one copy";
    return NULL;
}

const SettingPart overlays_part = {settings, why_unused};

// 0.07 s is frame 7 at 100 a second, although the product is a hair over 7.
static int first_frame_at(double time, int fps) {
    return (int)ceil(time * fps - 1e-6);
}

void overlay_span(const Overlay *overlay, int fps, int frames[2]) {
    frames[0] = first_frame_at(overlay->from, fps);
    frames[1] = overlay->to_end ? INT_MAX : first_frame_at(overlay->until, fps);
}

static bool check_overlay(const Scene *scene, const Overlay *overlay, int frames, Error *error) {
    int span[2];
    overlay_span(overlay, scene->world.fps, span);
    if (span[0] >= frames)
        return error_at_key(error, "from", "%g s is past the last frame, so it would never show",
                            overlay->from);
    if (span[1] <= span[0])
        return error_at_key(error, "until", "no frame falls from %g s to %g s", overlay->from,
                            overlay->until);
    if (overlay->copies[0] * overlay->copies[1] > MAX_OVERLAY_COPIES)
        return error_at_key(error, "copies", "that makes %d; the limit is %d",
                            overlay->copies[0] * overlay->copies[1], MAX_OVERLAY_COPIES);
    if (*overlay->object && pool_moves(&scene->world))
        return error_at_key(error, "object",
                            "an overlay cannot follow an object in a pool that moves");
    if (overlay->units == UNITS_DEGREES)
        return scene_check_object(scene, "object", overlay->object, error);
    if (overlay_is_text(overlay) && overlay->font_size > 1)
        return error_at_key(error, "font_size",
                            "this is a share of the view's height, so at most 1, and not in points "
                            "or pixels");
    if (fmax(fabs(overlay->position[0]), fabs(overlay->position[1])) > 2)
        return error_at_key(error, "position",
                            "this is far outside the view, whose edges are at -0.5 and 0.5; for "
                            "visual angle, set units to degrees");
    return scene_check_object(scene, "object", overlay->object, error);
}

bool overlays_check(const Scene *scene, int frames, Error *error) {
    for (int i = 0; i < scene->overlays.count; i++) {
        if (check_overlay(scene, &scene->overlays.items[i], frames, error)) continue;
        char key[sizeof error->key];
        snprintf(key, sizeof key, "overlays.%d.%.64s", i, error->key);
        return error_at_key(error, key, "%s", error->message);
    }
    return true;
}
