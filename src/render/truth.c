#include "render/truth.h"

#include "base/memory.h"
#include "render/bodies.h"
#include "render/cast.h"
#include "render/containers.h"
#include "render/drift.h"
#include "render/free_liquid.h"
#include "render/model.h"
#include "render/program.h"
#include "render/stage.h"
#include "render/truth_rows.h"
#include "render/warp.h"

#include <stdlib.h>
#include <string.h>

// One eye at one instant.
typedef struct {
    ViewBlock view, other_view;
    Target target;
    vec4s *pixels; // as shaders/truth.glsl makes them
    Rect liquid;   // holds those that see the height field
    bool *is_free; // which of them see free liquid
} Sight;

typedef struct {
    EyePlace place;
    Sight now, before;
    float *rise; // of the liquid at the pixels of `before`
} Sights;

struct Truth {
    mat4s moves[MAX_BODIES]; // from the instant before; not a number for a body that has gone
    Warp *warps[MAX_BODIES]; // NULL for a rigid body
    mat4s container_moves[MAX_CONTAINERS], container_places[MAX_CONTAINERS];
    mat4s room_move;
    Sights eyes[2];
    Setup setup;
    const HeadPath *path;
    Stage *stage;
    Liquid *liquid;   // NULL without a height field
    FreeLiquid *free; // NULL without particles
    Drift drift;
    Bodies *bodies;
    Containers *containers;
    GLuint liquid_program, rise_program, view_buffer, depth;
    Target rise;
    int eye_count;
    BodyPose poses[MAX_BODIES];
    void *values;
    float *shifts; // these two are for one row
    uint8_t *labels;
};

static bool create_passes(Truth *truth, const RendererParams *given, Error *error) {
    // A body's shader hands on its colour as its label.
    Look *look = memory_alloc(1, sizeof *look);
    *look = *given->look;
    for (int i = 0; i < look->body_count; i++)
        look->bodies[i] = (BodyLook){.color = {LABEL_OBJECTS + i}};
    look->rim.color[0] = LABEL_OBJECTS + look->body_count; // the paddle
    RendererParams params = *given;
    params.look = look;
    Setup *setup = &truth->setup;
    *setup = setup_create(look, NULL, params.first);
    setup->for_truth = true;
    char *label = memory_printf("#define LABEL %d", LABEL_LIQUID);
    const Lights *lights = &setup->pool_lights;
    bool ok =
        (truth->stage = stage_create(setup, look, error)) &&
        (truth->bodies = bodies_create(setup, look, error)) &&
        (truth->containers = containers_create(setup, look, params.first, error)) &&
        (!setup->has_free || (truth->free = free_liquid_create(setup, &params, NULL, error))) &&
        (!setup->wet ||
         ((truth->liquid = liquid_create(setup, &params, error)) &&
          (truth->liquid_program =
               setup_program(setup, lights, "quad", "truth_liquid", label, error)) &&
          (truth->rise_program = setup_program(setup, lights, "quad", "truth_rise", "", error))));
    free(label);
    free(look);
    return ok;
}

static Sight create_sight(Rect size, GLuint depth) {
    Sight sight = {
        .target = target_create_as(GL_RGBA32F, size.width, size.height),
        .pixels = memory_alloc((size_t)size.width * size.height + WIDE_MAX_LANES, sizeof(vec4s)),
        .is_free = memory_alloc(size.width, size.height)};
    gl.NamedFramebufferTexture(sight.target.framebuffer, GL_DEPTH_ATTACHMENT, depth, 0);
    return sight;
}

