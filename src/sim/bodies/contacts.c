// A contact is a point of one body, measured against the distance function of another or of the
// pool. Two boxes are compared exactly.
#include "sim/bodies/contacts.h"

#include "sim/containers/set.h"

enum { BOX_CORNERS = 8, POST_SAMPLES = 8 };

typedef struct {
    Contacts *contacts;
    int bodies[2];
    double margin, least;
    double spacing; // points nearer than this are one
    bool is_ground;
    Twist wall;
} Pair;

static Pair pair_begin(Contacts *contacts, int first, int second, double reach, double margin) {
    contacts->pair_start = contacts->count;
    return (Pair){contacts, {first, second}, margin, margin, .spacing = 0.01 * reach};
}

// Where there is no room for all, the deepest stay.
static Contact *slot_for(const Pair *pair, Vector place, Vector normal) {
    Contacts *contacts = pair->contacts;
    Contact *widest = NULL;
    for (int i = contacts->pair_start; i < contacts->count; i++) {
        Contact *other = &contacts->items[i];
        if (magnitude(minus(other->place, place)) < pair->spacing &&
            dot(other->normal, normal) > 0.99)
            return other;
        if (!widest || other->gap > widest->gap) widest = other;
    }
    if (contacts->count == contacts->capacity ||
        contacts->count - contacts->pair_start == MAX_CONTACTS_A_PAIR)
        return widest;
    contacts->items[contacts->count].gap = INFINITY;
    return &contacts->items[contacts->count++];
}

static void add(Pair *pair, Vector place, Vector normal, double gap) {
    if (!(gap < pair->margin)) return;
    pair->least = lesser(pair->least, gap);
    Contact *contact = slot_for(pair, place, normal);
    // Rounding must not choose among the points of a flat side, of which the outermost come first.
    if (!contact || contact->gap <= gap + 1e-7 * pair->spacing) return;
    contact->bodies[0] = pair->bodies[0];
    contact->bodies[1] = pair->bodies[1];
    contact->place = place;
    contact->normal = normal;
    contact->gap = gap;
    contact->is_ground = pair->is_ground;
    contact->wall = pair->wall;
}

static Vector to_world(const Body *body, Vector point) {
    return plus(body->pose.position, matrix_apply(&body->axes, point));
}

static Vector to_body(const Body *body, Vector place) {
    return matrix_undo(&body->axes, minus(place, body->pose.position));
}

static Clearance clearance_at(const Body *body, Vector place) {
    Clearance clearance = form_clearance(form_of(body), to_body(body, place));
    return (Clearance){clearance.distance, matrix_apply(&body->axes, clearance.normal)};
}

// How far the box around it reaches from its centre along a direction.
static double box_extent(const Body *body, Vector direction) {
    const Form *form = form_of(body);
    Vector own = matrix_undo(&body->axes, direction);
    return dot(form->middle, own) + dot(form->half, each_absolute(own));
}

// A quick test that spares most of the points of a mesh near a wall or a floor.
static bool is_clear_of_sides(const Body *body, const Body *other, double margin) {
    Vector offset = minus(body->pose.position, other->pose.position);
    for (int axis = 0; axis < 3; axis++) {
        Vector side = matrix_column(&other->axes, axis);
        side = scaled(side, dot(side, offset) < 0 ? -1 : 1);
        if (dot(side, offset) - box_extent(other, side) - box_extent(body, scaled(side, -1)) >
            2 * margin)
            return true;
    }
    return false;
}

// Against planes and hollows, a box needs only its corners.
static int points_needed(const Form *form, bool meets_bulges) {
    return form->shape == SHAPE_BOX && !meets_bulges ? BOX_CORNERS : form->point_count;
}

Clearance ground_clearance(const Basin *basin, Vector foot, Vector place) {
    if (!basin->bed) return (Clearance){place.y + basin->pool->depth, vector(0, 1, 0)};
    LiquidSample bed = basin_bed_at(basin, (double[]){foot.x, foot.z});
    Vector normal = direction_of(vector(-bed.slope[0], 1, -bed.slope[1]));
    return (Clearance){dot(minus(place, vector(foot.x, bed.height, foot.z)), normal), normal};
}

