// A cube of the fine lattice on which the surface is found, and its kernels.
#pragma once

#include "math/isa.h"

#include <stdint.h>

// The outer nodes repeat the neighbours', to the bit, so each brick can be worked on alone.
enum {
    BRICK_SIDE = 16,
    BRICK_APRON = 2,
    BRICK_OWN = BRICK_SIDE - 2 * BRICK_APRON,
    SPLINE_TAPS = 4
};

typedef struct {
    _Alignas(64) float fill[BRICK_SIDE][BRICK_SIDE][BRICK_SIDE]; // [y][z][x]
} Brick;

// Along one axis: the coarse nodes that each fine one is made of.
typedef struct {
    int count; // of coarse nodes in all
    int first[BRICK_SIDE];
    float weights[BRICK_SIDE][SPLINE_TAPS];
} Spline;

// A blob in steps of the lattice. Its q² is across × offset² + along × (offset · axis)².
typedef struct {
    float center[3], axis[3];
    float across, along, strength;
    int first[3], last[3]; // the nodes that it may reach
} BrickBlob;

// The brick holds coarse nodes, and then fine ones. False, with the brick left, if all of them lie
// to one side of a half and `always` is not set.
WIDE_DECLARE(bool, brick_refine, (Brick * brick, const Spline splines[3], bool always));

WIDE_DECLARE(void, brick_add_blob, (Brick * brick, const int origin[3], const BrickBlob *blob));

// A bit for each node that is more than half full, as [y][z].
WIDE_DECLARE(void, brick_inside, (const Brick *brick, uint16_t inside[BRICK_SIDE][BRICK_SIDE]));
