#include "render/stage.h"

#include "base/memory.h"
#include "render/caustics.h"
#include "render/edges.h"
#include "render/patterns.h"
#include "render/program.h"
#include "render/stage_meshes.h"
#include "render/truth.h"

#include <stdlib.h>
#include <sys/param.h>

// Each has a shader with no more in it than it needs.
typedef struct {
    Mesh mesh;
    const Lights *lights;
    GLuint program, bare_program;
} Part;

struct Stage {
    Part parts[PART_COUNT];
    const Setup *setup;
    GLuint backdrop_program, sky_program, sheet;
    Target hard; // the picture before its edges are smoothed
    GLuint depth;
    Edges edges;
};

// The thread's context owns it, since making it takes longer than a small clip does.
static _Thread_local GLuint shared_sheet;

static GLuint upload_sheet(void) {
    if (shared_sheet) return shared_sheet;
    const Picture *pebbles = pattern_pebbles();
    shared_sheet = texture_create(GL_RGBA8, pebbles->width, pebbles->height, true);
    // glGenerateMipmap would have llvmpipe compile shaders, which takes ten times as long.
    Picture picture = *pebbles;
    for (int level = 0; picture.width; level++) {
        gl.TextureSubImage2D(shared_sheet, level, 0, 0, picture.width, picture.height, GL_RGBA,
                             GL_UNSIGNED_BYTE, picture.pixels);
        Picture half = picture_shrunk(&picture, 2);
        if (level) free(picture.pixels);
        picture = half;
    }
    free(picture.pixels);
    return shared_sheet;
}

void stage_forget_shared(void) {
    shared_sheet = 0;
}

static GLuint compile(const Setup *setup, const Part *part, int index, Error *error) {
    static const int labels[PART_COUNT] = {LABEL_POOL, LABEL_POOL,  LABEL_POOL,
                                           LABEL_POOL, LABEL_BRICK, LABEL_SHEET};
    bool is_tiled = index == PART_INSIDE && setup->see_through && !setup->wet && !setup->ground &&
                    !setup->for_truth;
    char *maps = caustics_defines(&setup->layout);
    char *defines = memory_printf(
        "#define LABEL %d\n#define GLOSSY %d\n#define SHEET %d\n#define INSIDE %d\n#define BED %d\n"
        "#define TILED %d\n%s",
        labels[index], index == PART_BRICK, index == PART_SHEET,
        index == PART_INSIDE || index == PART_BED, index == PART_BED, is_tiled,
        is_tiled ? maps : "");
    free(maps);
    GLuint program =
        setup_program(setup, part->lights, "stage_vertex",
                      index == PART_HIDDEN_FLOOR ? "stage_hidden" : "stage", defines, error);
    free(defines);
    return program;
}

static bool prepare(Stage *stage, int index, Error *error) {
    Part *part = &stage->parts[index];
    if (!part->mesh.triangles.count) return true;
    part->program = part->bare_program = compile(stage->setup, part, index, error);
    return part->program;
}

bool stage_expect_redrawing(Stage *stage, Error *error) {
    Setup bare = *stage->setup;
    bare.body_count = 0;
    for (int i = 0; i < PART_COUNT; i++) {
        Part *part = &stage->parts[i];
        if (part->program && !(part->bare_program = compile(&bare, part, i, error))) return false;
    }
    return true;
}

Stage *stage_create(const Setup *setup, const Look *look, Error *error) {
    Stage *stage = memory_alloc(1, sizeof *stage);
    stage->setup = setup;
    for (int i = 0; i < PART_COUNT; i++)
        stage->parts[i] =
            (Part){.mesh = stage_mesh(setup, look, i),
                   .lights = i < PART_BRICK ? &setup->pool_lights : &setup->room_lights};
    bool shows_pebbles = stage->parts[PART_SHEET].mesh.triangles.count || setup->ground;
    if (shows_pebbles && !setup->for_truth) stage->sheet = upload_sheet();

    bool compiled = edges_create(&stage->edges, false, error) &&
                    (stage->backdrop_program = program_get("quad", "backdrop", "", error));
    if (compiled && setup->is_open && setup->room_lights.has_sky)
        compiled = (stage->sky_program =
                        setup_program(setup, &setup->room_lights, "quad", "sky", "", error));
    for (int i = 0; compiled && i < PART_COUNT; i++) compiled = prepare(stage, i, error);
    if (compiled) return stage;
    stage_destroy(stage);
    return NULL;
}

static void destroy_scratch(Stage *stage) {
    target_destroy(&stage->hard);
    gl.DeleteTextures(1, &stage->depth);
}

