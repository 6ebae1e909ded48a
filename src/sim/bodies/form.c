#include "sim/bodies/form.h"

#include "sim/bodies/simplify.h"

#include <stdlib.h>
#include <string.h>

size_t form_bytes(Shape shape) {
    if (shape == SHAPE_SPHERE) return offsetof(Form, vertices);
    return shape == SHAPE_BOX ? offsetof(Form, distances) : sizeof(Form);
}

static void build_sphere(Form *form, double radius) {
    form->half = vector(radius, radius, radius);
    form->reach = radius;
    form->volume = 4 * PI / 3 * cubed(radius);
    for (int axis = 0; axis < 3; axis++)
        form->inertia.rows[axis].at[axis] = 0.4 * form->volume * squared(radius);
}

// A corner's bits say on which side of each axis it lies.
static void add_box_side(Form *form, int axis, int side) {
    int first = side << axis, across = 1 << (axis + 2 - side) % 3,
        along = 1 << (axis + 1 + side) % 3;
    int opposite = first + across + along;
    form->facets[form->facet_count++] = (Facet){.corners = {first, first + across, opposite}};
    form->facets[form->facet_count++] = (Facet){.corners = {first, opposite, first + along}};
}

// Its first eight points are its corners.
static void build_box(Form *form, Vector size) {
    Vector half = form->half = scaled(size, 0.5);
    form->volume = size.x * size.y * size.z;
    for (int axis = 0; axis < 3; axis++) {
        double across = squared(size.at[(axis + 1) % 3]) + squared(size.at[(axis + 2) % 3]);
        form->inertia.rows[axis].at[axis] = form->volume * across / 12;
        for (int side = 0; side < 2; side++) add_box_side(form, axis, side);
    }
    for (int i = 0; i < 8; i++)
        form->points[form->point_count++] = form->vertices[form->vertex_count++] =
            each_times(half, vector(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1));
    for (int i = 0; i < 5 * 5 * 5; i++) {
        int x = i % 5 - 2, y = i / 5 % 5 - 2, z = i / 25 - 2;
        int sides = (x * x == 4) + (y * y == 4) + (z * z == 4);
        if (sides == 1 || sides == 2)
            form->points[form->point_count++] = each_times(half, scaled(vector(x, y, z), 0.5));
    }
    form->reach = magnitude(half);
}

static bool build_mesh(Form *form, const Shell *mesh) {
    MassProperties mass = shell_mass_properties(mesh);
    Vector low, high;
    shell_bounds(mesh, &low, &high);
    form->volume = mass.volume;
    form->inertia = mass.inertia;
    form->middle = between(low, high, 0.5);
    form->half = minus(high, form->middle);
    for (int i = 0; i < mesh->vertex_count; i++)
        form->reach = greater(form->reach, magnitude(mesh->vertices[i]));
    Shell *simple = shell_simplify(mesh, MAX_FACETS, MAX_FACETS);
    if (!simple) return false;
    form->vertex_count = simple->vertex_count;
    form->facet_count = simple->face_count;
    memcpy(form->vertices, simple->vertices, simple->vertex_count * sizeof(Vector));
    for (int i = 0; i < simple->face_count; i++)
        memcpy(form->facets[i].corners, &shell_faces(simple)[i], sizeof(Face));
    free(simple);
    form_survey_mesh(form, mesh);
    return true;
}

static void find_normals(Form *form) {
    for (int i = 0; i < form->facet_count; i++) {
        const int *corners = form->facets[i].corners;
        const Vector *at = form->vertices;
        form->facets[i].normal =
            direction_of(triangle_area(at[corners[0]], at[corners[1]], at[corners[2]]));
    }
}

void form_resize_box(Form *form, Vector size) {
    if (magnitude(plus_scaled(size, form->half, -2)) == 0) return;
    form->vertex_count = form->facet_count = form->point_count = 0;
    build_box(form, size);
    find_normals(form);
}

bool form_build(Form *form, const BodySettings *body, const Shell *mesh) {
    form->shape = body->shape;
    if (body->shape == SHAPE_SPHERE) build_sphere(form, body->radius);
    if (body->shape == SHAPE_BOX)
        build_box(form, vector_from(body->sizes.count ? body->sizes.rows[0] + 1 : body->size));
    if (body->shape == SHAPE_MESH && !build_mesh(form, mesh)) return false;
    find_normals(form);
    return true;
}

static Clearance box_clearance(Vector half, Vector point) {
    Vector beyond = minus(each_absolute(point), half);
    double farthest = largest_part(beyond);
    if (farthest > 0) {
        Vector away = minus(point, each_lesser(each_greater(point, scaled(half, -1)), half));
        return (Clearance){magnitude(away), direction_of(away)};
    }
    int axis = beyond.y == farthest ? 1 : beyond.x == farthest ? 0 : 2;
    Clearance inside = {.distance = farthest};
    inside.normal.at[axis] = point.at[axis] < 0 ? -1 : 1;
    return inside;
}

Clearance form_clearance(const Form *form, Vector point) {
    if (form->shape == SHAPE_SPHERE)
        return (Clearance){magnitude(point) - form->reach, direction_of(point)};
    if (form->shape == SHAPE_BOX) return box_clearance(form->half, point);
    return form_mesh_clearance(form, point);
}

double form_extent(const Form *form, Vector direction) {
    if (form->shape == SHAPE_SPHERE) return form->reach;
    if (form->shape == SHAPE_BOX) return dot(form->half, each_absolute(direction));
    double extent = 0;
    for (int i = 0; i < form->point_count; i++)
        extent = greater(extent, dot(form->points[i], direction));
    return extent;
}

// Newton's method, from above.
double form_radius(const Form *form) {
    double cube = form->volume / (4 * PI / 3), radius = form->reach;
    for (int i = 0; i < 40; i++) radius = (2 * radius + cube / squared(radius)) / 3;
    return radius;
}

void skin_from_shell(Skin *skin, const Shell *shell) {
    skin->vertex_count = shell->vertex_count;
    skin->face_count = shell->face_count;
    for (int i = 0; i < shell->vertex_count; i++)
        vector_to_floats(shell->vertices[i], skin->vertices[i]);
    for (int i = 0; i < 3 * shell->face_count; i++)
        skin->faces[i / 3][i % 3] = (uint16_t)shell_faces(shell)[i / 3].corners[i % 3];
}
