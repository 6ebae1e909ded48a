// All of a step that comes before its solves: densities, walls and the forces other than pressure.
#include "sim/volume/sph/cluster.h"

// The most of its density that a particle is to lose in a step. More would throw it about.
#define MOST_RECOVERY 0.02F
// A sum of weights, above which calming is eased so that it stays stable.
#define CROWDED 2.6F

typedef struct {
    Wide density, drag;
    Wide3 push, pull, spread;
} Walls;

// Where two walls meet, part of what lies behind one lies behind the other too.
WIDE_INLINE void add_wall(const Constants *is, Walls *walls, int along, Wide gap, float side) {
    gap = wide_max(gap, wide_splat(WALL_MARGIN));
    Wide near = positive(WALL_NEARNESS(gap)), half = wide_splat(0.5F);
    Wide density = is->wall * near * near * near, open = 1 - wide_min(walls->density, half);
    Wide steepness = is->wall * WALL_STEEPNESS * near * near * open;
    EACH_AXIS walls->push.at[axis] *= 1 - wide_min(density, half);
    walls->push.at[along] += side * steepness;
    walls->pull.at[along] -= side * is->adhesion * positive(WALL_PULL(gap));
    walls->density += density * open;
    walls->drag += steepness;
    walls->spread.at[along] += steepness * gap;
}

static void touch_walls(const Step *step, int block, Sums *sums) {
    const Constants *is = &step->is;
    for (int i = block * BLOCK, end = padded_end(step, block); i < end; i += WIDE_LANES) {
        Wide3 at = load3(step->now.at, i), velocity = load3(step->now.velocity, i);
        Walls walls = {0};
        EACH_AXIS {
            add_wall(is, &walls, axis, at.at[axis] - is->low[axis], 1);
            add_wall(is, &walls, axis, is->high[axis] - at.at[axis], -1);
        }
        int own = i % BLOCK;
        Wide grip = 2 * is->viscosity + WALL_FRICTION * wide_sqrt(dot3(velocity, velocity));
        wide_store(sums->wall + own, walls.density);
        wide_store(sums->drag + own, walls.drag * grip);
        EACH_AXIS {
            Wide pull = wide_load(sums->pull[axis] + own) * is->cohesion + walls.pull.at[axis];
            wide_store(sums->pull[axis] + own, pull);
            wide_store(sums->push[axis] + own, walls.push.at[axis]);
            add_to(sums->spread[axis] + own, walls.spread.at[axis]);
        }
    }
}

WIDE_INLINE void find_drift(const Step *step, int i, const Sums *sums) {
    int own = i % BLOCK;
    QuadSum around = sum_quads(step, i, step->velocity_quads);
    Wide3 velocity = load3(step->now.velocity, i), drift, jostle;
    Wide drag = wide_load(sums->drag + own);
    Wide ease = CROWDED / wide_max(around.last, wide_splat(CROWDED));
    EACH_AXIS {
        Wide shear = around.first.at[axis] - around.last * velocity.at[axis];
        jostle.at[axis] = shear * ease * ease;
        drift.at[axis] = velocity.at[axis] + step->gravity[axis] +
                         wide_load(sums->pull[axis] + own) + 2 * step->is.smoothing * shear;
        Wide dragging = wide_load(sums->dragging[axis] + own);
        if (step->drag)
            wide_store(step->residual[axis] + i, dragging);
        else
            drift.at[axis] = (drift.at[axis] + dragging) / (1 + drag);
    }
    store3(step->drift, i, drift);
    store3(step->jostle, i, jostle);
    store_quads(step->jostle_quads, i, jostle, wide_splat(1));
    if (!step->drag) return;
    wide_store(step->drag + i, drag);
    wide_store(step->diagonal + i, 1 / (1 + drag + 3 * step->is.viscosity * around.last));
}

WIDE_INLINE void warm(const Step *step, int i) {
    Wide pressure = wide_flush(wide_load(step->now.pressure + i) * step->warmth);
    wide_store(step->now.pressure + i, pressure);
    store_pressure_quads(step, i, pressure);
}

void WIDE(sph_prepare)(const void *shared, int block) {
    const Step *step = shared;
    const Constants *is = &step->is;
    Sums sums = {0};
    WIDE(sph_find_neighbours)(step, block, &sums);
    touch_walls(step, block, &sums);
    solids_touch(step, block, &sums);
    Tally compression = {0};
    for (int i = block * BLOCK, end = padded_end(step, block); i < end; i += WIDE_LANES) {
        int own = i % BLOCK;
        WideInt is_live = lanes_before(i, step->count);
        Wide3 slope;
        EACH_AXIS slope.at[axis] =
            wide_load(sums.slope[axis] + own) * is->gradient + wide_load(sums.push[axis] + own);
        Wide density = wide_load(sums.density + own) * is->kernel + wide_load(sums.wall + own);
        Wide excess = only(is_live, density) - 1;
        Wide source = wide_min(excess, MOST_RECOVERY * (1 + excess));
        Wide response = dot3(slope, slope) +
                        wide_load(sums.squares + own) * (is->gradient * is->gradient) + 0.01F;
        store3(step->slope, i, slope);
        EACH_AXIS wide_store(step->push[axis] + i, wide_load(sums.push[axis] + own));
        wide_store(step->density + i, density);
        wide_store(step->source + i, source + wide_load(sums.flux + own));
        wide_store(step->stiffness + i, only(is_live, 1 / response));
        wide_store(step->momentum + i, (Wide){0});
        tally_add(&compression, i, positive(excess));
    }
    if (is->tension > 0) WIDE(sph_find_surface)(step, block, &sums);
    for (int i = block * BLOCK, end = padded_end(step, block); i < end; i += WIDE_LANES)
        find_drift(step, i, &sums);
    WIDE(sph_find_stress)(step, block, &sums);
    for (int i = block * BLOCK, end = padded_end(step, block); i < end; i += WIDE_LANES)
        warm(step, i);
    step->results[block].sums[0] = tally_total(&compression);
}

void WIDE(sph_warm)(const void *shared, int block) {
    const Step *step = shared;
    for (int i = block * BLOCK, end = padded_end(step, block); i < end; i += WIDE_LANES) {
        // Viscosity's change goes with the velocity before pressure.
        EACH_AXIS add_to(step->drift[axis] + i, wide_load(step->guess[axis] + i));
        warm(step, i);
    }
}
