// A soft body's drawn surface, and how it follows the nodes.
#pragma once

#include "sim/soft/lattice.h"

enum { STITCH_NODES = 27 };

// A vertex moves by this blend of the displacements of the nodes around it. The blend follows any
// uniform strain exactly, and leaves no crease between tetrahedra.
typedef struct {
    int32_t count, nodes[STITCH_NODES];
    float weights[STITCH_NODES];
} Stitch;

// No hide of this body has more.
int hide_most_vertices(const BodySettings *body);

// With triangles small enough to bend, before lattice_bend. `mesh` is NULL for other shapes.
Shell *hide_create(const BodySettings *body, const Shell *mesh);

Stitch hide_stitch(const Lattice *lattice, Vector vertex);
