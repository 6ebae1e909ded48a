#include "snapshot/hollow.h"

#include "base/memory.h"

enum { LEVEL_HALVINGS = 44 };

// Of the side below a point, or of the floor. In the plane of the profile, as x and y.
static Vector outward(const Hull *hull, int point) {
    if (point == 0) return vector(0, -1, 0);
    const double *low = hull->points[point - 1], *high = hull->points[point];
    return direction_of(vector(high[1] - low[1], low[0] - high[0], 0));
}

// The profile moved outwards, with its rim at the same height.
static Hull thickened(const Hull *inside, double by) {
    Hull hull = *inside;
    int last = hull.count - 1;
    for (int i = 0; i <= last; i++) {
        Vector below = outward(inside, i), above = i < last ? outward(inside, i + 1) : below;
        Vector shift = scaled(plus(below, above), by / greater(1 + dot(below, above), 0.25));
        if (i == last) shift = vector(by / greater(below.x, 0.5), 0, 0);
        hull.points[i][0] += shift.x;
        hull.points[i][1] += i ? shift.y : -by;
        if (i) hull.points[i][1] = greater(hull.points[i][1], hull.points[i - 1][1] + 1e-7);
    }
    double rim = inside->points[last][0];
    hull.stretch = (rim * inside->stretch + by) / (rim + by);
    return hull;
}

static void cut_pieces(Hollow *hollow) {
    double half = hollow->form.wall / 2.0;
    Hull middle = thickened(&hollow->inside, half);
    double(*points)[2] = middle.points, *rim = points[middle.count - 1];
    // The wall's round end then just reaches the rim's height.
    rim[1] = greater(rim[1] - half, (rim[1] + points[middle.count - 2][1]) / 2);
    for (int i = 0; i < middle.count; i++) {
        // Within a box that is long along z, a place can count as beyond the axis.
        const double *from = i ? points[i - 1] : (double[]){-hollow->reach, points[0][1]};
        double run[2] = {points[i][0] - from[0], points[i][1] - from[1]};
        hollow->pieces[i] = (WallPiece){{(float)from[0], (float)from[1]},
                                        {(float)run[0], (float)run[1]},
                                        (float)(1 / (squared(run[0]) + squared(run[1])))};
    }
}

void hollow_build(Hollow *hollow, const ContainerForm *form) {
    *hollow = (Hollow){.form = *form};
    Hull *inside = &hollow->inside, *outside = &hollow->outside;
    *inside = (Hull){form->point_count, form->shape == CONTAINER_BOX, form->stretch, {{0}}};
    for (int i = 0; i < 2 * form->point_count; i++)
        inside->points[i / 2][i % 2] = form->profile[i / 2][i % 2];
    *outside = thickened(inside, form->wall);

    hollow->middle = vector(0, hull_top(outside) / 2, 0);
    double widest =
        inside->is_box ? sqrt(1 + squared(outside->stretch)) : greater(1, outside->stretch);
    for (int i = 0; i < outside->count; i++) {
        Vector corner = vector(widest * outside->points[i][0], outside->points[i][1], 0);
        hollow->reach = greater(hollow->reach, magnitude(minus(corner, hollow->middle)));
    }
    cut_pieces(hollow);
    ContainerMotion upright = {.axes = quaternion_matrix(no_rotation())};
    hollow->capacity = hull_volume_under(inside, &upright, hull_top(inside));
}

ContainerMotion container_placed(const ContainerPose *pose) {
    Quaternion rotation = {vector_from_floats(pose->rotation), pose->rotation[3]};
    return (ContainerMotion){.origin = vector_from_floats(pose->position),
                             .rotation = rotation,
                             .axes = quaternion_matrix(rotation)};
}

int hollow_first_dent(const Hollow *hollow) {
    const Hull *hull = &hollow->inside;
    for (int i = 1; i < hull->count - 1; i++)
        if (cross(outward(hull, i), outward(hull, i + 1)).z < -1e-4) return i;
    return -1;
}

