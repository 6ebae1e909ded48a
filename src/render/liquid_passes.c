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

// The part of the plane y = 0 that lies behind the box's level section at height y. Rectangles on
// that plane are kept as flat boxes.
static Box behind(vec3s eye, Box box, float y) {
    float stretch = eye.y / (eye.y - y);
    Box flat = {glms_vec3_lerp(eye, box.min, stretch), glms_vec3_lerp(eye, box.max, stretch)};
    flat.min.y = flat.max.y = 0;
    return flat;
}

static Box widened(Box flat, vec3s step) {
    return (Box){glms_vec3_sub(flat.min, step), glms_vec3_add(flat.max, step)};
}

static vec4s corner_of(const ViewBlock *view, Box flat, int corner) {
    return projection_clip(view, (vec3s){{corner & 1 ? flat.max.x : flat.min.x, 0,
                                          corner & 2 ? flat.max.z : flat.min.z}});
}

static void draw_flat(const ViewBlock *view, Box flat) {
    if (box_is_empty(flat)) return;
    vec4s corners[4];
    for (int i = 0; i < 4; i++) corners[i] = corner_of(view, flat, i);
    program_draw_quad((const float *)corners);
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

bool liquid_next_rough(const Liquid *liquid, vec3s eye, int *tile, Box *flat) {
    const LiquidBlock *block = &liquid->block;
    const Surface *surface = liquid->sea ? sea_wake(liquid->sea) : liquid->surface;
    Box rough;
    do {
        if (!surface_next_rough(surface, eye, block->wake_center, 8 * block->tolerance, tile,
                                &rough))
            return false;
    } while (liquid->coast && !coast_has(liquid->coast, rough, CELL_WET));
    *flat = box_union(behind(eye, rough, rough.min.y), behind(eye, rough, rough.max.y));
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

// Rectangles on the plane y = 0. Rays through `open` surely meet liquid that nothing hides, rays
// outside `reach` surely do not, and blocks that start within `reach` end within `spill`.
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
    Box low = behind(eye, all, shore.lowest), high = behind(eye, all, shore.highest);
    Box opening = behind(eye, all, layout->rim_top);
    Box over_rim = box_union(opening, behind(eye, all, fmaxf(layout->rim_top, shore.highest)));
    regions->open =
        widened(box_intersection(box_intersection(low, high), opening), glms_vec3_negate(margin));
    regions->reach =
        widened(widened(box_intersection(box_union(low, high), over_rim), margin), block);
    regions->spill = widened(regions->reach, block);
    return !box_is_empty(regions->open);
}

Rect liquid_use_blocks(const Liquid *liquid, Blocks *blocks, const Target *target, Rect rect) {
    gl.UseProgram(liquid->programs[blocks->width == WIDE_BLOCK ? PASS_WIDE : PASS_NARROW]);
    return blocks_bind(blocks, target, rect);
}

// Of the blocks in a row of the picture, those whose middles see the flat box.
static Rect row_within(const ViewBlock *view, Box flat, Rect row, int block_width) {
    vec3s ray = projection_ray(view, 0, (float)row.y + 1);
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
    int first = (int)lroundf(from / (float)block_width) * block_width,
        end = (int)lroundf(to / (float)block_width) * block_width;
    return rect_intersection((Rect){first, row.y, end - first, row.height}, row);
}

static void draw_flat_blocks(const Liquid *liquid, Blocks *blocks, const ViewBlock *view,
                             const Target *target, Box flat, Rect bounds) {
    Rect all = liquid_use_blocks(liquid, blocks, target, bounds);
    // An odd size makes the blocks reach past the picture.
    ViewBlock squeezed = *view;
    vec2s share = {{view->width / (float)(blocks->width * all.width),
                    view->height / (float)(BLOCK_HEIGHT * all.height)}};
    mat4s squeeze = {.raw = {{share.x}, {0, share.y}, {0, 0, 1}, {share.x - 1, share.y - 1, 0, 1}}};
    squeezed.to_clip = glms_mat4_mul(squeeze, view->to_clip);
    for (CrowdTile tile = {.within = bounds, .side = CROWD_TILE};
         crowd_next(&liquid->crowd, &tile);) {
        liquid_use_blocks(liquid, blocks, target, tile.rect);
        draw_flat(&squeezed, flat);
    }
    blocks_collect(blocks, bounds);
    for (int y = bounds.y; y < bounds.y + bounds.height; y += BLOCK_HEIGHT) {
        Rect row = rect_intersection((Rect){bounds.x, y, bounds.width, BLOCK_HEIGHT}, bounds);
        blocks_put(blocks, target, row_within(view, flat, row, blocks->width));
    }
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
    return rect_union(projection_bounds(view, widened(image, (vec3s){{stray, 0, stray}})),
                      projection_bounds(view, body.shade));
}

// Refraction lifts what is under the liquid, at most to the surface.
static Rect near_sunken(const Liquid *liquid, const ViewBlock *view, Box shade) {
    if (isinf(shade.max.y)) return liquid_bounds(liquid, view);
    shade.min.y = fmaxf(shade.min.y, liquid->setup->layout.floor_y);
    shade.max.y = liquid->block.highest;
    if (box_is_empty(shade)) return (Rect){0};
    float stray = refraction_stray(liquid, shade);
    return projection_bounds(view, widened(shade, (vec3s){{stray, 0, stray}}));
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

// `sharp` gets narrow blocks, and the rest wide ones.
static bool draw_rectangle(Liquid *liquid, const ViewBlock *view, const Target *target,
                           Damage sharp) {
    Regions regions;
    if (!find_regions(liquid, view, &regions)) return false;
    Rect all = liquid_bounds(liquid, view);
    double sharp_pixels = 0;
    for (int i = 0; i < sharp.count; i++)
        sharp_pixels += (double)sharp.rects[i].width * sharp.rects[i].height;
    if (3 * sharp_pixels > (double)all.width * all.height)
        sharp = (Damage){1, {all}};
    else
        draw_flat_blocks(liquid, &liquid->wide, view, target, regions.reach, all);
    for (int i = 0; i < sharp.count; i++)
        draw_flat_blocks(liquid, &liquid->narrow, view, target, regions.reach, sharp.rects[i]);
    liquid_use_pass(liquid, PASS_SHORE, target, all);
    draw_ring(view, regions.open, regions.spill);
    liquid_draw_rough_tiles(liquid, view, target);
    return true;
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
    } else if (!is_high || !draw_rectangle(liquid, view, target, sharp)) {
        liquid_draw_pass(liquid, PASS_ROUGH, target, liquid_bounds(liquid, view));
    }
}
