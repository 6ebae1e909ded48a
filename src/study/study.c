#include "study/study.h"

#include "base/memory.h"
#include "base/threads.h"
#include "media/clip_file.h"
#include "media/png.h"
#include "scene/json.h"
#include "study/batch.h"
#include "study/contact_sheet.h"
#include "study/listing_store.h"
#include "study/report.h"
#include "study/sidecar.h"
#include "study/store.h"
#include "study/timeline.h"
#include "study/tone_matching.h"
#include "study/truth_record.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The files in the way. The user hears about the first of the worst.
typedef struct {
    int count, worst_index;
    Standing worst;
    Error why;
} Obstacles;

struct Study {
    StudyRequest request;
    char *folder, *sheet_path, *first_path;
    Store store;
    char *listings[LISTING_COUNT]; // their texts
    Clip *clips;        // one or two for each condition, in order, and then for each pair
    Standing *before;   // by clip, for those selected
    bool *needs_labels; // likewise
    Clip *wanted;       // the clips to render
    int clip_count, wanted_count;
    double wanted_pixels;
    cJSON *source;       // the sidecar that is made again, or NULL
    HashText first_hash; // of the scene that clips are matched to, once it is needed

    const StudyWatcher *watcher;
    pthread_mutex_t lock; // guards what follows
    Provenance provenance;
    Obstacles obstacles;
    ContactSheet *sheet;
    StudyProgress progress;
    double *pixels_left; // by wanted clip
};

// A sidecar knows one row of the design at most, so its run writes no tables and no report.
static bool has_whole_design(const Study *study) {
    return !study->request.design->from_sidecar;
}

static double frame_pixels(const Clip *clip) {
    return (double)clip->shape.size[0] * clip->shape.size[1];
}

// `index` is the clip's, or clip_count for another file.
static void note_obstacle(Study *study, int index, Standing standing, const Error *why) {
    if (store_may_write(&study->store, standing)) return;
    pthread_mutex_lock(&study->lock);
    Obstacles *obstacles = &study->obstacles;
    obstacles->count++;
    if (standing > obstacles->worst ||
        (standing == obstacles->worst && index < obstacles->worst_index))
        *obstacles = (Obstacles){obstacles->count, index, standing, *why};
    pthread_mutex_unlock(&study->lock);
}

static bool refuse(const Obstacles *obstacles, Error *error) {
    const char *why = obstacles->why.message;
    if (obstacles->worst == STANDING_FOREIGN) return error_set(error, "%s", why);
    if (obstacles->count == 1)
        return error_set(error, "%s. Add --force to replace it, or choose another folder with -o",
                         why);
    return error_set(error,
                     "%s. In all, %d files would change. Add --force to replace them, or choose "
                     "another folder with -o",
                     why, obstacles->count);
}

// A sidecar promises its own clip, which an input that has changed since would not give.
static bool check_source_inputs(const Study *study, const cJSON *planned, Error *error) {
    const StudyRequest *request = &study->request;
    if (!request->design->from_sidecar || request->force || request->preview) return true;
    const char *key = sidecar_changed_input(study->source, planned);
    return !key || error_set(error,
                             "the file that %s names has changed since %s was written, so the clip "
                             "would differ. Restore that file, or add --force to use it as it is",
                             key, request->source);
}

static cJSON *plan_unmatched(Study *study, const Clip *clip, Error *error) {
    Resolved *resolved = clip_resolve(study->request.design, clip, 0);
    pthread_mutex_lock(&study->lock);
    cJSON *planned = sidecar_plan(study->request.design, clip, resolved, &study->provenance, error);
    pthread_mutex_unlock(&study->lock);
    resolved_destroy(resolved);
    return planned;
}

static bool find_first_hash(Study *study, Error *error) {
    const char *recorded = cJSON_GetStringValue(json_at(study->source, "matched_to"));
    if (recorded) snprintf(study->first_hash.text, sizeof study->first_hash.text, "%s", recorded);
    if (recorded) return true;
    Clip clips[2];
    clips_of_condition(study->request.design, 0, study->request.preview, clips);
    cJSON *first = plan_unmatched(study, clips, error);
    if (!first) return false;
    study->first_hash = sidecar_scene_hash(first);
    cJSON_Delete(first);
    return true;
}

