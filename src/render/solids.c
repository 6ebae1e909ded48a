#include "render/solids.h"

#include "base/memory.h"
#include "render/cast.h"
#include "render/silhouette.h"

#include <assert.h>
#include <stdlib.h>

enum { MAX_SILHOUETTES = 1024 }; // which fill a uniform block of 64 KB

static const SolidBlock absent = {.planes = {{{1, 0, 0, 1e4f}}, {{0, 1, 0, 1e4f}}, {{0, 0, 1, 0}}},
                                  .squash = 1};

bool solids_check(const Look *look, int count, bool has_liquid, Error *error) {
    bool has_overhead = look->lighting.affects == AFFECTS_ROOM;
    int lamps = look->lighting.lamp_count, over_pool = has_overhead ? 1 : lamps;
    int sunken = has_liquid && texture_is_clear(&look->texture) ? over_pool : 0;
    int shadows = count * (lamps + has_overhead + sunken);
    return shadows <= MAX_SILHOUETTES || error_at_key(error, "objects",
                                                      "%d boxes, meshes and soft bodies would cast "
                                                      "%d shadows, and the limit is %d; use fewer "
                                                      "of them or fewer lamps",
                                                      count, shadows, MAX_SILHOUETTES);
}

Solids *solids_create(const Setup *setup, const Look *look) {
    int count = setup->solid_count, lamps = setup->for_truth ? 0 : setup_lamp_count(setup);
    int sunken_lamps = setup->see_through && lamps ? setup->pool_lights.lamp_count : 0;
    assert(count * (lamps + sunken_lamps) <= MAX_SILHOUETTES);
    Solids *solids = memory_alloc(1, sizeof *solids);
    solids->setup = setup;
    solids->count = count;
    solids->lamp_index = (float)look->texture.index;
    solids->index = look->texture.cues.refraction ? solids->lamp_index : 1;
    solids->lamp_count = lamps;
    solids->sunken_lamps = sunken_lamps;
    for (int body = 0, i = 0; body < setup->body_count; body++) {
        if (!(setup->solid_bodies >> body & 1)) continue;
        solids->items[i] = (Solid){.body = body, .look = cast_look(look, body)};
        solids->blocks[i++] = absent;
    }
    buffer_fill(&solids->empty_buffer, solids->blocks, count * sizeof(SolidBlock));
    if (lamps)
        solids->silhouettes = texture_create(GL_R32F, count * SILHOUETTE_SIDE,
                                             (lamps + sunken_lamps) * SILHOUETTE_SIDE, false);
    return solids;
}

void solids_destroy(Solids *solids) {
    if (!solids) return;
    for (int i = 0; i < solids->count; i++) model_destroy(&solids->items[i].model);
    gl.DeleteBuffers(1, &solids->buffer);
    gl.DeleteBuffers(1, &solids->empty_buffer);
    gl.DeleteBuffers(1, &solids->silhouette_buffer);
    gl.DeleteTextures(1, &solids->silhouettes);
    free(solids);
}

static Box bounds_of(const Solid *solid) {
    Box bounds = {GLMS_VEC3_ZERO, GLMS_VEC3_ZERO};
    for (int i = 0; i < solid->model.skin->vertex_count; i++) {
        Box point =
            box_around(glms_mat4_mulv3(solid->placement, model_vertex(&solid->model, i), 1), 0);
        bounds = i ? box_union(bounds, point) : point;
    }
    return bounds;
}

static SolidBlock block_of(const Solid *solid) {
    const Model *model = &solid->model;
    vec3s middle = glms_vec3_center(model->bounds.min, model->bounds.max);
    mat4s to_box = glms_mat4_transpose(glms_mat4_inv(glms_translate(solid->placement, middle)));
    vec3s half = glms_vec3_sub(model->bounds.max, middle);
    float fill = cbrtf(model->fill);
    // The ball that stands for it in the room's light is as thick as its two shorter sides.
    float radius = fill * sqrtf(half.x * half.y * half.z / glms_vec3_max(half));
    return (SolidBlock){
        .planes = {to_box.col[0], to_box.col[1], to_box.col[2]},
        .half = half,
        .squash = 1,
        .core = glms_vec3_maxv(glms_vec3_subs(glms_vec3_scale(half, fill), radius), GLMS_VEC3_ZERO),
        .radius = 1.2f * radius,
        .color = solid->color,
        .hollowness = 1 - fill};
}

