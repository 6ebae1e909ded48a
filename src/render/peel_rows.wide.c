// Exits go first, since they decide which plane an entry belongs in.
#include "render/peel_rows.h"

#include "math/wide.h"

#include <sys/param.h>

static const float OVERLAP = 1e-3f; // of a triangle, so that rounding opens no cracks
static const float TIE = 1 + 1e-5f; // at an outline, an entry is as near as its exit

typedef enum { EXITS, ENTRIES, DEEP_ENTRIES } Job;

typedef struct {
    int left, top, right, bottom; // inclusive
} Extent;

static const Extent NOWHERE = {INT32_MAX, INT32_MAX, -1, -1};

// A copy that the stores cannot alias.
typedef struct {
    FacePlanes faces[PEEL_FACES];
    int stride;
    vec2s last;
    Extent drawn;
} Canvas;

WIDE_INLINE Extent joined(Extent a, Extent b) {
    return (Extent){MIN(a.left, b.left), MIN(a.top, b.top), MAX(a.right, b.right),
                    MAX(a.bottom, b.bottom)};
}

static Rect rect_of(Extent extent) {
    if (extent.right < 0) return (Rect){0};
    return (Rect){extent.left, extent.top, extent.right + 1 - extent.left,
                  extent.bottom + 1 - extent.top};
}

// The pixels within these bounds. False if there are none.
WIDE_INLINE bool cover(Canvas *canvas, vec2s from, vec2s to, Extent *extent) {
    from = (vec2s){{glm_max(from.x, 0), glm_max(from.y, 0)}};
    to = (vec2s){{glm_min(to.x, canvas->last.x), glm_min(to.y, canvas->last.y)}};
    if (from.x > to.x || from.y > to.y) return false;
    *extent = (Extent){(int)(from.x + 0.99f), (int)(from.y + 0.99f), (int)to.x, (int)to.y};
    return extent->left <= extent->right && extent->top <= extent->bottom;
}

WIDE_INLINE void keep(FacePlanes face, size_t at, WideInt wins, Wide held, Wide nearness,
                      WideInt normals) {
    float *bits = (float *)face.normals + at;
    wide_store(face.nearness + at, wide_select(wins, nearness, held));
    wide_store(bits, wide_select(wins, (Wide)normals, wide_load(bits)));
}

WIDE_INLINE void keep_nearest(FacePlanes face, size_t at, WideInt within, Wide nearness,
                              WideInt normals) {
    Wide held = wide_load(face.nearness + at);
    keep(face, at, within & (nearness > held), held, nearness, normals);
}

WIDE_INLINE void keep_farthest(FacePlanes face, size_t at, WideInt within, Wide nearness,
                               WideInt normals) {
    Wide held = wide_load(face.nearness + at);
    keep(face, at, within & ((nearness < held) | (held == 0)), held, nearness, normals);
}

WIDE_INLINE void put(const Canvas *canvas, Job job, size_t at, WideInt within, Wide nearness,
                     Wide across, Wide down) {
    const FacePlanes *faces = canvas->faces;
    WideInt normals = (wide_truncate(across) & 0xffff) | wide_truncate(down) * 0x10000;
    if (job == EXITS) {
        keep_farthest(faces[FAR_EXIT], at, within, nearness, normals);
        keep_nearest(faces[NEAR_EXIT], at, within, nearness, normals);
        return;
    }
    if (job == ENTRIES) {
        Wide last = wide_load(faces[FAR_EXIT].nearness + at);
        WideInt leaves = within & (last > 0) & (nearness * TIE >= last);
        if (wide_bits(leaves)) {
            Wide first = wide_load(faces[NEAR_EXIT].nearness + at);
            keep_farthest(faces[FAR_ENTRY], at, leaves, nearness, normals);
            WideInt leads = leaves & (first > last * (TIE * TIE * TIE)) & (nearness * TIE >= first);
            if (wide_bits(leads)) keep_nearest(faces[NEAR_ENTRY], at, leads, nearness, normals);
            within &= ~leaves;
        }
    }
    keep_nearest(faces[DEEP_ENTRY], at, within, nearness, normals);
}

// What varies over a triangle: nearness, and the projected normal.
WIDE_INLINE vec3s values_at(const Projected *vertex, Job job) {
    float side = job == EXITS ? -1 : 1;
    float scale = side * NORMAL_UNITS / glm_max(1 + side * vertex->normal[2], 0.25f);
    return (vec3s){{vertex->nearness, vertex->normal[0] * scale, vertex->normal[1] * scale}};
}

