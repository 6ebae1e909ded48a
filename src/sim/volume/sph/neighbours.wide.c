// Lists each cluster's neighbours, weighs them, and takes the sums that need their distances.
#include "sim/volume/sph/cluster.h"

// Particles of one cluster that share a column and lie near each other.
typedef struct {
    int first, end;
} Run;

WIDE_INLINE WideInt column_along(const float *places, int count) {
    Wide place = wide_load(places) * (1 / REACH);
    WideInt whole = wide_truncate(place);
    return (whole + (wide_from_int(whole) > place)) & (count - 1);
}

void WIDE(sph_find_keys)(const void *shared, int block) {
    const Step *step = shared;
    int rows = step->is.rows, slabs = step->is.slabs;
    for (int i = block * BLOCK, end = padded_end(step, block); i < end; i += WIDE_LANES) {
        WideInt key = column_along(step->old.at[2] + i, slabs) * rows +
                      column_along(step->old.at[1] + i, rows);
        WideInt removed = load_ints(step->old.slot + i) < 0;
        key = (key & ~removed) | (removed & rows * slabs);
        memcpy(step->keys + i, &key, sizeof key);
    }
}

// Writes up to three numbers too many.
WIDE_INLINE int32_t *append(int32_t *list, int first, unsigned bits) {
    typedef int32_t Four __attribute__((vector_size(16)));
    static const Four lanes[16] = {
        {0},  {0},     {4},     {0, 4},     {8},     {0, 8},     {4, 8},     {0, 4, 8},
        {12}, {0, 12}, {4, 12}, {0, 4, 12}, {8, 12}, {0, 8, 12}, {4, 8, 12}, {0, 4, 8, 12}};
    static const uint8_t counts[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    WIDE_UNROLL
    for (int lane = 0; lane < WIDE_LANES; lane += 4) {
        Four found = lanes[bits >> lane & 15] + 4 * (first + lane);
        memcpy(list, &found, sizeof found);
        list += counts[bits >> lane & 15];
    }
    return list;
}

// Adds those from `first` to `end` that are in reach of any member.
WIDE_INLINE int32_t *search_range(const Step *step, const Wide3 members[CLUSTER], int first,
                                  int end, int32_t *list, const int32_t *limit) {
    for (int j = first; j < end; j += WIDE_LANES) {
        if ((j - first) % CLUSTER == 0 && limit - list <= CLUSTER) break;
        Wide3 at = load3(step->now.at, j);
        Wide least[2] = {wide_splat(REACH * REACH), wide_splat(REACH * REACH)};
        WIDE_UNROLL
        for (int i = 0; i < CLUSTER; i++) {
            Wide3 apart;
            EACH_AXIS apart.at[axis] = at.at[axis] - members[i].at[axis];
            least[i % 2] = wide_min(least[i % 2], dot3(apart, apart));
        }
        // Any farther and the weight is next to nothing.
        WideInt is_near = wide_min(least[0], least[1]) < 0.999F * REACH * REACH;
        list = append(list, j, wide_bits(is_near & lanes_before(j, end)));
    }
    return list;
}

// Returns the end of the list, which stops short of `limit`.
static int32_t *search(const Step *step, Run run, int32_t *list, const int32_t *limit) {
    Wide3 members[CLUSTER];
    for (int i = 0; i < CLUSTER; i++) {
        int member = run.first + i < run.end ? run.first + i : run.first;
        EACH_AXIS members[i].at[axis] = wide_splat(step->now.at[axis][member]);
    }
    float low = step->now.at[0][run.first] - REACH, high = step->now.at[0][run.end - 1] + REACH;
    int slabs = step->is.slabs, key = step->column_of[run.first];
    // Its own column comes first, in case room runs out.
    static const int steps[9][2] = {{0, 0},   {-1, 0}, {1, 0},  {0, -1}, {0, 1},
                                    {-1, -1}, {1, 1},  {-1, 1}, {1, -1}};
    int ranges[9][2], range_count = 0;
    for (int i = 0; i < (slabs > 1 ? 9 : 3); i++) {
        const Column *column = column_beside(step, key, steps[i]);
        int first = column->first, count = column[1].first - first;
        if (count == 0) continue;
        int past = bin_of(column, high) + 1;
        ranges[range_count][0] = first + step->bins[first + bin_of(column, low)];
        ranges[range_count++][1] = first + (past < count ? step->bins[first + past] : count);
    }
    for (int i = 0; i < range_count; i++)
        list = search_range(step, members, ranges[i][0], ranges[i][1], list, limit);
    return list;
}

typedef struct {
    Wide density, squares;
    Wide3 slope, pull, along, across;
} Partial;

// Returns the weight. Lanes outside the run are far away.
WIDE_INLINE WideInt weigh(const Step *step, Wide3 at, int neighbour, Partial *sums, bool coheres) {
    Wide3 apart = apart_from(step, at, neighbour);
    Wide square = dot3(apart, apart), distance = wide_sqrt(square);
    Wide outer = positive(2 - distance), inner = positive(1 - distance);
    Wide outer2 = outer * outer, inner2 = 4 * inner * inner;
    sums->density += outer2 * outer - inner2 * inner;
    // Without the floor, rounding in the difference could overflow the weight.
    Wide weight =
        (outer2 - inner2) * (WEIGHT_STEPS / TOP_WEIGHT) / wide_max(distance, wide_splat(0.01F));
    WideInt steps = wide_truncate(weight + 0.5F);
    weight = wide_from_int(steps);
    sums->squares += weight * weight * square;
    EACH_AXIS {
        Wide moment = weight * apart.at[axis];
        sums->slope.at[axis] += moment;
        sums->along.at[axis] += moment * apart.at[axis];
        sums->across.at[(axis + 2) % 3] += moment * apart.at[(axis + 1) % 3];
    }
    if (coheres) {
        Wide pull = outer * (1 - distance);
        EACH_AXIS sums->pull.at[axis] += pull * apart.at[axis];
    }
    return steps;
}

WIDE_INLINE void weigh_run(const Step *step, Run run, size_t first, size_t end, Sums *sums,
                           bool coheres) {
    int cluster = run.first / CLUSTER * CLUSTER;
    for (int i = cluster; i < cluster + CLUSTER; i += WIDE_LANES) {
        Wide3 at = load3(step->now.at, i);
        WideInt is_member = lanes_before(i, run.end) & ~lanes_before(i, run.first);
        at.at[0] = wide_select(is_member, at.at[0], wide_splat(1e9F));
        Partial partial = {0};
        int32_t *weights = step->weights + first * (CLUSTER / 2) + i % CLUSTER;
        for (const int32_t *j = step->neighbours + first; j < step->neighbours + end; j += 2) {
            WideInt both = weigh(step, at, j[0], &partial, coheres);
            both |= weigh(step, at, j[1], &partial, coheres) << 16;
            memcpy(weights, &both, sizeof both);
            weights += CLUSTER;
        }
        int own = i % BLOCK;
        add_to(sums->density + own, partial.density);
        add_to(sums->squares + own, partial.squares);
        EACH_AXIS add_to(sums->spread[axis] + own, partial.along.at[axis] * step->is.gradient);
        EACH_AXIS add_to(sums->spread[3 + axis] + own, partial.across.at[axis] * step->is.gradient);
        EACH_AXIS add_to(sums->slope[axis] + own, partial.slope.at[axis]);
        EACH_AXIS add_to(sums->pull[axis] + own, partial.pull.at[axis]);
    }
}

static Run run_from(const Step *step, int first, int end) {
    const float *x = step->now.at[0];
    Run run = {first, first + 1};
    while (run.end < end && step->column_of[run.end] == step->column_of[first] &&
           x[run.end] - x[run.end - 1] < 2 * REACH)
        run.end++;
    return run;
}

void WIDE(sph_find_neighbours)(const Step *step, int block, Sums *sums) {
    size_t base = (size_t)block * BLOCK_NEIGHBOURS, used = base;
    int32_t *all = step->neighbours;
    for (int cluster = block * BLOCK; cluster < block_end(step, block); cluster += CLUSTER) {
        int end = cluster + CLUSTER < step->count ? cluster + CLUSTER : step->count;
        // Even in a crush, those that follow keep enough room to push each other apart.
        size_t start = used, limit = base + BLOCK_NEIGHBOURS -
                                     (size_t)(BLOCK - CLUSTER - cluster % BLOCK) * KEPT_NEIGHBOURS;
        for (Run run = {cluster, cluster}; run.end < end;) {
            run = run_from(step, run.end, end);
            size_t first = used;
            used = search(step, run, all + first, all + limit) - all;
            if (used % 2) all[used++] = 4 * step->nobody;
            if (step->is.cohesion > 0)
                weigh_run(step, run, first, used, sums, true);
            else
                weigh_run(step, run, first, used, sums, false);
        }
        step->lists[cluster / CLUSTER] = (List){(uint16_t)(start - base), (uint16_t)(used - start)};
    }
}
