// Containers, what they hold, and faucets.
//
// A container's own frame has y up and its origin in the middle of its underside. Every level cut
// through it is an ellipse, or for a box a rectangle, of one shape.
#pragma once

#include <stdint.h>

enum { MAX_CONTAINERS = 8, MAX_FAUCETS = 8, MAX_PROFILE_POINTS = 24 };

typedef enum {
    CONTAINER_CUP,
    CONTAINER_BOX,
    CONTAINER_BOWL,
    CONTAINER_SPOON,
    CONTAINER_PROFILE
} ContainerShape;

typedef struct {
    int32_t shape; // a ContainerShape
    int32_t point_count;
    float wall;    // its thickness
    float stretch; // a cut's size along z over that along x
    // The inside, from the edge of the flat floor up to the rim: half the size along x, and y. The
    // points of a bowl or a spoon lie on an ellipse that is upright at the rim.
    float profile[MAX_PROFILE_POINTS][2];
    float handle[2][3], handle_radius; // a rod with round ends; the radius is 0 without one
} ContainerForm;

// Liquid that a solver keeps as a volume. Its waves lie on a level, square grid along the pool's
// axes: heights above `level` as [z][x], which are 0 where a cell is not wet.
typedef struct {
    float volume;
    float level;     // y of the still surface
    float center[2]; // x and z of the grid's middle
    float side;
} HeldLiquid;

typedef struct {
    ContainerForm form;
    float position[3];  // of its origin
    float rotation[4];  // a unit quaternion: x, y, z, w
    int32_t host;       // the container whose liquid it is dipped in, or a NoHost
    int32_t is_flooded; // its liquid is one with its host's, in whose surface it then has no hole
    HeldLiquid held;
} ContainerPose;

typedef enum { HOST_NONE = -1, HOST_POOL = -2 } NoHost;

typedef struct {
    float position[3], direction[3]; // the middle of its mouth, and a unit vector out of it
    float radius;
} FaucetPose;

enum { MAX_PUDDLES = 4 };

// Spilled liquid, which lies on the floor where it fell.
typedef struct {
    float at[2], radius, height;
} Puddle;

// In cubic metres. What containers and the pool hold, plus what is falling and spilled, less what
// is supplied, never changes.
typedef struct {
    float pool, falling, spilled;
    float supplied; // by faucets
    Puddle puddles[MAX_PUDDLES];
} Ledger;

typedef struct {
    int32_t container_count, faucet_count;
    int32_t cells;          // along each side of a held surface; 0 if the solver keeps no volumes
    uint32_t surfaces, wet; // offsets in the snapshot: of their floats in a row, and their bools
    Ledger ledger;
    ContainerPose containers[MAX_CONTAINERS];
    FaucetPose faucets[MAX_FAUCETS];
} Vessels;
