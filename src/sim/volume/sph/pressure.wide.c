// The two passes of each iteration of the pressure solve, and the move that ends a step.
#include "sim/volume/sph/cluster.h"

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
