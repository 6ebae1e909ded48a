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

// As box_behind, for every height of the box.
static Box behind_all(vec3s eye, Box box) {
    return box_union(box_behind(eye, box, box.min.y), box_behind(eye, box, box.max.y));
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
    *flat = behind_all(eye, rough);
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

// Whether some of the pool is seen so flat that a mirror image could be anywhere. Asking the pool
// and not each body keeps the answer from flickering as they bob.
static bool is_seen_flat(const Liquid *liquid, const ViewBlock *view) {
    vec2s half = liquid->setup->layout.pool_half;
    float run = hypotf(fabsf(view->eye.x) + half.x, fabsf(view->eye.z) + half.y);
    return !liquid->sea && atan2f(run, view->eye.y) > MOST_SLANT - MOST_TURN / 2;
}

// The pixels that may show a body's mirror image. A steep wave far from it could mirror a speck of
// it too, but only in a metal is that bright enough to see.
static Rect near_image(const Liquid *liquid, const ViewBlock *view, Box body) {
    const LiquidBlock *block = &liquid->block;
    Box image = body;
    image.min.y = 2 * block->lowest - body.max.y;
    image.max.y = fminf(2 * block->highest - body.min.y, block->highest);
    vec3s way = glms_vec3_sub(glms_vec3_center(image.min, image.max), view->eye);
    float angle = atan2f(hypotf(way.x, way.z), -way.y);
    float turned = angle + fminf(2 * block->steepest, MOST_TURN) + 4 * block->roughness + 0.03f;
    turned = fminf(turned, MOST_SLANT);
    if (liquid->is_metal || is_seen_flat(liquid, view) || turned < angle + 0.1f * MOST_TURN)
        return liquid_bounds(liquid, view);
    float stray = (body.max.y - block->lowest) * (tanf(turned) - tanf(angle));
    return projection_bounds(view, box_widened(image, (vec3s){{stray, 0, stray}}));
}

// Those that may show what the box holds, from the height `lowest` up to the surface. Refraction
// lifts what is under the liquid, at most that far.
static Rect near_box(const Liquid *liquid, const ViewBlock *view, Box box, float lowest) {
    if (box_is_empty(box)) return (Rect){0};
    if (isinf(box.max.y)) return liquid_bounds(liquid, view);
    box.min.y = lowest;
    box.max.y = liquid->block.highest;
    if (box_is_empty(box)) return (Rect){0};
    float stray = lowest < liquid->block.lowest ? refraction_stray(liquid, box) : 0;
    return projection_bounds(view, box_widened(box, (vec3s){{stray, 0, stray}}));
}

// Those that may show a body through the surface. A level one lifts it by a share of its depth that
// grows with the ray's slant.
static Rect near_sunken(const Liquid *liquid, const ViewBlock *view, Box body) {
    const LiquidBlock *block = &liquid->block;
    float depth = block->highest - body.min.y, index = liquid->bending_index;
    if (depth <= 0) return (Rect){0};
    vec3s far =
        glms_vec3_maxv(glms_vec3_sub(view->eye, body.min), glms_vec3_sub(body.max, view->eye));
    far.y = view->eye.y - block->highest;
    float cosine = glms_vec3_normalize(far).y, inner = sqrtf(index * index - 1 + cosine * cosine);
    body.min.y = block->lowest + (body.min.y - block->lowest) / index;
    body.max.y = block->highest - fmaxf(block->highest - body.max.y, 0) * cosine / inner;
    Box entries = behind_all(view->eye, body);
    // How far a unit of slope moves a ray at this depth. Only waves within that reach count.
    float sway = depth * (1 - cosine / inner) * index * index / (inner * inner), stray = depth;
    for (int pass = 0; pass < 2; pass++) {
        float squared = surface_extremes(liquid->surface, box_grown(entries, stray)).slope_squared;
        stray = fminf(stray, sway * (sqrtf(squared) + 8 * block->roughness));
    }
    return projection_bounds(view, box_widened(body, (vec3s){{stray, 0, stray}}));
}

// Where a body changes the liquid's picture. Each may be empty.
typedef struct {
    Rect image, shade; // on the surface
    Rect sunken, sunken_shade;
} Marks;

static Marks marks_of(const Liquid *liquid, const ViewBlock *view, BodyReach body) {
    Marks marks = {0};
    if (body.is_emerged) {
        marks.image = near_image(liquid, view, body.own);
        marks.shade = near_box(liquid, view, body.shade, liquid->block.lowest);
    }
    if (liquid->setup->see_through && !liquid->sea) {
        float floor = liquid->setup->layout.floor_y;
        marks.sunken = near_sunken(liquid, view, body.own);
        marks.sunken_shade = near_box(liquid, view, body.shade, fmaxf(body.shade.min.y, floor));
    }
    return marks;
}

static void add_blocks(Damage *sharp, Rect rect, Rect all) {
    if (!rect_is_empty(rect)) damage_add(sharp, rect_intersection(in_whole_blocks(rect), all));
}

// Where edges may be too sharp for wide blocks.
static Damage find_sharp(const Liquid *liquid, const ViewBlock *view, const Bodies *bodies) {
    Rect all = liquid_bounds(liquid, view);
    Damage sharp = {0};
    if (cell_size(&liquid->field) <
        WIDE_PIXELS_PER_CELL * view->pixel_angle * glms_vec3_norm(view->eye))
        damage_add(&sharp, all);
    BodyReach reaches[MAX_BODIES];
    for (int i = bodies_reach(bodies, liquid->block.highest, reaches); i--;) {
        Marks marks = marks_of(liquid, view, reaches[i]);
        add_blocks(&sharp, marks.image, all);
        add_blocks(&sharp, marks.shade, all);
        if (liquid->wide_is_bare) add_blocks(&sharp, marks.sunken_shade, all);
        if (liquid->wide_lacks_spheres && !reaches[i].is_solid)
            add_blocks(&sharp, marks.sunken, all);
    }
    return sharp;
}

static Crowd find_crowd(const Liquid *liquid, const ViewBlock *view, const Bodies *bodies) {
    Crowd crowd = bodies_crowd(bodies);
    crowd.is_large &= sees_from_above(liquid, view) && !(liquid->sea && liquid->setup->see_through);
    BodyReach reaches[MAX_BODIES];
    for (int i = crowd.is_large ? bodies_reach(bodies, liquid->block.highest, reaches) : 0; i--;) {
        Marks marks = marks_of(liquid, view, reaches[i]);
        crowd.rects[i] = rect_union(rect_union(marks.image, marks.shade), marks.sunken_shade);
    }
    return crowd;
}

Rect liquid_hides(const Liquid *liquid, const ViewBlock *view) {
    bool is_plain = !liquid->setup->is_shaped && sees_from_above(liquid, view);
    return is_plain ? liquid_rectangle_within(liquid, view) : (Rect){0};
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
    liquid->crowd = find_crowd(liquid, view, bodies);
    gl.BindTextureUnit(UNIT_STAGE, stage->texture);
    if (sees_from_above(liquid, view)) {
        Damage sharp = find_sharp(liquid, view, bodies);
        if (liquid->setup->is_shaped) {
            liquid_draw_tiles(liquid, view, target, &sharp);
            return;
        }
        if (liquid_draw_rectangle(liquid, view, target, &sharp)) return;
    }
    liquid_draw_pass(liquid, PASS_ROUGH, target, liquid_bounds(liquid, view));
}
