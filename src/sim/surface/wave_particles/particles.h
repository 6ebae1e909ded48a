// Yuksel's wave particles: points that run straight at one speed, each carrying a bump
// (a / 2)(cos(pi d / r) + 1), and that split in three as their ring grows.
//
// All share that shape, so a step spreads them as points on a grid whose cells suit their radius,
// filters that once, and resamples it to the pool's grid. Here x and z count those cells from a
// corner of the pool, and distances are in particle radii.
//
// With inner walls the points go on the pool's own grid, and the filter bends around the walls. A
// reflected particle's origin is then its front's focus, which may lie ahead of it. A negative
// angle marks it, so that a negative distance does not mean waiting.
#pragma once

#include "sim/solver.h"
#include "sim/surface/resample.h"
#include "sim/surface/stencil.h"
#include "sim/surface/walled.h"

// A point touches 3 x 3 cells, written as rows of 4, so `points` has this many more each way.
enum { POINT_MARGIN = 3 };

// Each is an array of floats.
typedef enum {
    PARTICLE_ORIGIN_X, // mirrored at each reflection
    PARTICLE_ORIGIN_Z,
    PARTICLE_HEADING_X, // a unit vector
    PARTICLE_HEADING_Z,
    PARTICLE_DISTANCE, // from the origin; negative while it waits there
    PARTICLE_ANGLE,    // its share of the ring, in radians
    PARTICLE_STRENGTH, // amplitude over angle, which splitting leaves as it is; 0 once culled
    PARTICLE_FIELDS
} ParticleField;

enum { SHAPE_CELLS = 6 }; // that the filter reaches

enum { MAX_SPLASHES = 256, SPLASH_RINGS = 3, RING_PARTICLES = 24 };
enum { SPLASH_PARTICLES = SPLASH_RINGS * RING_PARTICLES };

// An impact, which gathers volume for a moment before its particles are set free.
typedef struct {
    double origin[2];
    double volume;
    int steps, source;
} Splash;

// The paddle, whose fronts seem to come from a point behind its middle.
typedef struct {
    int axis;
    double heading; // 1 or -1, along that axis
    double focus;   // metres to that point
    double gain;    // on its craters' volumes
} Board;

typedef struct {
    size_t fields[PARTICLE_FIELDS]; // offsets
    int count, capacity;
    int splash_slots; // none past these has been used
    bool has_walls;
    double radius;
    double cell[2];         // of the particles' grid, in metres
    float reach[2];         // a radius, in those cells
    float stride, keep;     // in one step: distance moved, and share of strength left
    float cull, least_cull; // ring heights in metres: now, and as set
    float mean_height;      // of `height`
    Board board;
    Splash splashes[MAX_SPLASHES];
    Plane points, folded, bumps; // [x][z]
    Plane height;                // [z][x], on the pool's grid
    Stencil shape;
    Resampler to_pool;
    WalledFilter walled_shape; // with inner walls, for the two above; `bumps` is then [z][x]
} WaveParticles;

static inline float *particle_field(WaveParticles *waves, ParticleField field) {
    return block_at(waves, waves->fields[field]);
}

static inline void particle_write(WaveParticles *waves, int index,
                                  const double values[PARTICLE_FIELDS]) {
    for (int field = 0; field < PARTICLE_FIELDS; field++)
        particle_field(waves, field)[index] = (float)values[field];
}

// From metres off the pool's middle to the particles' cells.
static inline double particle_place(const WaveParticles *waves, int axis, double at) {
    return at / waves->cell[axis] + (axis ? waves->folded.columns : waves->folded.rows) / 2.0;
}

// Amplitude grows as sqrt(1 + SWELL distance), so that a ring keeps its energy as a real one does.
// The factor makes that energy the crater's.
#define SWELL 2.0f

// In radii: a front that is straighter than this is taken to come from this far away.
#define FARTHEST_FOCUS 1000.0

// Particles this far apart along a ring, in radii, are due to split. At Yuksel's 0.5, a mirror
// image still shows faint beads.
#define SPLIT_SPACING 0.4f

// The volume under a bump of height 1, and its variance along one axis, in radii.
#define BUMP_VOLUME (PI / 2 - 2 / PI)
#define BUMP_VARIANCE 0.1164

// A trailing ring waits at its origin for this distance, and swells over the second half of it.
#define REBOUND_DISTANCE 0.8f

typedef struct {
    int first_crowded, first_culled; // no particle before these is due to split, or to be removed
} Chores;

// Moves, reflects and fades the first `count` particles, and adds them to `points`.
WIDE_DECLARE(Chores, particles_advance, (WaveParticles * waves, int count));

extern const Solver wave_particles_solver;

// In metres, m/s and 1/s.
double particle_radius(const WorldSettings *settings);
double particle_speed(const WorldSettings *settings, double radius);
double particle_decay(const WorldSettings *settings, double radius);

void splashes_gather(WaveParticles *waves, const Disturbance *disturbance);

// Puts the splashes that still gather volume after the free particles, for this step alone.
// Returns how many particles that makes in all.
int splashes_append(WaveParticles *waves);

// `at` counts from the pool's middle, and `heading` is in radians from +x towards +z.
void particles_add_ripple(WaveParticles *waves, const double at[2], double heading, double height);

Board board_for(const WorldSettings *settings, double radius, double speed);

// Takes the paddle's craters, in their order along it.
void particles_leave_board(WaveParticles *waves, const Disturbance *craters, int count);

void particles_prepare_walls(WaveParticles *waves, const Basin *basin);

// Turns those of the first `count` particles that the next step would take into an inner wall.
void particles_reflect(WaveParticles *waves, const Basin *basin, int count);

// From `folded` to `height`.
void particles_draw_between_walls(WaveParticles *waves, const Basin *basin);
