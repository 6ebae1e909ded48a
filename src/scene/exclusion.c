#include "scene/exclusion.h"

#include "base/memory.h"
#include "scene/level_filter.h"

#include <stdlib.h>

static bool fail_at(const Sources *sources, const cJSON *json, Error *error) {
    return source_locate(sources->exclude_source, "exclude", json, error);
}

static bool add_level(const Sources *sources, const char *factor, const cJSON *level,
                      LevelFilter *filter, Error *error) {
    char *value = json_print_line(level);
    char *typed =
        memory_printf("%s=%s", factor, cJSON_IsString(level) ? level->valuestring : value);
    bool ok = filter_add(filter, sources, typed, error);
    free(typed);
    free(value);
    return ok;
}

// A list is one level, such as a grid, or else several.
static bool add_levels(const Sources *sources, const cJSON *member, LevelFilter *filter,
                       Error *error) {
    if (add_level(sources, member->string, member, filter, error)) return true;
    if (!cJSON_IsArray(member) || !member->child) return fail_at(sources, member, error);
    for (const cJSON *level = member->child; level; level = level->next)
        if (!add_level(sources, member->string, level, filter, error))
            return fail_at(sources, level, error);
    return true;
}

static bool apply_rule(const Sources *sources, const cJSON *rule, bool *excluded, Error *error) {
    LevelFilter filter = {0};
    bool ok = true, names_level = false;
    for (const cJSON *member = cJSON_IsObject(rule) ? rule->child : NULL; ok && member;
         member = member->next) {
        if (patch_is_note(member)) continue;
        ok = add_levels(sources, member, &filter, error);
        names_level = true;
    }
    for (int cell = 0; cell < sources->cell_count; cell++)
        excluded[cell] |= filter_passes(&filter, sources, cell);
    filter_release(&filter);
    if (names_level) return ok;
    value_refuse("factors with levels, like {\"seed\": 2, \"texture\": \"plain\"}", rule, error);
    return fail_at(sources, rule, error);
}

static bool check_level_left(const Sources *sources, int index, const bool *excluded,
                             Error *error) {
    const Factor *factor = &sources->factors[index];
    bool *left = memory_alloc(factor->level_count, sizeof *left);
    for (int cell = 0; cell < sources->cell_count; cell++)
        left[cell_level(sources->factors, sources->factor_count, cell, index)] |= !excluded[cell];
    int lost = 0;
    while (lost < factor->level_count && left[lost]) lost++;
    free(left);
    if (lost == factor->level_count) return true;
    error_describe(error, "",
                   "this leaves no condition with the level %.200s of %.200s; remove the level "
                   "from the factor instead",
                   factor->levels[lost].name, factor->name);
    return fail_at(sources, sources->exclude, error);
}

static bool apply_rules(const Sources *sources, bool *excluded, Error *error) {
    const cJSON *rules = sources->exclude;
    if (!rules || cJSON_IsNull(rules)) return true;
    if (!cJSON_IsArray(rules)) {
        value_refuse("a list, like [{\"seed\": 2, \"texture\": \"plain\"}]", rules, error);
        return fail_at(sources, rules, error);
    }
    if (cJSON_GetArraySize(rules) > MAX_EXCLUSIONS) {
        error_describe(error, "", "too many; the limit is %d", MAX_EXCLUSIONS);
        return fail_at(sources, rules, error);
    }
    for (const cJSON *rule = rules->child; rule; rule = rule->next)
        if (!apply_rule(sources, rule, excluded, error)) return false;
    for (int i = 0; i < sources->factor_count; i++)
        if (!check_level_left(sources, i, excluded, error)) return false;
    return true;
}

const bool *exclusion_read(const Sources *sources, Error *error) {
    bool *excluded = patches_keep(sources->patches, memory_alloc(sources->cell_count, 1));
    return apply_rules(sources, excluded, error) ? excluded : NULL;
}
