#include "render/free_liquid.h"

#include "render/containers.h"
#include "render/held.h"
#include "render/nets.h"
#include "render/outlines.h"
#include "render/program.h"
#include "render/ripples.h"

#include <sys/param.h>

enum {
    LEAST_RELIEF_CELLS = 16,
    MOST_RELIEF_CELLS = 128,
    RIPPLE_TEXELS = 8,
    MOST_RIPPLE_SIDE = 1024
};

struct FreeLiquid {
    const Setup *setup;
    Nets *nets;
    Held *held; // NULL unless the solver keeps volumes
    LiquidMesh mesh;
    Peel peel;
    Squares squares;
    Blends blends;
    // Without a height field, one is made up for the texture, the caustics and sunken solids.
    Snapshot *relief;
    Liquid *stand_in;
    Surface *ripples; // texture.detail alone, or NULL
    float *calm;
    GLuint programs[PEEL_LAYERS];
    // The peel's whole planes, for the bodies and the containers; and where they are not zero.
    Target planes[2];
    Rect sent;
    bool has_containers, is_covered;
};

static float *relief_heights(Snapshot *relief) {
    return (float *)((char *)relief + relief->fields[0].offset);
}

static Snapshot *create_relief(const Snapshot *first) {
    HeightField field = {.offset = sizeof *first};
    for (int i = 0; i < 2; i++) {
        field.size[i] = (float)first->pool.size[i];
        field.cells[i] = (int)glm_clamp(field.size[i] / (2 * first->particles.radius),
                                        LEAST_RELIEF_CELLS, MOST_RELIEF_CELLS);
    }
    Snapshot *relief =
        memory_alloc(1, sizeof *first + sizeof(float) * field.cells[0] * field.cells[1]);
    relief->field_count = 1;
    relief->fields[0] = field;
    return relief;
}

static void create_ripples(FreeLiquid *liquid, const Detail *detail) {
    HeightField field = liquid->relief->fields[0];
    for (int i = 0; i < 2; i++)
        field.cells[i] =
            (int)glm_clamp(RIPPLE_TEXELS * field.size[i] / ripples_shortest(detail, field.size),
                           LEAST_RELIEF_CELLS, MOST_RIPPLE_SIDE);
    liquid->ripples = surface_create(&field, 1, detail);
    liquid->calm = memory_alloc(field.cells[0] * field.cells[1], sizeof(float));
}

static GLuint compile(const FreeLiquid *liquid, const Liquid *material, const char *layer,
                      Error *error) {
    char *defines =
        memory_printf("%s#define RIPPLES %d\n#define VESSELS %d\n#define COVERED %d\n%s",
                      liquid_defines(material), liquid->ripples != NULL, liquid->has_containers,
                      liquid->is_covered, layer);
    GLuint program =
        setup_program(liquid->setup, &liquid->setup->pool_lights, "relay", "free", defines, error);
    free(defines);
    return program;
}

static bool create_passes(FreeLiquid *liquid, const RendererParams *params, const Liquid *field,
                          Error *error) {
    const Setup *setup = liquid->setup;
    if (!field) {
        RendererParams made_up = *params;
        made_up.first = liquid->relief = create_relief(params->first);
        if (!(field = liquid->stand_in = liquid_create(setup, &made_up, error))) return false;
        if (params->look->texture.has_detail) create_ripples(liquid, &params->look->texture.detail);
    }
    GLuint *programs = liquid->programs;
    if (!setup->see_through) return (programs[LAYER_DEEP] = compile(liquid, field, "", error));
    programs[LAYER_FAR] = programs[LAYER_NEAR] =
        compile(liquid, field, "#define LOOSE\n#define OVER_DEEP 0", error);
    if (!programs[LAYER_NEAR] || setup->wet) return programs[LAYER_NEAR];
    return (programs[LAYER_DEEP] = compile(liquid, field, "", error)) &&
           (programs[LAYER_FAR] =
                compile(liquid, field, "#define LOOSE\n#define OVER_DEEP 1", error));
}

FreeLiquid *free_liquid_create(const Setup *setup, const RendererParams *params, Liquid *field,
                               Error *error) {
    FreeLiquid *liquid = memory_alloc(1, sizeof *liquid);
    liquid->setup = setup;
    liquid->held = held_create(params->first);
    liquid->nets = nets_create(params->first, setup->layout.rim_top);
    liquid->is_covered = containers_have_cover(params->look);
    liquid->has_containers =
        params->first->vessels.container_count + params->first->vessels.faucet_count;
    if (setup->for_truth || create_passes(liquid, params, field, error)) return liquid;
    free_liquid_destroy(liquid);
    return NULL;
}

void free_liquid_destroy(FreeLiquid *liquid) {
    if (!liquid) return;
    for (int i = 0; i < 2; i++) target_destroy(&liquid->planes[i]);
    surface_destroy(liquid->ripples);
    liquid_destroy(liquid->stand_in);
    free(liquid->blends.items);
    squares_destroy(&liquid->squares);
    peel_destroy(&liquid->peel);
    liquid_mesh_destroy(&liquid->mesh);
    held_destroy(liquid->held);
    nets_destroy(liquid->nets);
    free(liquid->relief);
    free(liquid->calm);
    free(liquid);
}

