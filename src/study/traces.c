#include "study/traces.h"

#include "base/files.h"
#include "base/memory.h"
#include "base/threads.h"
#include "base/version.h"
#include "scene/json.h"
#include "scene/slug.h"
#include "study/sidecar.h"
#include "study/trace_store.h"
#include "study/trace_writer.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

enum { TRACE_FORMAT = 1 };

typedef struct {
    int condition; // the first with this simulation, whatever --only selects
    char *path;
    cJSON *summary;
} Trace;

typedef struct {
    const TracesRequest *request;
    const StudyWatcher *watcher;
    bool *moves; // for each factor, whether it changes the simulation
    Trace *traces;
    int count;
    double frames;

    pthread_mutex_t progress_lock;
    int done;
    double frames_done;
    int threads_each; // of a trace
} Run;

// A clip's name, less the factors that change only the look.
static char *trace_name(const Run *run, int condition) {
    const Design *design = run->request->design;
    char *name = NULL;
    for (int i = 0; i < design->factor_count; i++) {
        if (!run->moves[i]) continue;
        const Factor *factor = &design->factors[i];
        char *earlier = name;
        name = memory_printf("%s%s%s-%s", earlier ? earlier : "", earlier ? "_" : "", factor->slug,
                             factor->levels[design_level(design, condition, i)].slug);
        free(earlier);
    }
    if (!name) name = memory_printf("%s", design->name);
    if (design->viewport_count) {
        char *whole = name;
        name = memory_printf("%s_viewport-%s", whole,
                             design->viewports[condition / design->condition_count].slug);
        free(whole);
    }
    return slug_limit(name);
}

static void list_traces(Run *run) {
    const Design *design = run->request->design;
    bool *wanted = memory_alloc(design->source_count, sizeof *wanted);
    for (int i = 0; i < design->source_count; i++)
        if (design->conditions[i].selected) wanted[design->conditions[i].simulation] = true;
    run->traces = memory_alloc(design->source_count, sizeof *run->traces);
    for (int i = 0; i < design->source_count; i++) {
        if (!wanted[i]) continue;
        char *name = trace_name(run, i);
        run->traces[run->count++] =
            (Trace){i, .path = memory_printf("%s/%s", run->request->folder, name)};
        run->frames += design->conditions[i].frames;
        free(name);
    }
    free(wanted);
}

static bool check_places(const Run *run, Error *error) {
    bool ok = true;
    for (const Trace *trace = run->traces; ok && trace < run->traces + run->count; trace++) {
        if (!file_exists(trace->path)) continue;
        Resolved *resolved = design_resolve(run->request->design, trace->condition);
        ok = trace_store_check(trace->path, resolved->json, run->request->force, error);
        resolved_destroy(resolved);
    }
    return ok;
}

// One that is made again needs room only until it is committed.
static bool check_room(const Run *run, Error *error) {
    double fresh = 0, again = 0;
    for (const Trace *trace = run->traces; trace < run->traces + run->count; trace++) {
        const Condition *condition = &run->request->design->conditions[trace->condition];
        double bytes =
            (double)(condition->plan.snapshot_bytes - sizeof(Snapshot)) * condition->frames;
        if (file_exists(trace->path))
            again = MAX(again, bytes);
        else
            fresh += bytes;
    }
    double room = folder_free_bytes(run->request->folder);
    return fresh + again <= room ||
           error_set(error,
                     "the traces need %.3g GB, and %s has %.3g GB free; lower duration, "
                     "output.fps or dynamics.grid",
                     (fresh + again) / 1e9, run->request->folder, room / 1e9);
}

static void report(Run *run, int frames, const char *finished) {
    pthread_mutex_lock(&run->progress_lock);
    run->frames_done += frames;
    run->done += finished != NULL;
    StudyProgress now = {run->done, run->count, run->frames_done / run->frames, finished};
    run->watcher->on_progress(run->watcher->owner, &now);
    pthread_mutex_unlock(&run->progress_lock);
}

// What is made on the way to one trace.
typedef struct {
    const Condition *condition;
    Resolved *resolved;
    Simulation *simulation;
    Snapshot *snapshot;
    AtomicFile folder;
    TraceWriter *writer;
} Making;

static bool write_arrays(Run *run, Making *making, Error *error) {
    int frames = making->condition->frames;
    for (int frame = 0; frame < frames; frame++) {
        if (*run->watcher->interrupted) return error_set(error, "interrupted");
        if (!simulation_read(making->simulation, frame, making->snapshot, error)) return false;
        if (frame == 0)
            making->writer =
                trace_writer_create(making->folder.temporary, &making->resolved->scene.world,
                                    making->snapshot, frames, error);
        if (!making->writer || !trace_writer_append(making->writer, making->snapshot, error))
            return false;
        report(run, 1, NULL);
    }
    return trace_writer_finish(making->writer, error);
}

