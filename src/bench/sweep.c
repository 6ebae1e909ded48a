#include "bench/sweep.h"

#include "base/memory.h"
#include "base/names.h"
#include "scene/json.h"
#include "scene/spelling.h"

#include <stdlib.h>
#include <string.h>

// The study's pool and ball. The second impact falls among the timed steps.
static const char impact_scene[] =
    "{\"duration\": 2, \"pool\": {\"size\": [0.4, 0.4], \"depth\": 0.08},"
    " \"dynamics\": {\"grid\": [256, 256], \"damping\": 0.5},"
    " \"objects\": {\"ball\": {\"radius\": 0.015, \"density\": 2500,"
    " \"drop\": {\"height\": 0.15, \"first\": 0, \"every\": 0.75, \"at\": \"random\"}}}}";

// Up to the first comma outside brackets and quotes.
static size_t value_length(const char *text) {
    size_t length = 0;
    bool quoted = false;
    for (int depth = 0; text[length] && (quoted || depth > 0 || text[length] != ','); length++) {
        char letter = text[length];
        if (quoted && letter == '\\' && text[length + 1]) length++;
        if (letter == '"') quoted = !quoted;
        if (!quoted) depth += (letter == '[' || letter == '{') - (letter == ']' || letter == '}');
    }
    return length;
}

static bool add_value(cJSON *levels, const char *text, size_t length, Error *error) {
    size_t spaces = strspn(text, " ");
    while (length > spaces && text[length - 1] == ' ') length--;
    if (length <= spaces) return error_set(error, "--sweep: a value is missing");
    char *value = memory_printf("%.*s", (int)(length - spaces), text + spaces);
    Document *document = document_from_argument("--sweep", value, error);
    if (document) cJSON_AddItemToArray(levels, cJSON_Duplicate(document_root(document), true));
    document_destroy(document);
    free(value);
    return document != NULL;
}

static bool add_sweep(Names *sets, const char *sweep, Error *error) {
    const char *equals = strchr(sweep, '=');
    if (!equals || equals == sweep)
        return error_set(error, "--sweep %s: expected PATH=VALUE,VALUE, such as seed=1,2", sweep);
    cJSON *levels = cJSON_CreateArray();
    bool ok = true;
    for (const char *at = equals; ok && *at; at += 1 + value_length(at + 1))
        ok = add_value(levels, at + 1, value_length(at + 1), error);
    if (ok) {
        bool is_list = cJSON_GetArraySize(levels) == 1 && cJSON_IsArray(levels->child);
        char *text = json_print_line(is_list ? levels->child : levels);
        names_add(sets, memory_printf("factors.%.*s=%s", (int)(equals - sweep), sweep, text));
        free(text);
    }
    cJSON_Delete(levels);
    return ok;
}

static bool assigns(const char *assignment, const char *path) {
    char *typed = memory_printf("%.*s", (int)strcspn(assignment, "="), assignment);
    bool matches = spelling_matches(typed, path);
    free(typed);
    return matches;
}

static bool chooses_solver(const char *const *assignments, int count) {
    for (int i = 0; i < count; i++)
        if (assigns(assignments[i], "dynamics") || assigns(assignments[i], "dynamics.solver") ||
            assigns(assignments[i], "dynamics.preset"))
            return true;
    return false;
}

// Nanoseconds of the host. A dearer step takes longer to emulate than all the cheap ones do.
static const double DEAREST_BRIEF_STEP = 700e3;

// `left_out` has a bit for each solver.
static char *usual_scene(bool every_solver, uint64_t left_out) {
    cJSON *scene = cJSON_Parse(impact_scene);
    if (every_solver) {
        cJSON *levels =
            cJSON_AddArrayToObject(cJSON_AddObjectToObject(scene, "factors"), "dynamics");
        for (int i = 0; solver_names[i]; i++)
            if (strcmp(solver_names[i], "none") != 0 && !(left_out >> i & 1))
                cJSON_AddItemToArray(levels, cJSON_CreateString(solver_names[i]));
    }
    char *text = json_print(scene);
    cJSON_Delete(scene);
    return text;
}

static uint64_t find_dear_solvers(Names *names) {
    char *text = usual_scene(true, 0);
    Design *design = design_load(&(DesignRequest){.path = "bench", .text = text}, &(Error){0});
    uint64_t dear = 0;
    for (int i = 0; design && i < design->condition_count; i++) {
        const WorldPlan *plan = &design->conditions[i].plan;
        const char *name = design->factors[0].levels[i].name;
        if (plan->cost / plan->steps_per_second <= DEAREST_BRIEF_STEP) continue;
        dear |= (uint64_t)1 << spelling_find(name, solver_names);
        names_add(names, memory_printf("%s", name));
    }
    design_destroy(design);
    free(text);
    return dear;
}

// An error in a sweep names the --set that stands for it, which the user never typed.
static void blame_sweep(const char *set, const char *sweep, Error *error) {
    char *place = memory_printf("--set %s:", set);
    if (strncmp(error->message, place, strlen(place)) == 0)
        error_describe(error, "", "--sweep %s:%s", sweep, error->message + strlen(place));
    free(place);
}

Design *sweep_load_design(const DesignRequest *request, const char *const *sweeps, int sweep_count,
                          bool is_emulated, Names *left_out, Error *error) {
    Names sets = {0};
    for (int i = 0; i < request->set_count; i++)
        names_add(&sets, memory_printf("%s", request->sets[i]));
    bool ok = true;
    for (int i = 0; ok && i < sweep_count; i++) ok = add_sweep(&sets, sweeps[i], error);

    DesignRequest swept = *request;
    swept.sets = (const char *const *)sets.items;
    swept.set_count = sets.count;
    char *text = NULL;
    if (!request->path) {
        bool is_brief = is_emulated && !sets.count && !request->only_count;
        swept.path = "bench";
        swept.text = text = usual_scene(!chooses_solver(request->sets, request->set_count) &&
                                            !chooses_solver(sweeps, sweep_count),
                                        is_brief ? find_dear_solvers(left_out) : 0);
    }
    Design *design = ok ? design_load(&swept, error) : NULL;
    for (int i = 0; ok && !design && i < sweep_count; i++)
        blame_sweep(sets.items[request->set_count + i], sweeps[i], error);
    free(text);
    names_release(&sets);
    return design;
}

const char *sweep_of_look(const Design *design, const char *const *sweeps, int sweep_count) {
    bool *moving = design_moving_factors(design);
    const char *found = NULL;
    for (int i = 0; i < sweep_count && !found; i++)
        for (int factor = 0; factor < design->factor_count; factor++)
            if (!moving[factor] && design->factors[factor].level_count > 1 &&
                assigns(sweeps[i], design->factors[factor].name))
                found = sweeps[i];
    free(moving);
    return found;
}
