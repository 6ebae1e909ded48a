// One implicit stage, by conjugate gradients. The preconditioner sums a correction from each level
// of ever coarser lattices (Bramble, Pasciak and Xu), so finer meshes take hardly more iterations.
#include "math/wide.h"
#include "sim/soft/tissue.h"

enum { MOST_ITERATIONS = 200, MOST_HALVINGS = 8, PARTS = BATCH / WIDE_LANES };

// Later rounds only add contacts, so they cannot go in circles.
enum { MOST_CONTACT_ROUNDS = 6, FREEING_ROUNDS = 4 };

static const double SHORT_STEP = 0.3; // of all nodes together, in cells
static const double LEEWAY = 1.02; // for the turn that a new target asks for, at no gain in energy
static const double TOLERANCE = 0.02; // of the first guess's error, by energy
static const double LATER_ROUNDS = 3; // each revision of the contacts is solved this much further

// Terms are added in the same order whatever the width.
typedef struct {
    Wide parts[PARTS];
} Sum;

typedef struct {
    Wide at[3];
} Triple;

static inline void sum_add(Sum *sum, int index, Wide term) {
    sum->parts[(unsigned)index % BATCH / WIDE_LANES] += term;
}

static double sum_total(const Sum *sum) {
    double total = 0;
    for (int i = 0; i < BATCH; i++) total += sum->parts[i / WIDE_LANES][i % WIDE_LANES];
    return total;
}

static inline Triple triple_at(const float *field, int stride, int node) {
    return (Triple){{wide_load(field + node), wide_load(field + stride + node),
                     wide_load(field + 2 * stride + node)}};
}

static inline Triple triple_splat(Vector a) {
    return (Triple){{wide_splat((float)a.x), wide_splat((float)a.y), wide_splat((float)a.z)}};
}

static inline Triple triple_cross(Triple a, Triple b) {
    return (Triple){{a.at[1] * b.at[2] - a.at[2] * b.at[1], a.at[2] * b.at[0] - a.at[0] * b.at[2],
                     a.at[0] * b.at[1] - a.at[1] * b.at[0]}};
}

static double inner(const float *a, const float *b, int count) {
    Sum sum = {0};
    for (int i = 0; i < count; i += WIDE_LANES)
        sum_add(&sum, i, wide_load(a + i) * wide_load(b + i));
    return sum_total(&sum);
}

// `to` may be either of the others.
static void combine(float *to, const float *a, const float *b, double share, int count) {
    for (int i = 0; i < count; i += WIDE_LANES)
        wide_store(to + i, wide_load(a + i) + (float)share * wide_load(b + i));
}

static void weigh(float *to, const float *field, const float *weights, double scale, int stride) {
    for (int row = 0; row < 3 * stride; row += stride)
        for (int i = 0; i < stride; i += WIDE_LANES)
            wide_store(to + row + i,
                       (float)scale * wide_load(weights + i) * wide_load(field + row + i));
}

// Takes from a field of motions or of forces what would move the body as a whole.
WIDE_INLINE void remove_rigid(const Tissue *tissue, float *field, bool is_force) {
    const Flesh *flesh = tissue->flesh;
    int stride = flesh->stride;
    Sum sums[2][3] = {0};
    for (int i = 0; i < stride; i += WIDE_LANES) {
        Triple value = triple_at(field, stride, i);
        WIDE_UNROLL
        for (int axis = 0; axis < 3; axis++)
            if (!is_force) value.at[axis] *= wide_load(tissue->masses + i);
        Triple moment = triple_cross(triple_at(tissue->levers, stride, i), value);
        WIDE_UNROLL
        for (int axis = 0; axis < 3; axis++) {
            sum_add(&sums[0][axis], i, value.at[axis]);
            sum_add(&sums[1][axis], i, moment.at[axis]);
        }
    }
    Vector totals[2];
    for (int i = 0; i < 6; i++) totals[i / 3].at[i % 3] = sum_total(&sums[i / 3][i % 3]);
    Triple shift = triple_splat(scaled(totals[0], 1 / flesh->mass)),
           turn = triple_splat(matrix_apply(&flesh->turning, totals[1]));
    for (int i = 0; i < stride; i += WIDE_LANES) {
        Triple swing = triple_cross(turn, triple_at(tissue->levers, stride, i));
        Wide weight = wide_load((is_force ? tissue->masses : tissue->looseness) + i);
        WIDE_UNROLL
        for (int axis = 0; axis < 3; axis++) {
            float *at = field + axis * stride + i;
            wide_store(at, wide_load(at) - weight * (shift.at[axis] + swing.at[axis]));
        }
    }
}

