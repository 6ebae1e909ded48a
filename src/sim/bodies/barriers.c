#include "sim/bodies/barriers.h"

#include "sim/bodies/dent.h"
#include "sim/bodies/tick.h"

// What comes nearer to a body's centre than this share of its least half side passes through it.
static const double CORE = 0.1;
static const double BULGE = 0.5; // how far a soft body claims room beyond itself, likewise

enum { MOST_STEPS = 8 };
static const double GRAZE = 0.02; // of its length, within which a ray has met a container

// A box is taken to go on behind the sides that face the viewpoint. Otherwise a node that a step
// takes past the middle of a thin board would be pushed out at the back.
static Clearance facing_box_clearance(const Form *box, Vector viewpoint, Vector point) {
    Clearance deepest = {.distance = -INFINITY};
    for (int axis = 0; axis < 3; axis++) {
        if (fabs(viewpoint.at[axis]) <= box->half.at[axis]) continue;
        double way = viewpoint.at[axis] < 0 ? -1 : 1,
               distance = way * point.at[axis] - box->half.at[axis];
        if (way * point.at[axis] < 0) point.at[axis] = 0;
        if (distance <= deepest.distance) continue;
        deepest = (Clearance){.distance = distance};
        deepest.normal.at[axis] = way;
    }
    Clearance outside = form_clearance(box, point);
    return outside.distance > 0 ? outside : deepest;
}

// Two soft bodies meet where each is as deep, for its softness, under its own surface at rest.
static Clearance body_clearance(const Vicinity *vicinity, const Barrier *barrier, Vector own,
                                Vector place) {
    const Form *form = form_of(&vicinity->now->bodies[barrier->other]);
    Vector point = matrix_undo(&barrier->axes, minus(place, barrier->pose.position));
    Clearance near = form->shape == SHAPE_BOX
                         ? facing_box_clearance(form, barrier->viewpoint, point)
                         : form_clearance(form, point);
    near.normal = matrix_apply(&barrier->axes, near.normal);
    if (barrier->share < 1)
        near.distance = greater(
            barrier->share * near.distance -
                (1 - barrier->share) * form_clearance(form_of(vicinity->body), own).distance,
            near.distance - (1 - barrier->share) * BULGE * least_part(form->half));
    return near;
}

// A wall is thin, so a node may have passed it. It is therefore sought from the body's centre.
static Clearance container_clearance(const Barrier *barrier, Vector center, Vector place) {
    Vector way = direction_of(minus(place, center));
    double length = magnitude(minus(place, center)), gone = 0;
    ContainerWall wall = WIDE_CALL(container_wall)(barrier->hollow, &barrier->motion, center);
    for (int step = 0; step < MOST_STEPS && gone < length && wall.distance > GRAZE * length;
         step++) {
        gone = lesser(gone + wall.distance - GRAZE * length / 2, length);
        wall = WIDE_CALL(container_wall)(barrier->hollow, &barrier->motion,
                                         plus_scaled(center, way, gone));
    }
    return (Clearance){wall.distance + (length - gone) * dot(way, wall.normal), wall.normal};
}

static Clearance clearance_of(const void *context, int index, Vector own) {
    const Vicinity *vicinity = context;
    const Barrier *barrier = &vicinity->items[index];
    const Basin *basin = vicinity->now->around->basin;
    Vector place = plus(vicinity->pose.position, matrix_apply(&vicinity->axes, own));
    Clearance near = barrier->hollow ? container_clearance(barrier, vicinity->pose.position, place)
                     : barrier->other == HIT_FLOOR ? ground_clearance(basin, place, place)
                     : barrier->other == HIT_WALL  ? wall_clearance(basin->pool, place)
                                                   : body_clearance(vicinity, barrier, own, place);
    return (Clearance){near.distance, matrix_undo(&vicinity->axes, near.normal)};
}

// Keeps the barrier that lies after the last, if it is near.
static void consider(Vicinity *vicinity, int index, double reach) {
    int slot = vicinity->barriers.count, other = vicinity->items[slot].other;
    if (!(clearance_of(vicinity, slot, (Vector){0}).distance < reach)) return;
    Vector grip = {0};
    double sag = 0;
    for (int side = 0; side < (other < 0 ? 1 : 2); side++) {
        const Body *owner = &vicinity->now->bodies[side ? other : index];
        for (const Dent *dent = owner->dents; dent < owner->dents + owner->dent_count; dent++) {
            if (dent->other != (side ? index : other)) continue;
            grip = plus_scaled(grip, dent->grip, side ? -1 : 1);
            sag = greater(sag, lesser(dent->sag, dent->depth));
        }
    }
    vicinity->grips[slot] = matrix_undo(&vicinity->axes, grip);
    vicinity->sags[slot] = sag;
    vicinity->barriers.count++;
}

static void consider_body(Vicinity *vicinity, int index, int which, double reach) {
    const Instant *now = vicinity->now;
    const Body *body = vicinity->body, *other = &now->bodies[which];
    if (which == index || !other->is_present || body->ignored >> which & 1 ||
        other->ignored >> index & 1)
        return;
    Pose pose = body_pose_at(other, now->time, now->planned_until);
    Vector apart = minus(vicinity->pose.position, pose.position);
    if (magnitude(apart) > reach + form_of(other)->reach) return;
    Barrier *barrier = &vicinity->items[vicinity->barriers.count];
    *barrier = (Barrier){which, .pose = pose, .axes = axes_of(form_of(other), pose.rotation),
                         .share = dent_share(body, other)};
    barrier->viewpoint = matrix_undo(&barrier->axes, apart);
    if (form_clearance(form_of(other), barrier->viewpoint).distance >
        CORE * least_part(form_of(body)->half))
        consider(vicinity, index, reach);
}

void vicinity_survey(Vicinity *vicinity, const Instant *now, int index, double reach) {
    const WorldSettings *settings = now->around->settings;
    const Body *body = &now->bodies[index];
    vicinity->barriers = (Barriers){0, clearance_of, vicinity, vicinity->grips};
    vicinity->now = now;
    vicinity->body = body;
    vicinity->pose =
        body->is_present ? body_pose_at(body, now->time, now->planned_until) : body->shown;
    vicinity->pose.position =
        plus(vicinity->pose.position, softness_dip(now->bodies, settings, index));
    vicinity->axes = quaternion_matrix(vicinity->pose.rotation);
    if (!body->is_present) return;
    for (int other = 0; other < settings->body_count; other++)
        consider_body(vicinity, index, other, reach);
    for (int other = HIT_WALL; other <= HIT_FLOOR; other++) {
        vicinity->items[vicinity->barriers.count] = (Barrier){.other = other};
        consider(vicinity, index, reach);
    }
    const ContainerSet *containers = now->around->containers;
    for (int i = 0; i < containers->count; i++) {
        vicinity->items[vicinity->barriers.count] =
            (Barrier){HIT_WALL, .hollow = &containers->items[i].hollow,
                      .motion = container_motion(&containers->items[i], now->time)};
        consider(vicinity, index, reach);
    }
}
