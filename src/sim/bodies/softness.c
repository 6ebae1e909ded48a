#include "sim/bodies/softness.h"

#include "sim/block.h"
#include "sim/bodies/barriers.h"
#include "sim/bodies/coupling.h"
#include "sim/bodies/tick.h"
#include "sim/motion.h"
#include "sim/soft/style.h"
#include "sim/solver.h"

#include <string.h>

enum { MOST_TETRAHEDRA = 1000000 }; // in a scene

static const double NANOSECONDS_A_TETRAHEDRON = 250; // in a step
// Of its size at rest: what a squash may make it, however it is pinched.
static const double FLATTEST = 0.45, LONGEST = 2.2;

// So that a step ends at every frame.
static int steps_per_second(const WorldSettings *settings, const BodySettings *own) {
    return (own->softness.steps_per_second + settings->fps - 1) / settings->fps * settings->fps;
}

static bool names(const char *word, const WorldSettings *settings, int other) {
    if (other < 0) return !strcmp(word, other == HIT_FLOOR ? "floor" : "walls");
    return !strcmp(word, "objects") || !strcmp(word, settings->bodies[other].name);
}

static bool is_squashed_by(const Style *style, const WorldSettings *settings, int other) {
    for (int i = 0; i < style->squasher_count; i++)
        if (names(style->squashers[i], settings, other)) return true;
    return false;
}

static bool check_squashers(const WorldSettings *settings, const BodySettings *own, Error *error) {
    for (int i = 0; i < own->style.squasher_count; i++) {
        int other = HIT_WALL;
        while (other < settings->body_count && !names(own->style.squashers[i], settings, other))
            other++;
        if (other < settings->body_count) continue;
        error_describe(error, "", "\"%s\" is not floor, walls, objects or the name of an object",
                       own->style.squashers[i]);
        return body_refuse(own, "style.squash", error);
    }
    return true;
}

static bool refuse(const BodySettings *own, const char *key, const char *reason, Error *error) {
    error_describe(error, "", "%s", reason);
    return body_refuse(own, key, error);
}

bool softness_plan(const WorldSettings *settings, const BodySettings *own, BodySetPlan *plan,
                   Error *error) {
    if (!own->soft)
        return !own->cartoon ||
               refuse(own, "cartoon",
                      "only a soft object can squash and stretch; add \"soft\": {\"young\": 1e5}",
                      error);
    if (own->softness.pinned && own->dropped)
        return refuse(own, "soft.pin", "an object has a pin or a drop, not both; set one to null",
                      error);
    if (own->softness.pinned && own->cartoon)
        return refuse(own, "cartoon",
                      "a pinned object cannot squash and stretch; set soft.pin to null", error);
    if (own->sizes.count)
        return refuse(own, "sizes", "a soft object has one size at rest; remove this or soft",
                      error);
    int tetrahedra = 0;
    for (const BodySettings *body = settings->bodies; body <= own; body++)
        tetrahedra += body->soft ? body->softness.tetrahedra : 0;
    if (tetrahedra > MOST_TETRAHEDRA)
        return refuse(own, "soft.tetrahedra",
                      "a scene's objects may have 1,000,000 tetrahedra in all", error);
    block_reserve(&plan->skin_bytes, flesh_most_nodes(own), sizeof(float[3]));
    plan->cost +=
        NANOSECONDS_A_TETRAHEDRON * own->softness.tetrahedra * steps_per_second(settings, own);
    return check_squashers(settings, own, error);
}

bool softness_create(Body *body, const WorldSettings *settings, const BodySettings *own,
                     const Shell *mesh, Error *error) {
    // A box's sides are free to bulge, and a ball's contact is held by the rest of it.
    body->modulus =
        own->softness.young / (own->shape == SHAPE_BOX ? 1 : 1 - squared(own->softness.poisson));
    if (!body->has_flesh && !own->softness.pinned) return true; // a pin still has to be checked
    if (flesh_build(flesh_of(body), own, form_of(body), mesh, steps_per_second(settings, own)))
        return true;
    Vector low = minus(form_of(body)->middle, form_of(body)->half),
           high = plus(form_of(body)->middle, form_of(body)->half);
    error_describe(error, "",
                   "the pin holds no node of the object, which reaches from [%.3g, %.3g, %.3g] to "
                   "[%.3g, %.3g, %.3g]; widen it",
                   low.x, low.y, low.z, high.x, high.y, high.z);
    return body_refuse(own, "soft.pin", error);
}

