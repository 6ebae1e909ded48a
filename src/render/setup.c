#include "render/setup.h"

#include "base/memory.h"
#include "render/cast.h"
#include "render/program.h"

#include <stdlib.h>

// The room is drawn to the scale of the pool. Beside one of 0.4 m the brick is a common toy's size.
static LayoutBlock lay_out(const Look *look, const Pool *pool) {
    float scale = (float)(sqrt(pool->size[0] * pool->size[1]) / 0.4), turn = glm_rad(72);
    vec2s half = {{(float)pool->size[0] / 2, (float)pool->size[1] / 2}};
    vec2s outer = glms_vec2_adds(half, (float)look->rim.width);
    return (LayoutBlock){
        .pool_half = half,
        .floor_y = (float)-pool->depth,
        .rim_top = (float)look->rim.height,
        .outer_half = outer,
        .sheet_half = glms_vec2_adds(outer, 0.125f * scale),
        .brick_center = {{outer.x + 0.068f * scale, -0.3f * half.y}},
        .brick_half = {{0.032f * scale, 0.016f * scale}},
        .brick_axis = {{cosf(turn), sinf(turn)}},
        .brick_top = (float)-pool->depth + 0.0192f * scale,
        .ground_tint = vec3_from(look->bed_color),
        .room_to_pool = GLMS_MAT4_IDENTITY_INIT,
    };
}

Box layout_pool_box(const LayoutBlock *layout) {
    vec2s half = layout->outer_half;
    return (Box){{{-half.x, layout->floor_y, -half.y}},
                 {{half.x, fmaxf(layout->rim_top, layout->ground_top), half.y}}};
}

Box layout_table_box(const LayoutBlock *layout) {
    vec2s half = layout->sheet_half;
    float pegs = 2 * layout->brick_top - layout->floor_y;
    return (Box){{{-half.x, 1.002f * layout->floor_y, -half.y}}, {{half.x, pegs, half.y}}};
}

Setup setup_create(const Look *look, const Image *environment, const Snapshot *first) {
    bool has_free = first->particles.capacity > 0;
    Setup setup = {
        .layout = lay_out(look, &first->pool),
        .room_lights = lights_create(&look->lighting, environment),
        .wet = first->field_count > 0,
        .has_free = has_free,
        .see_through = (first->field_count > 0 || has_free) && texture_is_clear(&look->texture),
        .pool = first->pool,
        .walls = walls_create(&first->pool),
        .ground = ground_create(first),
        .is_open = pool_is_open(&first->pool),
        .moves = first->pool_moves,
        .has_brick = look->room.brick && !pool_is_open(&first->pool),
        .body_count = cast_count(first),
    };
    for (int i = setup.body_count - 1; i >= 0; i--)
        setup.solid_bodies = 2 * setup.solid_bodies + (cast_pose(first, i).shape != SHAPE_SPHERE);
    for (int i = 0; i < setup.body_count; i++) {
        if (!(setup.solid_bodies >> i & 1)) continue;
        for (int kind = 0; kind < SHADOW_KINDS; kind++)
            setup.casters[kind] |= (uint64_t)(cast_look(look, i).shadows >> kind & 1)
                                   << setup.solid_count;
        setup.solid_count++;
    }
    setup.pool_lights = look->lighting.affects == AFFECTS_ROOM
                            ? lights_create_overhead(&look->lighting, &first->pool)
                            : setup.room_lights;
    setup.is_shaped = setup.is_open || setup.ground || pool_has_inner_walls(&first->pool);
    if (setup.ground) {
        setup.layout.ground_top = setup.ground->top;
        setup.layout.ground_steepest = surface_steepest(setup.ground->surface);
    }
    setup.brick_is_tall = setup.has_brick && setup.layout.brick_top > setup.layout.rim_top;
    buffer_fill(&setup.layout_buffer, &setup.layout, sizeof setup.layout);
    return setup;
}

void setup_destroy(Setup *setup) {
    gl.DeleteBuffers(1, &setup->layout_buffer);
    if (setup->pool_lights.buffer != setup->room_lights.buffer) lights_destroy(&setup->pool_lights);
    lights_destroy(&setup->room_lights);
    walls_destroy(&setup->walls);
    ground_destroy(setup->ground);
}

void setup_bind(const Setup *setup) {
    gl.BindBufferBase(GL_UNIFORM_BUFFER, BLOCK_LAYOUT, setup->layout_buffer);
    gl.BindBufferBase(GL_UNIFORM_BUFFER, BLOCK_WALLS, setup->walls.buffer);
    if (setup->ground) gl.BindTextureUnit(UNIT_GROUND, surface_texture(setup->ground->surface));
}

