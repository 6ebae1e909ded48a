// Pixels on their way between the renderer and files. Rows run from the top.
#pragma once

#include <stdint.h>

typedef struct {
    int x, y, width, height;
} Rect;

// 8-bit sRGB, four bytes a pixel: red, green, blue and one that is never shown. In a clip's frames
// that is 0 where the whole pixel shows liquid, and only there. Rows are not padded.
typedef struct {
    int width, height;
    uint8_t *pixels;
} Picture;

// Linear light, three floats a pixel: a user's image, decoded.
typedef struct {
    int width, height;
    float *rgb;
} Image;

enum { DAMAGE_CAPACITY = 32 };

// Rectangles, none overlapping, that cover all the pixels that may have changed.
typedef struct {
    int count;
    Rect rects[DAMAGE_CAPACITY];
} Damage;

static inline int rect_is_empty(Rect rect) {
    return rect.width <= 0 || rect.height <= 0;
}

static inline Rect rect_moved(Rect rect, int right, int down) {
    return (Rect){rect.x + right, rect.y + down, rect.width, rect.height};
}

static inline Rect rect_grown(Rect rect, int margin) {
    return (Rect){rect.x - margin, rect.y - margin, rect.width + 2 * margin,
                  rect.height + 2 * margin};
}

// Any rectangle holds an empty one.
int rect_holds(Rect outer, Rect inner);

Rect rect_intersection(Rect a, Rect b);

// The smallest rectangle that holds both; an empty one counts for nothing.
Rect rect_union(Rect a, Rect b);

// What a hole leaves of `all`, in parts that do not overlap. Any of them may be empty.
void rect_around(Rect all, Rect hole, Rect parts[4]);

void damage_add(Damage *damage, Rect rect);

// Zeroed. Free its pixels.
Picture picture_create(int width, int height);

static inline uint8_t *picture_at(const Picture *picture, int x, int y) {
    return picture->pixels + 4 * ((int64_t)y * picture->width + x);
}

// Each pixel is the mean code of a square, at most 31 wide. Free its pixels.
Picture picture_shrunk(const Picture *picture, int factor);

// The part, which may be empty, lands with its corner at x, y. It must lie within both pictures.
void picture_copy(Picture *to, int x, int y, const Picture *from, Rect part);

// What lies outside the picture is cut off.
void picture_fill(Picture *picture, Rect rect, const uint8_t pixel[4]);

// The sRGB transfer function and its inverse, from 0 to 1.
double srgb_from_linear(double linear);
double srgb_to_linear(double encoded);
