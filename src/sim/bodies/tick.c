#include "sim/bodies/tick.h"

#include "sim/bodies/coupling.h"
#include "sim/bodies/cruise.h"
#include "sim/bodies/dent.h"
#include "sim/bodies/forces.h"
#include "sim/bodies/path.h"
#include "sim/motion.h"
#include "sim/solver.h"

#include <string.h>

enum { TICKS_TO_SLEEP = 200 };

static const double CALM = 1e-3;   // a speed, as a share of what gravity adds in a tick
static const double FADED = 1e-20; // a speed that is on its way to a slow denormal
// Bodies that overlap by this share of the smaller one's radius cannot be pushed apart gently.
static const double TANGLED = 0.1;
static const double CRUSHED = 0.85; // how much farther a soft one yields, of its least half side

typedef struct {
    Body *bodies;
    int count;
    Contacts *contacts;
    const Surroundings *around;
    double start;
} Tick;

bool body_is_asleep(const Body *body) {
    return !body->is_present || body->calm_ticks >= TICKS_TO_SLEEP;
}

static Pose leg_pose(const Leg *leg, double time) {
    double elapsed = time - leg->start;
    Vector velocity = plus_scaled(leg->twist.linear, leg->acceleration, elapsed / 2);
    return (Pose){plus_scaled(leg->pose.position, velocity, elapsed),
                  quaternion_turned(leg->pose.rotation, scaled(leg->twist.angular, elapsed))};
}

Pose body_pose_at(const Body *body, double time, double until) {
    return time >= until || body_is_asleep(body) ? body->pose : leg_pose(&body->leg, time);
}

// Of its fastest point, or more.
static double top_speed(const Body *body, const Twist *twist) {
    Vector linear = each_absolute(twist->linear), angular = each_absolute(twist->angular);
    return linear.x + linear.y + linear.z +
           (angular.x + angular.y + angular.z) * form_of(body)->reach;
}

static double drop_under(const Body *body) {
    return form_extent(form_of(body), scaled(body->axes.rows[1], -1));
}

// Liquid moves with a body that is wet, or its particles press on it.
static bool is_dry(const Body *body) {
    return body->added_mass.y == 0 && dot(body->pressed, body->pressed) == 0;
}

static void forecast(Body *body, ForecastKind kind, double time, Vector position, int against) {
    Forecast *event = &body->forecasts[kind];
    if (!event->has_happened || (kind >= EVENT_BOUNCE && time >= event->time + EVENT_SPACING))
        *event = (Forecast){true, true, time, position, against};
}

// Moves it to the end of its leg. Until it meets y = 0 it falls freely, so that time is exact.
static void follow_leg(Body *body, double duration, double fall) {
    const Leg *leg = &body->leg;
    bool is_near = !body->forecasts[EVENT_IMPACT].has_happened &&
                   fabs(leg->pose.position.y) <= form_of(body)->reach +
                                                     2 * top_speed(body, &leg->twist) * TICK +
                                                     fabs(fall) * TICK;
    double before = is_near ? drop_under(body) : 0;
    Leg from_now = *leg;
    from_now.start = 0;
    body->pose = leg_pose(&from_now, duration);
    if (form_of(body)->shape != SHAPE_SPHERE) body->axes = quaternion_matrix(body->pose.rotation);
    if (!is_near) return;

    double after = drop_under(body), gap = leg->pose.position.y - before;
    if (gap < 0 || body->pose.position.y - after >= 0) return;
    double speed = leg->twist.linear.y - (after - before) / duration;
    double arrival = sqrt(greater(squared(speed) - 2 * fall * gap, 0));
    double delay = arrival > speed ? lesser(2 * gap / (arrival - speed), duration) : 0;
    Vector position = leg_pose(&from_now, delay).position;
    position.y = before + (after - before) * delay / duration;
    forecast(body, EVENT_IMPACT, leg->start + delay, position, 0);
}

static void guide(Body *body, const BodySettings *own, const Surroundings *around, double end) {
    if (body->is_parked) {
        body->twist = body->next;
        return;
    }
    Guide way = body_guide(own, around);
    if (own->sizes.count)
        form_resize_box((Form *)((char *)body + body->form),
                        path_keyframes_at(&own->path, &own->sizes, end));
    Vector motion = minus(path_position(&way, end), body->pose.position);
    if (own->path.steer) body->heading = path_steer(body->heading, motion);
    Quaternion turn = turn_between(body->pose.rotation, path_rotation(&way, body->heading, end));
    // What quaternion_turned would make this turn of.
    Vector angle = scaled(turn.axis, 2 / turn.w);
    angle = scaled(angle, 1 - dot(angle, angle) / 12);
    body->twist = body->next = body->mean =
        (Twist){scaled(motion, 1 / TICK), scaled(angle, 1 / TICK)};
}

