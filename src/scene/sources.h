// Everything that the user wrote, read and checked: the scene, each --set, and the factors' levels.
#pragma once

#include "scene/design.h"
#include "scene/patch.h"

enum { MAX_SETS = 200 };

typedef struct {
    const Node *patch;  // NULL in a sidecar, whose scene already holds it
    const cJSON *json;  // where it was written
    const cJSON *value; // its name, or the setting's value in its proper spelling
} LevelSource;

typedef struct {
    const Source *source;
    const cJSON *json;
    const char *name; // as written
    LevelSource *levels;
    const cJSON *second; // in a pair's sidecar, the second's level if that is another
} FactorSource;

typedef struct Sources {
    Key *keys;
    Patches *patches; // owns all that follows
    cJSON *values;    // owns the levels' values
    const Node *scene;
    PathPatch sets[MAX_SETS];
    int set_count;
    Factor factors[MAX_FACTORS];
    FactorSource factor_sources[MAX_FACTORS];
    int factor_count, cell_count; // of the full crossing
    const cJSON *exclude;         // may be NULL
    const Source *exclude_source;
    const cJSON *viewport_json; // may be NULL
    const Source *viewport_source;
    Level viewports[MAX_VIEWPORTS];
    const Node *viewport_patches[MAX_VIEWPORTS];
    int viewport_count;

    // From a sidecar.
    bool is_sidecar;
    const char *clip_name;  // NULL if it has none
    const cJSON *unused[2]; // by condition; may be NULL
    const Node *second;     // the scene of a pair's second, or NULL
} Sources;

// Fills zeroed `sources`. Call sources_release whatever the result.
bool sources_read(Sources *sources, const DesignRequest *request, Error *error);
void sources_release(Sources *sources);
