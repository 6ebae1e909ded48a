// A closed outline seen from above, as x and z.
#pragma once

#include "snapshot/snapshot.h"

#include <cglm/struct.h>

enum { CONTOUR_MOST_CORNERS = 160 };

// The corners run from +x towards +z, which is clockwise from above.
typedef struct {
    int count;
    float radius; // 0 unless it is round
    vec2s center, corners[CONTOUR_MOST_CORNERS];
} Contour;

// About the origin.
Contour contour_rectangle(vec2s half);

Contour contour_round(vec2s center, float radius, int sides);

// The pool's own for an index of -1, and otherwise an obstacle's. Open water's has no corners.
Contour contour_of_pool(const Pool *pool, int index);

// With each side moved out by `width`.
Contour contour_widened(const Contour *contour, float width);

// The index may go once round, either way.
static inline vec2s contour_corner(const Contour *contour, int index) {
    return contour->corners[(index + contour->count) % contour->count];
}

// A corner that can be cut off with no other in the way.
int contour_find_ear(const Contour *contour);