static void feel_forces(const Tick *tick, Body *body) {
    const WorldSettings *settings = tick->around->settings;
    Medium medium = {.liquid = solver_of(settings)->step ? &settings->liquid : NULL};
    pool_gravity(settings, tick->start + TICK / 2, medium.gravity.at);
    if (body->rank == RANK_TWO_WAY && solver_of(settings)->touches_bodies) {
        medium.liquid = NULL;
        medium.gravity = plus_scaled(medium.gravity, body->pressed, 1 / body->mass);
        medium.torque = body->twisted;
    } else if (body->rank == RANK_TWO_WAY) {
        medium.level = coupling_level(body, tick->around, tick->start + TICK / 2);
        medium.flow = body->feeling.flow;
    } else if (pool_moves(settings)) {
        medium.level = level_at_rest(tick->around->basin, medium.gravity);
    }
    coupling_held_level(body, tick->around, &medium.level);
    forces_apply(body, &medium);
    const BodySettings *own = &settings->bodies[body - tick->bodies];
    if (own->cruises) cruise_drive(body, own);
    body->mean = (Twist){between(body->twist.linear, body->next.linear, 0.5),
                         between(body->twist.angular, body->next.angular, 0.5)};
    body->is_touched = body->is_leaned_on = false;
}

// How near to something it must be to reach it within the tick.
static double margin_of(const Body *body, double gravity) {
    return (top_speed(body, &body->mean) + 4 * gravity * TICK) * TICK;
}

static bool are_near(const Body *a, const Body *b, double margin) {
    Vector apart = minus(a->pose.position, b->pose.position);
    return dot(apart, apart) < squared(form_of(a)->reach + form_of(b)->reach + margin);
}

// True if one body has been forced so deep into the other that they had better pass.
static bool are_tangled(const Body *a, const Body *b, double gap) {
    return gap < -TANGLED * lesser(a->radius, b->radius);
}

static double give_of(const Body *body) {
    return body->modulus > 0 ? CRUSHED * least_part(form_of(body)->half) : 0;
}

// The first body is of the rank whose turn it is.
static void compare_pair(const Tick *tick, int first, int second) {
    Body *a = &tick->bodies[first], *b = &tick->bodies[second];
    double gravity = tick->around->settings->gravity,
           margin = margin_of(a, gravity) + margin_of(b, gravity);
    int count = tick->contacts->count;
    double gap = are_near(a, b, margin)
                     ? contacts_between(tick->contacts, tick->bodies, first, second, margin)
                     : margin;
    if (gap >= 0) a->ignored &= ~(1ULL << second);
    if (a->rank != b->rank && are_tangled(a, b, gap + give_of(a) + give_of(b)))
        a->ignored |= 1ULL << second;
    if (a->ignored >> second & 1) tick->contacts->count = count;
    if (tick->contacts->count == count) return;
    const BodySettings *own = tick->around->settings->bodies;
    if (own[first].cruises && own[second].cruises) cruise_part(tick->contacts, count, tick->bodies);
    for (int side = 0; side < (a->rank == b->rank ? 2 : 1); side++) {
        Body *body = side ? b : a;
        if (body_is_asleep(body)) feel_forces(tick, body);
        body->calm_ticks = 0;
        body->is_leaned_on = true;
    }
}

// Whether the first keeps track of the pair, and yields to the second.
static bool answers_for(const Body *bodies, int first, int second) {
    const Body *a = &bodies[first], *b = &bodies[second];
    return a->is_present && b->is_present && a->rank != RANK_GUIDED &&
           (b->rank < a->rank || (b->rank == a->rank && first < second));
}

static void compare_with_pool(const Tick *tick, int index) {
    Body *body = &tick->bodies[index];
    const WorldSettings *settings = tick->around->settings;
    double margin = margin_of(body, settings->gravity), need = form_of(body)->reach + margin;
    contacts_with_ground(tick->contacts, body, index, tick->around->basin, margin);
    contacts_with_containers(tick->contacts, body, index, tick->around->containers, tick->start,
                             margin);
    if (body->room < need)
        body->room =
            pool_wall(&settings->pool, (double[]){body->pose.position.x, body->pose.position.z})
                .distance;
    if (body->room < need)
        contacts_with_walls(tick->contacts, body, index, &settings->pool, margin);
}

