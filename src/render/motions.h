// Where the points of things have gone between two snapshots, for the ground truth of flow.
#pragma once

#include "render/drift.h"
#include "render/warp.h"

// Start from zero. Each matrix takes a point from the earlier snapshot to the later.
typedef struct {
    mat4s bodies[MAX_BODIES], containers[MAX_CONTAINERS], room;
    mat4s body_places[MAX_BODIES], container_places[MAX_CONTAINERS], room_place;
    Warp *warps[MAX_BODIES]; // NULL for a rigid body
    Drift drift;
} Motions;

void motions_destroy(Motions *motions);

// From the snapshot that they were last given to this one.
void motions_follow(Motions *motions, const Snapshot *snapshot, mat4s room_to_pool);

// Prepares for the points that this view of the earlier snapshot sees.
void motions_face(Motions *motions, const ViewBlock *view);

// Where a point has gone that a pixel of that view sees. The label is of truth.h, and liquid is
// taken to be free. Not numbers if its body is no more.
vec3s motions_carry(Motions *motions, int label, vec3s point, int column, int row);
