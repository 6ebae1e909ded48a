// A patch is what one source writes: the scene, a preset, a level or a --set. Reading one checks
// every key and value once, so that crossing patches into conditions is cheap.
#pragma once

#include "scene/patches.h"

enum { MAX_PRESET_DEPTH = 8 };

// `json` is an object laid out like a scene. The caller reads `skipped`, which ends with NULL.
const Node *patch_read(Patches *patches, const Source *source, const cJSON *json,
                       const char *const *skipped, Error *error);

typedef struct {
    const Node *root, *target;
    const char *path; // in its proper spelling
} PathPatch;

// A patch that writes `json` at a dotted path. A fault in the path is placed at `named_by`'s key.
bool patch_read_path(Patches *patches, const Source *source, const char *path,
                     const cJSON *named_by, const cJSON *json, PathPatch *patch, Error *error);

// Whether a member is free text under the key "notes".
bool patch_is_note(const cJSON *member);
