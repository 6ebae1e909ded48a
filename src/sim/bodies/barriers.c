#include "sim/bodies/barriers.h"

#include "sim/bodies/dent.h"
#include "sim/bodies/tick.h"

// What comes nearer to a body's centre than this share of its least half side passes through it.
static const double CORE = 0.1;
static const double BULGE = 0.5; // how far a soft body claims room beyond itself, likewise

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

static Clearance clearance_of(const void *context, int index, Vector own) {
    const Vicinity *vicinity = context;
    const Barrier *barrier = &vicinity->items[index];
    const Basin *basin = vicinity->now->around->basin;
    Vector place = plus(vicinity->pose.position, matrix_apply(&vicinity->axes, own));
    Clearance near = barrier->other == HIT_FLOOR  ? ground_clearance(basin, place, place)
                     : barrier->other == HIT_WALL ? wall_clearance(basin->pool, place)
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
    *barrier = (Barrier){which, pose, axes_of(form_of(other), pose.rotation),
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
        vicinity->items[vicinity->barriers.count].other = other;
        consider(vicinity, index, reach);
    }
}
