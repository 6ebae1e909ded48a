// What a Flesh holds, as the files of this folder share it.
//
// A field has a vector for each node, as three rows of `stride` floats that are padded with zeros.
#pragma once

#include "math/isa.h"
#include "sim/soft/flesh.h"
#include "sim/soft/hide.h"
#include "sim/soft/sphere_tree.h"

enum { BATCH = WIDE_MAX_LANES, MOST_LEVELS = 24, COARSEST_NODES = 48 };

// A tetrahedron runs from its cell's corner 0 through these two to corner 7.
static const int tetrahedron_paths[CELL_TETRAHEDRA][2] = {{1, 3}, {1, 5}, {2, 3},
                                                          {2, 6}, {4, 5}, {4, 6}};

// Cells side by side. A gradient is by [edge of the path][axis].
typedef struct {
    int32_t corners[CELL_CORNERS][BATCH];
    float volumes[BATCH], shares[CELL_TETRAHEDRA][BATCH];
    float gradients[CELL_TETRAHEDRA][3][3][BATCH]; // over the target's shape
    float rotations[CELL_TETRAHEDRA][3][3][BATCH];
    float tautness[CELL_TETRAHEDRA][BATCH]; // how it resists turning, as a share of shearing
    float rest_gradients[CELL_TETRAHEDRA][3][3][BATCH];
} Batch;

// A node takes this share of a node on the next coarser level.
typedef struct {
    int32_t child, parent;
    float weight;
} Link;

// Where a node may meet a barrier: its gap is `gap + normal . change`.
typedef struct {
    int32_t node, barrier;
    float normal[3], gap, stiffness;
    bool is_pressed;
} Touch;

typedef struct {
    int32_t nodes, cells, vertices;
} Counts;

struct Flesh {
    Counts room, counts;
    int32_t stride, probe_count, touch_count;
    int32_t level_count, level_starts[MOST_LEVELS + 1], link_count;
    int32_t calm_stages;
    bool is_pinned;
    bool has_inverted, is_unfolding; // an element; the whole, as a linear solid that has no folds
    double inverted_seconds;
    float shear, lame;
    float own_share;      // what a tetrahedron keeps of its difference from its cell's mean
    float fastest;        // speed that a node carries on to the next stage
    float viscosity;      // as a share of the stiffness, over a stage
    double stage_seconds; // over which each stage is implicit
    double inertia;       // force for each metre and kilogram, over that time
    double density, mass, radius, spacing;
    double length, reach; // from the origin to its farthest point: at rest, and now
    Vector center;
    Matrix spread;       // of its mass, about the centre
    Matrix target;       // as in Influences
    Matrix turning;      // the inverse of its inertia in the target's shape
    double least_energy; // an error that is not worth solving for
};

typedef struct {
    Flesh *flesh;
    Batch *batches;
    float *masses, *looseness, *diagonal; // a row each; a pinned node's looseness is 0
    // Fields.
    float *rest, *areas, *levers; // levers reach from the centre, in the target's shape
    float *displacement, *velocity;
    float *coasting,
        *drift;   // where a stage would leave those two, before it moves on by its velocity
    float *outer; // the load without the elements' forces
    float *change, *load, *residual, *direction, *product;
    // For the nodes of all levels.
    Link *links;
    float (*compliances)[4], (*sums)[4];
    float *coarsest; // the inverse of that level's matrix
    Probe *probes;
    TreeSphere *spheres;
    Touch *touches;
    Skin *skin;
    Stitch *stitches;
    size_t bytes;
} Tissue;

enum { TOUCHES_A_NODE = 2, COARSEST_ROW = 4 * COARSEST_NODES };

// Without a flesh, only `bytes` is set.
Tissue tissue_lay_out(Flesh *flesh, Counts room);

static inline Tissue tissue_of(Flesh *flesh) {
    return tissue_lay_out(flesh, flesh->room);
}

static inline int padded(int count) {
    return (count + BATCH - 1) / BATCH * BATCH;
}

// Nodes on all levels.
static inline int most_level_nodes(Counts room) {
    return 3 * room.nodes + 512;
}

static inline Vector field_at(const Tissue *tissue, const float *field, int node) {
    int stride = tissue->flesh->stride;
    return vector(field[node], field[stride + node], field[2 * stride + node]);
}

static inline void field_set(const Tissue *tissue, float *field, int node, Vector value) {
    for (int axis = 0; axis < 3; axis++)
        field[axis * tissue->flesh->stride + node] = (float)value.at[axis];
}

static inline void field_add(const Tissue *tissue, float *field, int node, Vector value) {
    field_set(tissue, field, node, plus(field_at(tissue, field, node), value));
}

// Builds the preconditioner, once the elements are at rest.
void levels_build(const Tissue *tissue, const Lattice *lattice);

// Moves the probes and their tree.
void touches_follow(const Tissue *tissue);

bool touches_come_within(const Tissue *tissue, const Barriers *barriers, int barrier,
                         double margin);

// Lists the nodes that are within a margin of a barrier, and adds friction to the load.
void touches_find(const Tissue *tissue, const Barriers *barriers, double margin);

// Presses those that `change` would take into a barrier, and may free others. True if any differs.
bool touches_revise(const Tissue *tissue, bool frees);

// That the barriers' springs would hold after this share of `change`.
double touches_energy(const Tissue *tissue, double share);

// Finds the elements' rotations, adds elastic and control forces to `load`, and returns the energy.
WIDE_DECLARE(double, elements_pull, (const Tissue *tissue, const float *displacement));

// Adds a share of the stiffness matrix, as those rotations turn it, times a field.
WIDE_DECLARE(void, elements_resist,
             (const Tissue *tissue, const float *field, float share, float *product));

// The whole matrix of a stage, times a field.
WIDE_DECLARE(void, stage_multiply, (const Tissue *tissue, const float *field, float *product));

// Solves a stage, given `load` without the elements' forces. Sets the displacement and the
// velocity, and returns twice the kinetic energy. A repeat improves on the solve before.
WIDE_DECLARE(double, stage_solve, (const Tissue *tissue, bool is_repeat));

// Sets what the next stage starts from: this many times the way that the last one went.
WIDE_DECLARE(void, stage_look_ahead, (const Tissue *tissue, float ahead));
