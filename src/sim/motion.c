#include "sim/motion.h"

#include "math/portable.h"
#include "sim/solver.h"

#include <math.h>

static const double MOST_LEAN = 0.6;

// From 0 to 1 with no jump in slope or curvature, and so none in force.
static double ease(double x) {
    double t = clamped(x, 0, 1);
    return cubed(t) * (10 + t * (6 * t - 15));
}

double rhythm_swing(const Rhythm *rhythm, double time) {
    double cycles = (time - rhythm->start) * rhythm->frequency;
    double swell = ease(2 * cycles) * (rhythm->endless ? 1 : ease(2 * (rhythm->cycles - cycles)));
    return swell > 0 ? swell * portable_sin(2 * PI * (cycles - floor(cycles))) : 0;
}

PoolPose pool_pose(const WorldSettings *settings, double time) {
    const PoolMotion *motion = &settings->motion;
    double swing = motion->shaken ? rhythm_swing(&motion->shake.rhythm, time) : 0;
    double tipped = motion->tilted ? ease((time - motion->tilt.start) / motion->tilt.duration) : 0;
    PoolPose pose;
    for (int axis = 0; axis < 2; axis++) {
        pose.shift[axis] = swing * motion->shake.distance[axis];
        pose.tilt[axis] =
            (swing * motion->shake.angle[axis] + tipped * motion->tilt.angle[axis]) * PI / 180;
    }
    return pose;
}

void pool_gravity(const WorldSettings *settings, double time, double gravity[3]) {
    gravity[0] = gravity[2] = 0;
    gravity[1] = -settings->gravity;
    if (!pool_moves(settings)) return;
    double moment = settings->motion.shaken ? 1e-4 / settings->motion.shake.rhythm.frequency : 1;
    PoolPose before = pool_pose(settings, time - moment), now = pool_pose(settings, time);
    PoolPose after = pool_pose(settings, time + moment);
    for (int axis = 0; axis < 2; axis++) {
        double felt =
            (2 * now.shift[axis] - before.shift[axis] - after.shift[axis]) / squared(moment);
        double sine = portable_sin(now.tilt[axis]), cosine = portable_cos(now.tilt[axis]);
        gravity[2 * axis] = felt * cosine - gravity[1] * sine;
        gravity[1] = gravity[1] * cosine + felt * sine;
    }
}

bool motion_check(const WorldSettings *settings, Error *error) {
    const PoolMotion *motion = &settings->motion;
    const Pool *pool = &settings->pool;
    if (!pool_moves(settings)) return true;
    const char *key = motion->shaken ? "pool.shake" : "pool.tilt";
    if (pool_is_open(pool))
        return error_at_key(error, key, "open water has no walls to move; change pool.shape");
    double falls[2], shaken = motion->shaken, tilted = motion->tilted;
    for (int axis = 0; axis < 2; axis++) {
        double degrees =
            shaken * fabs(motion->shake.angle[axis]) + tilted * fabs(motion->tilt.angle[axis]);
        double lean = degrees * PI / 180 + shaken * fabs(motion->shake.distance[axis]) *
                                               squared(2 * PI * motion->shake.rhythm.frequency) /
                                               settings->gravity;
        if (lean > MOST_LEAN)
            return error_at_key(
                error, key,
                "gravity would lean by %.3g radians along %c, and past %g the liquid "
                "leaves the pool; use a smaller or slower motion",
                lean, "xz"[axis], MOST_LEAN);
        falls[axis] = lean * pool->size[axis] / 2;
    }
    double fall = pool->outline.shape == OUTLINE_ROUND ? sqrt(squared(falls[0]) + squared(falls[1]))
                                                       : falls[0] + falls[1];
    if (fall <= pool->depth || !solver_of(settings)->counts_from_resting_slope) return true;
    return error_at_key(error, key,
                        "the surface would fall by %.3g m and bare the floor, which the solver %s "
                        "cannot do; use a smaller motion, a deeper pool, or shallow_water",
                        fall, solver_names[settings->dynamics.solver]);
}
