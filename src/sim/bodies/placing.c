#include "sim/bodies/placing.h"

#include "math/random.h"
#include "sim/bodies/contacts.h"
#include "sim/bodies/cruise.h"
#include "sim/bodies/path.h"

enum { MOST_DRAWS = 1000 };

static const double RANDOM_REACH = 0.3; // of the pool's size, either side of its middle
// A body that just touches may seem, by rounding, to overlap by this share of its reach.
static const double SLACK = 1e-6;

static bool check_sizes(const BodySettings *body, Error *error) {
    if (!body->guided || body->soft)
        return error_set(
            error,
            "only a rigid box with a path can change its size; \"path\": {} keeps it in place");
    for (int i = 0; i < body->sizes.count; i++) {
        Vector size = vector_from(body->sizes.rows[i] + 1);
        if (largest_part(size) > 200 || lesser(lesser(size.x, size.y), size.z) < 0.001)
            return error_set(
                error, "the sides in row %d must be from 0.001 to 200 m; a row is [time, x, y, z]",
                i + 1);
    }
    return path_check_keyframes(&body->path, &body->sizes, error);
}

bool placing_check_settings(const BodySettings *body, Error *error) {
    if (body->sizes.count && !check_sizes(body, error)) return body_refuse(body, "sizes", error);
    if (body->cruises && !cruise_check(body, error)) return false;
    if (body->figure && *body->mesh) {
        error_describe(error, "", "a mesh comes from a file or is a figure, not both");
        return body_refuse(body, "figure", error);
    }
    if (body->shape == SHAPE_MESH && !*body->mesh && !body->figure) {
        error_describe(error, "",
                       "a mesh needs its file, such as \"mesh\": \"duck.obj\", or a figure");
        return body_refuse(body, "shape", error);
    }
    if (!body->guided) return true;
    if (body->dropped) {
        error_describe(error, "", "an object has a path or a drop, not both; set one to null");
        return body_refuse(body, "path", error);
    }
    const char *key;
    return path_check(&(Guide){.path = &body->path}, &key, error) || body_refuse(body, key, error);
}

// To the nanosecond, so that 3 x 0.1 s falls on the same frame as 0.3 s.
double release_time(const BodySettings *body, int release) {
    const Drop *drop = &body->drop;
    if (!body->dropped || (drop->once && release > 0)) return INFINITY;
    double time = release ? drop->first + release * drop->every : drop->first;
    return floor(time * 1e9 + 0.5) / 1e9;
}

// How far it reaches from its centre along an axis of the world, forward and back.
static void extents_of(const Form *form, Quaternion rotation, int axis, double extents[2]) {
    Matrix axes = axes_of(form, rotation);
    extents[0] = form_extent(form, axes.rows[axis]);
    extents[1] = form_extent(form, scaled(axes.rows[axis], -1));
}

// How deep it would be in the walls, and in the ground.
static void measure_overlaps(const Body *body, const Pose *pose, const Surroundings *around,
                             double overlaps[2]) {
    Body trial = *body;
    Contacts none = {0};
    trial.form = (const char *)form_of(body) - (const char *)&trial;
    trial.pose = *pose;
    trial.axes = axes_of(form_of(body), pose->rotation);
    double slack = SLACK * form_of(body)->reach;
    overlaps[0] = -contacts_with_walls(&none, &trial, 0, &around->settings->pool, 0) - slack;
    overlaps[1] = -contacts_with_ground(&none, &trial, 0, around->basin, 0) - slack;
}

// The body's size has a say only where it would not otherwise clear the walls.
static bool draw_place(const Body *body, const BodySettings *own, const Surroundings *around,
                       int release, Pose *pose) {
    uint64_t stream = random_stream(around->settings->seed, own->name);
    for (uint64_t draw = 0; draw < MOST_DRAWS; draw++) {
        for (int axis = 0; axis < 2; axis++) {
            double size = around->settings->pool.size[axis], extents[2];
            extents_of(form_of(body), pose->rotation, 2 * axis, extents);
            double room = greater(size / 2 - greater(extents[0], extents[1]), 0);
            double share = random_uniform(stream, (draw << 40) + 2ULL * release + axis);
            pose->position.at[2 * axis] =
                (2 * share - 1) *
                lesser(own->drop.usual_spread ? RANDOM_REACH * size : own->drop.spread[axis], room);
        }
        double overlaps[2];
        measure_overlaps(body, pose, around, overlaps);
        if (overlaps[0] <= 0 && overlaps[1] <= 0) return true;
    }
    return false;
}

