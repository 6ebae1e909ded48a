#include "base/shell.h"

#include "base/memory.h"

#include <string.h>

static size_t shell_bytes(const Shell *shell) {
    size_t bytes = shell->vertex_count * sizeof(Vector) + shell->face_count * sizeof(Face);
    return memory_round_up(sizeof *shell + bytes);
}

Shell *shell_create(const Vector *vertices, int vertex_count, const Face *faces, int face_count) {
    Shell *shell = memory_alloc(1, shell_bytes(&(Shell){vertex_count, face_count}));
    shell->vertex_count = vertex_count;
    shell->face_count = face_count;
    memcpy(shell->vertices, vertices, vertex_count * sizeof *vertices);
    memcpy(shell->vertices + vertex_count, faces, face_count * sizeof *faces);
    return shell;
}

void shell_bounds(const Shell *shell, Vector *low, Vector *high) {
    *low = *high = shell->vertices[0];
    for (int i = 1; i < shell->vertex_count; i++) {
        *low = each_lesser(*low, shell->vertices[i]);
        *high = each_greater(*high, shell->vertices[i]);
    }
}

// Sums the signed tetrahedra between each face and one vertex.
MassProperties shell_mass_properties(const Shell *shell) {
    Vector apex = shell->vertices[0], moment = {0};
    Matrix spread = {0};
    double volume = 0;
    for (int face = 0; face < shell->face_count; face++) {
        Vector corners[3];
        shell_corners(shell, face, corners);
        for (int i = 0; i < 3; i++) corners[i] = minus(corners[i], apex);
        double share = dot(corners[0], cross(corners[1], corners[2])) / 6;
        Vector sum = plus(plus(corners[0], corners[1]), corners[2]);
        volume += share;
        moment = plus_scaled(moment, sum, share / 4);
        matrix_add_square(&spread, sum, share / 20);
        for (int i = 0; i < 3; i++) matrix_add_square(&spread, corners[i], share / 20);
    }
    Vector center = scaled(moment, 1 / volume);
    matrix_add_square(&spread, center, -volume);
    return (MassProperties){volume, plus(apex, center), inertia_from_spread(&spread)};
}

void shell_fit(Shell *shell, double length) {
    Vector low, high, center = shell_mass_properties(shell).center;
    shell_bounds(shell, &low, &high);
    double scale = length / largest_part(minus(high, low));
    for (int i = 0; i < shell->vertex_count; i++)
        shell->vertices[i] = scaled(minus(shell->vertices[i], center), scale);
}
