#include "render/liquid.h"

#include "base/memory.h"
#include "render/liquid_parts.h"
#include "render/program.h"
#include "render/ripples.h"

#include <stdlib.h>
#include <sys/param.h>

static const float MAX_PIXELS_PER_TEXEL = 5; // beyond it, reflections show the grid
static const float TEXELS_PER_RIPPLE = 6;
enum { FEW_SUNKEN = 4 };      // narrow blocks around more spheres would cover the pool
enum { MAX_OPEN_SIDE = 512 }; // open water has two textures, with mipmaps

// Wide blocks never show a body above the liquid. Trimming needs no light, and is the same program
// in every look.
static bool compile(Liquid *liquid, bool clear, Error *error) {
    static const char *const shaders[PASS_COUNT] = {"liquid_calm", "liquid_calm", "liquid_shore",
                                                    "liquid_shore", "liquid_rough"};
    for (int pass = 0; pass < PASS_COUNT; pass++) {
        Setup setup = *liquid->setup;
        if (pass == PASS_BANK && !setup.ground) continue;
        bool trims = pass == PASS_BANK || pass == PASS_SHORE;
        bool is_bare = (pass == PASS_WIDE && liquid->wide_is_bare) || pass == PASS_BANK;
        if ((pass == PASS_WIDE && !clear) || is_bare || trims) setup.body_count = 0;
        const Lights *lights = trims ? &(Lights){0} : &setup.pool_lights;
        char *defines = memory_printf(
            "%s%s%s#define BLOCK_WIDTH %d", trims ? "" : liquid->material.defines,
            is_bare ? "#define FAR_FROM_WALLS\n" : "",
            pass == PASS_WIDE && liquid->wide_lacks_spheres ? "#define FAR_FROM_SPHERES\n" : "",
            pass == PASS_WIDE ? WIDE_BLOCK : NARROW_BLOCK);
        liquid->programs[pass] =
            setup_program(&setup, lights, "relay", shaders[pass], defines, error);
        free(defines);
        if (!liquid->programs[pass]) return false;
    }
    return true;
}

static void refine_until(Liquid *liquid, float largest_texel) {
    const HeightField *field = &liquid->field;
    while (cell_size(field) > largest_texel * (float)liquid->refinement &&
           2 * liquid->refinement * MAX(field->cells[0], field->cells[1]) <=
               (liquid->setup->is_open ? MAX_OPEN_SIDE : LIQUID_MAX_REFINED_SIDE))
        liquid->refinement *= 2;
}

Liquid *liquid_create(const Setup *setup, const RendererParams *params, Error *error) {
    const Texture *texture = &params->look->texture;
    const HeightField *field = &params->first->fields[0];
    Liquid *liquid = memory_alloc(1, sizeof *liquid);
    *liquid = (Liquid){
        .setup = setup,
        .field = *field,
        .detail = texture->detail,
        .has_detail = texture->has_detail,
        .is_metal = texture->metal,
        .repeats_when_level = !texture_is_clear(texture) && !setup->moves,
        .bending_index = texture->cues.refraction ? (float)texture->index : 1,
        .refinement = 1,
        .wide.width = WIDE_BLOCK,
        .narrow.width = NARROW_BLOCK,
        .footprint = INFINITY,
        .block = {.surface_scale = {{1 / field->size[0], 1 / field->size[1]}},
                  .tolerance = cell_size(field) / 4},
    };
    liquid->material = material_create(params, &setup->layout, &liquid->block);
    if (texture->has_detail)
        refine_until(liquid, ripples_shortest(&texture->detail, field->size) / TEXELS_PER_RIPPLE);
    if (setup->is_shaped && !setup->is_open)
        liquid->coast = coast_create(field, &setup->pool,
                                     setup->wet && setup->ground ? setup->ground->heights : NULL);
    liquid->wide_is_bare = liquid->coast && texture_is_clear(texture);
    liquid->wide_lacks_spheres = texture_is_clear(texture) && !setup->is_open &&
                                 setup->body_count - setup->solid_count <= FEW_SUNKEN;

    bool has_caustics =
        texture_is_clear(texture) && setup->pool_lights.lamp_count > 0 && !setup->is_open;
    // Caustics show the curvature, which is faceted unless the surface is as fine as their rays.
    if (has_caustics) refine_until(liquid, fmaxf(field->size[0], field->size[1]) / 200);
    if (setup->for_truth) return liquid; // which has a pass of its own
    if ((!setup->wet || compile(liquid, texture_is_clear(texture), error)) &&
        (!has_caustics ||
         (liquid->caustics = caustics_create(setup, texture, liquid->material.defines, error))))
        return liquid;
    liquid_destroy(liquid);
    return NULL;
}

