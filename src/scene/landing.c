#include "scene/landing.h"

#include "base/memory.h"
#include "scene/rehearsal.h"
#include "sim/motion.h"

#include <stdlib.h>
#include <string.h>

// clang-format off
static const Setting landing_settings[] = {
    {"object", SETTING_TEXT, 0, offsetof(Landing, object), "\"\"", .help = "The object that comes down; empty for whichever is first."},
    {"event", SETTING_CHOICE, 0, offsetof(Landing, event), "\"landing\"", .choices = cue_names + CUE_RELEASE,
     .help = "What counts as coming down. The first such event after the last frame is recorded."},
    {"within", SETTING_NUMBER, 0, offsetof(Landing, within), "10", 0.001, 7200, "s",
     .help = "How long after the last frame it may come."},
    {"paddle", SETTING_TEXT, 0, offsetof(Landing, paddle), "\"\"",
     .help = "A box that stands still, and that participants slide along x to the place; empty for none."},
    {"range", SETTING_NUMBER, 2, offsetof(Landing, range), "\"pool\"", -1000, 1000, "m",
     .word = "pool", .flag_offset = offsetof(Landing, has_whole_range), .help = "The least and the greatest x of the paddle's centre."},
    {0}};

static const Setting settings[] = {
    {"landing", SETTING_GROUP, 0, offsetof(Scene, landing), "null", .members = landing_settings,
     .flag_offset = offsetof(Scene, landing.wanted),
     .help = "Runs the world on past the last frame, so that the sidecar holds where an object truly comes down."},
    {0}};
// clang-format on

static const char *why_unused(const void *values, const char *path) {
    const Scene *scene = values;
    return !*scene->landing.paddle && !strcmp(path, "landing.range") ? "there is no paddle" : NULL;
}

const SettingPart landing_part = {settings, why_unused};

void landing_range(const Scene *scene, double range[2]) {
    const Landing *landing = &scene->landing;
    const BodySettings *paddle = &scene->world.bodies[scene_find_object(scene, landing->paddle)];
    double reach = (scene->world.pool.size[0] - paddle->size[0]) / 2;
    range[0] = landing->has_whole_range ? -reach : landing->range[0];
    range[1] = landing->has_whole_range ? reach : landing->range[1];
}

static bool check_paddle(const Scene *scene, int index, Error *error) {
    const BodySettings *paddle = &scene->world.bodies[index];
    bool is_still = paddle->guided && !paddle->path.points.count && !*paddle->path.recording &&
                    !paddle->sizes.count && !paddle->path.rotations.count &&
                    !pool_moves(&scene->world);
    for (int axis = 0; axis < 3; axis++) is_still &= paddle->rotation[axis] == 0;
    if (paddle->shape != SHAPE_BOX || !is_still)
        return error_at_key(error, "landing.paddle",
                            "it must be a box without rotation that stands still, as with "
                            "\"path\": {} in a pool at rest");
    return index != scene_find_object(scene, scene->landing.object) ||
           error_at_key(error, "landing.object", "that is the paddle");
}

static bool check_reach(const Scene *scene, const Event *event, Error *error) {
    double range[2], x = event->position[0];
    landing_range(scene, range);
    return (range[0] <= x && x <= range[1]) ||
           error_at_key(error, "landing.range",
                        "the object comes down at x = %.4g m, and the paddle goes from %g to %g", x,
                        range[0], range[1]);
}

static void remove_body(WorldSettings *world, int index) {
    BodySettings *bodies = world->bodies;
    memmove(bodies + index, bodies + index + 1, (--world->body_count - index) * sizeof *bodies);
    memset(bodies + world->body_count, 0, sizeof *bodies);
}

bool landing_find(Rehearsals *rehearsals, const Scene *scene, int frames, Event *event,
                  Error *error) {
    const Landing *landing = &scene->landing;
    int paddle = scene_find_object(scene, landing->paddle);
    if (!scene_check_object(scene, "landing.object", landing->object, error) ||
        !scene_check_object(scene, "landing.paddle", landing->paddle, error) ||
        (paddle >= 0 && !check_paddle(scene, paddle, error)))
        return false;
    if (scene->world.body_count == (paddle >= 0))
        return error_at_key(error, "landing", "there is no object to come down");
    Scene *bare = memcpy(memory_alloc(1, sizeof *bare), scene, sizeof *bare);
    if (paddle >= 0) remove_body(&bare->world, paddle);
    EventQuery query = {cue_names[CUE_RELEASE + landing->event],
                        scene_find_object(bare, landing->object),
                        1,
                        {frames, frames + scene_frames_in(scene, landing->within)}};
    int seen = rehearsals_seek(rehearsals, bare, query, event, error);
    free(bare);
    if (seen < 0) return *error->key ? false : error_at_key(error, "landing", "%s", error->message);
    if (!seen)
        return error_at_key(error, "landing",
                            "no %s comes in the %g s after the last frame; end the stimulus "
                            "sooner, or lengthen landing.within",
                            query.kind, landing->within);
    event->body += paddle >= 0 && event->body >= paddle;
    return paddle < 0 || check_reach(scene, event, error);
}
