#include "compare/pairing.h"

#include "base/files.h"
#include "base/memory.h"
#include "base/names.h"
#include "media/clip_file.h"
#include "scene/json.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

// What lies under one of the two paths: a folder of traces and clips, or one of them alone.
typedef struct {
    char *folder;
    Names names[2]; // by ItemKind
    bool alone;
    char *named_clip; // the path, if it named a clip, which may have any ending
} Collection;

// Takes the path, and gives it back if something is there.
static char *if_present(char *path) {
    if (file_exists(path)) return path;
    free(path);
    return NULL;
}

static bool holds(const char *folder, const char *name) {
    char *path = if_present(memory_printf("%s/%s", folder, name));
    bool found = path != NULL;
    free(path);
    return found;
}

static bool is_trace(const char *path) {
    return holds(path, "trace.json") || holds(path, "height.npy") || holds(path, "particles.npy");
}

// A scene or a script's output may lie among the clips. A damaged sidecar is noticed with its clip.
static bool is_sidecar(const char *path) {
    cJSON *json = json_read_file(path, &(Error){0});
    bool found = cJSON_HasObjectItem(json, "state_hash") && cJSON_HasObjectItem(json, "scene");
    cJSON_Delete(json);
    return found;
}

static void add_entry(Collection *collection, const char *name) {
    char *path = memory_printf("%s/%s", collection->folder, name);
    char *video = name_without(name, ".mp4"), *record = name_without(name, ".json");
    const char *clip = video ? video : record && is_sidecar(path) ? record : NULL;
    if (is_trace(path)) names_add(&collection->names[ITEM_TRACE], memory_printf("%s", name));
    if (clip_count_frame_files(path)) clip = name;
    if (clip) names_add(&collection->names[ITEM_CLIP], memory_printf("%s", clip));
    free(record);
    free(video);
    free(path);
}

static bool collect_folder(Collection *collection, const char *path, Error *error) {
    collection->folder = memory_printf("%s", path);
    Names entries = {0};
    bool ok = names_add_folder(&entries, path, error);
    for (int i = 0; i < entries.count; i++) add_entry(collection, entries.items[i]);
    names_release(&entries);
    return ok;
}

static bool collect_one(Collection *collection, const char *path, ItemKind kind, Error *error) {
    // Only the real path has a name for "." or "..".
    char *folder = file_is_folder(path) ? realpath(path, NULL) : memory_printf("%s", path);
    if (!folder) return error_from_errno(error, "read", path);
    char *slash = strrchr(folder, '/'), *name = memory_printf("%s", slash ? slash + 1 : folder);
    char *dot = strrchr(name, '.');
    if (dot && !file_is_folder(path)) *dot = '\0';
    collection->folder =
        slash ? memory_printf("%.*s", (int)(slash - folder), folder) : memory_printf(".");
    collection->alone = true;
    names_add(&collection->names[kind], name);
    free(folder);
    return true;
}

static bool collect_file(Collection *collection, const char *path, Error *error) {
    const char *name = basename(path), *ending = strrchr(name, '.');
    if (strcmp(name, "trace.json") == 0) {
        char *folder = memory_printf("%.*s.", (int)(name - path), path);
        bool ok = collect_one(collection, folder, ITEM_TRACE, error);
        free(folder);
        return ok;
    }
    if (ending && strcasecmp(ending, ".mp4") == 0)
        collection->named_clip = memory_printf("%s", path);
    else if (!ending || strcmp(ending, ".json") != 0 || !is_sidecar(path))
        return error_set(error,
                         "%s is not a trace, a clip or a sidecar; name a folder that `simulate` or "
                         "`render` wrote",
                         path);
    return collect_one(collection, path, ITEM_CLIP, error);
}

static bool collect(Collection *collection, const char *path, Error *error) {
    struct stat status;
    if (stat(path, &status) != 0) return error_from_errno(error, "read", path);
    if (!S_ISDIR(status.st_mode)) return collect_file(collection, path, error);
    if (is_trace(path)) return collect_one(collection, path, ITEM_TRACE, error);
    if (clip_count_frame_files(path)) return collect_one(collection, path, ITEM_CLIP, error);
    if (!collect_folder(collection, path, error)) return false;
    for (int kind = 0; kind < COUNT_OF(collection->names); kind++)
        names_sort(&collection->names[kind]);
    return true;
}

