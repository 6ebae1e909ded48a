#include "base/picture.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

int rect_holds(Rect outer, Rect inner) {
    return rect_is_empty(inner) ||
           (inner.x >= outer.x && inner.x + inner.width <= outer.x + outer.width &&
            inner.y >= outer.y && inner.y + inner.height <= outer.y + outer.height);
}

Rect rect_intersection(Rect a, Rect b) {
    int x = MAX(a.x, b.x), y = MAX(a.y, b.y);
    Rect shared = {x, y, MIN(a.x + a.width, b.x + b.width) - x,
                   MIN(a.y + a.height, b.y + b.height) - y};
    return rect_is_empty(shared) ? (Rect){0} : shared;
}

Rect rect_union(Rect a, Rect b) {
    if (rect_is_empty(a)) return b;
    if (rect_is_empty(b)) return a;
    int x = MIN(a.x, b.x), y = MIN(a.y, b.y);
    return (Rect){x, y, MAX(a.x + a.width, b.x + b.width) - x,
                  MAX(a.y + a.height, b.y + b.height) - y};
}

void rect_around(Rect all, Rect hole, Rect parts[4]) {
    hole = rect_intersection(all, hole);
    if (rect_is_empty(hole)) hole = (Rect){all.x, all.y, 0, 0};
    int right = hole.x + hole.width, below = hole.y + hole.height;
    parts[0] = (Rect){all.x, all.y, all.width, hole.y - all.y};
    parts[1] = (Rect){all.x, hole.y, hole.x - all.x, hole.height};
    parts[2] = (Rect){right, hole.y, all.x + all.width - right, hole.height};
    parts[3] = (Rect){all.x, below, all.width, all.y + all.height - below};
}

void damage_add(Damage *damage, Rect rect) {
    if (rect_is_empty(rect)) return;
    // Swallowing one rectangle can reach another, so start over after each.
    for (int i = 0; i < damage->count; i++) {
        if (damage->count < DAMAGE_CAPACITY &&
            rect_is_empty(rect_intersection(rect, damage->rects[i])))
            continue;
        rect = rect_union(rect, damage->rects[i]);
        damage->rects[i] = damage->rects[--damage->count];
        i = -1;
    }
    damage->rects[damage->count++] = rect;
}

Picture picture_create(int width, int height) {
    return (Picture){width, height, memory_alloc((size_t)width * height, 4)};
}

Picture picture_shrunk(const Picture *picture, int factor) {
    int width = picture->width / factor, height = picture->height / factor, area = factor * factor;
    Picture small = picture_create(width, height);
    uint8_t *to = small.pixels;
    // Multiplying by this divides exactly, as no sum reaches 2^18 nor the area 2^10.
    uint64_t reciprocal = howmany(1ull << 32, area);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++, to += 4) {
            uint32_t red = area / 2, green = red, blue = red;
            for (int row = 0; row < factor; row++) {
                const uint8_t *from = picture_at(picture, x * factor, y * factor + row);
                for (int i = 0; i < factor; i++, from += 4)
                    red += from[0], green += from[1], blue += from[2];
            }
            to[0] = (uint8_t)(red * reciprocal >> 32);
            to[1] = (uint8_t)(green * reciprocal >> 32);
            to[2] = (uint8_t)(blue * reciprocal >> 32);
        }
    return small;
}

void picture_copy(Picture *to, int x, int y, const Picture *from, Rect part) {
    for (int row = 0; part.width > 0 && row < part.height; row++)
        memcpy(picture_at(to, x, y + row), picture_at(from, part.x, part.y + row),
               4 * (size_t)part.width);
}

void picture_fill(Picture *picture, Rect rect, const uint8_t pixel[4]) {
    rect = rect_intersection(rect, (Rect){0, 0, picture->width, picture->height});
    for (int x = 0; x < rect.width; x++) memcpy(picture_at(picture, rect.x + x, rect.y), pixel, 4);
    for (int y = 1; y < rect.height; y++)
        picture_copy(picture, rect.x, rect.y + y, picture, (Rect){rect.x, rect.y, rect.width, 1});
}

double srgb_from_linear(double linear) {
    return linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
}

double srgb_to_linear(double encoded) {
    return encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
}
