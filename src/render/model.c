#include "render/model.h"

#include "base/memory.h"
#include "render/cast.h"

#include <stdlib.h>
#include <string.h>

// Faces that meet at more than 35 degrees make a crease. A soft body may bend by 50 without one.
static const float SMOOTH_COSINE = 0.82f, SOFT_COSINE = 0.64f;

typedef struct {
    vec4s position, normal;
} Corner;

// What stays while the vertices move, and room to work in.
struct Joints {
    // The corners at vertex i are corners[starts[i]] up to corners[starts[i + 1]]. Each face has
    // three.
    int *starts, *corners;
    float cosine;
    vec3s *units; // the faces' normals
    Corner *records;
    uint16_t *indices; // into the records, for each corner
};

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

static Joints *find_joints(const Skin *skin) {
    int count = 3 * skin->face_count;
    Joints *joints = memory_alloc(1, sizeof *joints);
    *joints = (Joints){memory_alloc(skin->vertex_count + 1, sizeof(int)),
                       memory_alloc(count, sizeof(int)),
                       skin->node_count ? SOFT_COSINE : SMOOTH_COSINE,
                       memory_alloc(skin->face_count, sizeof(vec3s)),
                       memory_alloc(count, sizeof(Corner)),
                       memory_alloc(count, sizeof(uint16_t))};
    for (int i = 0; i < count; i++) joints->starts[skin->faces[i / 3][i % 3]]++;
    for (int i = 0; i < skin->vertex_count; i++) joints->starts[i + 1] += joints->starts[i];
    for (int i = 0; i < count; i++)
        joints->corners[--joints->starts[skin->faces[i / 3][i % 3]]] = i;
    return joints;
}

static bool meet_smoothly(const Joints *joints, int face, int other) {
    return glms_vec3_dot(joints->units[face], joints->units[other]) > joints->cosine;
}

static vec3s unit_of(vec3s vector) {
    return glms_vec3_scale(vector, 1 / (glms_vec3_norm(vector) + 1e-30f));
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
static void find_edges(Model *model) {
    const Skin *skin = model->skin;
    const Joints *joints = model->joints;
    for (int i = 0; i < 3 * skin->face_count; i++) {
        int face = i / 3, other = face;
        uint16_t from = skin->faces[face][i % 3], to = skin->faces[face][(i + 1) % 3];
        if (from > to) continue;
        for (int j = joints->starts[from]; j < joints->starts[from + 1]; j++) {
            int corner = joints->corners[j];
            if (skin->faces[corner / 3][(corner + 2) % 3] == to) other = corner / 3;
        }
        model->edges[model->edge_count++] =
            (ModelEdge){{from, to}, {(uint16_t)face, (uint16_t)other}, false};
    }
}

// Adds a record for each normal that the vertex has. Returns the new count.
static int add_vertex(const Model *model, int vertex, int count) {
    const Joints *joints = model->joints;
    const int *first = joints->corners + joints->starts[vertex],
              *end = joints->corners + joints->starts[vertex + 1];
    vec3s normal = GLMS_VEC3_ZERO;
    for (const int *corner = first; corner < end; corner++)
        normal = glms_vec3_add(normal, model->normals[*corner / 3]);
    normal = unit_of(normal);
    // Faces within half the angle of their mean all meet smoothly.
    float least = 1;
    for (const int *corner = first; corner < end; corner++)
        least = glm_min(least, glms_vec3_dot(normal, joints->units[*corner / 3]));
    bool is_smooth = least > 0 && 2 * least * least - 1 > joints->cosine;
    for (const int *corner = first; corner < end; corner++) {
        if (!is_smooth) {
            normal = GLMS_VEC3_ZERO;
            for (const int *other = first; other < end; other++)
                if (meet_smoothly(joints, *corner / 3, *other / 3))
                    normal = glms_vec3_add(normal, model->normals[*other / 3]);
            normal = unit_of(normal);
        }
        if (!is_smooth || corner == first)
            joints->records[count++] =
                (Corner){glms_vec4(model_vertex(model, vertex), 1), glms_vec4(normal, 0)};
        joints->indices[*corner] = (uint16_t)(count - 1);
    }
    return count;
}

static void build(Model *model) {
    const Skin *skin = model->skin;
    measure(model);
    if (!model->joints) {
        model->joints = find_joints(skin);
        find_edges(model);
        model->corners = records_create(NULL, 0, sizeof(Corner), false);
    }
    const Joints *joints = model->joints;
    for (int i = 0; i < skin->face_count; i++) joints->units[i] = unit_of(model->normals[i]);
    for (ModelEdge *edge = model->edges; edge < model->edges + model->edge_count; edge++)
        edge->is_crease = !meet_smoothly(joints, edge->faces[0], edge->faces[1]);
    int count = 0;
    for (int i = 0; i < skin->vertex_count; i++) count = add_vertex(model, i, count);
    buffer_fill(&model->corners.buffer, joints->records, count * sizeof(Corner));
    buffer_fill(&model->indices, joints->indices, skin->face_count * sizeof(uint16_t[3]));
    gl.VertexArrayElementBuffer(model->corners.array, model->indices);
}

void model_draw(const Model *model) {
    gl.BindVertexArray(model->corners.array);
    gl.DrawElements(GL_TRIANGLES, 3 * model->skin->face_count, GL_UNSIGNED_SHORT, NULL);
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
        if (glms_vec3_eqv(vec3_of(pose.half_size), model->bounds.max)) return;
        shape_box(model->skin, pose.half_size);
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): other bits only cost a rebuilding
    } else if (!memcmp(skin->vertices, model->skin->vertices,
                       skin->vertex_count * sizeof *skin->vertices)) {
        return;
    }
    if (skin && !model->joints) *model->skin = *skin;
    if (skin)
        memcpy(model->skin->vertices, skin->vertices, skin->vertex_count * sizeof *skin->vertices);
    build(model);
}

void model_destroy(Model *model) {
    records_destroy(&model->corners);
    gl.DeleteBuffers(1, &model->indices);
    if (model->joints) {
        free(model->joints->starts);
        free(model->joints->corners);
        free(model->joints->units);
        free(model->joints->records);
        free(model->joints->indices);
    }
    free(model->joints);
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
