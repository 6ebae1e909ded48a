#include "media/mesh_repair.h"

#include "base/keyed.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

static const double WELD_STEPS = 1 << 20;   // along the longest side
static const double MOST_HOLES = 0.1;       // of the surface's area
static const double LEAST_THICKNESS = 1e-4; // of the longest side

typedef struct {
    Vector *vertices;
    Face *faces;
    int vertex_count, face_count;
    double length;
} Work;

// For finding equal things by sorting.
static int run_end(const Keyed *sorted, int start, int count) {
    int end = start + 1;
    while (end < count && sorted[end].key == sorted[start].key) end++;
    return end;
}

static int *sets_create(int count) {
    int *parents = memory_alloc(count, sizeof *parents);
    for (int i = 0; i < count; i++) parents[i] = i;
    return parents;
}

static int set_of(int *parents, int item) {
    while (parents[item] != item) item = parents[item] = parents[parents[item]];
    return item;
}

static void sets_join(int *parents, int a, int b) {
    int root = set_of(parents, a);
    parents[set_of(parents, b)] = root;
}

static Vector area_of(const Work *work, Face face) {
    const Vector *at = work->vertices;
    return triangle_area(at[face.corners[0]], at[face.corners[1]], at[face.corners[2]]);
}

static double surface_area(const Work *work, int first_face) {
    double area = 0;
    for (int i = first_face; i < work->face_count; i++)
        area += magnitude(area_of(work, work->faces[i]));
    return area;
}

static void flip(Face *face) {
    *face = (Face){{face->corners[0], face->corners[2], face->corners[1]}};
}

static void weld(Work *work, const Vector *corners, Vector low) {
    int count = 3 * work->face_count;
    Keyed *sorted = memory_alloc(count, sizeof *sorted);
    for (int i = 0; i < count; i++) {
        sorted[i].index = i;
        for (int axis = 0; axis < 3; axis++) {
            double steps = (corners[i].at[axis] - low.at[axis]) / work->length * WELD_STEPS;
            sorted[i].key = sorted[i].key << 21 | (uint64_t)floor(steps + 0.5);
        }
    }
    keyed_sort(sorted, count);
    for (int i = 0; i < count; i++) {
        int corner = sorted[i].index;
        if (i == 0 || sorted[i].key != sorted[i - 1].key)
            work->vertices[work->vertex_count++] = corners[corner];
        work->faces[corner / 3].corners[corner % 3] = work->vertex_count - 1;
    }
    free(sorted);
}

// Sorts the faces too, so that their order in the file changes nothing.
static void drop_spare_faces(Work *work) {
    Keyed *sorted = memory_alloc(work->face_count, sizeof *sorted);
    int count = 0;
    for (int i = 0; i < work->face_count; i++) {
        const int32_t *at = work->faces[i].corners;
        if (at[0] == at[1] || at[1] == at[2] || at[2] == at[0]) continue;
        int first = at[0] < at[1] && at[0] < at[2] ? 0 : at[1] < at[2] ? 1 : 2;
        for (int j = 0; j < 3; j++)
            sorted[count].key = sorted[count].key << 21 | at[(first + j) % 3];
        count++;
    }
    keyed_sort(sorted, count);
    work->face_count = 0;
    for (int i = 0; i < count; i = run_end(sorted, i, count), work->face_count++)
        for (int j = 0; j < 3; j++)
            work->faces[work->face_count].corners[j] =
                (int32_t)(sorted[i].key >> 21 * (2 - j) & 0x1fffff);
    free(sorted);
}

// An edge is 3 x its face + the corner at which it starts.
static int edge_end(const Work *work, int edge, int end) {
    return work->faces[edge / 3].corners[(edge + end) % 3];
}

static bool edge_rises(const Work *work, int edge) {
    return edge_end(work, edge, 0) < edge_end(work, edge, 1);
}