static cJSON *plan_sidecar(Study *study, const Clip *clip, Error *error) {
    cJSON *planned = plan_unmatched(study, clip, error);
    if (planned && matching_needs_first(study->request.design, clip))
        cJSON_AddStringToObject(planned, "matched_to", study->first_hash.text);
    return planned;
}

static bool inspect_clip(void *owner, int index, Error *error) {
    Study *study = owner;
    const Clip *clip = &study->clips[index];
    if (!clip->selected) return true;
    cJSON *planned = plan_sidecar(study, clip, error);
    if (!planned) return false;

    Error why;
    study->before[index] =
        study->request.preview
            ? STANDING_MISSING
            : store_inspect(&study->store, clip, planned, &study->needs_labels[index], &why);
    note_obstacle(study, index, study->before[index], &why);
    bool ok = check_source_inputs(study, planned, error);
    cJSON_Delete(planned);
    return ok;
}

static bool list_clips(Study *study, Error *error) {
    const Design *design = study->request.design;
    bool preview = study->request.preview, needs_first = false;
    for (int i = 0; i < design->condition_count && !design->from_pair; i++)
        study->clip_count +=
            clips_of_condition(design, i, preview, study->clips + study->clip_count);
    for (int i = 0; i < design->pair_count; i++)
        study->clip_count += clips_of_pair(design, i, preview, study->clips + study->clip_count);
    for (int i = 0; i < study->clip_count; i++)
        needs_first |= matching_needs_first(design, &study->clips[i]);
    shard_select(study->request.shard, design, study->clips, study->clip_count);
    return !needs_first || find_first_hash(study, error);
}

static void list_wanted(Study *study) {
    for (int i = 0; i < study->clip_count; i++) {
        const Clip *clip = &study->clips[i];
        if (!clip->selected || study->before[i] == STANDING_CURRENT) continue;
        double pixels = clip->frames * frame_pixels(clip);
        study->wanted_pixels += study->pixels_left[study->wanted_count] = pixels;
        study->wanted[study->wanted_count++] = *clip;
    }
}

static void inspect_tables_and_report(Study *study) {
    Error why;
    for (int i = 0; i < LISTING_COUNT; i++) {
        char *text = listings[i].make(study->request.design, study->clips, study->clip_count);
        study->listings[i] = text;
        Standing standing = store_inspect_listing(&study->store, &listings[i], text, &why);
        note_obstacle(study, study->clip_count, standing, &why);
    }
    if (report_is_foreign(study->folder, &why))
        note_obstacle(study, study->clip_count, STANDING_FOREIGN, &why);
}

static bool plan_files(Study *study, Error *error) {
    int jobs = study->request.jobs ? study->request.jobs : threads_available();
    if (!list_clips(study, error) ||
        !threads_for_each(study->clip_count, jobs, inspect_clip, study, error))
        return false;
    list_wanted(study);
    if (study->wanted_count && !design_check_inputs(study->request.design, error)) return false;
    if (has_whole_design(study)) inspect_tables_and_report(study);
    return !study->obstacles.count || refuse(&study->obstacles, error);
}

Study *study_plan(const StudyRequest *request, Error *error) {
    int count = 2 * (request->design->condition_count + request->design->pair_count);
    int length = (int)strlen(request->folder);
    while (length > 1 && request->folder[length - 1] == '/') length--;
    char *folder =
        memory_printf("%.*s%s", length, request->folder, request->preview ? "/preview" : "");
    Replace replace = request->force ? REPLACE_OURS : REPLACE_NOTHING;
    Study *study = memory_alloc(1, sizeof *study);
    *study = (Study){.request = *request,
                     .folder = folder,
                     .sheet_path = memory_printf("%s/contact_sheet.png", folder),
                     .first_path = memory_printf("%s/first_frame.png", folder),
                     .store = {folder, request->preview ? REPLACE_ANYTHING : replace,
                               request->design->from_sidecar},
                     .clips = memory_alloc(count, sizeof(Clip)),
                     .pixels_left = memory_alloc(count, sizeof(double)),
                     .before = memory_alloc(count, sizeof(Standing)),
                     .needs_labels = memory_alloc(count, sizeof(bool)),
                     .wanted = memory_alloc(count, sizeof(Clip)),
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .provenance = {.gl = request->gl, .folder = folder}};
    if (request->design->from_sidecar) study->source = json_read_file(request->source, &(Error){0});
    if (plan_files(study, error)) return study;
    study_destroy(study);
    return NULL;
}

