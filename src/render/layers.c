// A software rasteriser runs a shader on 16 pixels for the least triangle. So the triangles leave
// only their normals and depths, and each pixel is then shaded once. A layer has a byte to a
// channel, as no other kind of texture is read so quickly.
#include "render/layers.h"

#include "base/memory.h"
#include "render/edges.h"
#include "render/program.h"

#include <stdlib.h>

typedef enum { DIRECT, MIRRORED, REFRACTED, SIGHTS } Sight; // as in solid_uniforms.glsl

typedef struct {
    Target target;
    Damage drawn; // all else is clear
} Layer;

struct Layers {
    Solids *solids;
    bool has[SIGHTS], is_checkered;
    GLuint face_programs[SIGHTS], shade_programs[SIGHTS], over_program;
    Layer above, below; // once the liquid has shown the mirror images, the direct sight is above
    Target normals;
    Target hard; // shaded, before its edges are smoothed
    GLuint depth;
    Edges edges;
    const ModelEdge **sharp;
};

enum { MOST_EDGES = 3 * MAX_SKIN_FACES };

static bool compile(Layers *layers, Sight sight, Error *error) {
    const Setup *setup = layers->solids->setup;
    char *defines =
        memory_printf("#define SIGHT %d\n#define CHECKERED %d", sight, layers->is_checkered);
    bool ok =
        (layers->face_programs[sight] = setup_program(setup, &setup->pool_lights, "solid_vertex",
                                                      "solid_face", defines, error)) &&
        (setup->for_truth ||
         (layers->shade_programs[sight] =
              setup_program(setup, &setup->pool_lights, "solid_relay", "solid", defines, error)));
    free(defines);
    return ok;
}

Layers *layers_create(Solids *solids, const Look *look, Error *error) {
    Layers *layers = memory_alloc(1, sizeof *layers);
    const Cues *cues = &look->texture.cues;
    bool shows_liquid =
        (solids->setup->wet || solids->setup->has_free) && !solids->setup->for_truth;
    *layers = (Layers){.solids = solids,
                       .has = {true, shows_liquid && (cues->reflection || cues->highlights),
                               shows_liquid && solids->setup->see_through},
                       .sharp = memory_alloc(MOST_EDGES, sizeof(void *))};
    for (int i = 0; i < solids->count; i++)
        layers->is_checkered |= solids->items[i].look.is_checkered;
    bool ok = edges_create(&layers->edges, true, error) &&
              (layers->over_program = program_get("quad", "layer_over", "", error));
    for (Sight sight = 0; ok && sight < SIGHTS; sight++)
        ok = !layers->has[sight] || compile(layers, sight, error);
    if (ok) return layers;
    layers_destroy(layers);
    return NULL;
}

void layers_destroy(Layers *layers) {
    if (!layers) return;
    target_destroy(&layers->normals);
    target_destroy(&layers->above.target);
    target_destroy(&layers->below.target);
    target_destroy(&layers->hard);
    gl.DeleteTextures(1, &layers->depth);
    edges_destroy(&layers->edges);
    free(layers->sharp);
    free(layers);
}

static void fit_layer(Layer *layer, int width, int height) {
    if (target_fit(&layer->target, GL_RGBA8, width, height))
        layer->drawn = (Damage){1, {target_rect(&layer->target)}};
}

static void fit(Layers *layers, const ViewBlock *view) {
    int width = (int)view->width, height = (int)view->height;
    if (!target_fit(&layers->hard, GL_RGBA8, width, height)) return;
    target_fit(&layers->normals, GL_RGBA16F, width, height);
    gl.DeleteTextures(1, &layers->depth);
    layers->depth = texture_create(GL_DEPTH32F_STENCIL8, width, height, false);
    const Target *tested[] = {&layers->normals, &layers->hard};
    for (int i = 0; i < COUNT_OF(tested); i++)
        gl.NamedFramebufferTexture(tested[i]->framebuffer, GL_DEPTH_STENCIL_ATTACHMENT,
                                   layers->depth, 0);
    fit_layer(&layers->above, width, height);
    if (layers->has[REFRACTED]) fit_layer(&layers->below, width, height);
}

