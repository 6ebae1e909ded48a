#include "scene/parts.h"

#include "base/hash.h"
#include "base/memory.h"
#include "media/image.h"
#include "render/solids.h"
#include "render/truth.h"
#include "scene/start.h"
#include "scene/viewing.h"
#include "sim/basin.h"
#include "sim/features.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool is_dry(const WorldSettings *world) {
    return !strcmp(solver_names[world->dynamics.solver], "none");
}

bool scene_submerges(const Scene *scene, const double point[3]) {
    const WorldSettings *world = &scene->world;
    const double *size = world->pool.size;
    bool inside = fabs(point[0]) < size[0] / 2 && fabs(point[2]) < size[1] / 2;
    return point[1] <= 0 && (inside || pool_is_open(&world->pool)) && !is_dry(world) &&
           !world->initial.has_block && !world->initial.dry;
}

static const char *why_look_unused(const void *values, const char *path) {
    const WorldSettings *world = &((const Scene *)values)->world;
    const char *index_and_key = path_inside(path, "objects");
    if (index_and_key) {
        char *key;
        const BodySettings *body = &world->bodies[strtol(index_and_key, &key, 10)];
        if (path_inside(key + 1, "checker") && (body->soft || body->shape == SHAPE_SPHERE))
            return "it is for a rigid box or mesh";
        if (!strcmp(key, ".shadows") && !body->soft && body->shape == SHAPE_SPHERE)
            return "a rigid sphere always casts both";
    }
    bool has_ground = has_bed(world) || starts_bare(world);
    if (pool_is_open(&world->pool) && (path_inside(path, "room") || path_inside(path, "pool.rim")))
        return "open water has no walls and no room";
    if (is_dry(world) && path_inside(path, "texture")) return "there is no liquid";
    if (!has_ground && path_inside(path, "pool.bed")) return "the pool has no bed";
    if (has_ground && path_inside(path, "texture.tiles")) return "pebbles take the tiles' place";
    return NULL;
}

static const char *why_match_unused(const void *values, const char *path) {
    const Scene *scene = values;
    return is_dry(&scene->world) && path_inside(path, "match") ? "there is no liquid to match"
                                                               : NULL;
}

static const char *why_camera_unused(const void *values, const char *path) {
    const Scene *scene = values;
    bool shows_sky = pool_is_open(&scene->world.pool) && scene->look.lighting.dome == DOME_SKY &&
                     backdrop_takes_sky(&scene->camera.backdrop);
    return shows_sky && !strcmp(path, "room.backdrop") ? "the sky shows behind open water" : NULL;
}

// clang-format off
static const Setting timing_settings[] = {
    {"duration", SETTING_NUMBER, 0, offsetof(Scene, duration), "10", 0.001, 7200, "s",
     .help = "Length of each clip, which has round(duration × output.fps) frames."},
    {0}};

static const SettingPart timing_part = {timing_settings, NULL};

const PlacedPart scene_parts[] = {
    {&timing_part, 0, NULL},
    {&world_part, offsetof(Scene, world), NULL},
    {&look_part, offsetof(Scene, look), why_look_unused},
    {&camera_part, offsetof(Scene, camera), why_camera_unused},
    {&encoding_part, offsetof(Scene, encoding), NULL},
    {&overlays_part, 0, NULL},
    {&presentation_part, 0, NULL},
    {&landing_part, 0, NULL},
    {&labels_part, 0, NULL},
    {&tiling_part, 0, NULL},
    {&match_part, offsetof(Scene, match), why_match_unused},
};
// clang-format on

const int scene_part_count = COUNT_OF(scene_parts);

Key *scene_keys(void) {
    return keys_create(scene_parts, scene_part_count);
}

int scene_frames(const Scene *scene) {
    return (int)lround(scene->duration * scene->world.fps);
}

FrameShape scene_frame_shape(const Scene *scene) {
    Rect eye = camera_first_part(&scene->camera);
    return (FrameShape){.size = {scene->camera.size[0], scene->camera.size[1]},
                        .eye_size = {eye.width, eye.height},
                        .fps = scene->world.fps,
                        .full_chroma = camera_mixes_eyes(&scene->camera),
                        .distorted = scene->camera.display.has_lenses};
}

