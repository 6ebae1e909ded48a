// What exists at one instant. The renderer, the trace writer and the state hash all read this, and
// none knows which solver made it. SI units, y up, the origin in the middle of the still surface.
//
// A snapshot is one block of `bytes` bytes with no pointers: this header, then its arrays. memcpy
// copies it, and every snapshot of one world has the same size.
#pragma once

#include "snapshot/container.h"
#include "snapshot/particles.h"
#include "snapshot/pool.h"
#include "snapshot/rain.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MAX_BODIES = 64, MAX_HEIGHT_FIELDS = 4 };

// Heights at cell centres, as [z][x] without padding. The walls are half a cell outside.
// Behind an inner wall the height is 0, and a dry cell's height is its bed's.
//
// In an open pool field 0 moves, in whole cells, and includes any ambient waves. Field 1 is those
// waves alone, which repeat for ever around the origin; so does field 0 if `repeats` is set.
typedef struct {
    int32_t cells[2]; // x, z
    float center[3];  // the middle of the still surface
    float size[2];    // x, z
    uint32_t offset;  // of the heights, from the start of the snapshot
    bool repeats;
} HeightField;

typedef enum { SHAPE_SPHERE, SHAPE_BOX, SHAPE_MESH } Shape;

// In the order of the scene's objects.
typedef struct {
    int32_t shape;      // a Shape; any soft body is a mesh
    int32_t present;    // 0 while it waits for its first release
    float half_size[3]; // how far it reaches from its centre, along its own axes
    float position[3];  // centre of mass
    float rotation[4];  // a unit quaternion: x, y, z, w
} BodyPose;

enum { MAX_SKIN_FACES = 16384, MAX_SKIN_VERTICES = MAX_SKIN_FACES / 2 + 2 };

// A mesh's or a soft body's closed surface, in its body's own frame. Seen from outside, a face's
// corners run anticlockwise. From one snapshot to the next, only the vertices may change.
typedef struct {
    int32_t vertex_count, face_count;
    int32_t node_count;    // of a soft body's tetrahedra; 0 for a rigid body
    uint32_t nodes_offset; // of their places in the pool, as float[node_count][3]
    float vertices[MAX_SKIN_VERTICES][3];
    uint16_t faces[MAX_SKIN_FACES][3];
} Skin;

// Where a shaken or tilted pool is in the room. All else in a snapshot moves with it.
typedef struct {
    double shift[2]; // x, z
    double tilt[2];  // radians by which its +x side and its +z side are lowered
} PoolPose;

// A board along the middle of one wall, from the floor up.
typedef struct {
    int32_t axis;    // that it moves along: 0 for x, 1 for z
    int32_t heading; // 1 or -1 along that axis, away from its wall; 0 without a paddle
    double width, stroke;
    double reach; // from the wall to its face
} PaddlePose;

typedef struct {
    uint64_t bytes;
    double time;
    Pool pool;
    PoolPose pool_pose;
    PaddlePose paddle;
    Rainfall rain;
    bool pool_moves;                 // at any time
    bool starts_bare;                // some of the floor may be dry, even without a bed
    uint32_t bed_offset;             // 0 if the bed is the flat floor
    int32_t field_count, body_count; // a dry scene has no field, nor has one of particles alone
    HeightField fields[MAX_HEIGHT_FIELDS];
    Particles particles;
    Vessels vessels;
    BodyPose bodies[MAX_BODIES];
    uint32_t skin_offsets[MAX_BODIES]; // 0 for a sphere or a box
} Snapshot;

static inline const float *snapshot_heights(const Snapshot *snapshot, int field) {
    return (const float *)((const char *)snapshot + snapshot->fields[field].offset);
}

// The bed's y under each cell of field 0, or NULL if it is the flat floor.
static inline const float *snapshot_bed(const Snapshot *snapshot) {
    if (!snapshot->bed_offset) return NULL;
    return (const float *)((const char *)snapshot + snapshot->bed_offset);
}

// NULL for a sphere or a box.
static inline const Skin *snapshot_skin(const Snapshot *snapshot, int body) {
    if (!snapshot->skin_offsets[body]) return NULL;
    return (const Skin *)((const char *)snapshot + snapshot->skin_offsets[body]);
}

// As HeldLiquid describes it. There is none if `vessels.cells` is 0.
static inline const float *snapshot_held_surface(const Snapshot *snapshot, int container) {
    const Vessels *vessels = &snapshot->vessels;
    return (const float *)((const char *)snapshot + vessels->surfaces) +
           (size_t)container * vessels->cells * vessels->cells;
}

static inline const bool *snapshot_held_wet(const Snapshot *snapshot, int container) {
    const Vessels *vessels = &snapshot->vessels;
    return (const bool *)snapshot + vessels->wet +
           (size_t)container * vessels->cells * vessels->cells;
}

static inline ParticleView snapshot_particles(const Snapshot *snapshot) {
    const char *start = (const char *)snapshot;
    const Particles *at = &snapshot->particles;
    return (ParticleView){(const float *)(start + at->positions),
                          (const float *)(start + at->velocities),
                          (const bool *)(start + at->alive), (const bool *)(start + at->covered)};
}

// A simulation's state_hash is this, chained from 0 over its frames in order.
uint64_t snapshot_hash(uint64_t so_far, const Snapshot *snapshot);
