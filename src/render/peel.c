#include "render/peel.h"

#include "render/peel_rows.h"

#include <string.h>
#include <sys/param.h>

static const float LEAST_RADIUS = 0.75f; // pixels; a smaller drop would fall between them

static void free_planes(Peel *peel) {
    for (int i = 0; i < PEEL_FACES; i++) {
        free(peel->faces[i].nearness);
        free(peel->faces[i].normals);
    }
}

void peel_destroy(Peel *peel) {
    free_planes(peel);
    free(peel->vertices.items);
    free(peel->fronts.items);
    free(peel->backs.items);
    free(peel->discs.items);
}

static void clear_planes(Peel *peel, int width, int height) {
    if (peel->width != width || peel->height != height) {
        free_planes(peel);
        peel->width = width;
        peel->height = height;
        peel->stride = roundup(width, WIDE_MAX_LANES);
        for (int i = 0; i < (peel->is_clear ? PEEL_FACES : 1); i++)
            peel->faces[i] = (FacePlanes){memory_alloc(peel->stride, height * sizeof(float)),
                                          memory_alloc(peel->stride, height * sizeof(int32_t))};
        return;
    }
    for (int i = 0; i < PEEL_FACES; i++) {
        Rect rect = i == DEEP_ENTRY ? peel->deep : peel->loose;
        for (int y = rect.y; y < rect.y + rect.height; y++) {
            size_t at = (size_t)y * peel->stride + rect.x;
            memset(peel->faces[i].nearness + at, 0, rect.width * sizeof(float));
            memset(peel->faces[i].normals + at, 0, rect.width * sizeof(int32_t));
        }
    }
}

typedef struct {
    vec3s eye, axes[3];
    vec2s middle; // where the axis meets the picture
    float focal, near_plane;
} Lens;

static Lens lens_of(const ViewBlock *view) {
    vec3s right = glms_vec3_normalize(view->ray_right), down = glms_vec3_normalize(view->ray_down);
    float focal = 1 / view->pixel_angle;
    return (Lens){view->eye,
                  {right, down, glms_vec3_cross(down, right)},
                  {{-glms_vec3_dot(view->ray_corner, right) * focal - 0.5f,
                    -glms_vec3_dot(view->ray_corner, down) * focal - 0.5f}},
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
    return (Projected){lens->middle.x + way.x * scale,
                       lens->middle.y + way.y * scale,
                       nearness,
                       {normal.x, normal.y, normal.z},
                       0};
}

static void list_discs(Peel *peel, const LiquidMesh *mesh, const Lens *lens) {
    peel->discs.count = 0;
    for (int i = 0; i < mesh->drops.count; i++) {
        Drop drop = mesh->drops.items[i];
        vec3s back = glms_vec3_normalize(glms_vec3_sub(lens->eye, drop.center));
        Projected seen = project(lens, (LiquidVertex){drop.center, back});
        if (seen.nearness == 0 || seen.nearness * drop.radius > 0.5f) continue;
        *GROW(peel->discs) = (Disc){seen.x,
                                    seen.y,
                                    fmaxf(drop.radius * seen.nearness * lens->focal, LEAST_RADIUS),
                                    1 / seen.nearness,
                                    drop.radius * seen.normal[2],
                                    {{seen.normal[0], seen.normal[1], seen.normal[2]}}};
    }
}

static void sort_triangles(Peel *peel, const LiquidMesh *mesh) {
    GROW_TO(peel->fronts, mesh->triangles.count + 1);
    GROW_TO(peel->backs, mesh->triangles.count + 1);
    int fronts = 0, backs = 0;
    for (int i = 0; i < mesh->triangles.count; i++) {
        const int *corners = mesh->triangles.items[i].corners;
        Projected *a = &peel->vertices.items[corners[0]], *b = &peel->vertices.items[corners[1]],
                  *c = &peel->vertices.items[corners[2]];
        float area = (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
        if (a->nearness * b->nearness * c->nearness == 0) continue;
        if (area > 0) peel->backs.items[backs++] = mesh->triangles.items[i];
        if (area >= 0) continue;
        peel->fronts.items[fronts++] = (LiquidTriangle){{corners[0], corners[2], corners[1]}};
        a->winding += corners[1] - corners[2];
        b->winding += corners[2] - corners[0];
        c->winding += corners[0] - corners[1];
    }
    peel->fronts.count = fronts;
    peel->backs.count = backs;
}

void peel_draw(Peel *peel, const LiquidMesh *mesh, const ViewBlock *view, bool is_clear) {
    peel->is_clear = is_clear;
    peel->pixel_angle = view->pixel_angle;
    clear_planes(peel, (int)view->width, (int)view->height);
    Lens lens = lens_of(view);
    GROW_TO(peel->vertices, mesh->vertices.count);
    for (int i = 0; i < mesh->vertices.count; i++)
        peel->vertices.items[i] = project(&lens, mesh->vertices.items[i]);
    sort_triangles(peel, mesh);
    list_discs(peel, mesh, &lens);
    WIDE_CALL(peel_fill)(peel);
}