// A tipped pool rests on its lowest edge.
static mat4s pool_to_room(const Setup *setup, const PoolPose *pose) {
    mat4s placement = glms_mat4_mul(glms_rotate_make((float)-pose->tilt[0], GLMS_ZUP),
                                    glms_rotate_make((float)pose->tilt[1], GLMS_XUP));
    const LayoutBlock *layout = &setup->layout;
    vec2s dips = {{fabsf(placement.col[0].y) * layout->outer_half.x,
                   fabsf(placement.col[2].y) * layout->outer_half.y}};
    float dip = setup->pool.outline.shape == OUTLINE_ROUND ? glms_vec2_norm(dips) : dips.x + dips.y;
    placement.col[3] =
        (vec4s){{(float)pose->shift[0], dip + layout->floor_y * (1 - placement.col[1].y),
                 (float)pose->shift[1], 1}};
    return placement;
}

void setup_follow(Setup *setup, const Snapshot *snapshot) {
    if (!setup->moves) return;
    setup->layout.room_to_pool = glms_mat4_inv(pool_to_room(setup, &snapshot->pool_pose));
    buffer_fill(&setup->layout_buffer, &setup->layout, sizeof setup->layout);
    lights_move(&setup->room_lights, setup->layout.room_to_pool);
    lights_move(&setup->pool_lights, setup->layout.room_to_pool);
}

ViewBlock setup_view(const Setup *setup, ViewBlock view) {
    if (!setup->moves) return view;
    mat4s move = setup->layout.room_to_pool;
    view.to_clip = glms_mat4_mul(view.to_clip, glms_mat4_inv(move));
    view.eye = glms_mat4_mulv3(move, view.eye, 1);
    view.ray_corner = glms_mat4_mulv3(move, view.ray_corner, 0);
    view.ray_right = glms_mat4_mulv3(move, view.ray_right, 0);
    view.ray_down = glms_mat4_mulv3(move, view.ray_down, 0);
    return view;
}

int setup_lamp_count(const Setup *setup) {
    bool is_shared = setup->room_lights.buffer == setup->pool_lights.buffer;
    return setup->pool_lights.lamp_count + (is_shared ? 0 : setup->room_lights.lamp_count);
}

const LampBlock *setup_lamp(const Setup *setup, int index) {
    int of_pool = setup->pool_lights.lamp_count;
    return index < of_pool ? &setup->pool_lights.block.lamps[index]
                           : &setup->room_lights.block.lamps[index - of_pool];
}

// As shaders/solids.glsl reads them.
static char *define_solids(const Setup *setup, const Lights *lights, int count, const char *rest) {
    if (!count) return memory_printf("#define SOLIDS 0\n%s", rest);
    const uint64_t *casters = setup->casters;
    int of_pool = setup->pool_lights.lamp_count;
    return memory_printf("#define SOLIDS %d\n#define ALL_LAMPS %d\n#define FIRST_LAMP %d\n#define "
                         "SUNKEN_LAMPS %d\n#define LAMP_CASTERS uvec2(%uu, %uu)\n"
                         "#define ROOM_CASTERS uvec2(%uu, %uu)\n%s",
                         count, setup_lamp_count(setup),
                         lights->buffer == setup->pool_lights.buffer ? 0 : of_pool,
                         setup->see_through ? of_pool : 0, (unsigned)casters[SHADOW_LAMPS],
                         (unsigned)(casters[SHADOW_LAMPS] >> 32), (unsigned)casters[SHADOW_ROOM],
                         (unsigned)(casters[SHADOW_ROOM] >> 32), rest);
}

GLuint setup_program(const Setup *setup, const Lights *lights, const char *vertex,
                     const char *fragment, const char *defines, Error *error) {
    const Walls *walls = setup->is_shaped ? &setup->walls : &(Walls){.listed = (char[]){""}};
    int solid_count = setup->body_count ? setup->solid_count : 0;
    char *solids = define_solids(setup, lights, solid_count, defines);
    char *shape =
        memory_printf("#define SHAPED %d\n#define GROUND %d\n#define OPEN %d\n#define MOVES %d\n"
                      "#define SEGMENTS %d\n#define CIRCLES %d\n#define OWN_SEGMENTS %d\n"
                      "#define OWN_CIRCLES %d\n#define MAX_CIRCLES %d\n#define FREE %d\n%s\n%s",
                      setup->is_shaped, setup->ground != NULL, setup->is_open, setup->moves,
                      walls->segments, walls->circles, walls->own_segments, walls->own_circles,
                      MAX_CIRCLES, setup->has_free, walls->listed, solids);
    char *all = memory_printf(
        "#define LAMP_COUNT %d\n#define SPOT_LAMPS %uu\n#define AREA_LAMPS %uu\n"
        "#define SKY %d\n#define ENVIRONMENT %d\n#define MAX_BODIES %d\n#define WET %d\n"
        "#define BODIES %d\n#define BRICK %d\n#define BRICK_IS_TALL %d\n#define TRUTH %d\n%s",
        lights->lamp_count, lights->spots, lights->areas, lights->has_sky, lights->environment != 0,
        MAX_BODIES, setup->wet, setup->body_count - solid_count, setup->has_brick,
        setup->brick_is_tall, setup->for_truth, shape);
    GLuint program = program_get(vertex, fragment, all, error);
    free(solids);
    free(shape);
    free(all);
    return program;
}
