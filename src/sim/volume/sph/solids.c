// Particles against solids of any shape. A solid acts on a particle as the plane that touches it
// where it is nearest, and one with a mass takes part in every iteration of the pressure solve.
#include "sim/volume/sph/step.h"

enum { MOST_SLIDES = 12 };

static const double ESCAPE = 0.25; // a step, for a particle that a solid has overrun
static const double CORNER = 0.7;  // the cosine between normals, below which they are two walls

// In particles, for each that touches it. A lighter solid would be kicked about by their jostling.
static const double LEAST_BURDEN = 0.3;

static SolidGap gap_to(const Step *step, const Solid *solid, Vector at) {
    SolidGap gap =
        solid->given->gap(solid->given->shape, plus_scaled(step->origin, at, step->spacing));
    gap.distance /= step->spacing;
    return gap;
}

static Vector speed_at(const Wrench *motion, Vector arm) {
    return plus(motion->linear, cross(motion->angular, arm));
}

static bool is_within(const Solid *solid, const float low[3], const float high[3], float margin) {
    for (int axis = 0; axis < 3; axis++)
        if (high[axis] + margin < solid->low[axis] || low[axis] - margin > solid->high[axis])
            return false;
    return true;
}

static bool is_near(const Solid *solid, Vector at, double margin) {
    float point[3];
    vector_to_floats(at, point);
    return is_within(solid, point, point, (float)margin);
}

// As add_wall in prepare.wide.c does for the walls.
static void touch(const Step *step, const Solid *solid, int particle, SolidGap gap, Sums *sums) {
    const Constants *is = &step->is;
    int own = particle % BLOCK;
    float distance = (float)greater(gap.distance, WALL_MARGIN);
    double near = greater(WALL_NEARNESS(distance), 0), open = 1 - lesser(sums->wall[own], 0.5);
    double density = is->wall * cubed(near),
           steepness = is->wall * WALL_STEEPNESS * squared(near) * open;
    Vector arm = minus(gather(step->now.at, particle), solid->centre);
    Vector velocity = speed_at(&solid->motion, arm), push = scaled(gap.normal, steepness);
    double slip = magnitude(minus(gather(step->now.velocity, particle), velocity));
    double drag = steepness * (2 * is->viscosity + WALL_FRICTION * slip);
    // Its pull is left out, since it would have to feel that too.
    double pull = solid->mass > 0 ? 0 : is->adhesion * WALL_PULL(distance);
    sums->wall[own] += (float)(density * open);
    sums->flux[own] += (float)dot(push, velocity);
    sums->drag[own] += (float)drag;
    for (int axis = 0; axis < 3; axis++) {
        sums->push[axis][own] += (float)push.at[axis];
        sums->spread[axis][own] += (float)(distance * push.at[axis] * gap.normal.at[axis]);
        sums->spread[3 + axis][own] +=
            (float)(distance * push.at[(axis + 1) % 3] * gap.normal.at[(axis + 2) % 3]);
        sums->pull[axis][own] -= (float)(pull * gap.normal.at[axis]);
        sums->dragging[axis][own] += (float)(drag * velocity.at[axis]);
    }
    int *count = &step->results[particle / BLOCK].touch_count;
    if (solid->mass == 0 || near == 0 || *count == BLOCK_CONTACTS) return;
    Touch *kept = &step->touches[(size_t)(particle / BLOCK) * BLOCK_CONTACTS + (*count)++];
    *kept = (Touch){particle, (int)(solid - step->solids), .drag = (float)drag};
    vector_to_floats(push, kept->push);
    vector_to_floats(arm, kept->arm);
}

static void meet(const Step *step, const Solid *solid, int particle, Sums *sums) {
    Vector at = gather(step->now.at, particle);
    SolidGap gap = gap_to(step, solid, at);
    double room = gap.distance - WALL_MARGIN - solid->speed;
    step->room[particle] = (float)lesser(step->room[particle], room);
    if (gap.distance >= WALL_REACH || gap.distance < -0.5) return;
    touch(step, solid, particle, gap, sums);
    if (solid->given->is_convex || gap.distance >= WALL_FOOT) return;
    // In a corner, another wall is the nearest from a little way out.
    Vector away = scaled(gap.normal, WALL_FOOT - gap.distance);
    SolidGap other = gap_to(step, solid, plus(at, away));
    other.distance -= dot(other.normal, away);
    if (dot(other.normal, gap.normal) < CORNER && other.distance < WALL_REACH)
        touch(step, solid, particle, other, sums);
}

void solids_touch(const Step *step, int block, Sums *sums) {
    step->results[block].touch_count = 0;
    if (step->solid_count == 0) return;
    for (int first = block * BLOCK, last = block_end(step, block); first < last; first += CLUSTER) {
        int end = first + CLUSTER < last ? first + CLUSTER : last;
        float low[3], high[3];
        for (int axis = 0; axis < 3; axis++) {
            const float *at = step->now.at[axis];
            low[axis] = high[axis] = at[first];
            for (int i = first; i < end; i++) {
                low[axis] = at[i] < low[axis] ? at[i] : low[axis];
                high[axis] = at[i] > high[axis] ? at[i] : high[axis];
            }
        }
        for (int i = first; i < end; i++) step->room[i] = INFINITY;
        for (const Solid *solid = step->solids; solid < step->solids + step->solid_count; solid++) {
            double margin = TOP_SPEED + WALL_MARGIN + solid->speed;
            if (!is_within(solid, low, high, (float)margin)) continue;
            // One look from the middle spares most clusters a look from each member.
            Vector middle = between(vector_from_floats(low), vector_from_floats(high), 0.5);
            double least = gap_to(step, solid, middle).distance -
                           magnitude(minus(middle, vector_from_floats(low)));
            float room = (float)(least - WALL_MARGIN - solid->speed);
            for (int i = first; i < end; i++)
                if (least < WALL_REACH)
                    meet(step, solid, i, sums);
                else if (room < step->room[i])
                    step->room[i] = room;
        }
    }
}

