#include "study/store.h"

#include "base/memory.h"
#include "base/names.h"
#include "media/clip_file.h"
#include "media/png.h"
#include "scene/json.h"
#include "study/poster.h"
#include "study/sidecar.h"
#include "study/truth_record.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SIDECAR_ENDING ".json"

// A clip's place in the folder, and what is recorded there.
typedef struct {
    char *clip_path, *truth_path, *sidecar_path;
    cJSON *json;         // NULL if there is no sidecar or it cannot be parsed
    char *recorded_path; // where its clip belongs, if the JSON is a sidecar of ours
} Slot;

static Slot open_slot(const Store *store, const char *name, Format format) {
    Slot slot = {.clip_path = memory_printf("%s/%s%s", store->folder, name, clip_ending(format)),
                 .truth_path = memory_printf("%s/%s" TRUTH_ENDING, store->folder, name),
                 .sidecar_path = memory_printf("%s/%s" SIDECAR_ENDING, store->folder, name)};
    if (file_is_regular(slot.sidecar_path))
        slot.json = json_read_file(slot.sidecar_path, &(Error){0});
    if (sidecar_is_ours(slot.json))
        slot.recorded_path = memory_printf("%s/%s%s", store->folder, name,
                                           clip_ending(sidecar_clip_format(slot.json)));
    return slot;
}

static void close_slot(Slot *slot) {
    free(slot->clip_path);
    free(slot->truth_path);
    free(slot->sidecar_path);
    free(slot->recorded_path);
    cJSON_Delete(slot->json);
}

static Standing inspect_files(const Slot *slot, Format format, const cJSON *planned, Error *why) {
    bool has_clip = file_exists(slot->clip_path);
    bool recorded = slot->recorded_path && strcmp(slot->recorded_path, slot->clip_path) == 0;
    bool right_kind = file_is_regular(slot->clip_path) == (format == FORMAT_MP4);
    if (has_clip && !(right_kind && (recorded || clip_is_ours(slot->clip_path, format))))
        return standing_foreign(slot->clip_path, why);
    if (!file_exists(slot->sidecar_path)) return has_clip ? STANDING_UNRECORDED : STANDING_MISSING;
    if (!slot->recorded_path)
        return has_clip && !slot->json && file_is_regular(slot->sidecar_path)
                   ? standing_different(slot->sidecar_path, "it is damaged", why)
                   : standing_foreign(slot->sidecar_path, why);

    char *changes = sidecar_changes(slot->json, planned);
    if (changes) {
        standing_different(slot->recorded_path, changes, why);
        free(changes);
        return STANDING_DIFFERENT;
    }
    if (!has_clip) return STANDING_MISSING;
    if (sidecar_matches_clip(slot->json, slot->clip_path)) return STANDING_CURRENT;
    return standing_different(slot->clip_path, "it was damaged or edited after it was made", why);
}

// Replacing a folder of frames would take along whatever else is in it.
static bool holds_stray_file(const char *clip_path, Error *why) {
    char *name = clip_path ? clip_stray_file(clip_path) : NULL;
    if (!name) return false;
    char *path = memory_printf("%s/%s", clip_path, name);
    standing_foreign(path, why);
    free(path);
    free(name);
    return true;
}

// Takes the standing of the clip alone.
static Standing inspect_truth(const Slot *slot, Standing standing, Error *why) {
    TruthStanding truth = truth_inspect(slot->truth_path, slot->json);
    if (truth == TRUTH_FOREIGN) {
        error_describe(
            why, "",
            "%s is in the way, or holds a file that wavetank did not make; move that, or "
            "choose another folder with -o",
            slot->truth_path);
        return STANDING_FOREIGN;
    }
    if (truth == TRUTH_SAME || standing > STANDING_UNRECORDED) return standing;
    if (truth == TRUTH_INCOMPLETE)
        return standing == STANDING_CURRENT ? STANDING_MISSING : standing;
    if (!slot->recorded_path) return STANDING_UNRECORDED;
    return standing_different(slot->truth_path, "it was damaged or edited after it was made", why);
}

static Standing inspect(const Slot *slot, const Clip *clip, const cJSON *planned, Error *why) {
    Standing standing = inspect_files(slot, clip->encoding.format, planned, why);
    if (clip->has_truth) standing = inspect_truth(slot, standing, why);
    if (standing == STANDING_CURRENT || standing == STANDING_FOREIGN) return standing;
    bool stray =
        holds_stray_file(slot->clip_path, why) || holds_stray_file(slot->recorded_path, why);
    return stray ? STANDING_FOREIGN : standing;
}

Standing store_inspect(const Store *store, const Clip *clip, const cJSON *planned,
                       bool *needs_labels, Error *why) {
    Slot slot = open_slot(store, clip->name, clip->encoding.format);
    Standing standing = inspect(&slot, clip, planned, why);
    *needs_labels = standing == STANDING_CURRENT && sidecar_relabel(slot.json, planned);
    close_slot(&slot);
    return standing;
}

cJSON *store_read_sidecar(const Store *store, const Clip *clip) {
    Slot slot = open_slot(store, clip->name, clip->encoding.format);
    cJSON *json = slot.recorded_path && file_exists(slot.clip_path) ? slot.json : NULL;
    if (json) slot.json = NULL;
    close_slot(&slot);
    return json;
}

bool store_may_write(const Store *store, Standing standing) {
    static const Standing worst_allowed[] = {[REPLACE_NOTHING] = STANDING_UNRECORDED,
                                             [REPLACE_OURS] = STANDING_DIFFERENT,
                                             [REPLACE_ANYTHING] = STANDING_FOREIGN};
    return standing <= worst_allowed[store->replace];
}

