// Lays a Flesh out, and fills in all that stays the same.
#include "sim/block.h"
#include "sim/soft/tissue.h"

#include <stdlib.h>

// Control forces must win against inertia within a step. A stylised body is made so stiff that its
// slowest wobble turns through about this many radians in one.
static const double CONTROL_RADIANS = 12, STIFFEST_RADIANS = 20;
static const double STRIDE = 0.4; // the share of its reach that a node may coast in a step

static void *take(Tissue *tissue, size_t count, size_t size) {
    size_t offset = block_reserve(&tissue->bytes, count, size);
    return tissue->flesh ? block_at(tissue->flesh, offset) : NULL;
}

Tissue tissue_lay_out(Flesh *flesh, Counts room) {
    Tissue tissue = {.flesh = flesh, .bytes = sizeof *flesh};
    size_t row = padded(room.nodes), levels = padded(most_level_nodes(room));
    float **fields[] = {&tissue.rest,     &tissue.areas,    &tissue.levers,   &tissue.displacement,
                        &tissue.velocity, &tissue.coasting, &tissue.drift,    &tissue.change,
                        &tissue.outer,    &tissue.load,     &tissue.residual, &tissue.direction,
                        &tissue.product};
    for (int i = 0; i < COUNT_OF(fields); i++) *fields[i] = take(&tissue, 3 * row, sizeof(float));
    tissue.masses = take(&tissue, row, sizeof(float));
    tissue.looseness = take(&tissue, row, sizeof(float));
    tissue.diagonal = take(&tissue, row, sizeof(float));
    tissue.batches = take(&tissue, padded(room.cells) / BATCH, sizeof(Batch));
    tissue.links = take(&tissue, CELL_CORNERS * levels, sizeof(Link));
    tissue.compliances = take(&tissue, levels, sizeof(float[4]));
    tissue.sums = take(&tissue, levels, sizeof(float[4]));
    tissue.coarsest = take(&tissue, COARSEST_ROW, sizeof(float[COARSEST_ROW]));
    tissue.probes = take(&tissue, row, sizeof(Probe));
    tissue.spheres = take(&tissue, 2 * row, sizeof(TreeSphere));
    tissue.touches = take(&tissue, TOUCHES_A_NODE * row, sizeof(Touch));
    tissue.skin = take(&tissue, 1, sizeof(Skin));
    tissue.stitches = take(&tissue, room.vertices, sizeof(Stitch));
    return tissue;
}

static Counts room_for(const BodySettings *body) {
    LatticeRoom room = lattice_room(body);
    return (Counts){room.nodes, room.cells, hide_most_vertices(body)};
}

size_t flesh_bytes(const BodySettings *body) {
    return tissue_lay_out(NULL, room_for(body)).bytes;
}

int flesh_most_nodes(const BodySettings *body) {
    return lattice_room(body).nodes;
}

// Returns the volume that is solid.
static double add_tetrahedron(const Tissue *tissue, const Lattice *lattice, int index, int which) {
    const Cell *cell = &lattice->cells[index];
    const int *path = tetrahedron_paths[which];
    int nodes[4] = {cell->corners[0], cell->corners[path[0]], cell->corners[path[1]],
                    cell->corners[7]};
    Matrix edges;
    for (int i = 0; i < 3; i++)
        edges.rows[i] = minus(lattice->places[nodes[i + 1]], lattice->places[nodes[i]]);
    Matrix gradients = matrix_dual(&edges);
    double volume = cell->fill * fabs(matrix_determinant(&edges)) / 6;
    for (int i = 0; i < 3; i++) {
        for (int axis = 0; axis < 3; axis++)
            tissue->batches[index / BATCH].rest_gradients[which][i][axis][index % BATCH] =
                (float)gradients.rows[i].at[axis];
        // Inside the body these cancel, which leaves each node its part of the surface.
        field_add(tissue, tissue->areas, nodes[i + 1], scaled(gradients.rows[i], volume));
        field_add(tissue, tissue->areas, nodes[i], scaled(gradients.rows[i], -volume));
    }
    return volume;
}

static void add_cell(const Tissue *tissue, const Lattice *lattice, int index, double density) {
    Batch *batch = &tissue->batches[index / BATCH];
    int lane = index % BATCH;
    double volumes[CELL_TETRAHEDRA], total = 0;
    for (int i = 0; i < CELL_TETRAHEDRA; i++)
        total += volumes[i] = add_tetrahedron(tissue, lattice, index, i);
    for (int i = 0; i < CELL_TETRAHEDRA; i++) batch->shares[i][lane] = (float)(volumes[i] / total);
    batch->volumes[lane] = (float)total;
    for (int i = 0; i < CELL_CORNERS; i++) {
        batch->corners[i][lane] = lattice->cells[index].corners[i];
        tissue->masses[batch->corners[i][lane]] += (float)(density * total / CELL_CORNERS);
    }
}

static bool is_held(const Softness *softness, Vector place, double slack) {
    Vector below = minus(vector_from(softness->pin.min), place),
           above = minus(place, vector_from(softness->pin.max));
    return softness->pinned && largest_part(each_greater(below, above)) < slack;
}

