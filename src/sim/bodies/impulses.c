// Sequential impulses, in two passes. The first finds the mean twists that bring each gap to where
// it should be at the end of the tick, and the second the twists at that end. So a bounce is timed
// within its tick, and mending an overlap leaves no speed behind. Bodies that touch form an island,
// and no island has a say in another's rounding.
#include "sim/bodies/dent.h"

#include <assert.h>

enum { MOST_ROUNDS = 40 };

static const double SETTLED = 1e-5; // a change of speed, as a share of what gravity adds in a tick

static Twist *twist_in(Body *body, Pass pass) {
    return pass == PASS_MEAN ? &body->mean : &body->next;
}

static bool moves_second(const Contact *contact, const Body *bodies) {
    return contact->bodies[1] != POOL &&
           bodies[contact->bodies[1]].rank == bodies[contact->bodies[0]].rank;
}

static double row_speed(const Row *row, const Twist *first, const Twist *second) {
    return dot(row->direction, minus(first->linear, second->linear)) +
           dot(row->levers[0], first->angular) - dot(row->levers[1], second->angular);
}

static Row row_along(const Contact *contact, const Body *bodies, Vector direction) {
    Row row = {.direction = direction};
    double yield = 0;
    for (int side = 0; side < 2 && contact->bodies[side] != POOL; side++) {
        const Body *body = &bodies[contact->bodies[side]];
        row.levers[side] = cross(minus(contact->place, body->pose.position), direction);
        if (side && !moves_second(contact, bodies)) break;
        Vector linear = each_times(matrix_undo(&body->axes, direction), body->inverse_mass);
        Vector angular =
            matrix_apply(&body->inverse_inertia, matrix_undo(&body->axes, row.levers[side]));
        row.yields[side] =
            (Twist){matrix_apply(&body->axes, linear), matrix_apply(&body->axes, angular)};
        yield += dot(row.yields[side].linear, direction) +
                 dot(row.yields[side].angular, row.levers[side]);
    }
    row.mass = 1 / yield;
    return row;
}

// Sets how fast the gap must open, on average and at the end.
static void aim(Contact *contact, Body *bodies, const Body *second, double restitution,
                double gravity) {
    const Body *first = &bodies[contact->bodies[0]];
    double speed =
        row_speed(&contact->rows[0], &first->twist, second ? &second->twist : &contact->wall);
    double end_speed =
        row_speed(&contact->rows[0], &first->next, second ? &second->next : &contact->wall);
    double acceleration = contact->acceleration = (end_speed - speed) / TICK;
    dent_join(contact, bodies);
    double gap = greater(contact->gap, 0);
    contact->least_speeds[PASS_MEAN] = closing_limit(contact->gap);
    contact->arrival = 0;
    contact->least_speeds[PASS_NEXT] = 0;
    contact->delay = TICK;
    if (gap + (speed + end_speed) / 2 * TICK >= 0) return;
    double arrival = contact->arrival = sqrt(greater(squared(speed) - 2 * acceleration * gap, 0));
    contact->delay = arrival > speed ? lesser(2 * gap / (arrival - speed), TICK) : 0;
    double rebound = restitution * arrival, rest = TICK - contact->delay;
    double loss = lesser(acceleration, 0) * rest;
    if (rebound < 2 * gravity * TICK || rebound + loss < 0) return; // or it would bounce for ever
    contact->least_speeds[PASS_MEAN] += (rebound + loss / 2) * rest / TICK;
    contact->least_speeds[PASS_NEXT] = rebound + loss;
}

static void prepare(Contact *contact, Body *bodies, double gravity) {
    assert(bodies);
    const Body *first = &bodies[contact->bodies[0]];
    const Body *second = contact->bodies[1] == POOL ? NULL : &bodies[contact->bodies[1]];
    const Body *partner = second && second->rank != RANK_GUIDED ? second : first;
    Vector normal = contact->normal;
    Vector across =
        direction_of(cross(normal, fabs(normal.x) < 0.7 ? vector(1, 0, 0) : vector(0, 1, 0)));
    contact->rows[0] = row_along(contact, bodies, normal);
    contact->rows[1] = row_along(contact, bodies, across);
    contact->rows[2] = row_along(contact, bodies, cross(normal, across));
    // One mass for both, so that a sliding contact is braked straight against its motion.
    contact->rows[1].mass = contact->rows[2].mass =
        lesser(contact->rows[1].mass, contact->rows[2].mass);
    contact->friction = lesser(first->friction, partner->friction);
    contact->is_pressed = true;
    aim(contact, bodies, second, lesser(first->restitution, partner->restitution), gravity);
}

