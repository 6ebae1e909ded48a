#include "cli/command.h"

#include "base/memory.h"
#include "scene/utf8.h"
#include "trials/plan.h"
#include "trials/trials.h"

#include <stdlib.h>
#include <string.h>

enum { NOT_GIVEN = -1 };

static int participants = NOT_GIVEN, design = NOT_GIVEN, seed = NOT_GIVEN, repeats = NOT_GIVEN,
           scale = NOT_GIVEN;
static Words across, questions;
static const char *block, *instructions;
static bool sequential, replay, force;

// Those from "design" on make the experiment, and design.json recalls them.
enum { FIRST_RECALLED = 2 };
// clang-format off
static const Option own_options[] = {
    {"participants", OPTION_INTEGER, &participants, "N", .min = 1, .max = MAX_PARTICIPANTS,
     .help = "How many lists there are to be."},
    {"force", OPTION_FLAG, &force,
     .help = "Start afresh from the options given, if there are no responses yet."},
    {"design", OPTION_CHOICE, &design, "NAME", .choices = procedure_names,
     .help = "By default one_factor, or pair_clips or paddle in a folder that has those."},
    {"across", OPTION_TEXTS, &across, "FACTOR", .help = "Let pairs differ only in this factor. Repeatable."},
    {"block", OPTION_TEXT, &block, "FACTOR",
     .help = "What changes within a block of Fung's design; by default lighting."},
    {"repeats", OPTION_INTEGER, &repeats, "N", .min = 1, .max = MAX_LIST_ROWS,
     .help = "How often each trial comes; by default once."},
    {"seed", OPTION_INTEGER, &seed, "N", .max = INT32_MAX, .help = "Of order and sides; by default 1."},
    {"question", OPTION_TEXTS, &questions, "TEXT", .help = "What to ask after each trial. Repeatable."},
    {"scale", OPTION_INTEGER, &scale, "N", .min = 2, .max = 9,
     .help = "Points on the answer scale; by default 5, and 2 forces a choice."},
    {"instructions", OPTION_TEXT, &instructions, "TEXT", .help = "What participants read first."},
    {"sequential", OPTION_FLAG, &sequential,
     .help = "Play a pair's clips in turn, as stereo ones always are."},
    {"replay", OPTION_FLAG, &replay, .help = "Let participants watch again before they answer."},
    {0}};
// clang-format on

// NULL if it was not given.
static cJSON *given_value(const Option *option) {
    if (option->kind == OPTION_FLAG) return *(bool *)option->value ? cJSON_CreateTrue() : NULL;
    if (option->kind == OPTION_TEXT) {
        const char *text = *(const char **)option->value;
        return text ? cJSON_CreateString(text) : NULL;
    }
    if (option->kind == OPTION_TEXTS) {
        const Words *words = option->value;
        return words->count ? cJSON_CreateStringArray(words->items, words->count) : NULL;
    }
    int number = *(int *)option->value;
    if (number == NOT_GIVEN) return NULL;
    return option->choices ? cJSON_CreateString(option->choices[number])
                           : cJSON_CreateNumber(number);
}

static bool is_utf8(const cJSON *value) {
    if (cJSON_IsString(value)) return utf8_is_valid(value->valuestring);
    for (const cJSON *item = value->child; item; item = item->next)
        if (!is_utf8(item)) return false;
    return true;
}

static void print_json(const char *folder, const TrialsResult *result) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "folder", folder);
    cJSON_AddStringToObject(json, "design", result->design);
    cJSON_AddNumberToObject(json, "participants", result->lists);
    cJSON_AddNumberToObject(json, "written", result->written);
    cJSON_AddNumberToObject(json, "edited", result->edited);
    cJSON_AddNumberToObject(json, "trials", result->trials);
    cJSON_AddNumberToObject(json, "answers", result->rows);
    cJSON_AddBoolToObject(json, "balanced", result->lists % result->cycle == 0);
    cJSON_AddNumberToObject(json, "balanced_at_multiples_of", result->cycle);
    command_print_json(json);
    cJSON_Delete(json);
}

static void print_notes(const TrialsResult *result) {
    int below = result->lists / result->cycle * result->cycle, above = below + result->cycle;
    const char *what = result->lists % 2 ? "fully" : "the order";
    if (result->cycle > MAX_PARTICIPANTS)
        fprintf(stderr,
                "The order would balance only at N = %d, past the limit of %d; any even N balances "
                "the sides.\n",
                result->cycle, MAX_PARTICIPANTS);
    else if (below != result->lists)
        fprintf(stderr, "N = %d cannot balance %s; N = %d or %d can, as can any multiple of %d.\n",
                result->lists, what, below ? below : above, below ? above : 2 * above,
                result->cycle);
    if (result->lists > participants)
        fprintf(stderr, "There were %d lists already, and they all stay.\n", result->lists);
    if (result->edited)
        fprintf(stderr, "Edited lists, left as they are and perhaps out of balance: %d.\n",
                result->edited);
    if (result->why_no_players)
        fprintf(stderr, "There are no players, since %s.\n", result->why_no_players);
}

static void print_summary(const char *folder, const TrialsResult *result) {
    printf("%s: design %s; lists: %d (%d new); trials in each: %d\n", folder, result->design,
           result->lists, result->written, result->trials);
    if (!result->why_no_players)
        printf("In that folder, run `npm start --prefix jspsych`%s,\nand afterwards `Rscript "
               "analyze.R responses`.\n",
               strcmp(result->design, procedure_names[PROCEDURE_PADDLE])
                   ? " or `python run_psychopy.py`"
                   : "");
}

static Status run(const Options *options, Error *error) {
    cJSON *given = cJSON_CreateObject();
    for (const Option *option = own_options + FIRST_RECALLED; option->name; option++)
        cJSON_AddItemToObject(given, option->name, given_value(option));
    const char *study = options->arguments.items[0];
    TrialsResult result;
    bool ok = (participants != NOT_GIVEN ||
               error_set(error, "say how many lists to write, as in --participants 12")) &&
              (is_utf8(given) || error_set(error, "an option's text is not UTF-8")) &&
              trials_write(&(TrialsRequest){study, participants, given, force}, &result, error);
    cJSON_Delete(given);
    if (!ok) return STATUS_TROUBLE;
    char *folder = memory_printf("%s%strials", study, strrchr(study, 0)[-1] == '/' ? "" : "/");
    if (options->json)
        print_json(folder, &result);
    else
        print_summary(folder, &result);
    fflush(stdout);
    if (!options->quiet) print_notes(&result);
    free(folder);
    return STATUS_DONE;
}

const Command command_trials = {
    .name = "trials",
    .arguments = "DIR --participants N",
    .summary = "Write counterbalanced trial lists for rendered clips, with players",
    .details =
        "DIR/trials/ gets a list for each participant, a jsPsych experiment, a PsychoPy script\n"
        "and the analysis. Order follows a Williams square, and sides are balanced.\n"
        "To add participants, run it again with a larger N: the other options are recalled,\n"
        "and the lists already written never change.",
    .min_arguments = 1,
    .max_arguments = 1,
    .takes = TAKES_JSON | TAKES_QUIET,
    .options = own_options,
    .run = run,
};