static cJSON *make_record(const Run *run, const Making *making) {
    const Resolved *resolved = making->resolved;
    cJSON *record = cJSON_CreateObject();
    cJSON_AddNumberToObject(record, "format", TRACE_FORMAT);
    cJSON *levels = cJSON_AddObjectToObject(record, "levels");
    const cJSON *level = resolved->levels->child;
    for (int factor = 0; level; factor++, level = level->next)
        if (run->moves[factor])
            cJSON_AddItemToObject(levels, level->string, cJSON_Duplicate(level, true));
    if (resolved->scene.seat.count)
        cJSON_AddStringToObject(record, "viewport",
                                run->request->design->viewports[resolved->scene.seat.index].name);
    cJSON_AddItemToObject(record, "scene", cJSON_Duplicate(resolved->json, true));
    cJSON_AddItemToObject(record, "unused", cJSON_Duplicate(resolved->unused, true));
    cJSON_AddNumberToObject(record, "frames", making->condition->frames);
    cJSON_AddNumberToObject(record, "fps", resolved->scene.world.fps);
    const Names *files = trace_writer_files(making->writer);
    cJSON *arrays = cJSON_AddArrayToObject(record, "arrays");
    for (int i = 0; i < files->count; i++)
        cJSON_AddItemToArray(arrays, cJSON_CreateString(files->items[i]));
    sidecar_add_outcome(record, &resolved->scene, making->simulation);
    cJSON_AddStringToObject(cJSON_AddObjectToObject(record, "versions"), "wavetank",
                            WAVETANK_VERSION);
    return record;
}

static bool write_record(const AtomicFile *folder, const cJSON *record, Error *error) {
    char *path = memory_printf("%s/" TRACE_RECORD, folder->temporary), *text = json_print(record);
    bool ok = atomic_file_write(path, text, strlen(text), error);
    free(text);
    free(path);
    return ok;
}

static bool store_trace(Run *run, Trace *trace, Making *making, Error *error) {
    cJSON *record = make_record(run, making);
    bool changed, ok = write_record(&making->folder, record, error);
    int lock = folder_lock(run->request->folder);
    ok = ok && trace_store_commit(&making->folder, record, run->request->force, &changed, error);
    close(lock);
    if (ok) {
        trace->summary = cJSON_CreateObject();
        cJSON_AddStringToObject(trace->summary, "path", trace->path);
        cJSON_AddStringToObject(trace->summary, "status", changed ? "written" : "unchanged");
        cJSON_AddNumberToObject(trace->summary, "frames", making->condition->frames);
        cJSON_AddItemToObject(trace->summary, "state_hash",
                              cJSON_DetachItemFromObject(record, "state_hash"));
        report(run, 0, basename(trace->path));
    }
    cJSON_Delete(record);
    return ok;
}

static bool make_trace(void *argument, int index, Error *error) {
    Run *run = argument;
    Trace *trace = &run->traces[index];
    const Design *design = run->request->design;
    Making making = {.condition = &design->conditions[trace->condition],
                     .resolved = design_resolve(design, trace->condition)};
    SimulationSource source = {design,
                               trace->condition,
                               making.condition->frames,
                               making.resolved->scene.world.fps,
                               run->threads_each,
                               run->threads_each};
    making.simulation = simulation_create(source, 1);
    making.snapshot = memory_alloc(1, making.condition->plan.snapshot_bytes);
    bool ok = atomic_folder_open(&making.folder, trace->path, error);
    if (ok && !(ok = write_arrays(run, &making, error))) error_prefix(error, "%s: ", trace->path);
    ok = ok && store_trace(run, trace, &making, error);
    trace_writer_destroy(making.writer);
    atomic_file_discard(&making.folder);
    free(making.snapshot);
    simulation_destroy(making.simulation);
    resolved_destroy(making.resolved);
    return ok;
}

static int choose_jobs(const Run *run) {
    enum { SNAPSHOTS_HELD = 5 };
    if (run->request->jobs) return run->request->jobs;
    size_t largest = 0;
    for (int i = 0; i < run->count; i++) {
        const WorldPlan *plan = &run->request->design->conditions[run->traces[i].condition].plan;
        largest = MAX(largest, plan->world_bytes + SNAPSHOTS_HELD * plan->snapshot_bytes);
    }
    return threads_fitting(largest);
}

cJSON *traces_run(const TracesRequest *request, const StudyWatcher *watcher, Error *error) {
    Run run = {request, watcher, design_moving_factors(request->design),
               .progress_lock = PTHREAD_MUTEX_INITIALIZER};
    list_traces(&run);
    bool ok = check_places(&run, error) && folder_make(request->folder, error);
    if (ok) atomic_file_sweep(request->folder);
    ok = ok && check_room(&run, error);
    if (ok) report(&run, 0, NULL);
    int jobs = choose_jobs(&run);
    run.threads_each =
        (request->jobs ? request->jobs : threads_available()) / MAX(MIN(jobs, run.count), 1);
    ok = ok && threads_for_each(run.count, jobs, make_trace, &run, error);
    if (ok) atomic_file_sweep(request->folder);

    cJSON *summary = cJSON_CreateObject();
    cJSON_AddStringToObject(summary, "folder", request->folder);
    cJSON *list = cJSON_AddArrayToObject(summary, "traces");
    for (int i = 0; i < run.count; i++) {
        cJSON_AddItemToArray(list, run.traces[i].summary);
        free(run.traces[i].path);
    }
    free(run.traces);
    free(run.moves);
    if (ok) return summary;
    cJSON_Delete(summary);
    return NULL;
}