static Keyed *sort_edges(const Work *work) {
    Keyed *edges = memory_alloc(3 * (size_t)work->face_count, sizeof *edges);
    for (int i = 0; i < 3 * work->face_count; i++) {
        bool rises = edge_rises(work, i);
        edges[i] = (Keyed){(uint64_t)edge_end(work, i, !rises) << 32 | edge_end(work, i, rises), i};
    }
    keyed_sort(edges, 3 * (size_t)work->face_count);
    return edges;
}

// Each face stands twice in the sets, as it is and flipped. The way that more faces have wins.
static void orient_alike(Work *work) {
    int count = 3 * work->face_count, *sets = sets_create(2 * work->face_count);
    Keyed *edges = sort_edges(work);
    for (int i = 0; i < count; i = run_end(edges, i, count)) {
        if (run_end(edges, i, count) != i + 2) continue;
        int a = edges[i].index, b = edges[i + 1].index;
        bool differ = edge_rises(work, a) == edge_rises(work, b);
        for (int way = 0; way < 2; way++)
            sets_join(sets, a / 3 * 2 + way, b / 3 * 2 + (way ^ differ));
    }
    int *votes = memory_alloc(2 * (size_t)work->face_count, sizeof *votes);
    for (int i = 0; i < work->face_count; i++) votes[set_of(sets, 2 * i)]++;
    for (int i = 0; i < work->face_count; i++) {
        int kept = set_of(sets, 2 * i), flipped = set_of(sets, 2 * i + 1);
        if (votes[flipped] > votes[kept] || (votes[flipped] == votes[kept] && flipped < kept))
            flip(&work->faces[i]);
    }
    free(votes);
    free(edges);
    free(sets);
}

// Adds a face, still without its third corner, against each edge that lacks a partner.
static void line_holes(Work *work) {
    int count = 3 * work->face_count;
    Keyed *edges = sort_edges(work);
    for (int i = 0; i < count; i = run_end(edges, i, count)) {
        int excess = 0, ends[2] = {(int)(edges[i].key >> 32), (int)(uint32_t)edges[i].key};
        for (int j = run_end(edges, i, count) - 1; j >= i; j--)
            excess += edge_rises(work, edges[j].index) ? 1 : -1;
        for (int j = 0; j < abs(excess); j++)
            work->faces[work->face_count++] = (Face){{ends[excess > 0], ends[excess < 0]}};
    }
    free(edges);
}

// With a fan from the middle of each. Returns the fans' share of the area that there was.
static double close_holes(Work *work) {
    int first = work->face_count, *sets = sets_create(work->vertex_count);
    int *middles = memory_alloc(work->vertex_count, sizeof *middles);
    int *sides = memory_alloc(work->vertex_count, sizeof *sides);
    double area = surface_area(work, 0);
    line_holes(work);
    Face *end = work->faces + work->face_count;
    for (Face *face = work->faces + first; face < end; face++)
        sets_join(sets, face->corners[0], face->corners[1]);
    for (Face *face = work->faces + first; face < end; face++) {
        int hole = set_of(sets, face->corners[0]);
        if (!sides[hole]++) middles[hole] = work->vertex_count++;
        Vector *middle = &work->vertices[face->corners[2] = middles[hole]];
        *middle = between(*middle, work->vertices[face->corners[0]], 1.0 / sides[hole]);
    }
    free(sides);
    free(middles);
    free(sets);
    return surface_area(work, first) / area;
}

typedef struct {
    double volume;
    Vector low, high;
    bool begun;
} Part;

static bool is_cavity_in(const Part *part, const Part *whole) {
    return part->volume * whole->volume < 0 && largest_part(minus(whole->low, part->low)) < 0 &&
           largest_part(minus(part->high, whole->high)) < 0;
}

