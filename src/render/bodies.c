#include "render/bodies.h"

#include "base/hash.h"
#include "base/memory.h"
#include "render/cast.h"
#include "render/layers.h"
#include "render/program.h"

#include <stdlib.h>

enum { OCCLUSION_RADII = 4 }; // as in shaders/shadows.glsl

struct Bodies {
    const Setup *setup;
    BodyLook looks[MAX_BODIES];
    vec3s colors[MAX_BODIES];
    BodyPose poses[MAX_BODIES];
    BodiesBlock block;
    int emerged; // how many of the block's spheres are not wholly under the liquid
    const Solid *emerged_solids[MAX_BODIES];
    int emerged_solid_count;
    float lowest_visible; // of the pool's inside
    GLuint program, front_program, buffer, empty_buffer;
    Solids *solids; // NULL, like the layers, if all are spheres
    Layers *layers;
};

static BodiesBlock no_bodies(void) {
    BodiesBlock block = {0};
    for (int i = 0; i < MAX_BODIES; i++)
        block.spheres[i] = (SphereBlock){.center = {{1e4f, -1e4f, 0}}, .radius = 1e-6f};
    return block;
}

static bool create_passes(Bodies *bodies, const Look *look, Error *error) {
    const Setup *setup = bodies->setup;
    if (setup->solid_count) {
        bodies->solids = solids_create(setup, look);
        if (!(bodies->layers = layers_create(bodies->solids, look, error))) return false;
    }
    if (setup->body_count == setup->solid_count) return true;
    bodies->program = setup_program(setup, &setup->pool_lights, "relay", "sphere", "", error);
    if (!bodies->program || !setup->solid_count || setup->for_truth) return bodies->program;
    bodies->front_program = setup_program(setup, &setup->pool_lights, "relay", "sphere",
                                          "#define BEFORE_SOLIDS", error);
    return bodies->front_program;
}

Bodies *bodies_create(const Setup *setup, const Look *look, Error *error) {
    Bodies *bodies = memory_alloc(1, sizeof *bodies);
    bodies->setup = setup;
    bodies->block = no_bodies();
    for (int i = 0; i < setup->body_count; i++) bodies->looks[i] = cast_look(look, i);
    buffer_fill(&bodies->empty_buffer, &bodies->block, sizeof bodies->block);
    if (create_passes(bodies, look, error)) return bodies;
    bodies_destroy(bodies);
    return NULL;
}

void bodies_destroy(Bodies *bodies) {
    if (!bodies) return;
    layers_destroy(bodies->layers);
    solids_destroy(bodies->solids);
    gl.DeleteBuffers(1, &bodies->buffer);
    gl.DeleteBuffers(1, &bodies->empty_buffer);
    free(bodies);
}

void bodies_update(Bodies *bodies, const Snapshot *snapshot, float waterline) {
    BodiesBlock *block = &bodies->block;
    *block = no_bodies();
    for (int i = 0; i < bodies->setup->body_count; i++) {
        bodies->colors[i] = cast_color(&bodies->looks[i], snapshot->time);
        bodies->poses[i] = cast_pose(snapshot, i);
    }
    // Those that stand out of the liquid come first.
    for (int sunken = 0; sunken <= bodies->setup->see_through; sunken++) {
        for (int i = 0; i < snapshot->body_count; i++) {
            const BodyPose *pose = &snapshot->bodies[i];
            vec3s center = {{pose->position[0], pose->position[1], pose->position[2]}};
            if (pose->present && pose->shape == SHAPE_SPHERE &&
                (center.y + pose->half_size[0] <= waterline) == sunken)
                block->spheres[block->count++] =
                    (SphereBlock){center, pose->half_size[0], bodies->colors[i], 0};
        }
        if (!sunken) bodies->emerged = block->count;
    }
    bodies->lowest_visible = fmaxf(waterline, bodies->setup->layout.floor_y);
    buffer_fill(&bodies->buffer, block, sizeof *block);
    bodies->emerged_solid_count = 0;
    if (!bodies->solids) return;
    solids_update(bodies->solids, snapshot, waterline);
    for (int i = 0; i < bodies->solids->count; i++)
        if (bodies->solids->items[i].is_emerged)
            bodies->emerged_solids[bodies->emerged_solid_count++] = &bodies->solids->items[i];
}