void study_destroy(Study *study) {
    if (!study) return;
    contact_sheet_destroy(study->sheet);
    provenance_release(&study->provenance);
    free(study->wanted);
    free(study->before);
    free(study->needs_labels);
    free(study->pixels_left);
    cJSON_Delete(study->source);
    free(study->clips);
    for (int i = 0; i < LISTING_COUNT; i++) free(study->listings[i]);
    free(study->sheet_path);
    free(study->first_path);
    free(study->folder);
    free(study);
}

static void count_pixels(Study *study, int index, double pixels) {
    study->pixels_left[index] -= pixels;
    study->progress.share_done += pixels / study->wanted_pixels;
}

static bool on_frame(void *owner, int index, int frame, const Picture *picture,
                     Simulation *const *simulations, Error *error) {
    Study *study = owner;
    bool is_first = study->sheet && index == 0 && frame == 0;
    if (is_first && !png_save(picture, study->first_path, error)) return false;
    const Clip *clip = &study->wanted[index];
    int impact = timeline_first_impact(clip, simulations, frame);
    pthread_mutex_lock(&study->lock);
    if (study->sheet) contact_sheet_offer(study->sheet, index, frame, impact, picture);
    // A matched clip takes several tries, each of which counts for two fifths of what is left.
    bool may_repeat = matching_adjusts(study->request.design, clip);
    count_pixels(study, index,
                 may_repeat ? study->pixels_left[index] / (2 * clip->frames) : frame_pixels(clip));
    study->watcher->on_progress(study->watcher->owner, &study->progress);
    pthread_mutex_unlock(&study->lock);
    return true;
}

static bool on_clip(void *owner, int index, ClipFiles files, const Outcome *outcome, Error *error) {
    Study *study = owner;
    const Clip *clip = &study->wanted[index];
    Resolved *resolved = clip_resolve(study->request.design, clip, 0);
    cJSON *sidecar = plan_sidecar(study, clip, error);
    Digest digest;
    bool ok = sidecar && clip_digest(files.clip->temporary, clip->encoding.format, clip->frames,
                                     &digest, error);
    if (ok) sidecar_complete(sidecar, clip, &resolved->scene, outcome, digest);
    if (ok) timeline_record(sidecar, study->request.design, clip, outcome->simulations);
    if (ok && files.truth)
        truth_record(sidecar, files.truth->path, outcome->truth, &resolved->scene.look);
    ok = ok && store_commit(&study->store, clip, files, sidecar, error);
    cJSON_Delete(sidecar);
    resolved_destroy(resolved);
    if (!ok) return false;

    pthread_mutex_lock(&study->lock);
    count_pixels(study, index, study->pixels_left[index]);
    study->progress.clips_done++;
    StudyProgress progress = study->progress;
    progress.finished = clip->name;
    study->watcher->on_progress(study->watcher->owner, &progress);
    pthread_mutex_unlock(&study->lock);
    return true;
}

static bool relabel_current_clips(Study *study, Error *error) {
    bool ok = true;
    for (int i = 0; ok && i < study->clip_count; i++) {
        if (!study->needs_labels[i]) continue;
        cJSON *planned = plan_sidecar(study, &study->clips[i], error);
        ok = planned && store_relabel(&study->store, &study->clips[i], planned, error);
        cJSON_Delete(planned);
    }
    return ok;
}

static bool prepare_folder(Study *study, Error *error) {
    if (!folder_make(study->folder, error)) return false;
    store_sweep(&study->store);
    if (study->request.preview &&
        !(atomic_file_remove(study->sheet_path, error) &&
          atomic_file_remove(study->first_path, error) && store_clear(&study->store, error)))
        return false;
    if (!has_whole_design(study)) return true;
    for (int i = 0; i < LISTING_COUNT; i++)
        if (!store_commit_listing(&study->store, &listings[i], study->listings[i], error))
            return false;
    return relabel_current_clips(study, error);
}