// Abramowitz and Stegun's 4.4.46, good to 2e-8 from 0 to 1.
static double arc_cosine(double x) {
    static const double terms[] = {-0.0012624911, 0.0066700901, -0.0170881256, 0.0308918810,
                                   -0.0501743046, 0.0889789874, -0.2145988016, 1.5707963050};
    double sum = 0;
    for (int i = 0; i < COUNT_OF(terms); i++) sum = sum * x + terms[i];
    return sum * sqrt(1 - x);
}

// How a level plane meets the cuts of a hull. Across a cut of radius 1, y changes by up to `rise`
// either way; a box's nearer corners are at `shoulder` of that.
typedef struct {
    bool is_box;
    double rise, shoulder;
} Slant;

// The share of a cut that lies under a level, which is at `height` from -1 at its lowest to 1.
static double share_under(Slant slant, double height) {
    double u = lesser(fabs(height), 1), s = slant.shoulder, beyond;
    if (!slant.is_box)
        beyond = (arc_cosine(u) - u * sqrt(1 - u * u)) / PI;
    else
        beyond = u <= s ? 0.5 - u / (1 + s) : squared(1 - u) / (2 * (1 - s * s));
    return height < 0 ? beyond : 1 - beyond;
}

// The integral of radius^2 times the share under the level, over a band in which both the radius
// and the level's height above the axis change evenly. Its height counts as 1.
static double band_integral(Slant slant, const double radius[2], const double above[2]) {
    // Gauss and Legendre's six points, from the middle outwards.
    static const double nodes[] = {0.2386191860831969, 0.6612093864662645, 0.9324695142031521},
                        weights[] = {0.4679139345726910, 0.3607615730481386, 0.1713244923791704};
    // The integrand is smooth between the places where the level touches a cut's edge or corner.
    double marks[] = {-1, 1, -slant.shoulder, slant.shoulder}, ends[6] = {0, 1};
    int count = 2;
    for (int i = 0; i < (slant.is_box ? 4 : 2); i++) {
        double low = above[0] - marks[i] * slant.rise * radius[0];
        double high = above[1] - marks[i] * slant.rise * radius[1];
        if (low * high >= 0) continue;
        int at = count++;
        for (; ends[at - 1] > low / (low - high); at--) ends[at] = ends[at - 1];
        ends[at] = low / (low - high);
    }
    double sum = 0, widening = radius[1] - radius[0], climb = above[1] - above[0];
    for (int i = 1; i < count; i++) {
        double middle = (ends[i - 1] + ends[i]) / 2, half = (ends[i] - ends[i - 1]) / 2;
        double r = radius[0] + widening * middle, height = above[0] + climb * middle;
        if (fabs(height) >= slant.rise * r) {
            sum += height > 0 ? 2 * half * (r * r + squared(widening * half) / 3) : 0;
            continue;
        }
        for (int node = 0; node < 6; node++) {
            double step = (node % 2 ? half : -half) * nodes[node / 2], there = r + widening * step;
            double share = share_under(slant, (height + climb * step) / (slant.rise * there));
            sum += half * weights[node / 2] * there * there * share;
        }
    }
    return sum;
}

double hull_volume_under(const Hull *hull, const ContainerMotion *motion, double level) {
    Vector up = motion->axes.rows[1];
    double a = fabs(up.x), b = fabs(up.z) * hull->stretch, sum = 0;
    Slant slant = {hull->is_box, hull->is_box ? a + b : sqrt(a * a + b * b), 0};
    if (slant.rise > 0) slant.shoulder = fabs(a - b) / slant.rise;
    level -= motion->origin.y;
    for (int i = 1; i < hull->count; i++) {
        const double *low = hull->points[i - 1], *high = hull->points[i];
        double above[2] = {level - up.y * low[1], level - up.y * high[1]};
        sum += (high[1] - low[1]) * band_integral(slant, (double[]){low[0], high[0]}, above);
    }
    return sum * hull->stretch * (hull->is_box ? 4 : PI);
}

