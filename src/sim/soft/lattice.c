#include "sim/soft/lattice.h"

#include "base/memory.h"

#include <stdlib.h>

// One layer of cells could not bend.
enum { LEAST_LAYERS = 2, MESH_NODES_A_CELL = 3, MOST_SITES_A_CELL = 64 };

// Lighter cells would be too limp to carry the skin.
static const double LEAST_FILL = 0.1;
// Of a sphere's core, which leaves its outer cells about as thick at the corners as at the sides.
static const double CORE_SCALE = 0.75;

static double wanted_cells(const BodySettings *body) {
    return (double)body->softness.tetrahedra / CELL_TETRAHEDRA;
}

// Into about so many cells, as nearly cubes as can be.
static void divide(Vector size, double cells, int sides[3]) {
    for (int axis = 0; axis < 3; axis++) sides[axis] = LEAST_LAYERS;
    for (double side = largest_part(size) / LEAST_LAYERS; site_count(sides) < cells; side /= 1.01) {
        int finer[3];
        for (int axis = 0; axis < 3; axis++)
            finer[axis] = (int)greater(size.at[axis] / side + 0.5, LEAST_LAYERS);
        if (site_count(finer) - cells > cells - site_count(sides)) return;
        for (int axis = 0; axis < 3; axis++) sides[axis] = finer[axis];
    }
}

static void divide_whole(const BodySettings *body, int sides[3]) {
    divide(body->shape == SHAPE_BOX ? vector_from(body->size) : vector(1, 1, 1), wanted_cells(body),
           sides);
}

LatticeRoom lattice_room(const BodySettings *body) {
    if (body->shape == SHAPE_MESH) {
        int cells = (int)(1.1 * wanted_cells(body)) + 1;
        return (LatticeRoom){MESH_NODES_A_CELL * cells + 27, cells};
    }
    int sides[3];
    divide_whole(body, sides);
    return (LatticeRoom){(sides[0] + 1) * (sides[1] + 1) * (sides[2] + 1), site_count(sides)};
}

Vector lattice_cell_size(const Lattice *lattice) {
    const int *sides = lattice->sides;
    return each_over(scaled(lattice->form->half, 2), vector(sides[0], sides[1], sides[2]));
}

static Vector point_at(const Lattice *lattice, Site site, Vector within) {
    Vector cells = plus(vector(site.at[0], site.at[1], site.at[2]), within);
    return plus(minus(lattice->form->middle, lattice->form->half),
                each_times(cells, lattice_cell_size(lattice)));
}

Vector lattice_coordinates(const Lattice *lattice, Vector point) {
    return each_over(minus(point, minus(lattice->form->middle, lattice->form->half)),
                     lattice_cell_size(lattice));
}

// Each layer of the box becomes a shell, from a cube at the core to the sphere itself.
Vector lattice_bend(const Form *form, Vector point) {
    double layer = largest_part(each_absolute(point));
    if (form->shape != SHAPE_SPHERE || layer == 0) return point;
    Vector squares = scaled(each_times(point, point), 1 / squared(layer)), round = point;
    for (int axis = 0; axis < 3; axis++) {
        double a = squares.at[(axis + 1) % 3], b = squares.at[(axis + 2) % 3];
        round.at[axis] *= sqrt(1 - (a + b) / 2 + a * b / 3);
    }
    return between(round, scaled(point, CORE_SCALE), 1 - layer / form->reach);
}

static int *node_slot(const Lattice *lattice, Site site) {
    const int *sides = lattice->sides;
    return &lattice->nodes[site_index((int[]){sides[0] + 1, sides[1] + 1, sides[2] + 1}, site)];
}

int lattice_node(const Lattice *lattice, Site site) {
    for (int axis = 0; axis < 3; axis++)
        if (site.at[axis] < 0 || site.at[axis] > lattice->sides[axis]) return -1;
    return *node_slot(lattice, site);
}

static double fill_of(const Lattice *lattice, Site cell) {
    Vector size = lattice_cell_size(lattice);
    double middle =
        form_clearance(lattice->form, point_at(lattice, cell, vector(0.5, 0.5, 0.5))).distance;
    if (fabs(middle) > magnitude(size) / 2) return middle < 0;
    double fill = 0;
    for (int i = 0; i < CELL_CORNERS; i++) {
        Vector within = vector(i & 1 ? 0.75 : 0.25, i & 2 ? 0.75 : 0.25, i & 4 ? 0.75 : 0.25);
        Clearance near = form_clearance(lattice->form, point_at(lattice, cell, within));
        fill += clamped(0.5 - 2 * near.distance / magnitude(each_times(near.normal, size)), 0, 1);
    }
    return fill / CELL_CORNERS < LEAST_FILL ? 0 : fill / CELL_CORNERS;
}

