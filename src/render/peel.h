// Finds where each pixel's ray goes into and out of a liquid mesh. It is done here, as llvmpipe
// would take ten times as long over triangles of a few pixels.
//
// Liquid that a ray never leaves is deep. Of the stretches that it does leave, the farthest and the
// nearest are kept. Opaque liquid is all deep.
#pragma once

#include "render/liquid_mesh.h"
#include "render/projection.h"

typedef enum { LAYER_DEEP, LAYER_FAR, LAYER_NEAR, PEEL_LAYERS } PeelLayer;
enum { NORMAL_UNITS = 8000, SQUARE_PIXELS = 4 };

// For two by two pixels, row by row. A normal that faces the eye, or else its opposite, is
// projected stereographically on to the picture's plane: x is in the low 16 bits and y in the high,
// in units of one over NORMAL_UNITS.
typedef struct {
    float nearness[SQUARE_PIXELS]; // one over the depth; 0 where there is no face
    int32_t normals[SQUARE_PIXELS];
} SquareFace;

typedef struct {
    float x, y;   // of its first pixel
    float beyond; // the nearness of deep liquid behind a loose square, or 0
    float unused;
    SquareFace entry;
} Square;

typedef struct {
    Square square;
    SquareFace exit;
} LooseSquare;

// A vertex in the picture, where pixels' centres are whole numbers.
typedef struct {
    float x, y, nearness; // which is 0 behind the eye
    uint32_t winding;     // not 0 if it lies on the outline of the triangles that face the eye
    float normals[2][2];  // projected, as an entry's and as an exit's
} Projected;

typedef struct {
    float x, y, radius; // in pixels
    float depth, thickness;
    vec3s back; // the unit vector to the eye: right, down and back
} Disc;

// The picture is peeled a band of rows at a time, so that its planes stay in the cache.
enum { BAND_ROWS = 32, BAND_PLANES = 2 * (2 * PEEL_LAYERS - 1) };

typedef struct {
    GROWING(LiquidTriangle) sides[2]; // fronts and backs; both run clockwise in the picture
    GROWING(Disc) discs;
    Rect drawn; // in the whole planes
} Band;

// Start from zero.
typedef struct {
    int width, height, stride;
    bool is_clear;
    float pixel_angle;
    GROWING(Square) deep;
    GROWING(LooseSquare) loose[2];   // far and near
    float *deep_nearness, *nearness; // whole planes: of the deep layer, and of the nearest
    Rect bounds;
    GROWING(Projected) vertices;
    GROWING(uint8_t) hidden; // for each: a bit for each side of the opening that hides it
    GROWING(LiquidTriangle) fronts;
    GROWING(Disc) discs;
    Band *bands;
    float *planes; // of a band
} Peel;

void peel_destroy(Peel *peel);

// `opening` is a level rectangle about the y axis, as its corner. What lies under it and is not
// seen through it may be left out.
void peel_draw(Peel *peel, const LiquidMesh *mesh, const ViewBlock *view, vec3s opening,
               bool is_clear);

// As the shaders read it: a unit vector along the view's right, down and back.
static inline vec3s peel_normal(int32_t packed) {
    float x = (float)(int16_t)packed / NORMAL_UNITS, y = (float)(packed >> 16) / NORMAL_UNITS;
    float scale = 2 / (1 + x * x + y * y);
    return (vec3s){{x * scale, y * scale, scale - 1}};
}
