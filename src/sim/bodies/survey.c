// What a mesh needs for collisions: a grid of signed distances, and points spread over its surface.
#include "sim/bodies/form.h"

#include "base/memory.h"

#include <stdlib.h>

enum { NODES = DISTANCE_NODES, NODE_COUNT = NODES * NODES * NODES };

// Of the grid to the box around the mesh. It is not round, so that no node lies on a flat side.
static const double SPAN = 1.1371;

typedef struct {
    double square; // of the distance to `nearest`
    Vector nearest;
    int face;        // 1 + the one that holds `nearest`, or 0
    int crossings;   // into the solid less out of it, since the node before along x
    int tried[2][3]; // the face last offered by each neighbour
} Node;

typedef struct {
    const Shell *mesh;
    Vector origin, cell;
    Node *nodes;
} Survey;

static Vector grid_origin(const Form *form) {
    return plus_scaled(form->middle, form->half, -SPAN);
}

static Vector grid_cell(const Form *form) {
    return scaled(form->half, 2 * SPAN / (NODES - 1));
}

static int node_index(int x, int y, int z) {
    return (z * NODES + y) * NODES + x;
}

static Vector node_place(const Survey *survey, int index) {
    int x = index % NODES, y = index / NODES % NODES, z = index / (NODES * NODES);
    return plus(survey->origin, each_times(survey->cell, vector(x, y, z)));
}

static Vector nearest_on_triangle(const Vector corners[3], Vector point) {
    Vector normal = direction_of(triangle_area(corners[0], corners[1], corners[2]));
    Vector nearest = plus_scaled(point, normal, dot(minus(corners[0], point), normal));
    double least = INFINITY;
    for (int i = 0; i < 3; i++) {
        Vector edge = minus(corners[(i + 1) % 3], corners[i]), offset = minus(point, corners[i]);
        if (dot(cross(edge, offset), normal) > 0) continue;
        Vector on_edge =
            plus_scaled(corners[i], edge, clamped(dot(offset, edge) / dot(edge, edge), 0, 1));
        double square = dot(minus(point, on_edge), minus(point, on_edge));
        if (square < least) least = square, nearest = on_edge;
    }
    return nearest;
}

static void offer(const Survey *survey, int index, int face) {
    Node *node = &survey->nodes[index];
    if (!face || face == node->face) return;
    Vector corners[3], place = node_place(survey, index);
    shell_corners(survey->mesh, face - 1, corners);
    Vector nearest = nearest_on_triangle(corners, place), away = minus(place, nearest);
    if (node->face && !(dot(away, away) < node->square)) return;
    node->square = dot(away, away);
    node->nearest = nearest;
    node->face = face;
}

// Which way an edge passes the x axis. An edge that meets it counts for one of its two faces.
static int side_of(Vector from, Vector to, double *area) {
    *area = from.y * to.z - from.z * to.y;
    double sign = *area != 0 ? *area : from.z != to.z ? from.z - to.z : to.y - from.y;
    return (sign > 0) - (sign < 0);
}

// `corners` are counted in cells.
static void add_crossing(const Survey *survey, const Vector corners[3], int y, int z) {
    Vector row = vector(0, y, z);
    double areas[3], x = 0;
    int sides = 0;
    for (int i = 0; i < 3; i++) {
        sides +=
            side_of(minus(corners[(i + 1) % 3], row), minus(corners[(i + 2) % 3], row), &areas[i]);
        x += areas[i] * corners[i].x;
    }
    if (abs(sides) != 3) return;
    int next = (int)clamped(ceil(x / (areas[0] + areas[1] + areas[2])), 0, NODES - 1);
    survey->nodes[node_index(next, y, z)].crossings -= sides / 3;
}

static void add_face(const Survey *survey, int face) {
    Vector corners[3];
    shell_corners(survey->mesh, face, corners);
    for (int i = 0; i < 3; i++)
        corners[i] = each_over(minus(corners[i], survey->origin), survey->cell);
    Vector low = each_lesser(each_lesser(corners[0], corners[1]), corners[2]);
    Vector high = each_greater(each_greater(corners[0], corners[1]), corners[2]);
    Vector normal = triangle_area(corners[0], corners[1], corners[2]);
    double band = fabs(normal.x) + fabs(normal.y) + fabs(normal.z);
    for (int z = (int)low.z; z <= (int)high.z + 1; z++)
        for (int y = (int)low.y; y <= (int)high.y + 1; y++) {
            add_crossing(survey, corners, y, z);
            for (int x = (int)low.x; x <= (int)high.x + 1; x++)
                if (fabs(dot(minus(vector(x, y, z), corners[0]), normal)) <= band)
                    offer(survey, node_index(x, y, z), face + 1);
        }
}

