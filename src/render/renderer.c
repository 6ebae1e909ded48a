// Each view keeps its stage as a finished picture. A frame puts the stage back where the last frame
// drew, then draws the bodies' shadows, the liquid and the bodies, and reads back only those parts.
// A view whose head or backdrop has moved draws its stage again first.
#include "render/renderer.h"

#include "base/hash.h"
#include "base/memory.h"
#include "render/bodies.h"
#include "render/containers.h"
#include "render/free_liquid.h"
#include "render/layers.h"
#include "render/liquid.h"
#include "render/program.h"
#include "render/stage.h"
#include "render/streaks.h"
#include "render/truth.h"

#include <stdlib.h>
#include <sys/param.h>

typedef struct {
    ViewBlock block;
    GLuint buffer;
    const HeadPath *path;
    EyePlace eye;
    int supersample;
    Behind behind;
    GLuint backdrop, resolve_program;
    bool additive;
    Target stage, shaded, frame; // bare, with the bodies' shadows, and whole; all supersampled
    Target resolved;             // at the final size, if that or the blending needs a pass
    Damage shadows, drawn;       // where `shaded` and `frame` differ from the stage
    Rect staged;                 // where the stage may differ from the backdrop
    bool started, backdrop_is_new;
    uint64_t instant;
    bool is_patched; // only where bodies have changed, for nothing else ever does
    Footprint footprints[MAX_BODIES];
} View;

struct Renderer {
    Setup setup;
    Stage *stage;
    Liquid *liquid;   // NULL without a height field
    FreeLiquid *free; // NULL without particles
    Bodies *bodies;
    Containers *containers;
    Streaks *streaks; // NULL without rain
    View *views;
    int view_count;
    uint64_t instant; // a hash of all that the snapshot shows
    double time;
    bool blinks, has_only_bodies;
};

Renderer *renderer_create(const RendererParams *params, Error *error) {
    Renderer *renderer = memory_alloc(1, sizeof *renderer);
    Setup *setup = &renderer->setup;
    *setup = setup_create(params->look, params->environment, params->first);
    for (int i = 0; i < params->look->body_count; i++)
        renderer->blinks |= params->look->bodies[i].blinks;
    renderer->has_only_bodies = !setup->wet && !params->first->particles.capacity &&
                                !params->first->vessels.container_count &&
                                !params->first->vessels.faucet_count &&
                                params->first->rain.drops_per_second == 0;
    if ((renderer->stage = stage_create(setup, params->look, error)) &&
        (renderer->bodies = bodies_create(setup, params->look, error)) &&
        (renderer->containers = containers_create(setup, params->look, params->first, error)) &&
        (!setup->wet || (renderer->liquid = liquid_create(setup, params, error))) &&
        (!setup->has_free ||
         (renderer->free = free_liquid_create(setup, params, renderer->liquid, error))) &&
        (params->first->rain.drops_per_second == 0 ||
         (renderer->streaks = streaks_create(setup, params->first, error))) &&
        gl_check(error))
        return renderer;
    renderer_destroy(renderer);
    return NULL;
}

void renderer_destroy(Renderer *renderer) {
    if (!renderer) return;
    for (int i = 0; i < renderer->view_count; i++) {
        View *view = &renderer->views[i];
        gl.DeleteBuffers(1, &view->buffer);
        gl.DeleteTextures(1, &view->backdrop);
        target_destroy(&view->stage);
        target_destroy(&view->shaded);
        target_destroy(&view->frame);
        target_destroy(&view->resolved);
    }
    free(renderer->views);
    streaks_destroy(renderer->streaks);
    free_liquid_destroy(renderer->free);
    liquid_destroy(renderer->liquid);
    containers_destroy(renderer->containers);
    bodies_destroy(renderer->bodies);
    stage_destroy(renderer->stage);
    setup_destroy(&renderer->setup);
    free(renderer);
}