// Marks all that a cell reaches through shared sides.
static void flood(const int sides[3], const double *fills, int from, bool *reached, int *queue) {
    int count = 0;
    reached[queue[count++] = from] = true;
    while (count > 0) {
        Site cell = site_at(sides, queue[--count]);
        for (int way = 0; way < 6; way++) {
            Site next = cell;
            int at = next.at[way / 2] += way % 2 ? 1 : -1, index = site_index(sides, next);
            if (at >= 0 && at < sides[way / 2] && fills[index] > 0 && !reached[index])
                reached[queue[count++] = index] = true;
        }
    }
}

// Ties loose parts to the rest with unseen cells, or they would drift off.
static void connect(const int sides[3], double *fills) {
    int count = site_count(sides), root = 0;
    bool *reached = memory_alloc(count, sizeof *reached);
    int *queue = memory_alloc(count, sizeof *queue);
    for (int i = 0; i < count; i++)
        if (fills[i] > fills[root]) root = i;
    flood(sides, fills, root, reached, queue);
    Site goal = site_at(sides, root);
    for (int i = 0; i < count; i++) {
        if (fills[i] == 0 || reached[i]) continue;
        for (Site cell = site_at(sides, i); !reached[site_index(sides, cell)];) {
            fills[site_index(sides, cell)] = 1;
            int far = 0;
            for (int axis = 1; axis < 3; axis++)
                if (abs(goal.at[axis] - cell.at[axis]) > abs(goal.at[far] - cell.at[far]))
                    far = axis;
            cell.at[far] += goal.at[far] > cell.at[far] ? 1 : -1;
        }
        flood(sides, fills, i, reached, queue);
    }
    free(reached);
    free(queue);
}

static void cage(const Lattice *lattice, const Shell *skin, double *fills) {
    const int *sides = lattice->sides;
    for (int i = 0; i < site_count(sides); i++) fills[i] = fill_of(lattice, site_at(sides, i));
    for (int i = 0; i < skin->vertex_count; i++) {
        Vector at = lattice_coordinates(lattice, skin->vertices[i]);
        Site cell;
        for (int axis = 0; axis < 3; axis++)
            cell.at[axis] = (int)clamped(at.at[axis], 0, sides[axis] - 1);
        fills[site_index(sides, cell)] = greater(fills[site_index(sides, cell)], LEAST_FILL);
    }
    connect(sides, fills);
}

static int node_for(Lattice *lattice, Site site) {
    int *node = node_slot(lattice, site);
    if (*node >= 0) return *node;
    lattice->sites[lattice->node_count] = site;
    lattice->places[lattice->node_count] =
        lattice_bend(lattice->form, point_at(lattice, site, (Vector){0}));
    return *node = lattice->node_count++;
}

static void populate(Lattice *lattice, const double *fills) {
    const int *sides = lattice->sides;
    int sites = (sides[0] + 1) * (sides[1] + 1) * (sides[2] + 1);
    lattice->nodes = memory_alloc(sites, sizeof *lattice->nodes);
    lattice->sites = memory_alloc(sites, sizeof *lattice->sites);
    lattice->places = memory_alloc(sites, sizeof *lattice->places);
    lattice->cells = memory_alloc(site_count(sides), sizeof *lattice->cells);
    for (int i = 0; i < sites; i++) lattice->nodes[i] = -1;
    for (int i = 0; i < site_count(sides); i++) {
        if (fills[i] == 0) continue;
        Cell *cell = &lattice->cells[lattice->cell_count++];
        cell->fill = fills[i];
        for (int corner = 0; corner < CELL_CORNERS; corner++) {
            Site site = site_at(sides, i);
            for (int axis = 0; axis < 3; axis++)
                site.at[axis] += (corner >> axis & 1) != (site.at[axis] < sides[axis] / 2);
            cell->corners[corner] = node_for(lattice, site);
        }
    }
}

Lattice lattice_create(const BodySettings *body, const Form *form, const Shell *skin) {
    LatticeRoom room = lattice_room(body);
    double sparseness = 8 * form->half.x * form->half.y * form->half.z / form->volume;
    // A cage is made coarser until it fits.
    for (double cells = wanted_cells(body) * lesser(sparseness, MOST_SITES_A_CELL);;) {
        Lattice lattice = {.form = form};
        if (body->shape == SHAPE_MESH)
            divide(form->half, cells, lattice.sides);
        else
            divide_whole(body, lattice.sides);
        double *fills = memory_alloc(site_count(lattice.sides), sizeof *fills);
        for (int i = 0; i < site_count(lattice.sides); i++) fills[i] = 1;
        if (body->shape == SHAPE_MESH) cage(&lattice, skin, fills);
        populate(&lattice, fills);
        free(fills);
        if (lattice.cell_count <= room.cells && lattice.node_count <= room.nodes) return lattice;
        cells *= lesser((double)room.cells / lattice.cell_count, 0.95);
        lattice_destroy(&lattice);
    }
}

void lattice_destroy(Lattice *lattice) {
    free(lattice->nodes);
    free(lattice->sites);
    free(lattice->places);
    free(lattice->cells);
}
