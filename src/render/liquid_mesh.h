// The surface of liquid that is no height field, in the pool's frame. It is closed, except where a
// wall, the floor or a body covers it.
#pragma once

#include "render/growing.h"

#include <cglm/struct.h>
#include <stdlib.h>

typedef struct {
    vec3s position, normal; // outwards, of unit length
} LiquidVertex;

typedef struct {
    int corners[3]; // anticlockwise from outside
} LiquidTriangle;

typedef struct {
    vec3s center;
    float radius;
} Drop;

// Start from zero.
typedef struct {
    GROWING(LiquidVertex) vertices;
    GROWING(LiquidTriangle) triangles;
    GROWING(Drop) drops;
} LiquidMesh;

static inline int liquid_mesh_vertex(LiquidMesh *mesh, vec3s position, vec3s normal) {
    *GROW(mesh->vertices) = (LiquidVertex){position, normal};
    return mesh->vertices.count - 1;
}

static inline void liquid_mesh_triangle(LiquidMesh *mesh, int a, int b, int c) {
    *GROW(mesh->triangles) = (LiquidTriangle){{a, b, c}};
}

static inline void liquid_mesh_clear(LiquidMesh *mesh) {
    mesh->vertices.count = mesh->triangles.count = mesh->drops.count = 0;
}

static inline void liquid_mesh_destroy(LiquidMesh *mesh) {
    free(mesh->vertices.items);
    free(mesh->triangles.items);
    free(mesh->drops.items);
}