bool renderer_add_view(Renderer *renderer, const HeadPath *path, EyePlace eye, Error *error) {
    const Backdrop *backdrop = &path->camera->backdrop;
    int samples = path->camera->supersample, width = eye.place.width * samples,
        height = eye.place.height * samples;
    renderer->views = memory_resize(renderer->views, renderer->view_count + 1, sizeof(View));
    View *view = &renderer->views[renderer->view_count++];
    *view = (View){
        .path = path,
        .eye = eye,
        .supersample = samples,
        .behind = {.samples = samples, .takes_sky = backdrop_takes_sky(backdrop)},
        .additive = backdrop->blending == BLENDING_ADDITIVE,
        .stage = target_create(width, height),
        .shaded = target_create(width, height),
        .frame = target_create(width, height),
    };
    for (int c = 0; c < 3; c++) view->behind.color[c] = (float)srgb_from_linear(backdrop->color[c]);
    if (*backdrop->file)
        view->backdrop = texture_create(GL_RGBA8, eye.place.width, eye.place.height, false);
    if (!view->additive) view->behind.picture = view->backdrop;
    if (renderer->liquid) liquid_expect_path(renderer->liquid, path, eye);
    if (renderer->free) free_liquid_expect_path(renderer->free, path, eye);
    bool is_redrawn =
        head_moves(&path->camera->head) || renderer->setup.moves || view->behind.picture;
    view->is_patched =
        renderer->has_only_bodies && renderer->setup.solid_count && !is_redrawn && !view->backdrop;
    if (is_redrawn && !stage_expect_redrawing(renderer->stage, error)) return false;
    if (samples > 1 || view->additive) {
        const char *defines = view->additive ? "#define ADDITIVE 1" : "#define ADDITIVE 0";
        view->resolved = target_create(eye.place.width, eye.place.height);
        if (!(view->resolve_program = program_get("quad", "resolve", defines, error))) return false;
    }
    return gl_check(error);
}

void renderer_set_backdrop(Renderer *renderer, int index, const Picture *picture, Rect part) {
    View *view = &renderer->views[index];
    gl.PixelStorei(GL_UNPACK_ROW_LENGTH, picture->width);
    gl.TextureSubImage2D(view->backdrop, 0, 0, 0, part.width, part.height, GL_RGBA,
                         GL_UNSIGNED_BYTE,
                         picture->pixels + 4 * ((size_t)part.y * picture->width + part.x));
    gl.PixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    view->backdrop_is_new = true;
}

void renderer_show(Renderer *renderer, const Snapshot *snapshot) {
    renderer->time = snapshot->time;
    bool timed = renderer->blinks || renderer->streaks ||
                 (renderer->liquid && liquid_moves_by_itself(renderer->liquid)) ||
                 (renderer->free && free_liquid_moves_by_itself(renderer->free));
    size_t skipped = timed ? 0 : offsetof(Snapshot, pool);
    uint64_t instant = hash_bytes(0, (const char *)snapshot + skipped, snapshot->bytes - skipped);
    if (instant == renderer->instant) return;
    renderer->instant = instant;

    setup_follow(&renderer->setup, snapshot);
    if (renderer->streaks) streaks_update(renderer->streaks, snapshot);
    float waterline = renderer->liquid ? liquid_update(renderer->liquid, snapshot) : -INFINITY;
    if (renderer->free) free_liquid_update(renderer->free, snapshot);
    containers_update(renderer->containers, snapshot);
    bodies_update(renderer->bodies, snapshot, waterline);
    bodies_bind(renderer->bodies, true);
    if (renderer->liquid) liquid_light(renderer->liquid, renderer->bodies);
    if (renderer->free) free_liquid_light(renderer->free, renderer->bodies);
}

// Whether the head or the pool has moved. If so, the view follows, and `stale` is where its stage
// changes.
static bool follow_head(const Renderer *renderer, View *view, Rect *stale) {
    Pose pose = head_pose(view->path, renderer->time);
    ViewBlock block = projection_of(view->path->camera, &pose, view->eye, view->supersample);
    block = setup_view(&renderer->setup, block);
    if (projection_is_same(&block, &view->block)) return false;
    Rect before = view->staged;
    view->staged = stage_bounds(renderer->stage, &block);
    *stale = rect_union(before, view->staged);
    view->block = block;
    buffer_fill(&view->buffer, &block, sizeof block);
    return true;
}