// Returns the change of speed. `second` is NULL if it does not yield.
static double set_impulse(Row *row, double impulse, Twist *first, Twist *second) {
    double change = impulse - row->impulse;
    if (change == 0) return 0;
    row->impulse = impulse;
    first->linear = plus_scaled(first->linear, row->yields[0].linear, change);
    first->angular = plus_scaled(first->angular, row->yields[0].angular, change);
    if (second) {
        second->linear = plus_scaled(second->linear, row->yields[1].linear, -change);
        second->angular = plus_scaled(second->angular, row->yields[1].angular, -change);
    }
    return fabs(change) / row->mass;
}

static double relax(Contact *contact, Body *bodies, Pass pass) {
    Twist *first = twist_in(&bodies[contact->bodies[0]], pass);
    Twist *other = contact->bodies[1] == POOL ? NULL : twist_in(&bodies[contact->bodies[1]], pass);
    Twist *yielding = moves_second(contact, bodies) ? other : NULL;
    const Twist *second = other ? other : &contact->wall;
    Row *rows = contact->rows;
    double lack = contact->least_speeds[pass] - row_speed(rows, first, second);
    double change =
        set_impulse(rows, greater(rows[0].impulse + lack * rows[0].mass, 0), first, yielding);

    double grips[2], most = contact->friction * rows[0].impulse;
    for (int i = 0; i < 2; i++)
        grips[i] = rows[1 + i].impulse - row_speed(&rows[1 + i], first, second) * rows[1 + i].mass;
    double grip = sqrt(squared(grips[0]) + squared(grips[1])),
           share = grip > most ? most / grip : 1;
    for (int i = 0; i < 2; i++)
        change = greater(change, set_impulse(&rows[1 + i], grips[i] * share, first, yielding));
    return change;
}

static void solve_island(Contacts *contacts, Body *bodies, int island, double gravity) {
    Contact *end = contacts->items + contacts->count;
    for (Pass pass = 0; pass < PASSES; pass++) {
        double change = INFINITY;
        for (int round = 0; round < MOST_ROUNDS && change > SETTLED * gravity * TICK; round++) {
            change = 0;
            for (Contact *contact = contacts->items; contact < end; contact++)
                if (contact->island == island && contact->is_pressed)
                    change = greater(change, relax(contact, bodies, pass));
        }
        for (Contact *contact = contacts->items; pass == PASS_MEAN && contact < end; contact++) {
            if (contact->island != island) continue;
            contact->is_pressed = contact->rows[0].impulse > 0 || contact->delay < TICK ||
                                  contact->gap < gravity * squared(TICK) / 2;
            for (int i = 0; i < 3; i++) contact->rows[i].impulse = 0;
        }
    }
}

static int island_of(const int *parents, int body) {
    while (parents[body] != body) body = parents[body];
    return body;
}

void contacts_solve(Contacts *contacts, Body *bodies, int body_count, double gravity) {
    int parents[MAX_BODIES] = {0};
    uint64_t islands = 0;
    Contact *end = contacts->items + contacts->count;
    assert(body_count <= MAX_BODIES);
    for (int i = 0; i < body_count; i++) parents[i] = i;
    for (Contact *contact = contacts->items; contact < end; contact++) {
        prepare(contact, bodies, gravity);
        if (moves_second(contact, bodies))
            parents[island_of(parents, contact->bodies[1])] =
                island_of(parents, contact->bodies[0]);
    }
    dents_advance(contacts, bodies, gravity);
    for (Contact *contact = contacts->items; contact < end; contact++) {
        contact->island = island_of(parents, contact->bodies[0]);
        islands |= 1ULL << contact->island;
    }
    for (int island = 0; island < body_count; island++)
        if (islands >> island & 1) solve_island(contacts, bodies, island, gravity);
    dents_bear(contacts, bodies);
}
