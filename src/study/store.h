// The output folder: what is in it already, and how a clip and its sidecar get in.
//
// Both are written in full before either is renamed, the clip first. So a sidecar never promises a
// clip that was not made, and a kill between the two leaves a clip that the next run makes again,
// finds the same, and adopts. Threads and processes may share a folder.
#pragma once

#include "base/atomic_file.h"
#include "study/clip.h"
#include "study/standing.h"

typedef enum {
    REPLACE_NOTHING,
    REPLACE_OURS,    // --force
    REPLACE_ANYTHING // in the preview's folder
} Replace;

typedef struct {
    const char *folder;
    Replace replace;
    bool without_posters; // they are neither written nor removed
} Store;

// `why` is filled, for the user, from STANDING_DIFFERENT on.
// `needs_labels` becomes whether it is current, but store_relabel would change its sidecar.
Standing store_inspect(const Store *store, const Clip *clip, const cJSON *planned,
                       bool *needs_labels, Error *why);

// NULL unless the folder has the clip, which is not read, and a sidecar of ours.
// Release it with cJSON_Delete.
cJSON *store_read_sidecar(const Store *store, const Clip *clip);

bool store_may_write(const Store *store, Standing standing);

// Looks again, since another run may have been there, then commits the poster, the ground truth,
// the clip and its sidecar.
bool store_commit(const Store *store, const Clip *clip, ClipFiles files, const cJSON *sidecar,
                  Error *error);

// Brings the names in a current clip's sidecar up to date.
bool store_relabel(const Store *store, const Clip *clip, const cJSON *planned, Error *error);

// Removes the temporaries that killed runs left.
void store_sweep(const Store *store);

// Removes every sidecar of ours, and its clip and poster.
bool store_clear(const Store *store, Error *error);