static void draw_stage(Renderer *renderer, View *view, Rect stale) {
    bodies_bind(renderer->bodies, false);
    stage_draw(renderer->stage, &view->block, &view->stage, stale, &view->behind, true);
    damage_add(&view->shadows, stale);
    damage_add(&view->drawn, stale);
    view->started = true;
}

static void copy_damage(const Target *from, const Target *to, const Damage *damage, Rect skipped) {
    for (int i = 0; i < damage->count; i++) {
        Rect around[4];
        rect_around(damage->rects[i], skipped, around);
        for (int side = 0; side < COUNT_OF(around); side++)
            if (!rect_is_empty(around[side])) target_copy(from, to, around[side]);
    }
}

static void draw_shaded_stage(Renderer *renderer, const View *view, const Target *target,
                              Rect rect) {
    Crowd crowd = bodies_crowd_in_view(renderer->bodies, &view->block);
    for (CrowdTile tile = {.within = rect, .side = 2 * CROWD_TILE}; crowd_next(&crowd, &tile);)
        stage_draw(renderer->stage, &view->block, target, tile.rect, &view->behind, false);
}

static void draw_shadows(Renderer *renderer, View *view) {
    copy_damage(&view->stage, &view->shaded, &view->shadows, (Rect){0});
    view->shadows.count = 0;
    bodies_shade(renderer->bodies, &view->block, &view->shadows);
    if (renderer->liquid)
        view->shadows = liquid_spares(renderer->liquid, &view->block, &view->shadows);
    for (Rect *rect = view->shadows.rects; rect < view->shadows.rects + view->shadows.count;
         rect++) {
        *rect = rect_intersection(*rect, view->staged);
        draw_shaded_stage(renderer, view, &view->shaded, *rect);
    }
}

static void draw_instant(Renderer *renderer, View *view) {
    bodies_bind(renderer->bodies, true);
    draw_shadows(renderer, view);
    for (int i = 0; i < view->shadows.count; i++) damage_add(&view->drawn, view->shadows.rects[i]);
    copy_damage(&view->shaded, &view->frame, &view->drawn,
                renderer->liquid ? liquid_hides(renderer->liquid, &view->block) : (Rect){0});
    view->drawn = view->shadows;

    lights_bind(&renderer->setup.pool_lights);
    if (renderer->liquid) liquid_bind(renderer->liquid);
    if (renderer->liquid || renderer->free) bodies_prepare(renderer->bodies, &view->block);
    if (renderer->liquid) {
        liquid_draw(renderer->liquid, &view->block, &view->shaded, &view->frame, renderer->bodies);
        damage_add(&view->drawn, liquid_bounds(renderer->liquid, &view->block));
    }
    containers_shade(renderer->containers, &view->block, &view->frame, &view->drawn);
    Rect free = {0};
    if (renderer->free) free = free_liquid_draw_deep(renderer->free, &view->block, &view->frame);
    damage_add(&view->drawn, free);
    if (renderer->streaks)
        damage_add(&view->drawn, streaks_draw(renderer->streaks, &view->block, &view->frame));
    bodies_draw(renderer->bodies, &view->block, &view->frame, target_rect(&view->frame));
    bodies_cover(renderer->bodies, &view->block, &view->drawn);
    containers_draw_behind(renderer->containers, &view->block, &view->frame, &view->drawn);
    if (renderer->free) free_liquid_draw_loose(renderer->free, &view->frame);
    containers_draw_before(renderer->containers, &view->block, &view->frame, free, &view->drawn);
}