static bool check_lamps_are_dry(const Scene *scene, Error *error) {
    const Lighting *lighting = &scene->look.lighting;
    for (const Lamp *lamp = lighting->lamps; lamp < lighting->lamps + lighting->lamp_count; lamp++)
        if (lamp->kind != LAMP_DIRECTIONAL && scene_submerges(scene, lamp->position))
            return error_at_key(error, "lighting.lamps",
                                "%s is in or under the liquid, which is lit only from above; y is "
                                "up, and the surface is at 0",
                                lamp->name);
    return true;
}

// A recording waits for scene_check_inputs.
static bool check_head_path(const Scene *scene, Error *error) {
    HeadPath path;
    return *scene->camera.head.recording ||
           (viewing_read_path(scene, &scene->camera, &path, error) &&
            viewing_check_path(scene, &path, error));
}

static bool check_blinks(const Scene *scene, Error *error) {
    const Look *look = &scene->look;
    for (int i = 0; i < look->body_count; i++) {
        if (2 * look->bodies[i].blink.rate <= scene->world.fps) continue;
        error_describe(error, "", "%d frames a second can show at most %g Hz", scene->world.fps,
                       scene->world.fps / 2.0);
        return body_refuse(&scene->world.bodies[i], "blink.rate", error);
    }
    return true;
}

static int count_solids(const WorldSettings *world) {
    int count = world->has_paddle;
    for (int i = 0; i < world->body_count; i++)
        count += world->bodies[i].shape != SHAPE_SPHERE || world->bodies[i].soft;
    return count;
}

bool scene_check(const Scene *scene, Error *error) {
    if (scene_frames(scene) < 1)
        return error_at_key(error, "duration", "%g s is less than a frame at %d frames a second",
                            scene->duration, scene->world.fps);
    FrameShape shape = scene_frame_shape(scene);
    return camera_check(&scene->camera, error) && lighting_check(&scene->look.lighting, error) &&
           check_head_path(scene, error) && check_lamps_are_dry(scene, error) &&
           solids_check(&scene->look, count_solids(&scene->world), !is_dry(&scene->world), error) &&
           check_blinks(scene, error) && overlays_check(scene, error) &&
           tiling_check(scene, error) && presentation_check(scene, error) &&
           encoding_check(&scene->encoding, &shape, error) &&
           targets_check(scene->match.stated, error);
}

// Takes over `what`.
static bool is_new(cJSON *checked, char *what) {
    bool seen = cJSON_GetObjectItemCaseSensitive(checked, what);
    if (!seen) cJSON_AddNullToObject(checked, what);
    free(what);
    return !seen;
}

static bool check_image(const char *key, const char *path, cJSON *checked, Error *error) {
    if (!*path || !is_new(checked, memory_printf("image %s", path)) || image_check(path, error))
        return true;
    return error_at_key(error, key, "%s", error->message);
}

bool scene_check_inputs(const Scene *scene, cJSON *checked, Error *error) {
    if (!check_image("texture.image", scene->look.texture.image, checked, error) ||
        !check_image("lighting.environment", scene->look.lighting.environment, checked, error))
        return false;
    uint64_t pool = hash_bytes(scene_frames(scene), &scene->world.pool, sizeof scene->world.pool);
    HashText view = hash_text(hash_bytes(pool, &scene->camera, sizeof(Camera)));
    bool is_filled = scene_submerges(scene, (double[3]){0});
    if (is_new(checked, memory_printf("view %s %d %d", view.text, scene->world.fps, is_filled)) &&
        !viewing_check(scene, error))
        return false;
    if (!world_has_unplanned_checks(&scene->world)) return true;
    WorldSettings world = scene->world;
    world.seed = 0; // which decides none of them
    if (!is_new(checked, memory_printf("world %s", hash_text(world_events_hash(&world)).text)))
        return true;
    WorldInputs inputs;
    bool ok =
        scene_read_inputs(scene, &inputs, error) && world_check(&scene->world, &inputs, error);
    scene_free_inputs(&inputs);
    return ok;
}

size_t scene_memory(const Scene *scene, const WorldPlan *plan) {
    FrameShape shape = scene_frame_shape(scene);
    bool has_solids = count_solids(&scene->world) > 0;
    return plan->world_bytes + plan->snapshot_bytes +
           renderer_memory(&scene->camera, plan->snapshot_bytes, has_solids, plan->particle_slots) +
           viewing_memory(&scene->camera) + encoding_memory(&scene->encoding, &shape);
}
