#include "study/verify.h"

#include "base/memory.h"
#include "base/threads.h"
#include "media/clip_file.h"
#include "study/members.h"
#include "study/sidecar.h"
#include "study/truth_record.h"
#include "study/verify_clip.h"
#include "study/verify_tables.h"

#include <stdlib.h>
#include <string.h>

// A clip that a table lists, a sidecar describes or the folder holds.
typedef struct {
    const char *name;
    char *stimulus;
    cJSON *makers;     // its versions and processor; NULL without a sidecar
    HashText recorded; // its hash in the sidecar
    HashText found;    // its hash now, if that differs
    const char *fault; // what the other hash means, unless it is another clip's
    Names problems;
} Entry;

typedef struct {
    const char *folder;
    Names names;
    Entry *entries; // by name
    ClipTables tables;
    Labels *labels; // by name
} Verification;

// Finding the clips.

// The name of the clip that this is or describes, or NULL. Free the result.
static char *owner_of(const char *folder, const char *file) {
    char *path = memory_printf("%s/%s", folder, file), *name = name_without(file, ".json");
    bool is_ours;
    if (name) {
        cJSON *json = file_is_regular(path) ? json_read_file(path, &(Error){0}) : NULL;
        is_ours = sidecar_is_ours(json) && json_at(json, "clip");
        cJSON_Delete(json);
    } else {
        name = clip_name_of(file);
        is_ours = clip_is_ours(path, strcmp(name, file) ? FORMAT_MP4 : FORMAT_PNG);
    }
    free(path);
    if (is_ours) return name;
    free(name);
    return NULL;
}

static bool list_clips(Verification *work, Error *error) {
    Names files = {0};
    bool ok = names_add_folder(&files, work->folder, error);
    for (int i = 0; ok && i < files.count; i++) {
        char *name = owner_of(work->folder, files.items[i]);
        if (name) names_add(&work->names, name);
    }
    names_release(&files);
    if (!ok) return false;
    tables_read(&work->tables, work->folder, &work->names);
    names_sort(&work->names);
    return work->names.count ||
           error_set(error, "%s holds no clips of wavetank's; give the folder that render wrote",
                     work->folder);
}

// Checking one.

static void check_sidecar(Entry *entry, const cJSON *sidecar) {
    if (json_at(sidecar, "format")->valuedouble > SIDECAR_FORMAT)
        names_add(&entry->problems, memory_printf("a later wavetank made it; verify it with that"));
    else if (strcmp(text_at(sidecar, "name"), entry->name) != 0)
        names_add(
            &entry->problems,
            memory_printf("swapped or renamed along with its sidecar, which is that of %.200s",
                          text_at(sidecar, "name")));
    else if (strcmp(text_at(sidecar, "clip.scene_hash"), sidecar_scene_hash(sidecar).text) != 0)
        names_add(&entry->problems, memory_printf("the scene in its sidecar was edited"));
    snprintf(entry->recorded.text, sizeof entry->recorded.text, "%s",
             text_at(sidecar, "clip.hash"));
    entry->makers = cJSON_Duplicate(json_at(sidecar, "versions"), true);
    cJSON_AddStringToObject(entry->makers, "processor", text_at(sidecar, "processor"));
}

static void check_file(Entry *entry, const char *path, const cJSON *sidecar) {
    Format format = sidecar_clip_format(sidecar);
    Decoding decoding = verify_clip(path, sidecar, &entry->problems);
    if (sidecar_matches_clip(sidecar, path)) return;
    Digest digest = {0};
    int frames = format == FORMAT_PNG ? clip_count_frame_files(path) : 0;
    if (clip_digest(path, format, frames, &digest, &(Error){0}))
        entry->found = hash_text(digest.hash);
    if (decoding == DECODING_FAILED)
        entry->fault = "cut short or damaged";
    else if (decoding == DECODING_AS_MEASURED)
        entry->fault = "rewritten: its pictures measure the same, but its bytes differ";
    else if (clip_is_ours(path, format))
        entry->fault = "edited, or swapped with a clip of another render";
    else
        entry->fault = "re-encoded or replaced by another program";
}

static void check_truth(Entry *entry, const char *folder, const cJSON *sidecar) {
    char *path = memory_printf("%s/%s" TRUTH_ENDING, folder, entry->name);
    // Participants never see it, so it need not be delivered.
    if (json_at(sidecar, "ground_truth") && file_exists(path) &&
        truth_inspect(path, sidecar) != TRUTH_SAME)
        names_add(&entry->problems, memory_printf("its ground truth is incomplete or changed"));
    free(path);
}

