#include "study/tone_matching.h"

#include "base/memory.h"
#include "scene/text.h"
#include "study/members.h"
#include "study/tone_search.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// A condition has one tone whole and another in a pair's cell.
enum { TONES_PER_CONDITION = 2, UNWANTED = -1 };

// A clip to render. It may serve only to find a tone or the first condition's values.
typedef struct {
    Clip clip;
    int wanted; // its index in the request, or UNWANTED
    bool is_searching, is_done;
    ToneSearch search;
    RegionMeasures eyes[2]; // if it measures separate eyes
} Task;

typedef struct {
    const BatchRequest *request;
    const MatchingSources *sources;
    Task *tasks;
    int task_count;
    Task **own;   // by tone: the task that finds it, or NULL
    Clip *clips;  // of the batch under way
    Task **round; // by clip of that
    Task *first;  // while the first condition's values are not known
    double reference[MATCH_COUNT];
    bool has_reference; // changes between rounds only
} ToneMatching;

static const MatchTargets *match_of(const Design *design, const Clip *clip, int source) {
    return &design->conditions[clip->sources[source]].targets;
}

static bool any_source(const Design *design, const Clip *clip, bool (*test)(const MatchTargets *)) {
    for (int i = 0; i < clip->source_count; i++)
        if (test(match_of(design, clip, i))) return true;
    return false;
}

bool matching_adjusts(const Design *design, const Clip *clip) {
    return any_source(design, clip, targets_are_set);
}

bool matching_needs_first(const Design *design, const Clip *clip) {
    return any_source(design, clip, targets_need_first);
}

// Separate eyes share a tone, or one would be brighter than the other. So a task renders both and
// judges them together, and the clips that are kept wait for it, as a pair does for its sources'.
static bool measures_two_clips(const Task *task) {
    return task->wanted == UNWANTED && task->clip.half != WANT_BOTH;
}

static bool borrows_tones(const Task *task) {
    return task->wanted != UNWANTED && (task->clip.is_pair || task->clip.half != WANT_BOTH);
}

static Task **own_task(const ToneMatching *matching, const Clip *clip, int source) {
    return &matching->own[clip->sources[source] * TONES_PER_CONDITION + grid_is_whole(&clip->grid)];
}

// The records in sidecars.

static cJSON *values_json(const double values[MATCH_COUNT]) {
    cJSON *json = cJSON_CreateObject();
    for (int i = 0; i < MATCH_COUNT; i++)
        if (values[i] > 0) cJSON_AddNumberToObject(json, match_names[i], values[i]);
    return json;
}

static void read_values(const cJSON *json, double values[MATCH_COUNT]) {
    for (int i = 0; i < MATCH_COUNT; i++) values[i] = fmax(0, number_at(json, match_names[i]));
}

static bool read_reference(ToneMatching *matching, const cJSON *json) {
    read_values(json, matching->reference);
    return matching->has_reference = matching->reference[MATCH_LUMINANCE] > 0;
}

static cJSON *tone_json(Tone tone) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "gain", tone_gain(tone));
    cJSON_AddNumberToObject(json, "offset", tone.offset);
    return json;
}

static bool read_tone(const cJSON *json, Tone *tone) {
    Tone read = {number_at(json, "gain"), number_at(json, "offset")};
    if (!(read.gain > 0 && isfinite(read.offset))) return false;
    *tone = read;
    return true;
}

static void find_targets(const ToneMatching *matching, const Task *task,
                         double targets[MATCH_COUNT]) {
    const MatchTargets *match = match_of(matching->request->design, &task->clip, 0);
    for (int i = 0; i < MATCH_COUNT; i++)
        targets[i] = match->as_first[i] ? matching->reference[i] : match->stated[i];
}

static cJSON *record(const ToneMatching *matching, const Task *task) {
    const Clip *clip = &task->clip;
    cJSON *json = clip->is_pair ? cJSON_CreateObject() : tone_json(clip->tones[0]);
    if (clip->is_pair) {
        cJSON *tones = cJSON_AddArrayToObject(json, "sources");
        for (int i = 0; i < clip->source_count; i++)
            cJSON_AddItemToArray(tones, tone_json(clip->tones[i]));
    } else {
        double targets[MATCH_COUNT];
        find_targets(matching, task, targets);
        cJSON_AddItemToObject(json, "target", values_json(targets));
        const ToneSearch *search = &(*own_task(matching, clip, 0))->search;
        cJSON_AddItemToObject(json, "before", values_json(search->before));
    }
    if (matching_needs_first(matching->request->design, clip))
        cJSON_AddItemToObject(json, "reference", values_json(matching->reference));
    return json;
}

// Listing the tasks.

