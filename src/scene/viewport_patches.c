#include "scene/viewport_patches.h"

#include "base/memory.h"
#include "scene/json.h"
#include "scene/slug.h"

#include <string.h>

// What one clip has only one of.
static const char *const shared_keys[] = {"output",   "display", "presentation", "tiling", "labels",
                                          "blinding", NULL};

static bool fail_at(const Sources *sources, const cJSON *json, Error *error) {
    return source_locate(sources->viewport_source, VIEWPORTS_KEY, json, error);
}

static bool read_viewport(Sources *sources, const Source *source, const cJSON *json, Error *error) {
    if (sources->viewport_count == MAX_VIEWPORTS) {
        error_describe(error, "", "too many; the limit is %d", MAX_VIEWPORTS);
        return fail_at(sources, json, error);
    }
    if (!*json->string || strlen(json->string) >= SETTING_NAME_SIZE) {
        error_describe(error, "", "a name must have 1 to %d bytes", SETTING_NAME_SIZE - 1);
        return fail_at(sources, json, error);
    }
    if (!cJSON_IsObject(json)) {
        value_refuse("a viewport laid out like a scene, such as {\"texture\": \"amber\"}", json,
                     error);
        return fail_at(sources, json, error);
    }
    const Node *patch = patch_read(sources->patches, source, json, NULL, error);
    if (!patch) return false;
    for (const char *const *key = shared_keys; *key; key++) {
        const Node *written = node_child(patch, key_member(sources->keys, *key), NULL);
        if (!written) continue;
        error_describe(error, "", "%s holds for the whole clip, so no viewport may change it",
                       *key);
        return fail_at(sources, written->json, error);
    }
    sources->viewport_patches[sources->viewport_count] = patch;
    sources->viewports[sources->viewport_count++] =
        (Level){json->string, patches_keep(sources->patches, slug_of_level(json->string))};
    return true;
}

bool viewports_read(Sources *sources, Error *error) {
    const cJSON *json = sources->viewport_json;
    if (!json || cJSON_IsNull(json)) return true;
    if (sources->second) {
        error_describe(error, "", "this is a pair's sidecar, and a pair has none");
        return fail_at(sources, json, error);
    }
    const Source *source = patches_overriding(sources->patches, sources->viewport_source);
    for (const cJSON *member = json->child; member && member->string; member = member->next)
        if (!patch_is_note(member) && !read_viewport(sources, source, member, error)) return false;
    int count = sources->viewport_count;
    if (count < 2) {
        value_refuse("an object of two or more, like {\"left\": {}, \"right\": {\"seed\": 2}}",
                     json, error);
        return fail_at(sources, json, error);
    }
    if (count * sources->cell_count > MAX_CONDITIONS) {
        error_describe(error, "", "%d in each of %d conditions are past the limit of %d in all",
                       count, sources->cell_count, MAX_CONDITIONS);
        return fail_at(sources, json, error);
    }
    Naming namings[MAX_VIEWPORTS];
    for (int i = 0; i < count; i++)
        namings[i] = (Naming){sources->viewports[i].name, &sources->viewports[i].slug};
    slugs_make_unique(namings, count, sources->patches);
    return true;
}

// What `to` lacks is either an item, which is removed, or a key that has no effect there.
static cJSON *patch_between(const Key *key, bool holds_items, const cJSON *from, const cJSON *to) {
    cJSON *patch = cJSON_CreateObject();
    for (const cJSON *member = to->child; member; member = member->next) {
        const cJSON *before = json_member(from, member->string);
        const Key *inner = holds_items ? key : key_member(key, member->string);
        if (json_equal(before, member)) continue;
        cJSON_AddItemToObject(
            patch, member->string,
            cJSON_IsObject(before) && cJSON_IsObject(member)
                ? patch_between(inner, !holds_items && key_is_map(inner), before, member)
                : cJSON_Duplicate(member, true));
    }
    for (const cJSON *item = from->child; holds_items && item; item = item->next)
        if (!json_member(to, item->string)) cJSON_AddNullToObject(patch, item->string);
    return patch;
}

cJSON *viewport_patch_between(const Key *root, const cJSON *from, const cJSON *to) {
    return patch_between(root, false, from, to);
}
