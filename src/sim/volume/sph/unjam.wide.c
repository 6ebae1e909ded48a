// Particles under pressure pack like grains, and so resist shear like a jelly: left alone, a
// shallow tank sloshes a tenth too fast and small waves soon stick. The cause is that a particle's
// pressure acts through neighbours that do not lie evenly around it, so its stress has a part that
// shears. This cancels that part, as it was under the last step's pressure.
#include "sim/volume/sph/cluster.h"

// As a share of the pressure. Only at a surface is there more.
#define MOST_SHEAR 0.5F
// Cancelling just that part leaves small waves 2% fast. More lets particles creep.
#define CANCELLED 1.02F

// Symmetric, and without trace.
typedef struct {
    Wide3 along, across; // xx, yy and zz; yz, zx and xy
} Stress;

WIDE_INLINE Wide3 stress_apply(const Stress *stress, Wide3 a) {
    Wide3 result;
    EACH_AXIS {
        int next = (axis + 1) % 3, last = (axis + 2) % 3;
        result.at[axis] = stress->along.at[axis] * a.at[axis] +
                          stress->across.at[last] * a.at[next] +
                          stress->across.at[next] * a.at[last];
    }
    return result;
}

WIDE_INLINE Stress cancelling_stress(const Step *step, int i, const Sums *sums) {
    Stress stress;
    EACH_AXIS {
        stress.along.at[axis] = wide_load(sums->spread[axis] + i % BLOCK);
        stress.across.at[axis] = wide_load(sums->spread[3 + axis] + i % BLOCK);
    }
    Wide *along = stress.along.at;
    bool is_flat = step->is.slabs == 1;
    Wide mean = (along[0] + along[1] + along[2]) * (is_flat ? 0.5F : 1.0F / 3);
    along[0] -= mean, along[1] -= mean;
    along[2] = -along[0] - along[1];
    if (is_flat) along[1] = -along[0], along[2] = (Wide){0};
    Wide size =
        wide_sqrt(dot3(stress.along, stress.along) + 2 * dot3(stress.across, stress.across));
    Wide scale = -CANCELLED * MOST_SHEAR * wide_load(step->now.pressure + i) /
                 wide_max(size, wide_splat(MOST_SHEAR));
    EACH_AXIS stress.along.at[axis] *= scale, stress.across.at[axis] *= scale;
    return stress;
}

// Also adds the force of its own stress. Solids take only the part that presses on them.
void WIDE(sph_find_stress)(const Step *step, int block, const Sums *sums) {
    for (int i = block * BLOCK, end = padded_end(step, block); i < end; i += WIDE_LANES) {
        Stress stress = cancelling_stress(step, i, sums);
        store_quads(step->stress_quads[0], i, stress.across, stress.along.at[0]);
        store_quads(step->stress_quads[1], i, stress_apply(&stress, load3(step->now.at, i)),
                    stress.along.at[1]);
        Wide3 slope, push;
        EACH_AXIS {
            slope.at[axis] = wide_load(sums->slope[axis] + i % BLOCK) * step->is.gradient;
            push.at[axis] = wide_load(sums->push[axis] + i % BLOCK);
        }
        Wide3 force = stress_apply(&stress, slope);
        Wide pressing = dot3(stress_apply(&stress, push), push) / (dot3(push, push) + 1e-4F);
        EACH_AXIS add_to(step->drift[axis] + i, force.at[axis] + pressing * push.at[axis]);
    }
}

// With no stiffness left, particles would creep past each other for ever. This is viscosity applied
// twice over, which grows as the fourth power of the wavenumber: it stops them, and spares waves.
WIDE_INLINE void calm(const Step *step, int i) {
    QuadSum around = sum_quads(step, i, step->jostle_quads);
    Wide3 jostle = load3(step->jostle, i);
    EACH_AXIS add_to(step->drift[axis] + i,
                     step->is.calming * (around.last * jostle.at[axis] - around.first.at[axis]));
}

void WIDE(sph_unjam)(const void *shared, int block) {
    const Step *step = shared;
    for (int i = block * BLOCK, end = padded_end(step, block); i < end; i += WIDE_LANES) {
        QuadSum first = sum_quads(step, i, step->stress_quads[0]),
                second = sum_quads(step, i, step->stress_quads[1]);
        Stress stress = {{{first.last, second.last, -first.last - second.last}}, first.first};
        Wide3 force = stress_apply(&stress, load3(step->now.at, i));
        EACH_AXIS add_to(step->drift[axis] + i, force.at[axis] - second.first.at[axis]);
        if (step->is.calming > 0) calm(step, i);
    }
    if (step->is.tension > 0) WIDE(sph_find_normals)(step, block);
}
