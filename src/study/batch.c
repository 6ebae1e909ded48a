#include "study/batch.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/threads.h"
#include "media/clip_file.h"
#include "study/painter.h"
#include "study/poster.h"
#include "study/timeline.h"

#include <malloc.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/queue.h>

enum { MAX_WORKERS_PER_CLIP = 16, FEWEST_FRAMES_TO_SHARE = 8 };

// What the clips of one Condition.simulation have in common.
typedef struct {
    Simulation *spooled; // NULL until a clip starts it, or if there is no room
    int users_left;
    bool under_way; // its first clip has started and not finished
} Share;

// Mesa keeps a look's shaders on disk once a worker has compiled them.
typedef enum { LOOK_NEW, LOOK_COMPILING, LOOK_KEPT } LookState;

typedef struct Job {
    const Clip *clip;
    bool started;
    Simulation *simulations[CLIP_MAX_SOURCES];
    ClipWriter *writer; // NULL until its first worker has opened it
    Meter *meter;       // NULL until its first frame is appended
    Picture poster;
    int workers, frames_claimed, frames_appended;
    StageTimes times; // of the frames appended
    LIST_ENTRY(Job) link;
} Job;

typedef struct {
    const BatchRequest *request;
    int workers_per_clip;
    Reels *reels;

    pthread_mutex_t lock; // guards what follows, and the jobs' counts and times
    pthread_cond_t changed;
    Job *jobs;
    int first_unstarted;
    LIST_HEAD(, Job) running;
    Share *shares;        // by condition
    LookState *looks;     // likewise
    double setup_seconds; // the latest that a worker needed before its first frame
    StageTimes times;
    bool failed;
    Error error;
    int cores, workers;
} Batch;

// One worker on one clip.
typedef struct {
    Batch *batch;
    Job *job;
    Painter *painter;
    ClipLane *lane;
    TruthWriter *truth; // NULL if the clip has none
    Damage damage;      // since the lane's last frame
    StageTimes times;
    double lap_start;
    Error error;
} Shift;

static void add_times(StageTimes *total, StageTimes more) {
    total->setup += more.setup;
    total->simulation += more.simulation;
    total->drawing += more.drawing;
    total->conversion += more.conversion;
    total->encoding += more.encoding;
    total->measuring += more.measuring;
}

// Choosing work. All of this runs under the batch's lock.

static Share *share_of(const Batch *batch, const Clip *clip, int source) {
    return &batch->shares[batch->request->design->conditions[clip->sources[source]].simulation];
}

static int look_of(const Batch *batch, const Clip *clip) {
    return batch->request->design->conditions[clip->sources[0]].look;
}

// Best is a clip whose simulation is ready, which lets its spool go soonest. Worst is one that
// would wait on a simulation that another worker is running. Of equals, it prefers shaders that
// this worker has, and avoids those that another is compiling.
static Job *best_unstarted(Batch *batch, const bool *own_looks) {
    int count = batch->request->clip_count;
    while (batch->first_unstarted < count && batch->jobs[batch->first_unstarted].started)
        batch->first_unstarted++;
    Job *best = NULL;
    int best_rank = -1;
    for (Job *job = batch->jobs + batch->first_unstarted; job < batch->jobs + count; job++) {
        const Share *share = share_of(batch, job->clip, 0);
        int readiness = share->under_way ? 0 : share->spooled ? 2 : 1;
        int look = look_of(batch, job->clip);
        int rank = 3 * readiness + (own_looks[look] ? 2 : batch->looks[look] != LOOK_COMPILING);
        if (!job->started && rank > best_rank) best = job, best_rank = rank;
    }
    return best;
}

static void start_job(Batch *batch, Job *job) {
    const BatchRequest *request = batch->request;
    for (int i = 0; i < job->clip->source_count; i++) {
        SimulationSource source = {
            request->design,      job->clip->sources[i],         job->clip->views[i].frames,
            job->clip->shape.fps, batch->cores / batch->workers, batch->cores};
        Share *share = share_of(batch, job->clip, i);
        if (!share->spooled && share->users_left > 1) {
            share->spooled = simulation_create_spooled(source, request->folder);
            share->under_way = share->spooled != NULL;
        }
        // Without a spool each clip runs the simulation again, which gives the same bits.
        job->simulations[i] =
            share->spooled ? share->spooled : simulation_create(source, batch->workers_per_clip);
    }
    LookState *look = &batch->looks[look_of(batch, job->clip)];
    if (*look == LOOK_NEW) *look = LOOK_COMPILING;
    job->started = true;
    LIST_INSERT_HEAD(&batch->running, job, link);
}

