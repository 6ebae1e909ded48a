#include "scene/design.h"

#include "base/hash.h"
#include "base/memory.h"
#include "math/random.h"
#include "scene/blinding.h"
#include "scene/ending.h"
#include "scene/exclusion.h"
#include "scene/factors.h"
#include "scene/merge.h"
#include "scene/pairing.h"
#include "scene/parts.h"
#include "scene/slug.h"
#include "scene/spelling.h"
#include "scene/text.h"
#include "scene/viewport_patches.h"
#include "sim/match.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

_Static_assert(2 + MAX_FACTORS + MAX_SETS <= MAX_PATCHES, "a merge must hold every patch");

// The world is most of a scene and is hashed once, and duration counts only by its frames.
_Static_assert(offsetof(Scene, look) == sizeof(double) + sizeof(WorldSettings),
               "only duration and the world come before the look");

static const char steps_key[] = "dynamics.steps_per_second";

typedef struct {
    Design design; // first, so that one pointer serves for both
    Sources sources;
    Condition *conditions;
    Blinding blinding;
} Loaded;

// A condition's settings, and where each came from.
typedef struct {
    Scene scene;
    Merge *merge;
    Rehearsals *endings, *landings; // apart, since a landing is sought without the paddle
} Workbench;

static const Sources *sources_of(const Design *design) {
    return &((const Loaded *)design)->sources;
}

int cell_level(const Factor *factors, int factor_count, int cell, int factor) {
    for (int later = factor_count - 1; later > factor; later--) cell /= factors[later].level_count;
    return cell % factors[factor].level_count;
}

int design_level(const Design *design, int condition, int factor) {
    return cell_level(design->factors, design->factor_count, design->conditions[condition].cell,
                      factor);
}

