// A band's planes hold one square after another, so a vector covers two rows. They are left clear.
// Exits go first, since they decide which layer an entry belongs to.
#include "render/peel_rows.h"

#include "math/wide.h"

#include <sys/param.h>

// Of an entry's triangle, so that rounding opens no cracks; and of an exit's, so that it leaves no
// entry without one at an outline, where the two are also as near as each other.
static const float OVERLAPS[] = {2e-5f, 1e-2f}, TIE = 1 + 1e-4f;

typedef enum { ENTRIES, EXITS, DEEP_ENTRIES } Job;
enum { FAR_EXIT = PEEL_LAYERS, NEAR_EXIT }; // the faces after the layers' entries

typedef struct {
    int left, top, right, bottom; // inclusive
} Extent;

static const Extent NOWHERE = {INT32_MAX, INT32_MAX, -1, -1};

typedef struct {
    float *planes;
    ptrdiff_t plane_size, stride, first_row;
    vec2s least, most;
} Canvas;

// Each number's place among the first pixels of a row of squares.
static const float COLUMNS[] = {0, 1, 0, 1, 2, 3, 2, 3, 4, 5, 4, 5, 6, 7, 6, 7};
static const float ROWS[] = {0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1};
enum { RUN = WIDE_LANES < SQUARE_PIXELS ? SQUARE_PIXELS : WIDE_LANES };

WIDE_INLINE Extent joined(Extent a, Extent b) {
    return (Extent){MIN(a.left, b.left), MIN(a.top, b.top), MAX(a.right, b.right),
                    MAX(a.bottom, b.bottom)};
}

// The pixels within these bounds. False if there are none.
WIDE_INLINE bool cover(Canvas canvas, vec2s from, vec2s to, Extent *extent) {
    from = (vec2s){{MAX(from.x, canvas.least.x), MAX(from.y, canvas.least.y)}};
    to = (vec2s){{MIN(to.x, canvas.most.x), MIN(to.y, canvas.most.y)}};
    if (from.x > to.x || from.y > to.y) return false;
    *extent = (Extent){(int)(from.x + 0.99f), (int)(from.y + 0.99f), (int)to.x, (int)to.y};
    return (extent->left <= extent->right) & (extent->top <= extent->bottom);
}

// `number` counts along the row of squares whose upper row is `y`.
WIDE_INLINE float *face_at(Canvas canvas, int face, int y, int number) {
    return canvas.planes + 2 * face * canvas.plane_size + (y - canvas.first_row) * canvas.stride +
           number;
}

WIDE_INLINE void keep(Canvas canvas, float *at, bool farthest, WideInt within, Wide nearness,
                      WideInt normals) {
    Wide held = wide_load(at);
    WideInt wins = within & (farthest ? (nearness < held) | (held == 0) : nearness > held);
    wide_store(at, wide_select(wins, nearness, held));
    at += canvas.plane_size;
    wide_store(at, wide_select(wins, (Wide)normals, wide_load(at)));
}

WIDE_INLINE void put(Canvas canvas, Job job, int y, int number, WideInt within, Wide nearness,
                     Wide across, Wide down) {
    WideInt normals = (wide_truncate(across) & 0xffff) | wide_truncate(down) * 0x10000;
    if (job == EXITS) {
        keep(canvas, face_at(canvas, FAR_EXIT, y, number), true, within, nearness, normals);
        keep(canvas, face_at(canvas, NEAR_EXIT, y, number), false, within, nearness, normals);
        return;
    }
    if (job == ENTRIES) {
        Wide last = wide_load(face_at(canvas, FAR_EXIT, y, number));
        WideInt leaves = within & (last > 0) & (nearness * TIE >= last);
        if (wide_bits(leaves)) {
            Wide first = wide_load(face_at(canvas, NEAR_EXIT, y, number));
            WideInt leads = leaves & (first > last * (TIE * TIE * TIE)) & (nearness * TIE >= first);
            keep(canvas, face_at(canvas, LAYER_FAR, y, number), true, leaves, nearness, normals);
            keep(canvas, face_at(canvas, LAYER_NEAR, y, number), false, leads, nearness, normals);
            within &= ~leaves;
        }
    }
    keep(canvas, face_at(canvas, LAYER_DEEP, y, number), false, within, nearness, normals);
}

WIDE_INLINE Wide columns_of(int number) {
    return wide_load(COLUMNS + number % RUN) + (float)((number & -RUN) >> 1);
}

