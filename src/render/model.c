#include "render/model.h"

#include "base/memory.h"
#include "render/cast.h"

#include <stdlib.h>
#include <string.h>

static const float SMOOTH_COSINE = 0.82f; // faces that meet at more than 35 degrees make a crease

typedef struct {
    vec4s position, normal;
} Corner;

// The faces around each vertex: those of vertex i are faces[starts[i]] up to faces[starts[i + 1]].
typedef struct {
    int *starts, *faces;
} Fans;

// A corner's bits say on which side of each axis it lies.
static void shape_box(Skin *skin, const float half[3]) {
    static const uint16_t faces[12][3] = {{0, 4, 6}, {0, 6, 2}, {1, 3, 7}, {1, 7, 5},
                                          {0, 1, 5}, {0, 5, 4}, {2, 6, 7}, {2, 7, 3},
                                          {0, 2, 3}, {0, 3, 1}, {4, 5, 7}, {4, 7, 6}};
    skin->vertex_count = 8;
    skin->face_count = COUNT_OF(faces);
    memcpy(skin->faces, faces, sizeof faces);
    for (int i = 0; i < 8; i++)
        for (int axis = 0; axis < 3; axis++)
            skin->vertices[i][axis] = i >> axis & 1 ? half[axis] : -half[axis];
}

static Fans find_fans(const Skin *skin) {
    int count = 3 * skin->face_count;
    Fans fans = {memory_alloc(skin->vertex_count + 1, sizeof(int)),
                 memory_alloc(count, sizeof(int))};
    for (int i = 0; i < count; i++) fans.starts[skin->faces[i / 3][i % 3]]++;
    for (int i = 0; i < skin->vertex_count; i++) fans.starts[i + 1] += fans.starts[i];
    for (int i = 0; i < count; i++) fans.faces[--fans.starts[skin->faces[i / 3][i % 3]]] = i / 3;
    return fans;
}

static bool meet_smoothly(const vec3s *units, int face, int other) {
    return glms_vec3_dot(units[face], units[other]) > SMOOTH_COSINE;
}

static void measure(Model *model) {
    const Skin *skin = model->skin;
    Box *bounds = &model->bounds;
    *bounds = box_around(model_vertex(model, 0), 0);
    for (int i = 1; i < skin->vertex_count; i++)
        *bounds = box_union(*bounds, box_around(model_vertex(model, i), 0));
    vec3s middle = glms_vec3_center(bounds->min, bounds->max);
    float volume = 0;
    model->reach = 0;
    for (int i = 0; i < skin->vertex_count; i++)
        model->reach = fmaxf(model->reach, glms_vec3_distance(model_vertex(model, i), middle));
    for (int i = 0; i < skin->face_count; i++) {
        vec3s a = model_vertex(model, skin->faces[i][0]);
        model->normals[i] =
            glms_vec3_cross(glms_vec3_sub(model_vertex(model, skin->faces[i][1]), a),
                            glms_vec3_sub(model_vertex(model, skin->faces[i][2]), a));
        volume += glms_vec3_dot(a, model->normals[i]) / 6;
    }
    vec3s size = glms_vec3_sub(bounds->max, bounds->min);
    model->fill = glm_clamp_zo(volume / (size.x * size.y * size.z));
}

// A closed surface runs along each edge once each way, so the rising half of them is all.
static void find_edges(Model *model, const Fans *fans, const vec3s *units) {
    const Skin *skin = model->skin;
    model->edge_count = 0;
    for (int i = 0; i < 3 * skin->face_count; i++) {
        int face = i / 3, other = face;
        uint16_t from = skin->faces[face][i % 3], to = skin->faces[face][(i + 1) % 3];
        if (from > to) continue;
        for (int j = fans->starts[from]; j < fans->starts[from + 1]; j++)
            for (int corner = 0; corner < 3; corner++) {
                const uint16_t *corners = skin->faces[fans->faces[j]];
                if (corners[corner] == to && corners[(corner + 1) % 3] == from)
                    other = fans->faces[j];
            }
        model->edges[model->edge_count++] = (ModelEdge){
            {from, to}, {(uint16_t)face, (uint16_t)other}, !meet_smoothly(units, face, other)};
    }
}

static void upload_corners(Model *model, const Fans *fans, const vec3s *units) {
    int count = 3 * model->skin->face_count;
    Corner *corners = memory_alloc(count, sizeof *corners);
    for (int i = 0; i < count; i++) {
        int vertex = model->skin->faces[i / 3][i % 3];
        vec3s normal = GLMS_VEC3_ZERO;
        for (int j = fans->starts[vertex]; j < fans->starts[vertex + 1]; j++)
            if (meet_smoothly(units, i / 3, fans->faces[j]))
                normal = glms_vec3_add(normal, model->normals[fans->faces[j]]);
        corners[i] =
            (Corner){glms_vec4(model_vertex(model, vertex), 1),
                     glms_vec4(glms_vec3_divs(normal, glms_vec3_norm(normal) + 1e-30f), 0)};
    }
    records_destroy(&model->corners);
    model->corners = records_create(corners, count, sizeof *corners, false);
    free(corners);
}

static void build(Model *model) {
    measure(model);
    Fans fans = find_fans(model->skin);
    vec3s *units = memory_alloc(model->skin->face_count, sizeof *units);
    for (int i = 0; i < model->skin->face_count; i++)
        units[i] = glms_vec3_divs(model->normals[i], glms_vec3_norm(model->normals[i]) + 1e-30f);
    find_edges(model, &fans, units);
    upload_corners(model, &fans, units);
    free(units);
    free(fans.starts);
    free(fans.faces);
}

void model_update(Model *model, const Snapshot *snapshot, int body) {
    const Skin *skin = snapshot_skin(snapshot, body);
    BodyPose pose = cast_pose(snapshot, body);
    if (!model->skin) {
        model->skin = memory_alloc(1, sizeof(Skin));
        if (!skin) shape_box(model->skin, pose.half_size);
        int faces = (skin ? skin : model->skin)->face_count;
        model->normals = memory_alloc(faces, sizeof *model->normals);
        model->edges = memory_alloc(faces, 3 * sizeof *model->edges);
    } else if (!skin) {
        vec3s half = {{pose.half_size[0], pose.half_size[1], pose.half_size[2]}};
        if (glms_vec3_eqv(half, model->bounds.max)) return;
        shape_box(model->skin, pose.half_size);
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): other bits only cost a rebuilding
    } else if (!memcmp(skin->vertices, model->skin->vertices,
                       skin->vertex_count * sizeof *skin->vertices)) {
        return;
    }
    if (skin) *model->skin = *skin;
    build(model);
}

void model_destroy(Model *model) {
    records_destroy(&model->corners);
    free(model->skin);
    free(model->normals);
    free(model->edges);
}

int model_sharp_edges(const Model *model, vec3s eye, const ModelEdge **edges) {
    bool is_seen[MAX_SKIN_FACES];
    for (int i = 0; i < model->skin->face_count; i++) is_seen[i] = model_faces(model, i, eye);
    int count = 0;
    // Outlines come last, so that they win a pixel that they share with a crease.
    for (int sides = 2; sides >= 1; sides--)
        for (const ModelEdge *edge = model->edges; edge < model->edges + model->edge_count; edge++)
            if (is_seen[edge->faces[0]] + is_seen[edge->faces[1]] == sides &&
                (sides == 1 || edge->is_crease))
                edges[count++] = edge;
    return count;
}
