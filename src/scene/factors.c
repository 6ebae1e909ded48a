#include "scene/factors.h"

#include "base/memory.h"
#include "scene/slug.h"
#include "scene/spelling.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_NAME = 1000 };

static bool fail_at_factor(const FactorSource *factor, const cJSON *json, Error *error) {
    error_prefix(error, "factors.%.200s: ", factor->name);
    return document_locate_key(factor->source->document, json, error);
}

static bool declare(Sources *sources, FactorSource factor, Error *error) {
    if (sources->factor_count == MAX_FACTORS) {
        error_describe(error, "", "too many factors; the limit is %d", MAX_FACTORS);
        return fail_at_factor(&factor, factor.json, error);
    }
    sources->factor_sources[sources->factor_count++] = factor;
    return true;
}

// No setting is called notes, so a list of words under that key is not a factor either.
static bool is_note(const Sources *sources, const cJSON *member) {
    return !sources->is_sidecar && member->string && patch_is_note(member);
}

bool factors_declare_all(Sources *sources, const Source *source, const cJSON *json, Error *error) {
    if (!cJSON_IsObject(json) && !cJSON_IsNull(json)) {
        value_refuse("an object, like {\"seed\": [1, 2]}", json, error);
        return source_locate(source, sources->is_sidecar ? "levels" : "factors", json, error);
    }
    for (const cJSON *member = json->child; member; member = member->next)
        if (!is_note(sources, member) &&
            !declare(sources, (FactorSource){source, member, .name = member->string}, error))
            return false;
    return true;
}

bool factors_replace(Sources *sources, const Source *source, const char *name, const cJSON *json,
                     Error *error) {
    FactorSource factor = {source, json, .name = name}, *all = sources->factor_sources;
    Suggestion suggestion = {.typed = name};
    for (int i = 0; i < sources->factor_count; i++) {
        suggestion_offer(&suggestion, all[i].name);
        if (!spelling_matches(name, all[i].name)) continue;
        all[i] = factor;
        if (cJSON_IsNull(json))
            memmove(all + i, all + i + 1, (--sources->factor_count - i) * sizeof *all);
        return true;
    }
    if (!cJSON_IsNull(json)) return declare(sources, factor, error);
    error_describe(error, "", "no such factor; %s", suggestion_advice(&suggestion).text);
    return fail_at_factor(&factor, json, error);
}

// Before any level is read, so that a design past the limit costs nothing.
static bool count_levels(Sources *sources, Error *error) {
    double conditions = 1;
    for (int i = 0; i < sources->factor_count; i++) {
        const FactorSource *factor = &sources->factor_sources[i];
        int count = sources->is_sidecar + (factor->second != NULL);
        for (const cJSON *level = factor->json->child; level && !sources->is_sidecar;
             level = level->next)
            count += !is_note(sources, level);
        if (!count) {
            value_refuse("a list of values, or an object of named levels, with one or more",
                         factor->json, error);
            return fail_at_factor(factor, factor->json, error);
        }
        sources->factors[i].level_count = count;
        conditions *= count;
    }
    if (conditions <= MAX_CONDITIONS) {
        sources->cell_count = (int)conditions;
        return true;
    }
    const FactorSource *last = &sources->factor_sources[sources->factor_count - 1];
    error_describe(error, "", "the factors cross into %.15g conditions; the limit is %d",
                   conditions, MAX_CONDITIONS);
    return document_locate_key(last->source->document, last->json, error);
}

static bool check_name(const FactorSource *factor, const char *name, const cJSON *json,
                       Error *error) {
    if (*name && strlen(name) <= LONGEST_NAME) return true;
    error_describe(error, "", "a name must have 1 to %d bytes", LONGEST_NAME);
    return fail_at_factor(factor, json, error);
}

// Takes over `value`.
static Level name_level(Sources *sources, LevelSource *level, cJSON *value, bool is_path) {
    cJSON_AddItemToArray(sources->values, value);
    level->value = value;
    const char *name = cJSON_IsString(value)
                           ? value->valuestring
                           : patches_keep(sources->patches, json_print_line(value));
    return (Level){name, patches_keep(sources->patches, slug_of_value(value, name, is_path))};
}

