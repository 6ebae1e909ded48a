// The particles that are drawn, and the solids among them. Lengths here, and in all that makes a
// surface from a swarm, are in spacings: the side of a particle's cube. Heights count from the
// floor.
#pragma once

#include "render/growing.h"
#include "render/liquid_mesh.h"
#include "render/projection.h"
#include "snapshot/hollow.h"

typedef struct {
    vec3s point;
    int slot;
} Member;

// A body, as far as the surface needs it.
typedef struct {
    mat4s to_own;
    vec3s half;
    bool is_box; // or else an ellipsoid
    Box bounds;
} Barrier;

// A container that particles touch.
typedef struct {
    Hollow hollow;
    ContainerMotion motion;
    Box bounds; // in spacings, unlike the rest
} Vessel;

// Start from zero. It points into the snapshot.
typedef struct {
    const Snapshot *snapshot;
    float spacing, floor_y; // in metres
    float rim;
    GROWING(Member) members;
    Box bounds;
    int barrier_count;
    Barrier barriers[MAX_BODIES];
    int vessel_count;
    Vessel vessels[MAX_CONTAINERS];
} Swarm;

// Takes either the fine particles or the others. `rim_top` is in metres.
void swarm_gather(Swarm *swarm, const Snapshot *snapshot, bool is_fine, float rim_top);

static inline vec3s swarm_in_pool(const Swarm *swarm, vec3s point) {
    return glms_vec3_muladds(point, swarm->spacing, (vec3s){{0, swarm->floor_y, 0}});
}

// How far a point is from the walls, or from a body. Negative within them.
float swarm_wall_clearance(const Swarm *swarm, vec3s point);
float barrier_clearance(const Barrier *barrier, vec3s point);

// The same point, or the nearest that is this far from the containers.
vec3s swarm_off_vessels(const Swarm *swarm, vec3s point, float distance);

// Whether swarm_confine may change a vertex within `reach` of the point.
bool swarm_is_near_solids(const Swarm *swarm, vec3s point, float reach);

// The surface is made as if it went on into solids, so that it meets them squarely. This brings a
// vertex back to `overhang` past the walls or on to a container, and returns whether it is out of
// sight.
bool swarm_confine(const Swarm *swarm, LiquidVertex *vertex, float overhang);
