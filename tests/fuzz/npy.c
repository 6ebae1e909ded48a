// An array, as a starting surface, as a bed and as part of a trace.
#include "fuzz/fuzz.h"

#include "compare/comparison.h"
#include "scene/start.h"

#include <string.h>

const char *const fuzzed_files[] = {"trace/height.npy", NULL};

static void read_as(char *setting, const Scene *scene) {
    WorldInputs inputs;
    memcpy(setting, "input", sizeof "input");
    scene_read_inputs(scene, &inputs, &(Error){0});
    scene_free_inputs(&inputs);
    *setting = '\0';
}

void fuzz(const uint8_t *data, size_t size) {
    static Resolved *resolved;
    if (!resolved) {
        Design *design = design_load(&(DesignRequest){.path = "scene.json"}, &(Error){0});
        resolved = design_resolve(design, 0);
        design_destroy(design);
    }
    Scene *scene = &resolved->scene;
    read_as(scene->world.initial.height, scene);
    read_as(scene->world.bed.file, scene);
    Comparison *comparison =
        comparison_run(&(CompareRequest){.paths = {"trace", "trace"}, .jobs = 1}, &(Error){0});
    comparison_destroy(comparison);
}
