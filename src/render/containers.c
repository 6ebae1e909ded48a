#include "render/containers.h"

#include "base/memory.h"
#include "render/dimmer.h"
#include "render/material.h"
#include "render/octagon.h"
#include "render/program.h"
#include "render/truth.h"
#include "render/wares.h"

#include <stdlib.h>
#include <sys/param.h>

// As in shaders/ware.glsl.
typedef enum { PASS_SHADE, PASS_BEHIND, PASS_BEFORE, PASSES } WarePass;
enum { WARE_ROWS = 8, RING_SPOTS = 12 };

static const float OCCLUSION_REACH = 0.7f; // in radii of a ware
static const float SHADE_ON_LIQUID = 0.7f; // the share of it that a full pool shows

typedef struct {
    vec3s spots[MAX_PROFILE_POINTS * RING_SPOTS]; // whose convex hull holds the ware, in its frame
    int spot_count;
    GLuint programs[PASSES];
} Drawn;

struct Containers {
    const Setup *setup;
    Ware wares[MAX_WARES];
    Drawn drawn[MAX_WARES];
    int count;
    bool has_opaque;
    vec3s liquid_opacity; // a metre
    float shade_y;
    Dimmer dimmer;
    // One over the depth of the opaque wares, drawn beside the frame.
    Target cover;
    Target uncovered; // the frame before them
    Rect covered;
    GLuint framebuffer;
};

static bool compile(Containers *containers, int index, Error *error) {
    const Setup *setup = containers->setup;
    const Ware *ware = &containers->wares[index];
    for (WarePass pass = 0; pass < PASSES; pass++) {
        if (setup->for_truth && pass != PASS_BEHIND) continue;
        char *defines =
            memory_printf("#define PASS %d\n#define BOX %d\n#define BANDS %d\n#define GLASS %d\n"
                          "#define COVERED %d\n#define SEE_THROUGH %d\n#define SHADE_PIXELS %d.\n"
                          "#define SHADE_EDGE %d.\n",
                          pass, ware->is_box, ware->band_count, ware->is_glass && !setup->for_truth,
                          containers->has_opaque, setup->see_through, DIMMER_PIXELS, DIMMER_EDGE);
        bool is_needed =
            setup->for_truth || pass == PASS_SHADE ||
            (pass == PASS_BEHIND ? !ware->is_glass : ware->is_glass || setup->see_through);
        GLuint *program = &containers->drawn[index].programs[pass];
        if (is_needed)
            *program =
                setup_program(setup, &setup->pool_lights, "ware_vertex", "ware", defines, error);
        free(defines);
        if (is_needed && !*program) return false;
    }
    return true;
}

static void find_spots(const Hull *hull, Drawn *drawn) {
    double widening = hull->is_box ? 1 : 1.01 / cos(PI / RING_SPOTS);
    for (int ring = 0; ring < hull->count; ring++)
        for (int i = 0; i < (hull->is_box ? 4 : RING_SPOTS); i++) {
            Vector spot =
                hull_ring_point(hull, ring, hull->is_box ? (i + 0.5) / 4 : (double)i / RING_SPOTS);
            drawn->spots[drawn->spot_count++] =
                vec3_from(each_times(spot, vector(widening, 1, widening)).at);
        }
}

bool containers_have_cover(const Look *look) {
    bool has_cover = false;
    for (int i = 0; i < look->container_count; i++) has_cover |= look->containers[i].is_opaque;
    for (int i = 0; i < look->faucet_count; i++) has_cover |= look->faucets[i].is_visible;
    return has_cover;
}

Containers *containers_create(const Setup *setup, const Look *look, const Snapshot *first,
                              Error *error) {
    Containers *containers = memory_alloc(1, sizeof *containers);
    containers->setup = setup;
    containers->count = wares_build(setup, look, &first->vessels, containers->wares);
    // Refraction lifts a floor by about a third of its depth.
    containers->shade_y = setup->layout.floor_y * (!setup->wet          ? 1
                                                   : setup->see_through ? 0.65f
                                                                        : 0);
    const Texture *texture = &look->texture;
    for (int c = 0; c < 3; c++)
        containers->liquid_opacity.raw[c] =
            texture_is_clear(texture)
                ? (float)(material_absorption(texture, c) + texture->turbidity)
                : 1e4f;
    containers->has_opaque = containers_have_cover(look);
    gl.CreateFramebuffers(1, &containers->framebuffer);
    bool ok = true;
    for (int i = 0; ok && i < containers->count; i++) {
        find_spots(&containers->wares[i].bounds, &containers->drawn[i]);
        ok = compile(containers, i, error);
    }
    if (ok) return containers;
    containers_destroy(containers);
    return NULL;
}

