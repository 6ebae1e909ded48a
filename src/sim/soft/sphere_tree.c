#include "sim/soft/sphere_tree.h"

enum { PROBES_A_LEAF = 8 };

static void bound(const Probe *probes, int count, Vector *low, Vector *high) {
    *low = *high = probes->place;
    for (int i = 1; i < count; i++) {
        *low = each_lesser(*low, probes[i].place);
        *high = each_greater(*high, probes[i].place);
    }
}

// Across the middle of their longest side. Returns how many come first, which is some but not all.
static int partition(Probe *probes, int count) {
    Vector low, high;
    bound(probes, count, &low, &high);
    Vector size = minus(high, low);
    int axis = size.x == largest_part(size) ? 0 : size.y == largest_part(size) ? 1 : 2, lower = 0;
    for (int i = 0; i < count; i++) {
        Probe probe = probes[i];
        if (probe.place.at[axis] >= (low.at[axis] + high.at[axis]) / 2) continue;
        probes[i] = probes[lower];
        probes[lower++] = probe;
    }
    return lower ? lower : count / 2;
}

// NOLINTNEXTLINE(misc-no-recursion): each level halves a length
static int grow(TreeSphere *spheres, int index, Probe *probes, int first, int count) {
    int end = index + 1;
    if (count > PROBES_A_LEAF) {
        int lower = partition(probes + first, count);
        end = grow(spheres, end, probes, first, lower);
        end = grow(spheres, end, probes, first + lower, count - lower);
    }
    spheres[index] = (TreeSphere){.first = first, .count = count, .end = end};
    return end;
}

void sphere_tree_build(TreeSphere *spheres, Probe *probes, int count) {
    grow(spheres, 0, probes, 0, count);
    sphere_tree_refit(spheres, probes);
}

void sphere_tree_refit(TreeSphere *spheres, const Probe *probes) {
    for (int i = spheres->end - 1; i >= 0; i--) {
        TreeSphere *sphere = &spheres[i];
        if (sphere->end == i + 1) {
            Vector low, high;
            bound(probes + sphere->first, sphere->count, &low, &high);
            sphere->center = between(low, high, 0.5);
            sphere->radius = magnitude(minus(high, low)) / 2;
            continue;
        }
        const TreeSphere *a = sphere + 1, *b = &spheres[a->end];
        double apart = magnitude(minus(b->center, a->center));
        sphere->radius =
            greater((apart + a->radius + b->radius) / 2, greater(a->radius, b->radius));
        double share = apart > 0 ? lesser((sphere->radius - a->radius) / apart, 1) : 0;
        sphere->center = between(a->center, b->center, share);
    }
}
