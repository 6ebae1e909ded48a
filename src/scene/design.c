#include "scene/design.h"

#include "base/memory.h"
#include "scene/exclusion.h"
#include "scene/level_filter.h"
#include "scene/planning.h"
#include "scene/slug.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

int cell_level(const Factor *factors, int factor_count, int cell, int factor) {
    for (int later = factor_count - 1; later > factor; later--) cell /= factors[later].level_count;
    return cell % factors[factor].level_count;
}

int design_level(const Design *design, int condition, int factor) {
    return cell_level(design->factors, design->factor_count, design->conditions[condition].cell,
                      factor);
}

int design_combination(const Design *design, int condition, const bool *chosen) {
    int number = 0;
    for (int i = 0; i < design->factor_count; i++)
        if (chosen[i])
            number = number * design->factors[i].level_count + design_level(design, condition, i);
    return number;
}

int design_frames(const Design *design, int condition) {
    int frames = 0;
    for (int i = condition; i < design->source_count; i += design->condition_count)
        frames = MAX(frames, design->conditions[i].frames);
    return frames;
}

size_t design_memory(const Design *design, int condition) {
    size_t bytes = 0;
    for (int i = condition; i < design->source_count; i += design->condition_count)
        bytes += design->conditions[i].memory;
    return bytes;
}

static bool decide_simulation(const Design *design, const bool *factors) {
    int cells = design->sources->cell_count;
    // Simulations, counted from 1.
    int *seen = memory_alloc((size_t)cells * MAX(1, design->viewport_count), sizeof *seen);
    bool decided = true;
    for (int i = 0; decided && i < design->source_count; i++) {
        int *earlier =
            &seen[i / design->condition_count * cells + design_combination(design, i, factors)];
        decided = !*earlier || *earlier == design->conditions[i].simulation + 1;
        *earlier = design->conditions[i].simulation + 1;
    }
    free(seen);
    return decided;
}

bool *design_moving_factors(const Design *design) {
    bool *moves = memory_alloc(design->factor_count, sizeof *moves);
    memset(moves, true, design->factor_count);
    for (int i = design->factor_count - 1; i >= 0; i--) {
        moves[i] = false;
        moves[i] = !decide_simulation(design, moves);
    }
    return moves;
}

static void list_conditions(Design *design, Condition *conditions, const bool *excluded) {
    int cells = design->sources->cell_count;
    for (int cell = 0; cell < cells; cell++)
        if (!excluded[cell]) conditions[design->condition_count++].cell = cell;
    if (!design->from_pair) return;
    // Its factors have the first's level, and then the second's if that is another.
    conditions[1].cell = cells - 1;
    design->condition_count = 2;
}

static bool select_conditions(const Design *design, Condition *conditions,
                              const DesignRequest *request, Error *error) {
    LevelFilter filter = {0};
    bool ok = true, any = false;
    for (int i = 0; ok && i < request->only_count; i++)
        if (!(ok = filter_add(&filter, design->sources, request->onlys[i], error)))
            error_prefix(error, "--only %s: ", request->onlys[i]);
    for (int i = 0; i < design->condition_count; i++) {
        conditions[i].selected = filter_passes(&filter, design->sources, conditions[i].cell);
        any |= conditions[i].selected;
    }
    filter_release(&filter);
    return ok && (any || error_set(error, "--only: exclude leaves out every such condition"));
}

static bool cross(Design *design, const DesignRequest *request, Error *error) {
    Sources *sources = design->sources;
    int views = MAX(1, sources->viewport_count);
    Condition *conditions =
        patches_keep(sources->patches,
                     memory_alloc((size_t)MAX(2, sources->cell_count) * views, sizeof(Condition)));
    *design = (Design){.name = patches_keep(sources->patches, slug_of_file(request->path)),
                       .notes = cJSON_GetObjectItem(sources->scene->json, "notes"),
                       .from_sidecar = sources->is_sidecar,
                       .from_pair = sources->second != NULL,
                       .factor_count = sources->factor_count,
                       .factors = sources->factors,
                       .conditions = conditions,
                       .viewport_count = sources->viewport_count,
                       .viewports = sources->viewports,
                       .sources = sources};
    const bool *excluded = exclusion_read(sources, error);
    if (!excluded) return false;
    list_conditions(design, conditions, excluded);
    if (!select_conditions(design, conditions, request, error)) return false;
    design->source_count = design->condition_count * views;
    for (int i = design->condition_count; i < design->source_count; i++)
        conditions[i] = conditions[i % design->condition_count];
    return planning_run(design, conditions, error);
}

Design *design_load(const DesignRequest *request, Error *error) {
    Design *design = memory_alloc(1, sizeof *design);
    design->sources = memory_alloc(1, sizeof *design->sources);
    Error attempt = {0}; // searches leave notes in it even when they succeed
    if (sources_read(design->sources, request, &attempt) && cross(design, request, &attempt))
        return design;
    *error = attempt;
    design_destroy(design);
    return NULL;
}

void design_destroy(Design *design) {
    if (!design) return;
    sources_release(design->sources);
    free(design->sources);
    free(design);
}
