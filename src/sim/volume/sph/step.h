// What the files of the fluid share. Here lengths are in spacings, times in steps and masses in
// particles, and the kernel is the cubic spline that reaches two spacings.
//
// Particles are sorted into columns that run along x, so that eight in a row, a cluster, lie close
// together. A cluster has one list of all its members' neighbours, with a weight for each member:
// the kernel's gradient is minus that weight times the way from the neighbour. Every sum that the
// solve needs is then the weights times a quad of four numbers a particle, with no gathers.
//
// Threads take blocks of clusters. Sums over particles go by a cluster's lanes and then by blocks,
// so their order is fixed.
#pragma once

#include "math/isa.h"
#include "sim/volume/sph/fluid.h"

#include <stdint.h>

enum {
    CLUSTER = 8,
    BLOCK = 256,
    BLOCK_NEIGHBOURS = 24 * BLOCK, // room in a block's lists; liquid at rest takes about half
    KEPT_NEIGHBOURS = 12,          // of that room, for each particle
    BLOCK_CONTACTS = 2 * BLOCK,
};

#define REACH 2.0F
#define WALL_REACH 1.25F
#define WALL_MARGIN 0.2F // no particle comes nearer to a solid
#define TOP_SPEED 2.0F
#define TOP_WEIGHT 4.01F // of the spline's slope over 3 times the distance
#define WEIGHT_STEPS 32767.0F

// What a particle keeps from step to step.
typedef struct {
    float *at[3], *velocity[3], *pressure;
    int32_t *slot;
} Store;

typedef struct {
    int32_t first;
    float low, scale; // from x to one of its bins, of which it has as many as particles
} Column;

typedef struct {
    uint16_t first, count; // both even, in its block's lists
} List;

typedef struct {
    int32_t end, parent, next, size; // `next` goes round its drop; a root has the drop's size
} Chain;

// Of a particle with a solid that has a mass.
typedef struct {
    int32_t particle, solid;
    float push[3], arm[3];
    float drag;
    float yield; // how far the solid gives way to it, as last added to its source
} Touch;

typedef struct {
    _Alignas(64) double sums[2];
    int touch_count;
} BlockResult;

typedef struct {
    Vector linear, angular;
} Wrench; // an impulse, or a change of speed

// A FluidSolid in the fluid's units.
typedef struct {
    FluidSolid *given;
    float low[3], high[3];
    Vector centre;
    Wrench motion;
    double speed;               // of its fastest point, or more
    double mass, burdened_mass; // the second with the liquid that it drags along
    Matrix inertia, inverse_inertia;
    Wrench load, change;
    int touch_count;
} Solid;

// Constants of the model.
typedef struct {
    float low[3], high[3];  // the walls, or far away
    float kernel, gradient; // what turns the sums of the spline and of weights into true values
    float wall;             // the density that a wall gives a particle at rest beside it
    float viscosity;
    float smoothing, friction; // of explicit and of implicit viscosity
    float calming;             // of the viscosity that only jostling feels
    float tension, cohesion, adhesion;
    float tolerance;
    int rows, slabs; // of columns along y and z: powers of two, past which places wrap around
} Constants;

// A view of the fluid, for one step.
typedef struct {
    Constants is;
    int count;
    int nobody; // the index of a particle far from all others, which pads lists
    Vector origin;
    double spacing;
    float gravity[3];
    float warmth; // the share of its last pressure that a particle starts from
    Solid *solids;
    int solid_count;

    Store old, now;
    int32_t *keys, *order, *sorted, *bins, *column_of;
    Column *columns;
    Chain *chains;
    List *lists;
    int32_t *neighbours; // each as the place of its quad
    int32_t *weights;    // a cluster's worth for two neighbours, in the low and the high halves
    Touch *touches;
    BlockResult *results;

    float *density;
    float *room;     // how far it can move without meeting a solid
    float *slope[3]; // the way in which its own motion lowers its density
    float *drift[3]; // its velocity before pressure
    float *source;   // the compression that it would have if all particles stood still
    float *relief;   // what its own motion takes from that
    float *stiffness, *momentum;
    float *pressure_quads, *velocity_quads;
    float *stress_quads[2];
    float *jostle[3], *jostle_quads; // how its neighbours move past it
    float *push[3];                  // the part of its slope that solids give
    float *exposure;                 // half the area of free surface that it has
    float *tug[3];                   // the force of surface tension
    float *normal[3], *outward_quads, *normal_quads;
    float inertia, gain; // of this iteration

    // For implicit viscosity, or NULL.
    float *drag, *diagonal, *residual[3], *direction[3], *product[3], *guess[3];
    float stride, turn;
} Step;