static void end_job(Batch *batch, Job *job) {
    for (int i = 0; i < job->clip->source_count; i++) {
        Share *share = share_of(batch, job->clip, i);
        share->under_way = false;
        if (job->simulations[i] != share->spooled) simulation_destroy(job->simulations[i]);
        if (--share->users_left) continue;
        simulation_destroy(share->spooled);
        share->spooled = NULL;
    }
    batch->looks[look_of(batch, job->clip)] = LOOK_KEPT;
    meter_destroy(job->meter);
    free(job->poster.pixels);
    reels_release(batch->reels, job->clip);
    LIST_REMOVE(job, link);
}

// The frames left for each of its workers, or 0 if one more would not make it end sooner.
static double need_for_help(const Batch *batch, const Job *job) {
    double frames_each = (double)(job->clip->frames - job->frames_claimed) / job->workers;
    if (!job->writer || job->workers >= batch->workers_per_clip) return 0;
    if (job->clip->has_truth) return 0; // flow needs every frame in turn
    if (job->frames_appended < FEWEST_FRAMES_TO_SHARE)
        return job->workers == 1 && frames_each >= FEWEST_FRAMES_TO_SHARE ? frames_each : 0;
    const StageTimes *times = &job->times;
    double in_turn = times->encoding + times->measuring;
    double all = times->simulation + times->drawing + times->conversion + in_turn;
    double one_at_a_time = fmax(times->simulation, in_turn);
    bool helps = job->workers * one_at_a_time < all &&
                 frames_each * all / job->frames_appended > batch->setup_seconds;
    return helps ? frames_each : 0;
}

static Job *neediest_running(const Batch *batch) {
    Job *job, *neediest = NULL;
    double most = 0;
    LIST_FOREACH(job, &batch->running, link) {
        double need = need_for_help(batch, job);
        if (need > most) neediest = job, most = need;
    }
    return neediest;
}

// A worker's steps. These take the lock when they need it.

// Waits for a clip to start or to join. NULL when there will be none.
static Job *take_job(Batch *batch, const bool *own_looks, bool *is_first) {
    pthread_mutex_lock(&batch->lock);
    Job *job = batch->failed ? NULL : best_unstarted(batch, own_looks);
    *is_first = job != NULL;
    if (job) start_job(batch, job);
    while (!job && !batch->failed && !LIST_EMPTY(&batch->running)) {
        job = neediest_running(batch);
        if (!job) pthread_cond_wait(&batch->changed, &batch->lock);
    }
    if (job) job->workers++;
    pthread_mutex_unlock(&batch->lock);
    return job;
}

static void unlock_and_tell(Batch *batch) {
    pthread_cond_broadcast(&batch->changed);
    pthread_mutex_unlock(&batch->lock);
}

// Charges the time since the last lap to a stage.
static void lap(Shift *shift, double *stage) {
    double now = clock_thread();
    *stage += now - shift->lap_start;
    shift->lap_start = now;
}

static bool open_writer(Shift *shift) {
    const Clip *clip = shift->job->clip;
    char *path = clip_path(clip, shift->batch->request->folder);
    ClipWriter *writer = clip_writer_open(path, &clip->encoding, &clip->shape, &shift->error);
    free(path);
    pthread_mutex_lock(&shift->batch->lock);
    shift->job->writer = writer;
    unlock_and_tell(shift->batch);
    return writer != NULL;
}

// The first drawing is slow, so it is over before the worker holds a frame that others wait for.
static bool set_up(Shift *shift) {
    Job *job = shift->job;
    shift->painter = painter_create(shift->batch->request->design, job->clip, job->simulations,
                                    shift->batch->reels, &shift->error);
    if (!shift->painter || !painter_draw(shift->painter, &shift->damage, &shift->error))
        return false;
    if (job->clip->has_truth &&
        !(shift->truth =
              painter_open_truth(shift->painter, shift->batch->request->folder, &shift->error)))
        return false;
    shift->lane = clip_lane_create(job->writer);
    lap(shift, &shift->times.setup);
    pthread_mutex_lock(&shift->batch->lock);
    shift->batch->setup_seconds = shift->times.setup;
    pthread_mutex_unlock(&shift->batch->lock);
    return true;
}

