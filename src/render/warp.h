// Where the points of a soft body's skin go from one instant to the next.
#pragma once

#include "render/projection.h"

typedef struct Warp Warp;

// The skin's faces must be the same in every snapshot.
Warp *warp_create(const Skin *skin);
void warp_destroy(Warp *warp);

// Moves on to the next instant. `placement` leads from the skin's frame to the pool's.
void warp_follow(Warp *warp, const Skin *skin, mat4s placement);

// Readies it for the points that a view of the earlier instant showed.
void warp_face(Warp *warp, const ViewBlock *view);

// Where a point of the skin, which that view showed at a pixel, is at the later instant.
vec3s warp_point(const Warp *warp, vec3s point, int column, int row);
