// Mueller-Fischer's height field: h'' + damping h' = c^2 (the Laplacian of h). A step is
//     velocity = keep * velocity + the sum over four faces of weight * (neighbour - h)
//     h += velocity
// with velocity in metres a step. A face in a wall has no weight, so any pool keeps its volume.
#pragma once

#include "sim/solver.h"
#include "sim/surface/open_water.h"
#include "sim/surface/wave_equation/diffusion.h"

typedef struct {
    Plane height, velocity; // both 0 behind walls
    // Of the face before each cell, along x and along z. Without inner walls there is one row, for
    // x alone, and an open face has `open_weight`.
    Plane weights[2];
    float open_weight[2], keep;
    bool has_walls, is_open;
    Sponge sponge;
    Diffusion diffusion;
    double mean_height; // over the liquid, as it should be
    double level;       // what the heights lack of that, since they were last put right
    uint32_t steps;
} WaveEquation;

extern const Solver wave_equation_solver;

WIDE_DECLARE(void, wave_equation_advance, (WaveEquation * waves));

// Adds to the cells that touch a face with weight.
WIDE_DECLARE(void, wave_equation_lift, (WaveEquation * waves, const Plane *plane, float lift));