// It must have come faster than from the least flight that counts.
static void note_bounce(const Tick *tick, const Contact *contact) {
    if (contact->arrival <= 2 * tick->around->settings->gravity * EVENT_SPACING) return;
    for (int side = 0; side < 2 && contact->bodies[side] != POOL; side++) {
        Body *body = &tick->bodies[contact->bodies[side]];
        if (body->rank != tick->bodies[contact->bodies[0]].rank || !is_dry(body)) continue;
        forecast(body, EVENT_BOUNCE, tick->start + contact->delay,
                 plus_scaled(body->pose.position, body->twist.linear, contact->delay),
                 side ? contact->bodies[0] : contact_other(contact));
    }
}

static void note_apex(Body *body) {
    const Leg *leg = &body->leg;
    body->airborne_ticks = !body->is_touched && is_dry(body) ? body->airborne_ticks + 1 : 0;
    if (leg->twist.linear.y <= 0 || body->next.linear.y > 0 ||
        body->airborne_ticks * TICK < EVENT_SPACING)
        return;
    double time = leg->start - leg->twist.linear.y / leg->acceleration.y;
    forecast(body, EVENT_APEX, time, leg_pose(leg, time).position, 0);
}

static void note_touches(const Tick *tick) {
    const Contacts *contacts = tick->contacts;
    for (const Contact *contact = contacts->items; contact < contacts->items + contacts->count;
         contact++) {
        if (!contact->is_pressed) continue;
        Body *body = &tick->bodies[contact->bodies[0]];
        body->is_touched = true;
        if (contact->bodies[1] != POOL && tick->bodies[contact->bodies[1]].rank == body->rank)
            tick->bodies[contact->bodies[1]].is_touched = true;
        note_bounce(tick, contact);
        if (!contact->is_ground) continue;
        Vector position = plus_scaled(body->pose.position, body->twist.linear, contact->delay);
        position =
            plus_scaled(position, contact->normal,
                        -contact->gap - dot(minus(position, body->pose.position), contact->normal));
        forecast(body, EVENT_LANDING, tick->start + contact->delay, position, 0);
    }
}

// The pool's contacts come last, so that it wins where a body is squeezed.
static void collide(const Tick *tick, Rank rank) {
    tick->contacts->count = 0;
    for (int i = 0; i < tick->count; i++)
        for (int j = 0; tick->bodies[i].rank == rank && j < tick->count; j++)
            if (answers_for(tick->bodies, i, j) &&
                !(body_is_asleep(&tick->bodies[i]) && body_is_asleep(&tick->bodies[j])))
                compare_pair(tick, i, j);
    for (int i = 0; i < tick->count; i++)
        if (tick->bodies[i].rank == rank && !body_is_asleep(&tick->bodies[i]))
            compare_with_pool(tick, i);
    if (tick->contacts->count == 0) return;
    contacts_solve(tick->contacts, tick->bodies, tick->count, tick->around->settings->gravity);
    note_touches(tick);
}

static Vector without_faded(Vector speeds) {
    for (int axis = 0; axis < 3; axis++)
        if (fabs(speeds.at[axis]) < FADED) speeds.at[axis] = 0;
    return speeds;
}

// Only a body that lies alone in a pool at rest, and feels no waves, can sleep.
static void count_calm(const Tick *tick, Body *body) {
    const WorldSettings *settings = tick->around->settings;
    bool is_calm = body->is_touched && !body->is_leaned_on && body->rank == RANK_ONE_WAY &&
                   !pool_moves(settings) && !settings->container_count &&
                   top_speed(body, &body->mean) < CALM * settings->gravity * TICK;
    body->calm_ticks = is_calm ? body->calm_ticks + 1 : 0;
    if (!body_is_asleep(body)) return;
    body->twist = body->next = body->mean = (Twist){0};
    body->leg = (Leg){.start = tick->start, .pose = body->pose};
}

static bool has_keyframes(const BodySettings *own) {
    return path_places(&own->path) || own->path.rotations.count > 0 || own->sizes.count > 0;
}

