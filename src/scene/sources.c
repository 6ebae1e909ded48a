#include "scene/sources.h"

#include "base/memory.h"
#include "scene/factors.h"
#include "scene/json.h"
#include "scene/overlap.h"
#include "scene/parts.h"
#include "scene/slug.h"
#include "scene/softening.h"
#include "scene/spelling.h"
#include "scene/viewport_patches.h"

#include <stdlib.h>
#include <string.h>

static const char factors_key[] = "factors", exclude_key[] = "exclude";

static bool refuse_member(const Source *source, const cJSON *member, const char *expectation,
                          Error *error) {
    value_refuse(expectation, member, error);
    return source_locate(source, member->string, member, error);
}

static bool is_list_of_text(const cJSON *json) {
    for (const cJSON *item = json->child; item; item = item->next)
        if (!cJSON_IsString(item)) return false;
    return cJSON_IsArray(json);
}

static bool check_format(const Source *source, const cJSON *format, Error *error) {
    if (format->valuedouble != format->valueint || format->valueint < 1)
        return refuse_member(source, format, "a whole number from 1", error);
    if (format->valueint <= SIDECAR_FORMAT) return true;
    error_describe(error, "",
                   "this sidecar has format %d, from a newer wavetank; this one reads up to format "
                   "%d, so upgrade it",
                   format->valueint, SIDECAR_FORMAT);
    return document_locate(source->document, format, error);
}

static bool read_unused(const Source *source, const cJSON *owner, const cJSON **unused,
                        Error *error) {
    *unused = cJSON_GetObjectItem(owner, "unused");
    return !*unused || is_list_of_text(*unused) ||
           refuse_member(source, *unused, "a list of keys", error);
}

static bool read_second(Sources *sources, const Source *source, const cJSON *second, Error *error) {
    const cJSON *scene = cJSON_GetObjectItem(second, "scene");
    if (!scene) return refuse_member(source, second, "an object with a scene", error);
    for (int i = 0; i < sources->factor_count; i++) {
        FactorSource *factor = &sources->factor_sources[i];
        const cJSON *level = json_member(cJSON_GetObjectItem(second, "levels"), factor->name);
        if (!json_equal(level, factor->json)) factor->second = level;
    }
    sources->second = patch_read(sources->patches, source, scene, NULL, error);
    return sources->second && read_unused(source, second, &sources->unused[1], error);
}

// What else a sidecar holds describes its clip, and is not read.
static bool read_sidecar(Sources *sources, Source *source, const cJSON *root, Error *error) {
    const cJSON *scene = cJSON_GetObjectItem(root, "scene");
    const cJSON *levels = cJSON_GetObjectItem(root, "levels");
    const cJSON *name = cJSON_GetObjectItem(root, "name");
    const cJSON *second = cJSON_GetObjectItem(root, "second");
    sources->is_sidecar = true;
    sources->clip_name = cJSON_GetStringValue(name);
    source->recorded_inputs = cJSON_GetObjectItem(root, "inputs");
    if (!check_format(source, cJSON_GetObjectItem(root, "format"), error)) return false;
    if (!scene) {
        error_describe(error, "", "a sidecar has \"scene\" beside \"format\", and a scene neither");
        return document_locate(source->document, root, error);
    }
    if (name && !(sources->clip_name && slug_is_safe(sources->clip_name)))
        return refuse_member(source, name, "a plain file name", error);
    if (!read_unused(source, root, &sources->unused[0], error)) return false;
    sources->viewport_json = cJSON_GetObjectItem(scene, VIEWPORTS_KEY);
    sources->scene =
        patch_read(sources->patches, source, scene, (const char *[]){VIEWPORTS_KEY, NULL}, error);
    return sources->scene && (!levels || factors_declare_all(sources, source, levels, error)) &&
           (!second || read_second(sources, source, second, error));
}

static bool read_scene(Sources *sources, Source *source, Error *error) {
    static const char *const others[] = {factors_key, exclude_key, VIEWPORTS_KEY, "$schema", NULL};
    const cJSON *root = document_root(source->document);
    sources->viewport_source = source;
    if (cJSON_IsNumber(cJSON_GetObjectItem(root, "format")))
        return read_sidecar(sources, source, root, error);
    sources->scene = patch_read(sources->patches, source, root, others, error);
    sources->viewport_json = cJSON_GetObjectItem(root, VIEWPORTS_KEY);
    sources->exclude = cJSON_GetObjectItem(root, exclude_key);
    sources->exclude_source = source;
    const cJSON *factors = cJSON_GetObjectItem(root, factors_key);
    return sources->scene && (!factors || factors_declare_all(sources, source, factors, error));
}

