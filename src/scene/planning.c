#include "scene/planning.h"

#include "base/hash.h"
#include "base/keyed.h"
#include "base/memory.h"
#include "scene/blinding.h"
#include "scene/checks.h"
#include "scene/effects.h"
#include "scene/ending.h"
#include "scene/pairing.h"
#include "scene/slug.h"
#include "scene/spelling.h"
#include "scene/text.h"
#include "sim/match.h"

#include <stdlib.h>
#include <string.h>

// Duration counts only by its frames, so no hash takes it in.
_Static_assert(offsetof(Scene, look) == sizeof(double) + sizeof(WorldSettings),
               "only duration and the world come before the look");

typedef struct {
    Design *design;
    Condition *conditions;
    Builder *builder;
    Pairing *pairing;
    Rehearsals *endings, *landings; // apart, since a landing is sought without the paddle
    MatchReference reference;
    Blinding blinding;                // of the first condition
    uint64_t *worlds, *looks, *clips; // hashes, by source and for the last by condition
} Planner;

static char *condition_slug(const Design *design, int condition) {
    static const char *const taken_names[] = {"posters", "preview", "trials", NULL}; // by folders
    const char *recorded = design->sources->clip_name;
    if (design->from_pair) return memory_printf("%s", condition ? "second" : "first");
    if (recorded) return memory_printf("%s", recorded);
    if (!design->factor_count)
        return memory_printf("%s%s", design->name,
                             spelling_find(design->name, taken_names) < 0 ? "" : "_clip");
    Text slug = {0};
    for (int i = 0; i < design->factor_count; i++)
        text_add(&slug, "%s%s-%s", i ? "_" : "", design->factors[i].slug,
                 design->factors[i].levels[design_level(design, condition, i)].slug);
    return slug_limit(text_finish(&slug));
}

// One secret names the whole design, or else a name's kind would give its condition away.
static bool name_file(Planner *planner, Condition *condition, Error *error) {
    const Blinding *blinding = &planner->builder->scene->blinding;
    if (condition == planner->conditions) planner->blinding = *blinding;
    planner->design->is_blinded = blinding->wanted;
    condition->file_name =
        patches_keep(planner->design->sources->patches, blinding_name(blinding, condition->slug));
    return !strcmp(blinding->secret, planner->blinding.secret) ||
           error_at_key(error, "blinding",
                        "this holds for the whole design, so no factor may change it");
}

// A fit takes a while, so conditions share what they can.
static bool fit_dynamics(Planner *planner, Condition *condition, Error *error) {
    WorldSettings *world = &planner->builder->scene->world;
    if (!match_is_wanted(world)) return true;
    condition->match_identity = match_identity(world);
    const Condition *first = planner->conditions;
    while (first->match_identity != condition->match_identity) first++;
    if (first == condition && !match_fit(world, &planner->reference, &condition->match, error))
        return false;
    memmove(&condition->match, &first->match, sizeof(Matching));
    memcpy(&world->match, &first->match, sizeof(Matching));
    return true;
}

// A sidecar's clip was made, whether or not its overlays came before the end.
static bool find_ending(Planner *planner, int *frames, Error *error) {
    const Scene *scene = planner->builder->scene;
    return ending_find(planner->endings, scene, frames, error) &&
           labels_check_end(scene, *frames, error) &&
           (planner->design->from_sidecar || overlays_check(scene, *frames, error));
}

static bool find_times(Planner *planner, Condition *condition, Error *error) {
    const Scene *scene = planner->builder->scene;
    condition->frames = scene_frames(scene);
    return (!scene->ending.wanted || find_ending(planner, &condition->frames, error)) &&
           (!scene->landing.wanted ||
            landing_find(planner->landings, scene, condition->frames, &condition->landing, error));
}

static bool find_memory(Planner *planner, int source, Error *error) {
    Condition *condition = &planner->conditions[source];
    condition->memory = scene_memory(planner->builder->scene, &condition->plan);
    size_t memory = design_memory(planner->design, source % planner->design->condition_count);
    bool is_world = condition->plan.world_bytes > condition->memory / 2;
    return memory <= (size_t)MAX_CLIP_GIGABYTES * 1000000000 ||
           error_at_key(error, is_world ? "dynamics.grid" : "output.size",
                        "one clip would need %.1f GB of memory; the limit is %d GB",
                        (double)memory / 1e9, MAX_CLIP_GIGABYTES);
}