static bool read_level(Sources *sources, int index, LevelSource *level, Level *named,
                       Error *error) {
    const FactorSource *factor = &sources->factor_sources[index];
    const cJSON *json = level->json;
    if (sources->is_sidecar) {
        *named = name_level(sources, level, cJSON_Duplicate(json, true), false);
        return true;
    }
    if (cJSON_IsArray(factor->json)) {
        PathPatch patch;
        if (!patch_read_path(sources->patches, factor->source, factor->name, factor->json, json,
                             &patch, error))
            return false;
        sources->factors[index].name = patch.path;
        level->patch = patch.root;
        *named = name_level(sources, level, node_json(patch.target),
                            patch.target->value.path || patch.target->choice);
        return true;
    }
    if (!check_name(factor, json->string, json, error)) return false;
    if (!cJSON_IsObject(json)) {
        value_refuse("a level laid out like a scene, such as {\"liquid\": {\"viscosity\": 2}}",
                     json, error);
        return fail_at_factor(factor, json, error);
    }
    *named = name_level(sources, level, cJSON_CreateString(json->string), false);
    level->patch = patch_read(sources->patches, factor->source, json, NULL, error);
    return level->patch != NULL;
}

// [0,25, 1,5] is JSON for four levels, and most likely meant as two.
static bool check_commas(const FactorSource *factor, Error *error) {
    if (!cJSON_IsArray(factor->json)) return true;
    const Node *written = factor->levels[0].patch;
    while (written->children) written = written->children;
    if (written->key->setting->kind != SETTING_NUMBER ||
        !document_has_decimal_commas(factor->source->document, factor->json))
        return true;
    error_describe(
        error, "",
        "these look like decimal commas; write points, or put a space after every comma");
    return fail_at_factor(factor, factor->json, error);
}

static bool read_levels(Sources *sources, int index, Error *error) {
    Patches *patches = sources->patches;
    FactorSource *factor = &sources->factor_sources[index];
    factor->source = patches_overriding(patches, factor->source);

    int count = sources->factors[index].level_count;
    Level *levels = patches_keep(patches, memory_alloc(count, sizeof *levels));
    factor->levels = patches_keep(patches, memory_alloc(count, sizeof *factor->levels));
    sources->factors[index] = (Factor){factor->name, .level_count = count, .levels = levels};
    if (!check_name(factor, factor->name, factor->json, error)) return false;
    const cJSON *json = sources->is_sidecar ? factor->json : factor->json->child;
    for (int i = 0; i < count; i++, json = sources->is_sidecar ? factor->second : json->next) {
        while (is_note(sources, json)) json = json->next;
        factor->levels[i].json = json;
        if (!read_level(sources, index, &factor->levels[i], &levels[i], error)) return false;
    }
    if (sources->is_sidecar) return true;

    Naming *namings = memory_alloc(count, sizeof *namings);
    for (int i = 0; i < count; i++) namings[i] = (Naming){levels[i].name, &levels[i].slug};
    int repeat = slugs_make_unique(namings, count, patches);
    free(namings);
    if (!check_commas(factor, error)) return false;
    if (repeat < 0) return true;
    error_describe(error, "", "the level %.200s is repeated, and so changes nothing",
                   levels[repeat].name);
    return fail_at_factor(factor, factor->levels[repeat].json, error);
}

bool factors_read(Sources *sources, Error *error) {
    if (!count_levels(sources, error)) return false;
    Naming namings[MAX_FACTORS];
    for (int i = 0; i < sources->factor_count; i++) {
        if (!read_levels(sources, i, error)) return false;
        Factor *factor = &sources->factors[i];
        factor->slug = patches_keep(sources->patches, slug_of_factor(factor->name));
        namings[i] = (Naming){factor->name, &factor->slug};
    }
    int repeat = slugs_make_unique(namings, sources->factor_count, sources->patches);
    if (repeat < 0) return true;
    error_describe(error, "", "this factor is repeated in another spelling");
    return fail_at_factor(&sources->factor_sources[repeat], sources->factor_sources[repeat].json,
                          error);
}