void containers_destroy(Containers *containers) {
    if (!containers) return;
    dimmer_destroy(&containers->dimmer);
    target_destroy(&containers->cover);
    target_destroy(&containers->uncovered);
    gl.DeleteFramebuffers(1, &containers->framebuffer);
    free(containers);
}

void containers_update(Containers *containers, const Snapshot *snapshot) {
    for (int i = 0; i < containers->count; i++)
        ware_place(&containers->wares[i], &snapshot->vessels);
}

static vec3s middle_of(const Ware *ware) {
    return glms_mat4_mulv3(ware->placement, (vec3s){{0, (float)hull_top(&ware->bounds) / 2, 0}}, 1);
}

static float radius_of(const Ware *ware) {
    double radius = 0;
    for (int i = 0; i < ware->bounds.count; i++)
        radius = greater(radius, ware->bounds.points[i][0]);
    return (float)(radius * greater(ware->stretches[0], 1));
}

static vec4s row_of(Band band) {
    return (vec4s){{band.a, band.b, band.c, band.top}};
}

static void send_ware(const Containers *containers, const Ware *ware) {
    mat4s to_own = glms_mat4_transpose(glms_mat4_inv(ware->placement));
    vec3s color = ware->color;
    if (containers->setup->for_truth)
        color.r = (float)(ware->container < 0 ? LABEL_FAUCETS : LABEL_CONTAINERS + ware->container);
    vec4s rows[WARE_ROWS + 2 * MAX_BANDS] = {
        to_own.col[0],
        to_own.col[1],
        to_own.col[2],
        {{ware->floors[0], 1 / ware->stretches[0], ware->floors[1], 1 / ware->stretches[1]}},
        {{ware->wall, ware->rounding, radius_of(ware), ware->is_metal}},
        glms_vec4(color, ware->level),
        glms_vec4(containers->liquid_opacity, containers->shade_y),
        {{(float)hull_top(&ware->bounds), OCCLUSION_REACH}}};
    for (int i = 0; i < ware->band_count; i++) {
        rows[WARE_ROWS + 2 * i] = row_of(ware->outer[i]);
        rows[WARE_ROWS + 2 * i + 1] = row_of(ware->inner[i]);
    }
    gl.Uniform4fv(PROGRAM_OWN_UNIFORM, WARE_ROWS + 2 * ware->band_count, rows->raw);
}

// Returns the pixels that it may have changed.
static Rect draw(const Containers *containers, int index, WarePass pass, const Octagon *octagon,
                 const Target *target, Rect part) {
    GLuint program = containers->drawn[index].programs[pass];
    Rect rect = octagon_bounds(octagon, part);
    if (!program || rect_is_empty(rect)) return (Rect){0};
    target_bind(target, rect);
    gl.BindTextureUnit(UNIT_FRAME, target->texture);
    gl.TextureBarrier();
    gl.UseProgram(program);
    send_ware(containers, &containers->wares[index]);
    octagon_draw(octagon, target);
    return rect;
}

static Octagon octagon_of(const Containers *containers, int index, const ViewBlock *view) {
    const Drawn *drawn = &containers->drawn[index];
    Octagon octagon = octagon_empty();
    for (int i = 0; i < drawn->spot_count; i++)
        octagon_add_ball(&octagon, view,
                         glms_mat4_mulv3(containers->wares[index].placement, drawn->spots[i], 1),
                         0);
    return octagon;
}

static Rect draw_ware(const Containers *containers, int index, WarePass pass, const ViewBlock *view,
                      const Target *target, Rect part) {
    Octagon octagon = octagon_of(containers, index, view);
    return draw(containers, index, pass, &octagon, target, part);
}

// Where it hides a lamp, or much of the room, from the plane that takes the shade.
static Octagon shade_octagon(const Containers *containers, int index, const ViewBlock *view) {
    const Lights *lights = &containers->setup->pool_lights;
    const Ware *ware = &containers->wares[index];
    Octagon octagon = octagon_empty();
    float y = containers->shade_y, near = OCCLUSION_REACH * radius_of(ware);
    for (int i = 0; i < containers->drawn[index].spot_count; i++) {
        vec3s spot = glms_mat4_mulv3(ware->placement, containers->drawn[index].spots[i], 1);
        if (spot.y - y < 2 * near)
            octagon_add_ball(&octagon, view, (vec3s){{spot.x, y, spot.z}}, near);
        for (const LampBlock *lamp = lights->block.lamps;
             lamp < lights->block.lamps + lights->lamp_count; lamp++) {
            float beyond = fmaxf(spot.y - y, 0) / (lamp->position.y - spot.y);
            octagon.is_everywhere |= lamp->position.y <= spot.y;
            vec3s cast = glms_vec3_lerp(lamp->position, spot, 1 + beyond);
            octagon_add_ball(&octagon, view, (vec3s){{cast.x, y, cast.z}},
                             fminf(lamp->radius * beyond, radius_of(ware)) + near / 4);
        }
    }
    return octagon;
}

