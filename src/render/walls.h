// The pool's walls and obstacles, of any outline: as shaders/walls.glsl reads them, and as solids.
#pragma once

#include "render/mesh.h"
#include "render/uniforms.h"

typedef struct {
    int segments, circles;
    int own_segments, own_circles; // the pool's, which come first
    GLuint buffer;
    char *listed; // defines that spell them out, if they are few
} Walls;

Walls walls_create(const Pool *pool);
void walls_destroy(Walls *walls);

// The rim's top and outside, and the obstacles' tops.
void walls_add_outside(MeshBuilder *builder, const Pool *pool, const LayoutBlock *layout);

// The faces that the liquid touches, and the floor if that is asked for.
void walls_add_inside(MeshBuilder *builder, const Pool *pool, const LayoutBlock *layout,
                      bool with_floor);
