// The passes of a step, from the forces before pressure to the move.
#include "sim/volume/sph/cluster.h"

// The share of its density that a particle is to lose in one step, at most. More would throw
// particles about.
#define MOST_RECOVERY 0.02F

typedef struct {
    Wide density, drag;
    Wide3 push, pull;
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
        }
    }
}

WIDE_INLINE void find_drift(const Step *step, int i, const Sums *sums) {
    int own = i % BLOCK;
    QuadSum around = sum_quads(step, i, step->velocity_quads);
    Wide3 velocity = load3(step->now.velocity, i), drift;
    Wide drag = wide_load(sums->drag + own);
    EACH_AXIS {
        Wide shear = around.first.at[axis] - around.last * velocity.at[axis];
        drift.at[axis] = velocity.at[axis] + step->gravity[axis] +
                         wide_load(sums->pull[axis] + own) + 2 * step->is.smoothing * shear;
        Wide dragging = wide_load(sums->dragging[axis] + own);
        if (step->drag)
            wide_store(step->residual[axis] + i, dragging);
        else
            drift.at[axis] = (drift.at[axis] + dragging) / (1 + drag);
    }
    store3(step->drift, i, drift);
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
        wide_store(step->density + i, density);
        wide_store(step->source + i, source + wide_load(sums.flux + own));
        wide_store(step->stiffness + i, only(is_live, 1 / response));
        wide_store(step->momentum + i, (Wide){0});
        tally_add(&compression, i, positive(excess));
        find_drift(step, i, &sums);
        warm(step, i);
    }
    step->results[block].sums[0] = tally_total(&compression);
}

void WIDE(sph_warm)(const void *shared, int block) {
    const Step *step = shared;
    for (int i = block * BLOCK, end = padded_end(step, block); i < end; i += WIDE_LANES) {
        // Viscosity's change goes with the velocity before pressure.
        EACH_AXIS wide_store(step->drift[axis] + i,
                             wide_load(step->drift[axis] + i) + wide_load(step->guess[axis] + i));
        warm(step, i);
    }
}

void WIDE(sph_accelerate)(const void *shared, int block) {
    const Step *step = shared;
    for (int i = block * BLOCK, end = padded_end(step, block); i < end; i += WIDE_LANES) {
        Wide3 velocity = pressed_velocity(step, i);
        store_quads(step->velocity_quads, i, velocity, dot3(velocity, load3(step->now.at, i)));
        Wide own = dot3(velocity, load3(step->slope, i));
        wide_store(step->relief + i, own);
    }
}

void WIDE(sph_press)(const void *shared, int block) {
    const Step *step = shared;
    Tally compression = {0};
    for (int i = block * BLOCK, end = padded_end(step, block); i < end; i += WIDE_LANES) {
        QuadSum sum = sum_quads(step, i, step->velocity_quads);
        Wide excess = wide_load(step->source + i) - wide_load(step->relief + i) +
                      (dot3(load3(step->now.at, i), sum.first) - sum.last);
        Wide before = wide_load(step->now.pressure + i), stiffness = wide_load(step->stiffness + i);
        Wide after = positive(before + step->inertia * wide_load(step->momentum + i) +
                              step->gain * stiffness * excess);
        wide_store(step->momentum + i, after - before);
        wide_store(step->now.pressure + i, after);
        store_pressure_quads(step, i, after);
        tally_add(&compression, i, only(stiffness > 0, positive(excess)));
    }
    step->results[block].sums[0] = tally_total(&compression);
}

void WIDE(sph_move)(const void *shared, int block) {
    const Step *step = shared;
    const Constants *is = &step->is;
    for (int i = block * BLOCK, end = padded_end(step, block); i < end; i += WIDE_LANES) {
        Wide3 velocity = pressed_velocity(step, i), at = load3(step->now.at, i), low, high;
        Wide speed = wide_sqrt(dot3(velocity, velocity));
        Wide share = TOP_SPEED / wide_max(speed, wide_splat(TOP_SPEED));
        // Particles that were driven into the very same corner could never part.
        Wide margin =
            WALL_MARGIN + wide_from_int(load_ints(step->now.slot + i) & 63) * (1.0F / 1024);
        EACH_AXIS {
            low.at[axis] = is->low[axis] + margin, high.at[axis] = is->high[axis] - margin;
            Wide least = wide_min(low.at[axis] - at.at[axis], (Wide){0});
            Wide most = positive(high.at[axis] - at.at[axis]);
            velocity.at[axis] =
                wide_flush(wide_min(wide_max(velocity.at[axis] * share, least), most));
            at.at[axis] += velocity.at[axis];
        }
        store3(step->now.velocity, i, velocity);
        if (step->solid_count > 0) {
            WideInt is_near = speed >= wide_load(step->room + i);
            for (int lane = 0; lane < WIDE_LANES && i + lane < step->count; lane++) {
                if (!is_near[lane]) continue;
                solids_slide(step, i + lane);
                EACH_AXIS at.at[axis][lane] = step->now.at[axis][i + lane];
            }
        }
        EACH_AXIS at.at[axis] = wide_min(wide_max(at.at[axis], low.at[axis]), high.at[axis]);
        store3(step->now.at, i, at);
    }
}