// Those that are not wholly under the liquid.
static int bodies_count(const Bodies *bodies) {
    return bodies->emerged + bodies->emerged_solid_count;
}

void bodies_bind(const Bodies *bodies, bool present) {
    gl.BindBufferBase(GL_UNIFORM_BUFFER, BLOCK_BODIES,
                      present ? bodies->buffer : bodies->empty_buffer);
    if (bodies->solids) solids_bind(bodies->solids, present);
}

// Of the bodies that bodies_count counts; the spheres come first.
static Box bounds_of(const Bodies *bodies, int index) {
    if (index >= bodies->emerged) return bodies->emerged_solids[index - bodies->emerged]->bounds;
    return box_around(bodies->block.spheres[index].center, bodies->block.spheres[index].radius);
}

// Holds the penumbra of what is in the box, down to the height `floor`.
static Box shadow_bounds(Box body, const LampBlock *lamp, float floor) {
    Box light = box_around(lamp->position, lamp->radius);
    if (light.min.y <= body.max.y) return box_around(GLMS_VEC3_ZERO, INFINITY);
    // The longest that a ray from the lamp through the body can go on, as a share of its way there.
    float beyond = fmaxf(body.max.y - floor, 0) / (light.min.y - body.max.y);
    Box end = {glms_vec3_lerp(light.max, body.min, 1 + beyond),
               glms_vec3_lerp(light.min, body.max, 1 + beyond)};
    return box_union(body, end);
}

static BodyReach reach_of(const Bodies *bodies, Box own, float occlusion, bool is_emerged) {
    const Lights *lights = &bodies->setup->pool_lights;
    Box shade = box_grown(own, bodies->setup->moves ? INFINITY : occlusion);
    for (int lamp = 0; is_emerged && lamp < lights->lamp_count; lamp++)
        shade = box_union(shade,
                          shadow_bounds(own, &lights->block.lamps[lamp], bodies->lowest_visible));
    return (BodyReach){own, shade, is_emerged};
}

int bodies_reach(const Bodies *bodies, BodyReach reaches[MAX_BODIES]) {
    int count = 0;
    for (int i = 0; i < bodies->block.count; i++) {
        const SphereBlock *sphere = &bodies->block.spheres[i];
        reaches[count++] = reach_of(bodies, box_around(sphere->center, sphere->radius),
                                    (OCCLUSION_RADII - 1) * sphere->radius, i < bodies->emerged);
    }
    for (int i = 0; bodies->solids && i < bodies->solids->count; i++) {
        const Solid *solid = &bodies->solids->items[i];
        if (solid->is_present)
            reaches[count++] =
                reach_of(bodies, solid->bounds, OCCLUSION_RADII * solid->radius, solid->is_emerged);
    }
    return count;
}

// `reach` goes down to the lowest visible point inside the pool, and `far_reach` to the table.
static void add_shade(const Bodies *bodies, const ViewBlock *view, Box reach, Box far_reach,
                      Damage *shaded) {
    const LayoutBlock *layout = &bodies->setup->layout;
    vec2s pool = layout->pool_half, sheet = layout->sheet_half;
    if (bodies->setup->is_open) return;
    // Shadows then fall where the lamps' first places do not tell.
    if (bodies->setup->moves) {
        damage_add(shaded, projection_rect(view));
        return;
    }
    bool on_liquid = bodies->setup->wet && !bodies->setup->is_shaped &&
                     fmaxf(-reach.min.x, reach.max.x) < pool.x &&
                     fmaxf(-reach.min.z, reach.max.z) < pool.y;
    if (on_liquid) return;
    float top =
        fmaxf(fmaxf(layout->rim_top, layout->ground_top), 2 * layout->brick_top - layout->floor_y);
    Box stage = {{{-sheet.x, layout->floor_y, -sheet.y}}, {{sheet.x, top, sheet.y}}};
    damage_add(shaded, projection_bounds(view, box_intersection(far_reach, stage)));
}

