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
        error_prefix(error, "%s: ", sources->is_sidecar ? "levels" : "factors");
        return document_locate(source->document, json, error);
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
    Source *source = patches_keep(patches, memory_alloc(1, sizeof *source));
    *source = *factor->source;
    source->overrides = true;
    factor->source = source;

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

// Removing an item does not clash with changing it where it exists.
static bool only_changes_items(const Node *node) {
    if (node->item || node->removes || !key_is_map(node->key)) return node->only_changes;
    for (const Node *item = node->children; item; item = item->next)
        if (!item->only_changes) return false;
    return true;
}

// The node of `b` at a key that `a` writes too, with the rest of its path in the error; or NULL.
static const Node *find_overlap(const Node *a, const Node *b, Error *error) {
    if (a->choice && b->choice) {
        error_describe(error, "", ".preset");
        return b->choice;
    }
    if (key_is_leaf(a->key) || (a->removes && !only_changes_items(b)) ||
        (b->removes && !only_changes_items(a))) {
        *error->message = 0;
        return b;
    }
    for (const Node *child = b->children; child; child = child->next) {
        const Node *other = node_child(a, child->key, child->item);
        const Node *found = other ? find_overlap(other, child, error) : NULL;
        if (!found) continue;
        error_prefix(error, ".%s", node_name(child));
        return found;
    }
    return NULL;
}

// `writer` is the factor that `patch` belongs to, or NULL for a --set.
static bool check_against(const Sources *sources, int factor, const Node *patch,
                          const Factor *writer, Error *error) {
    const Factor *first = &sources->factors[factor];
    for (int i = 0; i < first->level_count; i++) {
        const Node *found =
            find_overlap(sources->factor_sources[factor].levels[i].patch, patch, error);
        if (!found) continue;
        const char *path = error->message + 1;
        if (writer)
            error_describe(error, "",
                           "%s: the factors \"%.200s\" and \"%.200s\" both write this key; keep it "
                           "in one",
                           path, first->name, writer->name);
        else
            error_describe(error, "",
                           "%s: the factor \"%.200s\" writes this key too; pick a level with "
                           "--only, or drop the factor with --set factors.%.200s=null",
                           path, first->name, first->name);
        return node_locate(found, error);
    }
    return true;
}

// A later patch would make the viewports alike in that key.
static bool check_against_viewports(const Sources *sources, const Node *patch, Error *error) {
    for (int i = 0; i < sources->viewport_count; i++) {
        const Node *found = find_overlap(sources->viewport_patches[i], patch, error);
        if (!found) continue;
        error_describe(error, "",
                       "%s: the viewport \"%s\" writes this key too; keep it in one place",
                       error->message + 1, sources->viewports[i].name);
        return node_locate(found, error);
    }
    return true;
}

bool factors_check_overlap(const Sources *sources, Error *error) {
    for (int i = 0; i < sources->set_count; i++)
        if (!check_against_viewports(sources, sources->sets[i].root, error)) return false;
    for (int factor = 0; factor < sources->factor_count && !sources->is_sidecar; factor++) {
        for (int i = 0; i < sources->factors[factor].level_count; i++)
            if (!check_against_viewports(sources, sources->factor_sources[factor].levels[i].patch,
                                         error))
                return false;
        for (int later = factor + 1; later < sources->factor_count; later++)
            for (int i = 0; i < sources->factors[later].level_count; i++)
                if (!check_against(sources, factor, sources->factor_sources[later].levels[i].patch,
                                   &sources->factors[later], error))
                    return false;
        for (int i = 0; i < sources->set_count; i++)
            if (!check_against(sources, factor, sources->sets[i].root, NULL, error)) return false;
    }
    return true;
}

typedef enum { MATCH_NONE, MATCH_SPELLING, MATCH_SLUG, MATCH_EXACT } Match;

typedef struct {
    Suggestion suggestion;
    Match best;
    int index; // -1 if none or several match best
} Search;

static void consider(Search *search, int index, const char *name, const char *slug, bool equal) {
    const char *typed = search->suggestion.typed;
    Match match = equal || !strcmp(typed, name)                                    ? MATCH_EXACT
                  : !strcmp(typed, slug)                                           ? MATCH_SLUG
                  : spelling_matches(typed, name) || spelling_matches(typed, slug) ? MATCH_SPELLING
                                                                                   : MATCH_NONE;
    suggestion_offer(&search->suggestion, name);
    if (match < search->best || match == MATCH_NONE) return;
    search->index = match > search->best ? index : -1;
    search->best = match;
}

static int find_level(const Sources *sources, int index, const char *typed, Error *error) {
    const Factor *factor = &sources->factors[index];
    Document *document = document_from_argument("", typed, error);
    const cJSON *value = document ? document_root(document) : NULL;
    Search search = {{.typed = typed}, .index = -1};
    for (int i = 0; i < factor->level_count; i++)
        consider(&search, i, factor->levels[i].name, factor->levels[i].slug,
                 json_equal(value, sources->factor_sources[index].levels[i].value));
    document_destroy(document);
    error_describe(error, "", "%s has %s level \"%s\"; %s", factor->name,
                   search.best ? "more than one" : "no", typed,
                   suggestion_advice(&search.suggestion).text);
    return search.index;
}

static int find_factor(const Sources *sources, const char *argument, int length, Error *error) {
    char *typed = memory_printf("%.*s", length, argument);
    Search search = {{.typed = typed}, .index = -1};
    for (int i = 0; i < sources->factor_count; i++)
        consider(&search, i, sources->factors[i].name, sources->factors[i].slug, false);
    error_describe(error, "", "%s factor \"%s\"; %s", search.best ? "more than one" : "no", typed,
                   suggestion_advice(&search.suggestion).text);
    free(typed);
    return search.index;
}

int factors_find_factor(const Sources *sources, const char *typed, Error *error) {
    return find_factor(sources, typed, (int)strlen(typed), error);
}

bool filter_add(LevelFilter *filter, const Sources *sources, const char *typed, Error *error) {
    error_describe(error, "", "expected FACTOR=LEVEL, such as texture=plain");
    int factor = -1, level = -1;
    // Either name may hold an equals sign.
    for (const char *at = strchr(typed, '='); at && factor < 0; at = strchr(at + 1, '=')) {
        factor = find_factor(sources, typed, (int)(at - typed), error);
        if (factor >= 0) level = find_level(sources, factor, at + 1, error);
    }
    if (level < 0) return false;
    if (!filter->levels[factor])
        filter->levels[factor] = memory_alloc(sources->factors[factor].level_count, sizeof(bool));
    filter->levels[factor][level] = true;
    return true;
}

bool filter_passes(const LevelFilter *filter, const Sources *sources, int cell) {
    for (int i = 0; i < sources->factor_count; i++)
        if (filter->levels[i] &&
            !filter->levels[i][cell_level(sources->factors, sources->factor_count, cell, i)])
            return false;
    return true;
}

void filter_release(LevelFilter *filter) {
    for (int i = 0; i < MAX_FACTORS; i++) free(filter->levels[i]);
}