static bool is_seen(const Solid *solid, Sight sight) {
    return sight == REFRACTED ? solid->is_present : solid->is_emerged;
}

// A sight shows the solid with all its heights multiplied by this.
static float squash_of(const Solids *solids, int index, Sight sight) {
    return sight == DIRECT ? 1 : sight == MIRRORED ? -1 : solids->blocks[index].squash;
}

static Rect pixels_of(const Solids *solids, int index, Sight sight, const ViewBlock *view) {
    if (!is_seen(&solids->items[index], sight)) return (Rect){0};
    Box box = solids->items[index].bounds;
    box.min.y *= squash_of(solids, index, sight);
    box.max.y *= squash_of(solids, index, sight);
    return projection_bounds(view, box_union(box_around(box.min, 0), box_around(box.max, 0)));
}

// `rects` has each one's pixels, or is NULL for all that are seen.
static void draw_faces(const Layers *layers, Sight sight, const Rect *rects) {
    const Solids *solids = layers->solids;
    gl.UseProgram(layers->face_programs[sight]);
    gl.Enable(GL_CULL_FACE);
    gl.FrontFace(sight == MIRRORED ? GL_CCW : GL_CW);
    for (int i = 0; i < solids->count; i++) {
        const Solid *solid = &solids->items[i];
        if (!is_seen(solid, sight) || (rects && rect_is_empty(rects[i]))) continue;
        gl.Uniform4fv(0, 4, solid->placement.col[0].raw);
        gl.Uniform1i(PROGRAM_OWN_UNIFORM, i);
        gl.StencilFunc(GL_ALWAYS, i + 1, ~0u);
        model_draw(&solid->model);
    }
    gl.FrontFace(GL_CW);
    gl.Disable(GL_CULL_FACE);
}

static void add_edges(Layers *layers, int index, Sight sight, const ViewBlock *view, Rect part) {
    const Solid *solid = &layers->solids->items[index];
    mat4s squash = glms_scale_make((vec3s){{1, squash_of(layers->solids, index, sight), 1}});
    mat4s placement = glms_mat4_mul(squash, solid->placement);
    vec3s eye = glms_mat4_mulv3(glms_mat4_inv(placement), view->eye, 1);
    int count = model_sharp_edges(&solid->model, eye, layers->sharp);
    for (int i = 0; i < count; i++) {
        const uint16_t *ends = layers->sharp[i]->ends;
        edges_add(&layers->edges, view, part,
                  glms_mat4_mulv3(placement, model_vertex(&solid->model, ends[0]), 1),
                  glms_mat4_mulv3(placement, model_vertex(&solid->model, ends[1]), 1));
    }
}

static void clear(const Target *target, const Damage *damage) {
    for (int i = 0; i < damage->count; i++)
        texture_fill(target->texture, damage->rects[i], GL_RGBA, (float[4]){0});
}

static void set_checker(const BodyLook *look) {
    vec4s checker = glms_vec4(vec3_from(look->checker.color),
                              look->is_checkered ? (float)(1 / look->checker.size) : 0);
    gl.Uniform4fv(PROGRAM_OWN_UNIFORM + 1, 1, checker.raw);
}

// Each solid in turn, where the stencil has its number.
static void shade_faces(const Layers *layers, const Crowd *crowd, const Rect *rects) {
    const Solids *solids = layers->solids;
    for (int i = 0; i < solids->count; i++) {
        if (rect_is_empty(rects[i])) continue;
        gl.Uniform1i(PROGRAM_OWN_UNIFORM, i);
        gl.StencilFunc(GL_EQUAL, i + 1, ~0u);
        if (layers->is_checkered) set_checker(&solids->items[i].look);
        for (CrowdTile tile = {.within = rects[i], .side = CROWD_TILE}; crowd_next(crowd, &tile);) {
            target_bind(&layers->hard, tile.rect);
            program_draw_everywhere();
        }
    }
}

