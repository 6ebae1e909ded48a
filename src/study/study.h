// The work of `wavetank render`: a folder of a design's clips, sidecars, tables and index.html.
#pragma once

#include "render/context.h"
#include "scene/design.h"
#include "study/shard.h"

#include <stdatomic.h>

typedef struct Study Study;

typedef struct {
    const Design *design;
    const char *source; // the file that the design came from
    const char *folder;
    bool force, preview;
    Shard shard;
    int jobs; // 0 for as many as the cores and the memory allow
    GlBackend gl;
} StudyRequest;

typedef struct {
    int clips_done, clip_count; // of those that need rendering
    double share_done;          // of their pixels
    const char *finished;       // the name of a clip that has just been stored, or NULL
} StudyProgress;

typedef struct {
    // Called for every frame and clip, on any thread but on one at a time.
    void (*on_progress)(void *owner, const StudyProgress *progress);
    void *owner;
    const atomic_bool *interrupted; // once true, the run soon fails
} StudyWatcher;

// Finds what needs rendering, and writes nothing. Fails if a file is in the way. It borrows what
// the request points to.
Study *study_plan(const StudyRequest *request, Error *error);
void study_destroy(Study *study);

// Clips that were finished before a failure stay.
bool study_run(Study *study, const StudyWatcher *watcher, Error *error);

// After a run: {"folder", "rendered", "up_to_date", "frames_rendered", "clips": [{"stimulus",
// "status"}], "unused", "page"}, and a preview's "contact_sheet". Release it with cJSON_Delete.
cJSON *study_summary(const Study *study);
