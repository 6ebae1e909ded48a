#include "render/ground.h"

#include "base/memory.h"

#include <stdlib.h>
#include <sys/param.h>

enum { MOST_FACES = 64 }; // along a side; normals come from the texture, which has every cell

Ground *ground_create(const Snapshot *snapshot) {
    const float *bed = snapshot_bed(snapshot);
    if (!bed && !snapshot->starts_bare) return NULL;
    Ground *ground = memory_alloc(1, sizeof *ground);
    const double *size = snapshot->pool.size;
    ground->field = snapshot->field_count ? snapshot->fields[0]
                                          : (HeightField){.cells = {16, 16},
                                                          .size = {(float)size[0], (float)size[1]}};
    int count = ground->field.cells[0] * ground->field.cells[1];
    ground->heights = memory_alloc(count, sizeof(float));
    ground->top = -INFINITY;
    for (int i = 0; i < count; i++) {
        ground->heights[i] = bed ? bed[i] : (float)-snapshot->pool.depth;
        ground->top = MAX(ground->top, ground->heights[i]);
    }
    ground->surface = surface_create(&ground->field, 1, NULL);
    surface_update(ground->surface, ground->heights, 0);
    return ground;
}

void ground_destroy(Ground *ground) {
    if (!ground) return;
    surface_destroy(ground->surface);
    free(ground->heights);
    free(ground);
}

// A corner of the lattice, at the height that the texture gives.
static vec3s point_at(const Ground *ground, const int faces[2], int column, int row) {
    const HeightField *field = &ground->field;
    float shares[2] = {(float)column / (float)faces[0], (float)row / (float)faces[1]}, parts[2];
    int cells[2];
    for (int axis = 0; axis < 2; axis++) {
        float count = (float)field->cells[axis];
        float place = glm_clamp(shares[axis] * count - 0.5f, 0, count - 1);
        cells[axis] = MIN((int)place, field->cells[axis] - 2);
        parts[axis] = place - (float)cells[axis];
    }
    const float *near = ground->heights + cells[1] * field->cells[0] + cells[0],
                *far = near + field->cells[0];
    float y = glm_lerp(glm_lerp(near[0], near[1], parts[0]), glm_lerp(far[0], far[1], parts[0]),
                       parts[1]);
    return (vec3s){{(shares[0] - 0.5f) * field->size[0], y, (shares[1] - 0.5f) * field->size[1]}};
}

static void add_side(MeshBuilder *builder, vec3s from, vec3s to, float floor_y) {
    mesh_add_edge(builder, from, to, GLMS_YUP);
    if (MIN(from.y, to.y) > floor_y)
        mesh_add_face(builder,
                      (vec3s[]){to, from, {{from.x, floor_y, from.z}}, {{to.x, floor_y, to.z}}}, 4);
}

void ground_add_solid(MeshBuilder *builder, const Ground *ground, float floor_y) {
    const int *cells = ground->field.cells;
    const int faces[2] = {MIN(cells[0], MOST_FACES), MIN(cells[1], MOST_FACES)};
    const vec3s up[] = {GLMS_YUP, GLMS_YUP, GLMS_YUP};
    for (int z = 0; z < faces[1]; z++)
        for (int x = 0; x < faces[0]; x++) {
            vec3s a = point_at(ground, faces, x, z), b = point_at(ground, faces, x, z + 1),
                  c = point_at(ground, faces, x + 1, z + 1), d = point_at(ground, faces, x + 1, z);
            mesh_add_triangle(builder, (vec3s[]){a, b, c}, up);
            mesh_add_triangle(builder, (vec3s[]){a, c, d}, up);
            if (x == 0) add_side(builder, a, b, floor_y);
            if (z == faces[1] - 1) add_side(builder, b, c, floor_y);
            if (x == faces[0] - 1) add_side(builder, c, d, floor_y);
            if (z == 0) add_side(builder, d, a, floor_y);
        }
}
