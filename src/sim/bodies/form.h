// The solid shape of a body in its own frame, whose origin is its centre of mass. It holds no
// pointers, and is cut short after the members that its shape needs.
#pragma once

#include "base/shell.h"
#include "sim/bodies/settings.h"

enum { MAX_FACETS = 384, MAX_POINTS = 256, DISTANCE_NODES = 32 };

typedef struct {
    int corners[3];
    Vector normal;
} Facet;

typedef struct {
    Shape shape;
    double volume;
    Matrix inertia;      // for a density of 1
    Vector middle, half; // of the box around it
    double reach;        // of its farthest point

    // Boxes and meshes: a simple surface of the same volume and centre for the liquid to press on,
    // and the points with which it touches solids.
    int vertex_count, facet_count, point_count;
    Vector vertices[MAX_FACETS];
    Facet facets[MAX_FACETS];
    Vector points[MAX_POINTS];

    // Meshes: signed distances as [z][y][x], over the box around it and a margin.
    float distances[DISTANCE_NODES * DISTANCE_NODES * DISTANCE_NODES];
} Form;

typedef struct {
    double distance; // negative inside
    Vector normal;   // outward
} Clearance;

size_t form_bytes(Shape shape);

// Fills a zeroed form. `mesh` is NULL for other shapes. False if it is too intricate to simplify.
bool form_build(Form *form, const BodySettings *body, const Shell *mesh);

void form_resize_box(Form *form, Vector size);

// From the surface to a point.
Clearance form_clearance(const Form *form, Vector point);

// How far it reaches along a unit vector.
double form_extent(const Form *form, Vector direction);

// The radius of a ball of the same volume.
double form_radius(const Form *form);

// The shell must fit.
void skin_from_shell(Skin *skin, const Shell *shell);

// For form.c. The first sets the points and the distances.
void form_survey_mesh(Form *form, const Shell *mesh);
Clearance form_mesh_clearance(const Form *form, Vector point);
