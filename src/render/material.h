// A liquid's texture, as its shaders take it.
#pragma once

#include "render/gl.h"
#include "render/renderer.h"
#include "render/uniforms.h"

typedef struct {
    GLuint pattern; // the user's image, the net of caustics, or 0
    bool has_net;
    char *defines; // those that shaders/liquid.glsl lists
} Material;

// Also fills the members of the block that the texture decides.
Material material_create(const RendererParams *params, const LayoutBlock *layout,
                         LiquidBlock *block);
void material_destroy(Material *material);

// Call it once before drawing, with the metres that a pixel covers in the middle of the pool.
void material_fit(Material *material, float footprint, LiquidBlock *block);

// A clear liquid's, a metre, with its dye.
double material_absorption(const Texture *texture, int channel);