// A block's sums over neighbours and solids.
typedef struct {
    float density[BLOCK], squares[BLOCK];
    float spread[6][BLOCK]; // xx, yy and zz; yz, zx and xy
    float slope[3][BLOCK], pull[3][BLOCK];
    float wall[BLOCK], push[3][BLOCK], flux[BLOCK];
    float drag[BLOCK], dragging[3][BLOCK]; // the second is times the solids' velocities
} Sums;

static inline int block_count(int particles) {
    return (particles + BLOCK - 1) / BLOCK;
}

static inline int block_end(const Step *step, int block) {
    return step->count < (block + 1) * BLOCK ? step->count : (block + 1) * BLOCK;
}

static inline int bin_of(const Column *column, float x) {
    float bin = (x - column->low) * column->scale;
    int last = column[1].first - column->first - 1;
    return bin <= 0 ? 0 : bin >= (float)last ? last : (int)bin;
}

static inline Vector gather(float *const arrays[3], int index) {
    return vector(arrays[0][index], arrays[1][index], arrays[2][index]);
}

// The column so many rows and slabs away.
static inline const Column *column_beside(const Step *step, int key, const int away[2]) {
    int rows = step->is.rows, slabs = step->is.slabs;
    return &step->columns[((key + away[1] * rows) & (slabs - 1) * rows) +
                          ((key + away[0]) & (rows - 1))];
}

// Over the blocks' results.
double step_sum(const Step *step, int which);

// From `old` into `now`, less those that were removed.
void sort_particles(Step *step);

void solids_touch(const Step *step, int block, Sums *sums);
// Once all blocks have touched them, and again whenever the pressures change.
void solids_weigh(const Step *step);
void solids_yield(const Step *step);
// Moves a particle by its velocity, sliding along whatever it meets.
void solids_slide(const Step *step, int particle);

void balance_drops(const Step *step);

void solve_viscosity(Step *step);
// Returns its iterations.
int solve_pressure(Step *step);

// Tasks for team_for, given a Step.
WIDE_DECLARE(void, sph_find_keys, (const void *shared, int block));
WIDE_DECLARE(void, sph_prepare, (const void *shared, int block));
WIDE_DECLARE(void, sph_unjam, (const void *shared, int block));
WIDE_DECLARE(void, sph_tighten, (const void *shared, int block));
WIDE_DECLARE(void, sph_warm, (const void *shared, int block));
WIDE_DECLARE(void, sph_accelerate, (const void *shared, int block));
WIDE_DECLARE(void, sph_press, (const void *shared, int block));
WIDE_DECLARE(void, sph_move, (const void *shared, int block));
WIDE_DECLARE(void, sph_viscous_guess, (const void *shared, int block));
WIDE_DECLARE(void, sph_viscous_apply, (const void *shared, int block));
WIDE_DECLARE(void, sph_viscous_descend, (const void *shared, int block));
WIDE_DECLARE(void, sph_viscous_turn, (const void *shared, int block));

WIDE_DECLARE(void, sph_find_stress, (const Step *step, int block, const Sums *sums));
WIDE_DECLARE(void, sph_find_surface, (const Step *step, int block, Sums *sums));
WIDE_DECLARE(void, sph_find_normals, (const Step *step, int block));
WIDE_DECLARE(void, sph_find_neighbours, (const Step *step, int block, Sums *sums));

// A wall stands in for the particles behind it. These give its share of a particle's density and
// its pull, as shares of what they are half a spacing from it, for a float or a Wide.
#define WALL_FOOT 0.95F
#define WALL_NEARNESS(gap) ((WALL_FOOT - (gap)) * (1 / (WALL_FOOT - 0.5F)))
#define WALL_STEEPNESS (3 / (WALL_FOOT - 0.5F))
#define WALL_PULL(gap) ((WALL_REACH - (gap)) * (1 / (WALL_REACH - 0.5F)))
// The skin friction of a turbulent layer too thin for particles, as a share of rho u^2.
#define WALL_FRICTION 0.003F
