// The passes of the conjugate gradient method, for implicit viscosity after Weiler et al. (2018).
// Friction acts along the line between two particles, so liquid that turns as a whole feels none.
// Unlike theirs it is not divided by the square distance, which lets a lattice shear too easily.
#include "sim/volume/sph/cluster.h"

// Minus the force of viscosity on `velocity`, whose quads are in place.
WIDE_INLINE Wide3 resistance(const Step *step, int i, Wide3 velocity) {
    Wide3 at = load3(step->now.at, i), sum = {0};
    EACH_NEIGHBOUR(step, i, other) {
        const float *its = step->velocity_quads + other.quad;
        Wide3 apart = apart_from(step, at, other.quad), slip;
        EACH_AXIS slip.at[axis] = velocity.at[axis] - its[axis];
        Wide force = other.weight * dot3(slip, apart);
        EACH_AXIS sum.at[axis] += force * apart.at[axis];
    }
    Wide drag = wide_load(step->drag + i);
    EACH_AXIS sum.at[axis] = sum.at[axis] * step->is.friction + drag * velocity.at[axis];
    return sum;
}

// Viscosity acts on the velocity that the last step's pressures would give, so that it does not
// take on the liquid's weight. `guess` is the change from the last step's velocity, at first none.
void WIDE(sph_viscous_guess)(const void *shared, int block) {
    const Step *step = shared;
    for (int i = block * BLOCK, end = padded_end(step, block); i < end; i += WIDE_LANES) {
        Wide3 pressed = pressed_velocity(step, i), velocity = load3(step->now.velocity, i);
        Wide3 resisted = resistance(step, i, velocity), drift = load3(step->drift, i),
              residual = load3(step->residual, i);
        WideInt is_live = lanes_before(i, step->count);
        EACH_AXIS {
            Wide gain = pressed.at[axis] - velocity.at[axis];
            drift.at[axis] -= gain;
            residual.at[axis] = only(is_live, residual.at[axis] - resisted.at[axis] + gain);
        }
        store3(step->drift, i, drift);
        store3(step->guess, i, (Wide3){0});
        store3(step->residual, i, residual);
        store3(step->direction, i, (Wide3){0});
        store3(step->product, i, (Wide3){0});
    }
}

void WIDE(sph_viscous_apply)(const void *shared, int block) {
    const Step *step = shared;
    Tally curvature = {0};
    for (int i = block * BLOCK, end = padded_end(step, block); i < end; i += WIDE_LANES) {
        Wide3 direction = load3(step->direction, i), product = resistance(step, i, direction);
        EACH_AXIS product.at[axis] += direction.at[axis];
        store3(step->product, i, product);
        tally_add(&curvature, i, dot3(direction, product));
    }
    step->results[block].sums[0] = tally_total(&curvature);
}

void WIDE(sph_viscous_descend)(const void *shared, int block) {
    const Step *step = shared;
    Tally scaled = {0}, plain = {0};
    for (int i = block * BLOCK, end = padded_end(step, block); i < end; i += WIDE_LANES) {
        Wide3 guess = load3(step->guess, i), residual = load3(step->residual, i);
        EACH_AXIS {
            guess.at[axis] += step->stride * wide_load(step->direction[axis] + i);
            residual.at[axis] =
                wide_flush(residual.at[axis] - step->stride * wide_load(step->product[axis] + i));
        }
        store3(step->guess, i, guess);
        store3(step->residual, i, residual);
        Wide square = dot3(residual, residual);
        tally_add(&scaled, i, square * wide_load(step->diagonal + i));
        tally_add(&plain, i, square);
    }
    step->results[block].sums[0] = tally_total(&scaled);
    step->results[block].sums[1] = tally_total(&plain);
}

void WIDE(sph_viscous_turn)(const void *shared, int block) {
    const Step *step = shared;
    for (int i = block * BLOCK, end = padded_end(step, block); i < end; i += WIDE_LANES) {
        Wide3 direction = load3(step->direction, i);
        EACH_AXIS direction.at[axis] =
            direction.at[axis] * step->turn +
            wide_load(step->residual[axis] + i) * wide_load(step->diagonal + i);
        store3(step->direction, i, direction);
        store_quads(step->velocity_quads, i, direction, (Wide){0});
    }
}
