// A figure is a blend of tapered rods, mirrored in z. Its surface is a net with a vertex in each
// cell of a grid that it passes through.
#include "scene/figures.h"

#include "base/memory.h"

#include <stdlib.h>

enum { CELLS = 44, NODES = CELLS + 1, MOST_RODS = 14, MOST_VERTICES = 8192 };

static const double SIDE = 1.3, BLEND = 0.03;
static const double LEAF_PRESSING = 0.2; // it is built plump, and keeps this share of its thickness

// Each end is x, y, z and a radius. A rod without a second end is a ball.
typedef struct {
    double from[4], to[4];
} Rod;

// clang-format off
static const Rod figures[][MOST_RODS] = {
    [FIGURE_BEETLE] = {
        {{-.2, 0, .05, .23}, {-.05, 0, .05, .22}}, {{.2, 0, 0, .15}}, {{.29, .08, .08, .055}},
        {{.3, 0, .08, .045}, {.42, 0, .16, .04}}, {{.42, 0, .16, .04}, {.53, 0, .07, .034}},
        {{.08, -.03, .15, .045}, {.2, -.03, .39, .038}}, {{-.1, -.03, .2, .045}, {-.1, -.03, .44, .038}},
        {{-.25, -.03, .15, .045}, {-.42, -.03, .37, .038}}},
    [FIGURE_ANT] = {
        {{-.4, 0, 0, .13}, {-.3, 0, 0, .17}}, {{-.1, 0, 0, .08}, {.06, 0, 0, .1}}, {{.26, 0, 0, .14}},
        {{.32, .08, .08, .055}}, {{.35, 0, .05, .038}, {.52, 0, .2, .034}},
        {{.05, 0, .05, .04}, {.13, 0, .27, .036}}, {{.13, 0, .27, .036}, {.25, -.03, .37, .034}},
        {{.01, 0, .05, .04}, {-.02, -.03, .42, .034}},
        {{-.03, 0, .04, .04}, {-.17, 0, .28, .036}}, {{-.17, 0, .28, .036}, {-.36, -.03, .37, .034}}},
    [FIGURE_SPIDER] = {
        {{-.2, 0, 0, .21}}, {{.1, 0, 0, .15}}, {{.19, .09, .06, .055}},
        {{.16, 0, .08, .04}, {.33, 0, .19, .038}}, {{.33, 0, .19, .038}, {.48, -.03, .14, .034}},
        {{.1, 0, .1, .04}, {.19, 0, .35, .038}}, {{.19, 0, .35, .038}, {.33, -.03, .44, .034}},
        {{.04, 0, .1, .04}, {0, 0, .37, .038}}, {{0, 0, .37, .038}, {-.12, -.03, .49, .034}},
        {{-.08, 0, .14, .04}, {-.27, 0, .33, .038}}, {{-.27, 0, .33, .038}, {-.46, -.03, .32, .034}}},
    [FIGURE_MOTH] = {
        {{-.33, .04, 0, .06}, {.1, .04, 0, .11}}, {{.25, .04, 0, .1}}, {{.3, .09, .06, .05}},
        {{.3, .04, .03, .036}, {.5, .04, .13, .036}},
        {{.05, -.04, .08, .06}, {.17, -.04, .35, .18}}, {{-.05, -.04, .06, .06}, {-.25, -.04, .24, .14}}},
    [FIGURE_GRUB] = {
        {{-.45, 0, 0, .1}}, {{-.28, 0, 0, .14}}, {{-.08, 0, 0, .16}}, {{.12, 0, 0, .16}}, {{.33, 0, 0, .17}},
        {{.42, .1, .08, .06}}, {{-.28, -.03, .1, .045}, {-.33, -.03, .23, .04}},
        {{-.08, -.03, .1, .045}, {-.11, -.03, .27, .04}}, {{.12, -.03, .1, .045}, {.11, -.03, .27, .04}}},
    [FIGURE_SHIP] = {
        {{0, 0, 0, .33}}, {{.1, .2, 0, .17}}, {{.2, 0, 0, .19}, {.48, 0, 0, .05}},
        {{0, 0, .2, .1}, {-.2, 0, .38, .07}}, {{.02, 0, .41, .06}, {-.38, 0, .41, .1}},
        {{-.25, 0, 0, .1}, {-.4, 0, 0, .12}}},
    [FIGURE_LEAF] = {
        {{-.55, 0, 0, .034}, {-.2, 0, 0, .036}}, {{-.12, 0, 0, .14}, {.2, 0, 0, .13}}, {{.2, 0, 0, .13}, {.52, 0, 0, .035}},
        {{-.12, 0, .04, .14}, {.08, 0, .23, .12}}, {{.08, 0, .23, .12}, {.27, 0, .41, .035}},
        {{-.15, 0, .1, .13}, {-.21, 0, .4, .035}}},
};
// clang-format on

