#include "trials/trials.h"

#include "base/atomic_file.h"
#include "base/embedded.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/names.h"
#include "scene/json.h"
#include "scene/text.h"
#include "trials/list.h"
#include "trials/wording.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PLAYERS "src/trials/players/"
#define LIST_NAME "participant-%03d.csv"

enum { DESIGN_FORMAT = 1, MAX_ROWS_IN_ALL = 1000000, MAX_FILE_BYTES = 1 << 26 };

typedef struct {
    const TrialsRequest *request;
    char *folder, *design_path;
    Stimuli stimuli;
    Plan plan;
    cJSON *recorded, *design; // design.json as it was, or NULL; and as this run would have it
    bool afresh;              // what is there may be replaced
} Export;

static char *list_path(const Export *export, int participant) {
    return memory_printf("%s/" LIST_NAME, export->folder, participant + 1);
}

static bool has_responses(const Export *export) {
    char *path = memory_printf("%s/responses", export->folder);
    Names names = {0};
    bool found = names_add_folder(&names, path, &(Error){0}) && names.count;
    names_release(&names);
    free(path);
    return found;
}

static bool read_record(Export *export, Error *error) {
    if (export->afresh || !file_exists(export->design_path)) return true;
    export->recorded = json_read_file(export->design_path, error);
    if (!export->recorded) return false;
    return cJSON_IsObject(json_member(export->recorded, "options")) ||
           error_set(error, "%s does not hold the options of a design; add --force to start afresh",
                     export->design_path);
}

static cJSON *merge_options(const Export *export) {
    cJSON *options = export->recorded && !export->request->force
                         ? cJSON_Duplicate(json_member(export->recorded, "options"), true)
                         : cJSON_CreateObject();
    for (const cJSON *given = export->request->options->child; given; given = given->next) {
        cJSON_DeleteItemFromObjectCaseSensitive(options, given->string);
        cJSON_AddItemToObject(options, given->string, cJSON_Duplicate(given, true));
    }
    return options;
}

// Where the players put text, so that each eye has a copy.
static const char *eye_layout(const Stimuli *stimuli) {
    if (stimuli->separate_eyes || stimuli_are_side_by_side(stimuli)) return "side_by_side";
    return stimuli->stereo == STEREO_TOP_BOTTOM ? "top_bottom" : "shared";
}

static void describe_design(cJSON *design, const Plan *plan) {
    cJSON_AddStringToObject(design, "arrangement", pair_layout_names[plan->arrangement]);
    cJSON_AddStringToObject(design, "eyes", eye_layout(plan->stimuli));
    cJSON_AddBoolToObject(design, "replay", plan->replay);
    cJSON_AddNumberToObject(design, "gap", 0.5);
    wording_add(design, plan);

    // Two lists hold every trial on both sides. Options count only through what they do.
    cJSON *options = cJSON_DetachItemFromObject(design, "options");
    char *texts[] = {json_print_line(design), list_text(plan, 0), list_text(plan, 1)};
    uint64_t hash = 0;
    for (int i = 0; i < COUNT_OF(texts); i++) {
        hash = hash_bytes(hash, texts[i], strlen(texts[i]));
        free(texts[i]);
    }
    cJSON_AddItemToObject(design, "options", options);
    cJSON_AddStringToObject(design, "hash", hash_text(hash).text);
}

static bool check_same_experiment(const Export *export, Error *error) {
    const cJSON *old = export->recorded, *new = export->design;
    if (!old || json_equal(json_member(old, "hash"), json_member(new, "hash"))) return true;
    cJSON *diff = json_diff(json_member(old, "options"), json_member(new, "options"));
    char *changes = diff->child ? json_diff_text(diff, 4) : NULL;
    error_describe(error, "", "the experiment in %s would change (%s); %s", export->folder,
                   changes ? changes : "the clips are not the ones that it was made for",
                   has_responses(export)
                       ? "it has responses, so move that folder away to start another"
                       : "add --force to replace it");
    free(changes);
    cJSON_Delete(diff);
    return false;
}

static bool plan_export(Export *export, Error *error) {
    const TrialsRequest *request = export->request;
    export->afresh = request->force && !has_responses(export);
    if (!read_record(export, error)) return false;
    cJSON *options = merge_options(export);
    export->design = cJSON_CreateObject();
    cJSON_AddNumberToObject(export->design, "format", DESIGN_FORMAT);
    cJSON_AddItemToObject(export->design, "options", options);
    if (!plan_make(&export->stimuli, options, &export->plan, error)) return false;
    if (request->participants * plan_row_count(&export->plan) > MAX_ROWS_IN_ALL)
        return error_set(error, "%d lists of %d rows are past the limit of %d rows in all",
                         request->participants, plan_row_count(&export->plan), MAX_ROWS_IN_ALL);
    describe_design(export->design, &export->plan);
    return check_same_experiment(export, error);
}

static bool is_as_planned(const Export *export, const char *path, int participant) {
    char *found = file_read(path, MAX_FILE_BYTES, NULL, &(Error){0});
    char *planned = list_text(&export->plan, participant);
    bool same = found && !strcmp(found, planned);
    free(found);
    free(planned);
    return same;
}

// Without design.json, a list that differs may be another experiment's.
static bool inspect_lists(const Export *export, TrialsResult *result, Error *error) {
    bool ok = true;
    for (int i = 0; ok && !export->afresh && i < MAX_PARTICIPANTS; i++) {
        char *path = list_path(export, i);
        if (file_exists(path) && i >= result->lists) result->lists = i + 1;
        if (file_exists(path) && !is_as_planned(export, path, i)) {
            result->edited++;
            ok = export->recorded ||
                 error_set(error, "%s is in the way, and is not of this design; move it", path);
        }
        free(path);
    }
    return ok;
}

