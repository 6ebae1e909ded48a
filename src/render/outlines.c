#include "render/outlines.h"

#include <string.h>

// In widths of a pixel: how much nearer than an edge its own face may be, and how much farther what
// it hides must be.
static const float BULGE = 12, LEAP = 2;
enum { NO_LIQUID = 255 }; // alpha

void outlines_destroy(Outlines *outlines) {
    free(outlines->blends.items);
    free(outlines->pixels.items);
}

Rect outlines_reach(const Peel *peel) {
    Rect all = rect_union(peel->deep, peel->loose);
    if (rect_is_empty(all)) return all;
    return rect_intersection((Rect){all.x - 1, all.y - 1, all.width + 2, all.height + 2},
                             (Rect){0, 0, peel->width, peel->height});
}

// An outline crosses a row (for axis 0) or a column at `at`, with the liquid to the side `inward`.
static void cross(Outlines *outlines, const Peel *peel, int axis, int line, float at, int inward,
                  float nearness) {
    Rect rect = outlines->rect;
    int first = axis ? rect.y : rect.x, count = axis ? rect.height : rect.width;
    if (!(at >= (float)first && at < (float)(first + count - 1))) return;
    int before = (int)at, pixels[2][2]; // inside and outside
    float found[2];
    size_t indices[2];
    for (int i = 0; i < 2; i++) {
        pixels[i][axis] = before + ((inward > 0) != i);
        pixels[i][!axis] = line;
        found[i] = peel_nearness(peel, pixels[i][0], pixels[i][1]);
        indices[i] = 4 * ((size_t)(pixels[i][1] - rect.y) * rect.width + pixels[i][0] - rect.x);
    }
    float leap = 1 + LEAP * peel->pixel_angle;
    if (found[0] > nearness * (1 + BULGE * peel->pixel_angle) || found[1] * leap > nearness ||
        found[1] * leap > found[0])
        return;
    const uint8_t *all = outlines->pixels.items;
    if (all[indices[0] + 3] == NO_LIQUID) return;
    float reach = fabsf(at - (float)pixels[0][axis]);
    int cut = reach > 0.5f;
    Blend *blend = GROW(outlines->blends);
    *blend = (Blend){indices[cut], indices[!cut], fabsf(reach - 0.5f), {0}};
    memcpy(blend->was, all + blend->other, sizeof blend->was);
}

// The whole rows (for axis 0) or columns between two places.
static void lines_between(Rect rect, int axis, float from, float to, int *first, int *last) {
    float least = (float)(axis ? rect.x : rect.y);
    float most = least + (float)(axis ? rect.width : rect.height);
    *first = (int)ceilf(glm_clamp(glm_min(from, to), least, most));
    *last = (int)ceilf(glm_clamp(glm_max(from, to), least, most)) - 1;
}

static void follow_edge(Outlines *outlines, const Peel *peel, const Projected *a,
                        const Projected *b) {
    const float start[2] = {a->x, a->y}, way[2] = {b->x - a->x, b->y - a->y};
    int axis = fabsf(way[0]) > fabsf(way[1]), first, last;
    int inward = (axis ? way[0] > 0 : way[1] < 0) ? 1 : -1;
    lines_between(outlines->rect, axis, start[!axis], axis ? b->x : b->y, &first, &last);
    for (int line = first; line <= last; line++) {
        float share = ((float)line - start[!axis]) / way[!axis];
        cross(outlines, peel, axis, line, start[axis] + share * way[axis], inward,
              glm_lerp(a->nearness, b->nearness, share));
    }
}

static void follow_disc(Outlines *outlines, const Peel *peel, const Disc *disc) {
    const float middle[2] = {disc->x, disc->y}, half = disc->radius * (float)M_SQRT1_2;
    for (int axis = 0; axis < 2; axis++) {
        int first, last;
        lines_between(outlines->rect, axis, middle[!axis] - half, middle[!axis] + half, &first,
                      &last);
        for (int line = first; line <= last; line++) {
            float reach = sqrtf(glm_pow2(disc->radius) - glm_pow2((float)line - middle[!axis]));
            cross(outlines, peel, axis, line, middle[axis] - reach, 1, 1 / disc->depth);
            cross(outlines, peel, axis, line, middle[axis] + reach, -1, 1 / disc->depth);
        }
    }
}

// The square of a code is near enough to its light.
static void apply(const Blend *blend, uint8_t *pixels) {
    uint8_t *own = pixels + blend->pixel;
    for (int c = 0; c < 3; c++)
        own[c] =
            (uint8_t)(sqrtf(glm_lerp(glm_pow2(own[c]), glm_pow2(blend->was[c]), blend->share)) +
                      0.5f);
    own[3] = (uint8_t)(glm_lerp(own[3], blend->was[3], blend->share) + 0.5f);
}

void outlines_smooth(Outlines *outlines, const Peel *peel, const Target *target) {
    Rect rect = outlines->rect = outlines_reach(peel);
    if (rect_is_empty(rect)) return;
    GROW_TO(outlines->pixels, 4 * rect.width * rect.height);
    target_bind(target, rect);
    gl.PixelStorei(GL_PACK_ROW_LENGTH, 0);
    gl.ReadPixels(rect.x, rect.y, rect.width, rect.height, GL_RGBA, GL_UNSIGNED_BYTE,
                  outlines->pixels.items);

    outlines->blends.count = 0;
    for (int i = 0; i < peel->fronts.count; i++) {
        const int *corners = peel->fronts.items[i].corners;
        for (int from = 2, to = 0; to < 3; from = to++) {
            const Projected *a = &peel->vertices.items[corners[from]],
                            *b = &peel->vertices.items[corners[to]];
            if (a->winding && b->winding) follow_edge(outlines, peel, a, b);
        }
    }
    for (int i = 0; i < peel->discs.count; i++) follow_disc(outlines, peel, &peel->discs.items[i]);
    for (int i = 0; i < outlines->blends.count; i++)
        apply(&outlines->blends.items[i], outlines->pixels.items);
    gl.TextureSubImage2D(target->texture, 0, rect.x, rect.y, rect.width, rect.height, GL_RGBA,
                         GL_UNSIGNED_BYTE, outlines->pixels.items);
}
