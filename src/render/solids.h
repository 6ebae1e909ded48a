// Boxes and meshes: where they are, and their shadows. render/layers.h draws them.
#pragma once

#include "render/model.h"
#include "render/setup.h"

// As in shaders/solid_uniforms.glsl.
typedef struct {
    vec4s planes[3];
    vec3s half;
    float squash;
    vec3s core;
    float radius;
    vec3s color;
    float hollowness;
} SolidBlock;

typedef struct {
    int body;
    Model model;
    mat4s placement;
    Box bounds;
    BodyLook look;
    vec3s color;
    float radius; // as in its block
    bool is_present, is_emerged;
} Solid;

typedef struct {
    const Setup *setup;
    int count;
    Solid items[MAX_BODIES];
    SolidBlock blocks[MAX_BODIES];
    float index;                  // by which the liquid bends a ray from the eye
    float lamp_index;             // and one from a lamp
    int lamp_count, sunken_lamps; // a row of silhouettes each
    GLuint buffer, empty_buffer, silhouette_buffer, silhouettes;
} Solids;

// `setup` must outlive them.
// Whether there is room for the shadows of so many.
bool solids_check(const Look *look, int count, bool has_liquid, Error *error);

Solids *solids_create(const Setup *setup, const Look *look);
void solids_destroy(Solids *solids);

// One that lies wholly below the height `waterline` is not emerged.
void solids_update(Solids *solids, const Snapshot *snapshot, float waterline);

// Sets each one's squash for an eye, and binds them.
void solids_face(Solids *solids, vec3s eye);

// Lets any shader see them, or else a world without them.
void solids_bind(const Solids *solids, bool present);