WIDE_INLINE Wide rows_of(int number, int y) {
    return wide_load(ROWS + number % RUN) + (float)y;
}

// Positive where a place lies from `first` to `last`.
WIDE_INLINE Wide margin(Wide place, int first, int last) {
    return wide_min(place - ((float)first - 0.5f), ((float)last + 0.5f) - place);
}

WIDE_INLINE void fill_triangle(Canvas canvas, Job job, const Projected *a, const Projected *b,
                               const Projected *c, Extent extent) {
    int side = job == EXITS;
    vec2s to_b = {{b->x - a->x, b->y - a->y}}, to_c = {{c->x - a->x, c->y - a->y}};
    float per_area = 1 / (to_b.x * to_c.y - to_b.y * to_c.x);
    vec3s base = {{a->nearness, a->normals[side][0], a->normals[side][1]}};
    vec3s at_b = {
        {b->nearness - base.x, b->normals[side][0] - base.y, b->normals[side][1] - base.z}};
    vec3s at_c = {
        {c->nearness - base.x, c->normals[side][0] - base.y, c->normals[side][1] - base.z}};
    vec2s origin = {{a->x, a->y}};
    int first = 2 * extent.left & -RUN, last = 2 * extent.right | 3;
    for (int y = extent.top & -2; y <= extent.bottom; y += 2) {
        for (int number = first; number <= last; number += WIDE_LANES) {
            Wide column = columns_of(number), row = rows_of(number, y);
            Wide right = (column - origin.x) * per_area, down = (row - origin.y) * per_area;
            Wide of_b = right * to_c.y - down * to_c.x, of_c = down * to_b.x - right * to_b.y;
            Wide inside = wide_min(wide_min(of_b, of_c), 1 - of_b - of_c);
            WideInt within =
                wide_min(inside, margin(column, extent.left, extent.right)) >= -OVERLAPS[side];
            of_b = (Wide)((WideInt)of_b & within);
            of_c = (Wide)((WideInt)of_c & within);
            put(canvas, job, y, number, within, base.x + of_b * at_b.x + of_c * at_c.x,
                base.y + of_b * at_b.y + of_c * at_c.y, base.z + of_b * at_b.z + of_c * at_c.z);
        }
    }
}

WIDE_INLINE void fill_disc(Canvas canvas, Job job, Disc disc, Extent extent) {
    float side = job == EXITS ? -1 : 1, shrink = side / disc.radius;
    for (int y = extent.top & -2; y <= extent.bottom; y += 2) {
        for (int number = 2 * extent.left & -RUN; number <= (2 * extent.right | 3);
             number += WIDE_LANES) {
            Wide column = columns_of(number);
            Wide right = (column - disc.x) * shrink, down = (rows_of(number, y) - disc.y) * shrink;
            Wide left = 1 - right * right - down * down;
            WideInt within = wide_min(left, margin(column, extent.left, extent.right)) > 0;
            right = (Wide)((WideInt)right & within);
            down = (Wide)((WideInt)down & within);
            Wide bulge = wide_sqrt(wide_max(left, (Wide){0}));
            Wide back = bulge * disc.back.z - right * disc.back.x - down * disc.back.y;
            Wide scale = NORMAL_UNITS / wide_max(1 + back, wide_splat(0.5f));
            put(canvas, job, y, number, within, 1 / (disc.depth - bulge * (side * disc.thickness)),
                (right + bulge * disc.back.x) * scale, (down + bulge * disc.back.y) * scale);
        }
    }
}

WIDE_INLINE Extent fill_all(const Peel *peel, const Band *band, Canvas canvas, Job job) {
    Extent drawn = NOWHERE, extent;
    const Projected *vertices = peel->vertices.items;
    const LiquidTriangle *triangles = band->sides[job == EXITS].items;
    for (int i = 0, count = band->sides[job == EXITS].count; i < count; i++) {
        const int *corners = triangles[i].corners;
        const Projected *a = vertices + corners[0], *b = vertices + corners[1],
                        *c = vertices + corners[2];
        vec2s from = {{MIN(a->x, MIN(b->x, c->x)), MIN(a->y, MIN(b->y, c->y))}};
        vec2s to = {{MAX(a->x, MAX(b->x, c->x)), MAX(a->y, MAX(b->y, c->y))}};
        if (!cover(canvas, from, to, &extent)) continue;
        drawn = joined(drawn, extent);
        fill_triangle(canvas, job, a, b, c, extent);
    }
    for (int i = 0; i < band->discs.count; i++) {
        Disc disc = band->discs.items[i];
        vec2s middle = {{disc.x, disc.y}};
        if (!cover(canvas, glms_vec2_subs(middle, disc.radius), glms_vec2_adds(middle, disc.radius),
                   &extent))
            continue;
        drawn = joined(drawn, extent);
        fill_disc(canvas, job, disc, extent);
    }
    return drawn;
}

