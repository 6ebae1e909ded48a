#include "render/free_liquid.h"

#include "render/nets.h"
#include "render/outlines.h"
#include "render/peel_rows.h"
#include "render/program.h"
#include "render/ripples.h"
#include "render/truth.h"

#include <sys/param.h>

enum {
    LEAST_RELIEF_CELLS = 16,
    MOST_RELIEF_CELLS = 128,
    RIPPLE_TEXELS = 8,
    MOST_RIPPLE_SIDE = 1024
};
// The textures that only the layer in hand needs, from UNIT_PEELED on.
enum { ENTRY_NORMALS, EXIT_NEARNESS, EXIT_NORMALS, PEELED_TEXTURES };

struct FreeLiquid {
    const Setup *setup;
    Nets *nets;
    LiquidMesh mesh;
    Peel peel;
    Outlines outlines;
    // Without a height field, one is made up for the texture, the caustics and sunken solids.
    Snapshot *relief;
    Liquid *stand_in;
    Surface *ripples; // texture.detail alone, or NULL
    float *calm;
    GLuint deep_program, far_program, near_program;

    GLuint entries[PEEL_ENTRIES], peeled[PEELED_TEXTURES];
    Rect sent[PEEL_ENTRIES]; // where each of the entries is not zero
    // A depth test against these is the one way to make llvmpipe skip the pixels without liquid.
    uint16_t *marks;
    GLuint mark_texture, framebuffer;
    Target behind;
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
    liquid->ripples = surface_create(&field, SURFACE_WALLED, 1, detail);
    liquid->calm = memory_alloc(field.cells[0] * field.cells[1], sizeof(float));
}

static GLuint compile(const FreeLiquid *liquid, const Liquid *material, const char *layer,
                      Error *error) {
    char *defines = memory_printf("%s#define RIPPLES %d\n%s", liquid_defines(material),
                                  liquid->ripples != NULL, layer);
    GLuint program =
        setup_program(liquid->setup, &liquid->setup->pool_lights, "relay", "free", defines, error);
    free(defines);
    return program;
}

static bool create_passes(FreeLiquid *liquid, const RendererParams *params, const Liquid *field,
                          Error *error) {
    const Setup *setup = liquid->setup;
    if (setup->for_truth) {
        char *label = memory_printf("#define LABEL %d", LABEL_LIQUID);
        liquid->deep_program =
            setup_program(setup, &setup->pool_lights, "quad", "truth_free", label, error);
        free(label);
        return liquid->deep_program;
    }
    if (!field) {
        RendererParams made_up = *params;
        made_up.first = liquid->relief = create_relief(params->first);
        if (!(field = liquid->stand_in = liquid_create(setup, &made_up, error))) return false;
        if (params->look->texture.has_detail) create_ripples(liquid, &params->look->texture.detail);
    }
    if (!setup->see_through) return (liquid->deep_program = compile(liquid, field, "", error));
    liquid->far_program = liquid->near_program =
        compile(liquid, field, "#define LOOSE\n#define OVER_DEEP 0", error);
    if (!liquid->near_program || setup->wet) return liquid->near_program;
    return (liquid->deep_program = compile(liquid, field, "", error)) &&
           (liquid->far_program =
                compile(liquid, field, "#define LOOSE\n#define OVER_DEEP 1", error));
}

FreeLiquid *free_liquid_create(const Setup *setup, const RendererParams *params, Liquid *field,
                               Error *error) {
    FreeLiquid *liquid = memory_alloc(1, sizeof *liquid);
    liquid->setup = setup;
    liquid->nets = nets_create(params->first, setup->layout.rim_top);
    gl.CreateFramebuffers(1, &liquid->framebuffer);
    if (create_passes(liquid, params, field, error)) return liquid;
    free_liquid_destroy(liquid);
    return NULL;
}

static void destroy_pictures(FreeLiquid *liquid) {
    gl.DeleteTextures(PEEL_ENTRIES, liquid->entries);
    gl.DeleteTextures(PEELED_TEXTURES, liquid->peeled);
    gl.DeleteTextures(1, &liquid->mark_texture);
    target_destroy(&liquid->behind);
    free(liquid->marks);
}

