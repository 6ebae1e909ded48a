#include "cli/command.h"

#include "base/clock.h"
#include "base/memory.h"
#include "cli/interrupt.h"
#include "cli/progress.h"
#include "scene/json.h"
#include "study/study.h"

#include <stdlib.h>

static const char *output, *shard_text;
static bool force, preview;

static const Option own_options[] = {
    {"output", OPTION_TEXT, &output, "DIR", .letter = 'o',
     .help = "The folder for the clips; by default out/<scene name>."},
    {"preview", OPTION_FLAG, &preview,
     .help = "Make small clips and a contact sheet, in the folder's preview/."},
    {"shard", OPTION_TEXT, &shard_text, "I/N",
     .help = "Make only part I of N, from 1. The parts may share one folder."},
    {"force", OPTION_FLAG, &force, .help = "Replace clips that would change."},
    {0}};

static int number_in(const cJSON *object, const char *name) {
    return json_member(object, name)->valueint;
}

static void print_for_people(const cJSON *summary, double seconds) {
    int rendered = number_in(summary, "rendered"), current = number_in(summary, "up_to_date");
    printf("%s: ", json_member(summary, "folder")->valuestring);
    if (rendered)
        printf("rendered %d clip%s in %.1f s (%.0f frames a second)%s", rendered,
               rendered == 1 ? "" : "s", seconds, number_in(summary, "frames_rendered") / seconds,
               current ? "; " : "");
    if (current) printf("%d clip%s up to date", current, current == 1 ? " is" : "s are");
    if (!rendered && !current) fputs("this shard has no clips", stdout);
    putchar('\n');
    const cJSON *page = json_member(summary, "page");
    if (page && rendered) printf("Report: %s\n", page->valuestring);
    const cJSON *sheet = json_member(summary, "contact_sheet");
    if (sheet) printf("Contact sheet: %s\n", sheet->valuestring);
}

static void print_summary(const Options *options, const Study *study, double seconds) {
    cJSON *summary = study_summary(study);
    if (options->json) {
        cJSON_AddNumberToObject(summary, "seconds", seconds);
        command_print_json(summary);
    } else if (!options->quiet) {
        print_for_people(summary, seconds);
    }
    cJSON_Delete(summary);
}

static bool render(const Options *options, const StudyRequest *request, Error *error) {
    Progress progress = progress_start(options->quiet, "Rendering", "clip");
    Study *study = study_plan(request, error);
    if (!study) return false;
    const atomic_bool *interrupted = interrupt_catch();
    bool ok = study_run(study, &(StudyWatcher){progress_show, &progress, interrupted}, error);
    progress_end(&progress);
    interrupt_end_if_caught();
    if (ok) print_summary(options, study, clock_wall() - progress.start);
    study_destroy(study);
    return ok;
}

static Status run(const Options *options, Error *error) {
    if (output && !*output) {
        error_describe(error, "", "-o needs the name of a folder");
        return STATUS_TROUBLE;
    }
    Shard shard = {0};
    if (shard_text && !shard_parse(shard_text, &shard, error)) return STATUS_TROUBLE;
    if (shard_text && preview) {
        error_describe(error, "", "each --preview replaces the last, so it takes no --shard");
        return STATUS_TROUBLE;
    }
    const char *path = options->arguments.items[0];
    Design *design = command_load_design(options, path, error);
    if (!design) return STATUS_TROUBLE;
    context_prepare();
    char *usual_folder = memory_printf("out/%s", design->name);
    StudyRequest request = {.design = design,
                            .source = path,
                            .folder = output ? output : usual_folder,
                            .force = force,
                            .preview = preview,
                            .shard = shard,
                            .jobs = options->jobs,
                            .gl = options->gl};
    bool ok = render(options, &request, error);
    free(usual_folder);
    design_destroy(design);
    return ok ? STATUS_DONE : STATUS_TROUBLE;
}

const Command command_render = {
    .name = "render",
    .arguments = "SCENE [-o DIR]",
    .summary = "Make a clip of each condition, with its sidecar, conditions.csv and index.html",
    .details = "Clips that are up to date are skipped, so the same command finishes an interrupted "
               "run.\nGiven a sidecar in place of a scene, it makes that one clip again.",
    .min_arguments = 1,
    .max_arguments = 1,
    .takes = TAKES_SET | TAKES_ONLY | TAKES_JOBS | TAKES_JSON | TAKES_QUIET | TAKES_GL | TAKES_ISA,
    .options = own_options,
    .run = run,
};
