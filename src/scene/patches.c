#include "scene/patches.h"

#include "base/memory.h"
#include "scene/spelling.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const Key *map;
    const char *name;  // as first spelt
    bool is_added;     // by some patch
    const Node *first; // to name it
} ItemName;

typedef struct Preset Preset;
struct Preset {
    const char *path;
    const Node *node;
    Preset *next;
};

typedef struct Kept Kept;
struct Kept {
    void *block;
    Document *document;
    Kept *next;
};

struct Patches {
    const Key *root;
    Kept *kept;
    Preset *presets;
    ItemName items[MAX_ITEM_NAMES];
    int item_count;
    Node **changes; // every node with only_changes
    int change_count;
};

Patches *patches_create(const Key *root) {
    Patches *patches = memory_alloc(1, sizeof *patches);
    patches->root = root;
    return patches;
}

void patches_destroy(Patches *patches) {
    while (patches && patches->kept) {
        Kept *kept = patches->kept;
        patches->kept = kept->next;
        free(kept->block);
        document_destroy(kept->document);
        free(kept);
    }
    if (patches) free(patches->changes);
    free(patches);
}

static void keep(Patches *patches, void *block, Document *document) {
    Kept *kept = memory_resize(NULL, 1, sizeof *kept);
    *kept = (Kept){block, document, patches->kept};
    patches->kept = kept;
}

void *patches_keep(Patches *patches, void *block) {
    keep(patches, block, NULL);
    return block;
}

const Document *patches_keep_document(Patches *patches, Document *document) {
    keep(patches, NULL, document);
    return document;
}

Source *patches_source(Patches *patches, const Document *document, const char *path) {
    const char *slash = strrchr(path, '/');
    Source *source = patches_keep(patches, memory_alloc(1, sizeof *source));
    source->document = document;
    source->folder =
        patches_keep(patches, memory_printf("%.*s", slash ? (int)(slash + 1 - path) : 0, path));
    return source;
}

const Source *patches_overriding(Patches *patches, const Source *source) {
    Source *copy = patches_keep(patches, memory_alloc(1, sizeof *copy));
    *copy = *source;
    copy->overrides = true;
    return copy;
}

static char *join_path(const char *folder, const char *path) {
    return memory_printf("%s%s", *path == '/' ? "" : folder, path);
}

static char *real_path(const char *folder, const char *path) {
    char *joined = join_path(folder, path), *real = realpath(joined, NULL);
    free(joined);
    return real;
}

static const char *recorded_relative_path(const cJSON *inputs, const char *typed) {
    for (const cJSON *input = inputs ? inputs->child : NULL; input; input = input->next) {
        const char *path = cJSON_GetStringValue(cJSON_GetObjectItem(input, "path"));
        if (path && strcmp(path, typed) == 0)
            return cJSON_GetStringValue(cJSON_GetObjectItem(input, "relative_path"));
    }
    return NULL;
}

const char *patches_resolve_path(Patches *patches, const Source *source, const char *typed) {
    const char *moved = recorded_relative_path(source->recorded_inputs, typed);
    char *real = moved ? real_path(source->folder, moved) : NULL;
    if (!real) real = real_path(source->folder, typed);
    if (!real && source->other_folder) real = real_path(source->other_folder, typed);
    return patches_keep(patches, real ? real : join_path(source->folder, typed));
}

const Key *patches_root(const Patches *patches) {
    return patches->root;
}

const Node *patches_find_preset(const Patches *patches, const Key *section, const char *path) {
    for (const Preset *preset = patches->presets; preset; preset = preset->next)
        if (preset->node->key == section && !strcmp(preset->path, path)) return preset->node;
    return NULL;
}

void patches_add_preset(Patches *patches, const char *path, const Node *node) {
    Preset *preset = patches_keep(patches, memory_alloc(1, sizeof *preset));
    *preset = (Preset){path, node, patches->presets};
    patches->presets = preset;
}

static bool is_item_name(const char *name) {
    for (const char *at = name; *at; at++)
        if ((unsigned char)*at < ' ') return false;
    return *name && strlen(name) < SETTING_NAME_SIZE;
}

static ItemName *find_item(Patches *patches, const Key *map, const char *name) {
    for (ItemName *item = patches->items; item < patches->items + patches->item_count; item++)
        if (item->map == map && spelling_matches(name, item->name)) return item;
    return NULL;
}

bool patches_have_item(Patches *patches, const Key *map, const char *name) {
    return find_item(patches, map, name) != NULL;
}

bool patches_name_item(Patches *patches, Node *node, const char *name, Error *error) {
    if (!is_item_name(name))
        return error_set(error, "a name must have 1 to %d bytes, on one line",
                         SETTING_NAME_SIZE - 1);
    ItemName *item = find_item(patches, node->key, name);
    if (!item && patches->item_count == MAX_ITEM_NAMES)
        return error_set(error, "too many names; the limit is %d", MAX_ITEM_NAMES);
    if (!item) {
        item = &patches->items[patches->item_count++];
        *item =
            (ItemName){node->key, patches_keep(patches, memory_printf("%s", name)), .first = node};
    }
    item->is_added |= !node->only_changes && !cJSON_IsNull(node->json);
    node->item = item->name;
    if (node->only_changes) {
        patches->changes =
            memory_resize(patches->changes, patches->change_count + 1, sizeof(Node *));
        patches->changes[patches->change_count++] = node;
    }
    return true;
}

bool patches_finish(Patches *patches, Error *error) {
    const ItemName *end = patches->items + patches->item_count;
    for (const ItemName *item = patches->items; item < end; item++) {
        if (item->is_added) continue;
        Suggestion suggestion = {.typed = item->name};
        for (const ItemName *other = patches->items; other < end; other++)
            if (other->map == item->map && other->is_added)
                suggestion_offer(&suggestion, other->name);
        bool adds = false;
        for (int i = 0; !*suggestion.nearest && i < patches->change_count; i++) {
            Node *node = patches->changes[i];
            if (node->item != item->name) continue;
            node->only_changes = false;
            adds = true;
        }
        if (adds) continue;
        error_describe(error, "", "%s has no \"%s\"; %s. To add it, give %s.%s an object",
                       item->map->path, item->name, suggestion_advice(&suggestion).text,
                       item->map->path, item->name);
        return node_locate(item->first, error);
    }
    return true;
}
