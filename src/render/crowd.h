// A shader pays for every bound body at every pixel. Among many, a pass is drawn a tile at a time,
// with only those bound that can change the tile:
//
//     for (CrowdTile tile = {.within = rect, .side = CROWD_TILE}; crowd_next(&crowd, &tile);) ...
#pragma once

#include "render/gl.h"
#include "render/uniforms.h"

enum { CROWD_TILE = 64 }; // a side that suits a pass of few triangles

// Bodies come in the order of bodies_reach: the block's spheres, and then the solids of its set.
typedef struct {
    bool is_large; // or else tiles would not pay, and `rects` is not read
    int count;
    Rect rects[MAX_BODIES]; // the pixels that each may change
    const BodiesBlock *block;
    GLuint buffer, spare_buffer; // the first holds the block
} Crowd;

typedef struct {
    Rect within;
    int side;
    Rect rect;       // squares in a row that have the same bodies
    uint64_t bodies; // a bit for each
} CrowdTile;

// Steps to the next tile and binds its bodies. After the last, it binds them all and returns false.
bool crowd_next(const Crowd *crowd, CrowdTile *tile);

// Where one of a tile's spheres is among those bound.
static inline int crowd_sphere_index(const CrowdTile *tile, int sphere) {
    return __builtin_popcountll(tile->bodies & ((1ULL << sphere) - 1));
}

// A block without bodies.
BodiesBlock crowd_empty_block(void);
