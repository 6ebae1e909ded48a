#include "sim/bodies/dent.h"

// As shares of the way from a body's centre to its surface.
static const double DEEPEST = 0.5, DEEPEST_FLAT = 0.35, DEEPEST_SQUEEZED = 0.8, SQUEEZE = 0.03;
static const double SAME_SIDE = 0.8;      // a cosine between normals
static const double LEAST_UPWARD = 0.3;   // of a normal, for one body to lie on another
static const double SETTLING = 0.2;       // the damping ratio of a body that sags
static const double FASTEST = 0.1 / TICK; // radians a second
static const double ROLLING_FRICTION =
    0.1; // how far off centre a rolling patch bears, in its radii

// What a dent lies between.
typedef struct {
    Body *bodies[2];              // the second is NULL for the pool
    double extents[2], thickness; // towards each other; and their least half sides together
    double mass, restitution;
} Sides;

double dent_share(const Body *body, const Body *other) {
    if (body->modulus == 0) return 0;
    return other && other->modulus > 0 ? other->modulus / (body->modulus + other->modulus) : 1;
}

static Sides sides_of(Body *bodies, int first, const Dent *dent) {
    Body *a = &bodies[first], *b = dent->other < 0 ? NULL : &bodies[dent->other];
    Sides sides = {{a, b}, .mass = a->mass, .restitution = a->restitution};
    if (b && b->rank == a->rank) sides.mass = a->mass * b->mass / (a->mass + b->mass);
    if (b && dent->is_propped) sides.mass = dent->normal.y > 0 ? a->mass : b->mass;
    if (b && b->rank != RANK_GUIDED) sides.restitution = lesser(a->restitution, b->restitution);
    for (int side = 0; side < 2; side++) {
        const Body *body = sides.bodies[side];
        if (!body || body->modulus == 0) continue;
        Vector outward = matrix_undo(&body->axes, scaled(dent->normal, side ? 1 : -1));
        sides.extents[side] = greater(form_extent(form_of(body), outward), 0.01 * body->radius);
        sides.thickness += least_part(form_of(body)->half);
    }
    return sides;
}

static double power(double base, double exponent) {
    return base > 0 ? portable_exp(exponent * portable_log(base)) : 0;
}

// Under a force, or after taking up an energy. A box is a column that stands under its own weight,
// and anything else is Hertz's ball.
static double depth_in(const Body *body, double extent, double force, double energy) {
    const Form *form = form_of(body);
    // A body that lands on a corner may go on to lie on its side.
    double depth, most = lesser(extent, 1.25 * least_part(form->half)) *
                         (form->shape == SHAPE_SPHERE ? DEEPEST : DEEPEST_FLAT);
    if (form->shape == SHAPE_BOX) {
        double stiffness = 0.75 * body->modulus * form->volume / squared(extent);
        depth = force / stiffness + sqrt(2 * energy / stiffness);
    } else {
        double stiffness = 4 * body->modulus * sqrt(body->radius) / 3;
        depth = power(force / stiffness, 2.0 / 3) + power(2.5 * energy / stiffness, 0.4);
    }
    return depth / sqrt(1 + squared(depth / most));
}

static double depth_of(const Sides *sides, double force, double energy) {
    double depth = 0;
    for (int side = 0; side < 2; side++)
        if (sides->extents[side] > 0)
            depth += depth_in(sides->bodies[side], sides->extents[side], force,
                              energy * dent_share(sides->bodies[side], sides->bodies[!side]));
    return depth;
}

void dents_end(Body *body) {
    int kept = 0;
    for (int i = 0; i < body->dent_count; i++)
        if (body->dents[i].is_in_use) body->dents[kept++] = body->dents[i];
    body->dent_count = kept;
    for (int i = 0; i < kept; i++) body->dents[i].is_in_use = false;
}

// Two free bodies fall alike, and so feel no pull together. If the lower lies on something, the
// upper one's weight presses them.
static double pull_of(const Contact *contact, const Body *bodies, Dent *dent) {
    double pull = greater(-contact->acceleration, 0);
    int top = contact->normal.y < 0;
    if (dent->other < 0 || fabs(contact->normal.y) < LEAST_UPWARD) return pull;
    const Body *upper = &bodies[contact->bodies[top]], *lower = &bodies[contact->bodies[!top]];
    if (!dent->is_bouncing)
        dent->is_propped = upper->rank == lower->rank && lower->airborne_ticks == 0;
    double gain = dot(minus(upper->next.linear, upper->twist.linear), contact->normal) / TICK;
    return dent->is_propped ? greater(pull, top ? gain : -gain) : pull;
}