Truth *truth_create(const RendererParams *params, const HeadPath *path, Error *error) {
    Truth *truth = memory_alloc(1, sizeof *truth);
    truth->path = path;
    if (!create_passes(truth, params, error)) {
        truth_destroy(truth);
        return NULL;
    }
    EyePlace places[2];
    truth->eye_count = camera_eyes(path->camera, places);
    Rect size = places[0].place;
    size_t pixels = (size_t)size.width * size.height;
    truth->depth = texture_create(GL_DEPTH_COMPONENT32F, size.width, size.height, false);
    truth->rise = target_create_as(GL_R32F, size.width, size.height);
    truth->values = memory_alloc(pixels + WIDE_MAX_LANES, sizeof(vec3));
    truth->shifts = memory_alloc(size.width + WIDE_MAX_LANES, sizeof(vec3));
    truth->labels = memory_alloc(size.width + WIDE_MAX_LANES, 1);
    for (int i = 0; i < truth->eye_count; i++) {
        truth->eyes[i] =
            (Sights){places[i], create_sight(size, truth->depth), create_sight(size, truth->depth),
                     memory_alloc(pixels, sizeof(float))};
        if (truth->liquid) liquid_expect_path(truth->liquid, path, places[i]);
    }
    return truth;
}

void truth_destroy(Truth *truth) {
    if (!truth) return;
    for (Sights *eye = truth->eyes; eye < truth->eyes + truth->eye_count; eye++) {
        target_destroy(&eye->now.target);
        target_destroy(&eye->before.target);
        free(eye->now.pixels);
        free(eye->before.pixels);
        free(eye->now.is_free);
        free(eye->before.is_free);
        free(eye->rise);
    }
    for (int i = 0; i < MAX_BODIES; i++) warp_destroy(truth->warps[i]);
    target_destroy(&truth->rise);
    gl.DeleteTextures(1, &truth->depth);
    gl.DeleteBuffers(1, &truth->view_buffer);
    drift_destroy(&truth->drift);
    free_liquid_destroy(truth->free);
    liquid_destroy(truth->liquid);
    containers_destroy(truth->containers);
    bodies_destroy(truth->bodies);
    stage_destroy(truth->stage);
    setup_destroy(&truth->setup);
    free(truth->values);
    free(truth->shifts);
    free(truth->labels);
    free(truth);
}

static void begin_pass(Truth *truth, const ViewBlock *view, const Target *target) {
    buffer_fill(&truth->view_buffer, view, sizeof *view);
    gl.BindBufferBase(GL_UNIFORM_BUFFER, BLOCK_VIEW, truth->view_buffer);
    stage_bind(truth->stage);
    bodies_bind(truth->bodies, true);
    if (truth->liquid) liquid_bind(truth->liquid);
    target_bind(target, target_rect(target));
}

static void read_floats(const Target *target, GLenum channels, void *values) {
    target_bind(target, target_rect(target));
    gl.PixelStorei(GL_PACK_ROW_LENGTH, 0);
    gl.ReadPixels(0, 0, target->width, target->height, channels, GL_FLOAT, values);
}

// Over all that it is nearer than.
static void add_free_liquid(const Truth *truth, Sight *sight) {
    const Peel *peel = free_liquid_peel(truth->free, &sight->view);
    mat4s to_room = glms_mat4_inv(truth->setup.layout.room_to_pool);
    memset(sight->is_free, 0, (size_t)peel->width * peel->height);
    for (int i = 0; i < SQUARE_PIXELS * peel->deep.count; i++) {
        const Square *square = &peel->deep.items[i / SQUARE_PIXELS];
        int corner = i % SQUARE_PIXELS;
        float nearness = square->entry.nearness[corner];
        int x = (int)square->x + corner % 2, y = (int)square->y + corner / 2;
        size_t at = (size_t)y * peel->width + x;
        if (nearness == 0 || y == peel->height ||
            (sight->pixels[at].w > 0 && sight->pixels[at].w * nearness <= 1))
            continue;
        vec3s normal = peel_normal(&sight->view, square->entry.normals[corner]);
        normal = glms_vec3_scale(glms_mat4_mulv3(to_room, normal, 0), LABEL_LIQUID);
        sight->pixels[at] = glms_vec4(normal, 1 / nearness);
        sight->is_free[at] = true;
    }
}

