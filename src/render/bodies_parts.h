// What bodies.c keeps up to date and bodies_reach.c works from.
#pragma once

#include "render/bodies.h"
#include "render/layers.h"

struct Bodies {
    const Setup *setup;
    BodyLook looks[MAX_BODIES];
    vec3s colors[MAX_BODIES];
    BodyPose poses[MAX_BODIES];
    BodiesBlock block;
    int emerged;          // the block's first spheres, which are not wholly under the liquid
    float lowest_visible; // of the pool's inside
    GLuint program, front_program, buffer, spare_buffer, empty_buffer;
    Solids *solids; // NULL, like the layers, if all are spheres
    Layers *layers;
};

static inline Box sphere_bounds(const SphereBlock *sphere) {
    return box_around(sphere->center, sphere->radius);
}
