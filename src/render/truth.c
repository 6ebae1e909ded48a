#include "render/truth.h"

#include "base/memory.h"
#include "render/bodies.h"
#include "render/containers.h"
#include "render/free_liquid.h"
#include "render/motions.h"
#include "render/program.h"
#include "render/stage.h"
#include "render/truth_rows.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

// One eye at one instant.
typedef struct {
    ViewBlock view, other_view;
    Target target;
    vec4s *pixels; // as shaders/truth.glsl makes them
    Rect liquid;   // holds those that see the height field
    Rect moving;   // and all that see anything but the stage
    bool *is_free; // which of them see free liquid
} Sight;

typedef struct {
    EyePlace place;
    Sight now, before;
    float *rise; // of the liquid at the pixels of `before`
} Sights;

struct Truth {
    Motions motions;
    Sights eyes[2];
    Setup setup;
    const HeadPath *path;
    Stage *stage;
    Liquid *liquid;   // NULL without a height field
    FreeLiquid *free; // NULL without particles
    Bodies *bodies;
    Containers *containers;
    GLuint liquid_programs[2]; // calm and rough
    GLuint rise_program, view_buffer, depth;
    Target rise;
    int eye_count;
    void *values;  // a band
    float *shifts; // these two are for one row
    uint8_t *labels;
};

static bool compile_liquid(Truth *truth, Error *error) {
    const Setup *setup = &truth->setup;
    for (int is_rough = 0; is_rough < 2; is_rough++) {
        char *defines = memory_printf("#define LABEL %d\n#define ROUGH %d", LABEL_LIQUID, is_rough);
        truth->liquid_programs[is_rough] =
            setup_program(setup, &setup->pool_lights, "relay", "truth_liquid", defines, error);
        free(defines);
        if (!truth->liquid_programs[is_rough]) return false;
    }
    truth->rise_program =
        setup_program(setup, &setup->pool_lights, "relay", "truth_rise", "", error);
    return truth->rise_program;
}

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
    bool ok =
        (truth->stage = stage_create(setup, look, error)) &&
        (truth->bodies = bodies_create(setup, look, error)) &&
        (truth->containers = containers_create(setup, look, params.first, error)) &&
        (!setup->has_free || (truth->free = free_liquid_create(setup, &params, NULL, error))) &&
        (!setup->wet ||
         ((truth->liquid = liquid_create(setup, &params, error)) && compile_liquid(truth, error)));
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
    truth->values = memory_alloc(TRUTH_BAND_ROWS * size.width + 2 * WIDE_MAX_LANES, sizeof(vec3));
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
    target_destroy(&truth->rise);
    gl.DeleteTextures(1, &truth->depth);
    gl.DeleteBuffers(1, &truth->view_buffer);
    motions_destroy(&truth->motions);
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

static void bind_view(Truth *truth, const ViewBlock *view) {
    buffer_fill(&truth->view_buffer, view, sizeof *view);
    gl.BindBufferBase(GL_UNIFORM_BUFFER, BLOCK_VIEW, truth->view_buffer);
    stage_bind(truth->stage);
    bodies_bind(truth->bodies, true);
    if (truth->liquid) liquid_bind(truth->liquid);
}

// Into the same place among values for the whole target.
static void read_floats(const Target *target, Rect rect, int channels, float *values) {
    if (rect_is_empty(rect)) return;
    target_bind(target, rect);
    gl.PixelStorei(GL_PACK_ROW_LENGTH, target->width);
    gl.ReadPixels(rect.x, rect.y, rect.width, rect.height, channels == 1 ? GL_RED : GL_RGBA,
                  GL_FLOAT, values + channels * ((size_t)rect.y * target->width + rect.x));
}

// Over all that it is nearer than.
static void add_free_liquid(const Truth *truth, Sight *sight) {
    const Peel *peel = free_liquid_peel(truth->free, &sight->view);
    mat3s to_room = glms_mat4_pick3t(truth->setup.layout.room_to_pool);
    to_room = glms_mat3_scale(glms_mat3_mul(to_room, projection_axes(&sight->view)), LABEL_LIQUID);
    sight->moving = rect_union(sight->moving, peel->bounds);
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
        vec3s normal = glms_mat3_mulv(to_room, peel_normal(square->entry.normals[corner]));
        sight->pixels[at] = glms_vec4(normal, 1 / nearness);
        sight->is_free[at] = true;
    }
}

static void draw_part(const Target *target, Rect rect, GLuint program) {
    if (rect_is_empty(rect)) return;
    target_bind(target, rect);
    gl.UseProgram(program);
    program_draw_everywhere();
}

static void draw_liquid(const Truth *truth, const Sight *sight) {
    Rect rough = liquid_rough_bounds(truth->liquid, &sight->view), calm[4];
    rect_around(sight->liquid, rough, calm);
    for (int i = 0; i < COUNT_OF(calm); i++)
        draw_part(&sight->target, calm[i], truth->liquid_programs[0]);
    draw_part(&sight->target, rough, truth->liquid_programs[1]);
}

// All but free liquid.
static Rect find_moving(const Truth *truth, const Sight *sight) {
    Damage covered = {0};
    bodies_cover(truth->bodies, &sight->view, &covered);
    containers_cover(truth->containers, &sight->view, &covered);
    Rect moving = sight->liquid;
    for (int i = 0; i < covered.count; i++) moving = rect_union(moving, covered.rects[i]);
    return moving;
}