// A sidecar's scene writes every key, so it would hide all of a preset but the solver.
static bool check_set_on_sidecar(const Sources *sources, const PathPatch *set, Error *error) {
    if (set->target->choice) {
        error_describe(error, "",
                       "a sidecar holds every setting, so it takes no preset; set the settings "
                       "themselves, or use the scene");
        return node_locate(set->target, error);
    }
    for (int i = 0; i < sources->factor_count; i++) {
        if (strcmp(sources->factor_sources[i].name, set->path) != 0) continue;
        error_describe(error, "", "%s is a factor of this clip; change it in the scene", set->path);
        return node_locate(set->target, error);
    }
    return true;
}

// "factors" replaces them all, and "factors.NAME" one.
static bool set_factors(Sources *sources, const Source *source, const char *name, Error *error) {
    const cJSON *json = document_root(source->document);
    if (sources->is_sidecar) {
        error_describe(error, "", "a sidecar is one clip, and takes no factors");
        return document_locate(source->document, json, error);
    }
    if (name) return factors_replace(sources, source, name, json, error);
    sources->factor_count = 0;
    return factors_declare_all(sources, source, json, error);
}

static bool read_set(Sources *sources, const char *argument, const char *scene_folder,
                     Error *error) {
    Patches *patches = sources->patches;
    const char *equals = strchr(argument, '=');
    if (!equals || equals == argument || !equals[1])
        return error_set(error, "--set %s: expected PATH=VALUE, such as liquid.viscosity=0.01",
                         argument);
    const char *name = patches_keep(patches, memory_printf("--set %s", argument));
    const char *path =
        patches_keep(patches, memory_printf("%.*s", (int)(equals - argument), argument));
    const Document *document =
        patches_keep_document(patches, document_from_argument(name, equals + 1, error));
    if (!document) return false;
    Source *source = patches_source(patches, document, "");
    source->other_folder = scene_folder;
    source->overrides = true;

    size_t first = strcspn(path, ".");
    if (first == strlen(factors_key) && strncasecmp(path, factors_key, first) == 0)
        return set_factors(sources, source, path[first] ? path + first + 1 : NULL, error);
    if (strcasecmp(path, exclude_key) == 0) {
        sources->exclude = document_root(document);
        sources->exclude_source = source;
        return true;
    }
    if (first == strlen(VIEWPORTS_KEY) && strncasecmp(path, VIEWPORTS_KEY, first) == 0) {
        sources->viewport_json = document_root(document);
        sources->viewport_source = source;
        return !path[first] ||
               error_set(error, "%s: give all the viewports as one object, or null", name);
    }
    PathPatch *set = &sources->sets[sources->set_count++];
    const cJSON *json = document_root(document);
    return patch_read_path(patches, source, path, json, json, set, error) &&
           (!sources->is_sidecar || check_set_on_sidecar(sources, set, error));
}

bool sources_read(Sources *sources, const DesignRequest *request, Error *error) {
    sources->keys = scene_keys();
    sources->patches = patches_create(sources->keys);
    sources->values = cJSON_CreateArray();
    if (request->set_count > MAX_SETS)
        return error_set(error, "too many --set; the limit is %d", MAX_SETS);
    const Document *document = patches_keep_document(
        sources->patches, request->text ? document_parse(request->path, request->text, error)
                                        : document_read(request->path, error));
    if (!document) return false;
    Source *source = patches_source(sources->patches, document, request->path);
    if (!read_scene(sources, source, error)) return false;
    for (int i = 0; i < request->set_count; i++)
        if (!read_set(sources, request->sets[i], source->folder, error)) return false;
    return factors_read(sources, error) && viewports_read(sources, error) &&
           patches_finish(sources->patches, error) && overlap_check(sources, error) &&
           softening_add(sources, error);
}

void sources_release(Sources *sources) {
    cJSON_Delete(sources->values);
    patches_destroy(sources->patches);
    keys_destroy(sources->keys);
}