// -1 when none is left.
static int claim_frame(Shift *shift) {
    Job *job = shift->job;
    pthread_mutex_lock(&shift->batch->lock);
    int frame = job->frames_claimed < job->clip->frames ? job->frames_claimed++ : -1;
    pthread_mutex_unlock(&shift->batch->lock);
    return frame;
}

static bool prepare_frame(Shift *shift, int frame) {
    if (!painter_fetch(shift->painter, frame, &shift->error)) return false;
    lap(shift, &shift->times.simulation);
    if (!painter_draw(shift->painter, &shift->damage, &shift->error)) return false;
    if (shift->truth && !painter_append_truth(shift->painter, shift->truth, &shift->error))
        return false;
    lap(shift, &shift->times.drawing);
    bool ok = clip_lane_prepare(shift->lane, frame, painter_picture(shift->painter), &shift->damage,
                                &shift->error);
    shift->damage.count = 0;
    lap(shift, &shift->times.conversion);
    return ok;
}

static bool await_turn(Shift *shift, int frame) {
    Batch *batch = shift->batch;
    pthread_mutex_lock(&batch->lock);
    while (!batch->failed && shift->job->frames_appended < frame)
        pthread_cond_wait(&batch->changed, &batch->lock);
    bool failed = batch->failed;
    pthread_mutex_unlock(&batch->lock);
    const atomic_bool *interrupted = batch->request->interrupted;
    return !(failed || (interrupted && *interrupted)) || error_set(&shift->error, "interrupted");
}

static bool finish_clip(Shift *shift, int index) {
    const BatchRequest *request = shift->batch->request;
    const Job *job = shift->job;
    Outcome outcome = {job->simulations, .measures = meter_read(job->meter), .truth = shift->truth};
    ClipFiles files = {.clip = clip_writer_finish(job->writer, &shift->error),
                       .poster = job->poster.pixels ? &job->poster : NULL};
    return files.clip &&
           (!shift->truth || (files.truth = truth_writer_finish(shift->truth, &shift->error))) &&
           (!request->on_clip ||
            request->on_clip(request->owner, index, files, &outcome, &shift->error));
}

// The frames in which a stimulus runs: no lead-in, tail or gap.
static Spans stimulus_spans(const Clip *clip) {
    Spans spans = {0};
    for (const View *view = clip->views; view < clip->views + clip->source_count; view++) {
        if (!spans.count || view->first_frame > spans.first[spans.count - 1])
            spans.first[spans.count++] = view->first_frame;
        int *end = &spans.end[spans.count - 1];
        *end = MAX(*end, view->first_frame + view->frames);
    }
    return spans;
}

static void measure_frame(Shift *shift, int frame, const Decoded *decoded) {
    Job *job = shift->job;
    const Clip *clip = job->clip;
    const Picture *picture = painter_picture(shift->painter);
    if (!job->meter)
        job->meter = meter_create(clip->shape.size, stimulus_spans(clip), clip->encoding.measuring,
                                  painter_gamma(shift->painter));
    meter_add(job->meter, frame, decoded, picture);
    if (clip->is_pair || clip->encoding.format == FORMAT_PNG) return;
    if (frame == poster_frame(clip, timeline_first_impact(clip, job->simulations, frame)))
        poster_take(&job->poster, picture);
}

static bool append_frame(Shift *shift, int frame) {
    const BatchRequest *request = shift->batch->request;
    Job *job = shift->job;
    int index = (int)(job->clip - request->clips);
    Decoded decoded;
    if (!await_turn(shift, frame) ||
        !clip_lane_append(shift->lane, painter_picture(shift->painter), &decoded, &shift->error))
        return false;
    lap(shift, &shift->times.encoding);
    measure_frame(shift, frame, &decoded);
    lap(shift, &shift->times.measuring);
    if (request->on_frame &&
        !request->on_frame(request->owner, index, frame, painter_picture(shift->painter),
                           job->simulations, &shift->error))
        return false;
    if (frame == job->clip->frames - 1 && !finish_clip(shift, index)) return false;
    lap(shift, &shift->times.encoding);
    pthread_mutex_lock(&shift->batch->lock);
    job->frames_appended++;
    add_times(&job->times, shift->times);
    unlock_and_tell(shift->batch);
    shift->times = (StageTimes){0};
    return true;
}

static bool work_on_frames(Shift *shift) {
    for (int frame; (frame = claim_frame(shift)) >= 0;)
        if (!prepare_frame(shift, frame) || !append_frame(shift, frame)) return false;
    return true;
}

