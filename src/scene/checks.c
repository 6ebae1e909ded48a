#include "scene/checks.h"

#include "base/hash.h"
#include "base/memory.h"
#include "media/image.h"
#include "render/solids.h"
#include "scene/json.h"
#include "scene/start.h"
#include "scene/viewing.h"

#include <stdlib.h>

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

bool scene_check(const Scene *scene, Error *error) {
    if (scene_frames(scene) < 1)
        return error_at_key(error, "duration", "%g s is less than a frame at %d frames a second",
                            scene->duration, scene->world.fps);
    FrameShape shape = scene_frame_shape(scene);
    return camera_check(&scene->camera, error) && lighting_check(&scene->look.lighting, error) &&
           check_head_path(scene, error) && check_lamps_are_dry(scene, error) &&
           solids_check(&scene->look, scene_solid_count(scene), !scene_is_dry(scene), error) &&
           check_blinks(scene, error) && overlays_check(scene, scene_frames(scene), error) &&
           tiling_check(scene, error) && presentation_check(scene, error) &&
           encoding_check(&scene->encoding, &shape, error) &&
           targets_check(scene->match.stated, error);
}

// Takes over `what`.
static bool is_new(cJSON *checked, char *what) {
    bool seen = json_member(checked, what);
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
