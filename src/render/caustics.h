// The lamps' light on the floor and walls under a clear liquid. A shader sends a lattice of rays
// through the surface, and this counts where they land, so that no light is made or lost.
#pragma once

#include "render/bodies.h"
#include "render/surface.h"

typedef struct Caustics Caustics;

// For the pool's lamps, of which there must be one. `defines` are the liquid's. `setup` must
// outlive it.
Caustics *caustics_create(const Setup *setup, const Texture *texture, const char *defines,
                          Error *error);
void caustics_destroy(Caustics *caustics);

// With the layout, the liquid, the bodies and the pool's lights bound.
void caustics_update(Caustics *caustics, const Bodies *bodies, const Surface *surface);

void caustics_bind(const Caustics *caustics);

// The defines that shaders/basin.glsl needs to address the maps. Free the text.
char *caustics_defines(const LayoutBlock *layout);