WIDE_INLINE void fill_triangle(Canvas *canvas, Job job, const Projected *a, const Projected *b,
                               const Projected *c, Extent extent) {
    vec2s to_b = {{b->x - a->x, b->y - a->y}}, to_c = {{c->x - a->x, c->y - a->y}};
    float per_area = 1 / (to_b.x * to_c.y - to_b.y * to_c.x);
    vec3s base = values_at(a, job), at_b = glms_vec3_sub(values_at(b, job), base),
          at_c = glms_vec3_sub(values_at(c, job), base);
    for (int x = extent.left & -WIDE_LANES; x <= extent.right; x += WIDE_LANES) {
        Wide column = wide_lanes() + (float)x, right = (column - a->x) * per_area;
        Wide b_part = right * to_c.y, c_part = right * to_b.y;
        Wide least = wide_select((column >= (float)extent.left) & (column <= (float)extent.right),
                                 wide_splat(-OVERLAP), wide_splat(2));
        for (int y = extent.top; y <= extent.bottom; y++) {
            float down = ((float)y - a->y) * per_area;
            Wide of_b = b_part - down * to_c.x, of_c = down * to_b.x - c_part;
            WideInt within = wide_min(wide_min(of_b, of_c), 1 - of_b - of_c) >= least;
            of_b = (Wide)((WideInt)of_b & within);
            of_c = (Wide)((WideInt)of_c & within);
            put(canvas, job, (size_t)y * canvas->stride + x, within,
                base.x + of_b * at_b.x + of_c * at_c.x, base.y + of_b * at_b.y + of_c * at_c.y,
                base.z + of_b * at_b.z + of_c * at_c.z);
        }
    }
}

WIDE_INLINE void fill_disc(Canvas *canvas, Job job, Disc disc) {
    Extent extent;
    vec2s middle = {{disc.x, disc.y}};
    if (!cover(canvas, glms_vec2_subs(middle, disc.radius), glms_vec2_adds(middle, disc.radius),
               &extent))
        return;
    canvas->drawn = joined(canvas->drawn, extent);
    float side = job == EXITS ? -1 : 1, shrink = 1 / disc.radius;
    for (int y = extent.top; y <= extent.bottom; y++)
        for (int x = extent.left & -WIDE_LANES; x <= extent.right; x += WIDE_LANES) {
            Wide column = wide_lanes() + (float)x;
            WideInt within = (column >= (float)extent.left) & (column <= (float)extent.right);
            Wide right = (Wide)((WideInt)((column - disc.x) * (side * shrink)) & within);
            float down = ((float)y - disc.y) * (side * shrink);
            Wide left = 1 - right * right - down * down;
            Wide bulge = wide_sqrt(wide_max(left, (Wide){0}));
            Wide back = bulge * disc.back.z - right * disc.back.x - down * disc.back.y;
            Wide scale = NORMAL_UNITS / wide_max(1 + back, wide_splat(0.5f));
            put(canvas, job, (size_t)y * canvas->stride + x, within & (left > 0),
                1 / (disc.depth - bulge * (side * disc.thickness)),
                (right + bulge * disc.back.x) * scale, (down + bulge * disc.back.y) * scale);
        }
}

WIDE_INLINE Rect fill_all(const Peel *peel, Job job, const LiquidTriangle *triangles, int count) {
    Canvas canvas = {.stride = peel->stride,
                     .last = {{(float)peel->width - 1, (float)peel->height - 1}},
                     .drawn = NOWHERE};
    memcpy(canvas.faces, peel->faces, sizeof canvas.faces);
    const Projected *vertices = peel->vertices.items;
    for (int i = 0; i < count; i++) {
        const int *corners = triangles[i].corners;
        const Projected *a = vertices + corners[0], *b = vertices + corners[1],
                        *c = vertices + corners[2];
        vec2s from = {{glm_min(a->x, glm_min(b->x, c->x)), glm_min(a->y, glm_min(b->y, c->y))}};
        vec2s to = {{glm_max(a->x, glm_max(b->x, c->x)), glm_max(a->y, glm_max(b->y, c->y))}};
        Extent extent;
        if (!cover(&canvas, from, to, &extent)) continue;
        canvas.drawn = joined(canvas.drawn, extent);
        fill_triangle(&canvas, job, a, b, c, extent);
    }
    for (int i = 0; i < peel->discs.count; i++) fill_disc(&canvas, job, peel->discs.items[i]);
    return rect_of(canvas.drawn);
}

void WIDE(peel_fill)(Peel *peel) {
    peel->loose = (Rect){0};
    if (peel->is_clear) peel->loose = fill_all(peel, EXITS, peel->backs.items, peel->backs.count);
    if (rect_is_empty(peel->loose))
        peel->deep = fill_all(peel, DEEP_ENTRIES, peel->fronts.items, peel->fronts.count);
    else
        peel->deep = fill_all(peel, ENTRIES, peel->fronts.items, peel->fronts.count);
}

Rect WIDE(peel_mark)(const Peel *peel, PeelFace face, Rect rect, uint16_t *marks) {
    typedef uint16_t Marks __attribute__((vector_size(2 * WIDE_LANES)));
    Extent marked = NOWHERE;
    for (int y = rect.y; y < rect.y + rect.height; y++) {
        const float *row = peel->faces[face].nearness + (size_t)y * peel->stride;
        int first = INT32_MAX, last = -1;
        for (int x = rect.x & -WIDE_LANES; x < rect.x + rect.width; x += WIDE_LANES) {
            WideInt has = wide_load(row + x) > 0;
            Marks narrow = __builtin_convertvector(has, Marks);
            memcpy(marks + (size_t)y * peel->stride + x, &narrow, sizeof narrow);
            unsigned bits = wide_bits(has);
            if (!bits) continue;
            first = MIN(first, x + __builtin_ctz(bits));
            last = x + 31 - __builtin_clz(bits);
        }
        if (last >= 0) marked = joined(marked, (Extent){first, y, last, y});
    }
    return rect_of(marked);
}
