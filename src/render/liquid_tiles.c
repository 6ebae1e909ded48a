// Sorts the liquid by squares of the picture, so that each gets the cheapest passes that draw it
// right, and draws those of any pool but a plain rectangle.
#include "render/liquid_parts.h"
#include "render/program.h"

#include <stdlib.h>

static const float FAR_SWELL_PIXELS = 6; // from its deepest trough to its highest crest
enum { TILE = 32, ROUGH_TILE = 16 };     // pixels

// Whether the swell there stands too few pixels high for one wave to be seen hiding another.
static bool is_far(const Liquid *liquid, const ViewBlock *view, Box seen) {
    Box swell = surface_bounds(sea_swell(liquid->sea));
    vec3s nearest = glms_vec3_maxv(seen.min, glms_vec3_minv(view->eye, seen.max));
    return swell.max.y - swell.min.y <
           FAR_SWELL_PIXELS * view->pixel_angle * glms_vec3_distance(nearest, view->eye);
}

// Through the corners, with a margin. Returns how many do not fall.
static int rays_around(const ViewBlock *view, Rect tile, vec3s rays[4]) {
    int skyward = 0;
    tile = rect_grown(tile, 2);
    for (int i = 0; i < 4; i++) {
        rays[i] = projection_ray(view, (float)(tile.x + (i & 1) * tile.width),
                                 (float)(tile.y + (i >> 1) * tile.height));
        skyward += rays[i].y >= 0;
    }
    return skyward;
}

// What four falling rays enclose between two heights.
static Box enclosed(vec3s eye, const vec3s rays[4], float low, float high) {
    Box box = box_around(GLMS_VEC3_ZERO, -INFINITY);
    for (int i = 0; i < 8; i++) {
        vec3s ray = rays[i / 2],
              point = glms_vec3_muladds(ray, ((i % 2 ? high : low) - eye.y) / ray.y, eye);
        box = box_union(box, (Box){point, point});
    }
    return box;
}

// Whether a wall or its shadow may show under the liquid. A refracted ray is steeper than its own.
static bool sees_wall(const Liquid *liquid, vec3s eye, const vec3s rays[4]) {
    const LayoutBlock *layout = &liquid->setup->layout;
    const Lights *lights = &liquid->setup->pool_lights;
    Box seen = enclosed(eye, rays, layout->floor_y, liquid->block.highest);
    Box reach = seen = box_grown(seen, refraction_stray(liquid, seen));
    for (int i = 0; i < lights->lamp_count; i++) {
        Box lamp = box_around(lights->block.lamps[i].position, lights->block.lamps[i].radius);
        if (lamp.min.y <= layout->rim_top) return true;
        float share = (layout->rim_top - layout->floor_y) / (lamp.min.y - layout->floor_y);
        reach = box_union(reach, (Box){glms_vec3_lerp(seen.min, lamp.min, share),
                                       glms_vec3_lerp(seen.max, lamp.max, share)});
    }
    return coast_has(liquid->coast, reach, CELL_WALL);
}

static int passes_for(const Liquid *liquid, const ViewBlock *view, Rect tile) {
    const LiquidBlock *block = &liquid->block;
    float steepest = fmaxf(block->swell_steepest, 0.02f);
    vec3s rays[4];
    int skyward = rays_around(view, tile, rays), flat = 0;
    for (int i = 0; i < 4; i++) {
        flat += surface_is_rough_for(rays[i], steepest * steepest);
        rays[i].y = fminf(rays[i].y, -1e-6f);
    }
    if (skyward == 4) return 0;
    Box met = enclosed(view->eye, rays, block->lowest, block->highest);
    if (liquid->sea && (!flat || is_far(liquid, view, met)))
        return 1 << PASS_WIDE | (skyward > 0) << PASS_SHORE;
    if (flat) return 1 << PASS_ROUGH;
    Extremes near = surface_extremes(liquid->surface, met);
    met = enclosed(view->eye, rays, near.lowest, near.highest);
    if (!coast_has(liquid->coast, met, CELL_WET)) return 0;
    bool is_sharp = liquid->wide_is_bare && sees_wall(liquid, view->eye, rays);
    // Walls may hide the liquid, and so may steep ground.
    Box passed = enclosed(view->eye, rays, near.lowest, highest_solid(liquid));
    const Ground *ground = liquid->setup->ground;
    float rise = ground ? surface_extremes(ground->surface, passed).slope_squared : 0;
    int blocks = 1 << (is_sharp ? PASS_NARROW : PASS_WIDE);
    if (coast_has(liquid->coast, passed,
                  surface_is_rough_for(rays[0], rise) ? CELL_SHORE : CELL_WALL))
        return blocks | 1 << PASS_SHORE;
    return blocks | coast_has(liquid->coast, met, CELL_SHORE) << PASS_BANK;
}