// Numbers the combinations of levels that the chosen factors have.
static int combination(const Design *design, int condition, const bool *chosen) {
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
    int cells = sources_of(design)->cell_count;
    int *seen = memory_alloc((size_t)cells * MAX(1, design->viewport_count),
                             sizeof *seen); // counted from 1
    bool decided = true;
    for (int i = 0; decided && i < design->source_count; i++) {
        int *earlier = &seen[i / design->condition_count * cells + combination(design, i, factors)];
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

static const LevelSource *level_of(const Design *design, int condition, int factor) {
    return &sources_of(design)
                ->factor_sources[factor]
                .levels[design_level(design, condition, factor)];
}

static Workbench *workbench_create(const Design *design) {
    Workbench *bench = memory_alloc(1, sizeof *bench);
    bench->merge = merge_create(sources_of(design)->keys, scene_parts, scene_part_count);
    bench->endings = rehearsals_create();
    bench->landings = rehearsals_create();
    return bench;
}

static void workbench_destroy(Workbench *bench) {
    merge_destroy(bench->merge);
    rehearsals_destroy(bench->endings);
    rehearsals_destroy(bench->landings);
    free(bench);
}

static bool build(const Design *design, int condition, Workbench *bench, Error *error) {
    const Sources *sources = sources_of(design);
    const Node *patches[MAX_PATCHES] = {design->from_pair && condition ? sources->second
                                                                       : sources->scene};
    int count = 1, viewport = condition / design->condition_count;
    if (design->viewport_count) patches[count++] = sources->viewport_patches[viewport];
    for (int i = 0; i < design->factor_count && !design->from_sidecar; i++)
        patches[count++] = level_of(design, condition, i)->patch;
    for (int i = 0; i < sources->set_count; i++) patches[count++] = sources->sets[i].root;
    Scene *scene = memset(&bench->scene, 0, sizeof *scene);
    scene->seat = (ViewportSeat){viewport, design->viewport_count};
    if (!merge_run(bench->merge, patches, count, scene, error)) return false;
    for (FaucetSettings *faucet = scene->world.faucets;
         faucet < scene->world.faucets + scene->world.faucet_count; faucet++)
        if (faucet->endless) faucet->stop = scene->duration;
    if (viewport) scene->seed = design->conditions[condition % design->condition_count].seed;
    if (scene->tiling.own_seeds)
        scene->world.seed =
            (int)(random_stream(scene->world.seed, design->viewports[viewport].name) & INT32_MAX);
    return labels_place(scene, error) || merge_locate(bench->merge, error);
}

// For a condition that loading has checked.
static void rebuild(const Design *design, int condition, Workbench *bench) {
    build(design, condition, bench, &(Error){0});
    merge_pin(bench->merge, steps_key, design->conditions[condition].plan.steps_per_second);
    memcpy(&bench->scene.world.match, &design->conditions[condition].match, sizeof(Matching));
    if (bench->scene.ending.wanted)
        bench->scene.duration =
            (double)design->conditions[condition].frames / bench->scene.world.fps;
}

static bool name_condition(const Design *design, int condition, Error *error) {
    if (design->viewport_count)
        error_describe(error, "", "%s (in the viewport %s)", error->message,
                       design->viewports[condition / design->condition_count].name);
    if (design->condition_count == 1) return false;
    return error_set(error, "%s (in the condition %s)", error->message,
                     design->conditions[condition % design->condition_count].slug);
}

static char *condition_slug(const Design *design, int condition) {
    static const char *const taken_names[] = {"posters", "preview", "trials", NULL}; // by folders
    const char *recorded = sources_of(design)->clip_name;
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

// A fit takes a while, so conditions share what they can.
static bool match_condition(WorldSettings *world, const Condition *first, Condition *condition,
                            Error *error) {
    if (!match_is_wanted(world)) return true;
    condition->match_identity = match_identity(world);
    while (first->match_identity != condition->match_identity) first++;
    if (first == condition && !match_fit(world, &(MatchReference){0}, &condition->match, error))
        return false;
    memmove(&condition->match, &first->match, sizeof(Matching));
    memcpy(&world->match, &first->match, sizeof(Matching));
    return true;
}

static bool time_condition(Workbench *bench, Condition *condition, Error *error) {
    const Scene *scene = &bench->scene;
    condition->frames = scene_frames(scene);
    return (!scene->ending.wanted ||
            ending_find(bench->endings, scene, &condition->frames, error)) &&
           labels_check_end(scene, condition->frames, error) &&
           (!scene->landing.wanted ||
            landing_find(bench->landings, scene, condition->frames, &condition->landing, error));
}

static bool plan_condition(Workbench *bench, const Design *design, Condition *condition,
                           Error *error) {
    const Scene *scene = &bench->scene;
    if (!merge_check_files(bench->merge, error)) return false;
    if (!scene_check(scene, error) ||
        !match_condition(&bench->scene.world, design->conditions, condition, error) ||
        !world_plan(&scene->world, &condition->plan, error))
        return merge_locate(bench->merge, error);
    // A sidecar then keeps its timestep, whatever a later version would choose.
    merge_pin(bench->merge, steps_key, condition->plan.steps_per_second);
    condition->has_inputs =
        merge_has_inputs(bench->merge) || world_has_unplanned_checks(&bench->scene.world);
    condition->targets = scene->match;
    condition->seed = scene->seed;
    const Camera *camera = &scene->camera;
    condition->has_special_view =
        !camera->display.unknown || camera_wants_truth(camera) || camera_mixes_eyes(camera);
    if (!time_condition(bench, condition, error)) return merge_locate(bench->merge, error);
    condition->memory = scene_memory(scene, &condition->plan);
    size_t memory =
        design_memory(design, (int)(condition - design->conditions) % design->condition_count);
    if (memory <= (size_t)MAX_CLIP_GIGABYTES * 1000000000) return true;
    bool is_world = condition->plan.world_bytes > condition->memory / 2;
    error_describe(error, is_world ? "dynamics.grid" : "output.size",
                   "one clip would need %.1f GB of memory; the limit is %d GB",
                   (double)memory / 1e9, MAX_CLIP_GIGABYTES);
    return merge_locate(bench->merge, error);
}

typedef struct {
    uint64_t hash;
    int index;
} Hashed;

static int by_hash_then_index(const void *a, const void *b) {
    const Hashed *first = a, *second = b;
    if (first->hash != second->hash) return first->hash < second->hash ? -1 : 1;
    return first->index - second->index;
}

// For each hash, the index of the first that equals it. Release the result with free().
static int *find_firsts(const uint64_t *hashes, int count) {
    Hashed *sorted = memory_alloc(count, sizeof *sorted);
    int *firsts = memory_alloc(count, sizeof *firsts);
    for (int i = 0; i < count; i++) sorted[i] = (Hashed){hashes[i], i};
    qsort(sorted, count, sizeof *sorted, by_hash_then_index);
    for (int i = 0; i < count; i++) {
        bool repeats = i && sorted[i].hash == sorted[i - 1].hash;
        firsts[sorted[i].index] = repeats ? firsts[sorted[i - 1].index] : sorted[i].index;
    }
    free(sorted);
    return firsts;
}

// One secret names the whole design, or else a name's kind would give its condition away.
static bool name_file(Loaded *loaded, Workbench *bench, Condition *condition, Error *error) {
    const Blinding *blinding = &bench->scene.blinding;
    if (condition == loaded->conditions) loaded->blinding = *blinding;
    loaded->design.is_blinded = blinding->wanted;
    condition->file_name =
        patches_keep(loaded->sources.patches, blinding_name(blinding, condition->slug));
    if (!strcmp(blinding->secret, loaded->blinding.secret)) return true;
    error_describe(error, "blinding",
                   "this holds for the whole design, so no factor may change it");
    return merge_locate(bench->merge, error);
}

static bool plan_conditions(Loaded *loaded, Workbench *bench, Pairing *pairing, Error *error) {
    const Design *design = &loaded->design;
    int count = design->source_count;
    Patches *owner = loaded->sources.patches;
    uint64_t *worlds = patches_keep(owner, memory_alloc(count, sizeof *worlds));
    uint64_t *looks = patches_keep(owner, memory_alloc(count, sizeof *looks));
    uint64_t *scenes = patches_keep(owner, memory_alloc(count, sizeof *scenes));
    for (int i = 0; i < count; i++) {
        Condition *condition = &loaded->conditions[i];
        condition->slug = patches_keep(owner, condition_slug(design, i));
        if (!build(design, i, bench, error) || !plan_condition(bench, design, condition, error) ||
            !name_file(loaded, bench, condition, error) ||
            !(design->viewport_count || pairing_note(pairing, i, &bench->scene, error) ||
              merge_locate(bench->merge, error)))
            return name_condition(design, i, error);
        loaded->design.has_timeline |= scene_has_timeline(&bench->scene);
        worlds[i] = hash_bytes(condition->frames, &bench->scene.world, sizeof bench->scene.world);
        looks[i] = hash_bytes(0, &bench->scene.look, sizeof bench->scene.look);
        uint64_t *clip = &scenes[i % design->condition_count];
        *clip = hash_bytes(*clip + worlds[i], &bench->scene.look,
                           sizeof(Scene) - offsetof(Scene, look));
    }
    const int *simulations = patches_keep(owner, find_firsts(worlds, count));
    const int *alike = patches_keep(owner, find_firsts(looks, count));
    const int *twins = patches_keep(owner, find_firsts(scenes, count));
    for (int i = 0; i < count; i++) {
        loaded->conditions[i].simulation = simulations[i];
        loaded->conditions[i].look = alike[i];
        loaded->conditions[i].same_as = twins[i % design->condition_count];
    }
    return true;
}

static bool plan_pairs(Design *design, Workbench *bench, const Pairing *pairing, Error *error) {
    if (pairing_finish(pairing, design, error)) return true;
    rebuild(design, pairing_first(pairing), bench);
    return merge_locate(bench->merge, error);
}

static void add_unused(const Design *design, int condition, Workbench *bench, cJSON *reasons) {
    if (!design->viewport_count) {
        rebuild(design, condition, bench);
        merge_list_unused(bench->merge, reasons);
        return;
    }
    // A key is unused if it is so in every viewport, or in the one that writes it.
    cJSON *lists[MAX_VIEWPORTS];
    for (int i = 0; i < design->viewport_count; i++) {
        rebuild(design, design_source(design, condition, i), bench);
        merge_list_unused(bench->merge, lists[i] = cJSON_CreateObject());
    }
    for (int i = 0; i < design->viewport_count; i++)
        for (const cJSON *key = lists[i]->child; key; key = key->next) {
            bool is_everywhere = true;
            for (int j = 0; j < design->viewport_count; j++)
                is_everywhere &= json_text(lists[j], key->string) != NULL;
            if ((is_everywhere ||
                 node_writes(sources_of(design)->viewport_patches[i], key->string)) &&
                !json_text(reasons, key->string))
                cJSON_AddStringToObject(reasons, key->string, key->valuestring);
        }
    for (int i = 0; i < design->viewport_count; i++) cJSON_Delete(lists[i]);
}

// Says why two levels are alike, if it is because some key that one writes has no effect.
static void explain_likeness(const Design *design, int factor, const int levels[2],
                             Workbench *bench, Text *text) {
    int conditions[2] = {0};
    for (int i = 0; i < 2; i++)
        while (design_level(design, conditions[i], factor) != levels[i]) conditions[i]++;
    cJSON *reasons = cJSON_CreateObject();
    for (int i = 0; i < 2; i++) add_unused(design, conditions[i], bench, reasons);
    for (const cJSON *reason = reasons->child; reason; reason = reason->next)
        for (int i = 0; i < 2; i++)
            if (!text->length &&
                node_writes(level_of(design, conditions[i], factor)->patch, reason->string))
                text_add(text, "; %s is unused: %s", reason->string, reason->valuestring);
    cJSON_Delete(reasons);
}

static bool refuse_like_levels(const Design *design, int index, const int levels[2], bool all_alike,
                               Workbench *bench, Error *error) {
    const Factor *factor = &design->factors[index];
    const FactorSource *source = &sources_of(design)->factor_sources[index];
    Text why = {0};
    explain_likeness(design, index, levels, bench, &why);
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

// A row has a level's clip, counted from 1, for each combination of the other factors; 0 if that is
// left out.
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
static bool check_effect(const Design *design, int factor, Workbench *bench, Error *error) {
    int count = design->factors[factor].level_count, cells = sources_of(design)->cell_count;
    int length = cells / count, *rows = memory_alloc(cells, sizeof *rows);
    bool others[MAX_FACTORS];
    for (int i = 0; i < design->factor_count; i++) others[i] = i != factor;
    for (int i = 0; i < design->condition_count; i++)
        rows[design_level(design, i, factor) * length + combination(design, i, others)] =
            design->conditions[i].same_as + 1;
    int pair[2] = {0}, distinct = 0;
    for (int level = count - 1; level >= 0; level--) {
        int first = 0;
        while (first < level && !rows_alike(rows + first * length, rows + level * length, length))
            first++;
        if (first != level) pair[0] = first, pair[1] = level;
        distinct += first == level;
    }
    free(rows);
    if (count == 1 ? level_of(design, 0, factor)->patch->children != NULL : distinct == count)
        return true;
    return refuse_like_levels(design, factor, pair, distinct == 1, bench, error);
}

static bool list_conditions(Loaded *loaded, Error *error) {
    const Sources *sources = &loaded->sources;
    const bool *excluded = exclusion_read(sources, error);
    if (!excluded) return false;
    int *count = &loaded->design.condition_count;
    loaded->design.conditions = loaded->conditions = patches_keep(
        sources->patches,
        memory_alloc(sources->cell_count * MAX(1, sources->viewport_count) + 1, sizeof(Condition)));
    for (int cell = 0; cell < sources->cell_count; cell++)
        if (!excluded[cell]) loaded->conditions[(*count)++].cell = cell;
    if (!sources->second) return true;
    // Its factors have the first's level, and then the second's if that is another.
    loaded->conditions[1].cell = sources->cell_count - 1;
    *count = 2;
    return true;
}

static bool select_conditions(Loaded *loaded, const DesignRequest *request, Error *error) {
    LevelFilter filter = {0};
    bool ok = true, any = false;
    for (int i = 0; ok && i < request->only_count; i++)
        if (!(ok = filter_add(&filter, &loaded->sources, request->onlys[i], error)))
            error_prefix(error, "--only %s: ", request->onlys[i]);
    for (int i = 0; i < loaded->design.condition_count; i++) {
        Condition *condition = &loaded->conditions[i];
        condition->selected = filter_passes(&filter, &loaded->sources, condition->cell);
        any |= condition->selected;
    }
    filter_release(&filter);
    return ok && (any || error_set(error, "--only: exclude leaves out every such condition"));
}

static void add_viewports(Loaded *loaded) {
    Design *design = &loaded->design;
    design->viewports = loaded->sources.viewports;
    design->viewport_count = loaded->sources.viewport_count;
    design->source_count = design->condition_count * MAX(1, design->viewport_count);
    for (int i = design->condition_count; i < design->source_count; i++)
        loaded->conditions[i] = loaded->conditions[i % design->condition_count];
}

static bool cross(Loaded *loaded, const DesignRequest *request, Error *error) {
    Sources *sources = &loaded->sources;
    Design *design = &loaded->design;
    *design = (Design){.name = patches_keep(sources->patches, slug_of_file(request->path)),
                       .notes = cJSON_GetObjectItem(sources->scene->json, "notes"),
                       .from_sidecar = sources->is_sidecar,
                       .from_pair = sources->second != NULL,
                       .factor_count = sources->factor_count,
                       .factors = sources->factors};
    if (!list_conditions(loaded, error) || !select_conditions(loaded, request, error)) return false;
    add_viewports(loaded);
    Workbench *bench = workbench_create(design);
    Pairing *pairing = pairing_create(sources, design);
    bool ok = plan_conditions(loaded, bench, pairing, error);
    for (int i = 0; ok && i < sources->factor_count && !sources->is_sidecar; i++)
        ok = check_effect(design, i, bench, error);
    ok = ok && plan_pairs(design, bench, pairing, error);
    pairing_destroy(pairing);
    workbench_destroy(bench);
    return ok;
}

Design *design_load(const DesignRequest *request, Error *error) {
    Loaded *loaded = memory_alloc(1, sizeof *loaded);
    Error attempt = {0}; // searches leave notes in it even when they succeed
    if (sources_read(&loaded->sources, request, &attempt) && cross(loaded, request, &attempt))
        return &loaded->design;
    *error = attempt;
    design_destroy(&loaded->design);
    return NULL;
}

void design_destroy(Design *design) {
    if (design) sources_release(&((Loaded *)design)->sources);
    free(design);
}

bool design_check_inputs(const Design *design, Error *error) {
    Workbench *bench = workbench_create(design);
    cJSON *checked = cJSON_CreateObject();
    bool ok = true;
    for (int i = 0; ok && i < design->source_count; i++) {
        if (!design->conditions[i].selected || !design->conditions[i].has_inputs) continue;
        rebuild(design, i, bench);
        if (scene_check_inputs(&bench->scene, checked, error)) continue;
        merge_locate(bench->merge, error);
        ok = name_condition(design, i, error);
    }
    cJSON_Delete(checked);
    workbench_destroy(bench);
    return ok;
}

static cJSON *unused_json(const Design *design, int condition, Workbench *bench) {
    cJSON *reasons = cJSON_CreateObject(), *keys = cJSON_CreateArray();
    add_unused(design, condition, bench, reasons);
    for (const cJSON *reason = reasons->child; reason; reason = reason->next)
        cJSON_AddItemToArray(keys, cJSON_CreateString(reason->string));
    // A sidecar's scene no longer holds the keys that its list names.
    const cJSON *recorded = sources_of(design)->unused[design->from_pair && condition];
    for (const cJSON *key = recorded ? recorded->child : NULL; key; key = key->next)
        if (!cJSON_GetObjectItemCaseSensitive(reasons, key->valuestring))
            cJSON_AddItemToArray(keys, cJSON_Duplicate(key, false));
    cJSON_Delete(reasons);
    return keys;
}

cJSON *design_count_unused(const Design *design) {
    Workbench *bench = workbench_create(design);
    cJSON *counts = cJSON_CreateObject();
    for (int i = 0; i < design->condition_count; i++) {
        if (!design->conditions[i].selected) continue;
        cJSON *reasons = cJSON_CreateObject();
        add_unused(design, i, bench, reasons);
        for (const cJSON *reason = reasons->child; reason; reason = reason->next) {
            cJSON *key = cJSON_GetObjectItemCaseSensitive(counts, reason->string);
            if (!key) key = cJSON_AddObjectToObject(counts, reason->string);
            cJSON *count = cJSON_GetObjectItemCaseSensitive(key, reason->valuestring);
            if (!count) count = cJSON_AddNumberToObject(key, reason->valuestring, 0);
            cJSON_SetNumberHelper(count, count->valuedouble + 1);
        }
        cJSON_Delete(reasons);
    }
    workbench_destroy(bench);
    return counts;
}

// Adds the merge on the bench to what tells of the first viewport.
static void add_viewport(const Design *design, const char *name, const Workbench *bench,
                         cJSON *patches, Resolved *resolved) {
    cJSON *json = merge_json(bench->merge), *inputs = merge_inputs(bench->merge);
    cJSON_AddItemToObject(patches, name,
                          viewport_patch_between(sources_of(design)->keys, resolved->json, json));
    for (const cJSON *input = inputs->child; input; input = input->next) {
        char *key = memory_printf(VIEWPORTS_KEY ".%s.%s", name, input->string);
        cJSON_AddStringToObject(resolved->inputs, key, input->valuestring);
        free(key);
    }
    cJSON_Delete(inputs);
    cJSON_Delete(json);
}

Resolved *design_resolve(const Design *design, int source) {
    int condition = source % design->condition_count;
    Workbench *bench = workbench_create(design);
    Resolved *resolved = memory_alloc(1, sizeof *resolved);
    resolved->unused = unused_json(design, condition, bench);
    rebuild(design, condition, bench);
    memcpy(&resolved->scene, &bench->scene, sizeof resolved->scene);
    resolved->json = merge_json(bench->merge);
    resolved->inputs = merge_inputs(bench->merge);
    if (design->viewport_count) {
        cJSON *patches = cJSON_CreateObject();
        cJSON_AddObjectToObject(patches, design->viewports->name);
        for (int i = 1; i < design->viewport_count; i++) {
            rebuild(design, design_source(design, condition, i), bench);
            add_viewport(design, design->viewports[i].name, bench, patches, resolved);
            if (design_source(design, condition, i) == source)
                memcpy(&resolved->scene, &bench->scene, sizeof resolved->scene);
        }
        cJSON_AddItemToObject(resolved->json, VIEWPORTS_KEY, patches);
    }
    resolved->levels = cJSON_CreateObject();
    for (int i = 0; i < design->factor_count; i++)
        cJSON_AddItemToObject(resolved->levels, design->factors[i].name,
                              cJSON_Duplicate(level_of(design, condition, i)->value, true));
    workbench_destroy(bench);
    return resolved;
}

void resolved_destroy(Resolved *resolved) {
    if (!resolved) return;
    cJSON_Delete(resolved->json);
    cJSON_Delete(resolved->levels);
    cJSON_Delete(resolved->unused);
    cJSON_Delete(resolved->inputs);
    free(resolved);
}
