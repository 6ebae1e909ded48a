// Where the bodies and their shadows can fall, so that no more is drawn than they change.
#include "base/hash.h"
#include "render/bodies_parts.h"

// As in shaders/shadows.glsl and shaders/uniforms.glsl.
enum { OCCLUSION_RADII = 4, FEW_SPHERES = 4, FEW_SOLIDS = 3 };
enum { SOFTEST = 4 }; // pixels by which the least penumbra passes a shadow

// A body that can be seen.
typedef struct {
    Box own, occluded; // the second holds all from which it hides some of the room
    int shadows;       // a bit for each kind that it casts
    bool is_solid, is_emerged;
} Shown;

static Shown shown_of_sphere(vec3s center, float radius, bool is_emerged) {
    return (Shown){box_around(center, radius), box_around(center, OCCLUSION_RADII * radius), ~0,
                   false, is_emerged};
}

static Shown shown_of_solid(const Solid *solid) {
    return (Shown){solid->bounds, box_grown(solid->bounds, OCCLUSION_RADII * solid->radius),
                   solid->look.shadows, true, solid->is_emerged};
}

// Returns how many.
static int list_shown(const Bodies *bodies, Shown shown[MAX_BODIES]) {
    int count = 0;
    for (int i = 0; i < bodies->block.count; i++) {
        const SphereBlock *sphere = &bodies->block.spheres[i];
        shown[count++] = shown_of_sphere(sphere->center, sphere->radius, i < bodies->emerged);
    }
    for (int i = 0; bodies->solids && i < bodies->solids->count; i++)
        if (bodies->solids->items[i].is_present)
            shown[count++] = shown_of_solid(&bodies->solids->items[i]);
    return count;
}

// Holds the penumbra of what is in the box, between two heights.
static Box shadow_between(Box body, const LampBlock *lamp, float low, float high) {
    Box light = box_around(lamp->position, lamp->radius),
        shadow = box_around(GLMS_VEC3_ZERO, -INFINITY);
    if (light.min.y <= body.max.y) return box_around(GLMS_VEC3_ZERO, INFINITY);
    // The least and the most that a ray from the lamp goes on past the body, as shares of its way
    // there.
    const float beyond[] = {fmaxf(body.min.y - high, 0) / (light.max.y - body.min.y),
                            fmaxf(body.max.y - low, 0) / (light.min.y - body.max.y)};
    for (int i = 0; i < 2; i++)
        shadow = box_union(shadow, (Box){glms_vec3_lerp(light.max, body.min, 1 + beyond[i]),
                                         glms_vec3_lerp(light.min, body.max, 1 + beyond[i])});
    return shadow;
}

static Box shadow_bounds(Box body, const LampBlock *lamp, float floor) {
    return shadow_between(body, lamp, floor, body.max.y);
}

int bodies_reach(const Bodies *bodies, float highest, BodyReach reaches[MAX_BODIES]) {
    const Setup *setup = bodies->setup;
    Shown shown[MAX_BODIES];
    int count = list_shown(bodies, shown);
    for (int i = 0; i < count; i++) {
        Box shade = shown[i].occluded;
        if (shade.min.y > highest) shade = box_around(GLMS_VEC3_ZERO, -INFINITY);
        for (int lamp = 0; shown[i].is_emerged && lamp < setup->pool_lights.lamp_count; lamp++)
            shade = box_union(shade, shadow_between(shown[i].own, setup_lamp(setup, lamp),
                                                    bodies->lowest_visible, highest));
        reaches[i] = (BodyReach){shown[i].own, shade, shown[i].is_emerged, shown[i].is_solid};
    }
    return count;
}

// Holds all that a shadow can fall on, wherever the pool has moved to.
static Box stage_box(const Setup *setup) {
    const LayoutBlock *layout = &setup->layout;
    return box_union(layout_pool_box(layout),
                     box_moved(layout_table_box(layout), layout->room_to_pool));
}

// `reach` goes down to the lowest visible point inside the pool, and `far_reach` to the table.
static void add_shade(const Bodies *bodies, const ViewBlock *view, Box reach, Box far_reach,
                      Damage *shaded) {
    vec2s pool = bodies->setup->layout.pool_half;
    if (bodies->setup->is_open) return;
    bool on_liquid = bodies->setup->wet && !bodies->setup->is_shaped &&
                     fmaxf(-reach.min.x, reach.max.x) < pool.x &&
                     fmaxf(-reach.min.z, reach.max.z) < pool.y;
    if (on_liquid) return;
    damage_add(shaded,
               projection_bounds(view, box_intersection(far_reach, stage_box(bodies->setup))));
}

