// The points with which a soft body touches things, in a tree of spheres that follows them.
#pragma once

#include "math/vector.h"

#include <stdint.h>

// A point of the surface, which moves with the node beside it.
typedef struct {
    int32_t node;
    Vector offset; // from the node, at rest
    Vector place;
} Probe;

// Its first child follows it, and its second follows the first one's descendants.
typedef struct {
    Vector center;
    double radius;
    int32_t first, count; // of its probes
    int32_t end;          // of its descendants
} TreeSphere;

// Reorders the probes. There must be room for twice as many spheres. The root comes first.
void sphere_tree_build(TreeSphere *spheres, Probe *probes, int count);

// After the probes have moved.
void sphere_tree_refit(TreeSphere *spheres, const Probe *probes);
