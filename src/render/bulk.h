// Where particles are crowded: the share of the space around each node of a grid that liquid fills.
// The surface is where that is a half. The nodes stay put from one frame to the next.
#pragma once

#include "render/cells.h"
#include "render/swarm.h"

enum { BULK_ARRAYS = 6 };

// Start from zero.
typedef struct {
    float step;  // between nodes: 1, unless so many would not fit
    Place first; // node n is at (n + 1/2) steps
    int size[3]; // 0 where no particles are crowded
    int row, level;
    const float *fill; // [y][z][x]
    GROWING(float) arrays[BULK_ARRAYS];
    Cells crowds;
} Bulk;

void bulk_destroy(Bulk *bulk);
void bulk_update(Bulk *bulk, const Swarm *swarm);

// Where the fill may pass a half.
Box bulk_bounds(const Bulk *bulk);

float bulk_at(const Bulk *bulk, vec3s point);

// The slope, with the fill as w. It is slower, but does not depend on where the nodes are.
vec4s bulk_smooth_at(const Bulk *bulk, vec3s point);

// Copies nodes of one row, at any place. The floor is a mirror.
void bulk_read_row(const Bulk *bulk, Place first, int count, float *to);

// How much liquid stands over the middle of each cell of a level grid about the origin, as [z][x].
// None counts above the height `most`.
void bulk_depths(Bulk *bulk, const int cells[2], vec2s cell_size, float most, float *depths);

// An upper estimate, in bytes.
size_t bulk_memory(int capacity);
