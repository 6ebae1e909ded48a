// The preconditioner's levels. Each has every other node of the one before, and its matrix is the
// stage's own as those nodes see it. Only the coarsest needs more than the diagonal.
#include "base/memory.h"
#include "sim/soft/tissue.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

// Added to the coarsest diagonal, so that rounding cannot spoil a very stiff body's matrix.
static const double SAFETY = 1e-5, FREE_SAFETY = 2e-4;
// Where inertia rules, every level mends the same error, so the coarser ones count for less.
static const float MIDDLE_WEIGHT = 0.4f, COARSEST_WEIGHT = 0.6f;

// Adds a level above the last. `counts` are the sites along each axis, and become the new level's.
static void coarsen(const Tissue *tissue, Site *sites, int counts[3]) {
    Flesh *flesh = tissue->flesh;
    int first = flesh->level_starts[flesh->level_count - 1],
        end = flesh->level_starts[flesh->level_count], next = end;
    bool halves[3];
    for (int axis = 0; axis < 3; axis++) {
        halves[axis] = counts[axis] > 2;
        counts[axis] = counts[axis] / 2 + 1;
    }
    int *parents = memory_alloc(site_count(counts), sizeof *parents);
    for (int corner = 0; corner < CELL_CORNERS; corner++) {
        for (int child = first; child < end; child++) {
            Site site = sites[child];
            float weight = 1;
            for (int axis = 0; axis < 3; axis++) {
                int upper = corner >> axis & 1;
                weight *= halves[axis] && site.at[axis] % 2 ? 0.5f : (float)!upper;
                if (halves[axis]) site.at[axis] = site.at[axis] / 2 + upper;
            }
            if (weight == 0) continue;
            int *parent = &parents[site_index(counts, site)];
            assert(next < most_level_nodes(flesh->room));
            if (!*parent) sites[ *parent = next++] = site;
            tissue->links[flesh->link_count++] = (Link){child, *parent, weight};
        }
    }
    free(parents);
    assert(flesh->level_count < MOST_LEVELS);
    flesh->level_starts[++flesh->level_count] = next;
}

// Replaces displacements on any level, in `sums`, with the forces that they cause on every level.
static void respond(const Tissue *tissue) {
    const Flesh *flesh = tissue->flesh;
    float(*sums)[4] = tissue->sums;
    for (int i = flesh->link_count - 1; i >= 0; i--) {
        Link link = tissue->links[i];
        for (int axis = 0; axis < 3; axis++)
            sums[link.child][axis] += link.weight * sums[link.parent][axis];
    }
    for (int i = 0; i < flesh->counts.nodes; i++)
        field_set(tissue, tissue->change, i,
                  scaled(vector_from_floats(sums[i]), tissue->looseness[i]));
    WIDE_CALL(stage_multiply)(tissue, tissue->change, tissue->product);
    memset(sums, 0, flesh->level_starts[flesh->level_count] * sizeof *sums);
    for (int i = 0; i < flesh->counts.nodes; i++)
        vector_to_floats(scaled(field_at(tissue, tissue->product, i), tissue->looseness[i]),
                         sums[i]);
    for (int i = 0; i < flesh->link_count; i++) {
        Link link = tissue->links[i];
        for (int axis = 0; axis < 3; axis++)
            sums[link.parent][axis] += link.weight * sums[link.child][axis];
    }
}

// Nodes of one colour are `period` sites apart, too far to feel each other.
static int color_of(Site site, int period) {
    return site_index((int[]){period, period, period},
                      (Site){{site.at[0] % period, site.at[1] % period, site.at[2] % period}});
}

static void nudge(const Tissue *tissue, const Site *sites, int level, int period, int color,
                  int axis) {
    const Flesh *flesh = tissue->flesh;
    memset(tissue->sums, 0, flesh->level_starts[flesh->level_count] * sizeof *tissue->sums);
    for (int i = flesh->level_starts[level]; i < flesh->level_starts[level + 1]; i++)
        tissue->sums[i][axis] = (float)(color_of(sites[i], period) == color);
    respond(tissue);
}