// A solid hides the room's light only inside the pool, where liquid may leave just the walls in
// view.
static void add_occlusion(const Bodies *bodies, const ViewBlock *view, const Solid *solid,
                          Damage *shaded) {
    const Setup *setup = bodies->setup;
    Box near = box_grown(solid->bounds, OCCLUSION_RADII * solid->radius);
    if (!setup->wet || setup->is_shaped || setup->moves) {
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
    const Lights *rigs[] = {&setup->pool_lights, &setup->room_lights};
    for (int i = 0; i < bodies_count(bodies); i++) {
        Box body = bounds_of(bodies, i);
        if (i < bodies->emerged) {
            Box near = box_around(bodies->block.spheres[i].center,
                                  OCCLUSION_RADII * bodies->block.spheres[i].radius);
            add_shade(bodies, view, near, near, shaded);
        } else {
            add_occlusion(bodies, view, bodies->emerged_solids[i - bodies->emerged], shaded);
        }
        for (int rig = 0; rig < COUNT_OF(rigs); rig++)
            for (const LampBlock *lamp = rigs[rig]->block.lamps;
                 lamp < rigs[rig]->block.lamps + rigs[rig]->lamp_count; lamp++)
                add_shade(bodies, view, shadow_bounds(body, lamp, bodies->lowest_visible),
                          shadow_bounds(body, lamp, setup->layout.floor_y), shaded);
    }
}

void bodies_cover(const Bodies *bodies, const ViewBlock *view, Damage *covered) {
    for (int i = 0; i < bodies_count(bodies); i++)
        damage_add(covered, projection_bounds(view, bounds_of(bodies, i)));
}

// The margins hold what the maps of solids' outlines round off.
static Footprint footprint_of(const Bodies *bodies, const ViewBlock *view, Box body, float radius,
                              int shadows) {
    const Setup *setup = bodies->setup;
    const Lights *rigs[] = {&setup->pool_lights, &setup->room_lights};
    Box near = box_grown(body, shadows >> SHADOW_ROOM & 1 ? OCCLUSION_RADII * radius : 0),
        wider = box_grown(body, 0.05f * glms_vec3_distance(body.min, body.max));
    Footprint footprint = {.own = projection_bounds(view, body),
                           .occlusion = projection_bounds(view, near)};
    for (int rig = 0; rig < COUNT_OF(rigs) && shadows >> SHADOW_LAMPS & 1; rig++)
        for (int lamp = 0; lamp < rigs[rig]->lamp_count; lamp++) {
            Box shadow = shadow_bounds(wider, &rigs[rig]->block.lamps[lamp], setup->layout.floor_y);
            shadow = box_intersection(shadow, box_around(GLMS_VEC3_ZERO, 1e4f));
            footprint.shadows = rect_union(footprint.shadows, projection_bounds(view, shadow));
        }
    return footprint;
}

void bodies_footprints(const Bodies *bodies, const ViewBlock *view, Footprint *footprints) {
    for (int i = 0, solids = 0; i < bodies->setup->body_count; i++) {
        const BodyPose *pose = &bodies->poses[i];
        const Solid *solid = pose->shape == SHAPE_SPHERE ? NULL : &bodies->solids->items[solids++];
        footprints[i] = (Footprint){0};
        if (!pose->present) continue;
        footprints[i] =
            solid
                ? footprint_of(bodies, view, solid->bounds, solid->radius, solid->look.shadows)
                : footprint_of(
                      bodies, view,
                      box_around((vec3s){{pose->position[0], pose->position[1], pose->position[2]}},
                                 pose->half_size[0]),
                      pose->half_size[0], ~0);
        const Skin *skin = solid ? solid->model.skin : NULL;
        uint64_t form =
            skin ? hash_bytes(0, skin->vertices, skin->vertex_count * sizeof *skin->vertices) : 0;
        footprints[i].form = hash_bytes(form, pose, sizeof *pose);
        footprints[i].color = bodies->colors[i];
    }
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
    for (int i = 0; i < bodies->emerged_solid_count && !setup->is_shaped && !setup->brick_is_tall;
         i++) {
        const Solid *solid = bodies->emerged_solids[i];
        const BodyPose *pose = &bodies->poses[solid->body];
        bool is_unturned =
            pose->rotation[0] == 0 && pose->rotation[1] == 0 && pose->rotation[2] == 0;
        if (pose->shape == SHAPE_BOX && is_unturned &&
            solid->bounds.max.y > setup->layout.rim_top &&
            top_fills(solid, view, rect_grown(rect, 2)))
            return true;
    }
    return false;
}

// The squared length of a tangent from the eye, which orders any spheres that do not overlap.
static float remoteness(const SphereBlock *sphere, vec3s eye) {
    return glms_vec3_distance2(sphere->center, eye) - sphere->radius * sphere->radius;
}

// From far to near, and only within `part`.
static void draw_spheres(const Bodies *bodies, const ViewBlock *view, const Target *target,
                         GLuint program, Rect part) {
    const BodiesBlock *block = &bodies->block;
    bool drawn[MAX_BODIES] = {0};
    for (int turn = 0; turn < bodies->emerged; turn++) {
        int farthest = -1;
        for (int i = 0; i < bodies->emerged; i++)
            if (!drawn[i] && (farthest < 0 || remoteness(&block->spheres[i], view->eye) >
                                                  remoteness(&block->spheres[farthest], view->eye)))
                farthest = i;
        drawn[farthest] = true;

        Rect pixels = rect_intersection(projection_bounds(view, bounds_of(bodies, farthest)), part);
        if (rect_is_empty(pixels)) continue;
        target_bind(target, pixels);
        gl.BindTextureUnit(UNIT_FRAME, target->texture);
        gl.TextureBarrier();
        gl.UseProgram(program);
        gl.Uniform1i(PROGRAM_OWN_UNIFORM, farthest);
        program_draw_everywhere();
    }
}

void bodies_prepare(const Bodies *bodies, const ViewBlock *view) {
    if (bodies->layers) layers_prepare(bodies->layers, view);
}

// Solids go over the spheres, which are then drawn again wherever they stand in front. So each soft
// edge is laid over what is truly behind it.
static void find_shades(const Bodies *bodies, const ViewBlock *view, Shade *shades) {
    enum { SOFTEST = 4 }; // pixels by which the least penumbra passes a shadow
    Rect all = projection_rect(view);
    for (int i = 0; i < bodies->solids->count; i++) {
        const Solid *solid = &bodies->solids->items[i];
        Footprint print =
            footprint_of(bodies, view, solid->bounds, solid->radius, solid->look.shadows);
        // In a pool that moves, the lamps' first places do not tell where shadows fall.
        shades[i].by_kind[SHADOW_LAMPS] =
            bodies->setup->moves ? all : rect_grown(print.shadows, SOFTEST);
        shades[i].by_kind[SHADOW_ROOM] = print.occlusion;
    }
}

void bodies_draw(const Bodies *bodies, const ViewBlock *view, const Target *target, Rect part) {
    draw_spheres(bodies, view, target, bodies->program, part);
    if (!bodies->layers) return;
    Shade shades[MAX_BODIES];
    find_shades(bodies, view, shades);
    Damage drawn = layers_draw(bodies->layers, view, target, part, shades);
    for (int i = 0; i < drawn.count; i++)
        draw_spheres(bodies, view, target, bodies->front_program, drawn.rects[i]);
}
