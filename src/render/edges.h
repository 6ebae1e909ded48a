// Smooths straight edges in a picture that was drawn with hard ones. Multisampling triples the cost
// of a software rasteriser, and this visits only the pixels that an edge crosses.
#pragma once

#include "render/gl.h"
#include "render/growing.h"
#include "render/projection.h"

// As shaders/edge_vertex.glsl reads it.
typedef struct {
    vec4s corner, start, end;
} StripCorner;

typedef struct {
    GLuint program;
    Records strips;
    GROWING(StripCorner) corners;
} Edges;

// For pictures of sRGB codes, or else for the layers of layers.h.
bool edges_create(Edges *edges, bool for_layers, Error *error);
void edges_destroy(Edges *edges);

// It is left out if it misses these pixels. Where two edges share a pixel, the later wins.
void edges_add(Edges *edges, const ViewBlock *view, Rect part, vec3s from, vec3s to);

// Draws those added since the last time, over a bound copy of the hard picture.
void edges_draw(Edges *edges, const Target *hard, GLuint depth);