void liquid_destroy(Liquid *liquid) {
    if (!liquid) return;
    surface_destroy(liquid->surface);
    sea_destroy(liquid->sea);
    coast_destroy(liquid->coast);
    material_destroy(&liquid->material);
    caustics_destroy(liquid->caustics);
    gl.DeleteBuffers(1, &liquid->buffer);
    blocks_destroy(&liquid->wide);
    blocks_destroy(&liquid->narrow);
    stills_destroy(&liquid->stills);
    free(liquid);
}

void liquid_expect_view(Liquid *liquid, const ViewBlock *view) {
    vec2s half = liquid->setup->layout.pool_half;
    vec3s nearest = {{fmaxf(fabsf(view->eye.x) - half.x, 0), view->eye.y,
                      fmaxf(fabsf(view->eye.z) - half.y, 0)}};
    if (liquid->setup->is_open) nearest.x = nearest.z = 0;
    refine_until(liquid, MAX_PIXELS_PER_TEXEL * view->pixel_angle * glms_vec3_norm(nearest));
    vec3s footprint = projection_footprint(view, GLMS_VEC2_ZERO, GLMS_VEC2_ONE);
    liquid->footprint = fminf(liquid->footprint, glms_vec3_max(footprint));
}

const char *liquid_defines(const Liquid *liquid) {
    return liquid->material.defines;
}

bool liquid_moves_by_itself(const Liquid *liquid) {
    return liquid->has_detail;
}

// Once the views are known.
static void create_textures(Liquid *liquid) {
    const Detail *detail = liquid->has_detail ? &liquid->detail : NULL;
    if (liquid->setup->is_open)
        liquid->sea = sea_create(&liquid->field, liquid->refinement, detail);
    else
        liquid->surface = surface_create(&liquid->field, liquid->refinement, detail);
    liquid->block.texels_a_metre = (float)liquid->refinement / cell_size(&liquid->field);
    for (int axis = 0; axis < 2; axis++) {
        float count = (float)(liquid->refinement * liquid->field.cells[axis]);
        liquid->block.surface_size.raw[axis] = count;
        liquid->block.texel_size.raw[axis] = liquid->field.size[axis] / count;
    }
    material_fit(&liquid->material, liquid->footprint, &liquid->block);
}

static void add_extremes(LiquidBlock *block, const Surface *surface) {
    block->lowest = fminf(block->lowest, surface_bounds(surface).min.y);
    block->highest = fmaxf(block->highest, surface_bounds(surface).max.y);
    block->steepest = fmaxf(block->steepest, surface_steepest(surface));
}

float liquid_update(Liquid *liquid, const Snapshot *snapshot) {
    if (!liquid->surface && !liquid->sea) create_textures(liquid);
    LiquidBlock *block = &liquid->block;
    block->lowest = block->highest = block->steepest = 0;
    if (liquid->sea) {
        sea_update(liquid->sea, snapshot);
        add_extremes(block, sea_swell(liquid->sea));
        block->swell_steepest = block->steepest;
        add_extremes(block, sea_wake(liquid->sea));
        block->wake_center =
            (vec2s){{snapshot->fields[0].center[0], snapshot->fields[0].center[2]}};
    } else {
        const float *heights = snapshot_heights(snapshot, 0);
        if (liquid->coast) heights = coast_update(liquid->coast, heights);
        surface_update(liquid->surface, heights, snapshot->time);
        add_extremes(block, liquid->surface);
    }
    buffer_fill(&liquid->buffer, block, sizeof *block);
    return block->lowest;
}

void liquid_light(Liquid *liquid, const Bodies *bodies) {
    if (!liquid->caustics) return;
    setup_bind(liquid->setup);
    lights_bind(&liquid->setup->pool_lights);
    liquid_bind(liquid);
    caustics_update(liquid->caustics, bodies, liquid->surface);
}

void liquid_bind(const Liquid *liquid) {
    gl.BindBufferBase(GL_UNIFORM_BUFFER, BLOCK_LIQUID, liquid->buffer);
    if (liquid->sea) gl.BindTextureUnit(UNIT_SEA, sea_texture(liquid->sea));
    if (liquid->surface) {
        gl.BindTextureUnit(UNIT_SURFACE, surface_texture(liquid->surface));
        gl.BindTextureUnit(UNIT_SLOPES, surface_slopes(liquid->surface));
        gl.BindTextureUnit(UNIT_PLANES, surface_planes(liquid->surface));
    }
    gl.BindTextureUnit(UNIT_PATTERN, liquid->material.pattern);
    if (liquid->caustics) caustics_bind(liquid->caustics);
}