// Solids darken only the pool's inside, of which liquid may leave just the walls in view.
static void add_occlusion(const Bodies *bodies, const ViewBlock *view, const Shown *body,
                          Damage *shaded) {
    const Setup *setup = bodies->setup;
    Box near = body->occluded;
    if (!body->is_solid || !setup->wet || setup->is_shaped) {
        add_shade(bodies, view, near, near, shaded);
        return;
    }
    vec2s half = setup->layout.pool_half;
    for (int side = 0; side < 4; side++) {
        Box wall = {{{-half.x, bodies->lowest_visible, -half.y}},
                    {{half.x, setup->layout.rim_top, half.y}}};
        wall.min.raw[side & 2] = wall.max.raw[side & 2] =
            half.raw[side / 2] * (side % 2 ? 1.f : -1.f);
        damage_add(shaded, projection_bounds(view, box_intersection(near, wall)));
    }
}

void bodies_shade(const Bodies *bodies, const ViewBlock *view, Damage *shaded) {
    const Setup *setup = bodies->setup;
    Shown shown[MAX_BODIES];
    for (int i = 0, count = list_shown(bodies, shown); i < count; i++) {
        if (!shown[i].is_emerged) continue;
        add_occlusion(bodies, view, &shown[i], shaded);
        for (int index = 0; index < setup_lamp_count(setup); index++) {
            const LampBlock *lamp = setup_lamp(setup, index);
            add_shade(bodies, view, shadow_bounds(shown[i].own, lamp, bodies->lowest_visible),
                      shadow_bounds(shown[i].own, lamp, stage_box(setup).min.y), shaded);
        }
    }
}

void bodies_cover(const Bodies *bodies, const ViewBlock *view, Damage *covered) {
    Shown shown[MAX_BODIES];
    for (int i = 0, count = list_shown(bodies, shown); i < count; i++)
        if (shown[i].is_emerged) damage_add(covered, projection_bounds(view, shown[i].own));
}

// With what the maps of solids' outlines round off.
static Box with_margin(Box body) {
    return box_grown(body, 0.05f * glms_vec3_distance(body.min, body.max));
}

static Footprint footprint_of(const Setup *setup, const ViewBlock *view, Shown body) {
    Footprint print = {.own = projection_bounds(view, body.own)};
    print.occlusion =
        body.shadows >> SHADOW_ROOM & 1 ? projection_bounds(view, body.occluded) : print.own;
    for (int lamp = 0; body.shadows >> SHADOW_LAMPS & 1 && lamp < setup_lamp_count(setup); lamp++) {
        Box shadow =
            shadow_bounds(with_margin(body.own), setup_lamp(setup, lamp), stage_box(setup).min.y);
        shadow = box_intersection(shadow, box_around(GLMS_VEC3_ZERO, 1e4f));
        print.shadows = rect_union(print.shadows, projection_bounds(view, shadow));
    }
    return print;
}

void bodies_footprints(const Bodies *bodies, const ViewBlock *view, Footprint *footprints) {
    for (int i = 0, solids = 0; i < bodies->setup->body_count; i++) {
        const BodyPose *pose = &bodies->poses[i];
        const Solid *solid = pose->shape == SHAPE_SPHERE ? NULL : &bodies->solids->items[solids++];
        footprints[i] = (Footprint){0};
        if (!pose->present) continue;
        footprints[i] = footprint_of(
            bodies->setup, view,
            solid ? shown_of_solid(solid)
                  : shown_of_sphere(vec3_of(pose->position), pose->half_size[0], true));
        const Skin *skin = solid ? solid->model.skin : NULL;
        uint64_t form =
            skin ? hash_bytes(0, skin->vertices, skin->vertex_count * sizeof *skin->vertices) : 0;
        footprints[i].form = hash_bytes(form, pose, sizeof *pose);
        footprints[i].color = bodies->colors[i];
    }
}

