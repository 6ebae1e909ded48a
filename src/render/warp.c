// A point keeps its place among the corners of the face that it lies on. Faces are sorted into
// tiles of the picture, so that each pixel tries only a few.
#include "render/warp.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum { TILES = 48 }; // along each side of the skin's bounds

struct Warp {
    Skin *skin;
    vec3s *before, *now;
    Rect bounds;
    // The faces of tile i are faces[starts[i]] up to faces[starts[i + 1]].
    int starts[TILES * TILES + 1], *faces;
    Rect *spans; // of each face, in tiles
};

Warp *warp_create(const Skin *skin) {
    Warp *warp = memory_alloc(1, sizeof *warp);
    warp->skin = memcpy(memory_alloc(1, sizeof *skin), skin, sizeof *skin);
    warp->before = memory_alloc(skin->vertex_count, sizeof(vec3s));
    warp->now = memory_alloc(skin->vertex_count, sizeof(vec3s));
    warp->spans = memory_alloc(skin->face_count, sizeof(Rect));
    return warp;
}

void warp_destroy(Warp *warp) {
    if (!warp) return;
    free(warp->skin);
    free(warp->before);
    free(warp->now);
    free(warp->faces);
    free(warp->spans);
    free(warp);
}

void warp_follow(Warp *warp, const Skin *skin, mat4s placement) {
    memcpy(warp->before, warp->now, skin->vertex_count * sizeof(vec3s));
    for (int i = 0; i < skin->vertex_count; i++) {
        const float *at = skin->vertices[i];
        warp->now[i] = glms_mat4_mulv3(placement, vec3_of(at), 1);
    }
}

static Box box_of(const Warp *warp, int face) {
    const uint16_t *corners = warp->skin->faces[face];
    Box box = box_around(warp->before[corners[0]], 0);
    for (int i = 1; i < 3; i++) box = box_union(box, box_around(warp->before[corners[i]], 0));
    return box;
}

static int tile_along(int pixel, int first, int count) {
    return (int)glm_clamp((float)(pixel - first) * TILES / (float)count, 0, TILES - 1);
}

static Rect span_of(Rect pixels, Rect bounds) {
    if (rect_is_empty(pixels)) return (Rect){0};
    Rect span = {.x = tile_along(pixels.x, bounds.x, bounds.width),
                 .y = tile_along(pixels.y, bounds.y, bounds.height)};
    span.width = 1 + tile_along(pixels.x + pixels.width - 1, bounds.x, bounds.width) - span.x;
    span.height = 1 + tile_along(pixels.y + pixels.height - 1, bounds.y, bounds.height) - span.y;
    return span;
}

static int tile_in(Rect span, int index) {
    return (span.y + index / span.width) * TILES + span.x + index % span.width;
}

void warp_face(Warp *warp, const ViewBlock *view) {
    int count = warp->skin->face_count;
    Box whole = box_of(warp, 0);
    for (int face = 1; face < count; face++) whole = box_union(whole, box_of(warp, face));
    warp->bounds = projection_bounds(view, whole);
    memset(warp->starts, 0, sizeof warp->starts);
    if (rect_is_empty(warp->bounds)) return;
    for (int face = 0; face < count; face++) {
        Rect span = warp->spans[face] =
            span_of(projection_bounds(view, box_of(warp, face)), warp->bounds);
        for (int i = 0; i < span.width * span.height; i++) warp->starts[tile_in(span, i)]++;
    }
    for (int tile = 0; tile < TILES * TILES; tile++) warp->starts[tile + 1] += warp->starts[tile];
    warp->faces = memory_resize(warp->faces, warp->starts[TILES * TILES] + 1, sizeof(int));
    for (int face = 0; face < count; face++)
        for (int i = 0; i < warp->spans[face].width * warp->spans[face].height; i++)
            warp->faces[--warp->starts[tile_in(warp->spans[face], i)]] = face;
}

// The weights of a face's corners that come nearest to the point. Not numbers if it has no area.
static vec3s weights_in(const Warp *warp, const uint16_t corners[3], vec3s point) {
    vec3s a = warp->before[corners[0]], offset = glms_vec3_sub(point, a);
    vec3s ab = glms_vec3_sub(warp->before[corners[1]], a),
          ac = glms_vec3_sub(warp->before[corners[2]], a);
    vec3s normal = glms_vec3_cross(ab, ac);
    float scale = 1 / glms_vec3_norm2(normal);
    float b = scale * glms_vec3_dot(glms_vec3_cross(offset, ac), normal),
          c = scale * glms_vec3_dot(glms_vec3_cross(ab, offset), normal);
    return (vec3s){{1 - b - c, b, c}};
}

static vec3s blend(const vec3s *vertices, const uint16_t corners[3], vec3s weights) {
    vec3s sum = GLMS_VEC3_ZERO;
    for (int i = 0; i < 3; i++) sum = glms_vec3_muladds(vertices[corners[i]], weights.raw[i], sum);
    return sum;
}

vec3s warp_point(const Warp *warp, vec3s point, int column, int row) {
    vec3s moved = {{NAN, NAN, NAN}};
    if (rect_is_empty(warp->bounds)) return moved;
    int tile = tile_in(span_of((Rect){column, row, 1, 1}, warp->bounds), 0);
    float least = INFINITY;
    for (int i = warp->starts[tile]; i < warp->starts[tile + 1]; i++) {
        const uint16_t *corners = warp->skin->faces[warp->faces[i]];
        vec3s weights = glms_vec3_maxv(weights_in(warp, corners, point), GLMS_VEC3_ZERO);
        weights = glms_vec3_divs(weights, glms_vec3_hadd(weights));
        vec3s miss = glms_vec3_sub(point, blend(warp->before, corners, weights));
        if (!(glms_vec3_norm2(miss) < least)) continue;
        least = glms_vec3_norm2(miss);
        moved = glms_vec3_add(blend(warp->now, corners, weights), miss);
    }
    return moved;
}