static void find_diagonal(const Tissue *tissue, const Site *sites, int level) {
    const int32_t *starts = tissue->flesh->level_starts;
    for (int trial = 0; trial < 8 * 3; trial++) {
        int color = trial / 3, axis = trial % 3;
        nudge(tissue, sites, level, 2, color, axis);
        for (int i = starts[level]; i < starts[level + 1]; i++) {
            float stiffness = tissue->sums[i][axis];
            if (color_of(sites[i], 2) != color || !(stiffness > 0)) continue;
            tissue->compliances[i][axis] = (level ? MIDDLE_WEIGHT : 1) / stiffness;
            if (level == 0) tissue->diagonal[i] += stiffness / 3;
        }
    }
}

// In place, by Gauss and Jordan. A pinned node's row is empty, and stays so.
static void invert(double *matrix, int size) {
    for (int pivot = 0; pivot < size; pivot++) {
        double *row = matrix + pivot * size, scale = row[pivot] > 0 ? 1 / row[pivot] : 0;
        row[pivot] = 1;
        for (int j = 0; j < size; j++) row[j] *= scale;
        for (double *other = matrix; other < matrix + size * size; other += size) {
            double share = other[pivot];
            if (other == row || share == 0) continue;
            other[pivot] = 0;
            for (int j = 0; j < size; j++) other[j] -= share * row[j];
        }
    }
}

static bool are_neighbours(Site a, Site b) {
    return abs(a.at[0] - b.at[0]) <= 1 && abs(a.at[1] - b.at[1]) <= 1 &&
           abs(a.at[2] - b.at[2]) <= 1;
}

static void find_coarsest(const Tissue *tissue, const Site *sites) {
    int level = tissue->flesh->level_count - 1, first = tissue->flesh->level_starts[level];
    int size = 3 * (tissue->flesh->level_starts[level + 1] - first);
    double safety = tissue->flesh->is_pinned ? SAFETY : FREE_SAFETY;
    double *matrix = memory_alloc((size_t)size * size, sizeof *matrix);
    for (int trial = 0; trial < 27 * 3; trial++) {
        nudge(tissue, sites, level, 3, trial / 3, trial % 3);
        for (int i = trial % 3; i < size; i += 3)
            for (int j = 0; color_of(sites[first + i / 3], 3) == trial / 3 && j < size; j++) {
                if (!are_neighbours(sites[first + i / 3], sites[first + j / 3])) continue;
                double half = tissue->sums[first + j / 3][j % 3] * (i == j ? 1 + safety : 1) / 2;
                matrix[i * size + j] += half;
                matrix[j * size + i] += half;
            }
    }
    invert(matrix, size);
    for (int i = 0; i < size; i++) {
        tissue->compliances[first + i / 3][i % 3] = COARSEST_WEIGHT;
        for (int j = 0; j < size; j++)
            tissue->coarsest[(i + i / 3) * COARSEST_ROW + j + j / 3] = (float)matrix[i * size + j];
    }
    free(matrix);
}

void levels_build(const Tissue *tissue, const Lattice *lattice) {
    Flesh *flesh = tissue->flesh;
    Site *sites = memory_alloc(most_level_nodes(flesh->room), sizeof *sites);
    memcpy(sites, lattice->sites, lattice->node_count * sizeof *sites);
    int counts[3] = {lattice->sides[0] + 1, lattice->sides[1] + 1, lattice->sides[2] + 1};
    const int32_t *starts = flesh->level_starts;
    flesh->level_starts[flesh->level_count = 1] = lattice->node_count;
    while (starts[flesh->level_count] - starts[flesh->level_count - 1] > COARSEST_NODES)
        coarsen(tissue, sites, counts);
    for (int level = 0; level == 0 || level < flesh->level_count - 1; level++)
        find_diagonal(tissue, sites, level);
    find_coarsest(tissue, sites);
    free(sites);
}
