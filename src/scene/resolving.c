// What a loaded design builds on demand.
#include "scene/design.h"

#include "base/memory.h"
#include "scene/builder.h"
#include "scene/checks.h"
#include "scene/json.h"
#include "scene/viewport_patches.h"

#include <stdlib.h>

bool design_check_inputs(const Design *design, Error *error) {
    Builder builder = builder_start(design, NULL);
    cJSON *checked = cJSON_CreateObject();
    bool ok = true;
    for (int i = 0; ok && i < design->source_count; i++) {
        if (!design->conditions[i].selected || !design->conditions[i].has_inputs) continue;
        builder_rebuild(&builder, i);
        if (scene_check_inputs(builder.scene, checked, error)) continue;
        merge_locate(builder.merge, error);
        ok = builder_blame(&builder, i, error);
    }
    cJSON_Delete(checked);
    builder_release(&builder);
    return ok;
}

cJSON *design_count_unused(const Design *design) {
    Builder builder = builder_start(design, NULL);
    cJSON *counts = cJSON_CreateObject();
    for (int i = 0; i < design->condition_count; i++) {
        if (!design->conditions[i].selected) continue;
        cJSON *reasons = cJSON_CreateObject();
        builder_list_unused(&builder, i, reasons);
        for (const cJSON *reason = reasons->child; reason; reason = reason->next) {
            cJSON *key = json_member(counts, reason->string);
            if (!key) key = cJSON_AddObjectToObject(counts, reason->string);
            cJSON *count = json_member(key, reason->valuestring);
            if (!count) count = cJSON_AddNumberToObject(key, reason->valuestring, 0);
            cJSON_SetNumberHelper(count, count->valuedouble + 1);
        }
        cJSON_Delete(reasons);
    }
    builder_release(&builder);
    return counts;
}

static cJSON *unused_json(Builder *builder, int condition) {
    const Design *design = builder->design;
    cJSON *reasons = cJSON_CreateObject(), *keys = cJSON_CreateArray();
    builder_list_unused(builder, condition, reasons);
    for (const cJSON *reason = reasons->child; reason; reason = reason->next)
        cJSON_AddItemToArray(keys, cJSON_CreateString(reason->string));
    // A sidecar's scene no longer holds the keys that its list names.
    const cJSON *recorded = design->sources->unused[design->from_pair && condition];
    for (const cJSON *key = recorded ? recorded->child : NULL; key; key = key->next)
        if (!json_member(reasons, key->valuestring))
            cJSON_AddItemToArray(keys, cJSON_Duplicate(key, false));
    cJSON_Delete(reasons);
    return keys;
}

static cJSON *levels_json(const Design *design, int condition) {
    cJSON *levels = cJSON_CreateObject();
    for (int i = 0; i < design->factor_count; i++)
        cJSON_AddItemToObject(
            levels, design->factors[i].name,
            cJSON_Duplicate(design_level_source(design, condition, i)->value, true));
    return levels;
}

// Adds the other viewports to what tells of the first.
static void add_viewports(Builder *builder, int condition, Resolved *resolved) {
    const Design *design = builder->design;
    cJSON *patches = cJSON_CreateObject();
    cJSON_AddObjectToObject(patches, design->viewports->name);
    for (int i = 1; i < design->viewport_count; i++) {
        const char *name = design->viewports[i].name;
        builder_rebuild(builder, design_source(design, condition, i));
        cJSON *json = merge_json(builder->merge), *inputs = merge_inputs(builder->merge);
        cJSON_AddItemToObject(patches, name,
                              viewport_patch_between(design->sources->keys, resolved->json, json));
        for (const cJSON *input = inputs->child; input; input = input->next) {
            char *key = memory_printf(VIEWPORTS_KEY ".%s.%s", name, input->string);
            cJSON_AddStringToObject(resolved->inputs, key, input->valuestring);
            free(key);
        }
        cJSON_Delete(inputs);
        cJSON_Delete(json);
    }
    cJSON_AddItemToObject(resolved->json, VIEWPORTS_KEY, patches);
}

Resolved *design_resolve(const Design *design, int source) {
    int condition = source % design->condition_count;
    Resolved *resolved = memory_alloc(1, sizeof *resolved);
    Builder builder = builder_start(design, &resolved->scene);
    resolved->levels = levels_json(design, condition);
    resolved->unused = unused_json(&builder, condition);
    builder_rebuild(&builder, condition);
    resolved->json = merge_json(builder.merge);
    resolved->inputs = merge_inputs(builder.merge);
    if (design->viewport_count) add_viewports(&builder, condition, resolved);
    builder_rebuild(&builder, source);
    builder_release(&builder);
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

Scene *design_scene(const Design *design, int source) {
    Builder builder = builder_start(design, memory_alloc(1, sizeof(Scene)));
    builder_rebuild(&builder, source);
    builder_release(&builder);
    return builder.scene;
}