Vector softness_dip(const Body *bodies, const WorldSettings *settings, int index) {
    const BodySettings *own = &settings->bodies[index];
    const Body *body = &bodies[index];
    Vector dip = {0};
    for (const Dent *dent = body->dents; own->cartoon && dent < body->dents + body->dent_count;
         dent++) {
        bool is_firm = dent->other < 0 || bodies[dent->other].rank < body->rank;
        if (!is_firm || !dent->is_bouncing || !is_squashed_by(&own->style, settings, dent->other))
            continue;
        double extent =
            form_extent(form_of(body), matrix_undo(&body->axes, scaled(dent->normal, -1)));
        double wanted =
            extent * (1 - greater(1 / style_stretch(&own->style, dent->arrival), FLATTEST));
        dip = plus_scaled(dip, dent->normal,
                          -greater(wanted / dent->deepest - 1, 0) *
                              greater(dent->depth - dent->from, 0));
    }
    return dip;
}

static Twist twist_at(const Body *body, double time) {
    const Leg *leg = &body->leg;
    return (Twist){plus_scaled(leg->twist.linear, leg->acceleration, time - leg->start),
                   leg->twist.angular};
}

// By the factor, or by as much of it as leaves no axis much longer than `longest`.
static Matrix squashed(const Matrix *strain, Vector normal, double factor, double longest) {
    double along = squared(magnitude(matrix_undo(strain, normal))), across = -along;
    for (int row = 0; row < 3; row++) across += dot(strain->rows[row], strain->rows[row]);
    Matrix squash = stretch_along(normal, clamped(across / (squared(longest) + 1.5), factor, 1));
    return matrix_product(&squash, strain);
}

// Stretched along its velocity, and then squashed until it fits before whatever it meets.
static Matrix target_of(const Vicinity *vicinity, const BodySettings *own) {
    if (!own->cartoon) return unit_matrix();
    Vector velocity =
        matrix_undo(&vicinity->axes, twist_at(vicinity->body, vicinity->now->time).linear);
    Matrix target =
        stretch_along(direction_of(velocity), style_stretch(&own->style, magnitude(velocity)));
    const Form *form = form_of(vicinity->body);
    for (int i = 0; i < vicinity->barriers.count; i++) {
        Clearance near = vicinity->barriers.clearance(vicinity, i, (Vector){0});
        Vector toward = scaled(near.normal, -1), own_way = matrix_undo(&target, toward);
        double extent = magnitude(own_way) * form_extent(form, direction_of(own_way));
        // A small thing may lie beside the tip rather than before it.
        Vector tip = scaled(matrix_apply(&target, own_way), extent / dot(own_way, own_way));
        near.distance = greater(near.distance,
                                extent + vicinity->barriers.clearance(vicinity, i, tip).distance);
        double at_rest = form_extent(form, toward), least = at_rest;
        if (is_squashed_by(&own->style, vicinity->now->around->settings, vicinity->items[i].other))
            least = clamped(near.distance + vicinity->sags[i], FLATTEST * at_rest, at_rest);
        double room = greater(near.distance, least);
        if (room >= extent) continue;
        target = squashed(&target, near.normal, room / extent,
                          greater(1.25 * own->style.maximum, LONGEST));
    }
    return target;
}

static void survey(Vicinity *vicinity, const Instant *now, int index) {
    Body *body = &now->bodies[index];
    const BodySettings *own = &now->around->settings->bodies[index];
    double longest = (own->cartoon ? own->style.maximum : 1) * form_of(body)->reach;
    vicinity_survey(vicinity, now, index, 1.2 * greater(flesh_reach(flesh_of(body)), longest));
}

