#include "sim/soft/hide.h"

#include "base/memory.h"
#include "sim/bodies/simplify.h"

#include <stdlib.h>
#include <string.h>

// Along a sphere's quarter circle, and along the longest side of anything else.
enum { ROUND_SEGMENTS = 12, SEGMENTS = 16 };

typedef struct {
    int vertex_count, face_count;
    Vector vertices[2 * MAX_SKIN_FACES];
    Face faces[4 * MAX_SKIN_FACES];
} Draft;

int hide_most_vertices(const BodySettings *body) {
    return body->shape == SHAPE_MESH ? MAX_SKIN_VERTICES : 6 * SEGMENTS * SEGMENTS + 2;
}

static void add_face(Draft *draft, int a, int b, int c) {
    draft->faces[draft->face_count++] = (Face){{a, b, c}};
}

// `vertices` has the vertex at each site of the grid.
static void add_side(Draft *draft, const int counts[3], const int *vertices, int axis, int side) {
    int across = (axis + 2 - side) % 3, along = (axis + 1 + side) % 3;
    for (int i = 0; i < (counts[across] - 1) * (counts[along] - 1); i++) {
        int column = i % (counts[across] - 1), row = i / (counts[across] - 1), ring[4];
        for (int corner = 0; corner < 4; corner++) {
            Site site;
            site.at[axis] = side * (counts[axis] - 1);
            site.at[across] = column + (corner == 1 || corner == 2);
            site.at[along] = row + corner / 2;
            ring[corner] = vertices[site_index(counts, site)];
        }
        // Diagonals point to the side's middle, which makes them the shorter ones on a sphere.
        int first = (column < counts[across] / 2) != (row < counts[along] / 2);
        add_face(draft, ring[first], ring[first + 1], ring[first + 2]);
        add_face(draft, ring[first], ring[first + 2], ring[(first + 3) % 4]);
    }
}

static void draft_box(Draft *draft, Vector size, int segments) {
    int counts[3], vertices[(SEGMENTS + 1) * (SEGMENTS + 1) * (SEGMENTS + 1)] = {0};
    for (int axis = 0; axis < 3; axis++)
        counts[axis] = 1 + (int)greater(segments * size.at[axis] / largest_part(size) + 0.5, 4);
    for (int i = 0; i < site_count(counts); i++) {
        Site site = site_at(counts, i);
        Vector share;
        for (int axis = 0; axis < 3; axis++)
            share.at[axis] = site.at[axis] / (counts[axis] - 1.0) - 0.5;
        vertices[i] = draft->vertex_count;
        if (largest_part(each_absolute(share)) == 0.5)
            draft->vertices[draft->vertex_count++] = each_times(share, size);
    }
    for (int side = 0; side < 6; side++) add_side(draft, counts, vertices, side / 2, side % 2);
}

// The middles of edges, in a list for each edge's lower vertex.
typedef struct {
    int firsts[MAX_SKIN_VERTICES]; // 0 ends a list
    int nexts[2 * MAX_SKIN_FACES], far_ends[2 * MAX_SKIN_FACES];
} Middles;

static int middle_of(Draft *draft, Middles *middles, int a, int b) {
    int low = a < b ? a : b, high = a + b - low, middle = middles->firsts[low];
    while (middle && middles->far_ends[middle] != high) middle = middles->nexts[middle];
    if (middle) return middle;
    middle = draft->vertex_count++;
    draft->vertices[middle] = between(draft->vertices[low], draft->vertices[high], 0.5);
    middles->far_ends[middle] = high;
    middles->nexts[middle] = middles->firsts[low];
    return middles->firsts[low] = middle;
}