void liquid_add_spared_tiles(const Liquid *liquid, const ViewBlock *view, Rect rect,
                             Damage *spared) {
    for (int y = rect.y; y < rect.y + rect.height; y += TILE)
        for (int x = rect.x; x < rect.x + rect.width; x += TILE) {
            Rect tile = rect_intersection((Rect){x, y, TILE, TILE}, rect);
            int passes = passes_for(liquid, view, tile);
            // The pixel more joins it to its neighbours.
            if (passes != 1 << PASS_WIDE && passes != 1 << PASS_NARROW)
                damage_add(spared, rect_intersection(rect_grown(tile, 1), rect));
        }
}

static void mark_rough(const Liquid *liquid, const ViewBlock *view, const Sorting *tiles) {
    Box rough;
    for (int tile = 0; liquid_next_rough(liquid, view->eye, &tile, &rough);)
        sorting_replace(tiles, projection_bounds(view, rough), ~0, PASS_ROUGH);
}

static Sorting sort_tiles(const Liquid *liquid, const ViewBlock *view, const Damage *sharp) {
    Sorting tiles = sorting_create(liquid_bounds(liquid, view), TILE, 0);
    for (int i = 0; i < sorting_count(&tiles); i++)
        tiles.passes[i] = (uint8_t)passes_for(liquid, view, sorting_rect(&tiles, i));
    for (int i = 0; i < sharp->count; i++)
        sorting_replace(&tiles, sharp->rects[i], 1 << PASS_WIDE, PASS_NARROW);
    mark_rough(liquid, view, &tiles);
    return tiles;
}

// What becomes of a tile of wide blocks, given the level at which the still has it.
static int passes_by_level(const Liquid *liquid, const ViewBlock *view, Rect tile, int32_t *kept) {
    vec3s rays[4];
    if (rays_around(view, tile, rays)) return 1 << PASS_WIDE;
    int32_t level = surface_level(
        liquid->surface, enclosed(view->eye, rays, liquid->block.lowest, liquid->block.highest));
    if (level == SURFACE_UNEVEN) return 1 << PASS_WIDE;
    if (level == *kept) return 1 << PASS_RECALL;
    *kept = level;
    return 1 << PASS_WIDE | 1 << PASS_KEEP;
}

Sorting liquid_sort_wide_tiles(const Liquid *liquid, const ViewBlock *view, const Damage *sharp,
                               Still *still) {
    Sorting tiles = sorting_create(projection_rect(view), STILL_TILE, 0);
    Rect all = liquid_bounds(liquid, view);
    for (int i = 0; i < sorting_count(&tiles); i++) {
        Rect tile = sorting_rect(&tiles, i), shown = rect_intersection(tile, all);
        if (rect_is_empty(shown)) continue;
        bool is_sharp = false;
        for (int j = 0; j < sharp->count; j++) is_sharp |= rect_holds(sharp->rects[j], shown);
        tiles.passes[i] = (uint8_t)(is_sharp ? 1 << PASS_NARROW
                                    : still ? passes_by_level(liquid, view, tile, &still->levels[i])
                                            : 1 << PASS_WIDE);
    }
    return tiles;
}

static void draw_blocks(Liquid *liquid, const Sorting *tiles, int pass, const Target *target) {
    Blocks *blocks = pass == PASS_WIDE ? &liquid->wide : &liquid->narrow;
    Rect drawn = {0}, run;
    for (int tile = 0; sorting_next_run(tiles, pass, &tile, &run);) {
        for (CrowdTile part = {.within = run, .side = CROWD_TILE};
             crowd_next(&liquid->crowd, &part);) {
            liquid_use_blocks(liquid, blocks, target, part.rect);
            program_draw_everywhere();
        }
        drawn = rect_union(drawn, run);
    }
    blocks_collect(blocks, drawn);
    for (int tile = 0; sorting_next_run(tiles, pass, &tile, &run);) blocks_put(blocks, target, run);
}

static void draw_pixels(const Liquid *liquid, const Sorting *tiles, int pass,
                        const Target *target) {
    Rect run;
    for (int tile = 0; sorting_next_run(tiles, pass, &tile, &run);)
        liquid_draw_pass(liquid, pass, target, run);
}

void liquid_draw_rough_tiles(const Liquid *liquid, const ViewBlock *view, const Target *target) {
    Sorting tiles = sorting_create(liquid_bounds(liquid, view), ROUGH_TILE, 1 << PASS_WIDE);
    mark_rough(liquid, view, &tiles);
    draw_pixels(liquid, &tiles, PASS_ROUGH, target);
    free(tiles.passes);
}

void liquid_draw_tiles(Liquid *liquid, const ViewBlock *view, const Target *target,
                       const Damage *sharp) {
    if (rect_is_empty(liquid_bounds(liquid, view))) return;
    Sorting tiles = sort_tiles(liquid, view, sharp);
    draw_blocks(liquid, &tiles, PASS_WIDE, target);
    draw_blocks(liquid, &tiles, PASS_NARROW, target);
    for (int pass = PASS_BANK; pass <= PASS_ROUGH; pass++)
        draw_pixels(liquid, &tiles, pass, target);
    free(tiles.passes);
}
