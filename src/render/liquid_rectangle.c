// The liquid of a plain rectangle is one flat quadrilateral of blocks, and a thin ring that trims
// it to the shore.
#include "render/liquid_parts.h"
#include "render/program.h"

#include <stdlib.h>

enum { FEWEST_TO_SPARE = 24 }; // tiles; fewer cost less than drawing around them does

// On the plane y = 0. Rays through `open` surely meet liquid that nothing hides, and rays outside
// `reach` surely do not. Blocks with a pixel in `reach` have their middles in `spill`.
typedef struct {
    Box open, reach, spill;
} Regions;

// False if the rim hides all of the liquid.
static bool find_regions(const Liquid *liquid, const ViewBlock *view, Regions *regions) {
    const LayoutBlock *layout = &liquid->setup->layout;
    Box all = surface_bounds(liquid->surface);
    vec3s eye = view->eye;

    // How far a soft edge reaches, and how far a block's pixels lie from its middle.
    vec3s margin = projection_footprint(view, layout->pool_half, (vec2s){{0.6f, 0.6f}});
    vec3s block = projection_footprint(view, layout->pool_half,
                                       (vec2s){{(float)WIDE_BLOCK / 2 - 0.4f, 0.6f}});
    float run = fmaxf(fabsf(eye.x) + all.max.x, fabsf(eye.z) + all.max.z) / (eye.y - all.max.y);
    Span shore = surface_near_walls(liquid->surface,
                                    run * fmaxf(all.max.y, -all.min.y) + glms_vec3_max(margin));
    Box low = box_behind(eye, all, shore.lowest), high = box_behind(eye, all, shore.highest);
    Box opening = box_behind(eye, all, layout->rim_top);
    Box over_rim = box_union(opening, box_behind(eye, all, fmaxf(layout->rim_top, shore.highest)));
    regions->open = box_widened(box_intersection(box_intersection(low, high), opening),
                                glms_vec3_negate(margin));
    regions->reach = box_widened(box_intersection(box_union(low, high), over_rim), margin);
    regions->spill = box_widened(regions->reach, block);
    return !box_is_empty(regions->open);
}

static vec4s corner_of(const ViewBlock *view, Box flat, int corner) {
    return projection_clip(view, (vec3s){{corner & 1 ? flat.max.x : flat.min.x, 0,
                                          corner & 2 ? flat.max.z : flat.min.z}});
}

static void draw_ring(const ViewBlock *view, Box inner, Box outer) {
    static const int around[] = {0, 1, 3, 2, 0};
    for (int side = 0; side < 4; side++) {
        int from = around[side], to = around[side + 1];
        vec4s corners[] = {corner_of(view, inner, from), corner_of(view, inner, to),
                           corner_of(view, outer, from), corner_of(view, outer, to)};
        program_draw_quad((const float *)corners);
    }
}

static void draw_blocks(const Liquid *liquid, Blocks *blocks, const ViewBlock *view,
                        const Target *target, Box flat, Rect part) {
    for (CrowdTile tile = {.within = part, .side = CROWD_TILE};
         crowd_next(&liquid->crowd, &tile);) {
        Rect all = liquid_use_blocks(liquid, blocks, target, tile.rect);
        // An odd size makes the blocks reach past the picture.
        vec2s share = {{view->width / (float)(blocks->width * all.width),
                        view->height / (float)(BLOCK_HEIGHT * all.height)}};
        mat4s squeeze = {
            .raw = {{share.x}, {0, share.y}, {0, 0, 1}, {share.x - 1, share.y - 1, 0, 1}}};
        vec4s corners[4];
        for (int i = 0; i < 4; i++) corners[i] = glms_mat4_mulv(squeeze, corner_of(view, flat, i));
        program_draw_quad((const float *)corners);
    }
}

// The pixels of a row whose middles see the flat box.
static Rect row_within(const ViewBlock *view, Box flat, Rect row) {
    vec3s ray = projection_ray(view, 0, (float)row.y + 0.5f);
    vec3s step = view->ray_right, eye = view->eye;
    float from = (float)row.x, to = (float)(row.x + row.width);
    for (int side = 0; side < 4; side++) {
        // The ray's margin inside this side is start + slope × the pixel's x.
        int axis = side & 2;
        float inward = side & 1 ? -1 : 1;
        float apart = (side & 1 ? flat.max : flat.min).raw[axis] - eye.raw[axis];
        float start = inward * (ray.raw[axis] * eye.y + ray.y * apart),
              slope = inward * (step.raw[axis] * eye.y + step.y * apart);
        if (slope > 0) from = fmaxf(from, -start / slope);
        if (slope < 0) to = fminf(to, -start / slope);
        if (slope == 0 && start < 0) return (Rect){0};
    }
    if (from >= to) return (Rect){0};
    int first = (int)lroundf(from);
    return (Rect){first, row.y, (int)lroundf(to) - first, 1};
}

