// For the fluid's *.wide.c files. A vector holds a cluster or a part of one.
#pragma once

#if WIDE_LANES > 8
#undef WIDE_LANES
#define WIDE_LANES 8
#endif

#include "math/wide.h"
#include "sim/volume/sph/step.h"

#define EACH_AXIS WIDE_UNROLL for (int axis = 0; axis < 3; axis++)

typedef struct {
    Wide at[3];
} Wide3;

WIDE_INLINE Wide3 load3(float *const arrays[3], int index) {
    return (Wide3){
        {wide_load(arrays[0] + index), wide_load(arrays[1] + index), wide_load(arrays[2] + index)}};
}

WIDE_INLINE void store3(float *const arrays[3], int index, Wide3 value) {
    EACH_AXIS wide_store(arrays[axis] + index, value.at[axis]);
}

WIDE_INLINE void add_to(float *sum, Wide value) {
    wide_store(sum, wide_load(sum) + value);
}

WIDE_INLINE Wide dot3(Wide3 a, Wide3 b) {
    return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2];
}

WIDE_INLINE WideInt load_ints(const int32_t *from) {
    WideInt value;
    memcpy(&value, from, sizeof value);
    return value;
}

WIDE_INLINE Wide only(WideInt mask, Wide value) {
    return (Wide)(mask & (WideInt)value);
}

WIDE_INLINE Wide positive(Wide value) {
    return wide_max(value, (Wide){0});
}

// Which of the particles from `index` on lie before `end`.
WIDE_INLINE WideInt lanes_before(int index, int end) {
    static const int32_t lanes[CLUSTER] = {0, 1, 2, 3, 4, 5, 6, 7};
    return load_ints(lanes) < end - index;
}

// Loops run to the end of the last cluster, whatever the vector's size.
static inline int padded_end(const Step *step, int block) {
    return (block_end(step, block) + CLUSTER - 1) / CLUSTER * CLUSTER;
}

typedef struct {
    float lanes[CLUSTER];
} Tally;

WIDE_INLINE void tally_add(Tally *tally, int index, Wide value) {
    add_to(tally->lanes + index % CLUSTER, value);
}

static inline double tally_total(const Tally *tally) {
    double total = 0;
    for (int lane = 0; lane < CLUSTER; lane++) total += tally->lanes[lane];
    return total;
}

WIDE_INLINE void store_quads(float *quads, int index, Wide3 first, Wide last) {
    enum { HALF = WIDE_LANES / 2 };
    Wide a = first.at[0], b = first.at[1], c = first.at[2], d = last;
#if WIDE_LANES == 1
    Wide parts[4] = {a, b, c, d};
#else
    Wide ac[2] = {WIDE_ZIP(a, c, 0), WIDE_ZIP(a, c, HALF)};
    Wide bd[2] = {WIDE_ZIP(b, d, 0), WIDE_ZIP(b, d, HALF)};
    Wide parts[4] = {WIDE_ZIP(ac[0], bd[0], 0), WIDE_ZIP(ac[0], bd[0], HALF),
                     WIDE_ZIP(ac[1], bd[1], 0), WIDE_ZIP(ac[1], bd[1], HALF)};
#endif
    WIDE_UNROLL
    for (int i = 0; i < 4; i++) wide_store(quads + 4 * (size_t)index + i * WIDE_LANES, parts[i]);
}

// The neighbours of the particles from one index on, two at a time.
typedef struct {
    const int32_t *neighbours, *end, *weights;
} Walk;

WIDE_INLINE Walk walk_from(const Step *step, int index) {
    List list = step->lists[index / CLUSTER];
    size_t first = (size_t)(index / BLOCK) * BLOCK_NEIGHBOURS + list.first;
    return (Walk){step->neighbours + first, step->neighbours + first + list.count,
                  step->weights + first * (CLUSTER / 2) + index % CLUSTER};
}

WIDE_INLINE void walk_weights(const Walk *walk, Wide weights[2]) {
    WideInt both = load_ints(walk->weights);
    weights[0] = wide_from_int(both & 0xFFFF);
    weights[1] = wide_from_int(both >> 16);
}

WIDE_INLINE void walk_on(Walk *walk) {
    walk->neighbours += 2;
    walk->weights += CLUSTER;
}

typedef struct {
    unsigned quad; // its place in an array of quads
    Wide weight;
} Neighbour;

// Runs its body for each `other` of the particles from `index` on.
// NOLINTBEGIN(bugprone-macro-parentheses): it declares `other`
#define EACH_NEIGHBOUR(step, index, other)                                                         \
    for (Walk walk = walk_from(step, index); walk.neighbours < walk.end; walk_on(&walk))           \
    WIDE_UNROLL for (int half = 0; half < 2;                                                       \
                     half++) for (Neighbour other = walk_neighbour(&walk, half), *once = &other;   \
                                  once; once = NULL)
// NOLINTEND(bugprone-macro-parentheses)

WIDE_INLINE Neighbour walk_neighbour(const Walk *walk, int half) {
    Wide weights[2];
    walk_weights(walk, weights);
    return (Neighbour){walk->neighbours[half], weights[half]};
}

// The way to places from a neighbour.
WIDE_INLINE Wide3 apart_from(const Step *step, Wide3 at, unsigned quad) {
    EACH_AXIS at.at[axis] -= step->now.at[axis][quad / 4];
    return at;
}

typedef struct {
    Wide3 first;
    Wide last;
} QuadSum;

WIDE_INLINE QuadSum sum_quads(const Step *step, int index, const float *quads) {
    Wide sums[4] = {{0}};
    for (Walk walk = walk_from(step, index); walk.neighbours < walk.end; walk_on(&walk)) {
        Wide weights[2];
        walk_weights(&walk, weights);
        const float *a = quads + walk.neighbours[0], *b = quads + walk.neighbours[1];
        WIDE_UNROLL
        for (int i = 0; i < 4; i++) sums[i] += weights[0] * a[i] + weights[1] * b[i];
    }
    float scale = step->is.gradient;
    return (QuadSum){{{sums[0] * scale, sums[1] * scale, sums[2] * scale}}, sums[3] * scale};
}

WIDE_INLINE void store_pressure_quads(const Step *step, int index, Wide pressure) {
    Wide3 moment = load3(step->now.at, index);
    EACH_AXIS moment.at[axis] *= pressure;
    store_quads(step->pressure_quads, index, moment, pressure);
}

// The velocity that the pressures in the quads lead to.
WIDE_INLINE Wide3 pressed_velocity(const Step *step, int index) {
    QuadSum sum = sum_quads(step, index, step->pressure_quads);
    Wide3 velocity = load3(step->drift, index), at = load3(step->now.at, index),
          slope = load3(step->slope, index);
    Wide pressure = wide_load(step->now.pressure + index);
    EACH_AXIS velocity.at[axis] +=
        pressure * slope.at[axis] + (at.at[axis] * sum.last - sum.first.at[axis]);
    return velocity;
}
