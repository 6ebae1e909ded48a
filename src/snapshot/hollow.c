#include "snapshot/hollow.h"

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
