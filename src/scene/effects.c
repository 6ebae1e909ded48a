#include "scene/effects.h"

#include "base/memory.h"
#include "scene/text.h"

#include <stdlib.h>

// Says why two levels are alike, if it is because some key that one writes has no effect.
static void explain_likeness(const Design *design, int factor, const int levels[2],
                             Builder *builder, Text *text) {
    int conditions[2] = {0};
    for (int i = 0; i < 2; i++)
        while (design_level(design, conditions[i], factor) != levels[i]) conditions[i]++;
    cJSON *reasons = cJSON_CreateObject();
    for (int i = 0; i < 2; i++) builder_list_unused(builder, conditions[i], reasons);
    for (const cJSON *reason = reasons->child; reason; reason = reason->next)
        for (int i = 0; i < 2; i++)
            if (!text->length &&
                node_writes(design_level_source(design, conditions[i], factor)->patch,
                            reason->string))
                text_add(text, "; %s is unused: %s", reason->string, reason->valuestring);
    cJSON_Delete(reasons);
}

static bool refuse_like_levels(const Design *design, int index, const int levels[2], bool all_alike,
                               Builder *builder, Error *error) {
    const Factor *factor = &design->factors[index];
    const FactorSource *source = &design->sources->factor_sources[index];
    Text why = {0};
    explain_likeness(design, index, levels, builder, &why);
    if (all_alike)
        error_describe(error, "", "this factor changes nothing%s", text_finish(&why));
    else
        error_describe(error, "", "going from the level %.200s to %.200s changes nothing%s",
                       factor->levels[levels[0]].name, factor->levels[levels[1]].name,
                       text_finish(&why));
    free(why.letters);
    error_prefix(error, "factors.%.200s: ", factor->name);
    return document_locate_key(source->source->document,
                               all_alike ? source->json : source->levels[levels[1]].json, error);
}

// A row has a level's clips, counted from 1, by the other factors' levels; 0 for one left out.
static bool rows_alike(const int *a, const int *b, int length) {
    bool meet = false;
    for (int i = 0; i < length; i++) {
        if (a[i] && b[i] && a[i] != b[i]) return false;
        meet |= a[i] && b[i];
    }
    return meet;
}

// Any two levels must differ in some condition. They may be alike in others, as when a solver's own
// setting is crossed with other solvers. A lone level only has to write something.
static bool check_effect(const Design *design, int factor, Builder *builder, Error *error) {
    int count = design->factors[factor].level_count, cells = design->sources->cell_count;
    int length = cells / count, *rows = memory_alloc(cells, sizeof *rows);
    bool others[MAX_FACTORS], *has_twin = memory_alloc(count, sizeof *has_twin);
    for (int i = 0; i < design->factor_count; i++) others[i] = i != factor;
    for (int i = 0; i < design->condition_count; i++) {
        int level = design_level(design, i, factor), same_as = design->conditions[i].same_as;
        rows[level * length + design_combination(design, i, others)] = same_as + 1;
        has_twin[level] |= same_as != i;
    }
    int pair[2] = {0}, distinct = 0;
    for (int level = count - 1; level >= 0; level--) {
        int first = has_twin[level] ? 0 : level;
        while (first < level && !rows_alike(rows + first * length, rows + level * length, length))
            first++;
        if (first != level) pair[0] = first, pair[1] = level;
        distinct += first == level;
    }
    free(has_twin);
    free(rows);
    if (count == 1 ? design_level_source(design, 0, factor)->patch->children != NULL
                   : distinct == count)
        return true;
    return refuse_like_levels(design, factor, pair, distinct == 1, builder, error);
}

bool effects_check(Builder *builder, Error *error) {
    const Design *design = builder->design;
    for (int i = 0; i < design->factor_count && !design->from_sidecar; i++)
        if (!check_effect(design, i, builder, error)) return false;
    return true;
}