static void draw_layer(Layers *layers, const Crowd *crowd, Layer *layer, Sight sight,
                       const ViewBlock *view, Rect part) {
    const Solids *solids = layers->solids;
    Rect rects[MAX_BODIES];
    clear(&layer->target, &layer->drawn);
    layer->drawn.count = 0;
    if (!layers->has[sight]) return;
    for (int i = 0; i < solids->count; i++)
        damage_add(&layer->drawn,
                   rects[i] = rect_intersection(pixels_of(solids, i, sight, view), part));
    clear(&layers->hard, &layer->drawn);
    for (int i = 0; i < layer->drawn.count; i++) {
        Rect rect = layer->drawn.rects[i];
        gl.ClearTexSubImage(layers->depth, 0, rect.x, rect.y, 0, rect.width, rect.height, 1,
                            GL_DEPTH_STENCIL, GL_FLOAT_32_UNSIGNED_INT_24_8_REV, (float[]){1, 0});
    }

    target_bind(&layers->normals, part);
    gl.Enable(GL_DEPTH_TEST);
    gl.Enable(GL_STENCIL_TEST);
    gl.StencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
    draw_faces(layers, sight, rects);
    gl.Disable(GL_DEPTH_TEST);
    gl.StencilOp(GL_KEEP, GL_KEEP, GL_KEEP);

    gl.BindTextureUnit(UNIT_FRAME, layers->normals.texture);
    gl.BindTextureUnit(UNIT_DEPTH, layers->depth);
    gl.UseProgram(layers->shade_programs[sight]);
    shade_faces(layers, crowd, rects);
    gl.Disable(GL_STENCIL_TEST);

    for (int i = 0; i < layer->drawn.count; i++)
        target_copy(&layers->hard, &layer->target, layer->drawn.rects[i]);
    target_bind(&layer->target, part);
    for (int i = 0; i < solids->count; i++)
        if (!rect_is_empty(rects[i])) add_edges(layers, i, sight, view, part);
    edges_draw(&layers->edges, &layers->hard, layers->depth);
}

void layers_prepare(Layers *layers, const ViewBlock *view) {
    const Crowd whole = {0}; // images lie elsewhere than the bodies and their shadows
    fit(layers, view);
    if (layers->has[REFRACTED]) {
        solids_face(layers->solids, view->eye);
        draw_layer(layers, &whole, &layers->below, REFRACTED, view, target_rect(&layers->hard));
    }
    draw_layer(layers, &whole, &layers->above, MIRRORED, view, target_rect(&layers->hard));
    gl.BindTextureUnit(UNIT_MIRRORED, layers->above.target.texture);
    gl.BindTextureUnit(UNIT_REFRACTED, layers->below.target.texture);
}

Damage layers_draw(Layers *layers, const Crowd *crowd, const ViewBlock *view, const Target *target,
                   Rect part) {
    if (layers->solids->setup->for_truth) {
        target_bind(target, part);
        draw_faces(layers, DIRECT, NULL);
        return (Damage){0};
    }
    fit(layers, view);
    Layer *layer = &layers->above;
    // Edges are smoothed from their neighbours.
    draw_layer(layers, crowd, layer, DIRECT, view,
               rect_intersection(rect_grown(part, 1), target_rect(target)));
    gl.BindTextureUnit(UNIT_MIRRORED, layer->target.texture);
    gl.BindTextureUnit(UNIT_FRAME, target->texture);
    gl.UseProgram(layers->over_program);
    Damage drawn = {0};
    for (int i = 0; i < layer->drawn.count; i++)
        damage_add(&drawn, rect_intersection(layer->drawn.rects[i], part));
    for (int i = 0; i < drawn.count; i++) {
        target_bind(target, drawn.rects[i]);
        gl.TextureBarrier();
        program_draw_everywhere();
    }
    return drawn;
}