void stage_destroy(Stage *stage) {
    if (!stage) return;
    for (int i = 0; i < PART_COUNT; i++) mesh_destroy(&stage->parts[i].mesh);
    destroy_scratch(stage);
    edges_destroy(&stage->edges);
    free(stage);
}

// Views take turns with one scratch picture, as large as the largest of them.
static Target scratch_for(Stage *stage, const Target *target) {
    if (stage->hard.width < target->width || stage->hard.height < target->height) {
        int width = MAX(stage->hard.width, target->width),
            height = MAX(stage->hard.height, target->height);
        destroy_scratch(stage);
        stage->hard = target_create(width, height);
        stage->depth = texture_create(GL_DEPTH_COMPONENT32F, width, height, false);
        gl.NamedFramebufferTexture(stage->hard.framebuffer, GL_DEPTH_ATTACHMENT, stage->depth, 0);
    }
    return (Target){stage->hard.texture, stage->hard.framebuffer, target->width, target->height};
}

// The same picture, in the frame that a part stands in.
static ViewBlock view_for(const Stage *stage, int part, const ViewBlock *view) {
    ViewBlock room = *view;
    if (!stage->setup->moves || part < PART_BRICK) return room;
    mat4s to_pool = stage->setup->layout.room_to_pool;
    room.to_clip = glms_mat4_mul(view->to_clip, to_pool);
    room.eye = glms_mat4_mulv3(glms_mat4_inv(to_pool), view->eye, 1);
    return room;
}

Rect stage_bounds(const Stage *stage, const ViewBlock *view) {
    const LayoutBlock *layout = &stage->setup->layout;
    if (stage->setup->is_open) return projection_rect(view);
    Rect bounds = projection_bounds(view, layout_pool_box(layout));
    if (!stage->parts[PART_SHEET].program && !stage->parts[PART_BRICK].program) return bounds;
    ViewBlock room = view_for(stage, PART_SHEET, view);
    return rect_union(bounds, projection_bounds(&room, layout_table_box(layout)));
}

void stage_bind(const Stage *stage) {
    setup_bind(stage->setup);
    gl.BindTextureUnit(UNIT_SHEET, stage->sheet);
}

void stage_draw_faces(const Stage *stage, const ViewBlock *view, Rect rect, bool bare) {
    gl.Enable(GL_CULL_FACE);
    for (const Part *part = stage->parts; part < stage->parts + PART_COUNT; part++) {
        if (!part->mesh.triangles.count) continue;
        lights_bind(part->lights);
        gl.UseProgram(bare ? part->bare_program : part->program);
        ViewBlock own = view_for(stage, (int)(part - stage->parts), view);
        mesh_draw(&part->mesh, &own, rect);
    }
    gl.Disable(GL_CULL_FACE);
}

static void draw_behind(const Stage *stage, Rect rect, const Behind *behind) {
    texture_fill(stage->hard.texture, rect, GL_RGB, behind->color);
    texture_fill(stage->depth, rect, GL_DEPTH_COMPONENT, &(float){1});
    if (stage->sky_program && behind->takes_sky) {
        lights_bind(&stage->setup->room_lights);
        gl.UseProgram(stage->sky_program);
        program_draw_everywhere();
    }
    if (!behind->picture) return;
    gl.BindTextureUnit(UNIT_STAGE, behind->picture);
    gl.UseProgram(stage->backdrop_program);
    gl.Uniform1i(PROGRAM_OWN_UNIFORM, behind->samples);
    program_draw_everywhere();
}

static void draw_edges(Stage *stage, const ViewBlock *view, Rect rect) {
    for (int index = 0; index < PART_COUNT; index++) {
        ViewBlock own = view_for(stage, index, view);
        const MeshEdges *all = &stage->parts[index].mesh.edges;
        for (int i = 0; i < all->count; i++)
            if (mesh_edge_shows(&all->items[i], own.eye))
                edges_add(&stage->edges, &own, rect, all->items[i].from, all->items[i].to);
    }
    edges_draw(&stage->edges, &stage->hard, stage->depth);
}

void stage_draw(Stage *stage, const ViewBlock *view, const Target *target, Rect rect,
                const Behind *behind, bool bare) {
    Target hard = scratch_for(stage, target);
    Rect with_neighbours = rect_intersection(rect_grown(rect, 1), target_rect(target));
    target_bind(&hard, with_neighbours);
    draw_behind(stage, with_neighbours, behind);
    gl.Enable(GL_DEPTH_TEST);
    stage_draw_faces(stage, view, with_neighbours, bare);
    gl.Disable(GL_DEPTH_TEST);
    target_copy(&hard, target, rect);
    target_bind(target, rect);
    draw_edges(stage, view, rect);
}