static void draw_sight(Truth *truth, Sight *sight) {
    begin_pass(truth, &sight->view, &sight->target);
    gl.ClearColor(0, 0, 0, 0);
    gl.Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    gl.Enable(GL_DEPTH_TEST);
    stage_draw_faces(truth->stage, false);
    lights_bind(&truth->setup.pool_lights);
    if (truth->liquid) {
        sight->liquid = liquid_bounds(truth->liquid, &sight->view);
        target_bind(&sight->target, sight->liquid);
        gl.UseProgram(truth->liquid_program);
        program_draw_everywhere();
    }
    containers_draw_truth(truth->containers, &sight->view, &sight->target);
    bodies_draw(truth->bodies, &sight->view, &sight->target, target_rect(&sight->target));
    gl.Disable(GL_DEPTH_TEST);
    read_floats(&sight->target, GL_RGBA, sight->pixels);
    if (truth->free) add_free_liquid(truth, sight);
}

static void draw_rise(Truth *truth, Sights *eye) {
    begin_pass(truth, &eye->before.view, &truth->rise);
    gl.BindTextureUnit(UNIT_FRAME, eye->before.target.texture);
    target_bind(&truth->rise, eye->before.liquid);
    gl.UseProgram(truth->rise_program);
    program_draw_everywhere();
    read_floats(&truth->rise, GL_RED, eye->rise);
}

bool truth_show(Truth *truth, const Snapshot *snapshot, Error *error) {
    for (int i = 0; i < cast_count(snapshot); i++) {
        BodyPose pose = cast_pose(snapshot, i);
        truth->moves[i] =
            glms_mat4_mul(placement_of(&pose), glms_mat4_inv(placement_of(&truth->poses[i])));
        truth->poses[i] = pose;
        const Skin *skin = snapshot_skin(snapshot, i);
        if (!skin || !skin->node_count) continue;
        if (!truth->warps[i]) truth->warps[i] = warp_create(skin);
        warp_follow(truth->warps[i], skin, placement_of(&pose));
    }
    containers_update(truth->containers, snapshot);
    for (int i = 0; i < snapshot->vessels.container_count; i++) {
        const ContainerPose *container = &snapshot->vessels.containers[i];
        mat4s place = placement_at(container->position, container->rotation);
        truth->container_moves[i] = glms_mat4_mul(place, glms_mat4_inv(truth->container_places[i]));
        truth->container_places[i] = place;
    }
    mat4s pool_to_room = glms_mat4_inv(truth->setup.layout.room_to_pool);
    setup_follow(&truth->setup, snapshot);
    truth->room_move = glms_mat4_mul(truth->setup.layout.room_to_pool, pool_to_room);
    if (truth->liquid) liquid_update(truth->liquid, snapshot);
    bodies_update(truth->bodies, snapshot, -INFINITY);
    const Camera *camera = truth->path->camera;
    if (truth->free) free_liquid_update(truth->free, snapshot);
    if (truth->free && camera->truth[TRUTH_FLOW]) drift_update(&truth->drift, snapshot);
    Pose pose = head_pose(truth->path, snapshot->time);
    for (Sights *eye = truth->eyes; eye < truth->eyes + truth->eye_count; eye++) {
        Sight oldest = eye->before;
        eye->before = eye->now;
        eye->now = oldest;
        eye->now.view = setup_view(&truth->setup, projection_of(camera, &pose, eye->place, 1));
        eye->now.other_view = setup_view(
            &truth->setup, projection_of(camera, &pose, camera_other_eye(eye->place), 1));
        draw_sight(truth, &eye->now);
        if (truth->liquid && camera->truth[TRUTH_FLOW]) draw_rise(truth, eye);
    }
    return gl_check(error);
}

int truth_channels(TruthKind kind) {
    return kind == TRUTH_NORMALS ? 3 : kind == TRUTH_FLOW ? 2 : 1;
}

static vec3s carried(const Truth *truth, int body, vec3s point, int x, int y) {
    vec3s moved = glms_mat4_mulv3(truth->moves[body], point, 1);
    return !truth->warps[body] || isnan(moved.x) ? moved
                                                 : warp_point(truth->warps[body], point, x, y);
}

