#include "study/trace_store.h"

#include "base/files.h"
#include "base/memory.h"
#include "base/names.h"
#include "scene/json.h"
#include "study/sidecar.h"

#include <stdlib.h>
#include <string.h>

static const char *const folders[] = {"objects/", "containers/", "volumes/"};

// NULL if there is none of ours.
static cJSON *read_record(const char *trace) {
    char *path = memory_printf("%s/" TRACE_RECORD, trace);
    cJSON *record = json_read_file(path, &(Error){0});
    free(path);
    if (sidecar_is_ours(record)) return record;
    cJSON_Delete(record);
    return NULL;
}

static bool refuse_change(const char *path, const char *reason, Error *error) {
    return error_set(error, "%s would change: %s; add --force to replace it", path, reason);
}

static bool belongs(const char *file, const cJSON *record) {
    const cJSON *listed;
    cJSON_ArrayForEach(listed, cJSON_GetObjectItem(record, "arrays")) {
        if (cJSON_IsString(listed) && strcmp(file, listed->valuestring) == 0) return true;
    }
    for (int i = 0; record && i < COUNT_OF(folders); i++)
        if (strlen(file) + 1 == strlen(folders[i]) && !strncmp(file, folders[i], strlen(file)))
            return true;
    return record && strcmp(file, TRACE_RECORD) == 0;
}

// Replacing the folder would take along whatever else is in it.
static bool check_no_stray(const char *trace, const char *inside, const cJSON *record,
                           Error *error) {
    char *folder = memory_printf("%s/%s", trace, inside);
    Names entries = {0};
    bool ok = !file_exists(folder) || names_add_folder(&entries, folder, error);
    for (int i = 0; ok && i < entries.count; i++) {
        char *file = memory_printf("%s%s", inside, entries.items[i]);
        if (!belongs(file, record))
            ok = error_set(error,
                           "%s/%s is in the way, and is no part of a trace that wavetank can "
                           "vouch for; move it, or choose another folder with -o",
                           trace, file);
        free(file);
    }
    names_release(&entries);
    free(folder);
    return ok;
}

static bool check_replaceable(const char *trace, const cJSON *record, Error *error) {
    if (file_is_regular(trace))
        return error_set(error, "%s is in the way; move it, or choose another folder with -o",
                         trace);
    bool ok = check_no_stray(trace, "", record, error);
    for (int i = 0; ok && i < COUNT_OF(folders); i++)
        ok = check_no_stray(trace, folders[i], record, error);
    return ok;
}

static bool check_recorded(const char *path, const cJSON *old, const cJSON *scene, bool force,
                           Error *error) {
    if (!old) return check_replaceable(path, NULL, error);
    char *reason = sidecar_describe_diff(json_at(old, "scene"), scene, "the settings have changed");
    bool ok = !reason ||
              (force ? check_replaceable(path, old, error) : refuse_change(path, reason, error));
    free(reason);
    return ok;
}

bool trace_store_check(const char *path, const cJSON *scene, bool force, Error *error) {
    cJSON *old = read_record(path);
    bool ok = check_recorded(path, old, scene, force, error);
    cJSON_Delete(old);
    return ok;
}

typedef enum { ARRAYS_SAME, ARRAYS_INCOMPLETE, ARRAYS_DIFFERENT } Arrays;

static Arrays compare_file(const AtomicFile *trace, const char *file) {
    char *old_path = memory_printf("%s/%s", trace->path, file);
    char *new_path = memory_printf("%s/%s", trace->temporary, file);
    Digest before = {0}, now = {0};
    Arrays result = file_exists(old_path) ? ARRAYS_DIFFERENT : ARRAYS_INCOMPLETE;
    if (file_digest(old_path, &before, &(Error){0}) && file_digest(new_path, &now, &(Error){0}) &&
        before.hash == now.hash)
        result = ARRAYS_SAME;
    free(old_path);
    free(new_path);
    return result;
}

// The same settings can give another state: finding that is what traces are for.
static bool check_contents(const AtomicFile *trace, const cJSON *old, const cJSON *record,
                           bool force, bool *changed, Error *error) {
    Arrays arrays = ARRAYS_SAME;
    const cJSON *file;
    cJSON_ArrayForEach(file, cJSON_GetObjectItem(record, "arrays")) {
        Arrays one = compare_file(trace, file->valuestring);
        if (one > arrays) arrays = one;
    }
    *changed = arrays != ARRAYS_SAME || !json_equal(old, record);
    if (!*changed) return true;
    bool same_state = json_equal(cJSON_GetObjectItem(old, "state_hash"),
                                 cJSON_GetObjectItem(record, "state_hash"));
    if (!force && !same_state)
        return refuse_change(trace->path,
                             "the settings are the same, but the solver or an input file now gives "
                             "another state",
                             error);
    if (!force && arrays == ARRAYS_DIFFERENT)
        return refuse_change(trace->path, "it was damaged or edited after it was made", error);
    return check_replaceable(trace->path, old, error);
}

bool trace_store_commit(AtomicFile *trace, const cJSON *record, bool force, bool *changed,
                        Error *error) {
    cJSON *old = read_record(trace->path);
    *changed = true;
    bool ok =
        check_recorded(trace->path, old, cJSON_GetObjectItem(record, "scene"), force, error) &&
        (!old || check_contents(trace, old, record, force, changed, error)) &&
        (!*changed || atomic_file_commit(trace, error));
    cJSON_Delete(old);
    return ok;
}