// While the view stays the same, so does the stage that the sight holds.
static void draw_sight(Truth *truth, Sight *sight, const ViewBlock *view) {
    const Target *target = &sight->target;
    Rect part = projection_is_same(view, &sight->view) ? sight->moving : target_rect(target);
    sight->view = *view;
    if (truth->liquid) sight->liquid = liquid_bounds(truth->liquid, view);
    sight->moving = find_moving(truth, sight);
    part = rect_union(part, sight->moving);
    bind_view(truth, view);
    texture_fill(target->texture, part, GL_RGBA, (float[4]){0});
    texture_fill(truth->depth, part, GL_DEPTH_COMPONENT, &(float){1});
    target_bind(target, part);
    gl.Enable(GL_DEPTH_TEST);
    stage_draw_faces(truth->stage, view, part, false);
    lights_bind(&truth->setup.pool_lights);
    if (truth->liquid) draw_liquid(truth, sight);
    containers_draw_truth(truth->containers, view, target);
    bodies_draw(truth->bodies, view, target, part);
    gl.Disable(GL_DEPTH_TEST);
    read_floats(target, part, 4, sight->pixels->raw);
    if (truth->free) add_free_liquid(truth, sight);
}

static void draw_rise(Truth *truth, Sights *eye) {
    bind_view(truth, &eye->before.view);
    gl.BindTextureUnit(UNIT_FRAME, eye->before.target.texture);
    draw_part(&truth->rise, eye->before.liquid, truth->rise_program);
    read_floats(&truth->rise, eye->before.liquid, 1, eye->rise);
}

bool truth_show(Truth *truth, const Snapshot *snapshot, Error *error) {
    containers_update(truth->containers, snapshot);
    setup_follow(&truth->setup, snapshot);
    if (truth->liquid) liquid_update(truth->liquid, snapshot);
    bodies_update(truth->bodies, snapshot, -INFINITY);
    const Camera *camera = truth->path->camera;
    if (truth->free) free_liquid_update(truth->free, snapshot);
    if (camera->truth[TRUTH_FLOW])
        motions_follow(&truth->motions, snapshot, truth->setup.layout.room_to_pool);
    Pose pose = head_pose(truth->path, snapshot->time);
    for (Sights *eye = truth->eyes; eye < truth->eyes + truth->eye_count; eye++) {
        Sight oldest = eye->before;
        eye->before = eye->now;
        eye->now = oldest;
        ViewBlock view = setup_view(&truth->setup, projection_of(camera, &pose, eye->place, 1));
        eye->now.other_view = setup_view(
            &truth->setup, projection_of(camera, &pose, camera_other_eye(eye->place), 1));
        draw_sight(truth, &eye->now, &view);
        if (truth->liquid && camera->truth[TRUTH_FLOW]) draw_rise(truth, eye);
    }
    return gl_check(error);
}

int truth_channels(TruthKind kind) {
    return kind == TRUTH_NORMALS ? 3 : kind == TRUTH_FLOW ? 2 : 1;
}

// How far each point of a row has moved since. A height field has no parcels to follow, so its
// points move straight up and down.
static void find_shifts(Truth *truth, const Sights *eye, int y, TruthRow *row) {
    const Sight *sight = &eye->before;
    size_t first = (size_t)y * row->width, stride = row->width + WIDE_MAX_LANES;
    float *shifts = memset(truth->shifts, 0, 3 * stride * sizeof *shifts);
    for (int axis = 0; axis < 3; axis++) row->shifts[axis] = shifts + axis * stride;
    bool room_moves = truth->setup.moves;
    Rect run = {0, y, row->width, 1};
    if (!room_moves) run = rect_intersection(run, sight->moving);
    if (rect_is_empty(run)) return;
    WIDE_CALL(truth_row)(row, TRUTH_MASKS, truth->labels);
    for (int x = run.x; x < run.x + run.width; x++) {
        int label = truth->labels[x];
        if (label == LABEL_LIQUID && !sight->is_free[first + x]) {
            shifts[stride + x] = eye->rise[first + x];
        } else if (label == LABEL_LIQUID ||
                   label >= (room_moves ? LABEL_SHEET : LABEL_CONTAINERS)) {
            vec3s ray = projection_ray(&sight->view, (float)x + 0.5f, (float)y + 0.5f);
            vec3s point = glms_vec3_muladds(ray, sight->pixels[first + x].w, sight->view.eye);
            vec3s moved = motions_carry(&truth->motions, label, point, x, y);
            for (int axis = 0; axis < 3; axis++)
                shifts[axis * stride + x] = moved.raw[axis] - point.raw[axis];
        }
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

const void *truth_read(Truth *truth, int index, TruthKind kind, int first_row) {
    const Sights *eye = &truth->eyes[index];
    bool is_flow = kind == TRUTH_FLOW;
    const Sight *sight = is_flow ? &eye->before : &eye->now;
    if (is_flow && first_row == 0) motions_face(&truth->motions, &sight->view);
    TruthRow row = {.width = sight->target.width, .disparity_sign = (float)eye->place.eye};
    const ViewBlock *view = &sight->view, *other = is_flow ? &eye->now.view : &sight->other_view;
    to_pixels(view, view->to_clip, row.own);
    to_pixels(other, other->to_clip, row.other);
    memcpy(row.eye, view->eye.raw, sizeof row.eye);
    memcpy(row.ray_right, view->ray_right.raw, sizeof row.ray_right);
    size_t row_bytes = row.width * (kind == TRUTH_MASKS ? 1 : truth_channels(kind) * sizeof(float));
    for (int y = first_row; y < MIN(first_row + TRUTH_BAND_ROWS, sight->target.height); y++) {
        memcpy(row.first_ray, projection_ray(view, 0.5f, (float)y + 0.5f).raw,
               sizeof row.first_ray);
        row.pixels = sight->pixels[(size_t)y * row.width].raw;
        if (is_flow) find_shifts(truth, eye, y, &row);
        WIDE_CALL(truth_row)(&row, kind, (char *)truth->values + (y - first_row) * row_bytes);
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
