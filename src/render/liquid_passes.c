// A software rasteriser pays dearly for triangles and for every shader run, so the surface is a few
// flat quadrilaterals. All of the liquid is shaded 4 × 2 or 2 × 2 pixels to a run, after a step or
// two towards the surface. A thin ring then trims it to the shore, and steep waves, a small part of
// few frames, are drawn again pixel by pixel after a full search.
#include "render/liquid_parts.h"
#include "render/program.h"

#include <sys/param.h>

static const float WIDE_PIXELS_PER_CELL = 2; // with fewer, wide blocks would miss short waves
static const float MOST_TURN = 0.25f;        // radians, of a mirrored ray that may find a body
static const float MOST_SLANT = 1.45f;       // from upright; a flatter one sees a body as a speck

static Rect in_whole_blocks(Rect rect) {
    int x = rect.x / WIDE_BLOCK * WIDE_BLOCK, y = rect.y / BLOCK_HEIGHT * BLOCK_HEIGHT;
    return (Rect){x, y, roundup(rect.x + rect.width, WIDE_BLOCK) - x,
                  roundup(rect.y + rect.height, BLOCK_HEIGHT) - y};
}

Rect liquid_bounds(const Liquid *liquid, const ViewBlock *view) {
    Rect whole = {0, 0, (int)view->width, (int)view->height};
    if (liquid->sea) return whole;
    return rect_intersection(
        in_whole_blocks(projection_bounds(view, surface_bounds(liquid->surface))), whole);
}

bool liquid_next_rough(const Liquid *liquid, vec3s eye, int *tile, Box *flat) {
    const LiquidBlock *block = &liquid->block;
    const Surface *surface = liquid->sea ? sea_wake(liquid->sea) : liquid->surface;
    Box rough;
    do {
        if (!surface_next_rough(surface, eye, block->wake_center, 8 * block->tolerance, tile,
                                &rough))
            return false;
    } while (liquid->coast && !coast_has(liquid->coast, rough, CELL_WET));
    *flat = box_union(box_behind(eye, rough, rough.min.y), box_behind(eye, rough, rough.max.y));
    return true;
}

// Whether the plane y = 0 can stand for the surface. It cannot for a very low eye.
static bool sees_from_above(const Liquid *liquid, const ViewBlock *view) {
    return view->eye.y >= 2 * highest_solid(liquid) + view->near_plane &&
           !liquid->setup->brick_is_tall;
}

Rect liquid_rough_bounds(const Liquid *liquid, const ViewBlock *view) {
    Rect all = liquid_bounds(liquid, view), rough = {0};
    if (liquid->sea || !sees_from_above(liquid, view)) return all;
    Box part;
    for (int tile = 0; liquid_next_rough(liquid, view->eye, &tile, &part);)
        rough = rect_union(rough, projection_bounds(view, part));
    return rect_intersection(rough, all);
}

Rect liquid_use_blocks(const Liquid *liquid, Blocks *blocks, const Target *target, Rect rect) {
    gl.UseProgram(liquid->programs[blocks->width == WIDE_BLOCK ? PASS_WIDE : PASS_NARROW]);
    return blocks_bind(blocks, target, rect);
}

void liquid_use_pass(const Liquid *liquid, int pass, const Target *target, Rect rect) {
    target_bind(target, rect);
    gl.BindTextureUnit(UNIT_FRAME, target->texture);
    gl.UseProgram(liquid->programs[pass]);
}

void liquid_draw_pass(const Liquid *liquid, int pass, const Target *target, Rect rect) {
    for (CrowdTile tile = {.within = rect, .side = CROWD_TILE};
         crowd_next(&liquid->crowd, &tile);) {
        liquid_use_pass(liquid, pass, target, tile.rect);
        program_draw_everywhere();
    }
}

