// What liquid.c keeps up to date, and the other liquid_*.c files draw.
#pragma once

#include "render/blocks.h"
#include "render/caustics.h"
#include "render/coast.h"
#include "render/liquid.h"
#include "render/material.h"
#include "render/sea.h"
#include "render/sorting.h"
#include "render/stills.h"

// A bank is a shore that has no wall, and whose ground hides no liquid.
enum { PASS_WIDE, PASS_NARROW, PASS_BANK, PASS_SHORE, PASS_ROUGH, PASS_COUNT };
enum { PASS_KEEP = PASS_COUNT, PASS_RECALL }; // no shaders, but copies to and from a still
enum { WIDE_BLOCK = 4, NARROW_BLOCK = 2 };

struct Liquid {
    const Setup *setup;
    HeightField field;
    Detail detail;
    bool has_detail, is_metal;
    bool wide_is_bare;       // wide blocks show no wall and no body under the liquid
    bool wide_lacks_spheres; // they show only the shade of sunken ones
    bool repeats_when_level; // wide blocks of a level surface look the same at any time
    float bending_index;     // of refraction, or 1 without that cue
    int refinement;
    float footprint;  // of a pixel in the middle of the pool, in the closest view
    Surface *surface; // or else, in open water:
    Sea *sea;
    Coast *coast; // NULL in a plain rectangle
    Material material;
    Caustics *caustics; // NULL unless lamps shine into a clear liquid
    LiquidBlock block;
    Crowd crowd; // in the view being drawn
    Blocks wide, narrow;
    Stills stills; // of wide blocks
    GLuint buffer, programs[PASS_COUNT];
};

static inline float cell_size(const HeightField *field) {
    return fmaxf(field->size[0] / (float)field->cells[0], field->size[1] / (float)field->cells[1]);
}

// The top of all that may hide the liquid.
static inline float highest_solid(const Liquid *liquid) {
    const LayoutBlock *layout = &liquid->setup->layout;
    return fmaxf(liquid->block.highest,
                 liquid->sea ? 0 : fmaxf(layout->rim_top, layout->ground_top));
}

// How far the waves over a box may shift what is seen at its bottom.
static inline float refraction_stray(const Liquid *liquid, Box box) {
    float steepest = sqrtf(surface_extremes(liquid->surface, box).slope_squared);
    return (box.max.y - box.min.y) * fminf(steepest / 2 + 4 * liquid->block.roughness, 1.2f);
}

// The part of the plane y = 0 that lies behind the box's level section at height y. Rectangles on
// that plane are kept as flat boxes.
static inline Box box_behind(vec3s eye, Box box, float y) {
    float stretch = eye.y / (eye.y - y);
    Box flat = {glms_vec3_lerp(eye, box.min, stretch), glms_vec3_lerp(eye, box.max, stretch)};
    flat.min.y = flat.max.y = 0;
    return flat;
}

static inline Box box_widened(Box box, vec3s step) {
    return (Box){glms_vec3_sub(box.min, step), glms_vec3_add(box.max, step)};
}

// These make a pass current, for part of the target. The first returns what blocks_bind does.
Rect liquid_use_blocks(const Liquid *liquid, Blocks *blocks, const Target *target, Rect rect);
void liquid_use_pass(const Liquid *liquid, int pass, const Target *target, Rect rect);

// Runs a pass on every pixel of a part.
void liquid_draw_pass(const Liquid *liquid, int pass, const Target *target, Rect rect);

// The next part of the plane y = 0, from `*tile` on, that lies behind steep waves. False at the
// end.
bool liquid_next_rough(const Liquid *liquid, vec3s eye, int *tile, Box *flat);

// Adds the tiles of a rectangle that blocks alone do not cover.
void liquid_add_spared_tiles(const Liquid *liquid, const ViewBlock *view, Rect rect,
                             Damage *spared);

// Of a plain rectangle. Tiles wholly in `sharp` get narrow blocks. If there is a still, one that
// sees only a level surface is recalled from it, or else must be drawn and kept.
Sorting liquid_sort_wide_tiles(const Liquid *liquid, const ViewBlock *view, const Damage *sharp,
                               Still *still);

// For a plain rectangle. `sharp` gets narrow blocks. False if the rim hides all of the liquid.
bool liquid_draw_rectangle(Liquid *liquid, const ViewBlock *view, const Target *target,
                           const Damage *sharp);

// Some pixels that it surely writes.
Rect liquid_rectangle_within(const Liquid *liquid, const ViewBlock *view);

// For any pool but a plain rectangle. `sharp` gets narrow blocks.
void liquid_draw_tiles(Liquid *liquid, const ViewBlock *view, const Target *target,
                       const Damage *sharp);

// Steep waves alone.
void liquid_draw_rough_tiles(const Liquid *liquid, const ViewBlock *view, const Target *target);
