// Flat shapes and text over a stimulus, for either eye or both, at any depth and for any time.
#pragma once

#include "scene/presentation.h"

enum { MAX_OVERLAYS = 64, MAX_OVERLAY_COPIES = 256 };

typedef struct {
    char name[SETTING_NAME_SIZE];
    char text[SETTING_TEXT_SIZE], object[SETTING_TEXT_SIZE];
    MarkShape shape;
    enum { UNITS_VIEW, UNITS_HEIGHT, UNITS_DEGREES } units;
    enum { FOR_BOTH, FOR_LEFT, FOR_RIGHT } eye;
    double position[2], size[2], font_size, color[3], distance, disparity, from, until;
    int layer, copies[2], blink[2], frames_each;
    double step[2], last_color[3];
    bool bold, shows_frame, on_screen, to_end, steady, one_color, all_at_once;
} Overlay;

typedef struct {
    int count;
    Overlay items[MAX_OVERLAYS];
} Overlays;

// Its offsets count from the start of a Scene.
extern const SettingPart overlays_part;

// Checks what no single range can, for a stimulus of this length, naming the key at fault.
bool overlays_check(const Scene *scene, int frames, Error *error);

// The frames of the stimulus on which it may show: from `frames[0]` up to but not `frames[1]`.
void overlay_span(const Overlay *overlay, int fps, int frames[2]);

static inline bool overlay_is_text(const Overlay *overlay) {
    return *overlay->text || overlay->shows_frame;
}
