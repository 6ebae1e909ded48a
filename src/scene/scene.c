#include "scene/scene.h"

#include "base/hash.h"
#include "base/memory.h"
#include "render/renderer.h"
#include "scene/spelling.h"
#include "scene/viewing.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

// Nine tenths of a scene's bytes are room in these lists, which stays zeroed. In order of offset.
#define LIST(items, count)                                                                         \
    {                                                                                              \
        offsetof(Scene, items), sizeof((Scene *)0)->items, sizeof *((Scene *)0)->items,            \
            offsetof(Scene, count)                                                                 \
    }
static const struct {
    size_t offset, size, item_size, count_offset;
} long_lists[] = {
    LIST(world.bodies, world.body_count),
    LIST(world.containers, world.container_count),
    LIST(overlays.items, overlays.count),
    LIST(labels.words, labels.word_count),
};

enum { SPAN_COUNT = COUNT_OF(long_lists) + 1 };

typedef struct {
    size_t from, to;
} Span;

static void find_used_spans(const Scene *scene, Span spans[SPAN_COUNT]) {
    spans[0].from = 0;
    for (int i = 0; i < COUNT_OF(long_lists); i++) {
        int count = *(const int *)((const char *)scene + long_lists[i].count_offset);
        spans[i].to = long_lists[i].offset + count * long_lists[i].item_size;
        spans[i + 1].from = long_lists[i].offset + long_lists[i].size;
    }
    spans[SPAN_COUNT - 1].to = sizeof *scene;
}

void scene_clear(Scene *scene) {
    Span spans[SPAN_COUNT];
    find_used_spans(scene, spans);
    for (int i = 0; i < SPAN_COUNT; i++)
        memset((char *)scene + spans[i].from, 0, spans[i].to - spans[i].from);
}

uint64_t scene_hash_span(const Scene *scene, uint64_t so_far, size_t from, size_t to) {
    Span spans[SPAN_COUNT];
    find_used_spans(scene, spans);
    for (int i = 0; i < SPAN_COUNT; i++) {
        size_t first = MAX(from, spans[i].from), end = MIN(to, spans[i].to);
        if (first < end) so_far = hash_bytes(so_far, (const char *)scene + first, end - first);
    }
    return so_far;
}

int scene_frames(const Scene *scene) {
    return (int)lround(scene->duration * scene->world.fps);
}

int scene_frames_in(const Scene *scene, double seconds) {
    return (int)lround(seconds * scene->world.fps);
}

FrameShape scene_frame_shape(const Scene *scene) {
    Rect eye = camera_first_part(&scene->camera);
    return (FrameShape){.size = {scene->camera.size[0], scene->camera.size[1]},
                        .eye_size = {eye.width, eye.height},
                        .fps = scene->world.fps,
                        .full_chroma = camera_mixes_eyes(&scene->camera),
                        .distorted = scene->camera.display.has_lenses};
}

bool scene_is_dry(const Scene *scene) {
    return !strcmp(solver_names[scene->world.dynamics.solver], "none");
}

bool scene_submerges(const Scene *scene, const double point[3]) {
    const WorldSettings *world = &scene->world;
    const double *size = world->pool.size;
    bool inside = fabs(point[0]) < size[0] / 2 && fabs(point[2]) < size[1] / 2;
    return point[1] <= 0 && (inside || pool_is_open(&world->pool)) && !scene_is_dry(scene) &&
           !world->initial.has_block && !world->initial.dry;
}

int scene_solid_count(const Scene *scene) {
    const WorldSettings *world = &scene->world;
    int count = world->has_paddle;
    for (int i = 0; i < world->body_count; i++)
        count += world->bodies[i].shape != SHAPE_SPHERE || world->bodies[i].soft;
    return count;
}

int scene_find_object(const Scene *scene, const char *name) {
    for (int i = 0; *name && i < scene->world.body_count; i++)
        if (spelling_matches(name, scene->world.bodies[i].name)) return i;
    return -1;
}

bool scene_check_object(const Scene *scene, const char *key, const char *name, Error *error) {
    if (!*name || scene_find_object(scene, name) >= 0) return true;
    Suggestion suggestion = {.typed = name};
    for (int i = 0; i < scene->world.body_count; i++)
        suggestion_offer(&suggestion, scene->world.bodies[i].name);
    return error_at_key(error, key, "there is no object \"%s\"; %s", name,
                        suggestion_advice(&suggestion).text);
}

size_t scene_memory(const Scene *scene, const WorldPlan *plan) {
    FrameShape shape = scene_frame_shape(scene);
    bool has_solids = scene_solid_count(scene) > 0;
    return plan->world_bytes + plan->snapshot_bytes +
           renderer_memory(&scene->camera, plan->snapshot_bytes, has_solids, plan->particle_slots) +
           viewing_memory(&scene->camera) + encoding_memory(&scene->encoding, &shape);
}