double contacts_with_ground(Contacts *contacts, const Body *body, int index, const Basin *basin,
                            double margin) {
    const Form *form = form_of(body);
    Vector center = body->pose.position;
    Clearance ground = ground_clearance(basin, center, center);
    if (ground.distance > (basin->bed ? 4 : 1) * form->reach + margin) return margin;
    if (!basin->bed && ground.distance > 1.001 * box_extent(body, vector(0, -1, 0)) + margin)
        return margin;
    Pair pair = pair_begin(contacts, index, POOL, form->reach, margin);
    pair.is_ground = true;
    if (form->shape == SHAPE_SPHERE) {
        for (int round = 0; basin->bed && round < 2; round++)
            ground =
                ground_clearance(basin, plus_scaled(center, ground.normal, -form->reach), center);
        add(&pair, plus_scaled(center, ground.normal, -form->reach), ground.normal,
            ground.distance - form->reach);
    }
    for (int i = 0; i < points_needed(form, basin->bed); i++) {
        Vector place = to_world(body, form->points[i]);
        ground = ground_clearance(basin, place, place);
        add(&pair, place, ground.normal, ground.distance);
    }
    return pair.least;
}

Clearance wall_clearance(const Pool *pool, Vector place) {
    Wall wall = pool_wall(pool, (double[]){place.x, place.z});
    return (Clearance){wall.distance, vector(wall.normal[0], 0, wall.normal[1])};
}

// A step away from the nearest wall shows the other wall of a corner.
static void add_ball_at_wall(Pair *pair, const Pool *pool, Vector center, double radius) {
    Clearance wall = wall_clearance(pool, center);
    if (!(wall.distance - radius < pair->margin)) return;
    add(pair, plus_scaled(center, wall.normal, -radius), wall.normal, wall.distance - radius);
    double step = 2 * (pair->margin - (wall.distance - radius));
    Clearance other = wall_clearance(pool, plus_scaled(center, wall.normal, step));
    double alike = dot(other.normal, wall.normal);
    if (alike < 0.99)
        add(pair, plus_scaled(center, other.normal, -radius), other.normal,
            other.distance - step * alike - radius);
}

// An upright line or rod, which could stand between a body's points.
static void add_post(Pair *pair, const Body *body, double x, double z, double radius) {
    double reach = form_of(body)->reach, step = 2 * reach / POST_SAMPLES;
    Vector best = vector(x, body->pose.position.y, z);
    if (magnitude(minus(best, body->pose.position)) > reach + radius + pair->margin) return;
    Clearance nearest = clearance_at(body, best);
    for (int round = 0; round < 4; round++, step /= POST_SAMPLES / 2.0) {
        double middle = best.y;
        for (int i = -POST_SAMPLES / 2; i <= POST_SAMPLES / 2; i++) {
            Clearance here = clearance_at(body, vector(x, middle + i * step, z));
            if (here.distance < nearest.distance - 1e-9 * reach)
                nearest = here, best.y = middle + i * step;
        }
    }
    Vector push = vector(-nearest.normal.x, 0, -nearest.normal.z);
    if (magnitude(push) > 0.01)
        add(pair, plus_scaled(best, nearest.normal, -nearest.distance), direction_of(push),
            nearest.distance - radius);
}

static void add_posts(Pair *pair, const Body *body, const Outline *outline, const double at[2],
                      const double size[2]) {
    if (outline->shape == OUTLINE_ROUND) add_post(pair, body, at[0], at[1], size[0] / 2);
    for (int i = 0; outline->shape == OUTLINE_RECTANGLE && i < 4; i++)
        add_post(pair, body, at[0] + size[0] * (i & 1 ? 0.5 : -0.5),
                 at[1] + size[1] * (i & 2 ? 0.5 : -0.5), 0);
    for (int i = 0; outline->shape == OUTLINE_POLYGON && i < outline->corner_count; i++)
        add_post(pair, body, at[0] + outline->corners[i][0], at[1] + outline->corners[i][1], 0);
}

