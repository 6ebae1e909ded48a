// Draws containers and faucets, by tracing each pixel's ray through them.
//
// Clear liquid refracts the picture behind it, so they are drawn twice: what lies behind the liquid
// before it, and what lies in front after it.
#pragma once

#include "render/projection.h"
#include "render/setup.h"

typedef struct Containers Containers;

// `setup` must outlive them.
Containers *containers_create(const Setup *setup, const Look *look, const Snapshot *first,
                              Error *error);
void containers_destroy(Containers *containers);

void containers_update(Containers *containers, const Snapshot *snapshot);

// These draw with the view, the bodies, the lights and any liquid bound, and add to `drawn`.

// On the floor, or on a full pool.
void containers_shade(Containers *containers, const ViewBlock *view, const Target *target,
                      Damage *drawn);

// Between free_liquid_draw_deep, which has returned `liquid`, and free_liquid_draw_loose.
void containers_draw_behind(Containers *containers, const ViewBlock *view, const Target *target,
                            Rect liquid, Damage *drawn);

// After free_liquid_draw_loose.
void containers_draw_before(Containers *containers, const ViewBlock *view, const Target *target,
                            Rect liquid, Damage *drawn);

// For a setup that is for truth, into a target with a depth test.
void containers_draw_truth(Containers *containers, const ViewBlock *view, const Target *target);
