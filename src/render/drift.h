// How free liquid has moved between two snapshots, for the ground truth of flow.
#pragma once

#include "render/cells.h"
#include "snapshot/snapshot.h"

// The sums at the corners of one cell.
typedef struct {
    Place place;
    vec4s sums[8];
} DriftCell;

// Start from zero.
typedef struct {
    Snapshot *before;
    float cells_a_metre[2]; // for coarse particles and for fine
    Cells nodes;
    GROWING(vec4s) sums; // of the moves near each node, with their weight as w
    DriftCell recent[2]; // coarse and fine; the next point most likely lies there too
    int container_count;
    vec3s held_at[MAX_CONTAINERS], held_moves[MAX_CONTAINERS];
} Drift;

void drift_destroy(Drift *drift);

// From the snapshot that it was last given to this one.
void drift_update(Drift *drift, const Snapshot *snapshot);

// For a point of the earlier surface: the mean move of the particles around it. Held liquid has
// none, and moves as the middle of its still surface does.
vec3s drift_at(Drift *drift, vec3s point);
