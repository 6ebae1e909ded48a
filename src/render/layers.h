// Draws boxes and meshes. An eye sees each up to three times: directly, mirrored in the liquid and
// through it. Each sight is a layer of the view's size, with smooth edges and clear where it is
// empty. The last two are drawn as a still surface would show them, and the liquid looks them up
// along its own rays.
//
// Every call needs the view, the bodies, any liquid and the pool's lights bound.
#pragma once

#include "render/crowd.h"
#include "render/solids.h"

typedef struct Layers Layers;

// `solids` must outlive them.
Layers *layers_create(Solids *solids, const Look *look, Error *error);
void layers_destroy(Layers *layers);

// Draws and binds what the liquid shows.
void layers_prepare(Layers *layers, const ViewBlock *view);

// Draws the direct sight over the target. Returns where the layer and its depths, which stay bound,
// hold anything; ground truth needs neither.
Damage layers_draw(Layers *layers, const Crowd *crowd, const ViewBlock *view, const Target *target,
                   Rect part);

// For each sample of a view.
enum { LAYERS_BYTES = 28 };
