// Where a line enters and leaves a hull.
#include "snapshot/hollow.h"

// Keeps the part of the span in which start + t rate is not above 0.
static void clip_linear(double start, double rate, double span[2]) {
    if (rate > 0) span[1] = lesser(span[1], -start / rate);
    if (rate < 0) span[0] = greater(span[0], -start / rate);
    if (rate == 0 && start > 0) span[1] = -INFINITY;
}

// The same within a round cone, whose radius along the line is radius + t widening.
static void clip_cone(Vector from, Vector way, double radius, double widening, double span[2]) {
    double a = squared(way.x) + squared(way.z) - squared(widening);
    double b = from.x * way.x + from.z * way.z - radius * widening;
    double c = squared(from.x) + squared(from.z) - squared(radius);
    clip_linear(-radius, -widening, span);
    if (fabs(a) < 1e-12) {
        clip_linear(c, 2 * b, span);
        return;
    }
    double root = sqrt(greater(b * b - a * c, 0)), near = (-b - root) / a, far = (-b + root) / a;
    // A steep line enters one half of a double cone where it has left the other.
    if (a > 0 || widening > 0) span[0] = greater(span[0], near);
    if (a > 0 || widening < 0) span[1] = lesser(span[1], far);
}

// In a hull's own frame, with its stretch taken out.
typedef struct {
    Vector from, way;
    double nearest; // the t at which it passes the axis
    double pace;    // t for each metre of y, or 0 if it is level
} Line;

// Far cheaper than clip_cone, and sure only when it says yes.
static bool misses_round_band(const Line *line, const double low[2], const double high[2]) {
    double a = (low[1] - line->from.y) * line->pace, b = (high[1] - line->from.y) * line->pace;
    Vector at =
        plus_scaled(line->from, line->way, clamped(line->nearest, lesser(a, b), greater(a, b)));
    return line->pace != 0 &&
           squared(at.x) + squared(at.z) > 1.0001 * squared(greater(low[0], high[0])) + 1e-12;
}

// Widens `span` by the line's part in the band under a point. False if there is none.
static bool clip_band(const Hull *hull, int point, const Line *line, double span[2]) {
    const double *low = hull->points[point - 1], *high = hull->points[point];
    Vector from = line->from, way = line->way;
    double part[2] = {-INFINITY, INFINITY};
    clip_linear(low[1] - from.y, -way.y, part);
    clip_linear(from.y - high[1], way.y, part);
    if (!(part[0] < part[1])) return false;
    double flare = (high[0] - low[0]) / (high[1] - low[1]);
    double radius = low[0] + flare * (from.y - low[1]), widening = flare * way.y;
    if (!hull->is_box) clip_cone(from, way, radius, widening, part);
    for (int side = 0; hull->is_box && side < 4; side++) {
        double sign = side % 2 ? 1 : -1;
        clip_linear(sign * from.at[side & 2] - radius, sign * way.at[side & 2] - widening, part);
    }
    if (!(part[0] < part[1])) return false;
    span[0] = lesser(span[0], part[0]);
    span[1] = greater(span[1], part[1]);
    return true;
}

static inline bool meets_band(const Hull *hull, int point, const Line *line, double span[2]) {
    return (hull->is_box ||
            !misses_round_band(line, hull->points[point - 1], hull->points[point])) &&
           clip_band(hull, point, line, span);
}

// The line passes the bands in order, so only the lowest and the highest that it meets count.
bool hull_clip(const Hull *hull, const ContainerMotion *motion, Vector from, Vector way,
               double span[2]) {
    from = container_own_point(motion, from);
    way = matrix_undo(&motion->axes, way);
    from.z /= hull->stretch;
    way.z /= hull->stretch;
    double level = squared(way.x) + squared(way.z);
    Line line = {from, way, level > 0 ? -(from.x * way.x + from.z * way.z) / level : 0,
                 way.y != 0 ? 1 / way.y : 0};
    span[0] = INFINITY;
    span[1] = -INFINITY;
    int lowest = 1, highest = hull->count - 1;
    while (lowest <= highest && !meets_band(hull, lowest, &line, span)) lowest++;
    while (highest > lowest && !meets_band(hull, highest, &line, span)) highest--;
    return span[0] < span[1];
}
