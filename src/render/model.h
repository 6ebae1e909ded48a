// The triangles of a box or a mesh, in its body's own frame, ready to draw.
#pragma once

#include "render/gl.h"
#include "render/projection.h"

typedef struct {
    uint16_t ends[2], faces[2];
    bool is_crease;
} ModelEdge;

typedef struct Joints Joints;

typedef struct {
    Skin *skin;
    Joints *joints;
    vec3s *normals; // of each face, as long as twice its area
    ModelEdge *edges;
    int edge_count;
    Box bounds;
    float reach;     // from the middle of the bounds
    float fill;      // the share of the bounds' volume that it takes up
    Records corners; // a position and a normal, which faces that meet smoothly share
    GLuint indices;
} Model;

// Start from zero. It does nothing until the vertices move.
void model_update(Model *model, const Snapshot *snapshot, int body);
void model_destroy(Model *model);

// With the program that is in use.
void model_draw(const Model *model);

// Lists the edges that an eye at this place in the body's frame sees as sharp: outlines and
// creases. Returns how many; `edges` has room for them all.
int model_sharp_edges(const Model *model, vec3s eye, const ModelEdge **edges);

static inline vec3s model_vertex(const Model *model, int index) {
    return vec3_of(model->skin->vertices[index]);
}

static inline bool model_faces(const Model *model, int face, vec3s eye) {
    vec3s corner = model_vertex(model, model->skin->faces[face][0]);
    return glms_vec3_dot(model->normals[face], glms_vec3_sub(eye, corner)) > 0;
}

// From a body's frame to the pool's.
static inline mat4s placement_at(const float position[3], const float rotation[4]) {
    mat4s placement =
        glms_quat_mat4(glms_quat_init(rotation[0], rotation[1], rotation[2], rotation[3]));
    placement.col[3] = (vec4s){{position[0], position[1], position[2], 1}};
    return placement;
}

static inline mat4s placement_of(const BodyPose *pose) {
    return placement_at(pose->position, pose->rotation);
}