void dent_join(Contact *contact, Body *bodies) {
    Body *body = &bodies[contact->bodies[0]];
    int other = contact_other(contact);
    contact->dent = -1;
    if (body->modulus == 0 && (other < 0 || bodies[other].modulus == 0)) return;
    Dent *dent = body->dents, *end = dent + body->dent_count;
    while (dent < end && (dent->other != other || dot(dent->normal, contact->normal) < SAME_SIDE))
        dent++;
    if (dent == body->dents + MAX_DENTS) return;
    if (dent == end) body->dents[body->dent_count++] = (Dent){.other = other};
    if (!dent->is_in_use || -contact->gap > dent->overlap) {
        dent->overlap = -contact->gap;
        dent->normal = contact->normal;
        dent->pull = pull_of(contact, bodies, dent);
    }
    dent->is_in_use = true;
    contact->gap += dent->depth;
    contact->dent = (int)(dent - body->dents);
}

static void strike(Dent *dent, const Sides *sides, const Contact *contact, double gravity) {
    double arrival = contact->arrival, rebound = sides->restitution * arrival;
    double give = depth_of(sides, 0, sides->mass * squared(arrival) / 2);
    dent->from = dent->depth;
    dent->deepest = greater(depth_of(sides, dent->load, sides->mass * squared(arrival) / 2),
                            dent->from + 0.1 * give);
    dent->rate = dent->arrival = arrival;
    dent->age = -contact->delay;
    // A rebound that could hardly lift it out of its own sag is no bounce.
    dent->is_bouncing = rebound > 2 * gravity * TICK &&
                        squared(rebound) > dent->pull * depth_of(sides, dent->load, 0) / 2;
}

// A quarter of a sine on the way in, and a slower one on the way out.
static void bounce(Dent *dent, const Sides *sides) {
    double arrival = dent->arrival, rebound = sides->restitution * arrival;
    double stroke = dent->deepest - dent->from, inward = (dent->age += TICK) * arrival / stroke;
    double outward = (inward - PI / 2) * stroke / arrival * rebound / dent->deepest;
    if (outward < 0) {
        dent->depth = dent->from + stroke * portable_sin(inward);
        dent->rate = arrival * portable_cos(inward);
    } else if (outward < PI / 2) {
        dent->depth = dent->deepest * portable_cos(outward);
        dent->rate = -rebound * portable_sin(outward);
    } else {
        double flight = (outward - PI / 2) * dent->deepest / rebound;
        dent->depth = (dent->pull * flight / 2 - rebound) * flight;
        dent->rate = dent->pull * flight - rebound;
        dent->is_bouncing = false;
    }
}

static void settle(Dent *dent, const Sides *sides) {
    double frequency = dent->sag > 0 ? sqrt(1.5 * dent->load / (sides->mass * dent->sag)) : 0;
    if (dent->arrival > 0) frequency = greater(frequency, dent->arrival / dent->deepest);
    dent->frequency = frequency = lesser(frequency, FASTEST);
    double spring = frequency * (dent->sag - dent->depth) - 2 * SETTLING * dent->rate;
    // It must not throw the body off faster than the restitution allows.
    double fastest = greater(sides->restitution * dent->arrival, sqrt(dent->pull * dent->sag / 2));
    dent->rate = greater(dent->rate + frequency * spring * TICK, -fastest);
    double most = greater(greater(dent->deepest, 2 * dent->sag), dent->depth);
    double depth = clamped(dent->depth + dent->rate * TICK, 0, most);
    if (depth == 0 || depth == most) dent->rate = 0;
    dent->depth = depth;
}

// A ball that rolls has to flatten ever new parts of itself.
static void brake_rolling(Body *body, const Dent *dent) {
    if (body->modulus == 0 || form_of(body)->shape != SHAPE_SPHERE) return;
    double torque = ROLLING_FRICTION * dent->load * sqrt(body->radius * dent->sag);
    double spin = magnitude(body->next.angular),
           loss = torque * body->inverse_inertia.rows[0].x * TICK;
    Vector change = scaled(body->next.angular, spin > loss ? -loss / spin : -1);
    body->next.angular = plus(body->next.angular, change);
    body->mean.angular = plus_scaled(body->mean.angular, change, 0.5);
}

