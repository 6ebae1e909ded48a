// Time is integrated by the two-stage, L-stable SDIRK method. Like backward Euler it quells what a
// step cannot resolve, but it is of second order, so slower wobbles keep their pitch and size.
//
// Control forces act as plasticity does: they move the shape in which the elements have no stress.
#include "sim/soft/tissue.h"

#include <string.h>

enum { STAGES_TO_SLEEP = 16 };

static const double FIRST_STAGE = 0.29289321881345247560; // of a step: 1 - sqrt(1/2)
static const double CALM = 1e-3;                          // a speed, in radii a second
static const double TOUCHING_RANGE = 0.3;                 // of its reach
static const double STUCK_SECONDS = 0.15;
static const double LEAP = 0.1; // a change of target that takes a second Newton step
// Pressure where the liquid meets it, as a share of rho u^2 / 2: once under, and on the way in.
static const double STAGNATION = 1, SLAMMING = 3;
static const double HARDEST_RAM = 1.2; // of the shear modulus

double flesh_stage_end(int64_t stage, int steps_per_second) {
    int64_t step = stage / 2;
    return ((double)step + (stage % 2 ? 1 : FIRST_STAGE)) / steps_per_second;
}

static void aim(const Tissue *tissue, const Matrix *target) {
    Flesh *flesh = tissue->flesh;
    flesh->target = *target;
    for (int i = 0; i < flesh->counts.nodes; i++) {
        Vector lever = minus(field_at(tissue, tissue->rest, i), flesh->center);
        field_set(tissue, tissue->levers, i, matrix_apply(target, lever));
    }
    Matrix half = matrix_product(target, &flesh->spread), back = matrix_transposed(target);
    Matrix spread = matrix_product(&half, &back), inertia = inertia_from_spread(&spread);
    flesh->turning = symmetric_inverse(&inertia);
}

void flesh_relax(Flesh *flesh, const Matrix *strain) {
    Tissue tissue = tissue_of(flesh);
    aim(&tissue, strain);
    for (int i = 0; i < flesh->counts.nodes; i++) {
        Vector lever = minus(field_at(&tissue, tissue.rest, i), flesh->center);
        Vector displacement = minus(matrix_apply(strain, lever), lever);
        field_set(&tissue, tissue.displacement, i, displacement);
        field_set(&tissue, tissue.coasting, i, displacement);
    }
    memset(tissue.velocity, 0, flesh->stride * sizeof(float[3]));
    memset(tissue.drift, 0, flesh->stride * sizeof(float[3]));
    flesh->calm_stages = 0;
    flesh->inverted_seconds = 0;
    flesh->is_unfolding = false;
    touches_follow(&tissue);
}

static Vector place_of(const Tissue *tissue, int node) {
    return plus(field_at(tissue, tissue->rest, node), field_at(tissue, tissue->displacement, node));
}

static void add_inertial_loads(const Tissue *tissue, const Influences *influences) {
    const Flesh *flesh = tissue->flesh;
    // No spin may pull harder than would tear the body apart.
    double strain = flesh->density * dot(influences->spin, influences->spin) *
                    squared(flesh->length) / (2 * flesh->shear);
    Vector spin = scaled(influences->spin, 1 / sqrt(sqrt(1 + squared(strain))));
    for (int i = 0; i < tissue->flesh->counts.nodes; i++) {
        Vector arm = field_at(tissue, tissue->levers, i);
        Vector whirl = plus(cross(spin, cross(spin, arm)), cross(influences->spin_rate, arm));
        field_add(tissue, tissue->load, i,
                  scaled(minus(influences->acceleration, whirl), tissue->masses[i]));
    }
}

// Buoyancy acts on the wet volume, as it would on a solid that depth cannot shrink. The flow
// presses on the side that meets it, but no harder than a linear solid can bear without buckling.
static void add_liquid_loads(const Tissue *tissue, const Influences *influences) {
    const Flesh *flesh = tissue->flesh;
    double density = influences->liquid.density, depth = influences->liquid.depth;
    Vector down = direction_of(influences->liquid.gravity), flow = influences->liquid.flow;
    double entering = clamped(0.5 - depth / (2 * flesh->radius), 0, 1);
    double ram = density / 2 * (STAGNATION + entering * (SLAMMING - STAGNATION));
    ram /= 1 + ram * dot(flow, flow) / (HARDEST_RAM * flesh->shear);
    Vector lift = scaled(influences->liquid.gravity, -density / flesh->density);
    for (int i = 0; i < flesh->counts.nodes; i++) {
        double wet = clamped(0.5 + (depth + dot(down, place_of(tissue, i))) / flesh->spacing, 0, 1);
        Vector area = field_at(tissue, tissue->areas, i);
        double into = lesser(dot(flow, area), 0);
        double pressure = into < 0 ? ram * squared(into) / dot(area, area) : 0;
        field_add(tissue, tissue->load, i,
                  scaled(plus_scaled(scaled(lift, tissue->masses[i]), area, -pressure), wet));
    }
}

