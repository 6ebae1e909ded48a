// Cuts a liquid's mesh off where a function of its vertices turns positive.
#pragma once

#include "render/liquid_mesh.h"

typedef GROWING(int) VertexList;

typedef struct {
    int ends[2], vertex;
} Cut;

// Start from zero.
typedef struct {
    const LiquidMesh *from;
    GROWING(float) values;
    VertexList kept; // for each vertex, its index in the result, or -1
    GROWING(Cut) cuts;
    VertexList
        border; // pairs of the result's vertices, in the way that a lid's triangles would run
} Clipper;

void clipper_destroy(Clipper *clipper);

// Returns room for the function's value at each vertex.
float *clipper_begin(Clipper *clipper, const LiquidMesh *from);

// Adds what is left to a mesh.
void clipper_finish(Clipper *clipper, LiquidMesh *to);
