#include "scene/level_filter.h"

#include "base/memory.h"
#include "scene/spelling.h"

#include <stdlib.h>
#include <string.h>

typedef enum { LIKE_NOTHING, LIKE_SPELLING, LIKE_SLUG, LIKE_EXACTLY } Likeness;

typedef struct {
    const char *typed;
    Likeness best;
    int index; // -1 if none or several match best
} Search;

static void consider(Search *search, int index, const char *name, const char *slug, bool equal) {
    const char *typed = search->typed;
    Likeness likeness = equal || !strcmp(typed, name) ? LIKE_EXACTLY
                        : !strcmp(typed, slug)        ? LIKE_SLUG
                        : spelling_matches(typed, name) || spelling_matches(typed, slug)
                            ? LIKE_SPELLING
                            : LIKE_NOTHING;
    if (likeness < search->best || likeness == LIKE_NOTHING) return;
    search->index = likeness > search->best ? index : -1;
    search->best = likeness;
}

static int find_level(const Sources *sources, int index, const char *typed, Error *error) {
    const Factor *factor = &sources->factors[index];
    Document *document = document_from_argument("", typed, error);
    const cJSON *value = document ? document_root(document) : NULL;
    Search search = {typed, .index = -1};
    for (int i = 0; i < factor->level_count; i++)
        consider(&search, i, factor->levels[i].name, factor->levels[i].slug,
                 json_equal(value, sources->factor_sources[index].levels[i].value));
    document_destroy(document);
    if (search.index >= 0) return search.index;
    Suggestion suggestion = {.typed = typed};
    for (int i = 0; i < factor->level_count; i++)
        suggestion_offer(&suggestion, factor->levels[i].name);
    error_describe(error, "", "%s has %s level \"%s\"; %s", factor->name,
                   search.best ? "more than one" : "no", typed,
                   suggestion_advice(&suggestion).text);
    return -1;
}

int filter_find_factor(const Sources *sources, const char *typed, Error *error) {
    Search search = {typed, .index = -1};
    for (int i = 0; i < sources->factor_count; i++)
        consider(&search, i, sources->factors[i].name, sources->factors[i].slug, false);
    if (search.index >= 0) return search.index;
    Suggestion suggestion = {.typed = typed};
    for (int i = 0; i < sources->factor_count; i++)
        suggestion_offer(&suggestion, sources->factors[i].name);
    error_describe(error, "", "%s factor \"%s\"; %s", search.best ? "more than one" : "no", typed,
                   suggestion_advice(&suggestion).text);
    return -1;
}

bool filter_add(LevelFilter *filter, const Sources *sources, const char *typed, Error *error) {
    error_describe(error, "", "expected FACTOR=LEVEL, such as texture=plain");
    int factor = -1, level = -1;
    // Either name may hold an equals sign.
    for (const char *at = strchr(typed, '='); at && factor < 0; at = strchr(at + 1, '=')) {
        char *name = memory_printf("%.*s", (int)(at - typed), typed);
        factor = filter_find_factor(sources, name, error);
        free(name);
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
