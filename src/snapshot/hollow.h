// A container's geometry: how much lies under a level, and where its rim is lowest.
#pragma once

#include "math/isa.h"
#include "math/vector.h"
#include "snapshot/container.h"

// A solid with a flat floor and a flat lid, as in ContainerForm.
typedef struct {
    int count;
    bool is_box;
    double stretch;
    double points[MAX_PROFILE_POINTS][2];
} Hull;

// The middle of a piece of wall, in the plane of a profile.
typedef struct {
    float start[2], run[2];
    float inverse_square; // of its length
} WallPiece;

typedef struct {
    ContainerForm form;
    Hull inside, outside;
    WallPiece pieces[MAX_PROFILE_POINTS]; // the floor first; there are form.point_count
    Vector middle;                        // of a ball that holds all but the handle,
    double reach;                         // and its radius
    double capacity;                      // upright
} Hollow;

// Where a container is, and how it moves.
typedef struct {
    Vector origin;
    Quaternion rotation;
    Matrix axes;           // from its frame to the pool's
    Vector velocity, spin; // of its origin; in radians a second
} ContainerMotion;

void hollow_build(Hollow *hollow, const ContainerForm *form);

// Without velocities.
ContainerMotion container_placed(const ContainerPose *pose);

// The index of a point at which the inside bulges inwards, or -1 if it is convex.
int hollow_first_dent(const Hollow *hollow);

static inline Vector container_point(const ContainerMotion *motion, Vector own) {
    return plus(motion->origin, matrix_apply(&motion->axes, own));
}

static inline Vector container_own_point(const ContainerMotion *motion, Vector point) {
    return matrix_undo(&motion->axes, minus(point, motion->origin));
}

// Of the wall, at a place in the pool.
static inline Vector container_velocity_at(const ContainerMotion *motion, Vector point) {
    return plus(motion->velocity, cross(motion->spin, minus(point, motion->origin)));
}

// The volume that lies below y = `level`.
double hull_volume_under(const Hull *hull, const ContainerMotion *motion, double level);

// The level under which this volume lies; the hull's top if it holds less.
double hull_level(const Hull *hull, const ContainerMotion *motion, double volume);

// The place on one of its rings that lies farthest along a direction. Both are in the pool's frame.
Vector hull_ring_extreme(const Hull *hull, const ContainerMotion *motion, int ring, Vector way);

// The same over all its rings.
Vector hull_extreme(const Hull *hull, const ContainerMotion *motion, Vector way);

// A place on a ring, in its own frame. A whole turn is 1.
Vector hull_ring_point(const Hull *hull, int ring, double turn);

// For a place in its own frame: the half size along x of the cut whose edge it is on.
double hull_radius_of(const Hull *hull, Vector own);

// That of the hull's own cut at this y. Past its floor and its lid, that of the nearer.
double hull_radius_at(const Hull *hull, double y);

// Out of its side, at the height and the bearing of a place in its own frame.
Vector hull_normal(const Hull *hull, Vector own);

// For a convex hull and the line `from` + t `way` in the pool: the t at which it enters and leaves.
// False if it misses.
bool hull_clip(const Hull *hull, const ContainerMotion *motion, Vector from, Vector way,
               double span[2]);

bool hull_contains(const Hull *hull, Vector own);

static inline double hull_top(const Hull *hull) {
    return hull->points[hull->count - 1][1];
}

typedef struct {
    double distance; // negative within the solid
    Vector normal;   // away from it
} ContainerWall;

// As in hollow_distance.h, for one place.
WIDE_DECLARE(ContainerWall, container_wall,
             (const Hollow *hollow, const ContainerMotion *motion, Vector place));
