// The inside of a soft body: co-rotational linear finite elements on tetrahedra.
//
// It lives in its body's own frame. Unless it is pinned, it neither moves nor turns there on
// average, so the body's momentum stays with the body and only the deformation is solved here.
// It is one zeroed, aligned block without pointers.
#pragma once

#include "sim/bodies/form.h"

typedef struct Flesh Flesh;

// Solid things nearby.
typedef struct {
    int count;
    Clearance (*clearance)(const void *context, int index, Vector place);
    const void *context;
    const Vector *grips; // the friction of each, as a force
} Barriers;

// All that acts on it at one instant.
typedef struct {
    Barriers barriers;
    Vector acceleration;    // gravity, less the frame's own
    Vector spin, spin_rate; // of the frame
    Matrix target;          // the strain that the control forces strive for; 1 without any
    struct {
        double density; // 0 if it is dry
        Vector gravity, flow;
        double depth; // of the origin; below 0 above the surface
    } liquid;
    bool is_steady, is_at_rest; // the loads are those of the stage before; and so are the barriers
} Influences;

size_t flesh_bytes(const BodySettings *body);
int flesh_most_nodes(const BodySettings *body);

// False if its pin holds no node. `mesh` is NULL for other shapes.
bool flesh_build(Flesh *flesh, const BodySettings *body, const Form *form, const Shell *mesh,
                 int steps_per_second);

// Each step has two stages, which count from 0 at time 0. This is when one ends.
double flesh_stage_end(int64_t stage, int steps_per_second);

// Stages come in order, though any may follow flesh_relax.
void flesh_advance(Flesh *flesh, int64_t stage, const Influences *influences);

// Puts it at rest, with a uniform strain.
void flesh_relax(Flesh *flesh, const Matrix *strain);

// No part of it is farther from the origin.
double flesh_reach(const Flesh *flesh);

// Fills in what stays: the counts and the faces.
void flesh_dress(Flesh *flesh, Skin *skin);

// Moves the skin's vertices, and gives the places of its nodes.
void flesh_show(Flesh *flesh, const Barriers *barriers, Skin *skin, float (*nodes)[3]);
