// The surface of liquid that a solver keeps as volumes: in containers, and in puddles.
#pragma once

#include "render/liquid_mesh.h"
#include "snapshot/snapshot.h"

typedef struct Held Held;

// NULL if the snapshot has no such liquid.
Held *held_create(const Snapshot *first);
void held_destroy(Held *held);

void held_add(Held *held, const Snapshot *snapshot, LiquidMesh *mesh);
