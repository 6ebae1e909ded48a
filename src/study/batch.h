// Renders a list of clips on a pool of threads.
//
// Each worker has a GL context of its own, and takes one clip through simulation, drawing,
// conversion and encoding. When no clip is left to start, idle workers join those under way: they
// draw alternate frames and encode them in turn. A picture depends on its snapshots alone, so the
// bytes never depend on who drew what.
#pragma once

#include "base/atomic_file.h"
#include "render/context.h"
#include "study/clip.h"
#include "study/meter.h"
#include "study/simulation.h"
#include "study/truth_writer.h"

#include <stdatomic.h>

// Processor seconds, summed over the workers. Writing PNG files counts as conversion.
typedef struct {
    double setup, simulation, drawing, conversion, encoding, measuring;
} StageTimes;

// What rendering has told about a clip.
typedef struct {
    Simulation *const *simulations; // one for each source
    Measures measures;
    const TruthWriter *truth; // finished; NULL if the clip has none
    cJSON *match;             // the sidecar's record of it, or NULL
} Outcome;

typedef struct {
    const Design *design;
    const Clip *clips;
    int clip_count;
    const char *folder; // exists already
    int jobs;           // the number of workers; 0 for as many as the cores and the memory allow
    GlBackend gl;
    const atomic_bool *interrupted; // optional; once true, the batch soon fails

    // The hooks are optional. They run on any worker: in order for one clip, and at the same time
    // for different clips. `simulations` has one for each of the clip's sources.
    void *owner;
    bool (*on_frame)(void *owner, int clip, int frame, const Picture *picture,
                     Simulation *const *simulations, Error *error);
    // The clip is whole, under temporary names. It is discarded unless this commits it.
    bool (*on_clip)(void *owner, int clip, ClipFiles files, const Outcome *outcome, Error *error);
} BatchRequest;

// Stops at the first failure, leaving no temporary. `times` may be NULL.
bool batch_render(const BatchRequest *request, StageTimes *times, Error *error);

// Where the time goes in one condition's clip, rendered by one worker and thrown away.
bool batch_time_stages(const Design *design, int condition, GlBackend gl, StageTimes *times,
                       Error *error);
