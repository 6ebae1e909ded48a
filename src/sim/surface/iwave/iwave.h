// Tessendorf's iWave: h'' + damping h' = -(a convolution of h).
//
// One small kernel cannot carry long waves, so the convolution is a sum over a pyramid of ever
// coarser grids, as in Canabal et al. (2016). A step is
//     velocity += kernels * height;  height += velocity;  velocity = friction(velocity)
// with velocity in metres a step. In a thin liquid friction takes five points. In a thick one it
// reaches far in a step, and is a second sum over the pyramid.
#pragma once

#include "sim/solver.h"
#include "sim/surface/mode.h"
#include "sim/surface/open_water.h"
#include "sim/surface/resample.h"
#include "sim/surface/stencil.h"

enum { IWAVE_MAX_LEVELS = 20, FRICTION_ROWS = 3 };

enum {
    IWAVE_FEATURES = FEATURES_OF_LIQUID | FEATURE_DISTURBANCES | FEATURE_INITIAL_HEIGHT |
                     FEATURE_WALLS | FEATURE_TILT | FEATURE_OPEN
};

// What a kernel gives: the pull on the heights, or what viscosity takes of the velocities.
typedef enum { KERNEL_PULL, KERNEL_DRAG } Kernel;

extern const Solver walled_iwave_solver;

// Each level's planes are the transposes of those of the level before.
typedef struct {
    int cells[2]; // x, z
    Plane height, velocity;
    Stencil stencils[2]; // by Kernel
    Resampler to_next;
} IwaveLevel;

// velocity = keep * velocity + spread[axis] * (the two neighbours along that axis)
typedef struct {
    float keep, spread[2];
} Friction;

typedef struct {
    int level_count;
    IwaveLevel levels[IWAVE_MAX_LEVELS];
    Plane old_rows;     // scratch for friction
    Plane old_velocity; // the same in a thick liquid
    Sponge sponge;
    Friction friction;
    double mean_height;
    bool keeps_volume, is_thick, is_open;
    uint32_t steps;
} Iwave;

// Both set the kernels and the friction of a pyramid that is laid out.
void iwave_fit(Iwave *iwave, const WorldSettings *settings, double timestep);
void iwave_publish(Iwave *iwave, const WorldSettings *settings, double timestep);

// Steps a second that each needs.
double iwave_fitted_rate(const WorldSettings *settings);
double iwave_published_rate(const WorldSettings *settings);

// Whether viscosity is too strong for five points, or for its decay to be 2 nu k^2.
bool iwave_is_thick(const WorldSettings *settings);

// What a kernel should multiply a wave by in a thick liquid, for a step to be exact.
double iwave_thick_response(const WorldSettings *settings, Kernel kernel, Oscillator wave,
                            double timestep);

// The wave number whose frequency a wave gets: its own, unless it is shorter than four cells.
double iwave_levelled(const WorldSettings *settings, double wave_number);

// Called after the velocities have felt the heights, which puts it in the middle of the step. Any
// earlier, and floating bodies would feed the waves. Returns how far the mean height fell.
double iwave_force(void *block, const Plane *height, const Forcing *forcing);

// The last two parts of a step. `push` is first added to the velocities, and `lift` to the heights.
WIDE_DECLARE(void, iwave_advance, (Iwave * iwave, float push, float lift));
