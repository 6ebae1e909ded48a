// A closed surface of triangles, as one block without pointers: this head, the vertices, then the
// faces. Seen from outside, a face's corners run anticlockwise. Release it with free().
#pragma once

#include "math/vector.h"

#include <stddef.h>
#include <stdint.h>

typedef struct {
    int32_t corners[3];
} Face;

typedef struct Shell {
    int32_t vertex_count, face_count;
    Vector vertices[];
} Shell;

// Of a uniform solid.
typedef struct {
    double volume;
    Vector center;
    Matrix inertia; // about the centre, for a density of 1
} MassProperties;

// Copies the arrays.
Shell *shell_create(const Vector *vertices, int vertex_count, const Face *faces, int face_count);

static inline const Face *shell_faces(const Shell *shell) {
    return (const Face *)(shell->vertices + shell->vertex_count);
}

static inline void shell_corners(const Shell *shell, int face, Vector corners[3]) {
    for (int i = 0; i < 3; i++) corners[i] = shell->vertices[shell_faces(shell)[face].corners[i]];
}

void shell_bounds(const Shell *shell, Vector *low, Vector *high);

// If the volume is 0, the rest is not finite.
MassProperties shell_mass_properties(const Shell *shell);

// Scales it so that its longest side is `length`, and moves its centre of mass to the origin.
void shell_fit(Shell *shell, double length);
