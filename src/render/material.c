#include "render/material.h"

#include "base/memory.h"
#include "render/caustics.h"
#include "render/patterns.h"

#include <stdlib.h>

static const double DYE_PATH = 0.1; // metres, over which a clear liquid turns white into its colour

static const float NET_SHARPNESS =
    1.7f; // texels that a pixel may cover, as the net is already blurred

static GLuint upload_image(const Image *image, LiquidBlock *block) {
    GLuint pattern = texture_create(GL_RGBA16F, image->width, image->height, true);
    gl.TextureSubImage2D(pattern, 0, 0, 0, image->width, image->height, GL_RGB, GL_FLOAT,
                         image->rgb);
    gl.GenerateTextureMipmap(pattern);
    texture_repeat(pattern);
    block->pattern_scale.y *= (float)image->width / (float)image->height;
    block->pattern_side = image->width;
    return pattern;
}

// Each texel holds the glow at its four corners, so that one fetch serves for a bilinear look-up at
// a fifth of the cost. `shrink` texels along each side become one.
static GLuint upload_net(int shrink, LiquidBlock *block) {
    const float *light = pattern_caustics();
    int side = block->pattern_side = CAUSTICS_SIDE / shrink, last = side - 1;
    float *glow = memory_alloc(side * side, sizeof *glow), total = 0;
    for (int i = 0; i < CAUSTICS_SIDE * CAUSTICS_SIDE; i++) {
        float squared = light[i] * light[i], share = squared / (squared + 12);
        glow[i / CAUSTICS_SIDE / shrink * side + i % CAUSTICS_SIDE / shrink] +=
            share / (float)(shrink * shrink);
        total += share;
    }
    block->mean_glow = total / (CAUSTICS_SIDE * CAUSTICS_SIDE);

    uint8_t *corners = memory_alloc(side * side, 4), *next = corners;
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++)
            for (int i = 0; i < 4; i++)
                *next++ = (uint8_t)lroundf(
                    255 * glow[((y + i / 2) & last) * side + ((x + i % 2) & last)]);
    GLuint pattern = texture_create(GL_RGBA8, side, side, false);
    gl.TextureSubImage2D(pattern, 0, 0, 0, side, side, GL_RGBA, GL_UNSIGNED_BYTE, corners);
    texture_unfilter(pattern);
    texture_repeat(pattern);
    free(corners);
    free(glow);
    return pattern;
}

double material_absorption(const Texture *texture, int channel) {
    double dye = -log(fmax(texture->color[channel], 1e-6)) / DYE_PATH;
    return texture->cues.absorption ? texture->absorption[channel] + dye : 0;
}

// Radiance thins by the index squared as it leaves. But most of the floor's light is mirrored back
// down by the surface, and gets further chances.
static void describe_depths(const Texture *texture, double depth, LiquidBlock *block) {
    double squared = texture->index * texture->index, trapped = 1 - 0.93 / squared;
    for (int c = 0; c < 3; c++) {
        double absorption = material_absorption(texture, c);
        double round_trip = exp(-3 * depth * (absorption + texture->turbidity));
        block->absorption.raw[c] = (float)absorption;
        block->emerging.raw[c] =
            (float)(1 / squared / (1 - trapped * round_trip * texture->tiles.color[c]));
    }
    block->turbidity = (float)texture->turbidity;
    block->tile_color = vec3_from(texture->tiles.color);
    block->grout_color = vec3_from(texture->tiles.grout);
    block->tile_variation = (float)texture->tiles.variation;
    block->tiles_a_metre = (float)(1 / texture->tiles.size);
}

static char *list_defines(const Texture *texture, const Material *material,
                          const LayoutBlock *layout, bool is_toned) {
    const Cues *cues = &texture->cues;
    char *maps = caustics_defines(layout);
    char *defines = memory_printf(
        "#define CLEAR %d\n#define TURBID %d\n#define METAL %d\n#define IMAGE %d\n#define NET %d\n"
        "#define REFLECTION %d\n#define HIGHLIGHTS %d\n#define REFRACTION %d\n"
        "#define CAUSTICS %d\n#define SHADOWS %d\n#define TONED %d\n%s",
        texture_is_clear(texture), texture->turbidity > 0, texture->metal, material->pattern != 0,
        material->has_net, cues->reflection, cues->highlights, cues->refraction, cues->caustics,
        cues->shadows, is_toned, texture_is_clear(texture) ? maps : "");
    free(maps);
    return defines;
}

Material material_create(const RendererParams *params, const LayoutBlock *layout,
                         LiquidBlock *block) {
    const Texture *texture = &params->look->texture;
    float pool_width = 2 * layout->pool_half.x, width = pool_width * (float)texture->scale;
    block->color = vec3_from(texture->color);
    block->roughness = (float)texture->roughness;
    block->index = (float)texture->index;
    // Refraction shifts a floor by a quarter of its depth times the slope. A deep floor would
    // scramble the pattern.
    block->pattern_sway = fminf(-layout->floor_y, pool_width / 5) / 4;

    block->pattern_scale = (vec2s){{1 / width, 1 / width}};

    Material material = {0};
    if (texture_is_clear(texture))
        describe_depths(texture, -layout->floor_y, block);
    else if (params->texture_image)
        material.pattern = upload_image(params->texture_image, block);
    else if (texture->pattern == PATTERN_CAUSTICS)
        material.has_net = true;
    // The net is nearly white along its brightest lines.
    block->glow_color = glms_vec3_adds(glms_vec3_scale(glms_vec3_sqrt(block->color), 1.3f), 0.1f);
    block->tone_gain = (float)tone_gain(params->look->tone);
    block->tone_offset = (float)params->look->tone.offset;
    material.defines =
        list_defines(texture, &material, layout, block->tone_gain != 1 || block->tone_offset != 0);
    return material;
}

void material_destroy(Material *material) {
    gl.DeleteTextures(1, &material->pattern);
    free(material->defines);
}

void material_fit(Material *material, float footprint, LiquidBlock *block) {
    if (!material->has_net) return;
    int shrink = 1;
    while (shrink < CAUSTICS_SIDE &&
           footprint * block->pattern_scale.x * CAUSTICS_SIDE > NET_SHARPNESS * (float)shrink)
        shrink *= 2;
    material->pattern = upload_net(shrink, block);
}