static Source find_source(const Collection *collection, ItemKind kind, const char *name) {
    char *stem = memory_printf("%s/%s", collection->folder, name);
    Source source = {0};
    if (kind == ITEM_TRACE) {
        if (is_trace(stem)) source.path = memory_printf("%s", stem);
        source.record_path = if_present(memory_printf("%s/trace.json", stem));
    } else {
        source.path = collection->named_clip ? memory_printf("%s", collection->named_clip)
                      : collection->alone && clip_count_frame_files(stem)
                          ? NULL
                          : if_present(memory_printf("%s.mp4", stem));
        if (!source.path && clip_count_frame_files(stem)) source.path = memory_printf("%s", stem);
        source.record_path = if_present(memory_printf("%s.json", stem));
    }
    free(stem);
    return source;
}

static void add_item(Comparison *comparison, const Collection sides[SIDES], ItemKind kind,
                     const char *name_a, const char *name_b) {
    ItemDifference *item = &comparison->items[comparison->item_count++];
    item->kind = kind;
    item->name = strcmp(name_a, name_b) == 0 ? memory_printf("%s", name_a)
                                             : memory_printf("%s and %s", name_a, name_b);
    item->sources[SIDE_A] = find_source(&sides[SIDE_A], kind, name_a);
    item->sources[SIDE_B] = find_source(&sides[SIDE_B], kind, name_b);
    item->named_alone = sides[SIDE_A].alone || sides[SIDE_B].alone;
}

static int total(const Collection *collection) {
    return collection->names[ITEM_TRACE].count + collection->names[ITEM_CLIP].count;
}

static void add_by_name(Comparison *comparison, const Collection sides[SIDES], ItemKind kind) {
    Names names = {0};
    for (int side = 0; side < SIDES; side++)
        for (int i = 0; i < sides[side].names[kind].count; i++)
            names_add(&names, memory_printf("%s", sides[side].names[kind].items[i]));
    names_sort(&names);
    for (int i = 0; i < names.count; i++)
        add_item(comparison, sides, kind, names.items[i], names.items[i]);
    names_release(&names);
}

static bool pair_collections(const char *const paths[SIDES], const Collection sides[SIDES],
                             Comparison *comparison, Error *error) {
    const Collection *a = &sides[SIDE_A], *b = &sides[SIDE_B];
    if (!total(a) && !total(b))
        return error_set(error, "neither %s nor %s holds a trace or a clip", paths[0], paths[1]);
    bool traces_a = a->names[ITEM_TRACE].count, traces_b = b->names[ITEM_TRACE].count;
    bool both_clips = a->names[ITEM_CLIP].count && b->names[ITEM_CLIP].count;
    if (total(a) && total(b) && traces_a != traces_b && !both_clips)
        return error_set(error, "%s holds traces and %s holds clips; compare two of a kind",
                         paths[!traces_a], paths[traces_a]);
    comparison->items = memory_alloc(total(a) + total(b), sizeof *comparison->items);
    // With one on each side there is no doubt what to pair, whatever their names.
    if (total(a) == 1 && total(b) == 1) {
        ItemKind kind = traces_a ? ITEM_TRACE : ITEM_CLIP;
        add_item(comparison, sides, kind, a->names[kind].items[0], b->names[kind].items[0]);
        return true;
    }
    if (a->alone || b->alone)
        return error_set(error, "%s is one trace or clip, but %s holds %d; name one of them",
                         paths[!a->alone], paths[a->alone], total(a->alone ? b : a));
    add_by_name(comparison, sides, ITEM_TRACE);
    add_by_name(comparison, sides, ITEM_CLIP);
    return true;
}

bool pair_items(const char *const paths[SIDES], Comparison *comparison, Error *error) {
    Collection sides[SIDES] = {0};
    bool ok = collect(&sides[SIDE_A], paths[SIDE_A], error) &&
              collect(&sides[SIDE_B], paths[SIDE_B], error) &&
              pair_collections(paths, sides, comparison, error);
    for (int side = 0; side < SIDES; side++) {
        names_release(&sides[side].names[ITEM_TRACE]);
        names_release(&sides[side].names[ITEM_CLIP]);
        free(sides[side].named_clip);
        free(sides[side].folder);
    }
    return ok;
}
