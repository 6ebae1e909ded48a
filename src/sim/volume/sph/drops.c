// A drop's own surface cannot push it along or spin it, but errors in its curvature would. This
// finds the drops, and takes the net force and torque of surface tension from each.
//
// A chain is a column's particles up to a gap, and is known by its first. Chains that come near
// each other in neighbouring columns are of one drop.
#include "sim/volume/sph/step.h"

enum { LARGEST_DROP = 4000 }; // in particles; the errors of a larger one average out

// How surely one touch of a solid shows that the solid bears the force along its normal.
static const double BEARING = 10;

static int root_of(Chain *chains, int chain) {
    while (chains[chain].parent != chain)
        chain = chains[chain].parent = chains[chains[chain].parent].parent;
    return chain;
}

static void join(Chain *chains, int a, int b) {
    a = root_of(chains, a), b = root_of(chains, b);
    if (a == b) return;
    Chain *kept = &chains[a < b ? a : b], *other = &chains[a < b ? b : a];
    int next = kept->next;
    kept->next = other->next, other->next = next;
    kept->size += other->size;
    other->parent = kept->parent;
}

static void find_chains(const Step *step) {
    const float *x = step->now.at[0];
    for (int first = 0, end; first < step->count; first = end) {
        int last = step->columns[step->column_of[first] + 1].first;
        for (end = first + 1; end < last && x[end] - x[end - 1] < REACH;) end++;
        step->chains[first] = (Chain){end, first, first, end - first};
    }
}

static void join_columns(const Step *step, const Column *one, const Column *other) {
    const float *x = step->now.at[0];
    Chain *chains = step->chains;
    for (int a = one->first, from = other->first; a < one[1].first; a = chains[a].end) {
        while (from < other[1].first && x[chains[from].end - 1] + REACH < x[a])
            from = chains[from].end;
        for (int b = from; b < other[1].first && x[b] < x[chains[a].end - 1] + REACH;
             b = chains[b].end)
            join(chains, a, b);
    }
}

// The root comes last.
#define EACH_MEMBER(chains, root, i)                                                               \
    for (int chain = -1;                                                                           \
         chain != (root) && (chain = (chains)[chain < 0 ? (root) : chain].next, true);)            \
        for (int(i) = chain; (i) < (chains)[chain].end; (i)++)

static void balance(const Step *step, int root) {
    double size = step->chains[root].size, squares = 0;
    Vector centre = {0}, force = {0}, torque = {0};
    EACH_MEMBER(step->chains, root, i)
    centre = plus_scaled(centre, gather(step->now.at, i), 1 / size);
    // What a solid bears is kept, by making the drop heavy in that direction.
    Matrix mass = {0}, inertia = {0};
    EACH_MEMBER(step->chains, root, i) {
        Vector arm = minus(gather(step->now.at, i), centre), tug = gather(step->tug, i),
               push = gather(step->push, i);
        force = plus(force, tug);
        torque = plus(torque, cross(arm, tug));
        squares += dot(arm, arm) + 1.0 / 6;
        matrix_add_square(&inertia, arm, -1);
        if (dot(push, push) == 0) continue;
        matrix_add_square(&mass, push, BEARING * size);
        matrix_add_square(&inertia, cross(arm, push), BEARING * size);
    }
    for (int axis = 0; axis < 3; axis++) {
        mass.rows[axis].at[axis] += size;
        inertia.rows[axis].at[axis] += squares;
    }
    mass = symmetric_inverse(&mass), inertia = symmetric_inverse(&inertia);
    Vector linear = matrix_apply(&mass, force), angular = matrix_apply(&inertia, torque);
    EACH_MEMBER(step->chains, root, i) {
        Vector change = plus(linear, cross(angular, minus(gather(step->now.at, i), centre)));
        for (int axis = 0; axis < 3; axis++) step->drift[axis][i] -= (float)change.at[axis];
    }
}

void balance_drops(const Step *step) {
    static const int onward[4][2] = {{1, 0}, {-1, 1}, {0, 1}, {1, 1}};
    find_chains(step);
    for (int first = 0; first < step->count;) {
        int key = step->column_of[first];
        for (int i = 0; i < (step->is.slabs > 1 ? 4 : 1); i++)
            join_columns(step, &step->columns[key], column_beside(step, key, onward[i]));
        first = step->columns[key + 1].first;
    }
    for (int i = 0; i < step->count; i = step->chains[i].end)
        if (step->chains[i].parent == i && step->chains[i].size > 1 &&
            step->chains[i].size <= LARGEST_DROP)
            balance(step, i);
}
