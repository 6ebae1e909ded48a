// A scene file crossed into its conditions. Loading checks every condition, so that no command
// fails midway on a setting. A loaded design is read-only, and any thread may use it.
#pragma once

#include "scene/scene.h"

#include <cjson/cJSON.h>

enum { MAX_FACTORS = 32, MAX_CONDITIONS = 10000, MAX_CLIP_GIGABYTES = 8 };

// The newest `format` of sidecar, which this version writes. It reads every earlier one.
enum { SIDECAR_FORMAT = 1 };

typedef struct {
    const char *path;        // a scene or a sidecar
    const char *text;        // if not NULL, the scene itself; `path` then only names it
    const char *const *sets; // PATH=VALUE
    int set_count;
    const char *const *onlys; // FACTOR=LEVEL
    int only_count;
} DesignRequest;

typedef struct {
    const char *name; // the user's own
    const char *slug; // unique and safe in a file name or a CSV cell
} Level;

typedef struct {
    const char *name; // the user's own
    const char *slug; // unique and safe as a PsychoPy header
    int level_count;
    const Level *levels;
} Factor;

typedef struct {
    const char *slug;      // made of its levels
    const char *file_name; // of its clip, without an ending: the slug, unless that is blinded
    int cell;              // its index in the full crossing, from which `exclude` leaves some out
    bool selected;         // by --only
    int simulation;        // the first condition with the same simulation and number of frames
    int look;              // the first condition with the same texture, lighting and room
    int same_as;           // the first condition that gives the very same clip
    int frames;            // of the stimulus, without a lead-in or a tail
    bool has_inputs;       // it reads files, or has other checks that take time
    bool has_unused;       // some key of the user's has no effect
    bool has_special_view; // a display, ground truth or a layout that mixes the eyes
    size_t memory;         // an upper estimate for making its clip on one thread, in bytes
    WorldPlan plan;
    Matching match;
    uint64_t match_identity; // 0 unless it is matched
    MatchTargets targets;    // of its liquid's luminance and contrast
    Event landing;           // if its scene asks for that
    int seed;                // as in its Scene
} Condition;

// Two conditions in one clip, in one order.
typedef struct {
    int conditions[2];
    const char *slug, *file_name;
    bool selected; // as both conditions are
} PairClip;

typedef struct {
    const char *name;   // the file's, without folder or ending, as a slug
    const cJSON *notes; // the scene's own, or NULL
    bool from_sidecar;
    bool from_pair; // a pair's sidecar, whose two conditions get no clips of their own
    bool is_blinded;
    bool has_timeline; // as any of its scenes has
    int factor_count, condition_count, pair_count;
    const Factor *factors;
    const Condition *conditions; // the last factor varies fastest
    const PairClip *pairs;
    // A condition stands for its first viewport. The others' follow all the conditions, in the same
    // array and with the same levels, and design_source finds them.
    int viewport_count, source_count;
    const Level *viewports;
    struct Sources *sources; // owns all of this; see scene/sources.h
} Design;

static inline int design_source(const Design *design, int condition, int viewport) {
    return viewport * design->condition_count + condition;
}

// A condition in full, built on demand because a design can hold thousands. With viewports, `scene`
// is one of them, and the rest tell of them all.
typedef struct {
    Scene scene;
    cJSON *json;   // every setting that has an effect; as a scene, it gives `scene` again
    cJSON *levels; // factor name to the level's name, or to the setting's value
    cJSON *unused; // the user's keys that have no effect here, as dotted paths
    cJSON *inputs; // dotted path to absolute path, for each file that it reads
} Resolved;

Design *design_load(const DesignRequest *request, Error *error);
void design_destroy(Design *design);

// Loading finds that input files can be read; this decodes those of the selected conditions.
bool design_check_inputs(const Design *design, Error *error);

// The user's keys that have no effect, as {dotted path: {reason: number of selected conditions}}.
// Release it with cJSON_Delete.
cJSON *design_count_unused(const Design *design);

// Of a condition with all its viewports: the longest stimulus, and the bytes for one job.
int design_frames(const Design *design, int condition);
size_t design_memory(const Design *design, int condition);

// The index of the level that a condition has of a factor.
int design_level(const Design *design, int condition, int factor);

// The same for a cell of the full crossing.
int cell_level(const Factor *factors, int factor_count, int cell, int factor);

// Numbers the combinations of levels that the chosen factors have.
int design_combination(const Design *design, int condition, const bool *chosen);

// For each factor, whether it ever changes the simulation. Free the result.
bool *design_moving_factors(const Design *design);

Resolved *design_resolve(const Design *design, int source);
void resolved_destroy(Resolved *resolved);

// Only a Resolved's `scene`, in half the time. Free the result.
Scene *design_scene(const Design *design, int source);
