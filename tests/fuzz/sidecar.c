// A sidecar, as render, verify, compare and trials read it from their folder.
#include "fuzz/fuzz.h"

#include "compare/comparison.h"
#include "scene/json.h"
#include "study/sidecar.h"
#include "study/store.h"
#include "study/verify.h"
#include "trials/stimuli.h"

#define SIDECAR "single/seed-1.json"

const char *const fuzzed_files[] = {SIDECAR, NULL};

static void inspect(void) {
    static cJSON *planned;
    if (!planned) planned = json_read_file("original/seed-1.json", &(Error){0});
    Clip clip = {.name = "seed-1", .has_truth = true};
    Store store = {.folder = "single"};
    store_inspect(&store, &clip, planned, &(bool){0}, &(Error){0});
    cJSON *recorded = store_read_sidecar(&store, &clip);
    if (recorded) sidecar_relabel(recorded, planned);
    cJSON_Delete(recorded);
}

void fuzz(const uint8_t *data, size_t size) {
    design_destroy(design_load(&(DesignRequest){.path = SIDECAR}, &(Error){0}));
    inspect();
    cJSON_Delete(verify_folder("single", 1, &(Error){0}));
    comparison_destroy(
        comparison_run(&(CompareRequest){.paths = {"single", "original"}, .jobs = 1}, &(Error){0}));
    Stimuli stimuli;
    stimuli_read("single", &stimuli, &(Error){0});
    stimuli_release(&stimuli);
}