// Leaves one that has been changed since, which is no longer ours to remove.
static bool remove_recorded_clip(const Slot *slot, Error *error) {
    return !sidecar_matches_clip(slot->json, slot->recorded_path) ||
           holds_stray_file(slot->recorded_path, error) ||
           atomic_file_remove(slot->recorded_path, error);
}

// Arrays that the new clip lacks would no longer describe it. Edited ones are left, as a clip is.
static bool commit_truth(const Slot *slot, AtomicFile *truth, Error *error) {
    if (truth) return atomic_file_commit(truth, error);
    return !cJSON_HasObjectItem(slot->json, "ground_truth") ||
           truth_inspect(slot->truth_path, slot->json) > TRUTH_INCOMPLETE ||
           atomic_file_remove(slot->truth_path, error);
}

// A NULL poster removes the clip's. Another's picture under its name stays.
static bool replace_poster(const Store *store, const char *name, const Picture *poster,
                           Error *error) {
    char *folder = memory_printf("%s/" POSTER_FOLDER, store->folder);
    char *path = poster_path(store->folder, name);
    bool ok = (file_exists(path) && !(file_is_regular(path) && png_is_ours(path))) ||
              (poster ? folder_make(folder, error) && png_save(poster, path, error)
                      : atomic_file_remove(path, error));
    free(path);
    free(folder);
    return ok;
}

// Files without a sidecar are adopted if they are just what has been made again.
static Standing inspect_unrecorded(const Slot *slot, const Clip *clip, const cJSON *sidecar,
                                   Error *why) {
    static const char reason[] = "it has no sidecar to say how it was made";
    if (file_exists(slot->clip_path) && !sidecar_matches_clip(sidecar, slot->clip_path))
        return standing_different(slot->clip_path, reason, why);
    if (clip->has_truth && truth_inspect(slot->truth_path, sidecar) > TRUTH_INCOMPLETE)
        return standing_different(slot->truth_path, reason, why);
    return STANDING_UNRECORDED;
}

static bool commit_locked(const Store *store, const Clip *clip, ClipFiles files,
                          const cJSON *sidecar, AtomicFile *sidecar_file, Error *error) {
    Slot slot = open_slot(store, clip->name, clip->encoding.format);
    Standing standing = inspect(&slot, clip, sidecar, error);
    if (standing == STANDING_UNRECORDED) standing = inspect_unrecorded(&slot, clip, sidecar, error);
    bool ok = store_may_write(store, standing);
    if (!ok && standing == STANDING_DIFFERENT)
        error_describe(error, "", "%s; add --force to replace it", error->message);
    bool changes_format = slot.recorded_path && strcmp(slot.recorded_path, slot.clip_path) != 0;
    ok = ok && (store->without_posters || replace_poster(store, clip->name, files.poster, error)) &&
         commit_truth(&slot, files.truth, error) && atomic_file_commit(files.clip, error) &&
         (!changes_format || remove_recorded_clip(&slot, error)) &&
         atomic_file_commit(sidecar_file, error);
    close_slot(&slot);
    return ok;
}

static bool draft_sidecar(const Store *store, const Clip *clip, const cJSON *sidecar,
                          AtomicFile *file, Error *error) {
    char *path = memory_printf("%s/%s" SIDECAR_ENDING, store->folder, clip->name);
    char *text = json_print(sidecar);
    bool ok = atomic_file_open(file, path, error);
    if (ok) fputs(text, file->stream);
    free(text);
    free(path);
    return ok && atomic_file_sync(file, error);
}

bool store_commit(const Store *store, const Clip *clip, ClipFiles files, const cJSON *sidecar,
                  Error *error) {
    AtomicFile sidecar_file;
    bool ok = draft_sidecar(store, clip, sidecar, &sidecar_file, error);
    if (ok) {
        int lock = folder_lock(store->folder);
        ok = commit_locked(store, clip, files, sidecar, &sidecar_file, error);
        close(lock);
    }
    atomic_file_discard(&sidecar_file);
    return ok;
}

bool store_relabel(const Store *store, const Clip *clip, const cJSON *planned, Error *error) {
    int lock = folder_lock(store->folder);
    Slot slot = open_slot(store, clip->name, clip->encoding.format);
    AtomicFile file = {0};
    bool ok =
        !slot.recorded_path || !sidecar_relabel(slot.json, planned) ||
        (draft_sidecar(store, clip, slot.json, &file, error) && atomic_file_commit(&file, error));
    atomic_file_discard(&file);
    close_slot(&slot);
    close(lock);
    return ok;
}

void store_sweep(const Store *store) {
    char *posters = memory_printf("%s/" POSTER_FOLDER, store->folder);
    atomic_file_sweep(store->folder);
    atomic_file_sweep(posters);
    free(posters);
}

bool store_clear(const Store *store, Error *error) {
    Names files = {0};
    bool ok = names_add_folder(&files, store->folder, error);
    for (int i = 0; ok && i < files.count; i++) {
        char *name = name_without(files.items[i], SIDECAR_ENDING);
        if (!name) continue;
        Slot slot = open_slot(store, name, FORMAT_MP4);
        ok = !slot.recorded_path ||
             (remove_recorded_clip(&slot, error) && replace_poster(store, name, NULL, error) &&
              atomic_file_remove(slot.sidecar_path, error));
        close_slot(&slot);
        free(name);
    }
    names_release(&files);
    return ok;
}
