// The cells of a soft body, each of which is cut into six tetrahedra. A box is filled exactly, a
// sphere is a box that is bent round, and a mesh is caged by the cells that it touches.
#pragma once

#include "sim/bodies/form.h"

enum { CELL_CORNERS = 8, CELL_TETRAHEDRA = 6 };

// Corner 0 is the nearest to the lattice's middle, so the cuts are as symmetric as the shape.
typedef struct {
    int corners[CELL_CORNERS];
    double fill; // the share of it that is solid
} Cell;

typedef struct {
    int at[3];
} Site;

typedef struct {
    const Form *form;
    int sides[3]; // in cells
    int *nodes;   // at each site, as [z][y][x]: its node, or -1
    Site *sites;  // of each node
    Vector *places;
    Cell *cells;
    int node_count, cell_count;
} Lattice;

typedef struct {
    int nodes, cells;
} LatticeRoom;

// Exact for a sphere or a box, and an upper limit for a mesh.
LatticeRoom lattice_room(const BodySettings *body);

// The form must outlive it. It holds all of the vertices of `skin`.
Lattice lattice_create(const BodySettings *body, const Form *form, const Shell *skin);
void lattice_destroy(Lattice *lattice);

Vector lattice_cell_size(const Lattice *lattice);

// A point of the box around the form, counted in cells from that box's low corner.
Vector lattice_coordinates(const Lattice *lattice, Vector point);

// Where a point of that box comes to lie: it moves only for a sphere.
Vector lattice_bend(const Form *form, Vector point);

// -1 if there is none.
int lattice_node(const Lattice *lattice, Site site);

// Of a row-major grid.
static inline int site_index(const int counts[3], Site site) {
    return (site.at[2] * counts[1] + site.at[1]) * counts[0] + site.at[0];
}

static inline Site site_at(const int counts[3], int index) {
    return (Site){
        {index % counts[0], index / counts[0] % counts[1], index / counts[0] / counts[1]}};
}

static inline int site_count(const int counts[3]) {
    return counts[0] * counts[1] * counts[2];
}