static bool write_lists(const Export *export, TrialsResult *result, Error *error) {
    bool ok = true;
    for (int i = 0; ok && i < MAX_PARTICIPANTS; i++) {
        char *path = list_path(export, i);
        if (i < result->lists && (export->afresh || !file_exists(path))) {
            char *text = list_text(&export->plan, i);
            ok = atomic_file_write(path, text, strlen(text), error);
            result->written++;
            free(text);
        } else if (export->afresh && file_is_regular(path)) {
            ok = atomic_file_remove(path, error);
        }
        free(path);
    }
    return ok;
}

// A file that is there stays, since the user may have adapted it.
static bool provide(const Export *export, const char *name, const char *text, Error *error) {
    char *path = memory_printf("%s/%s", export->folder, name);
    bool ok = (file_exists(path) && !export->afresh) ||
              atomic_file_write(path, text, strlen(text), error);
    free(path);
    return ok;
}

static void add_clips(Names *names, const Showing *showing) {
    for (int eye = 0; eye < 2; eye++) names_add(names, memory_printf("%s", showing->eyes[eye]));
}

// All that a participant's browser needs, and so all that is served: no key and no responses.
static bool write_web_files(const Export *export, int lists, Error *error) {
    static const char *const page[] = {"design.json",
                                       "jspsych/index.html",
                                       "jspsych/style.css",
                                       "jspsych/experiment.js",
                                       "jspsych/paddle.js",
                                       "jspsych/questions.js",
                                       "jspsych/screen.js",
                                       "jspsych/table.js",
                                       "jspsych/node_modules/jspsych/dist/index.browser.min.js",
                                       "jspsych/node_modules/jspsych/css/jspsych.css"};
    const Stimuli *stimuli = &export->stimuli;
    Names names = {0};
    for (int i = 0; i < COUNT_OF(page); i++) names_add(&names, memory_printf("trials/%s", page[i]));
    for (int i = 0; i < lists; i++) names_add(&names, memory_printf("trials/" LIST_NAME, i + 1));
    if (export->plan.uses_pair_clips)
        for (int i = 0; i < stimuli->pair_count; i++)
            add_clips(&names, &stimuli->pair_clips[i].showing);
    else
        for (int i = 0; i < stimuli->count; i++) add_clips(&names, &stimuli->clips[i]);
    names_sort(&names);
    Text text = {0};
    for (int i = 0; i < names.count; i++) text_add(&text, "%s\n", names.items[i]);
    char *path = memory_printf("%s/jspsych/files.txt", export->folder);
    bool ok = atomic_file_write(path, text.letters, text.length, error);
    free(path);
    free(text.letters);
    names_release(&names);
    return ok;
}

static bool write_players(const Export *export, int lists, Error *error) {
    char *web_folder = memory_printf("%s/jspsych", export->folder);
    bool ok = folder_make(web_folder, error);
    atomic_file_sweep(web_folder);
    free(web_folder);
    for (const EmbeddedFile *file = embedded_files; ok && file->path; file++)
        if (!strncmp(file->path, PLAYERS, strlen(PLAYERS)))
            ok = provide(export, file->path + strlen(PLAYERS), file->text, error);
    return ok && write_web_files(export, lists, error);
}

static const char *why_no_players(const Stimuli *stimuli) {
    if (!stimuli->videos) return "they need MP4 clips and not PNG frames";
    if (!stimuli->needs_two_displays) return NULL;
    return "the clips differ in output.stereo, and no one display would show them all rightly; to "
           "vary depth alone, make camera.ipd the factor";
}

static bool write_all(const Export *export, TrialsResult *result, Error *error) {
    const Plan *plan = &export->plan;
    Row *rows = plan_rows(plan, 0);
    *result = (TrialsResult){.design = procedure_names[plan->procedure],
                             .lists = export->request->participants,
                             .trials = rows[plan_row_count(plan) - 1].trial + 1,
                             .rows = plan_row_count(plan),
                             .cycle = plan_cycle(plan),
                             .why_no_players = why_no_players(&export->stimuli)};
    free(rows);
    atomic_file_sweep(export->folder);
    // design.json comes last, so that it never vouches for the lists of an earlier design.
    char *design = json_print(export->design);
    bool ok = inspect_lists(export, result, error) && folder_make(export->folder, error) &&
              (!export->afresh || atomic_file_remove(export->design_path, error)) &&
              write_lists(export, result, error) &&
              provide(export, "analyze.R", embedded_text("scripts/analyze.R"), error) &&
              (result->why_no_players || write_players(export, result->lists, error)) &&
              provide(export, "design.json", design, error);
    atomic_file_sweep(export->folder);
    free(design);
    return ok;
}

bool trials_write(const TrialsRequest *request, TrialsResult *result, Error *error) {
    Export export = {.request = request,
                     .folder = memory_printf("%s/trials", request->folder),
                     .design_path = memory_printf("%s/trials/design.json", request->folder)};
    int lock = folder_lock(request->folder);
    bool ok = stimuli_read(request->folder, &export.stimuli, error) &&
              plan_export(&export, error) && write_all(&export, result, error);
    close(lock);
    plan_release(&export.plan);
    stimuli_release(&export.stimuli);
    cJSON_Delete(export.design);
    cJSON_Delete(export.recorded);
    free(export.design_path);
    free(export.folder);
    return ok;
}
