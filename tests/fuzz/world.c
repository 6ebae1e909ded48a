// A scene that is accepted and quick, for its first frames, in which the state must stay finite.
#include "fuzz/fuzz.h"

#include "scene/start.h"

#include <stdio.h>

enum { MOST_FRAMES = 12, MOST_NANOSECONDS = 10000000, MOST_BYTES = 1 << 24 };

const char *const fuzzed_files[] = {NULL};

World *__real_world_create(const WorldSettings *settings, const WorldInputs *inputs, Error *error);

static void run(Scene *scene, int frames) {
    Error error;
    WorldInputs inputs;
    WorldSettings *settings = &scene->world;
    settings->flow.inflow.auto_lead_in = false;
    settings->flow.inflow.lead_in = 0;
    if (scene_read_inputs(scene, &inputs, &error)) {
        World *world = __real_world_create(settings, &inputs, &error);
        bool ok = world || world_has_unplanned_checks(settings);
        for (int i = 0; ok && world && i < frames; i++) {
            ok = world_advance_frame(world, &error);
            world_snapshot(world);
        }
        if (!ok) fprintf(stderr, "%s\n", error.message);
        assert(ok);
        world_destroy(world);
    }
    scene_free_inputs(&inputs);
}

void fuzz(const uint8_t *data, size_t size) {
    Design *design = design_load(&(DesignRequest){.path = "input"}, &(Error){0});
    if (!design) return;
    const WorldPlan *plan = &design->conditions->plan;
    Resolved *resolved = design_resolve(design, 0);
    double frames = MOST_NANOSECONDS / (plan->cost + 1) * resolved->scene.world.fps;
    if (plan->world_bytes < MOST_BYTES && frames >= 1)
        run(&resolved->scene, frames < MOST_FRAMES ? (int)frames : MOST_FRAMES);
    resolved_destroy(resolved);
    design_destroy(design);
}
