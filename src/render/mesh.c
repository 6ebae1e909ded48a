#include "render/mesh.h"

#include <stdlib.h>
#include <sys/param.h>

enum { RUN_VERTICES = 3 * 16 };

static vec3s placed(const MeshBuilder *builder, vec3s vector, float weight) {
    return glms_mat4_mulv3(builder->transform, vector, weight);
}

void mesh_add_triangle(MeshBuilder *builder, const vec3s corners[3], const vec3s normals[3]) {
    for (int i = 0; i < 3; i++)
        *GROW(builder->vertices) = (MeshVertex){glms_vec4(placed(builder, corners[i], 1), 1),
                                                glms_vec4(placed(builder, normals[i], 0), 0),
                                                glms_vec4(builder->color, 1)};
}

static void add_seam(MeshBuilder *builder, vec3s from, vec3s to, vec3s normal,
                     vec3s smoothly_next) {
    *GROW(builder->edges) =
        (MeshEdge){placed(builder, from, 1), placed(builder, to, 1), placed(builder, normal, 0),
                   placed(builder, smoothly_next, 0)};
}

void mesh_add_edge(MeshBuilder *builder, vec3s from, vec3s to, vec3s face_normal) {
    add_seam(builder, from, to, face_normal, GLMS_VEC3_ZERO);
}

// cglm would take a tiny face for none.
static vec3s normal_of(const vec3s corners[3]) {
    vec3s normal = glms_vec3_cross(glms_vec3_sub(corners[1], corners[0]),
                                   glms_vec3_sub(corners[2], corners[1]));
    return glms_vec3_divs(normal, glms_vec3_norm(normal));
}

void mesh_add_face(MeshBuilder *builder, const vec3s *corners, int count) {
    vec3s flat = normal_of(corners);
    for (int i = 1; i < count - 1; i++)
        mesh_add_triangle(builder, (vec3s[]){corners[0], corners[i], corners[i + 1]},
                          (vec3s[]){flat, flat, flat});
    for (int i = 0; i < count; i++)
        mesh_add_edge(builder, corners[i], corners[(i + 1) % count], flat);
}

static vec3s corner_at(const Contour *contour, int index, float y) {
    vec2s place = contour_corner(contour, index);
    return (vec3s){{place.x, y, place.y}};
}

static void add_level_edges(MeshBuilder *builder, const Contour *contour, float y) {
    for (int i = 0; i < contour->count; i++)
        mesh_add_edge(builder, corner_at(contour, i, y), corner_at(contour, i + 1, y), GLMS_YUP);
}

static void add_level_triangle(MeshBuilder *builder, vec3s a, vec3s b, vec3s c) {
    mesh_add_triangle(builder, (vec3s[]){a, b, c}, (vec3s[]){GLMS_YUP, GLMS_YUP, GLMS_YUP});
}

// Cuts off one corner after another, so that the outline need not be convex.
void mesh_add_level(MeshBuilder *builder, Contour contour, float y) {
    add_level_edges(builder, &contour, y);
    while (contour.count >= 3) {
        int tip = contour_find_ear(&contour);
        add_level_triangle(builder, corner_at(&contour, tip + 1, y), corner_at(&contour, tip, y),
                           corner_at(&contour, tip - 1, y));
        for (contour.count--; tip < contour.count; tip++)
            contour.corners[tip] = contour.corners[tip + 1];
    }
}

void mesh_add_frame(MeshBuilder *builder, const Contour *inner, const Contour *outer, float y) {
    add_level_edges(builder, outer, y);
    add_level_edges(builder, inner, y);
    for (int i = 0; i < inner->count; i++) {
        vec3s from = corner_at(outer, i + 1, y), to = corner_at(inner, i, y);
        add_level_triangle(builder, from, corner_at(outer, i, y), to);
        add_level_triangle(builder, from, to, corner_at(inner, i + 1, y));
    }
}

typedef struct {
    vec3s corners[4];
} Side;

static Side side_of(const Contour *contour, int index, float from, float to) {
    return (Side){{corner_at(contour, index + 1, from), corner_at(contour, index, from),
                   corner_at(contour, index, to), corner_at(contour, index + 1, to)}};
}

static void add_round_side(MeshBuilder *builder, const Contour *contour, int index, float from,
                           float to) {
    Side side = side_of(contour, index, from, to);
    const vec3s *at = side.corners, axis = {{contour->center.x, from, contour->center.y}};
    vec3s after = glms_vec3_scale(glms_vec3_sub(at[0], axis), to - from),
          before = glms_vec3_scale(glms_vec3_sub(at[1], axis), to - from), flat = normal_of(at);
    mesh_add_triangle(builder, at, (vec3s[]){after, before, before});
    mesh_add_triangle(builder, (vec3s[]){at[0], at[2], at[3]}, (vec3s[]){after, before, after});
    mesh_add_edge(builder, at[0], at[1], flat);
    add_seam(builder, at[1], at[2], flat, normal_of(side_of(contour, index - 1, from, to).corners));
    mesh_add_edge(builder, at[2], at[3], flat);
    add_seam(builder, at[3], at[0], flat, normal_of(side_of(contour, index + 1, from, to).corners));
}

void mesh_add_walls(MeshBuilder *builder, const Contour *contour, float from, float to) {
    for (int i = 0; i < contour->count; i++) {
        if (contour->radius > 0)
            add_round_side(builder, contour, i, from, to);
        else
            mesh_add_face(builder, side_of(contour, i, from, to).corners, 4);
    }
}

void mesh_add_prism(MeshBuilder *builder, Contour contour, float bottom, float top) {
    mesh_add_walls(builder, &contour, bottom, top);
    mesh_add_level(builder, contour, top);
}

Mesh mesh_finish(MeshBuilder *builder) {
    Mesh mesh = {.edges = builder->edges};
    if (builder->vertices.count)
        mesh.triangles = records_create(builder->vertices.items, builder->vertices.count,
                                        sizeof(MeshVertex), false);
    for (int i = 0; i < builder->vertices.count; i++) {
        Box point = box_around(glms_vec3(builder->vertices.items[i].position), 0);
        if (i % RUN_VERTICES == 0) *GROW(mesh.runs) = point;
        mesh.runs.items[i / RUN_VERTICES] = box_union(mesh.runs.items[i / RUN_VERTICES], point);
    }
    free(builder->vertices.items);
    *builder = (MeshBuilder){0};
    return mesh;
}

void mesh_destroy(Mesh *mesh) {
    records_destroy(&mesh->triangles);
    free(mesh->runs.items);
    free(mesh->edges.items);
}

void mesh_draw(const Mesh *mesh, const ViewBlock *view, Rect part) {
    gl.BindVertexArray(mesh->triangles.array);
    for (int first = 0, end = 0; first < mesh->runs.count; first = ++end) {
        while (end < mesh->runs.count && !rect_is_empty(rect_intersection(
                                             projection_bounds(view, mesh->runs.items[end]), part)))
            end++;
        int count = MIN(end * RUN_VERTICES, mesh->triangles.count) - first * RUN_VERTICES;
        if (count > 0) gl.DrawArrays(GL_TRIANGLES, first * RUN_VERTICES, count);
    }
}