Pose release_pose(const Body *body, const BodySettings *own, const Surroundings *around,
                  int release) {
    Guide guide = body_guide(own, around);
    if (own->guided)
        return (Pose){path_position(&guide, 0),
                      path_rotation(&guide, path_first_heading(&guide), 0)};
    Pose pose = {vector_from(own->position), quaternion_from_degrees(vector_from(own->rotation))};
    if (!own->dropped) return pose;
    pose.position = vector(own->drop.at[0], own->drop.height, own->drop.at[1]);
    // The first place is known to be clear.
    if (own->drop.random && !draw_place(body, own, around, release, &pose))
        draw_place(body, own, around, 0, &pose);
    return pose;
}

static bool check_fit(const Form *form, const BodySettings *own, const Pose *pose, const Pool *pool,
                      const char *place_key, Error *error) {
    static const char *const size_keys[] = {"radius", "size", "length"};
    for (int axis = 0; axis < 2 && !pool_is_open(pool); axis++) {
        double size = pool->size[axis], place = pose->position.at[2 * axis], extents[2];
        extents_of(form, pose->rotation, 2 * axis, extents);
        double least = extents[1] - size / 2, most = size / 2 - extents[0],
               slack = SLACK * form->reach;
        if (least > most + slack) {
            error_describe(error, "", "an object %g m across does not fit a pool %g m across",
                           extents[0] + extents[1], size);
            return body_refuse(own, size_keys[own->shape], error);
        }
        if (place < least - slack || place > most + slack) {
            error_describe(error, "",
                           "%c = %g m puts the object outside the pool or in its wall; keep it "
                           "between %g and %g",
                           "xz"[axis], place, least, most);
            return body_refuse(own, place_key, error);
        }
    }
    return true;
}

static bool check_pose(const Body *body, const BodySettings *own, const Pose *pose,
                       const Surroundings *around, Error *error) {
    const char *key = path_places(&own->path) ? path_place_key(&own->path) : "position";
    const char *place_key = own->dropped ? "drop.at" : key;
    if (!check_fit(form_of(body), own, pose, &around->settings->pool, place_key, error))
        return false;
    double overlaps[2];
    Vector place = pose->position;
    measure_overlaps(body, pose, around, overlaps);
    if (overlaps[0] > 0) {
        if (own->dropped && own->drop.random)
            error_describe(
                error, "",
                "no random place clears the walls and the obstacles; give one as [x, z]");
        else
            error_describe(error, "",
                           "at x = %g, z = %g the object is %.2g m into a wall or an obstacle",
                           place.x, place.z, overlaps[0]);
        return body_refuse(own, place_key, error);
    }
    if (overlaps[1] <= 0) return true;
    double lowest = place.y + overlaps[1] + SLACK * form_of(body)->reach;
    if (around->basin->bed)
        error_describe(error, "", "y = %g m puts the object %.2g m into the bed", place.y,
                       overlaps[1]);
    else
        error_describe(error, "", "y = %g m puts the object into the floor; the lowest is %g",
                       place.y, lowest);
    return body_refuse(own, own->dropped ? "drop.height" : key, error);
}

bool placing_check(const Body *body, const BodySettings *own, const Surroundings *around,
                   Error *error) {
    Guide guide = body_guide(own, around);
    const char *key;
    if (guide.recording && !path_check(&guide, &key, error)) return body_refuse(own, key, error);
    Pose pose = release_pose(body, own, around, 0);
    if (!check_pose(body, own, &pose, around, error)) return false;
    for (int i = 0; own->guided && i < path_row_count(&guide); i++) {
        double time = path_row_time(&guide, i);
        Vector motion =
            minus(path_position(&guide, time + TICK), path_position(&guide, time - TICK));
        Quaternion heading = own->path.steer ? path_heading(motion) : no_rotation();
        pose = (Pose){path_position(&guide, time), path_rotation(&guide, heading, time)};
        if (check_pose(body, own, &pose, around, error)) continue;
        error_prefix(error, "in row %d, ", i + 1);
        return false;
    }
    return true;
}