Crowd bodies_crowd(const Bodies *bodies) {
    const Setup *setup = bodies->setup;
    return (Crowd){.is_large =
                       !setup->for_truth && (setup->body_count - setup->solid_count > FEW_SPHERES ||
                                             setup->solid_count > FEW_SOLIDS),
                   .count = bodies->block.count + __builtin_popcountll(bodies->block.solids),
                   .block = &bodies->block,
                   .buffer = bodies->buffer,
                   .spare_buffer = bodies->spare_buffer};
}

Crowd bodies_crowd_in_view(const Bodies *bodies, const ViewBlock *view) {
    Crowd crowd = bodies_crowd(bodies);
    Shown shown[MAX_BODIES];
    for (int i = crowd.is_large ? list_shown(bodies, shown) : 0; i--;) {
        Footprint print = footprint_of(bodies->setup, view, shown[i]);
        crowd.rects[i] = rect_grown(rect_union(print.occlusion, print.shadows), SOFTEST);
    }
    return crowd;
}

// Refraction brings a ray nearer to the upright, and waves turn it aside.
static Box entries_past(Box body, const LampBlock *lamp, Box surface, float steepest) {
    Box light = box_around(lamp->position, lamp->radius), entries = body;
    if (light.min.y <= fmaxf(body.max.y, surface.max.y)) return surface;
    float beyond = fmaxf(body.max.y - surface.min.y, 0) / (light.min.y - body.max.y),
          depth = fmaxf(surface.max.y - body.min.y, 0), before = depth / (light.min.y - body.min.y);
    entries = box_union(entries, (Box){glms_vec3_lerp(body.min, light.max, -beyond),
                                       glms_vec3_lerp(body.max, light.min, -beyond)});
    entries = box_union(entries, (Box){glms_vec3_lerp(body.min, light.min, before),
                                       glms_vec3_lerp(body.max, light.max, before)});
    return box_intersection(box_grown(entries, depth * fminf(steepest / 2, 1.2f)), surface);
}

Crowd bodies_crowd_under_lamp(const Bodies *bodies, int lamp, Box surface, float steepest,
                              const int cells[2]) {
    Crowd crowd = bodies_crowd(bodies);
    Shown shown[MAX_BODIES];
    vec3s scale = {{(float)cells[0] / (surface.max.x - surface.min.x), 0,
                    (float)cells[1] / (surface.max.z - surface.min.z)}};
    for (int i = crowd.is_large ? list_shown(bodies, shown) : 0; i--;) {
        Box box = entries_past(with_margin(shown[i].own), setup_lamp(bodies->setup, lamp), surface,
                               steepest);
        vec3s from = glms_vec3_mul(glms_vec3_sub(box.min, surface.min), scale),
              size = glms_vec3_mul(glms_vec3_sub(box.max, box.min), scale);
        if (size.x >= 0 && size.z >= 0)
            crowd.rects[i] = rect_grown(
                (Rect){(int)from.x, (int)from.z, (int)size.x + 2, (int)size.z + 2}, SOFTEST);
    }
    return crowd;
}

// Whether the pixels all show the level top of a box, or what lies over that.
static bool top_fills(const Solid *solid, const ViewBlock *view, Rect rect) {
    Box box = solid->bounds;
    bool fills = view->eye.y > box.max.y;
    for (int i = 0; fills && i < 4; i++) {
        vec3s ray = projection_ray(view, (float)(rect.x + (i & 1) * rect.width),
                                   (float)(rect.y + (i >> 1) * rect.height));
        vec3s point = glms_vec3_muladds(ray, (box.max.y - view->eye.y) / ray.y, view->eye);
        fills = ray.y < 0 && point.x > box.min.x && point.x < box.max.x && point.z > box.min.z &&
                point.z < box.max.z;
    }
    return fills;
}

bool bodies_hide_stage(const Bodies *bodies, const ViewBlock *view, Rect rect) {
    const Setup *setup = bodies->setup;
    for (int i = 0; i < setup->solid_count && !setup->is_shaped && !setup->brick_is_tall; i++) {
        const Solid *solid = &bodies->solids->items[i];
        const BodyPose *pose = &bodies->poses[solid->body];
        bool is_unturned =
            pose->rotation[0] == 0 && pose->rotation[1] == 0 && pose->rotation[2] == 0;
        if (solid->is_emerged && pose->shape == SHAPE_BOX && is_unturned &&
            solid->bounds.max.y > setup->layout.rim_top &&
            top_fills(solid, view, rect_grown(rect, 2)))
            return true;
    }
    return false;
}
