// A container's hull as a closed mesh in its own frame, fine enough to be cut by waves. Faces that
// meet at a crease have vertices of their own, at exactly the same places.
#pragma once

#include "render/liquid_mesh.h"
#include "snapshot/hollow.h"

// No edge that runs up or inwards is longer than `spacing`.
LiquidMesh hull_mesh_create(const Hull *hull, bool is_curved, double spacing);

static inline bool container_is_curved(const ContainerForm *form) {
    return form->shape == CONTAINER_BOWL || form->shape == CONTAINER_SPOON;
}
