#include "cli/command.h"

#include "base/memory.h"
#include "cli/view_report.h"
#include "scene/json.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    int conditions, simulations, pairs, widest_slug;
    double frames;
    size_t memory;
} Totals;

static Totals add_up(const Design *design) {
    Totals totals = {.widest_slug = (int)strlen("Condition")};
    bool *simulated = memory_alloc(design->source_count, sizeof *simulated);
    for (const Condition *source = design->conditions;
         source < design->conditions + design->source_count; source++) {
        totals.simulations += source->selected && !simulated[source->simulation];
        simulated[source->simulation] |= source->selected;
    }
    for (int i = 0; i < design->condition_count; i++) {
        const Condition *condition = &design->conditions[i];
        if (!condition->selected) continue;
        int width = (int)strlen(condition->slug);
        totals.conditions++;
        totals.frames += design_frames(design, i);
        if (design_memory(design, i) > totals.memory) totals.memory = design_memory(design, i);
        if (width > totals.widest_slug) totals.widest_slug = width;
    }
    for (int i = 0; i < design->pair_count; i++) totals.pairs += design->pairs[i].selected;
    free(simulated);
    return totals;
}

static cJSON *factors_json(const Design *design) {
    cJSON *factors = cJSON_CreateArray();
    for (int i = 0; i < design->factor_count; i++) {
        const Factor *factor = &design->factors[i];
        cJSON *json = cJSON_CreateObject();
        cJSON_AddStringToObject(json, "name", factor->name);
        cJSON_AddStringToObject(json, "slug", factor->slug);
        cJSON *levels = cJSON_AddArrayToObject(json, "levels");
        for (int j = 0; j < factor->level_count; j++) {
            cJSON *level = cJSON_CreateObject();
            cJSON_AddStringToObject(level, "name", factor->levels[j].name);
            cJSON_AddStringToObject(level, "slug", factor->levels[j].slug);
            cJSON_AddItemToArray(levels, level);
        }
        cJSON_AddItemToArray(factors, json);
    }
    return factors;
}

static char *condition_json(const Design *design, int index) {
    const Condition *condition = &design->conditions[index];
    Resolved *resolved = design_resolve(design, index);
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "name", condition->slug);
    cJSON_AddItemReferenceToObject(json, "levels", resolved->levels);
    cJSON_AddNumberToObject(json, "frames", design_frames(design, index));
    cJSON_AddNumberToObject(json, "steps_per_second", condition->plan.steps_per_second);
    cJSON_AddNumberToObject(json, "timestep", 1.0 / condition->plan.steps_per_second);
    cJSON_AddNumberToObject(json, "memory_bytes", (double)design_memory(design, index));
    cJSON_AddNumberToObject(json, "simulation_cost",
                            condition->plan.cost * resolved->scene.duration / 1e9);
    cJSON_AddStringToObject(json, "simulation", design->conditions[condition->simulation].slug);
    cJSON_AddStringToObject(json, "same_as", design->conditions[condition->same_as].slug);
    cJSON_AddItemToObject(json, "view", view_report_json(&resolved->scene));
    cJSON_AddItemReferenceToObject(json, "unused", resolved->unused);
    cJSON_AddItemReferenceToObject(json, "scene", resolved->json);
    char *text = json_print_line(json);
    cJSON_Delete(json);
    resolved_destroy(resolved);
    return text;
}

// A condition at a time, so that memory does not grow with the design.
static void print_json(const Design *design) {
    Totals totals = add_up(design);
    cJSON *factors = factors_json(design);
    char *text = json_print_line(factors);
    printf("{\n  \"name\": \"%s\",\n  \"simulations\": %d,\n  \"memory_bytes\": %zu,\n"
           "  \"factors\": %s,\n  \"conditions\": [",
           design->name, totals.simulations, totals.memory, text);
    free(text);
    cJSON_Delete(factors);
    for (int i = 0, printed = 0; i < design->condition_count; i++) {
        if (!design->conditions[i].selected) continue;
        text = condition_json(design, i);
        printf("%s\n    %s", printed++ ? "," : "", text);
        free(text);
    }
    printf("\n  ],\n  \"pairs\": [");
    for (int i = 0, printed = 0; i < design->pair_count; i++)
        if (design->pairs[i].selected)
            printf("%s\n    \"%s\"", printed++ ? "," : "", design->pairs[i].slug);
    puts("]\n}");
}

static size_t megabytes(size_t bytes) {
    return (bytes + 999999) / 1000000;
}

static void print_for_people(const Design *design) {
    Totals totals = add_up(design);
    printf("%-*s  %7s  %12s  %9s\n", totals.widest_slug, "Condition", "Frames", "Timestep",
           "Memory");
    for (int i = 0; i < design->condition_count; i++) {
        const Condition *condition = &design->conditions[i];
        if (!condition->selected) continue;
        char step[32];
        snprintf(step, sizeof step, "1/%d s", condition->plan.steps_per_second);
        printf("%-*s  %7d  %12s  %6zu MB", totals.widest_slug, condition->slug,
               design_frames(design, i), step, megabytes(design_memory(design, i)));
        if (condition->same_as != i)
            printf("  the same as %s", design->conditions[condition->same_as].slug);
        putchar('\n');
    }
    printf("\n%s: %d condition%s, %d simulation%s, %.0f frames; at most %zu MB of memory for each "
           "job.\n",
           design->name, totals.conditions, totals.conditions == 1 ? "" : "s", totals.simulations,
           totals.simulations == 1 ? "" : "s", totals.frames, megabytes(totals.memory));
    if (design->viewport_count) printf("Each clip has %d viewports.\n", design->viewport_count);
    if (totals.pairs) printf("Also %d pair clip%s.\n", totals.pairs, totals.pairs == 1 ? "" : "s");
    view_report_print(design);
    command_print_unused(design, stdout);
}

static Status run(const Options *options, Error *error) {
    Design *design = command_load_quietly(options, options->arguments.items[0], error);
    bool ok = design && design_check_inputs(design, error);
    if (ok && options->json)
        print_json(design);
    else if (ok && !options->quiet)
        print_for_people(design);
    design_destroy(design);
    return ok ? STATUS_DONE : STATUS_TROUBLE;
}

const Command command_check = {
    .name = "check",
    .arguments = "SCENE",
    .summary = "Validate a scene; list its conditions, timesteps, memory and unused keys",
    .details =
        "It also decodes the input files, and for a display gives the pool's visual angle and "
        "disparity.\nWith --json, each condition comes with its resolved scene.",
    .min_arguments = 1,
    .max_arguments = 1,
    .takes = TAKES_SET | TAKES_ONLY | TAKES_JSON | TAKES_QUIET,
    .run = run,
};