WIDE_INLINE bool is_blank(const float *nearness) {
    uint64_t halves[2];
    memcpy(halves, nearness, sizeof halves);
    return !(halves[0] | halves[1]);
}

WIDE_INLINE SquareFace take_face(Canvas canvas, int face, int x, int y) {
    SquareFace taken;
    float *at = face_at(canvas, face, y, 2 * x);
    memcpy(taken.nearness, at, sizeof taken.nearness);
    memcpy(taken.normals, at + canvas.plane_size, sizeof taken.normals);
    memset(at, 0, sizeof taken.nearness);
    memset(at + canvas.plane_size, 0, sizeof taken.normals);
    return taken;
}

WIDE_INLINE void spread(const float *square, float *at, ptrdiff_t stride) {
    memcpy(at, square, 2 * sizeof(float));
    memcpy(at + stride, square + 2, 2 * sizeof(float));
}

static void take_loose(Peel *peel, Canvas canvas, int x, int y, float nearest[SQUARE_PIXELS]) {
    float beyond = MAX(MAX(nearest[0], nearest[1]), MAX(nearest[2], nearest[3]));
    for (int i = 0; i < 2; i++) {
        LooseSquare loose = {
            {(float)x, (float)y, beyond, 0, take_face(canvas, LAYER_FAR + i, x, y)},
            take_face(canvas, FAR_EXIT + i, x, y)};
        if (is_blank(loose.square.entry.nearness)) continue;
        *GROW(peel->loose[i]) = loose;
        for (int k = 0; k < SQUARE_PIXELS; k++)
            nearest[k] = MAX(nearest[k], loose.square.entry.nearness[k]);
    }
}

WIDE_INLINE void take_row(Peel *peel, Canvas canvas, Rect rect, int y, bool has_exits) {
    int count = peel->deep.count;
    Square *deep = GROW_TO(peel->deep, count + rect.width / 2 + 1);
    float *deep_nearness = peel->deep_nearness + y * canvas.stride,
          *nearness = peel->nearness + y * canvas.stride;
    for (int x = rect.x; x < rect.x + rect.width; x += 2) {
        SquareFace entry = take_face(canvas, LAYER_DEEP, x, y);
        deep[count] = (Square){(float)x, (float)y, 0, 0, entry};
        count += !is_blank(entry.nearness);
        spread(entry.nearness, deep_nearness + x, canvas.stride);
        if (has_exits && !is_blank(face_at(canvas, FAR_EXIT, y, 2 * x)))
            take_loose(peel, canvas, x, y, entry.nearness);
        spread(entry.nearness, nearness + x, canvas.stride);
    }
    peel->deep.count = count;
}

Rect WIDE(peel_band)(Peel *peel, int index) {
    const Band *band = &peel->bands[index];
    int top = index * BAND_ROWS;
    Canvas canvas = {peel->planes,
                     (ptrdiff_t)peel_plane_size(peel),
                     peel->stride,
                     top,
                     {{0, (float)top}},
                     {{(float)peel->width - 1, (float)MIN(top + BAND_ROWS, peel->height) - 1}}};
    Extent exits = peel->is_clear ? fill_all(peel, band, canvas, EXITS) : NOWHERE;
    bool has_exits = exits.right >= 0;
    Extent all = joined(exits, has_exits ? fill_all(peel, band, canvas, ENTRIES)
                                         : fill_all(peel, band, canvas, DEEP_ENTRIES));
    if (all.right < 0) return (Rect){0};
    Rect rect = {all.left & -2, all.top & -2, 0, 0};
    rect.width = (all.right | 1) + 1 - rect.x;
    rect.height = (all.bottom | 1) + 1 - rect.y;
    for (int y = rect.y; y < rect.y + rect.height; y += 2)
        take_row(peel, canvas, rect, y, has_exits);
    return rect;
}