// NULL unless the folder has the clip as today's settings make it.
static cJSON *recall(Study *study, const Clip *clip, bool any_versions) {
    cJSON *recorded = store_read_sidecar(&study->store, clip);
    cJSON *planned = recorded ? plan_sidecar(study, clip, &(Error){0}) : NULL;
    bool holds =
        planned && sidecar_has_settings(recorded, planned) &&
        (any_versions || json_equal(json_at(recorded, "versions"), json_at(planned, "versions")));
    cJSON_Delete(planned);
    if (!holds) cJSON_Delete(recorded);
    return holds ? recorded : NULL;
}

static cJSON *recall_sidecar(void *owner, const Clip *clip) {
    Study *study = owner;
    bool was_current = clip->selected && study->before[clip - study->clips] == STANDING_CURRENT;
    return was_current ? store_read_sidecar(&study->store, clip) : recall(study, clip, true);
}

static cJSON *recall_match(void *owner, const Clip *clip) {
    cJSON *sidecar = recall(owner, clip, false);
    cJSON *match = cJSON_DetachItemFromObjectCaseSensitive(sidecar, "tone_match");
    cJSON_Delete(sidecar);
    return match;
}

static bool render_wanted(Study *study, const StudyWatcher *watcher, Error *error) {
    const StudyRequest *request = &study->request;
    study->watcher = watcher;
    study->progress.clip_count = study->wanted_count;
    watcher->on_progress(watcher->owner, &study->progress);
    if (request->preview)
        study->sheet = contact_sheet_create(request->design, study->wanted, study->wanted_count);
    BatchRequest batch = {.design = request->design,
                          .clips = study->wanted,
                          .clip_count = study->wanted_count,
                          .folder = study->folder,
                          .jobs = request->jobs,
                          .gl = request->gl,
                          .interrupted = watcher->interrupted,
                          .owner = study,
                          .on_frame = on_frame,
                          .on_clip = on_clip};
    MatchingSources sources = {recall_match, json_at(study->source, "tone_match.reference")};
    return matching_render(&batch, &sources, error) &&
           (!study->sheet ||
            png_save(contact_sheet_picture(study->sheet), study->sheet_path, error));
}

bool study_run(Study *study, const StudyWatcher *watcher, Error *error) {
    if (!prepare_folder(study, error)) return false;
    bool ok = !study->wanted_count || render_wanted(study, watcher, error);
    store_sweep(&study->store);
    // A finished study can be checked where it cannot be written.
    if (!has_whole_design(study) || access(study->folder, W_OK) != 0) return ok;
    // After a failure too, since clips may have been replaced.
    ReportRequest report = {study->request.design, study->folder,  study->clips,
                            study->clip_count,     recall_sidecar, study};
    return report_write(&report, ok ? error : &(Error){0}) && ok;
}

cJSON *study_summary(const Study *study) {
    const Design *design = study->request.design;
    cJSON *summary = cJSON_CreateObject(), *clips = cJSON_CreateArray();
    int current_count = 0;
    double frames = 0;
    for (int i = 0; i < study->clip_count; i++) {
        if (!study->clips[i].selected) continue;
        bool current = study->before[i] == STANDING_CURRENT;
        current_count += current;
        frames += current ? 0 : study->clips[i].frames;
        cJSON *item = cJSON_CreateObject();
        char *stimulus = clip_stimulus(&study->clips[i]);
        cJSON_AddStringToObject(item, "stimulus", stimulus);
        cJSON_AddStringToObject(item, "status", current ? "up_to_date" : "rendered");
        cJSON_AddItemToArray(clips, item);
        free(stimulus);
    }
    cJSON_AddStringToObject(summary, "folder", study->folder);
    cJSON_AddNumberToObject(summary, "rendered", study->wanted_count);
    cJSON_AddNumberToObject(summary, "up_to_date", current_count);
    cJSON_AddNumberToObject(summary, "frames_rendered", frames);
    cJSON_AddItemToObject(summary, "clips", clips);
    cJSON_AddItemToObject(summary, "unused", design_count_unused(design));
    char *page = memory_printf("%s/" REPORT_NAME, study->folder);
    if (has_whole_design(study)) cJSON_AddStringToObject(summary, "page", page);
    free(page);
    if (study->sheet) cJSON_AddStringToObject(summary, "contact_sheet", study->sheet_path);
    return summary;
}
