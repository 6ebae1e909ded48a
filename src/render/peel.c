#include "render/peel.h"

#include "render/peel_rows.h"

#include <string.h>
#include <sys/param.h>

static const float LEAST_RADIUS = 0.75f; // pixels; a smaller drop would fall between them
static const float HIDDEN_PIXELS = 4;    // how far behind the rim a triangle must be to be left out

static int band_count(const Peel *peel) {
    return howmany(peel->height, BAND_ROWS);
}

static void free_planes(Peel *peel) {
    for (int i = 0; i < band_count(peel); i++) {
        for (int side = 0; side < 2; side++) free(peel->bands[i].sides[side].items);
        free(peel->bands[i].discs.items);
    }
    free(peel->bands);
    free(peel->planes);
    if (peel->is_clear) free(peel->deep_nearness);
    free(peel->nearness);
}

void peel_destroy(Peel *peel) {
    free_planes(peel);
    free(peel->deep.items);
    for (int i = 0; i < 2; i++) free(peel->loose[i].items);
    free(peel->vertices.items);
    free(peel->hidden.items);
    free(peel->fronts.items);
    free(peel->discs.items);
}

static void fit_planes(Peel *peel, int width, int height, bool is_clear) {
    if (peel->width == width && peel->height == height && peel->is_clear == is_clear) return;
    free_planes(peel);
    peel->width = width;
    peel->height = height;
    peel->is_clear = is_clear;
    peel->stride = roundup(width, WIDE_MAX_LANES);
    size_t column = roundup(height, 2) * sizeof(float);
    peel->nearness = memory_alloc(peel->stride, column);
    peel->deep_nearness = is_clear ? memory_alloc(peel->stride, column) : peel->nearness;
    peel->bands = memory_alloc(band_count(peel), sizeof(Band));
    peel->planes = memory_alloc(BAND_PLANES, peel_plane_size(peel) * sizeof(float));
}

typedef struct {
    vec3s eye, axes[3];
    vec2s middle; // where the axis meets the picture
    float focal, near_plane;
} Lens;

static Lens lens_of(const ViewBlock *view) {
    mat3s axes = projection_axes(view);
    float focal = 1 / view->pixel_angle;
    return (Lens){view->eye,
                  {axes.col[0], axes.col[1], axes.col[2]},
                  {{-glms_vec3_dot(view->ray_corner, axes.col[0]) * focal - 0.5f,
                    -glms_vec3_dot(view->ray_corner, axes.col[1]) * focal - 0.5f}},
                  focal,
                  view->near_plane};
}

static inline vec3s turned(const Lens *lens, vec3s way) {
    return (vec3s){{glms_vec3_dot(way, lens->axes[0]), glms_vec3_dot(way, lens->axes[1]),
                    glms_vec3_dot(way, lens->axes[2])}};
}

static inline Projected project(const Lens *lens, LiquidVertex vertex) {
    vec3s way = turned(lens, glms_vec3_sub(vertex.position, lens->eye));
    vec3s normal = turned(lens, vertex.normal);
    float nearness = -way.z > lens->near_plane ? -1 / way.z : 0, scale = nearness * lens->focal;
    float front = NORMAL_UNITS / MAX(1 + normal.z, 0.25f),
          back = -NORMAL_UNITS / MAX(1 - normal.z, 0.25f);
    return (Projected){lens->middle.x + way.x * scale,
                       lens->middle.y + way.y * scale,
                       nearness,
                       0,
                       {{normal.x * front, normal.y * front}, {normal.x * back, normal.y * back}}};
}

static inline uint8_t hiding_sides(vec3s eye, vec3s opening, vec3s point) {
    float under = opening.y - point.y, over = eye.y - opening.y, height = under + over;
    if (under <= 0 || over <= 0) return 0;
    float x = point.x * over + eye.x * under, z = point.z * over + eye.z * under;
    return (uint8_t)((x > opening.x * height) | (x < -opening.x * height) << 1 |
                     (z > opening.z * height) << 2 | (z < -opening.z * height) << 3);
}

// The bands that hold any row between two heights. False if there are none.
static inline bool bands_between(const Peel *peel, float top, float bottom, int *first, int *last) {
    top = MAX(top, 0);
    bottom = MIN(bottom, (float)peel->height - 1);
    if (top > bottom) return false;
    *first = (int)(top + 0.99f) / BAND_ROWS;
    *last = (int)bottom / BAND_ROWS;
    return true;
}

