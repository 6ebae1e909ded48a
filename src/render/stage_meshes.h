// The stage's parts as triangles.
#pragma once

#include "render/mesh.h"
#include "render/setup.h"

// In the order of drawing, so that little is shaded and then hidden. From the brick on they stand
// in the room.
enum { PART_POOL, PART_BED, PART_INSIDE, PART_HIDDEN_FLOOR, PART_BRICK, PART_SHEET, PART_COUNT };

// It has no triangles if the scene lacks the part.
Mesh stage_mesh(const Setup *setup, const Look *look, int part);