static void advance(Dent *dent, const Sides *sides) {
    double before = dent->depth, rate = dent->rate, extent = sides->extents[0] + sides->extents[1];
    if (dent->overlap > dent->depth + SQUEEZE * extent) dent->is_bouncing = false;
    dent->sag = depth_of(sides, dent->load, 0);
    if (dent->is_bouncing) {
        bounce(dent, sides);
    } else {
        // It follows a body that draws away, and yields to one that cannot be stopped.
        dent->depth = lesser(dent->depth, greater(dent->overlap + SQUEEZE * extent, 0));
        dent->depth =
            greater(dent->depth, lesser(dent->overlap - SQUEEZE * extent,
                                        DEEPEST_SQUEEZED * lesser(extent, sides->thickness)));
        if (dent->load > 0 || dent->depth > 0 || dent->rate > 0) settle(dent, sides);
        brake_rolling(sides->bodies[0], dent);
    }
    dent->stride = dent->depth - before;
    dent->push = sides->mass * (dent->rate - rate) / TICK;
    dent->grip = (Vector){0};
}

static Dent *dent_of(const Contact *contact, Body *bodies) {
    return contact->dent < 0 ? NULL : &bodies[contact->bodies[0]].dents[contact->dent];
}

// The first contact of a dent stands for all of them.
static bool leads(const Contacts *contacts, const Contact *contact) {
    for (const Contact *other = contacts->items; contact->dent >= 0 && other < contact; other++)
        if (other->bodies[0] == contact->bodies[0] && other->dent == contact->dent) return false;
    return contact->dent >= 0;
}

void dents_advance(Contacts *contacts, Body *bodies, double gravity) {
    Contact *end = contacts->items + contacts->count;
    for (Contact *contact = contacts->items; contact < end; contact++) {
        Dent *dent = dent_of(contact, bodies);
        if (!dent || contact->arrival == 0) continue;
        Sides sides = sides_of(bodies, contact->bodies[0], dent);
        if (dent->load == 0) dent->load = sides.mass * dent->pull;
        // Only what comes clearly faster than the surface gives way strikes it anew.
        double least = greater(dent->rate, 0) + 4 * gravity * TICK + 0.25 * dent->arrival +
                       1e-3 * sides.bodies[0]->radius;
        if (contact->arrival > least)
            strike(dent, &sides, contact, gravity);
        else
            contact->arrival = 0;
    }
    for (Contact *contact = contacts->items; contact < end; contact++) {
        Dent *dent = dent_of(contact, bodies);
        if (!dent) continue;
        if (leads(contacts, contact)) {
            Sides sides = sides_of(bodies, contact->bodies[0], dent);
            advance(dent, &sides);
        }
        contact->least_speeds[PASS_MEAN] = closing_limit(contact->gap) - dent->stride / TICK;
        contact->least_speeds[PASS_NEXT] = -dent->rate;
    }
}

// The load follows slowly, which keeps a pile of bodies from feeding its own wobble.
static void bear(Dent *dent, const Sides *sides) {
    if (dent->depth < 0) *dent = (Dent){.other = dent->other};
    if (dent->is_bouncing) return;
    double crushing = 0;
    for (int side = 0; side < 2; side++)
        if (sides->extents[side] > 0)
            crushing += 4 * sides->bodies[side]->modulus * squared(sides->bodies[side]->radius);
    double load = clamped(dent->push, 0, crushing);
    dent->load += (load - dent->load) * (dent->load > 0 ? dent->frequency * TICK / 4 : 1);
}

void dents_bear(const Contacts *contacts, Body *bodies) {
    const Contact *end = contacts->items + contacts->count;
    for (const Contact *contact = contacts->items; contact < end; contact++) {
        Dent *dent = dent_of(contact, bodies);
        if (!dent) continue;
        const Row *rows = contact->rows;
        dent->push += rows[0].impulse / TICK;
        for (int i = 1; i < 3; i++)
            dent->grip = plus_scaled(dent->grip, rows[i].direction, rows[i].impulse / TICK);
    }
    for (const Contact *contact = contacts->items; contact < end; contact++) {
        if (!leads(contacts, contact)) continue;
        Dent *dent = dent_of(contact, bodies);
        Sides sides = sides_of(bodies, contact->bodies[0], dent);
        bear(dent, &sides);
    }
}
