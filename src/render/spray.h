// The particles that the bulk's surface leaves out: those of sheets, streams and drops. One with
// neighbours is a blob that adds to the bulk's fill, and a lone one is a ball.
#pragma once

#include "render/bulk.h"

// It adds strength × (1 - q²)³, where q is 1 on a spheroid about the centre.
typedef struct {
    vec3s center, axis;
    float width, length; // the spheroid's radii, across and along the axis
    float strength;
} Blob;

typedef struct {
    vec3s point, velocity;
    float fill;  // of the bulk
    float cover; // the same, half a spacing further into it
    int slot;
} Stray;

// Start from zero.
typedef struct {
    GROWING(Blob) blobs;
    GROWING(Stray) strays;
    GROWING(vec4s) neighbours; // the way to each, and how much it counts
    Cells cells;
} Spray;

void spray_destroy(Spray *spray);

// The blobs are wide enough for a lattice of this step. The balls join the mesh.
void spray_update(Spray *spray, const Swarm *swarm, const Bulk *bulk, float step, LiquidMesh *mesh);

Box blob_bounds(const Blob *blob);
