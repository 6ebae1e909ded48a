// The farthest that some pixels reach in eight directions, from +x round by +y. It fits a round
// or slanted thing much closer than a rectangle does.
#pragma once

#include "render/gl.h"
#include "render/projection.h"

enum { OCTAGON = 8 };

typedef struct {
    float reaches[OCTAGON];
    bool is_everywhere;
} Octagon;

Octagon octagon_empty(void);
void octagon_add_ball(Octagon *octagon, const ViewBlock *view, vec3s center, float radius);

// Within `part`.
Rect octagon_bounds(const Octagon *octagon, Rect part);

// With the program that is in use, into the target that is bound.
void octagon_draw(const Octagon *octagon, const Target *target);
