// Finds where each pixel's ray goes into and out of a liquid mesh. It is done here, as llvmpipe
// would take ten times as long over triangles of a few pixels.
//
// Liquid that a ray never leaves is deep. Of the stretches that it does leave, the farthest and the
// nearest are kept. Opaque liquid is all deep.
#pragma once

#include "render/liquid_mesh.h"
#include "render/projection.h"

typedef enum { DEEP_ENTRY, FAR_ENTRY, NEAR_ENTRY, FAR_EXIT, NEAR_EXIT, PEEL_FACES } PeelFace;
enum { PEEL_ENTRIES = 3, NORMAL_UNITS = 8000 };

// A normal that faces the eye, or else its opposite, is projected stereographically on to the
// picture's plane: x is in the low 16 bits and y in the high, in units of one over NORMAL_UNITS.
typedef struct {
    float *nearness; // one over the depth; 0 where there is no such face
    int32_t *normals;
} FacePlanes;

// A vertex in the picture, where pixels' centres are whole numbers.
typedef struct {
    float x, y, nearness; // which is 0 behind the eye
    float normal[3];      // right, down and back
    uint32_t winding;     // not 0 if it lies on the outline of the triangles that face the eye
} Projected;

typedef struct {
    float x, y, radius; // in pixels
    float depth, thickness;
    vec3s back; // the unit vector to the eye: right, down and back
} Disc;

// Start from zero.
typedef struct {
    int width, height, stride;
    bool is_clear;
    FacePlanes faces[PEEL_FACES];
    Rect deep, loose; // hold all of the deep entries, and all other faces
    float pixel_angle;
    GROWING(Projected) vertices;
    GROWING(LiquidTriangle) fronts, backs; // both run clockwise in the picture
    GROWING(Disc) discs;
} Peel;

void peel_destroy(Peel *peel);
void peel_draw(Peel *peel, const LiquidMesh *mesh, const ViewBlock *view, bool is_clear);

// Of the nearest face.
static inline float peel_nearness(const Peel *peel, int x, int y) {
    size_t at = (size_t)y * peel->stride + x;
    float nearest = peel->faces[DEEP_ENTRY].nearness[at];
    for (int face = FAR_ENTRY; peel->is_clear && face <= NEAR_ENTRY; face++)
        nearest = glm_max(nearest, peel->faces[face].nearness[at]);
    return nearest;
}