void free_liquid_expect_path(FreeLiquid *liquid, const HeadPath *path, EyePlace eye) {
    if (liquid->stand_in) liquid_expect_path(liquid->stand_in, path, eye);
}

bool free_liquid_moves_by_itself(const FreeLiquid *liquid) {
    return liquid->ripples;
}

void free_liquid_update(FreeLiquid *liquid, const Snapshot *snapshot) {
    liquid_mesh_clear(&liquid->mesh);
    nets_add(liquid->nets, snapshot, &liquid->mesh);
    if (liquid->held) held_add(liquid->held, snapshot, &liquid->mesh);
    if (liquid->ripples) surface_update(liquid->ripples, liquid->calm, snapshot->time);
    if (!liquid->stand_in) return;
    liquid->relief->time = snapshot->time;
    nets_relief(liquid->nets, &liquid->relief->fields[0], relief_heights(liquid->relief));
    liquid_update(liquid->stand_in, liquid->relief);
}

void free_liquid_light(FreeLiquid *liquid, const Bodies *bodies) {
    if (liquid->stand_in) liquid_light(liquid->stand_in, bodies);
}

void free_liquid_bind(const FreeLiquid *liquid) {
    if (liquid->stand_in) liquid_bind(liquid->stand_in);
    if (liquid->ripples) gl.BindTextureUnit(UNIT_RIPPLES, surface_texture(liquid->ripples));
}

static void send_plane(FreeLiquid *liquid, int unit, const float *values) {
    const Peel *peel = &liquid->peel;
    Target *plane = &liquid->planes[unit == UNIT_NEARNESS];
    Rect rect = rect_union(peel->bounds, liquid->sent);
    if (target_fit(plane, GL_R32F, peel->width, peel->height)) {
        texture_unfilter(plane->texture);
        rect = target_rect(plane);
    }
    gl.PixelStorei(GL_UNPACK_ROW_LENGTH, peel->stride);
    gl.TextureSubImage2D(plane->texture, 0, rect.x, rect.y, rect.width, rect.height, GL_RED,
                         GL_FLOAT, values + (size_t)rect.y * peel->stride + rect.x);
    gl.PixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    gl.BindTextureUnit(unit, plane->texture);
}

const Peel *free_liquid_peel(FreeLiquid *liquid, const ViewBlock *view) {
    const Setup *setup = liquid->setup;
    vec2s half = setup->layout.pool_half;
    vec3s opening = {{half.x, setup->is_open ? -INFINITY : setup->layout.rim_top, half.y}};
    peel_draw(&liquid->peel, &liquid->mesh, view, opening, setup->see_through && !setup->for_truth);
    return &liquid->peel;
}

Rect free_liquid_draw_deep(FreeLiquid *liquid, const ViewBlock *view, const Target *target) {
    const Peel *peel = free_liquid_peel(liquid, view);
    if (liquid->setup->body_count) send_plane(liquid, UNIT_DEEP_NEARNESS, peel->deep_nearness);
    if (liquid->has_containers) send_plane(liquid, UNIT_NEARNESS, peel->nearness);
    liquid->sent = peel->bounds;
    if (rect_is_empty(peel->bounds)) return (Rect){0};
    squares_take(&liquid->squares, peel, target);
    if (peel->deep.count && liquid->programs[LAYER_DEEP]) {
        squares_shade(&liquid->squares, peel, LAYER_DEEP, liquid->programs[LAYER_DEEP]);
        squares_give(&liquid->squares, target);
    }
    return rect_intersection(liquid->squares.rect, target_rect(target));
}

void free_liquid_draw_loose(FreeLiquid *liquid, const Target *target) {
    const Peel *peel = &liquid->peel;
    Squares *squares = &liquid->squares;
    if (rect_is_empty(peel->bounds)) return;
    squares_take(squares, peel, target);
    lights_bind(&liquid->setup->pool_lights);
    gl.BindTextureUnit(UNIT_BEHIND, target->texture);
    for (PeelLayer layer = LAYER_FAR; layer <= LAYER_NEAR && peel->loose[layer - 1].count;
         layer++) {
        if (layer == LAYER_NEAR) squares_give(squares, target);
        squares_shade(squares, peel, layer, liquid->programs[layer]);
    }
    outlines_smooth(&liquid->blends, peel, squares);
    squares_give(squares, target);
}

size_t free_liquid_memory(const Camera *camera, int capacity) {
    enum { FIXED = 32 << 20, A_PARTICLE = 600, A_SAMPLE = 64 };
    EyeWindow window = display_window(camera, EYE_LEFT);
    size_t samples =
        (size_t)window.size[0] * window.size[1] * camera->supersample * camera->supersample;
    size_t each =
        FIXED + bulk_memory(capacity) + (size_t)A_PARTICLE * capacity + A_SAMPLE * samples;
    return capacity ? each * (1 + camera_wants_truth(camera)) : 0;
}