double contacts_with_walls(Contacts *contacts, const Body *body, int index, const Pool *pool,
                           double margin) {
    const Form *form = form_of(body);
    Pair pair = pair_begin(contacts, index, POOL, form->reach, margin);
    if (form->shape == SHAPE_SPHERE) {
        add_ball_at_wall(&pair, pool, body->pose.position, form->reach);
        return pair.least;
    }
    for (int i = 0; i < pool->obstacle_count; i++)
        add_posts(&pair, body, &pool->obstacles[i].outline, pool->obstacles[i].at,
                  pool->obstacles[i].size);
    if (pool->outline.shape == OUTLINE_POLYGON)
        add_posts(&pair, body, &pool->outline, (double[]){0, 0}, pool->size);
    for (int i = 0; i < points_needed(form, false); i++)
        add_ball_at_wall(&pair, pool, to_world(body, form->points[i]), 0);
    return pair.least;
}

// A step away from the nearest wall shows the side beside a floor, or the floor beside a side.
static void add_ball_at_container(Pair *pair, const Hollow *hollow, const ContainerMotion *motion,
                                  Vector center, double radius) {
    Vector away = {0}, first = {0};
    for (int round = 0; round < 2; round++) {
        ContainerWall wall = WIDE_CALL(container_wall)(hollow, motion, plus(center, away));
        double gap = wall.distance - dot(away, wall.normal) - radius;
        if (!(gap < pair->margin) || dot(first, wall.normal) > 0.99) return;
        Vector place = plus_scaled(center, wall.normal, -radius);
        pair->wall.linear = container_velocity_at(motion, place);
        add(pair, place, wall.normal, gap);
        first = wall.normal;
        away = scaled(first, 2 * (pair->margin - gap));
    }
}

void contacts_with_containers(Contacts *contacts, const Body *body, int index,
                              const ContainerSet *containers, double time, double margin) {
    const Form *form = form_of(body);
    for (const Container *container = containers->items;
         container < containers->items + containers->count; container++) {
        const Hollow *hollow = &container->hollow;
        ContainerMotion motion = container_motion(container, time);
        double handle =
            hollow->form.handle_radius > 0 ? magnitude(vector_from(container->own.handle)) : 0;
        double reach = hollow->reach + handle + 2 * hollow->form.handle_radius;
        double room =
            margin + (magnitude(motion.velocity) + 2 * reach * magnitude(motion.spin)) * TICK;
        if (magnitude(minus(container_point(&motion, hollow->middle), body->pose.position)) >
            reach + form->reach + room)
            continue;
        Pair pair = pair_begin(contacts, index, POOL, form->reach, room);
        if (form->shape == SHAPE_SPHERE)
            add_ball_at_container(&pair, hollow, &motion, body->pose.position, form->reach);
        for (int i = 0; i < form->point_count; i++)
            add_ball_at_container(&pair, hollow, &motion, to_world(body, form->points[i]), 0);
    }
}

// `way` is 1 if `body` is the pair's first, and -1 if it is the second.
static void add_points(Pair *pair, const Body *body, const Body *other, double way) {
    const Form *form = form_of(body), *target = form_of(other);
    if (form->shape == SHAPE_SPHERE) {
        Clearance near = clearance_at(other, body->pose.position);
        // Midway, so that friction turns both bodies about the same point.
        add(pair, plus_scaled(body->pose.position, near.normal, -(near.distance + form->reach) / 2),
            scaled(near.normal, way), near.distance - form->reach);
    }
    for (int i = 0; i < form->point_count; i++) {
        Vector place = to_world(body, form->points[i]);
        Vector beyond =
            minus(each_absolute(minus(to_body(other, place), target->middle)), target->half);
        if (largest_part(beyond) > pair->margin) continue;
        Clearance near = clearance_at(other, place);
        add(pair, place, scaled(near.normal, way), near.distance);
    }
}