// The pixels that may show a body's shadows and mirror image. A steep wave far from it could mirror
// a speck of it too, but only in a metal is that bright enough to see.
static Rect near_emerged(const Liquid *liquid, const ViewBlock *view, BodyReach body) {
    Rect all = liquid_bounds(liquid, view);
    if (liquid->is_metal || isinf(body.shade.max.y)) return all;
    const LiquidBlock *block = &liquid->block;
    Box image = body.own;
    image.min.y = 2 * block->lowest - body.own.max.y;
    image.max.y = block->highest;
    vec3s way = glms_vec3_sub(glms_vec3_center(image.min, image.max), view->eye);
    float angle = atan2f(hypotf(way.x, way.z), -way.y);
    float turned = angle + fminf(2 * block->steepest, MOST_TURN) + 4 * block->roughness + 0.03f;
    turned = fminf(turned, MOST_SLANT);
    if (turned < angle + 0.1f * MOST_TURN) return all;
    float stray = (body.own.max.y - block->lowest) * (tanf(turned) - tanf(angle));
    body.shade.min.y = block->lowest;
    body.shade.max.y = block->highest;
    return rect_union(projection_bounds(view, box_widened(image, (vec3s){{stray, 0, stray}})),
                      projection_bounds(view, body.shade));
}

// Refraction lifts what is under the liquid, at most to the surface.
static Rect near_sunken(const Liquid *liquid, const ViewBlock *view, Box shade) {
    if (isinf(shade.max.y)) return liquid_bounds(liquid, view);
    shade.min.y = fmaxf(shade.min.y, liquid->setup->layout.floor_y);
    shade.max.y = liquid->block.highest;
    if (box_is_empty(shade)) return (Rect){0};
    float stray = refraction_stray(liquid, shade);
    return projection_bounds(view, box_widened(shade, (vec3s){{stray, 0, stray}}));
}

// Where edges may be too sharp for wide blocks.
static Damage find_sharp(const Liquid *liquid, const ViewBlock *view, const Bodies *bodies) {
    Rect all = liquid_bounds(liquid, view);
    Damage sharp = {0};
    if (cell_size(&liquid->field) <
        WIDE_PIXELS_PER_CELL * view->pixel_angle * glms_vec3_norm(view->eye))
        damage_add(&sharp, all);
    BodyReach reaches[MAX_BODIES];
    for (int i = bodies_reach(bodies, reaches); i--;) {
        Rect near = reaches[i].is_emerged ? near_emerged(liquid, view, reaches[i]) : (Rect){0};
        if (liquid->wide_is_bare)
            near = rect_union(near, near_sunken(liquid, view, reaches[i].shade));
        if (!rect_is_empty(near)) damage_add(&sharp, rect_intersection(in_whole_blocks(near), all));
    }
    return sharp;
}

static Crowd find_crowd(const Liquid *liquid, const ViewBlock *view, const Bodies *bodies) {
    Crowd crowd = bodies_crowd(bodies);
    bool is_clear = liquid->setup->see_through;
    crowd.is_large &= sees_from_above(liquid, view) && !(liquid->sea && is_clear);
    BodyReach reaches[MAX_BODIES];
    for (int i = crowd.is_large ? bodies_reach(bodies, reaches) : 0; i--;)
        crowd.rects[i] =
            rect_union(reaches[i].is_emerged ? near_emerged(liquid, view, reaches[i]) : (Rect){0},
                       is_clear ? near_sunken(liquid, view, reaches[i].shade) : (Rect){0});
    return crowd;
}

Damage liquid_spares(const Liquid *liquid, const ViewBlock *view, const Damage *parts) {
    if (!liquid->coast || !sees_from_above(liquid, view)) return *parts;
    Damage spared = {0};
    for (int i = 0; i < parts->count; i++)
        liquid_add_spared_tiles(liquid, view, parts->rects[i], &spared);
    return spared;
}

void liquid_draw(Liquid *liquid, const ViewBlock *view, const Target *stage, const Target *target,
                 const Bodies *bodies) {
    Damage sharp = find_sharp(liquid, view, bodies);
    liquid->crowd = find_crowd(liquid, view, bodies);
    gl.BindTextureUnit(UNIT_STAGE, stage->texture);
    bool is_high = sees_from_above(liquid, view);
    if (is_high && liquid->setup->is_shaped) {
        liquid_draw_tiles(liquid, view, target, &sharp);
    } else if (!is_high || !liquid_draw_rectangle(liquid, view, target, sharp)) {
        liquid_draw_pass(liquid, PASS_ROUGH, target, liquid_bounds(liquid, view));
    }
}