// How far each point of a row has moved since. A height field has no parcels to follow, so its
// points move straight up and down.
static void find_shifts(const Truth *truth, const Sights *eye, int y, TruthRow *row) {
    const Sight *sight = &eye->before;
    size_t first = (size_t)y * row->width, stride = row->width + WIDE_MAX_LANES;
    float *shifts = memset(truth->shifts, 0, 3 * stride * sizeof *shifts);
    for (int axis = 0; axis < 3; axis++) row->shifts[axis] = shifts + axis * stride;
    WIDE_CALL(truth_row)(row, TRUTH_MASKS, truth->labels);
    for (int x = 0; x < row->width; x++) {
        int label = truth->labels[x];
        bool is_free = label && sight->is_free[first + x],
             is_left_behind = truth->setup.moves && (label == LABEL_SHEET || label == LABEL_BRICK);
        if (label == LABEL_LIQUID) shifts[stride + x] = eye->rise[first + x];
        if (!is_free && !is_left_behind && label < LABEL_CONTAINERS) continue;
        vec3s ray = projection_ray(&sight->view, (float)x + 0.5f, (float)y + 0.5f);
        vec3s point = glms_vec3_muladds(ray, sight->pixels[first + x].w, sight->view.eye);
        vec3s moved =
            label >= LABEL_OBJECTS ? carried(truth, label - LABEL_OBJECTS, point, x, y)
            : label >= LABEL_CONTAINERS
                ? glms_mat4_mulv3(truth->container_moves[label - LABEL_CONTAINERS], point, 1)
            : is_left_behind ? glms_mat4_mulv3(truth->room_move, point, 1)
                             : glms_vec3_add(point, drift_at(&truth->drift, point));
        for (int axis = 0; axis < 3; axis++)
            shifts[axis * stride + x] = moved.raw[axis] - point.raw[axis];
    }
}

static void to_pixels(const ViewBlock *view, mat4s to_clip, float rows[3][4]) {
    for (int i = 0; i < 4; i++) {
        vec4s column = to_clip.col[i];
        rows[0][i] = (column.x + column.w) * view->width / 2;
        rows[1][i] = (column.y + column.w) * view->height / 2;
        rows[2][i] = column.w;
    }
}

const void *truth_read(Truth *truth, int index, TruthKind kind) {
    const Sights *eye = &truth->eyes[index];
    bool is_flow = kind == TRUTH_FLOW;
    const Sight *sight = is_flow ? &eye->before : &eye->now;
    for (int i = 0; is_flow && i < MAX_BODIES; i++)
        if (truth->warps[i]) warp_face(truth->warps[i], &sight->view);
    TruthRow row = {.width = sight->target.width, .disparity_sign = (float)eye->place.eye};
    const ViewBlock *view = &sight->view, *other = is_flow ? &eye->now.view : &sight->other_view;
    to_pixels(view, view->to_clip, row.own);
    to_pixels(other, other->to_clip, row.other);
    memcpy(row.eye, view->eye.raw, sizeof row.eye);
    memcpy(row.ray_right, view->ray_right.raw, sizeof row.ray_right);
    size_t pixel_bytes = kind == TRUTH_MASKS ? 1 : truth_channels(kind) * sizeof(float);
    for (int y = 0; y < sight->target.height; y++) {
        size_t first = (size_t)y * row.width;
        memcpy(row.first_ray, projection_ray(view, 0.5f, (float)y + 0.5f).raw,
               sizeof row.first_ray);
        row.pixels = sight->pixels[first].raw;
        if (is_flow) find_shifts(truth, eye, y, &row);
        WIDE_CALL(truth_row)(&row, kind, (char *)truth->values + first * pixel_bytes);
    }
    return truth->values;
}

const float *truth_projection(Truth *truth, int eye) {
    const ViewBlock *view = &truth->eyes[eye].now.view;
    to_pixels(view, glms_mat4_mul(view->to_clip, truth->setup.layout.room_to_pool), truth->values);
    return truth->values;
}

size_t truth_memory(const Camera *camera) {
    enum { PASSES = 64 << 20, PER_PIXEL = 160 };
    EyeWindow window = display_window(camera, EYE_LEFT);
    size_t pixels = (size_t)window.size[0] * window.size[1];
    return camera_wants_truth(camera) ? PASSES + PER_PIXEL * pixels : 0;
}
