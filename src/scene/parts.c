#include "scene/parts.h"

#include "base/key_path.h"
#include "base/memory.h"
#include "sim/basin.h"
#include "sim/features.h"

#include <stdlib.h>
#include <string.h>

static const char *why_look_unused(const void *values, const char *path) {
    const Scene *scene = values;
    const WorldSettings *world = &scene->world;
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
    // Open water has no sheet to take away, and its sky shows the room's light.
    const Look *look = &scene->look;
    const char *light = path_inside(path, "lighting");
    bool is_bare = !pool_is_open(&world->pool) && !look->room.sheet && !look->room.brick;
    if (light && is_bare && look->lighting.affects == AFFECTS_ROOM &&
        strcmp(light, "affects") != 0 && strcmp(light, "exposure") != 0)
        return "the light affects only the room, which has no sheet and no brick";
    if (scene_is_dry(scene) && path_inside(path, "texture")) return "there is no liquid";
    if (!has_ground && path_inside(path, "pool.bed")) return "the pool has no bed";
    if (has_ground && path_inside(path, "texture.tiles")) return "pebbles take the tiles' place";
    return NULL;
}

static const char *why_match_unused(const void *values, const char *path) {
    return scene_is_dry(values) && path_inside(path, "match") ? "there is no liquid to match"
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