static bool has_stayed(const Body *body) {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the sign of a zero counts
    return !memcmp(&body->pose, &body->leg.pose, sizeof(Pose));
}

static void move(const Tick *tick, Body *body) {
    const BodySettings *own = &tick->around->settings->bodies[body - tick->bodies];
    if (own->cruises) body->mean.linear.y = body->next.linear.y = 0;
    body->leg = (Leg){.start = tick->start, .pose = body->pose, .twist = body->mean};
    bool is_free = !body->is_touched && body->rank != RANK_GUIDED;
    if (is_free) {
        body->leg.twist.linear = body->twist.linear;
        body->leg.acceleration = scaled(minus(body->next.linear, body->twist.linear), 1 / TICK);
    }
    const WorldSettings *settings = tick->around->settings;
    double fall = is_free && !pool_moves(settings) ? -settings->gravity : body->leg.acceleration.y;
    if (body->rank != RANK_GUIDED) note_apex(body);
    dents_end(body);
    if (!body->is_parked) {
        follow_leg(body, TICK, fall);
        body->is_parked = body->rank == RANK_GUIDED && !has_keyframes(own) && has_stayed(body);
    }
    body->room -= (fabs(body->mean.linear.x) + fabs(body->mean.linear.z)) * TICK;
    body->twist = (Twist){without_faded(body->next.linear), without_faded(body->next.angular)};
    count_calm(tick, body);
}

void tick_plan(Body *bodies, Contacts *contacts, const Surroundings *around, int64_t number) {
    Tick tick = {bodies, around->settings->body_count, contacts, around,
                 (double)number / TICKS_PER_SECOND};
    unsigned ranks = 0;
    for (int i = 0; i < tick.count; i++) {
        ranks |= 1U << bodies[i].rank;
        if (bodies[i].rank == RANK_GUIDED)
            guide(&bodies[i], &around->settings->bodies[i], around,
                  (double)(number + 1) / TICKS_PER_SECOND);
        else if (!body_is_asleep(&bodies[i]))
            feel_forces(&tick, &bodies[i]);
    }
    for (Rank rank = RANK_ONE_WAY; rank <= RANK_TWO_WAY; rank++)
        if (ranks >> rank & 1) collide(&tick, rank);
    for (int i = 0; i < tick.count; i++)
        if (!body_is_asleep(&bodies[i])) move(&tick, &bodies[i]);
}

// A body that appears inside another passes through it.
static void untangle(Body *bodies, int count, int index) {
    for (int other = 0; other < count; other++) {
        int first = answers_for(bodies, index, other) ? index : other,
            second = index + other - first;
        if (!answers_for(bodies, first, second)) continue;
        bodies[first].ignored &= ~(1ULL << second);
        if (!are_near(&bodies[first], &bodies[second], 0)) continue;
        double gap = contacts_between(&(Contacts){0}, bodies, first, second, 0);
        if (are_tangled(&bodies[first], &bodies[second], gap))
            bodies[first].ignored |= 1ULL << second;
    }
}

void tick_place(Body *bodies, int index, const Pose *pose, const Surroundings *around, double time,
                double until) {
    const BodySettings *own = &around->settings->bodies[index];
    Body *body = &bodies[index];
    body->is_present = true;
    body->calm_ticks = 0;
    body->room = 0;
    memset(body->forecasts, 0, sizeof body->forecasts);
    body->dent_count = body->airborne_ticks = 0;
    body->added_mass = vector(INFINITY, INFINITY, INFINITY); // whatever it has now, it did not gain
    Guide way = body_guide(own, around);
    body->heading = path_first_heading(&way);
    body->pose = *pose;
    body->axes = axes_of(form_of(body), pose->rotation);
    // One that starts on the ground does not land there.
    double slack = 1e-9 * form_of(body)->reach;
    body->forecasts[EVENT_LANDING].has_happened =
        contacts_with_ground(&(Contacts){0}, body, index, around->basin, slack) < slack;

    body->twist = (Twist){vector_from(own->velocity), scaled(vector_from(own->spin), PI / 180)};
    body->leg = (Leg){.start = time, .pose = *pose, .twist = body->twist};
    pool_gravity(around->settings, time, body->leg.acceleration.at);
    if (until > time) follow_leg(body, until - time, body->leg.acceleration.y);
    body->twist.linear = plus_scaled(body->twist.linear, body->leg.acceleration, until - time);
    untangle(bodies, around->settings->body_count, index);
}
