#include "base/memory.h"
#include "render/bodies_parts.h"
#include "render/cast.h"
#include "render/program.h"

#include <stdlib.h>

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
    bodies->block = crowd_empty_block();
    for (int i = 0; i < setup->body_count; i++) bodies->looks[i] = cast_look(look, i);
    buffer_fill(&bodies->empty_buffer, &bodies->block, sizeof bodies->block);
    gl.CreateBuffers(1, &bodies->spare_buffer);
    if (create_passes(bodies, look, error)) return bodies;
    bodies_destroy(bodies);
    return NULL;
}

void bodies_destroy(Bodies *bodies) {
    if (!bodies) return;
    layers_destroy(bodies->layers);
    solids_destroy(bodies->solids);
    gl.DeleteBuffers(1, &bodies->buffer);
    gl.DeleteBuffers(1, &bodies->spare_buffer);
    gl.DeleteBuffers(1, &bodies->empty_buffer);
    free(bodies);
}

void bodies_update(Bodies *bodies, const Snapshot *snapshot, float waterline) {
    BodiesBlock *block = &bodies->block;
    *block = crowd_empty_block();
    for (int i = 0; i < bodies->setup->body_count; i++) {
        bodies->colors[i] = cast_color(&bodies->looks[i], snapshot->time);
        bodies->poses[i] = cast_pose(snapshot, i);
    }
    // Those that stand out of the liquid come first.
    for (int sunken = 0; sunken <= bodies->setup->see_through; sunken++) {
        for (int i = 0; i < snapshot->body_count; i++) {
            const BodyPose *pose = &snapshot->bodies[i];
            vec3s center = vec3_of(pose->position);
            if (pose->present && pose->shape == SHAPE_SPHERE &&
                (center.y + pose->half_size[0] <= waterline) == sunken)
                block->spheres[block->count++] =
                    (SphereBlock){center, pose->half_size[0], bodies->colors[i], 0};
        }
        if (!sunken) bodies->emerged = block->count;
    }
    bodies->lowest_visible = fmaxf(waterline, bodies->setup->layout.floor_y);
    if (bodies->solids) solids_update(bodies->solids, snapshot, waterline);
    for (int i = 0; bodies->solids && i < bodies->solids->count; i++)
        block->solids |= (uint64_t)bodies->solids->items[i].is_present << i;
    buffer_fill(&bodies->buffer, block, sizeof *block);
}

void bodies_bind(const Bodies *bodies, bool present) {
    gl.BindBufferBase(GL_UNIFORM_BUFFER, BLOCK_BODIES,
                      present ? bodies->buffer : bodies->empty_buffer);
    if (bodies->solids) solids_bind(bodies->solids, present);
}

// The squared length of a tangent from the eye, which orders any spheres that do not overlap.
static float remoteness(const SphereBlock *sphere, vec3s eye) {
    return glms_vec3_distance2(sphere->center, eye) - sphere->radius * sphere->radius;
}

// From far to near, and only within `part`.
static void draw_spheres(const Bodies *bodies, const Crowd *crowd, const ViewBlock *view,
                         const Target *target, GLuint program, Rect part) {
    const BodiesBlock *block = &bodies->block;
    bool drawn[MAX_BODIES] = {0};
    for (int turn = 0; turn < bodies->emerged; turn++) {
        int farthest = -1;
        for (int i = 0; i < bodies->emerged; i++)
            if (!drawn[i] && (farthest < 0 || remoteness(&block->spheres[i], view->eye) >
                                                  remoteness(&block->spheres[farthest], view->eye)))
                farthest = i;
        drawn[farthest] = true;

        Rect pixels = rect_intersection(
            projection_bounds(view, sphere_bounds(&block->spheres[farthest])), part);
        for (CrowdTile tile = {.within = pixels, .side = CROWD_TILE}; crowd_next(crowd, &tile);) {
            target_bind(target, tile.rect);
            gl.BindTextureUnit(UNIT_FRAME, target->texture);
            gl.TextureBarrier();
            gl.UseProgram(program);
            gl.Uniform1i(PROGRAM_OWN_UNIFORM, crowd_sphere_index(&tile, farthest));
            program_draw_everywhere();
        }
    }
}

void bodies_prepare(const Bodies *bodies, const ViewBlock *view) {
    if (bodies->layers) layers_prepare(bodies->layers, view);
}

// Solids go over the spheres, which are then drawn again wherever they stand in front. So each soft
// edge is laid over what is truly behind it.
void bodies_draw(const Bodies *bodies, const ViewBlock *view, const Target *target, Rect part) {
    Crowd crowd = bodies_crowd_in_view(bodies, view);
    draw_spheres(bodies, &crowd, view, target, bodies->program, part);
    if (!bodies->layers) return;
    Damage drawn = layers_draw(bodies->layers, &crowd, view, target, part);
    for (int i = 0; i < drawn.count; i++)
        draw_spheres(bodies, &crowd, view, target, bodies->front_program, drawn.rects[i]);
}
