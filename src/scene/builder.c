#include "scene/builder.h"

#include "base/memory.h"
#include "math/random.h"
#include "scene/parts.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(2 + MAX_FACTORS + MAX_SETS <= MAX_PATCHES, "a merge must hold every patch");

Builder builder_start(const Design *design, Scene *scene) {
    Merge *merge = merge_create(design->sources->keys, scene_parts, scene_part_count);
    return (Builder){design, scene ? scene : memory_alloc(1, sizeof *scene), !scene, merge,
                     .source = -1};
}

void builder_release(Builder *builder) {
    merge_destroy(builder->merge);
    if (builder->owns_scene) free(builder->scene);
}

const LevelSource *design_level_source(const Design *design, int condition, int factor) {
    return &design->sources->factor_sources[factor].levels[design_level(design, condition, factor)];
}

// Earliest first. Returns how many there are.
static int list_patches(const Design *design, int source, const Node **patches) {
    const Sources *sources = design->sources;
    int count = 0;
    patches[count++] = design->from_pair && source ? sources->second : sources->scene;
    if (design->viewport_count)
        patches[count++] = sources->viewport_patches[source / design->condition_count];
    for (int i = 0; i < design->factor_count && !design->from_sidecar; i++)
        patches[count++] = design_level_source(design, source, i)->patch;
    for (int i = 0; i < sources->set_count; i++) patches[count++] = sources->sets[i].root;
    return count;
}

bool builder_build(Builder *builder, int source, Error *error) {
    const Design *design = builder->design;
    Scene *scene = builder->scene;
    WorldSettings *world = &scene->world;
    const Node *patches[MAX_PATCHES];
    int count = list_patches(design, source, patches), viewport = source / design->condition_count;
    builder->source = -1;
    scene_clear(scene);
    scene->seat = (ViewportSeat){viewport, design->viewport_count};
    if (!merge_run(builder->merge, patches, count, scene, error)) return false;
    for (int i = 0; i < world->faucet_count; i++)
        if (world->faucets[i].endless) world->faucets[i].stop = scene->duration;
    if (viewport) scene->seed = design->conditions[source % design->condition_count].seed;
    builder->ignores_own_seed = scene->tiling.own_seeds && world_part.why_unused(world, "seed");
    if (builder->ignores_own_seed) scene->tiling.own_seeds = false;
    if (scene->tiling.own_seeds)
        world->seed =
            (int)(random_stream(world->seed, design->viewports[viewport].name) & INT32_MAX);
    return labels_place(scene, error) || merge_locate(builder->merge, error);
}

void builder_settle(Builder *builder, int source) {
    const Condition *planned = &builder->design->conditions[source];
    // A sidecar then keeps its timestep, whatever a later version would choose.
    merge_pin(builder->merge, "dynamics.steps_per_second", planned->plan.steps_per_second);
    memcpy(&builder->scene->world.match, &planned->match, sizeof(Matching));
}

void builder_rebuild(Builder *builder, int source) {
    if (builder->source == source) return;
    Scene *scene = builder->scene;
    builder_build(builder, source, &(Error){0});
    builder_settle(builder, source);
    if (scene->ending.wanted)
        scene->duration = (double)builder->design->conditions[source].frames / scene->world.fps;
    builder->source = source;
}

static void list_unused_in(Builder *builder, int source, cJSON *reasons) {
    if (!builder->design->conditions[source].has_unused) return;
    builder_rebuild(builder, source);
    merge_list_unused(builder->merge, reasons);
}

// The scene keeps this key, as it belongs to all the viewports.
static void list_unused_own_seeds(Builder *builder, int condition, cJSON *reasons) {
    for (int i = 0; i < builder->design->viewport_count; i++) {
        builder_rebuild(builder, design_source(builder->design, condition, i));
        if (!builder->ignores_own_seed) return;
    }
    cJSON_AddStringToObject(reasons, "tiling.own_seeds", "nothing in the viewports is random");
}

void builder_list_unused(Builder *builder, int condition, cJSON *reasons) {
    const Design *design = builder->design;
    if (!design->viewport_count) {
        list_unused_in(builder, condition, reasons);
        return;
    }
    // A key is unused if it is so in every viewport, or in the one that writes it.
    cJSON *lists[MAX_VIEWPORTS];
    for (int i = 0; i < design->viewport_count; i++)
        list_unused_in(builder, design_source(design, condition, i),
                       lists[i] = cJSON_CreateObject());
    for (int i = 0; i < design->viewport_count; i++)
        for (const cJSON *key = lists[i]->child; key; key = key->next) {
            bool is_everywhere = true;
            for (int j = 0; j < design->viewport_count; j++)
                is_everywhere &= json_text(lists[j], key->string) != NULL;
            bool is_own = node_writes(design->sources->viewport_patches[i], key->string);
            if ((is_everywhere || is_own) && !json_text(reasons, key->string))
                cJSON_AddStringToObject(reasons, key->string, key->valuestring);
        }
    for (int i = 0; i < design->viewport_count; i++) cJSON_Delete(lists[i]);
    list_unused_own_seeds(builder, condition, reasons);
}

bool builder_blame(const Builder *builder, int source, Error *error) {
    const Design *design = builder->design;
    if (design->viewport_count)
        error_describe(error, "", "%s (in the viewport %s)", error->message,
                       design->viewports[source / design->condition_count].name);
    if (design->condition_count == 1) return false;
    return error_set(error, "%s (in the condition %s)", error->message,
                     design->conditions[source % design->condition_count].slug);
}