// Returns the volume.
static double turn_outward(Work *work) {
    int *sets = sets_create(work->vertex_count), count = work->face_count;
    for (int i = 0; i < 3 * count; i++) sets_join(sets, edge_end(work, i, 0), edge_end(work, i, 1));
    Part *parts = memory_alloc(work->vertex_count, sizeof *parts), *largest = parts;
    for (int i = 0; i < 3 * count; i++) {
        int root = set_of(sets, edge_end(work, i, 0));
        Vector corner = work->vertices[edge_end(work, i, 0)];
        Part *part = &parts[root];
        if (!part->begun) *part = (Part){0, corner, corner, true};
        part->low = each_lesser(part->low, corner);
        part->high = each_greater(part->high, corner);
        part->volume +=
            dot(minus(corner, work->vertices[root]), area_of(work, work->faces[i / 3])) / 9;
    }
    double volume = 0;
    for (Part *part = parts; part < parts + work->vertex_count; part++)
        if (fabs(part->volume) > fabs(largest->volume)) largest = part;
    for (Part *part = parts; part < parts + work->vertex_count; part++)
        if (!is_cavity_in(part, largest)) volume += fabs(part->volume);
    work->face_count = 0;
    for (int i = 0; i < count; i++) {
        const Part *part = &parts[set_of(sets, work->faces[i].corners[0])];
        if (part->volume < 0) flip(&work->faces[i]);
        if (!is_cavity_in(part, largest)) work->faces[work->face_count++] = work->faces[i];
    }
    free(parts);
    free(sets);
    return volume;
}

static void drop_spare_vertices(Work *work) {
    int *places = memory_alloc(work->vertex_count, sizeof *places), count = 0;
    for (int i = 0; i < 3 * work->face_count; i++) places[edge_end(work, i, 0)] = 1;
    for (int i = 0; i < work->vertex_count; i++)
        if (places[i]) work->vertices[places[i] = count++] = work->vertices[i];
    for (int i = 0; i < 3 * work->face_count; i++)
        work->faces[i / 3].corners[i % 3] = places[edge_end(work, i, 0)];
    work->vertex_count = count;
    free(places);
}

static bool mend(Work *work, const Vector *corners, Error *error) {
    Vector low = corners[0], high = corners[0];
    for (int i = 0; i < 3 * work->face_count; i++) {
        if (!isfinite(dot(corners[i], corners[i])))
            return error_set(error, "has a vertex that is not a finite number");
        low = each_lesser(low, corners[i]);
        high = each_greater(high, corners[i]);
    }
    work->length = largest_part(minus(high, low));
    if (work->length > 0) {
        weld(work, corners, low);
        drop_spare_faces(work);
    }
    double area = work->length > 0 ? surface_area(work, 0) : 0;
    if (area == 0) return error_set(error, "has no face with any area");
    orient_alike(work);
    double holes = close_holes(work);
    if (holes > MOST_HOLES)
        return error_set(error,
                         "is open: its holes are %.0f%% as large as its surface, and only up to "
                         "%.0f%% are filled; close it, or give its sheets a thickness",
                         ceil(100 * holes - 1e-6), 100 * MOST_HOLES);
    if (2 * turn_outward(work) / area < LEAST_THICKNESS * work->length)
        return error_set(error, "encloses no volume: it is flat, or every face is there twice; "
                                "export it as a solid with one-sided faces");
    drop_spare_faces(work);
    drop_spare_vertices(work);
    return true;
}

Shell *mesh_repair(const Vector *corners, int triangle_count, Error *error) {
    // At worst each triangle stands alone, and is closed by three more around a new vertex.
    Work work = {memory_alloc(4 * (size_t)triangle_count, sizeof(Vector)),
                 memory_alloc(4 * (size_t)triangle_count, sizeof(Face)),
                 .face_count = triangle_count};
    Shell *shell = mend(&work, corners, error)
                       ? shell_create(work.vertices, work.vertex_count, work.faces, work.face_count)
                       : NULL;
    free(work.vertices);
    free(work.faces);
    return shell;
}