// Returns how many are pinned.
static int add_nodes(const Tissue *tissue, const Lattice *lattice, const Softness *softness) {
    Flesh *flesh = tissue->flesh;
    double slack = 1e-6 * flesh->radius, outermost = -INFINITY;
    int held = 0;
    for (int i = 0; i < lattice->node_count; i++) {
        Vector place = lattice->places[i];
        field_set(tissue, tissue->rest, i, place);
        tissue->looseness[i] = is_held(softness, place, slack) ? 0 : 1;
        held += tissue->looseness[i] == 0;
        flesh->mass += tissue->masses[i];
        flesh->center = plus_scaled(flesh->center, place, tissue->masses[i]);
        outermost = greater(outermost, form_clearance(lattice->form, place).distance);
    }
    flesh->center = scaled(flesh->center, 1 / flesh->mass);
    // A mesh's distances are rough.
    double deepest =
        lesser(outermost, 0) - (lattice->form->shape == SHAPE_MESH ? flesh->spacing / 4 : slack);
    for (int i = 0; i < lattice->node_count; i++) {
        Vector place = lattice->places[i];
        matrix_add_square(&flesh->spread, minus(place, flesh->center), tissue->masses[i]);
        Clearance near = form_clearance(lattice->form, place);
        Vector offset = scaled(near.normal, -near.distance);
        if (near.distance > deepest)
            tissue->probes[flesh->probe_count++] = (Probe){i, offset, plus(place, offset)};
    }
    sphere_tree_build(tissue->spheres, tissue->probes, flesh->probe_count);
    return held;
}

static void add_hide(const Tissue *tissue, const Lattice *lattice, Shell *hide) {
    for (int i = 0; i < hide->vertex_count; i++) {
        tissue->stitches[i] = hide_stitch(lattice, hide->vertices[i]);
        hide->vertices[i] = lattice_bend(lattice->form, hide->vertices[i]);
    }
    skin_from_shell(tissue->skin, hide);
    tissue->skin->node_count = lattice->node_count;
}

static void set_material(Flesh *flesh, const BodySettings *body, const Form *form,
                         int steps_per_second) {
    const Softness *softness = &body->softness;
    double young = softness->young, poisson = softness->poisson;
    double seconds = flesh->stage_seconds = flesh_stage_end(0, steps_per_second);
    // Past this, a free body has the same shape at any stiffness, and only rounding would grow.
    double slenderness = form->reach / least_part(form->half);
    if (!softness->pinned)
        young = lesser(young, body->density * squared(STIFFEST_RADIANS * slenderness *
                                                      steps_per_second * form->reach));
    if (body->cartoon)
        young = greater(young, body->density *
                                   squared(CONTROL_RADIANS * steps_per_second * form->reach / 1.5));
    flesh->shear = (float)(young / (2 * (1 + poisson)));
    flesh->lame = (float)(young * poisson / ((1 + poisson) * (1 - 2 * poisson)));
    // What outruns the step, or a free body's own sound, could only tear it apart.
    double fastest = STRIDE * form->reach * steps_per_second;
    flesh->fastest =
        (float)(softness->pinned ? fastest : lesser(fastest, sqrt(young / body->density)));
    flesh->inertia = (1 + softness->damping * seconds) / squared(seconds);
    // Viscosity damps a wobble as fine as the body is thin as much again, and ripples far more.
    flesh->viscosity = (float)(softness->damping * body->density * squared(least_part(form->half)) /
                               young / seconds);
    // The second term is what rounding leaves of a strain.
    flesh->least_energy =
        form->volume * (body->density * flesh->inertia * squared(1e-7 * flesh->radius) +
                        (flesh->shear + flesh->lame) * (body->cartoon ? 1e-7 : 1e-13));
}

// The cells' means leave 1/n^2 out of the stiffness of a beam of n layers. The tetrahedra's
// differences from them add share^2 (BENDING + SHEARING aspect^2) times as much; these two were
// measured on beams of two layers. This share makes them cancel, in the direction that bends most.
static float own_share_of(const Lattice *lattice) {
    static const double BENDING = 2.8, SHEARING = 1.13;
    static const double LEAST = 0.15; // below which a cell would crumple
    Vector cell = lattice_cell_size(lattice), half = lattice->form->half;
    int along = 0, across = 0;
    for (int axis = 1; axis < 3; axis++) {
        if (half.at[axis] > half.at[along]) along = axis;
        if (half.at[axis] < half.at[across]) across = axis;
    }
    double aspect = cell.at[along] / cell.at[across];
    return (float)greater(1 / sqrt(BENDING + SHEARING * squared(aspect)), LEAST);
}

bool flesh_build(Flesh *flesh, const BodySettings *body, const Form *form, const Shell *mesh,
                 int steps_per_second) {
    Shell *hide = hide_create(body, mesh);
    Lattice lattice = lattice_create(body, form, hide);
    *flesh = (Flesh){.room = room_for(body),
                     .counts = {lattice.node_count, lattice.cell_count, hide->vertex_count},
                     .stride = padded(lattice.node_count),
                     .is_pinned = body->softness.pinned,
                     .own_share = own_share_of(&lattice),
                     .density = body->density,
                     .length = form->reach,
                     .radius = form_radius(form),
                     .spacing = largest_part(lattice_cell_size(&lattice))};
    set_material(flesh, body, form, steps_per_second);
    Tissue tissue = tissue_of(flesh);
    for (int i = 0; i < lattice.cell_count; i++) add_cell(&tissue, &lattice, i, body->density);
    int held = add_nodes(&tissue, &lattice, &body->softness);
    add_hide(&tissue, &lattice, hide);
    Matrix unit = unit_matrix();
    flesh_relax(flesh, &unit);
    WIDE_CALL(elements_pull)(&tissue, tissue.displacement);
    levels_build(&tissue, &lattice);
    lattice_destroy(&lattice);
    free(hide);
    return held > 0 || !flesh->is_pinned;
}