static Task *add_task(ToneMatching *matching, const Clip *clip, int wanted) {
    Task *task = &matching->tasks[matching->task_count++];
    *task = (Task){*clip, .wanted = wanted};
    if (wanted == UNWANTED) task->clip.has_truth = false;
    if (clip->is_pair && wanted != UNWANTED) return task;
    bool adjusts = matching_adjusts(matching->request->design, clip);
    if (adjusts) task->clip.encoding.measuring = MEASURING_EXACT;
    if (borrows_tones(task)) return task;
    task->is_searching = adjusts;
    return *own_task(matching, clip, 0) = task;
}

// A cell is smaller than the whole picture, which changes its measures, so it is matched as twins.
static Clip own_clip(const ToneMatching *matching, int condition, bool is_whole) {
    const BatchRequest *request = matching->request;
    Clip clips[2];
    (is_whole ? clips_of_condition : clips_of_twins)(request->design, condition,
                                                     request->clips->is_preview, clips);
    return clips[0];
}

static void add_sources(ToneMatching *matching, const Clip *borrower) {
    for (int i = 0; i < borrower->source_count; i++) {
        if (!targets_are_set(match_of(matching->request->design, borrower, i)) ||
            *own_task(matching, borrower, i))
            continue;
        Clip clip = own_clip(matching, borrower->sources[i], grid_is_whole(&borrower->grid));
        Task *task = add_task(matching, &clip, UNWANTED);
        cJSON *recorded =
            clip.is_pair ? NULL : matching->sources->recall(matching->request->owner, &clip);
        task->is_done = read_tone(recorded, &task->search.next);
        if (task->is_done) read_values(json_member(recorded, "before"), task->search.before);
        cJSON_Delete(recorded);
    }
}

// The first condition is measured in a task of its own unless its first try does as well.
static void add_first(ToneMatching *matching) {
    if (read_reference(matching, matching->sources->reference)) return;
    Clip clip = own_clip(matching, 0, true);
    cJSON *recorded = matching->sources->recall(matching->request->owner, &clip);
    bool is_known = read_reference(matching, json_member(recorded, "before"));
    cJSON_Delete(recorded);
    if (is_known) return;
    Task *own = *own_task(matching, &clip, 0);
    if (own && own->is_searching && !own->is_done) {
        matching->first = own;
        return;
    }
    matching->first = &matching->tasks[matching->task_count++];
    *matching->first = (Task){clip, .wanted = UNWANTED};
    matching->first->clip.has_truth = false;
    matching->first->clip.encoding.measuring = MEASURING_EXACT;
}

static void list_tasks(ToneMatching *matching) {
    const BatchRequest *request = matching->request;
    bool needs_first = false;
    for (int i = 0; i < request->clip_count; i++) {
        add_task(matching, &request->clips[i], i);
        needs_first |= matching_needs_first(request->design, &request->clips[i]);
    }
    for (int i = 0; i < request->clip_count; i++)
        if (borrows_tones(&matching->tasks[i])) add_sources(matching, &request->clips[i]);
    if (needs_first) add_first(matching);
}

// A round. Its hooks run on any worker, each for a task of its own.

static bool refuse_targets(const Task *task, const double targets[MATCH_COUNT], Error *error) {
    Text text = {0};
    for (int i = 0; i < MATCH_COUNT; i++)
        if (targets[i] > 0)
            text_add(&text, "%sits %s of %.4g came no nearer to %.4g than %.4g",
                     text.length ? ", and " : "", match_names[i], task->search.before[i],
                     targets[i], task->search.best.values[i]);
    error_describe(error, "",
                   "match: the liquid cannot be brought within 1%% of its target: %s. State a "
                   "target nearer to it, or change its texture or lighting",
                   text_finish(&text));
    free(text.letters);
    return false;
}

static bool judge(ToneMatching *matching, Task *task, const RegionMeasures *liquid, Error *error) {
    double values[MATCH_COUNT] = {liquid->mean_luminance, liquid->rms_contrast};
    if (liquid->mean_luminance == 0)
        return error_set(error, "match: %s, so %s",
                         liquid->area > 0 ? "its liquid is black" : "no liquid is in view",
                         task == matching->first && !task->is_searching
                             ? "the others cannot be matched to it; state their targets"
                             : "it cannot be matched");
    if (task == matching->first) memcpy(matching->reference, values, sizeof values);
    task->is_done = !task->is_searching;
    if (task->is_done) return true;

    double targets[MATCH_COUNT];
    find_targets(matching, task, targets);
    const MatchTargets *match = match_of(matching->request->design, &task->clip, 0);
    if (targets_ask(match, MATCH_CONTRAST) && targets[MATCH_CONTRAST] == 0)
        return error_set(error, "match: the first condition has no contrast; state a target");
    if (!targets_check(targets, error)) return error_set(error, "match: %s", error->message);
    ToneVerdict verdict = tone_search_judge(&task->search, targets, values);
    task->is_done = verdict == TONE_KEEP;
    if (task->is_done) task->search.next = task->clip.tones[0];
    return verdict != TONE_UNREACHABLE || refuse_targets(task, targets, error);
}

