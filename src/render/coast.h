// Where a height field has no liquid: behind inner walls, and on dry ground. The level is carried
// on into those cells, so that slopes stay true up to the shore and the shore can pass between
// cells.
#pragma once

#include "render/projection.h"

typedef struct Coast Coast;

// `ground` is the floor's y in each cell, or NULL if it is never bare. It must outlive the coast.
Coast *coast_create(const HeightField *field, const Pool *pool, const float *ground);
void coast_destroy(Coast *coast);

// The same heights, carried on. On dry ground they stay below it. Holds until the next call.
const float *coast_update(Coast *coast, const float *heights);

typedef enum { CELL_WET, CELL_SHORE, CELL_WALL, CELL_KINDS } CellKind;

// Whether the box, seen from above, may hold such a cell. A shore is dry or by a wall, and past the
// grid all is wall.
bool coast_has(const Coast *coast, Box box, CellKind kind);