static void constrain(const Tissue *tissue, float *field, bool is_force) {
    if (tissue->flesh->is_pinned)
        weigh(field, field, tissue->looseness, 1, tissue->flesh->stride);
    else if (is_force)
        remove_rigid(tissue, field, true);
    else
        remove_rigid(tissue, field, false);
}

void WIDE(stage_multiply)(const Tissue *tissue, const float *field, float *product) {
    const Flesh *flesh = tissue->flesh;
    weigh(product, field, tissue->masses, flesh->inertia, flesh->stride);
    WIDE(elements_resist)(tissue, field, 1 + flesh->viscosity, product);
    for (const Touch *touch = tissue->touches; touch < tissue->touches + flesh->touch_count;
         touch++) {
        if (!touch->is_pressed) continue;
        Vector normal = vector_from_floats(touch->normal);
        field_add(
            tissue, product, touch->node,
            scaled(normal, touch->stiffness * dot(normal, field_at(tissue, field, touch->node))));
    }
}

// The levels know nothing of barriers, so a pressed node's share is scaled to suit its stiffness.
static void soften_pressed(const Tissue *tissue, bool is_backward) {
    int count = tissue->flesh->touch_count;
    for (int i = 0; i < count; i++) {
        const Touch *touch = &tissue->touches[is_backward ? count - 1 - i : i];
        if (!touch->is_pressed) continue;
        float *sum = tissue->sums[touch->node], own = tissue->diagonal[touch->node];
        const float *normal = touch->normal;
        float along = (1 - sqrtf(own / (own + touch->stiffness))) *
                      (normal[0] * sum[0] + normal[1] * sum[1] + normal[2] * sum[2]);
        for (int axis = 0; axis < 3; axis++) sum[axis] -= along * normal[axis];
    }
}

static inline void add_share(float *restrict to, const float *restrict from, float share) {
    WIDE_UNROLL
    for (int axis = 0; axis < 4; axis++) to[axis] += share * from[axis];
}

static void solve_coarsest(const Tissue *tissue, float *values, int nodes) {
    _Alignas(64) float result[COARSEST_ROW] = {0};
    for (int row = 0; row < 4 * nodes; row++)
        if (row % 4 < 3)
            combine(result, result, tissue->coarsest + row * COARSEST_ROW, values[row],
                    padded(4 * nodes));
    memcpy(values, result, nodes * sizeof(float[4]));
}

static void precondition(const Tissue *tissue, const float *residual, float *correction) {
    const Flesh *flesh = tissue->flesh;
    float(*sums)[4] = tissue->sums;
    int nodes = flesh->counts.nodes, stride = flesh->stride;
    int top = flesh->level_starts[flesh->level_count - 1],
        end = flesh->level_starts[flesh->level_count];
    for (int i = 0; i < nodes; i++)
        for (int axis = 0; axis < 3; axis++) sums[i][axis] = residual[axis * stride + i];
    memset(sums + nodes, 0, (end - nodes) * sizeof *sums);
    soften_pressed(tissue, false);
    const Link *link = tissue->links;
    for (; link < tissue->links + flesh->link_count; link++)
        add_share(sums[link->parent], sums[link->child], link->weight);
    solve_coarsest(tissue, sums[top], end - top);
    float *flat = *sums;
    for (int i = 0; i < padded(4 * top); i += WIDE_LANES)
        wide_store(flat + i, wide_load(flat + i) * wide_load(*tissue->compliances + i));
    while (link > tissue->links) {
        link--;
        add_share(sums[link->child], sums[link->parent], link->weight);
    }
    soften_pressed(tissue, true);
    for (int i = 0; i < nodes; i++)
        for (int axis = 0; axis < 3; axis++) correction[axis * stride + i] = sums[i][axis];
    constrain(tissue, correction, false);
}

static void find_residual(const Tissue *tissue) {
    const Flesh *flesh = tissue->flesh;
    WIDE(stage_multiply)(tissue, tissue->change, tissue->product);
    combine(tissue->residual, tissue->load, tissue->product, -1, 3 * flesh->stride);
    for (const Touch *touch = tissue->touches; touch < tissue->touches + flesh->touch_count;
         touch++)
        if (touch->is_pressed)
            field_add(tissue, tissue->residual, touch->node,
                      scaled(vector_from_floats(touch->normal), -touch->stiffness * touch->gap));
}

// Improves `change` until its error is `enough`, or at least by the tolerance. Returns that error.
static double descend(const Tissue *tissue, double enough) {
    int count = 3 * tissue->flesh->stride;
    float *residual = tissue->residual, *direction = tissue->direction, *product = tissue->product;
    double before = 0;
    find_residual(tissue);
    for (int iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
        constrain(tissue, residual, true);
        precondition(tissue, residual, product);
        double energy = inner(residual, product, count);
        if (iteration == 0) enough = greater(enough, squared(TOLERANCE) * energy);
        if (!(energy > enough)) break;
        combine(direction, product, direction, iteration ? energy / before : 0, count);
        before = energy;
        WIDE(stage_multiply)(tissue, direction, product);
        double curvature = inner(direction, product, count);
        if (!(curvature > 0)) break;
        combine(tissue->change, tissue->change, direction, energy / curvature, count);
        combine(residual, residual, product, -energy / curvature, count);
    }
    return enough;
}

