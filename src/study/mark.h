// One flat shape or line of text on a picture, with smooth edges blended in linear light.
#pragma once

#include "base/picture.h"
#include "scene/presentation.h"

// Text as coverage. Zeroed, it is empty.
typedef struct {
    char *text;
    Picture coverage;
    int edition; // counts its changes
} Lettering;

// Zeroed, it covers nothing.
typedef struct {
    const Lettering *lettering; // NULL for a shape
    int edition;
    MarkShape shape;
    Rect box;
    float shift;   // moves the box right by under a pixel, for an exact disparity
    int thickness; // of a cross's arms
    float light[3];
    Rect bounds; // all that it may touch
} Mark;

// Draws the text anew if it has changed. It is centred, and cut at `widest` pixels.
void lettering_set(Lettering *lettering, const char *text, double font_size, bool bold, int widest);
void lettering_release(Lettering *lettering);

// Moves a mark right by any distance, and cuts it to a rectangle.
void mark_place(Mark *mark, double right, Rect within);

bool marks_equal(const Mark *a, const Mark *b);

// Blends in the part of it that lies in `rect`.
void mark_paint(const Mark *mark, Picture *picture, Rect rect);
