// Sorts particles by column, and each column by x. Ties keep their old order.
#include "base/team.h"
#include "sim/volume/sph/step.h"

#include <string.h>

static void sort_by_column(Step *step) {
    // Removed particles make one more column.
    int columns = step->is.rows * step->is.slabs, count = step->count;
    Column *column = step->columns;
    const int32_t *keys = step->keys;
    int32_t *order = step->order;
    for (int i = 0; i <= columns; i++) column[i].first = 0;
    for (int i = 0; i < count; i++) column[keys[i]].first++;
    for (int i = 1; i <= columns; i++) column[i].first += column[i - 1].first;
    for (int i = count - 1; i >= 0; i--) order[--column[keys[i]].first] = i;
    step->count = column[columns].first;
}

static void sort_column(const Step *step, Column *column) {
    int first = column->first, count = column[1].first - first;
    const int32_t *order = step->order + first;
    int32_t *sorted = step->sorted + first, *bins = step->bins + first,
            *own_bin = step->column_of + first;
    const float *x = step->old.at[0];
    float low = x[order[0]], high = low;
    for (int i = 0; i < count; i++) {
        low = x[order[i]] < low ? x[order[i]] : low;
        high = x[order[i]] > high ? x[order[i]] : high;
    }
    column->low = low;
    column->scale = (float)count / (high - low + 1e-3F);
    const Column range[2] = {column[0], {.first = first + count}};
    memset(bins, 0, count * sizeof *bins);
    for (int i = 0; i < count; i++) bins[own_bin[i] = bin_of(range, x[order[i]])]++;
    for (int i = 1; i < count; i++) bins[i] += bins[i - 1];
    for (int i = count - 1; i >= 0; i--) sorted[--bins[own_bin[i]]] = order[i];

    float *sorted_x = step->now.at[0] + first;
    for (int i = 0; i < count; i++) {
        int from = sorted[i], to = i;
        float own = x[from];
        for (; to > 0 && sorted_x[to - 1] > own; to--)
            sorted[to] = sorted[to - 1], sorted_x[to] = sorted_x[to - 1];
        sorted[to] = from, sorted_x[to] = own;
    }
}

static void carry_over(const Step *step, int key) {
    const Store old = step->old, now = step->now;
    for (int i = step->columns[key].first, end = step->columns[key + 1].first; i < end; i++) {
        int from = step->sorted[i];
        float *quad = step->velocity_quads + 4 * (size_t)i;
        now.at[1][i] = old.at[1][from];
        now.at[2][i] = old.at[2][from];
        quad[0] = now.velocity[0][i] = old.velocity[0][from];
        quad[1] = now.velocity[1][i] = old.velocity[1][from];
        quad[2] = now.velocity[2][i] = old.velocity[2][from];
        quad[3] = 1;
        now.pressure[i] = old.pressure[from];
        now.slot[i] = old.slot[from];
        step->column_of[i] = key;
    }
}

// The columns that start in the block.
static void sort_block(const void *shared, int block) {
    const Step *step = shared;
    for (int i = block * BLOCK, key; i < block_end(step, block); i = step->columns[key + 1].first) {
        key = step->keys[step->order[i]];
        if (step->columns[key].first < i) continue;
        sort_column(step, &step->columns[key]);
        carry_over(step, key);
    }
}

void sort_particles(Step *step) {
    team_for(block_count(step->count), WIDE_CALL(sph_find_keys), step);
    sort_by_column(step);
    team_for(block_count(step->count), sort_block, step);
    for (int i = step->count; i % CLUSTER; i++) {
        for (int axis = 0; axis < 3; axis++)
            step->now.at[axis][i] = step->now.velocity[axis][i] = 0;
        step->now.pressure[i] = 0;
    }
}
