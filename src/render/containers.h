// Draws containers and faucets, by tracing each pixel's ray through them.
//
// Clear liquid refracts the picture behind it, so what is opaque is drawn before that liquid, and
// again after it where it stands in front. Glass is drawn last.
#pragma once

#include "render/projection.h"
#include "render/setup.h"

typedef struct Containers Containers;

// `setup` must outlive them.
Containers *containers_create(const Setup *setup, const Look *look, const Snapshot *first,
                              Error *error);
void containers_destroy(Containers *containers);

// Whether any is opaque, so that containers_draw_behind binds shaders/free_depth.glsl's `cover`.
bool containers_have_cover(const Look *look);

void containers_update(Containers *containers, const Snapshot *snapshot);

// These draw with the view, the bodies, the lights and any liquid bound, and add to `drawn`.

// On the floor, or on a full pool.
void containers_shade(Containers *containers, const ViewBlock *view, const Target *target,
                      Damage *drawn);

// Between free_liquid_draw_deep and free_liquid_draw_loose.
void containers_draw_behind(Containers *containers, const ViewBlock *view, const Target *target,
                            Damage *drawn);

// After both. The first has returned `liquid`.
void containers_draw_before(Containers *containers, const ViewBlock *view, const Target *target,
                            Rect liquid, Damage *drawn);

// Adds the pixels that they may cover.
void containers_cover(const Containers *containers, const ViewBlock *view, Damage *covered);

// For a setup that is for truth, into a target with a depth test.
void containers_draw_truth(Containers *containers, const ViewBlock *view, const Target *target);