// The mean height of the liquid in the cell that holds a place.
static float level_at(const Snapshot *snapshot, vec3s place) {
    float level = snapshot->field_count || snapshot->particles.capacity ? 0 : -1e9f;
    for (int i = snapshot->field_count - 1; i >= 0; i--) {
        const HeightField *field = &snapshot->fields[i];
        int cell[2];
        bool is_within = true;
        for (int axis = 0; axis < 2; axis++) {
            float share =
                (place.raw[2 * axis] - field->center[2 * axis]) / field->size[axis] + 0.5f;
            is_within &= field->repeats || floorf(share) == 0;
            cell[axis] =
                (int)((share - floorf(share)) * (float)field->cells[axis]) % field->cells[axis];
        }
        if (is_within) level = snapshot_heights(snapshot, i)[cell[1] * field->cells[0] + cell[0]];
    }
    return level;
}

// Seen from below a still surface, a place above it seems this many times as high. The factor is
// that of the ray through `place`.
static float stretch_through_surface(vec3s above, vec3s place, float index) {
    float run = glm_pow2(above.x - place.x) + glm_pow2(above.z - place.z), stretch = index;
    float height = fmaxf(above.y, 1e-6f), depth = fmaxf(-place.y, 0);
    for (int round = 0; round < 3; round++)
        stretch =
            sqrtf(index * index + (index * index - 1) * run / glm_pow2(height + depth / stretch));
    return stretch;
}

// The rows are the pool's lamps, any of the room's own, and the pool's from under the surface.
static Caster caster_in_row(const Solids *solids, const Solid *solid, int row, float level) {
    Caster caster = {&solid->model, solid->placement,
                     setup_lamp(solids->setup, row % solids->lamp_count)->position, level,
                     row >= solids->lamp_count};
    if (caster.is_sunken)
        caster.lamp.y *= stretch_through_surface(caster.lamp, glms_vec3(solid->placement.col[3]),
                                                 solids->lamp_index);
    return caster;
}

static void draw_silhouettes(Solids *solids, const Snapshot *snapshot) {
    int rows = solids->lamp_count + solids->sunken_lamps;
    SilhouetteBlock blocks[MAX_SILHOUETTES];
    float distances[SILHOUETTE_SIDE * SILHOUETTE_SIDE];
    for (int i = 0; i < solids->count; i++) {
        const Solid *solid = &solids->items[i];
        float level = level_at(snapshot, glms_vec3(solid->placement.col[3]));
        for (int row = 0; row < rows; row++) {
            Caster caster = caster_in_row(solids, solid, row, level);
            SilhouetteBlock *block = &blocks[row * solids->count + i];
            *block = (SilhouetteBlock){.depth.w = 1, .side = 1, .thickness = 1};
            if (!solid->is_present || !(solid->look.shadows >> SHADOW_LAMPS & 1) ||
                (caster.is_sunken ? solid->bounds.min.y >= level : solid->bounds.max.y <= level))
                continue;
            *block = silhouette_draw(&caster, distances);
            gl.TextureSubImage2D(solids->silhouettes, 0, i * SILHOUETTE_SIDE, row * SILHOUETTE_SIDE,
                                 SILHOUETTE_SIDE, SILHOUETTE_SIDE, GL_RED, GL_FLOAT, distances);
        }
    }
    buffer_fill(&solids->silhouette_buffer, blocks, (size_t)rows * solids->count * sizeof *blocks);
}

void solids_update(Solids *solids, const Snapshot *snapshot, float waterline) {
    for (int i = 0; i < solids->count; i++) {
        Solid *solid = &solids->items[i];
        const BodyPose placed = cast_pose(snapshot, solid->body), *pose = &placed;
        model_update(&solid->model, snapshot, solid->body);
        solid->placement = placement_of(pose);
        solid->bounds = bounds_of(solid);
        solid->color = cast_color(&solid->look, snapshot->time);
        solid->is_present = pose->present;
        solid->is_emerged = pose->present && solid->bounds.max.y > waterline;
        bool is_shown = solid->is_emerged || (pose->present && solids->setup->see_through);
        solids->blocks[i] = is_shown ? block_of(solid) : absent;
        solid->radius = solids->blocks[i].radius;
    }
    buffer_fill(&solids->buffer, solids->blocks, solids->count * sizeof(SolidBlock));
    if (solids->lamp_count) draw_silhouettes(solids, snapshot);
}

void solids_face(Solids *solids, vec3s eye) {
    for (int i = 0; i < solids->count; i++)
        solids->blocks[i].squash =
            1 / stretch_through_surface(eye, glms_vec3(solids->items[i].placement.col[3]),
                                        solids->index);
    buffer_fill(&solids->buffer, solids->blocks, solids->count * sizeof(SolidBlock));
    solids_bind(solids, true);
}

void solids_bind(const Solids *solids, bool present) {
    gl.BindBufferBase(GL_UNIFORM_BUFFER, BLOCK_SOLIDS,
                      present ? solids->buffer : solids->empty_buffer);
    gl.BindBufferBase(GL_UNIFORM_BUFFER, BLOCK_SILHOUETTES, solids->silhouette_buffer);
    gl.BindTextureUnit(UNIT_SILHOUETTES, solids->silhouettes);
}
