// The JSON record beside each clip: what it was made from, and what came out. It holds no date,
// host or timing, so its bytes are as reproducible as the clip's.
#pragma once

#include "base/files.h"
#include "base/hash.h"
#include "render/context.h"
#include "study/batch.h"

// What sidecars need to know beyond the scene. It starts zeroed and fills as it is needed, so one
// thread uses it at a time.
typedef struct {
    GlBackend gl;
    const char *folder; // of the sidecars
    char *driver, *x264;
    cJSON *input_hashes; // by path
} Provenance;

void provenance_release(Provenance *provenance);

// The sidecar that a clip will have, less what only rendering tells. Release it with cJSON_Delete.
cJSON *sidecar_plan(const Design *design, const Clip *clip, const Resolved *resolved,
                    Provenance *provenance, Error *error);

// Adds state_hash and events, which a trace records in the same way.
void sidecar_add_outcome(cJSON *planned, const Scene *scene, const Simulation *simulation);

void sidecar_complete(cJSON *planned, const Clip *clip, const Scene *scene, const Outcome *outcome,
                      Digest digest);

// Of the scene, with its input files counted by their contents, so that a study can move.
HashText sidecar_scene_hash(const cJSON *sidecar);

// Whether the JSON, which may be NULL, is a sidecar of any version.
bool sidecar_is_ours(const cJSON *json);

// Whether the recorded clip was made from the planned settings and inputs, by whatever versions.
bool sidecar_has_settings(const cJSON *recorded, const cJSON *planned);

// Why the planned clip would differ from the recorded one, or NULL. Free the result.
char *sidecar_changes(const cJSON *recorded, const cJSON *planned);

// "LEAD (a few of the changes)", or NULL if the two objects agree. Free the result.
char *sidecar_describe_diff(const cJSON *recorded, const cJSON *planned, const char *lead);

// The key of an input that has the same file name as it had but other contents, or NULL.
const char *sidecar_changed_input(const cJSON *recorded, const cJSON *planned);

// Takes over `levels`, `unused` and the inputs' paths, on which no clip depends. Returns whether
// they differed.
bool sidecar_relabel(cJSON *recorded, const cJSON *planned);

Format sidecar_clip_format(const cJSON *sidecar);

// Whether the clip at `path` has exactly the recorded bytes.
bool sidecar_matches_clip(const cJSON *sidecar, const char *path);
