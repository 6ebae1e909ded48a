// The lights of a look, as the shaders take them.
#pragma once

#include "render/gl.h"
#include "render/uniforms.h"

typedef struct {
    LightsBlock block, at_rest; // in the pool's frame, and in the room's
    int lamp_count;
    unsigned spots, areas; // a bit for each lamp
    bool has_sky;
    GLuint buffer, environment;
} Lights;

// `environment` is lighting->environment decoded, or NULL.
Lights lights_create(const Lighting *lighting, const Image *environment);

// The light that the pool keeps when the scene's lighting affects the room alone.
Lights lights_create_overhead(const Lighting *lighting, const Pool *pool);

// From the room's frame to the pool's.
void lights_move(Lights *lights, mat4s move);

void lights_bind(const Lights *lights);
void lights_destroy(Lights *lights);