// Boxes and meshes that stand still are dear to draw again, and so are their shadows. Returns what
// it has drawn.
static Damage patch_instant(Renderer *renderer, View *view) {
    Footprint now[MAX_BODIES];
    Damage changed = {0};
    if (!view->started) damage_add(&changed, target_rect(&view->frame));
    view->started = true;
    bodies_footprints(renderer->bodies, &view->block, now);
    for (int i = 0; i < renderer->setup.body_count; i++) {
        const Footprint *both[] = {&view->footprints[i], &now[i]};
        if (!glms_vec3_eqv(both[0]->color, now[i].color)) damage_add(&changed, now[i].own);
        for (int j = 0; j < 2 && both[0]->form != now[i].form; j++) {
            damage_add(&changed, both[j]->occlusion);
            damage_add(&changed, both[j]->shadows);
        }
        view->footprints[i] = now[i];
    }
    bodies_bind(renderer->bodies, true);
    for (int i = 0; i < changed.count; i++) {
        if (!bodies_hide_stage(renderer->bodies, &view->block, changed.rects[i]))
            draw_shaded_stage(renderer, view, &view->frame, changed.rects[i]);
        lights_bind(&renderer->setup.pool_lights);
        bodies_draw(renderer->bodies, &view->block, &view->frame, changed.rects[i]);
    }
    return changed;
}

// Returns where the frame may have changed.
static Damage redraw_instant(Renderer *renderer, View *view, Rect stale) {
    if (!view->started || (view->backdrop_is_new && !view->additive))
        stale = target_rect(&view->stage);
    if (!rect_is_empty(stale)) draw_stage(renderer, view, stale);
    Damage changed = view->drawn;
    if (view->backdrop_is_new) damage_add(&changed, target_rect(&view->frame));
    view->backdrop_is_new = false;
    draw_instant(renderer, view);
    for (int i = 0; i < view->drawn.count; i++) damage_add(&changed, view->drawn.rects[i]);
    return changed;
}

static void read_back(const View *view, Rect rect, Picture *frame, Damage *damage) {
    int samples = view->supersample;
    if (view->resolve_program) {
        int x = rect.x / samples, y = rect.y / samples;
        rect = (Rect){x, y, howmany(rect.x + rect.width, samples) - x,
                      howmany(rect.y + rect.height, samples) - y};
        target_bind(&view->resolved, rect);
        gl.BindTextureUnit(UNIT_FRAME, view->frame.texture);
        gl.BindTextureUnit(UNIT_STAGE, view->backdrop);
        gl.UseProgram(view->resolve_program);
        gl.Uniform1i(PROGRAM_OWN_UNIFORM, samples);
        program_draw_everywhere();
    }
    Rect placed = {view->eye.place.x + rect.x, view->eye.place.y + rect.y, rect.width, rect.height};
    target_read(view->resolve_program ? &view->resolved : &view->frame, rect,
                picture_at(frame, placed.x, placed.y), frame->width);
    damage_add(damage, placed);
}

bool renderer_draw(Renderer *renderer, int index, Picture *frame, Damage *damage, Error *error) {
    View *view = &renderer->views[index];
    Rect stale = {0};
    bool moved = follow_head(renderer, view, &stale);
    bool is_current = !moved && !view->backdrop_is_new && view->instant == renderer->instant;
    if (view->started && is_current) return true;
    view->instant = renderer->instant;

    gl.BindBufferBase(GL_UNIFORM_BUFFER, BLOCK_VIEW, view->buffer);
    stage_bind(renderer->stage);
    if (renderer->free) free_liquid_bind(renderer->free);
    Damage changed =
        view->is_patched ? patch_instant(renderer, view) : redraw_instant(renderer, view, stale);
    for (int i = 0; i < changed.count; i++) read_back(view, changed.rects[i], frame, damage);
    return gl_check(error);
}

size_t renderer_memory(const Camera *camera, size_t snapshot_bytes, bool has_solids,
                       int particle_slots) {
    const size_t driver = 100 << 20, patterns = 16 << 20, texel = 24;
    EyePlace eyes[2];
    size_t pixels = camera_eyes(camera, eyes);
    pixels *= (size_t)eyes[0].place.width * eyes[0].place.height;
    size_t samples = pixels * camera->supersample * camera->supersample;
    // Refinement stops at a few pixels to a texel, but a close camera sees only some of them.
    size_t texels = MAX(snapshot_bytes / sizeof(float),
                        (size_t)LIQUID_MAX_REFINED_SIDE * LIQUID_MAX_REFINED_SIDE / 4);
    return driver + patterns + (20 + has_solids * LAYERS_BYTES) * samples + 12 * pixels +
           texel * texels + free_liquid_memory(camera, particle_slots) + truth_memory(camera);
}
