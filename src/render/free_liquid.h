// Draws liquid that is no height field. One mesh is made of it for each instant. Each eye peels
// that into layers, and a shader then runs once for each two by two pixels of a layer.
#pragma once

#include "render/liquid.h"
#include "render/peel.h"

typedef struct FreeLiquid FreeLiquid;

// `field` is the pool's own liquid, or NULL. It and `setup` must outlive this one.
FreeLiquid *free_liquid_create(const Setup *setup, const RendererParams *params, Liquid *field,
                               Error *error);
void free_liquid_destroy(FreeLiquid *liquid);

// These are as in liquid.h, and leave the field to its owner.
void free_liquid_expect_path(FreeLiquid *liquid, const HeadPath *path, EyePlace eye);
bool free_liquid_moves_by_itself(const FreeLiquid *liquid);
void free_liquid_update(FreeLiquid *liquid, const Snapshot *snapshot);
void free_liquid_light(FreeLiquid *liquid, const Bodies *bodies);
void free_liquid_bind(const FreeLiquid *liquid);

// Draws what is opaque or lies on the floor, with everything bound that liquid_draw needs. From
// then on shaders/free_depth.glsl knows of all the layers. Returns the pixels that any may change.
Rect free_liquid_draw_deep(FreeLiquid *liquid, const ViewBlock *view, const Target *target);

// After the bodies: draws what is seen through to the far side, and smooths all outlines.
void free_liquid_draw_loose(FreeLiquid *liquid, const Target *target);

// Without drawing, which a setup that is for truth cannot do. All liquid is then deep.
const Peel *free_liquid_peel(FreeLiquid *liquid, const ViewBlock *view);

// An upper estimate of what it adds to a renderer and to ground truth, in bytes.
size_t free_liquid_memory(const Camera *camera, int capacity);