// A face that has lost at a node would lose again.
static void offer_once(const Survey *survey, int index, int face, int *slot) {
    const Node *node = &survey->nodes[index];
    for (int i = 0; i < 6; i++)
        if (node->tried[i / 3][i % 3] == face) return;
    offer(survey, index, *slot = face);
}

// Every node tries the faces that its neighbours found.
static void spread(const Survey *survey) {
    for (int sweep = 0; sweep < 4; sweep++) {
        int way = sweep % 2 ? -1 : 1;
        for (int i = way > 0 ? 0 : NODE_COUNT - 1; i >= 0 && i < NODE_COUNT; i += way)
            for (int axis = 0, stride = 1; axis < 3; axis++, stride *= NODES)
                if (i / stride % NODES != (way > 0 ? 0 : NODES - 1))
                    offer_once(survey, i, survey->nodes[i - way * stride].face,
                               &survey->nodes[i].tried[sweep % 2][axis]);
    }
}

static void add_point(Form *form, Vector point, double spacing) {
    for (int i = 0; i < form->point_count; i++)
        if (magnitude(each_over(minus(form->points[i], point), form->half)) < spacing) return;
    if (form->point_count < MAX_POINTS) form->points[form->point_count++] = point;
}

// First its outermost vertices, on which it rests, and then points all over it.
static void choose_points(Form *form, const Survey *survey) {
    const Shell *mesh = survey->mesh;
    for (int i = 0; i < 7 * 7 * 7; i++) {
        int x = i % 7 - 3, y = i / 7 % 7 - 3, z = i / 49 - 3;
        if (abs(x) < 3 && abs(y) < 3 && abs(z) < 3) continue;
        Vector direction = each_over(vector(x, y, z), form->half);
        int best = 0;
        for (int j = 1; j < mesh->vertex_count; j++)
            if (dot(mesh->vertices[j], direction) > dot(mesh->vertices[best], direction)) best = j;
        add_point(form, mesh->vertices[best], 0.05);
    }
    for (int round = 3; round >= 1; round--)
        for (int z = 0; z < NODES; z += 3)
            for (int y = 0; y < NODES; y += 3)
                for (int x = 0; x < NODES; x += 3)
                    add_point(form, survey->nodes[node_index(x, y, z)].nearest,
                              0.15 + 0.15 * round);
}

void form_survey_mesh(Form *form, const Shell *mesh) {
    Survey survey = {mesh, grid_origin(form), grid_cell(form),
                     memory_alloc(NODE_COUNT, sizeof(Node))};
    for (int face = 0; face < mesh->face_count; face++) add_face(&survey, face);
    spread(&survey);
    for (int i = 0, depth = 0; i < NODE_COUNT; i++) {
        depth = (i % NODES ? depth : 0) + survey.nodes[i].crossings;
        form->distances[i] = (float)((depth ? -1 : 1) * sqrt(survey.nodes[i].square));
    }
    choose_points(form, &survey);
    free(survey.nodes);
}

Clearance form_mesh_clearance(const Form *form, Vector point) {
    Vector origin = grid_origin(form), cell = grid_cell(form), share, slope = {0};
    Vector inside = each_greater(point, origin);
    inside = each_lesser(inside, plus_scaled(origin, cell, NODES - 1));
    Vector place = each_over(minus(inside, origin), cell);
    int first[3];
    for (int axis = 0; axis < 3; axis++) {
        first[axis] = (int)clamped(place.at[axis], 0, NODES - 2);
        share.at[axis] = place.at[axis] - first[axis];
    }
    double distance = 0;
    for (int i = 0; i < 8; i++) {
        int x = i & 1, y = i >> 1 & 1, z = i >> 2;
        double value = form->distances[node_index(first[0] + x, first[1] + y, first[2] + z)];
        Vector weight =
            vector(x ? share.x : 1 - share.x, y ? share.y : 1 - share.y, z ? share.z : 1 - share.z);
        distance += value * weight.x * weight.y * weight.z;
        slope =
            plus_scaled(slope,
                        vector((2 * x - 1) * weight.y * weight.z, (2 * y - 1) * weight.x * weight.z,
                               (2 * z - 1) * weight.x * weight.y),
                        value);
    }
    Clearance clearance = {distance, direction_of(each_over(slope, cell))};
    if (magnitude(minus(point, inside)) == 0) return clearance;
    Vector away = plus_scaled(minus(point, inside), clearance.normal, distance);
    return (Clearance){magnitude(away), direction_of(away)};
}