Rect liquid_rectangle_within(const Liquid *liquid, const ViewBlock *view) {
    Regions regions;
    if (!find_regions(liquid, view, &regions)) return (Rect){0};
    Rect all = liquid_bounds(liquid, view), first = {0}, last = {0};
    for (int y = all.y; y < all.y + all.height; y += 8) {
        Rect row = row_within(view, regions.open, (Rect){all.x, y, all.width, 1});
        if (rect_is_empty(row)) continue;
        if (rect_is_empty(first)) first = row;
        last = row;
    }
    first.height = last.y + 1 - first.y;
    return rect_intersection(first, (Rect){last.x, first.y, last.width, first.height});
}

static void put_blocks(const Blocks *blocks, const ViewBlock *view, const Target *target, Box flat,
                       Rect part) {
    for (int y = part.y; y < part.y + part.height; y++)
        blocks_put(blocks, target, row_within(view, flat, (Rect){part.x, y, part.width, 1}));
}

static void copy_runs(const Sorting *tiles, int pass, Picture *to, const Picture *from) {
    Rect run;
    for (int tile = 0; sorting_next_run(tiles, pass, &tile, &run);)
        picture_copy(to, run.x, run.y, from, run);
}

// Where the surface has stayed level, what was kept of it stands in for the shader.
static void draw_wide_blocks(Liquid *liquid, const ViewBlock *view, const Target *target,
                             const Regions *regions, const Damage *sharp) {
    Blocks *blocks = &liquid->wide;
    Still *still = liquid->repeats_when_level ? stills_get(&liquid->stills, view) : NULL;
    Sorting tiles = liquid_sort_wide_tiles(liquid, view, sharp, still);
    Rect drawn = {0}, run;
    for (int tile = 0; sorting_next_run(&tiles, PASS_WIDE, &tile, &run);)
        drawn = rect_union(drawn, run);
    int spared = sorting_needing(&tiles, PASS_NARROW) + sorting_needing(&tiles, PASS_RECALL);
    if (spared < FEWEST_TO_SPARE)
        draw_blocks(liquid, blocks, view, target, regions->spill, drawn);
    else
        for (int tile = 0; sorting_next_run(&tiles, PASS_WIDE, &tile, &run);)
            draw_blocks(liquid, blocks, view, target, regions->spill, run);
    blocks_collect(blocks, drawn);
    if (still) {
        copy_runs(&tiles, PASS_KEEP, &still->picture, &blocks->collected);
        copy_runs(&tiles, PASS_RECALL, &blocks->collected, &still->picture);
    }
    if (blocks->collected.pixels)
        put_blocks(blocks, view, target, regions->reach, liquid_bounds(liquid, view));
    free(tiles.passes);
}

bool liquid_draw_rectangle(Liquid *liquid, const ViewBlock *view, const Target *target,
                           const Damage *sharp) {
    Regions regions;
    if (!find_regions(liquid, view, &regions)) return false;
    draw_wide_blocks(liquid, view, target, &regions, sharp);
    for (const Rect *rect = sharp->rects; rect < sharp->rects + sharp->count; rect++) {
        draw_blocks(liquid, &liquid->narrow, view, target, regions.spill, *rect);
        blocks_collect(&liquid->narrow, *rect);
        put_blocks(&liquid->narrow, view, target, regions.reach, *rect);
    }
    // A rasteriser rounds corners, so the ring goes a little past what was put.
    vec3s slack = glms_vec3_scale(glms_vec3_sub(regions.spill.max, regions.reach.max), 0.1f);
    liquid_use_pass(liquid, PASS_SHORE, target, liquid_bounds(liquid, view));
    draw_ring(view, regions.open, box_widened(regions.reach, slack));
    liquid_draw_rough_tiles(liquid, view, target);
    return true;
}