static bool check_entry(void *shared, int index, Error *unused) {
    const Verification *work = shared;
    Entry *entry = &work->entries[index];
    entry->name = work->names.items[index];
    char *bare = memory_printf("%s/%s", work->folder, entry->name);
    char *sidecar_path = memory_printf("%s.json", bare);
    cJSON *sidecar = file_is_regular(sidecar_path) ? json_read_file(sidecar_path, unused) : NULL;
    bool is_recorded = sidecar_is_ours(sidecar);
    Format format = is_recorded         ? sidecar_clip_format(sidecar)
                    : file_exists(bare) ? FORMAT_PNG
                                        : FORMAT_MP4;
    entry->stimulus = memory_printf("%s%s", entry->name, clip_ending(format));
    char *path = memory_printf("%s/%s", work->folder, entry->stimulus);

    if (is_recorded) check_sidecar(entry, sidecar);
    if (is_recorded && !entry->problems.count) work->labels[index] = labels_copy(sidecar);
    if (!file_exists(path))
        names_add(&entry->problems, memory_printf("missing"));
    else if (!is_recorded)
        names_add(
            &entry->problems,
            memory_printf("its sidecar is %s", file_exists(sidecar_path) ? "damaged" : "missing"));
    else
        check_file(entry, path, sidecar);
    if (is_recorded) check_truth(entry, work->folder, sidecar);
    free(path);
    cJSON_Delete(sidecar);
    free(sidecar_path);
    free(bare);
    return true;
}

// The report.

static char *name_fault(const Verification *work, const Entry *entry) {
    for (const Entry *other = work->entries; other < work->entries + work->names.count; other++)
        if (other != entry && *entry->found.text &&
            !strcmp(other->recorded.text, entry->found.text))
            return memory_printf("swapped: it is the clip that belongs at %s", other->stimulus);
    return memory_printf("%s", entry->fault);
}

static void add_texts(cJSON *list, const Names *texts) {
    for (int i = 0; i < texts->count; i++)
        cJSON_AddItemToArray(list, cJSON_CreateString(texts->items[i]));
}

static cJSON *count_mixed(const Verification *work) {
    cJSON *kinds = cJSON_CreateObject();
    for (const Entry *entry = work->entries; entry < work->entries + work->names.count; entry++)
        for (const cJSON *maker = entry->makers ? entry->makers->child : NULL; maker;
             maker = maker->next) {
            if (!cJSON_IsString(maker)) continue;
            cJSON *kind = json_member(kinds, maker->string);
            if (!kind) kind = cJSON_AddObjectToObject(kinds, maker->string);
            cJSON *count = json_member(kind, maker->valuestring);
            if (!count) count = cJSON_AddNumberToObject(kind, maker->valuestring, 0);
            cJSON_SetNumberHelper(count, count->valuedouble + 1);
        }
    for (cJSON *kind = kinds->child, *next; kind; kind = next) {
        next = kind->next;
        if (!kind->child->next) cJSON_Delete(cJSON_DetachItemViaPointer(kinds, kind));
    }
    return kinds;
}

static cJSON *make_report(const Verification *work) {
    cJSON *report = cJSON_CreateObject(), *clips = cJSON_CreateArray();
    int failed = 0;
    for (const Entry *entry = work->entries; entry < work->entries + work->names.count; entry++) {
        cJSON *clip = cJSON_CreateObject();
        cJSON_AddStringToObject(clip, "stimulus", entry->stimulus);
        cJSON *problems = cJSON_AddArrayToObject(clip, "problems");
        char *fault = entry->fault ? name_fault(work, entry) : NULL;
        if (fault) cJSON_AddItemToArray(problems, cJSON_CreateString(fault));
        free(fault);
        add_texts(problems, &entry->problems);
        failed += problems->child != NULL;
        cJSON_AddItemToArray(clips, clip);
    }
    cJSON_AddStringToObject(report, "folder", work->folder);
    cJSON_AddNumberToObject(report, "passed", work->names.count - failed);
    cJSON_AddNumberToObject(report, "failed", failed);
    cJSON_AddItemToObject(report, "clips", clips);
    add_texts(cJSON_AddArrayToObject(report, "tables"), &work->tables.problems);
    cJSON_AddItemToObject(report, "mixed", count_mixed(work));
    return report;
}

cJSON *verify_folder(const char *folder, int jobs, Error *error) {
    Verification work = {.folder = folder};
    cJSON *report = NULL;
    if (list_clips(&work, error)) {
        work.entries = memory_alloc(work.names.count, sizeof(Entry));
        work.labels = memory_alloc(work.names.count, sizeof(Labels));
        if (threads_for_each(work.names.count, jobs, check_entry, &work, error)) {
            tables_check(&work.tables, &work.names, work.labels);
            report = make_report(&work);
        }
        for (int i = 0; i < work.names.count; i++) labels_release(&work.labels[i]);
        for (Entry *entry = work.entries; entry < work.entries + work.names.count; entry++) {
            free(entry->stimulus);
            cJSON_Delete(entry->makers);
            names_release(&entry->problems);
        }
    }
    free(work.entries);
    names_release(&work.names);
    free(work.labels);
    tables_release(&work.tables);
    return report;
}
