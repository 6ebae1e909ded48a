// Containers, handles and faucets as the pieces that shaders/ware.glsl traces: turned or square
// solids, each perhaps with a hollow that opens at its top.
#pragma once

#include "render/projection.h"
#include "render/setup.h"
#include "snapshot/hollow.h"

enum { MAX_BANDS = MAX_PROFILE_POINTS - 1, MAX_WARES = 2 * MAX_CONTAINERS + 6 * MAX_FAUCETS };

// The square of a cut's half size along x is a + b y + c y^2, up to y = `top`.
typedef struct {
    float a, b, c, top;
} Band;

typedef struct {
    Band outer[MAX_BANDS], inner[MAX_BANDS];
    int band_count;
    float floors[2], stretches[2]; // outside, then inside
    float wall;                    // 0 for a solid piece
    float rounding;                // of its edges
    bool is_box, is_glass, is_metal;
    vec3s color;
    Hull bounds;   // holds it
    int container; // whose pose it has, or -1
    mat4s local;   // from its own frame to the container's, or to the pool's

    mat4s placement; // to the pool's
    float level;     // of what it holds
} Ware;

// Returns how many.
int wares_build(const Setup *setup, const Look *look, const Vessels *vessels, Ware *wares);

// Follows its container.
void ware_place(Ware *ware, const Vessels *vessels);
