#include "render/outlines.h"

#include <sys/param.h>

// In widths of a pixel: how much nearer than an edge its own face may be, and how much farther what
// it hides must be.
static const float BULGE = 12, LEAP = 2;
enum { NO_LIQUID = 255 }; // alpha

typedef struct {
    Blends *blends;
    const Peel *peel;
    const Squares *picture;
    float least[2], most[2]; // pixels
} Outliner;

// An outline crosses a row (for axis 0) or a column at `at`, with the liquid to the side `inward`.
static inline void cross(const Outliner *outliner, int axis, int line, float at, int inward,
                         float nearness) {
    if (!(at >= outliner->least[axis] && at < outliner->most[axis])) return;
    const Peel *peel = outliner->peel;
    int inside = (int)at + (inward > 0), x = axis ? line : inside, y = axis ? inside : line;
    const float *found = peel->nearness + (size_t)y * peel->stride + x;
    float hidden = found[-inward * (axis ? peel->stride : 1)] * (1 + LEAP * peel->pixel_angle);
    if (hidden > MIN(nearness, *found) || *found > nearness * (1 + BULGE * peel->pixel_angle))
        return;
    uint32_t *inner = squares_pixel(outliner->picture, x, y);
    uint32_t *outer = inner - inward * (axis ? outliner->picture->rect.width : 1);
    if (*inner >> 24 == NO_LIQUID) return;
    float spill = fabsf(at - (float)inside) - 0.5f;
    *GROW(*outliner->blends) =
        spill > 0 ? (Blend){outer, *inner, spill} : (Blend){inner, *outer, -spill};
}

// The first whole row (for axis 0) or column from a place on.
static inline int line_from(const Outliner *outliner, int axis, float place) {
    place = MIN(MAX(place, outliner->least[!axis]), outliner->most[!axis] + 1);
    return (int)place + ((float)(int)place < place);
}

static void follow_edge(const Outliner *outliner, const Projected *a, const Projected *b) {
    const float start[2] = {a->x, a->y}, end[2] = {b->x, b->y}, way[2] = {b->x - a->x, b->y - a->y};
    int axis = fabsf(way[0]) > fabsf(way[1]), inward = (axis ? way[0] > 0 : way[1] < 0) ? 1 : -1;
    int stop = line_from(outliner, axis, MAX(start[!axis], end[!axis]));
    for (int line = line_from(outliner, axis, MIN(start[!axis], end[!axis])); line < stop; line++) {
        float share = ((float)line - start[!axis]) / way[!axis];
        cross(outliner, axis, line, start[axis] + share * way[axis], inward,
              glm_lerp(a->nearness, b->nearness, share));
    }
}

static void follow_disc(const Outliner *outliner, const Disc *disc) {
    const float middle[2] = {disc->x, disc->y}, half = disc->radius * (float)M_SQRT1_2;
    for (int axis = 0; axis < 2; axis++) {
        int stop = line_from(outliner, axis, middle[!axis] + half);
        for (int line = line_from(outliner, axis, middle[!axis] - half); line < stop; line++) {
            float reach = sqrtf(glm_pow2(disc->radius) - glm_pow2((float)line - middle[!axis]));
            cross(outliner, axis, line, middle[axis] - reach, 1, 1 / disc->depth);
            cross(outliner, axis, line, middle[axis] + reach, -1, 1 / disc->depth);
        }
    }
}

void outlines_smooth(Blends *blends, const Peel *peel, const Squares *picture) {
    Rect rect = rect_intersection(picture->rect, (Rect){0, 0, peel->width, peel->height});
    Outliner outliner = {blends,
                         peel,
                         picture,
                         {(float)rect.x, (float)rect.y},
                         {(float)(rect.x + rect.width - 1), (float)(rect.y + rect.height - 1)}};
    blends->count = 0;
    for (int i = 0; i < peel->fronts.count; i++) {
        const int *corners = peel->fronts.items[i].corners;
        const Projected *a = &peel->vertices.items[corners[0]],
                        *b = &peel->vertices.items[corners[1]],
                        *c = &peel->vertices.items[corners[2]];
        if (!!a->winding + !!b->winding + !!c->winding < 2) continue;
        if (a->winding && b->winding) follow_edge(&outliner, a, b);
        if (b->winding && c->winding) follow_edge(&outliner, b, c);
        if (c->winding && a->winding) follow_edge(&outliner, c, a);
    }
    for (int i = 0; i < peel->discs.count; i++) follow_disc(&outliner, &peel->discs.items[i]);
    for (int i = 0; i < blends->count; i++) {
        Blend blend = blends->items[i];
        *blend.pixel = pixels_mixed(*blend.pixel, blend.other, blend.share);
    }
}