static void sort_drops(Peel *peel, const LiquidMesh *mesh, const Lens *lens) {
    peel->discs.count = 0;
    for (int i = 0; i < mesh->drops.count; i++) {
        Drop drop = mesh->drops.items[i];
        Projected seen = project(lens, (LiquidVertex){drop.center, GLMS_YUP});
        if (seen.nearness == 0 || seen.nearness * drop.radius > 0.5f) continue;
        vec3s back = turned(lens, glms_vec3_normalize(glms_vec3_sub(lens->eye, drop.center)));
        float radius = MAX(drop.radius * seen.nearness * lens->focal, LEAST_RADIUS);
        Disc disc = {seen.x, seen.y, radius, 1 / seen.nearness, drop.radius * back.z, back};
        int first, last;
        if (!bands_between(peel, disc.y - radius, disc.y + radius, &first, &last)) continue;
        *GROW(peel->discs) = disc;
        for (int band = first; band <= last; band++) *GROW(peel->bands[band].discs) = disc;
    }
}

static void sort_triangles(Peel *peel, const LiquidMesh *mesh) {
    peel->fronts.count = 0;
    for (int i = 0; i < mesh->triangles.count; i++) {
        LiquidTriangle triangle = mesh->triangles.items[i];
        const int *corners = mesh->triangles.items[i].corners;
        const uint8_t *hidden = peel->hidden.items;
        if (hidden[corners[0]] & hidden[corners[1]] & hidden[corners[2]]) continue;
        Projected *a = &peel->vertices.items[corners[0]], *b = &peel->vertices.items[corners[1]],
                  *c = &peel->vertices.items[corners[2]];
        float area = (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
        bool is_back = area > 0;
        if (a->nearness * b->nearness * c->nearness == 0 || area == 0 || is_back > peel->is_clear)
            continue;
        if (!is_back) {
            triangle = *GROW(peel->fronts) = (LiquidTriangle){{corners[0], corners[2], corners[1]}};
            a->winding += corners[1] - corners[2];
            b->winding += corners[2] - corners[0];
            c->winding += corners[0] - corners[1];
        }
        int first, last;
        if (!bands_between(peel, MIN(a->y, MIN(b->y, c->y)), MAX(a->y, MAX(b->y, c->y)), &first,
                           &last))
            continue;
        for (int band = first; band <= last; band++)
            *GROW(peel->bands[band].sides[is_back]) = triangle;
    }
}

static void clear_band(Peel *peel, Band *band) {
    Rect rect = band->drawn;
    for (int y = rect.y; y < rect.y + rect.height; y++) {
        size_t at = (size_t)y * peel->stride + rect.x;
        memset(peel->nearness + at, 0, rect.width * sizeof(float));
        if (peel->is_clear) memset(peel->deep_nearness + at, 0, rect.width * sizeof(float));
    }
}

void peel_draw(Peel *peel, const LiquidMesh *mesh, const ViewBlock *view, vec3s opening,
               bool is_clear) {
    fit_planes(peel, (int)view->width, (int)view->height, is_clear);
    peel->pixel_angle = view->pixel_angle;
    Lens lens = lens_of(view);
    GROW_TO(peel->vertices, mesh->vertices.count);
    GROW_TO(peel->hidden, mesh->vertices.count);
    float margin = HIDDEN_PIXELS * view->pixel_angle * glms_vec3_norm(view->eye);
    opening = glms_vec3_add(opening, (vec3s){{margin, -margin, margin}});
    for (int i = 0; i < mesh->vertices.count; i++) {
        peel->vertices.items[i] = project(&lens, mesh->vertices.items[i]);
        peel->hidden.items[i] = hiding_sides(view->eye, opening, mesh->vertices.items[i].position);
    }
    sort_triangles(peel, mesh);
    sort_drops(peel, mesh, &lens);

    peel->deep.count = peel->loose[0].count = peel->loose[1].count = 0;
    peel->bounds = (Rect){0};
    for (int i = 0; i < band_count(peel); i++) {
        Band *band = &peel->bands[i];
        clear_band(peel, band);
        band->drawn = WIDE_CALL(peel_band)(peel, i);
        peel->bounds = rect_union(peel->bounds, band->drawn);
        band->sides[0].count = band->sides[1].count = band->discs.count = 0;
    }
    peel->bounds = rect_intersection(peel->bounds, (Rect){0, 0, peel->width, peel->height});
}
