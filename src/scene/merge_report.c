// What the last run of a merge came to, and where each part of that was written.
#include "scene/merge_entries.h"

#include "base/files.h"
#include "base/memory.h"
#include "scene/json.h"
#include "scene/utf8.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// With items by name. Release it with free().
static char *named_path(const Merge *merge, const Entry *entry) {
    const char *name = entry->item ? entry->item : entry->key->name;
    if (entry->parent <= 0) return memory_printf("%s", name);
    char *above = named_path(merge, &merge->entries[entry->parent]);
    char *path = memory_printf("%s.%s", above, name);
    free(above);
    return path;
}

int merge_find(const Merge *merge, const char *path) {
    for (int i = 0; i < merge->count; i++)
        if (strcmp(entry_path(&merge->entries[i]), path) == 0) return i;
    return -1;
}

bool merge_locate_entry(const Merge *merge, int index, Error *error) {
    const Entry *entry = &merge->entries[index], *written = entry, *section = entry;
    char *path = named_path(merge, entry);
    if (*path) error_prefix(error, "%s: ", path);
    free(path);
    while (!written->node) written = &merge->entries[written->parent];
    if (!written->node->source->is_shipped) return node_locate(written->node, error);
    while (!section->choice) section = &merge->entries[section->parent];
    error_prefix(error, "in the preset %s, ", section->choice->value.path);
    return node_locate(section->choice, error);
}

static cJSON *entry_json(const Merge *merge, int index) {
    const Entry *entry = &merge->entries[index];
    if (key_is_leaf(entry->key)) return value_json(entry->key->setting, &entry->value);
    if (entry->is_absent) return cJSON_CreateNull();
    cJSON *json = cJSON_CreateObject();
    for (int i = index + 1; i < entry->end; i = merge->entries[i].end) {
        const Entry *child = &merge->entries[i];
        // An optional group that is unused reads as if it had not been given.
        if (!child->unused || child->is_absent)
            cJSON_AddItemToObject(json, child->item ? child->item : child->key->name,
                                  entry_json(merge, i));
    }
    return json;
}

cJSON *merge_json(const Merge *merge) {
    return entry_json(merge, 0);
}

// Whether a level or --set named a preset of which nothing shows through the other writes.
static bool is_preset_hidden(const Merge *merge, const Entry *section) {
    const Node *choice = section->choice;
    if (!choice || !choice->source->overrides || !choice->preset || !choice->preset->children)
        return false;
    for (const Entry *entry = section + 1; entry < merge->entries + section->end; entry++)
        if (entry->node && (entry->node->source->is_preset || entry->node->json == choice->json))
            return false;
    return true;
}

static bool is_ignored(const Entry *entry) {
    const Node *node = entry->node;
    return entry->unused && node && !node->source->is_shipped &&
           (key_is_leaf(entry->key) || (entry->is_absent && !node->children));
}

bool merge_has_unused(const Merge *merge) {
    for (const Entry *entry = merge->entries; entry < merge->entries + merge->count; entry++)
        if (is_ignored(entry) || is_preset_hidden(merge, entry)) return true;
    return false;
}

void merge_list_unused(const Merge *merge, cJSON *reasons) {
    for (const Entry *entry = merge->entries; entry < merge->entries + merge->count; entry++) {
        bool is_hidden = is_preset_hidden(merge, entry);
        if (!is_ignored(entry) && !is_hidden) continue;
        char *path =
            is_hidden ? memory_printf("%s.preset", entry->key->path) : named_path(merge, entry);
        if (!json_member(reasons, path))
            cJSON_AddStringToObject(
                reasons, path, is_hidden ? "other keys replace all that it sets" : entry->unused);
        free(path);
    }
}

static bool is_input(const Entry *entry) {
    return entry->value.path && !entry->unused;
}

cJSON *merge_inputs(const Merge *merge) {
    cJSON *inputs = cJSON_CreateObject();
    for (const Entry *entry = merge->entries; entry < merge->entries + merge->count; entry++) {
        if (!is_input(entry)) continue;
        char *path = named_path(merge, entry);
        cJSON_AddStringToObject(inputs, path, entry->value.path);
        free(path);
    }
    return inputs;
}

bool merge_has_inputs(const Merge *merge) {
    for (int i = 0; i < merge->count; i++)
        if (is_input(&merge->entries[i])) return true;
    return false;
}

static bool check_file(const char *path, Error *error) {
    if (strlen(path) >= SETTING_PATH_SIZE)
        return error_set(error, "the full path is too long; the limit is %d bytes",
                         SETTING_PATH_SIZE - 1);
    struct stat status;
    if (stat(path, &status) != 0 || access(path, R_OK) != 0)
        return error_from_errno(error, "read", path);
    if (!S_ISREG(status.st_mode)) return error_set(error, "%s is not a regular file", path);
    return utf8_is_valid(path) ||
           error_set(error, "the full path is not UTF-8, so no sidecar could hold it");
}

bool merge_check_files(const Merge *merge, Error *error) {
    for (int i = 0; i < merge->count; i++) {
        const Entry *entry = &merge->entries[i];
        if (is_input(entry) && !check_file(entry->value.path, error))
            return merge_locate_entry(merge, i, error);
    }
    return true;
}

bool merge_locate(const Merge *merge, Error *error) {
    int index = -1;
    for (int i = 0; index < 0 && i < merge->count; i++) {
        char *path = named_path(merge, &merge->entries[i]);
        if (strcmp(path, error->key) == 0) index = i;
        free(path);
    }
    if (index < 0) index = merge_find(merge, error->key);
    if (index >= 0) return merge_locate_entry(merge, index, error);
    error_prefix(error, "%s: ", error->key);
    return merge_locate_entry(merge, 0, error);
}
