// Builds the stage's solids, with the edges that render/edges.h smooths.
#pragma once

#include "render/contour.h"
#include "render/gl.h"
#include "render/growing.h"
#include "render/projection.h"

typedef struct {
    vec4s position, normal, color;
} MeshVertex;

typedef struct {
    vec3s from, to, normal; // of its face
    vec3s smoothly_next;    // the normal of a face that goes on from it with no crease, or 0
} MeshEdge;

typedef GROWING(MeshEdge) MeshEdges;

// Start from zero, with a transform. That and the colour apply to the faces added next.
typedef struct {
    mat4s transform; // rigid
    vec3s color;
    GROWING(MeshVertex) vertices;
    MeshEdges edges;
} MeshBuilder;

typedef struct {
    Records triangles;
    GROWING(Box) runs; // each holds a few triangles in a row
    MeshEdges edges;
} Mesh;

// Corners run anticlockwise, seen from outside. A triangle has no edges of its own. A face is flat
// and convex.
void mesh_add_triangle(MeshBuilder *builder, const vec3s corners[3], const vec3s normals[3]);
void mesh_add_edge(MeshBuilder *builder, vec3s from, vec3s to, vec3s face_normal);
void mesh_add_face(MeshBuilder *builder, const vec3s *corners, int count);

// These two look upwards.
void mesh_add_level(MeshBuilder *builder, Contour contour, float y);
void mesh_add_frame(MeshBuilder *builder, const Contour *inner, const Contour *outer, float y);

// They face outwards if `from` is the lower height, and inwards otherwise.
void mesh_add_walls(MeshBuilder *builder, const Contour *contour, float from, float to);

// Walls with a lid.
void mesh_add_prism(MeshBuilder *builder, Contour contour, float bottom, float top);

// Empties the builder.
Mesh mesh_finish(MeshBuilder *builder);
void mesh_destroy(Mesh *mesh);

// With the program that is in use. It leaves out runs that miss these pixels.
void mesh_draw(const Mesh *mesh, const ViewBlock *view, Rect part);

// Whether an eye sees the edge as a crease or an outline.
static inline bool mesh_edge_shows(const MeshEdge *edge, vec3s eye) {
    vec3s way = glms_vec3_sub(eye, edge->from);
    return glms_vec3_dot(edge->normal, way) > 0 && glms_vec3_dot(edge->smoothly_next, way) <= 0;
}