// The first guess is that the nodes coast. Their inertia and viscosity join the load.
static void coast(const Tissue *tissue) {
    const Flesh *flesh = tissue->flesh;
    int stride = flesh->stride, count = 3 * stride;
    float *change = tissue->change, *scratch = tissue->product;
    combine(change, tissue->coasting, tissue->displacement, -1, count);
    if (flesh->viscosity > 0 && inner(change, change, count) > 0)
        WIDE(elements_resist)(tissue, change, flesh->viscosity, tissue->load);
    combine(scratch, change, tissue->drift, 1 / (flesh->stage_seconds * flesh->inertia), count);
    weigh(scratch, scratch, tissue->masses, flesh->inertia, stride);
    combine(tissue->load, tissue->load, scratch, 1, count);

    // It must end neither moved nor turned from the target's shape.
    combine(change, tissue->coasting, tissue->drift, flesh->stage_seconds, count);
    combine(scratch, tissue->levers, tissue->rest, -1, count);
    combine(change, change, scratch, -1, count);
    constrain(tissue, change, false);
    combine(change, change, scratch, 1, count);
    combine(change, change, tissue->displacement, -1, count);
}

// The linear model holds only while elements turn little. A long step is halved until the true
// energy of the stage falls, so no blow can make a body fly apart.
static double safe_share(const Tissue *tissue, double elastic) {
    const Flesh *flesh = tissue->flesh;
    int count = 3 * flesh->stride;
    const float *change = tissue->change;
    weigh(tissue->product, change, tissue->masses, 1, flesh->stride);
    double squares = inner(tissue->product, change, count), share = 1;
    if (inner(change, change, count) < squared(SHORT_STEP * flesh->spacing)) return 1;
    double work = inner(tissue->outer, change, count), before = elastic + touches_energy(tissue, 0);
    for (int halving = 0; halving < MOST_HALVINGS; halving++, share /= 2) {
        combine(tissue->product, tissue->displacement, change, share, count);
        double after = WIDE(elements_pull)(tissue, tissue->product) +
                       touches_energy(tissue, share) +
                       share * (share * flesh->inertia * squares / 2 - work);
        if (after <= LEEWAY * before) return share;
    }
    return 0;
}

double WIDE(stage_solve)(const Tissue *tissue, bool is_repeat) {
    const Flesh *flesh = tissue->flesh;
    int count = 3 * flesh->stride;
    coast(tissue);
    if (is_repeat) memset(tissue->change, 0, count * sizeof(float));
    memcpy(tissue->outer, tissue->load, count * sizeof(float));
    double elastic = WIDE(elements_pull)(tissue, tissue->displacement);
    touches_revise(tissue, true);
    int round = 0;
    double enough = flesh->least_energy;
    do enough = greater(descend(tissue, enough) / LATER_ROUNDS, flesh->least_energy);
    while (++round < MOST_CONTACT_ROUNDS && touches_revise(tissue, round < FREEING_ROUNDS));

    float rate = (float)(1 / flesh->stage_seconds), share = (float)safe_share(tissue, elastic);
    for (int i = 0; i < count; i += WIDE_LANES) {
        Wide before = wide_load(tissue->displacement + i),
             change = share * wide_load(tissue->change + i);
        wide_store(tissue->displacement + i, wide_flush(before + change));
        wide_store(tissue->velocity + i,
                   wide_flush(rate * (before - wide_load(tissue->coasting + i) + change)));
    }
    weigh(tissue->product, tissue->velocity, tissue->masses, 1, flesh->stride);
    return inner(tissue->product, tissue->velocity, count);
}

static inline Wide limited(Wide value, float most) {
    return wide_min(wide_max(value, wide_splat(-most)), wide_splat(most));
}

void WIDE(stage_look_ahead)(const Tissue *tissue, float ahead) {
    const Flesh *flesh = tissue->flesh;
    float fastest = flesh->fastest, lead = (ahead - 1) * (float)flesh->stage_seconds;
    for (int i = 0; i < 3 * flesh->stride; i += WIDE_LANES) {
        Wide velocity = limited(wide_load(tissue->velocity + i), fastest),
             drift = wide_load(tissue->drift + i);
        wide_store(tissue->coasting + i, wide_load(tissue->displacement + i) + lead * velocity);
        wide_store(tissue->drift + i,
                   limited(wide_flush(drift + ahead * (velocity - drift)), fastest));
    }
}