void softness_release(const Instant *now, int index) {
    Body *body = &now->bodies[index];
    Vicinity vicinity;
    survey(&vicinity, now, index);
    Matrix target = target_of(&vicinity, &now->around->settings->bodies[index]);
    flesh_relax(flesh_of(body), &target);
    body->earlier = (Leg){.start = now->time, .twist = twist_at(body, now->time)};
}

double softness_due(const Body *body, const WorldSettings *settings, const BodySettings *own) {
    return flesh_stage_end(body->stage, steps_per_second(settings, own));
}

static void feel_liquid(Influences *influences, const Vicinity *vicinity, Vector gravity,
                        Vector velocity) {
    const Instant *now = vicinity->now;
    const WorldSettings *settings = now->around->settings;
    const Body *body = vicinity->body;
    Level level = coupling_level(body, now->around, now->time);
    coupling_held_level(body, now->around, &level);
    double depth = level_height(&level, vicinity->pose.position) - vicinity->pose.position.y;
    if (!solver_of(settings)->step || depth < -2 * form_of(body)->reach) return;
    // Particles in a dry pool have no level to press on it from.
    bool is_dry = settings->initial.dry || settings->initial.has_block;
    if (is_dry && body->rank == RANK_TWO_WAY && solver_of(settings)->touches_bodies) return;
    Vector flow = body->rank == RANK_TWO_WAY ? body->feeling.flow : (Vector){0};
    influences->liquid.density = settings->liquid.density;
    influences->liquid.gravity = matrix_undo(&vicinity->axes, gravity);
    influences->liquid.flow = matrix_undo(&vicinity->axes, minus(flow, velocity));
    influences->liquid.depth = depth;
}

void softness_advance(const Instant *now, int index) {
    const WorldSettings *settings = now->around->settings;
    const BodySettings *own = &settings->bodies[index];
    Body *body = &now->bodies[index];
    int64_t stage = body->stage++;
    if (!body->is_present) return;
    Vicinity vicinity;
    survey(&vicinity, now, index);
    Twist twist = twist_at(body, now->time);
    Vector gravity;
    pool_gravity(settings, now->time, gravity.at);
    Influences influences = {vicinity.barriers, .spin = matrix_undo(&vicinity.axes, twist.angular),
                             .target = target_of(&vicinity, own)};
    feel_liquid(&influences, &vicinity, gravity, twist.linear);
    Vector change = minus(twist.linear, body->earlier.twist.linear),
           turn = minus(twist.angular, body->earlier.twist.angular);
    bool is_shaken = magnitude(turn) > 0;
    // A free body's own acceleration is the same for all of it, and so deforms nothing.
    if (own->softness.pinned) {
        double rate = 1 / (now->time - body->earlier.start);
        influences.acceleration = matrix_undo(&vicinity.axes, plus_scaled(gravity, change, -rate));
        influences.spin_rate = matrix_undo(&vicinity.axes, scaled(turn, rate));
        is_shaken |= magnitude(change) + magnitude(twist.angular) > 0 || pool_moves(settings);
    }
    influences.is_at_rest = body_is_asleep(body);
    influences.is_steady = influences.is_at_rest || (!is_shaken && influences.liquid.density == 0);
    body->earlier = (Leg){.start = now->time, .twist = twist};
    flesh_advance(flesh_of(body), stage, &influences);
}

void softness_show(const Instant *now, int index, Snapshot *snapshot, Skin *skin) {
    Vicinity vicinity;
    survey(&vicinity, now, index);
    float(*nodes)[3] = block_at(snapshot, skin->nodes_offset);
    flesh_show(flesh_of(&now->bodies[index]), &vicinity.barriers, skin, nodes);
    for (int i = 0; i < skin->node_count; i++)
        vector_to_floats(plus(vicinity.pose.position,
                              matrix_apply(&vicinity.axes, vector_from_floats(nodes[i]))),
                         nodes[i]);
}