#define EACH_TOUCH(step, each)                                                                     \
    for (int block = 0; (step)->touches && block < block_count((step)->count); block++)            \
        for (Touch * (each) = (step)->touches + (size_t)block * BLOCK_CONTACTS,                    \
                     *end = (each) + (step)->results[block].touch_count;                           \
             (each) < end; (each)++)

static void add_impulse(Wrench *sum, const Touch *at, Vector impulse) {
    sum->linear = plus(sum->linear, impulse);
    sum->angular = plus(sum->angular, cross(vector_from_floats(at->arm), impulse));
}

// Drag is implicit for the solid too: the liquid that grips it counts as a part of it.
void solids_weigh(const Step *step) {
    EACH_TOUCH(step, each) {
        step->solids[each->solid].touch_count++;
    }
    EACH_TOUCH(step, each) {
        Solid *solid = &step->solids[each->solid];
        Vector arm = vector_from_floats(each->arm),
               velocity = gather(step->now.velocity, each->particle);
        if (step->drag) velocity = plus(velocity, gather(step->guess, each->particle));
        add_impulse(&solid->load, each,
                    scaled(minus(velocity, speed_at(&solid->motion, arm)), each->drag));
        double burden = greater(each->drag, LEAST_BURDEN - solid->mass / solid->touch_count);
        solid->burdened_mass += burden;
        matrix_add_square(&solid->inertia, arm, -burden);
        for (int axis = 0; axis < 3; axis++)
            solid->inertia.rows[axis].at[axis] += burden * dot(arm, arm);
    }
    for (Solid *solid = step->solids; solid < step->solids + step->solid_count; solid++)
        if (solid->mass > 0) solid->inverse_inertia = symmetric_inverse(&solid->inertia);
    // All that touch a solid may push it the same way at once.
    EACH_TOUCH(step, each) {
        const Solid *solid = &step->solids[each->solid];
        Vector push = vector_from_floats(each->push),
               lever = cross(vector_from_floats(each->arm), push);
        double response = dot(push, push) / solid->burdened_mass +
                          dot(lever, matrix_apply(&solid->inverse_inertia, lever));
        float *stiffness = &step->stiffness[each->particle];
        *stiffness = (float)(1 / (1 / *stiffness + 0.5 * solid->touch_count * response));
    }
}

void solids_yield(const Step *step) {
    Solid *solids = step->solids;
    for (int i = 0; i < step->solid_count; i++) solids[i].change = solids[i].load;
    EACH_TOUCH(step, each)
    add_impulse(&solids[each->solid].change, each,
                scaled(vector_from_floats(each->push), -step->now.pressure[each->particle]));
    for (Solid *solid = solids; solid < solids + step->solid_count; solid++)
        if (solid->mass > 0)
            solid->change = (Wrench){scaled(solid->change.linear, 1 / solid->burdened_mass),
                                     matrix_apply(&solid->inverse_inertia, solid->change.angular)};
    EACH_TOUCH(step, each) {
        Vector change = speed_at(&solids[each->solid].change, vector_from_floats(each->arm));
        float yield = (float)dot(vector_from_floats(each->push), change);
        step->source[each->particle] += yield - each->yield;
        each->yield = yield;
    }
}

// In the solid's own frame, by strides too short to pass through any part of it.
static Vector slide(const Step *step, const Solid *solid, Vector start, Vector *velocity) {
    Vector arm = minus(start, solid->centre);
    Vector carried = plus(speed_at(&solid->motion, arm), speed_at(&solid->change, arm));
    Vector at = start, left = minus(*velocity, carried), escape = {0};
    for (int i = 0; i < MOST_SLIDES; i++) {
        SolidGap gap = gap_to(step, solid, at);
        double spare = gap.distance - WALL_MARGIN, length = magnitude(left);
        if (i == 0 && length <= spare) return escape;
        if (i == 0 && spare < 0) escape = scaled(gap.normal, lesser(-spare, ESCAPE));
        if (gap.distance < -0.5) return escape;
        double overshoot = -dot(left, gap.normal) - greater(spare, 0);
        if (overshoot > 0 && spare < WALL_FOOT) left = plus_scaled(left, gap.normal, overshoot);
        double stride = greater(gap.distance, WALL_MARGIN) - WALL_MARGIN / 2;
        length = magnitude(left);
        double share = length > stride ? stride / length : 1;
        at = plus_scaled(at, left, share);
        if (share == 1) break;
        left = scaled(left, 1 - share);
    }
    *velocity = plus(minus(at, start), carried);
    return escape;
}

void solids_slide(const Step *step, int particle) {
    Vector at = gather(step->now.at, particle), velocity = gather(step->now.velocity, particle),
           escape = {0};
    for (const Solid *solid = step->solids; solid < step->solids + step->solid_count; solid++)
        if (is_near(solid, at, magnitude(velocity) + WALL_MARGIN + solid->speed)) {
            Vector own = slide(step, solid, plus(at, escape), &velocity);
            escape = plus(escape, own);
        }
    at = plus(plus(at, velocity), escape);
    for (int axis = 0; axis < 3; axis++) {
        step->now.at[axis][particle] = (float)at.at[axis];
        step->now.velocity[axis][particle] = (float)velocity.at[axis];
    }
}