static double rod_distance(const Rod *rod, Vector point) {
    Vector offset = minus(point, vector_from(rod->from));
    if (rod->to[3] == 0) return magnitude(offset) - rod->from[3];
    Vector along = minus(vector_from(rod->to), vector_from(rod->from));
    double share = clamped(dot(offset, along) / dot(along, along), 0, 1);
    return magnitude(plus_scaled(offset, along, -share)) - rod->from[3] -
           share * (rod->to[3] - rod->from[3]);
}

static double distance_to(const Rod *rods, Vector point) {
    double nearest = SIDE;
    point.z = fabs(point.z);
    for (const Rod *rod = rods; rod < rods + MOST_RODS && rod->from[3] > 0; rod++) {
        double own = rod_distance(rod, point), overlap = greater(BLEND - fabs(own - nearest), 0);
        nearest = lesser(own, nearest) - squared(overlap) / (4 * BLEND);
    }
    return nearest;
}

static const int strides[3] = {1, NODES, NODES *NODES};

static int place_along(int node, int axis) {
    return (axis == 0 ? node : axis == 1 ? node / NODES : node / (NODES * NODES)) % NODES;
}

static Vector node_position(int node) {
    Vector position;
    for (int axis = 0; axis < 3; axis++)
        position.at[axis] = SIDE * ((double)place_along(node, axis) / CELLS - 0.5);
    return position;
}

// The net while it is made. A cell goes by the node at its lowest corner.
typedef struct {
    double distances[NODES * NODES * NODES];
    int numbers[NODES * NODES * NODES]; // of each cell's vertex, counted from 1
    Vector vertices[MOST_VERTICES];     // the sums of their crossings
    int crossings[MOST_VERTICES];
    Face faces[2 * MOST_VERTICES];
    int vertex_count, face_count;
} Net;

// The four cells around an edge that the surface crosses make two faces.
static void cross_edge(Net *net, int node, int axis) {
    double here = net->distances[node], there = net->distances[node + strides[axis]];
    if ((here < 0) == (there < 0)) return;
    Vector crossing =
        between(node_position(node), node_position(node + strides[axis]), here / (here - there));
    int across = strides[(axis + 1 + (here >= 0)) % 3],
        along = strides[(axis + 1 + (here < 0)) % 3];
    int cells[4] = {node - across - along, node - along, node, node - across}, corners[4];
    for (int i = 0; i < 4; i++) {
        if (!net->numbers[cells[i]]) net->numbers[cells[i]] = ++net->vertex_count;
        int vertex = corners[i] = net->numbers[cells[i]] - 1;
        net->vertices[vertex] = plus(net->vertices[vertex], crossing);
        net->crossings[vertex]++;
    }
    net->faces[net->face_count++] = (Face){{corners[0], corners[1], corners[2]}};
    net->faces[net->face_count++] = (Face){{corners[0], corners[2], corners[3]}};
}

static Vector onto_surface(const Rod *rods, Vector point) {
    Vector slope;
    for (int axis = 0; axis < 3; axis++) {
        Vector step = {0};
        step.at[axis] = BLEND / 4;
        slope.at[axis] =
            distance_to(rods, plus(point, step)) - distance_to(rods, minus(point, step));
    }
    return plus_scaled(point, direction_of(slope), -distance_to(rods, point));
}

// The most that a distance changes from one node to the next: a cell, and a quarter for tapers.
static const double STEEPEST = 0.037;

// Far from the surface only the sign counts, so a bound that follows from the nodes before will do.
static double measure(const Net *net, const Rod *rods, int node) {
    int mirror = node + (CELLS - 2 * place_along(node, 2)) * strides[2];
    if (mirror < node && fabs(net->distances[mirror]) > STEEPEST) return net->distances[mirror];
    double least = 0;
    for (int axis = 0; axis < 3 && node >= strides[axis]; axis++)
        if (place_along(node, axis))
            least = greater(least, net->distances[node - strides[axis]] - STEEPEST);
    return least > STEEPEST ? least : distance_to(rods, node_position(node));
}

Shell *figure_build(Figure figure) {
    const Rod *rods = figures[figure];
    Net *net = memory_alloc(1, sizeof *net);
    for (int node = 0; node < COUNT_OF(net->distances); node++)
        net->distances[node] = measure(net, rods, node);
    for (int node = 0; node < COUNT_OF(net->distances); node++)
        for (int axis = 0; axis < 3 && fabs(net->distances[node]) <= STEEPEST; axis++)
            if (place_along(node, axis) < CELLS) cross_edge(net, node, axis);
    for (int i = 0; i < net->vertex_count; i++)
        net->vertices[i] = onto_surface(rods, scaled(net->vertices[i], 1.0 / net->crossings[i]));
    for (int i = 0; figure == FIGURE_LEAF && i < net->vertex_count; i++)
        net->vertices[i].y *= LEAF_PRESSING;
    Shell *shell = shell_create(net->vertices, net->vertex_count, net->faces, net->face_count);
    free(net);
    return shell;
}