void containers_shade(Containers *containers, const ViewBlock *view, const Target *target,
                      Damage *drawn) {
    if (!containers->count) return;
    dimmer_clear(&containers->dimmer, target);
    const Target *shade = &containers->dimmer.picture;
    Damage shaded = {0};
    for (int i = 0; i < containers->count; i++) {
        Octagon octagon = shade_octagon(containers, i, view);
        damage_add(&shaded, octagon_bounds(&octagon, target_rect(target)));
        for (int way = 0; way < OCTAGON; way++) octagon.reaches[way] /= DIMMER_PIXELS;
        draw(containers, i, PASS_SHADE, &octagon, shade, target_rect(shade));
    }
    for (int i = 0; i < shaded.count; i++) {
        dimmer_apply(&containers->dimmer, target, shaded.rects[i],
                     containers->setup->wet ? SHADE_ON_LIQUID : 1);
        damage_add(drawn, shaded.rects[i]);
    }
}

// Opaque wares first, and each kind from far to near, so that a soft edge lies over what is behind.
static void sort_wares(const Containers *containers, vec3s eye, int order[MAX_WARES]) {
    float ranks[MAX_WARES];
    for (int i = 0; i < containers->count; i++) {
        const Ware *ware = &containers->wares[i];
        float rank = (float)ware->is_glass +
                     1 / (1 + glms_vec3_distance(middle_of(ware), eye) + radius_of(ware));
        int at = i;
        for (; at > 0 && ranks[at - 1] > rank; at--)
            ranks[at] = ranks[at - 1], order[at] = order[at - 1];
        ranks[at] = rank;
        order[at] = i;
    }
}

// The frame, with a cleared cover as its second picture.
static Target with_cover(Containers *containers, const ViewBlock *view, const Target *target) {
    Target *cover = &containers->cover;
    target_fit(&containers->uncovered, GL_RGBA8, target->width, target->height);
    if (target_fit(cover, GL_R32F, target->width, target->height)) {
        texture_unfilter(cover->texture);
        containers->covered = target_rect(cover);
    }
    if (!rect_is_empty(containers->covered))
        texture_fill(cover->texture, containers->covered, GL_RED, &(float){0});
    containers->covered = (Rect){0};
    for (int i = 0; i < containers->count; i++) {
        Octagon octagon = octagon_of(containers, i, view);
        if (!containers->wares[i].is_glass)
            containers->covered =
                rect_union(containers->covered, octagon_bounds(&octagon, target_rect(target)));
    }
    if (containers->setup->see_through && !rect_is_empty(containers->covered))
        target_copy(target, &containers->uncovered, containers->covered);
    gl.BindTextureUnit(UNIT_UNCOVERED, containers->uncovered.texture);
    gl.BindTextureUnit(UNIT_COVER, cover->texture);
    gl.NamedFramebufferTexture(containers->framebuffer, GL_COLOR_ATTACHMENT0, target->texture, 0);
    gl.NamedFramebufferTexture(containers->framebuffer, GL_COLOR_ATTACHMENT1, cover->texture, 0);
    gl.NamedFramebufferDrawBuffers(containers->framebuffer, 2,
                                   (GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
    return (Target){target->texture, containers->framebuffer, target->width, target->height};
}

void containers_draw_behind(Containers *containers, const ViewBlock *view, const Target *target,
                            Damage *drawn) {
    if (!containers->has_opaque) return;
    int order[MAX_WARES] = {0};
    sort_wares(containers, view->eye, order);
    Target both = with_cover(containers, view, target);
    for (int i = 0; i < containers->count; i++)
        damage_add(drawn,
                   draw_ware(containers, order[i], PASS_BEHIND, view, &both, target_rect(target)));
}

void containers_draw_before(Containers *containers, const ViewBlock *view, const Target *target,
                            Rect liquid, Damage *drawn) {
    int order[MAX_WARES] = {0};
    sort_wares(containers, view->eye, order);
    for (int i = 0; i < containers->count; i++)
        damage_add(drawn,
                   draw_ware(containers, order[i], PASS_BEFORE, view, target,
                             containers->wares[order[i]].is_glass ? target_rect(target) : liquid));
}

void containers_cover(const Containers *containers, const ViewBlock *view, Damage *covered) {
    for (int i = 0; i < containers->count; i++) {
        Octagon octagon = octagon_of(containers, i, view);
        damage_add(covered, octagon_bounds(&octagon, projection_rect(view)));
    }
}

void containers_draw_truth(Containers *containers, const ViewBlock *view, const Target *target) {
    for (int i = 0; i < containers->count; i++)
        draw_ware(containers, i, PASS_BEHIND, view, target, target_rect(target));
}