static bool on_frame(void *owner, int index, int frame, const Picture *picture,
                     Simulation *const *simulations, Error *error) {
    const ToneMatching *matching = owner;
    int wanted = matching->round[index]->wanted;
    return wanted == UNWANTED || matching->request->on_frame(matching->request->owner, wanted,
                                                             frame, picture, simulations, error);
}

static bool on_clip(void *owner, int index, ClipFiles files, const Outcome *outcome, Error *error) {
    ToneMatching *matching = owner;
    const BatchRequest *request = matching->request;
    Task *task = matching->round[index];
    if (measures_two_clips(task)) {
        task->eyes[matching->clips[index].half == WANT_RIGHT] = outcome->measures.liquid;
        return true;
    }
    task->is_done = true;
    if ((task->is_searching || task == matching->first) &&
        !judge(matching, task, &outcome->measures.liquid, error))
        return false;
    if (!task->is_done || task->wanted == UNWANTED) return true;
    Outcome kept = *outcome;
    if (matching_adjusts(request->design, &task->clip)) kept.match = record(matching, task);
    bool ok = request->on_clip(request->owner, task->wanted, files, &kept, error);
    cJSON_Delete(kept.match);
    return ok;
}

// Whether the task has all that it needs from others, in which case its clip gets its tones.
static bool make_ready(const ToneMatching *matching, Task *task) {
    const Design *design = matching->request->design;
    Clip *clip = &task->clip;
    if (task->is_done) return false;
    if (task != matching->first && !matching->has_reference && matching_needs_first(design, clip))
        return false;
    clip->tones[0] = clip->tones[1] = task->search.next;
    for (int i = 0; borrows_tones(task) && i < clip->source_count; i++) {
        if (!targets_are_set(match_of(design, clip, i))) continue;
        const Task *own = *own_task(matching, clip, i);
        if (!own->is_done) return false;
        clip->tones[i] = own->search.next;
    }
    return true;
}

static int list_round(ToneMatching *matching) {
    int count = 0;
    for (Task *task = matching->tasks; task < matching->tasks + matching->task_count; task++) {
        if (!make_ready(matching, task)) continue;
        for (int eye = 0; eye <= measures_two_clips(task); eye++, count++) {
            matching->round[count] = task;
            matching->clips[count] = task->clip;
            if (measures_two_clips(task))
                matching->clips[count].half = eye ? WANT_RIGHT : WANT_LEFT;
        }
    }
    return count;
}

// The luminance and contrast that the two would have side by side.
static RegionMeasures pool_eyes(const RegionMeasures eyes[2]) {
    double area = eyes[0].area + eyes[1].area, mean = 0, square = 0;
    for (int i = 0; i < 2 && area > 0; i++) {
        double own = eyes[i].mean_luminance, deviation = own * eyes[i].rms_contrast;
        mean += eyes[i].area / area * own;
        square += eyes[i].area / area * (own * own + deviation * deviation);
    }
    double contrast = mean > 0 ? sqrt(fmax(0, square - mean * mean)) / mean : 0;
    return (RegionMeasures){.mean_luminance = mean, .rms_contrast = contrast, .area = area / 2};
}

static bool judge_separate_eyes(ToneMatching *matching, int clip_count, Error *error) {
    for (int i = 0; i < clip_count; i++) {
        Task *task = matching->round[i];
        if (!measures_two_clips(task) || matching->clips[i].half != WANT_RIGHT) continue;
        RegionMeasures both = pool_eyes(task->eyes);
        if (!judge(matching, task, &both, error))
            return error_set(error, "%s: %s", task->clip.name, error->message);
    }
    return true;
}

static bool run_rounds(ToneMatching *matching, Error *error) {
    BatchRequest batch = *matching->request;
    batch.clips = matching->clips;
    batch.owner = matching;
    batch.on_frame = on_frame;
    batch.on_clip = on_clip;
    bool ok = true;
    while (ok && (batch.clip_count = list_round(matching))) {
        ok = batch_render(&batch, NULL, error) &&
             judge_separate_eyes(matching, batch.clip_count, error);
        matching->has_reference = true;
        matching->first = NULL;
    }
    return ok;
}

bool matching_render(const BatchRequest *request, const MatchingSources *sources, Error *error) {
    int places = request->design->source_count * TONES_PER_CONDITION;
    int most_tasks = request->clip_count * (1 + CLIP_MAX_SOURCES) + 1;
    ToneMatching matching = {request,
                             sources,
                             .tasks = memory_alloc(most_tasks, sizeof(Task)),
                             .own = memory_alloc(places, sizeof(Task *)),
                             .clips = memory_alloc(2 * most_tasks, sizeof(Clip)),
                             .round = memory_alloc(2 * most_tasks, sizeof(Task *))};
    list_tasks(&matching);
    bool ok = run_rounds(&matching, error);
    free(matching.round);
    free(matching.clips);
    free(matching.own);
    free(matching.tasks);
    return ok;
}