static void end_shift(Shift *shift, bool ok) {
    Batch *batch = shift->batch;
    Job *job = shift->job;
    painter_destroy(shift->painter);
    clip_lane_destroy(shift->lane);
    truth_writer_destroy(shift->truth);
    pthread_mutex_lock(&batch->lock);
    if (!ok && !batch->failed) {
        batch->failed = true;
        batch->error = shift->error;
        if (!strstr(batch->error.message, job->clip->name))
            error_prefix(&batch->error, "%s: ", job->clip->name);
    }
    bool is_last = --job->workers == 0;
    if (is_last) {
        add_times(&batch->times, job->times);
        end_job(batch, job);
    }
    unlock_and_tell(batch);
    if (is_last) clip_writer_destroy(job->writer);
}

// Otherwise one clip's buffers seldom fit the holes that the other's leave in the heap.
static bool has_like_buffers(const Clip *a, const Clip *b) {
    return a->shape.size[0] == b->shape.size[0] && a->shape.size[1] == b->shape.size[1] &&
           a->encoding.format == b->encoding.format && a->encoding.quality == b->encoding.quality &&
           a->source_count == b->source_count;
}

static void work(void *shared) {
    Batch *batch = shared;
    Context *context = NULL;
    const Clip *last = NULL;
    bool *own_looks = memory_alloc(batch->request->design->source_count, sizeof(bool));
    bool is_first;
    for (Job *job; (job = take_job(batch, own_looks, &is_first)); last = job->clip) {
        if (last && !has_like_buffers(last, job->clip)) malloc_trim(0);
        own_looks[look_of(batch, job->clip)] = true;
        Shift shift = {.batch = batch, .job = job, .lap_start = clock_thread()};
        bool ok = !is_first || open_writer(&shift);
        if (ok && !context) context = context_open(batch->request->gl, &shift.error);
        end_shift(&shift, ok && context && set_up(&shift) && work_on_frames(&shift));
    }
    context_close(context);
    free(own_looks);
}

static int default_workers(const BatchRequest *request) {
    size_t most = 0;
    for (int i = 0; i < request->clip_count; i++) {
        size_t bytes = 0;
        for (int source = 0; source < request->clips[i].source_count; source++)
            bytes += request->design->conditions[request->clips[i].sources[source]].memory;
        most = MAX(most, bytes);
    }
    return threads_fitting(most);
}

bool batch_render(const BatchRequest *request, StageTimes *times, Error *error) {
    int workers = request->jobs ? request->jobs : default_workers(request);
    Batch batch = {.request = request,
                   .cores = request->jobs ? request->jobs : threads_available(),
                   .workers = MIN(workers, request->clip_count * MAX_WORKERS_PER_CLIP),
                   .workers_per_clip = MIN(workers, MAX_WORKERS_PER_CLIP),
                   .reels = reels_create(request->design, request->clips, request->clip_count,
                                         request->folder),
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .changed = PTHREAD_COND_INITIALIZER,
                   .jobs = memory_alloc(request->clip_count, sizeof(Job)),
                   .looks = memory_alloc(request->design->source_count, sizeof(LookState)),
                   .shares = memory_alloc(request->design->source_count, sizeof(Share))};
    for (int i = 0; i < request->clip_count; i++) {
        const Clip *clip = batch.jobs[i].clip = &request->clips[i];
        for (int source = 0; source < clip->source_count; source++)
            share_of(&batch, clip, source)->users_left++;
    }
    threads_run(batch.workers, work, &batch);
    // A failure leaves the spools of clips that never started.
    for (int i = 0; i < request->design->source_count; i++)
        simulation_destroy(batch.shares[i].spooled);
    reels_destroy(batch.reels);
    free(batch.shares);
    free(batch.looks);
    free(batch.jobs);
    if (times) *times = batch.times;
    if (batch.failed) *error = batch.error;
    return !batch.failed;
}

bool batch_time_stages(const Design *design, int condition, GlBackend gl, StageTimes *times,
                       Error *error) {
    Clip clips[2];
    int count = clips_of_condition(design, condition, false, clips);
    const char *folder = getenv("TMPDIR");
    BatchRequest request = {.design = design,
                            .clips = clips,
                            .clip_count = count,
                            .folder = folder && *folder ? folder : P_tmpdir,
                            .jobs = 1,
                            .gl = gl};
    return batch_render(&request, times, error);
}
