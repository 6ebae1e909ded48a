// A scene, as `check` reads it. What is accepted must come back the same from its resolved JSON,
// which is how a sidecar makes its clip again.
#include "fuzz/fuzz.h"

#include "scene/design.h"
#include "scene/json.h"

#include <stdio.h>

const char *const fuzzed_files[] = {NULL};

static void check_round_trip(const Design *design) {
    Resolved *resolved = design_resolve(design, design->condition_count - 1);
    char *scene = json_print_line(resolved->json), *text;
    if (asprintf(&text, "{\"format\": 1, \"scene\": %s}", scene) < 0) abort();
    Error error;
    Design *again = design_load(&(DesignRequest){.path = "again.json", .text = text}, &error);
    if (!again) fprintf(stderr, "%s\n", error.message);
    assert(again);
    Resolved *second = design_resolve(again, 0);
    assert(json_equal(resolved->json, second->json));
    resolved_destroy(second);
    design_destroy(again);
    free(text);
    free(scene);
    resolved_destroy(resolved);
}

void fuzz(const uint8_t *data, size_t size) {
    enum { MOST_CONDITIONS = 16 };
    Design *design = design_load(&(DesignRequest){.path = "input"}, &(Error){0});
    if (design && design->condition_count <= MOST_CONDITIONS &&
        design_check_inputs(design, &(Error){0})) {
        cJSON_Delete(design_count_unused(design));
        if (!design->pair_count && !design->from_pair) check_round_trip(design);
    }
    design_destroy(design);
}