double hull_level(const Hull *hull, const ContainerMotion *motion, double volume) {
    double low = hull_extreme(hull, motion, vector(0, -1, 0)).y;
    double high = hull_extreme(hull, motion, vector(0, 1, 0)).y;
    for (int i = 0; i < LEVEL_HALVINGS; i++) {
        double middle = (low + high) / 2;
        *(hull_volume_under(hull, motion, middle) < volume ? &low : &high) = middle;
    }
    return low;
}

// In its own frame, on a cut of radius 1. A box's side that is square to the way gives its middle.
static Vector edge_towards(const Hull *hull, Vector way) {
    double a = way.x, b = way.z * hull->stretch, length = sqrt(a * a + b * b);
    if (length < 1e-12) return vector(1, 0, 0);
    if (!hull->is_box) return vector(a / length, 0, b / length * hull->stretch);
    return vector(clamped(1e9 * a, -1, 1), 0, clamped(1e9 * b, -1, 1) * hull->stretch);
}

static Vector on_ring(const Hull *hull, int ring, Vector edge) {
    return plus_scaled(vector(0, hull->points[ring][1], 0), edge, hull->points[ring][0]);
}

Vector hull_ring_extreme(const Hull *hull, const ContainerMotion *motion, int ring, Vector way) {
    Vector edge = edge_towards(hull, matrix_undo(&motion->axes, way));
    return container_point(motion, on_ring(hull, ring, edge));
}

Vector hull_extreme(const Hull *hull, const ContainerMotion *motion, Vector way) {
    way = matrix_undo(&motion->axes, way);
    Vector edge = edge_towards(hull, way), best = on_ring(hull, 0, edge);
    for (int ring = 1; ring < hull->count; ring++)
        if (dot(on_ring(hull, ring, edge), way) > dot(best, way)) best = on_ring(hull, ring, edge);
    return container_point(motion, best);
}

Vector hull_ring_point(const Hull *hull, int ring, double turn) {
    Vector edge = vector(portable_cos(2 * PI * turn), 0, portable_sin(2 * PI * turn));
    if (hull->is_box) edge = scaled(edge, 1 / largest_part(each_absolute(edge)));
    edge.z *= hull->stretch;
    return on_ring(hull, ring, edge);
}

double hull_radius_of(const Hull *hull, Vector own) {
    double x = fabs(own.x), z = fabs(own.z) / hull->stretch;
    return hull->is_box ? greater(x, z) : sqrt(x * x + z * z);
}

// The point at the top of the side that is at this y.
static int band_at(const Hull *hull, double y) {
    int i = 1;
    while (i < hull->count - 1 && y > hull->points[i][1]) i++;
    return i;
}

double hull_radius_at(const Hull *hull, double y) {
    int i = band_at(hull, y);
    const double *low = hull->points[i - 1], *high = hull->points[i];
    return low[0] + (high[0] - low[0]) * clamped((y - low[1]) / (high[1] - low[1]), 0, 1);
}

bool hull_contains(const Hull *hull, Vector own) {
    return own.y >= hull->points[0][1] && own.y <= hull_top(hull) &&
           hull_radius_of(hull, own) <= hull_radius_at(hull, own.y);
}

Vector hull_normal(const Hull *hull, Vector own) {
    Vector side = outward(hull, band_at(hull, own.y)),
           growth = vector(own.x, 0, own.z / squared(hull->stretch));
    if (hull->is_box) growth.at[fabs(own.x) > fabs(own.z) / hull->stretch ? 2 : 0] = 0;
    growth = scaled(growth, 1 / greater(hull_radius_of(hull, own), 1e-12));
    return direction_of(plus_scaled(vector(0, side.y, 0), growth, side.x));
}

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