static double extent_along(const Body *body, Vector direction) {
    return form_extent(form_of(body), matrix_undo(&body->axes, direction));
}

// The direction in which two boxes are farthest apart, towards the first. Sides win ties.
static Clearance separate_boxes(const Body *a, const Body *b) {
    Vector offset = minus(a->pose.position, b->pose.position);
    Clearance best = {.distance = -INFINITY};
    for (int i = 0; i < 15; i++) {
        Vector axis =
            i < 6 ? matrix_column(i < 3 ? &a->axes : &b->axes, i % 3)
                  : cross(matrix_column(&a->axes, i / 3 - 2), matrix_column(&b->axes, i % 3));
        if (dot(axis, axis) < 1e-6) continue;
        axis = scaled(direction_of(axis), dot(axis, offset) < 0 ? -1 : 1);
        double gap = dot(axis, offset) - extent_along(a, axis) - extent_along(b, axis);
        if (gap > best.distance + (i < 6 ? 0 : 1e-5 * form_of(a)->reach))
            best = (Clearance){gap, axis};
    }
    return best;
}

// Narrows `shares` to the part of a segment that lies in a box. False if none does.
static bool clip_segment(Vector from, Vector to, Vector half, double shares[2]) {
    for (int axis = 0; axis < 3; axis++) {
        double start = from.at[axis], run = to.at[axis] - start;
        if (run == 0) {
            if (fabs(start) > half.at[axis]) return false;
            continue;
        }
        double low = (-half.at[axis] - start) / run, high = (half.at[axis] - start) / run;
        shares[0] = greater(shares[0], lesser(low, high));
        shares[1] = lesser(shares[1], greater(low, high));
    }
    return shares[0] <= shares[1];
}

// The ends of what a box's edges have inside the other box. `outward` leads from the other to it.
static void add_edges(Pair *pair, const Body *body, const Body *other, Vector outward, double way) {
    Vector half = plus_scaled(form_of(other)->half, vector(1, 1, 1), pair->margin),
           corners[BOX_CORNERS];
    double side = dot(other->pose.position, outward) + extent_along(other, outward);
    for (int i = 0; i < BOX_CORNERS; i++) corners[i] = to_world(body, form_of(body)->points[i]);
    for (int from = 0; from < BOX_CORNERS; from++)
        for (int bit = 1; bit < BOX_CORNERS; bit *= 2) {
            double shares[2] = {0, 1};
            if (from & bit || !clip_segment(to_body(other, corners[from]),
                                            to_body(other, corners[from | bit]), half, shares))
                continue;
            for (int end = 0; end < 2; end++) {
                Vector place = between(corners[from], corners[from | bit], shares[end]);
                add(pair, place, scaled(outward, way), dot(place, outward) - side);
            }
        }
}

double contacts_between(Contacts *contacts, const Body *bodies, int first, int second,
                        double margin) {
    const Body *a = &bodies[first], *b = &bodies[second];
    const Form *forms[2] = {form_of(a), form_of(b)};
    Pair pair =
        pair_begin(contacts, first, second, lesser(forms[0]->reach, forms[1]->reach), margin);
    if (forms[0]->shape == SHAPE_BOX && forms[1]->shape == SHAPE_BOX) {
        Clearance apart = separate_boxes(a, b);
        if (apart.distance >= margin) return margin;
        add_edges(&pair, a, b, apart.normal, 1);
        add_edges(&pair, b, a, scaled(apart.normal, -1), -1);
        return apart.distance;
    }
    if (is_clear_of_sides(a, b, margin) || is_clear_of_sides(b, a, margin)) return margin;
    // A ball's centre is enough against a ball or a box, but not against a mesh's hollows.
    if (forms[0]->shape != SHAPE_BOX || forms[1]->shape != SHAPE_SPHERE) add_points(&pair, a, b, 1);
    if (forms[0]->shape != SHAPE_SPHERE || forms[1]->shape == SHAPE_MESH)
        add_points(&pair, b, a, -1);
    return pair.least;
}