// Halves each of the shell's own edges that is too long, the longest first.
static void split_face(Draft *draft, Middles *middles, const Shell *shell, Face whole,
                       double longest) {
    Face parts[4] = {whole};
    for (int count = 1; count > 0;) {
        Face face = parts[--count];
        int edge = -1;
        double most = longest;
        for (int i = 0; i < 3; i++) {
            int a = face.corners[i], b = face.corners[(i + 1) % 3];
            if (a >= shell->vertex_count || b >= shell->vertex_count) continue;
            double length = magnitude(minus(shell->vertices[a], shell->vertices[b]));
            if (length > most) most = length, edge = i;
        }
        if (edge < 0) {
            draft->faces[draft->face_count++] = face;
            continue;
        }
        int middle = middle_of(draft, middles, face.corners[edge], face.corners[(edge + 1) % 3]);
        for (int end = 0; end < 2; end++) {
            parts[count] = face;
            parts[count++].corners[(edge + end) % 3] = middle;
        }
    }
}

// Takes the shell. It stops short if there is no room for more.
static Shell *refine(Shell *shell, Draft *draft, double longest) {
    for (;;) {
        Middles *middles = memory_alloc(1, sizeof *middles);
        draft->face_count = 0;
        draft->vertex_count = shell->vertex_count;
        memcpy(draft->vertices, shell->vertices, shell->vertex_count * sizeof(Vector));
        for (int i = 0; i < shell->face_count; i++)
            split_face(draft, middles, shell, shell_faces(shell)[i], longest);
        free(middles);
        if (draft->face_count == shell->face_count || draft->face_count > MAX_SKIN_FACES ||
            draft->vertex_count > MAX_SKIN_VERTICES)
            return shell;
        free(shell);
        shell = shell_create(draft->vertices, draft->vertex_count, draft->faces, draft->face_count);
    }
}

Shell *hide_create(const BodySettings *body, const Shell *mesh) {
    Draft *draft = memory_alloc(1, sizeof *draft);
    if (body->shape == SHAPE_BOX) draft_box(draft, vector_from(body->size), SEGMENTS);
    if (body->shape == SHAPE_SPHERE)
        draft_box(draft, scaled(vector(2, 2, 2), body->radius), ROUND_SEGMENTS);
    // The body's form was made simpler still, so this cannot fail.
    Shell *shell =
        body->shape == SHAPE_MESH
            ? refine(shell_simplify(mesh, MAX_SKIN_VERTICES / 2, MAX_SKIN_FACES / 2), draft,
                     2 * body->length / SEGMENTS)
            : shell_create(draft->vertices, draft->vertex_count, draft->faces, draft->face_count);
    free(draft);
    return shell;
}

// The quadratic B-spline.
static double spline(double offset) {
    double distance = fabs(offset);
    return distance < 0.5 ? 0.75 - squared(distance) : squared(1.5 - distance) / 2;
}

// Moving least squares: the splines' weights, tilted until they give the vertex's own place.
Stitch hide_stitch(const Lattice *lattice, Vector vertex) {
    Vector at = lattice_coordinates(lattice, vertex), mean = {0};
    Stitch stitch = {0};
    double weights[STITCH_NODES], total = 0;
    for (int i = 0; i < STITCH_NODES; i++) {
        Site site = site_at((int[]){3, 3, 3}, i);
        double weight = 1;
        for (int axis = 0; axis < 3; axis++) {
            double within = clamped(at.at[axis], 0, lattice->sides[axis]);
            site.at[axis] += (int)(within + 0.5) - 1;
            weight *= spline(within - site.at[axis]);
        }
        int node = lattice_node(lattice, site);
        if (node < 0) continue;
        stitch.nodes[stitch.count] = node;
        total += weights[stitch.count++] = weight;
        mean = plus_scaled(mean, lattice->places[node], weight);
    }
    mean = scaled(mean, 1 / total);
    Matrix spread = {0};
    for (int i = 0; i < stitch.count; i++)
        matrix_add_square(&spread, minus(lattice->places[stitch.nodes[i]], mean), weights[i]);
    Matrix inverse = symmetric_inverse(&spread);
    Vector tilt = matrix_apply(&inverse, minus(lattice_bend(lattice->form, vertex), mean));
    for (int i = 0; i < stitch.count; i++)
        stitch.weights[i] =
            (float)(weights[i] *
                    (1 / total + dot(tilt, minus(lattice->places[stitch.nodes[i]], mean))));
    return stitch;
}