// What callers would otherwise have to build the scene again for.
static void summarise(Planner *planner, int source) {
    const Scene *scene = planner->builder->scene;
    const Merge *merge = planner->builder->merge;
    const Camera *camera = &scene->camera;
    Condition *condition = &planner->conditions[source];
    condition->has_inputs = merge_has_inputs(merge) || world_has_unplanned_checks(&scene->world);
    condition->has_unused = merge_has_unused(merge);
    condition->has_special_view =
        !camera->display.unknown || camera_wants_truth(camera) || camera_mixes_eyes(camera);
    condition->targets = scene->match;
    condition->seed = scene->seed;
    planner->design->has_timeline |= scene_has_timeline(scene);

    size_t look = offsetof(Scene, look), rest = look + sizeof(Look);
    uint64_t *clip = &planner->clips[source % planner->design->condition_count];
    planner->worlds[source] =
        scene_hash_span(scene, condition->frames, offsetof(Scene, world), look);
    planner->looks[source] = scene_hash_span(scene, 0, look, rest);
    uint64_t parts[] = {*clip, planner->worlds[source], planner->looks[source]};
    *clip = scene_hash_span(scene, hash_bytes(0, parts, sizeof parts), rest, sizeof *scene);
}

// Errors name the key at fault.
static bool plan_scene(Planner *planner, int source, Error *error) {
    const Scene *scene = planner->builder->scene;
    Condition *condition = &planner->conditions[source];
    if (!scene_check(scene, error) || !fit_dynamics(planner, condition, error) ||
        !world_plan(&scene->world, &condition->plan, error))
        return false;
    builder_settle(planner->builder, source);
    return find_times(planner, condition, error) && find_memory(planner, source, error) &&
           name_file(planner, condition, error) &&
           (planner->design->viewport_count ||
            pairing_note(planner->pairing, source, scene, error));
}

static bool plan_source(Planner *planner, int source, Error *error) {
    Builder *builder = planner->builder;
    planner->conditions[source].slug =
        patches_keep(planner->design->sources->patches, condition_slug(planner->design, source));
    if (!builder_build(builder, source, error) || !merge_check_files(builder->merge, error))
        return false;
    if (!plan_scene(planner, source, error)) return merge_locate(builder->merge, error);
    summarise(planner, source);
    return true;
}

// For each hash, the index of the first that equals it. Release the result with free().
static int *find_firsts(const uint64_t *hashes, int count) {
    Keyed *sorted = memory_alloc(count, sizeof *sorted);
    int *firsts = memory_alloc(count, sizeof *firsts);
    for (int i = 0; i < count; i++) sorted[i] = (Keyed){hashes[i], i};
    keyed_sort(sorted, count);
    for (int i = 0; i < count; i++) {
        bool repeats = i && sorted[i].key == sorted[i - 1].key;
        firsts[sorted[i].index] = repeats ? firsts[sorted[i - 1].index] : sorted[i].index;
    }
    free(sorted);
    return firsts;
}

static void find_likenesses(const Planner *planner) {
    const Design *design = planner->design;
    int *simulations = find_firsts(planner->worlds, design->source_count);
    int *looks = find_firsts(planner->looks, design->source_count);
    int *twins = find_firsts(planner->clips, design->condition_count);
    for (int i = 0; i < design->source_count; i++) {
        planner->conditions[i].simulation = simulations[i];
        planner->conditions[i].look = looks[i];
        planner->conditions[i].same_as = twins[i % design->condition_count];
    }
    free(simulations);
    free(looks);
    free(twins);
}

static bool plan_all(Planner *planner, Error *error) {
    for (int i = 0; i < planner->design->source_count; i++)
        if (!plan_source(planner, i, error)) return builder_blame(planner->builder, i, error);
    find_likenesses(planner);
    if (!effects_check(planner->builder, error)) return false;
    if (pairing_finish(planner->pairing, planner->design, error)) return true;
    builder_rebuild(planner->builder, pairing_first(planner->pairing));
    return merge_locate(planner->builder->merge, error);
}

bool planning_run(Design *design, Condition *conditions, Error *error) {
    Builder builder = builder_start(design, NULL);
    Planner planner = {.design = design,
                       .conditions = conditions,
                       .builder = &builder,
                       .pairing = pairing_create(design->sources, design),
                       .endings = rehearsals_create(),
                       .landings = rehearsals_create(),
                       .worlds = memory_alloc(design->source_count, sizeof(uint64_t)),
                       .looks = memory_alloc(design->source_count, sizeof(uint64_t)),
                       .clips = memory_alloc(design->condition_count, sizeof(uint64_t))};
    bool ok = plan_all(&planner, error);
    free(planner.clips);
    free(planner.looks);
    free(planner.worlds);
    rehearsals_destroy(planner.landings);
    rehearsals_destroy(planner.endings);
    pairing_destroy(planner.pairing);
    builder_release(&builder);
    return ok;
}