void free_liquid_destroy(FreeLiquid *liquid) {
    if (!liquid) return;
    destroy_pictures(liquid);
    gl.DeleteFramebuffers(1, &liquid->framebuffer);
    surface_destroy(liquid->ripples);
    liquid_destroy(liquid->stand_in);
    outlines_destroy(&liquid->outlines);
    peel_destroy(&liquid->peel);
    liquid_mesh_destroy(&liquid->mesh);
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
    if (liquid->ripples) surface_update(liquid->ripples, liquid->calm, snapshot->time);
    if (!liquid->stand_in) return;
    liquid->relief->time = snapshot->time;
    nets_relief(liquid->nets, &liquid->relief->fields[0], relief_heights(liquid->relief));
    liquid_update(liquid->stand_in, liquid->relief);
}

void free_liquid_light(FreeLiquid *liquid) {
    if (liquid->stand_in) liquid_light(liquid->stand_in);
}

void free_liquid_bind(const FreeLiquid *liquid) {
    if (liquid->stand_in) liquid_bind(liquid->stand_in);
    if (liquid->ripples) gl.BindTextureUnit(UNIT_WAKE, surface_texture(liquid->ripples));
}

static GLuint create_plane(const Peel *peel) {
    GLuint texture = texture_create(GL_R32F, peel->width, peel->height, false);
    gl.TextureParameteri(texture, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl.TextureParameteri(texture, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    texture_fill(texture, (Rect){0, 0, peel->width, peel->height}, GL_RED, &(float){0});
    return texture;
}

static void fit_pictures(FreeLiquid *liquid) {
    const Peel *peel = &liquid->peel;
    if (liquid->behind.width == peel->width && liquid->behind.height == peel->height) return;
    destroy_pictures(liquid);
    for (int i = 0; i < (peel->is_clear ? PEEL_ENTRIES : 1); i++) {
        liquid->entries[i] = create_plane(peel);
        liquid->sent[i] = (Rect){0};
    }
    for (int i = 0; i < (peel->is_clear ? PEELED_TEXTURES : 1); i++)
        liquid->peeled[i] = create_plane(peel);
    liquid->marks = memory_alloc(peel->stride, peel->height * sizeof *liquid->marks);
    liquid->mark_texture = texture_create(GL_DEPTH_COMPONENT16, peel->width, peel->height, false);
    gl.NamedFramebufferTexture(liquid->framebuffer, GL_DEPTH_ATTACHMENT, liquid->mark_texture, 0);
    liquid->behind = target_create(peel->width, peel->height);
}

static void send(const Peel *peel, GLuint texture, Rect rect, const void *plane, bool is_marks) {
    if (rect_is_empty(rect)) return;
    size_t skipped = ((size_t)rect.y * peel->stride + rect.x) * (is_marks ? 2 : 4);
    gl.PixelStorei(GL_UNPACK_ROW_LENGTH, peel->stride);
    gl.TextureSubImage2D(texture, 0, rect.x, rect.y, rect.width, rect.height,
                         is_marks ? GL_DEPTH_COMPONENT : GL_RED,
                         is_marks ? GL_UNSIGNED_SHORT : GL_FLOAT, (const char *)plane + skipped);
    gl.PixelStorei(GL_UNPACK_ROW_LENGTH, 0);
}

static void peel_mesh(FreeLiquid *liquid, const ViewBlock *view) {
    Peel *peel = &liquid->peel;
    peel_draw(peel, &liquid->mesh, view, liquid->setup->see_through && !liquid->setup->for_truth);
    fit_pictures(liquid);
    for (int i = 0; i < (peel->is_clear ? PEEL_ENTRIES : 1); i++) {
        Rect held = i == DEEP_ENTRY ? peel->deep : peel->loose;
        send(peel, liquid->entries[i], rect_union(held, liquid->sent[i]), peel->faces[i].nearness,
             false);
        liquid->sent[i] = held;
        gl.BindTextureUnit(UNIT_ENTRIES + i, liquid->entries[i]);
    }
}

// Shaders take differences across squares of four pixels.
static Rect in_whole_squares(const Peel *peel, Rect rect) {
    int x = rect.x & -2, y = rect.y & -2;
    return rect_intersection(
        (Rect){x, y, roundup(rect.x + rect.width, 2) - x, roundup(rect.y + rect.height, 2) - y},
        (Rect){0, 0, peel->width, peel->height});
}

// Binds a layer's faces. Returns the pixels that have it.
static Rect bind_layer(FreeLiquid *liquid, PeelFace entry) {
    const Peel *peel = &liquid->peel;
    Rect rect = WIDE_CALL(peel_mark)(peel, entry, liquid->sent[entry], liquid->marks);
    Rect squares = in_whole_squares(peel, rect);
    const FacePlanes *exit = &peel->faces[entry == FAR_ENTRY ? FAR_EXIT : NEAR_EXIT];
    const void *planes[] = {peel->faces[entry].normals, exit->nearness, exit->normals};
    gl.BindTextureUnit(UNIT_PEELED, liquid->entries[entry]);
    for (int i = 0; i < (entry == DEEP_ENTRY ? 1 : PEELED_TEXTURES); i++) {
        send(peel, liquid->peeled[i], squares, planes[i], false);
        gl.BindTextureUnit(UNIT_PEELED + 1 + i, liquid->peeled[i]);
    }
    return rect;
}

static void draw_layer(FreeLiquid *liquid, PeelFace entry, GLuint program, const Target *target) {
    Rect rect = bind_layer(liquid, entry);
    if (rect_is_empty(rect)) return;
    send(&liquid->peel, liquid->mark_texture, rect, liquid->marks, true);
    if (entry != DEEP_ENTRY) {
        target_copy(target, &liquid->behind, target_rect(target));
        gl.BindTextureUnit(UNIT_BEHIND, liquid->behind.texture);
    }
    gl.NamedFramebufferTexture(liquid->framebuffer, GL_COLOR_ATTACHMENT0, target->texture, 0);
    target_bind(&(Target){0, liquid->framebuffer, target->width, target->height}, rect);
    gl.BindTextureUnit(UNIT_FRAME, target->texture);
    gl.TextureBarrier();
    gl.UseProgram(program);
    gl.Enable(GL_DEPTH_TEST);
    gl.DepthMask(GL_FALSE);
    program_draw_everywhere();
    gl.DepthMask(GL_TRUE);
    gl.Disable(GL_DEPTH_TEST);
}

Rect free_liquid_draw_deep(FreeLiquid *liquid, const ViewBlock *view, const Target *stage,
                           const Target *target) {
    peel_mesh(liquid, view);
    gl.BindTextureUnit(UNIT_STAGE, stage->texture);
    if (liquid->deep_program) draw_layer(liquid, DEEP_ENTRY, liquid->deep_program, target);
    return outlines_reach(&liquid->peel);
}

void free_liquid_draw_loose(FreeLiquid *liquid, const Target *target) {
    if (liquid->peel.is_clear) {
        lights_bind(&liquid->setup->pool_lights);
        draw_layer(liquid, FAR_ENTRY, liquid->far_program, target);
        draw_layer(liquid, NEAR_ENTRY, liquid->near_program, target);
    }
    outlines_smooth(&liquid->outlines, &liquid->peel, target);
}

void free_liquid_draw_truth(FreeLiquid *liquid, const ViewBlock *view, const Target *target) {
    peel_mesh(liquid, view);
    target_bind(target, bind_layer(liquid, DEEP_ENTRY));
    gl.UseProgram(liquid->deep_program);
    program_draw_everywhere();
}

size_t free_liquid_memory(int capacity, size_t samples) {
    enum { FIXED = 32 << 20, A_PARTICLE = 600, A_SAMPLE = 76 };
    return FIXED + bulk_memory(capacity) + (size_t)A_PARTICLE * capacity + A_SAMPLE * samples;
}