// Linearised about the present displacement. Returns as stage_solve does.
static double solve(const Tissue *tissue, const Influences *influences, double leap,
                    bool is_repeat) {
    const Flesh *flesh = tissue->flesh;
    memset(tissue->load, 0, flesh->stride * sizeof(float[3]));
    if (flesh->is_pinned || magnitude(influences->spin) > 0) add_inertial_loads(tissue, influences);
    if (influences->liquid.density > 0) add_liquid_loads(tissue, influences);
    touches_find(tissue, &influences->barriers, flesh->reach * lesser(TOUCHING_RANGE + leap, 1));
    double energy = WIDE_CALL(stage_solve)(tissue, is_repeat);
    touches_follow(tissue);
    return energy;
}

void flesh_advance(Flesh *flesh, int64_t stage, const Influences *influences) {
    double leap = 0;
    for (int row = 0; row < 3; row++)
        leap += magnitude(minus(flesh->target.rows[row], influences->target.rows[row]));
    Tissue tissue = tissue_of(flesh);
    bool is_steady = influences->is_steady && leap == 0;
    for (int i = 0; is_steady && !influences->is_at_rest && i < influences->barriers.count; i++)
        is_steady = !touches_come_within(&tissue, &influences->barriers, i, 0.01 * flesh->spacing);
    if (!is_steady) flesh->calm_stages = 0;
    if (flesh->calm_stages >= STAGES_TO_SLEEP) return;
    if (leap > 0) aim(&tissue, &influences->target);
    double energy = solve(&tissue, influences, leap, false);
    if (leap > LEAP) energy = solve(&tissue, influences, leap, true);
    WIDE_CALL(stage_look_ahead)(&tissue, stage % 2 ? 1 : (float)(1 / FIRST_STAGE - 1));
    // A fold can be stable, with elements that hold each other inside out.
    flesh->inverted_seconds =
        flesh->has_inverted ? flesh->inverted_seconds + flesh->stage_seconds / FIRST_STAGE / 2 : 0;
    flesh->is_unfolding = flesh->inverted_seconds > STUCK_SECONDS && !flesh->is_pinned;
    bool is_calm = !flesh->has_inverted && energy < flesh->mass * squared(CALM * flesh->radius);
    flesh->calm_stages = is_calm ? flesh->calm_stages + 1 : 0;
}

double flesh_reach(const Flesh *flesh) {
    return flesh->reach;
}

void flesh_dress(Flesh *flesh, Skin *skin) {
    *skin = *tissue_of(flesh).skin;
}

void flesh_show(Flesh *flesh, const Barriers *barriers, Skin *skin, float (*nodes)[3]) {
    Tissue tissue = tissue_of(flesh);
    const float *displacement = tissue.displacement;
    for (int i = 0; i < flesh->counts.nodes; i++) vector_to_floats(place_of(&tissue, i), nodes[i]);
    for (int i = 0; i < flesh->counts.vertices; i++) {
        const Stitch *stitch = &tissue.stitches[i];
        Vector place = vector_from_floats(tissue.skin->vertices[i]);
        for (int j = 0; j < stitch->count; j++)
            place = plus_scaled(place, field_at(&tissue, displacement, stitch->nodes[j]),
                                stitch->weights[j]);
        vector_to_floats(place, skin->vertices[i]);
    }
    // Between nodes the skin would bulge into what they lie against.
    for (int j = 0; j < barriers->count; j++) {
        if (!touches_come_within(&tissue, barriers, j, flesh->spacing / 2)) continue;
        for (int i = 0; i < flesh->counts.vertices; i++) {
            Vector place = vector_from_floats(skin->vertices[i]);
            Clearance near = barriers->clearance(barriers->context, j, place);
            if (near.distance < 0)
                vector_to_floats(plus_scaled(place, near.normal, -near.distance),
                                 skin->vertices[i]);
        }
    }
}
