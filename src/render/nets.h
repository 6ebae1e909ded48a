// Makes one surface of a snapshot's particles, for all eyes to share.
#pragma once

#include "render/spray.h"

typedef struct Nets Nets;

// `rim_top` is the height of the walls, in metres.
Nets *nets_create(const Snapshot *first, float rim_top);
void nets_destroy(Nets *nets);

// Adds the surface to the mesh.
void nets_add(Nets *nets, const Snapshot *snapshot, LiquidMesh *mesh);

// The heights that the last snapshot's liquid would have if none of it had air beneath.
void nets_relief(Nets *nets, const HeightField *field, float *heights);
