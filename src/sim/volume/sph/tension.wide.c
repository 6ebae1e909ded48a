// Surface tension, as a pressure of sigma times the curvature that acts on the surface from outside
// (after Brackbill et al. 1992). A flat surface feels nothing. Attraction between particles could
// give the same tension, but only with an inner pressure that sets drops solid.
#include "sim/volume/sph/cluster.h"

// A particle's slope is about 0.5 at a surface. Uneven neighbours give it less than this.
#define LEAST_SLOPE 0.1F
// Nearer neighbours count no more than this, so that the averages reach wide.
#define FLAT_WEIGHT (0.3F * WEIGHT_STEPS / TOP_WEIGHT)
// The speed below which pinning eases, as a share of that of the shortest ripples.
#define CREEP 0.01F
#define MOST_CURVATURE 1.0F
// For the neighbours that a particle beside a solid lacks. Without it, edges lean at 75 degrees.
#define EDGE_GAIN 0.15F
#define PINNING 0.15F   // as a share of the tension
#define SPARSE 0.8F     // a density, below that of a surface
#define ATTRACTION 3.0F // for each unit of tension, and of density below that

// Beside a solid, which the surface meets at a right angle.
WIDE_INLINE Wide3 along_solids(const Step *step, int i, Wide3 way) {
    Wide3 push = load3(step->push, i);
    Wide share = dot3(way, push) / (dot3(push, push) + 1e-4F);
    EACH_AXIS way.at[axis] -= share * push.at[axis];
    return way;
}

// From 0 to 1.
WIDE_INLINE Wide touching(const Step *step, int i) {
    Wide3 push = load3(step->push, i);
    return wide_min(4 * dot3(push, push), wide_splat(1));
}

WIDE_INLINE bool is_inside(const Step *step, int i) {
    return !wide_bits(wide_load(step->exposure + i) > 0);
}

// The edge of a surface sticks to a solid, with a force that does not grow with its speed. Without
// this, small drops on a floor would never lie still.
WIDE_INLINE void pin(const Step *step, int i, Wide exposure, Sums *sums) {
    int own = i % BLOCK;
    Wide drag = wide_load(sums->drag + own);
    Wide3 slip = load3(step->now.velocity, i), carried;
    EACH_AXIS {
        carried.at[axis] = wide_load(sums->dragging[axis] + own) / (drag + 1e-20F);
        slip.at[axis] -= carried.at[axis];
    }
    Wide grip = PINNING * step->is.tension * exposure * touching(step, i) /
                (wide_sqrt(dot3(slip, slip)) + CREEP * sqrtf(step->is.tension));
    wide_store(sums->drag + own, drag + grip);
    EACH_AXIS add_to(sums->dragging[axis] + own, grip * carried.at[axis]);
}

void WIDE(sph_find_surface)(const Step *step, int block, Sums *sums) {
    for (int i = block * BLOCK, end = padded_end(step, block); i < end; i += WIDE_LANES) {
        Wide3 outward = along_solids(step, i, load3(step->slope, i));
        Wide size = wide_sqrt(dot3(outward, outward));
        Wide share = wide_min(positive(size * (1 / LEAST_SLOPE) - 1), wide_splat(1));
        share = only(lanes_before(i, step->count), share);
        EACH_AXIS outward.at[axis] *= share;
        wide_store(step->exposure + i, size * share);
        store_quads(step->outward_quads, i, outward, (Wide){0});
        pin(step, i, size * share, sums);
    }
}

void WIDE(sph_find_normals)(const Step *step, int block) {
    for (int i = block * BLOCK, end = padded_end(step, block); i < end; i += WIDE_LANES) {
        Wide3 normal = {0};
        Wide exposure = wide_load(step->exposure + i);
        if (!is_inside(step, i)) {
            normal = along_solids(step, i, load3(step->slope, i));
            EACH_AXIS normal.at[axis] *= FLAT_WEIGHT;
            EACH_NEIGHBOUR(step, i, other) {
                Wide weight = wide_min(other.weight, wide_splat(FLAT_WEIGHT));
                const float *outward = step->outward_quads + other.quad;
                EACH_AXIS normal.at[axis] += weight * outward[axis];
            }
            normal = along_solids(step, i, normal);
            Wide scale = 1 / wide_sqrt(dot3(normal, normal) + 1);
            EACH_AXIS normal.at[axis] = only(exposure > 0, normal.at[axis] * scale);
        }
        store_quads(step->normal_quads, i, normal, exposure);
        store3(step->normal, i, normal);
    }
}

// How fast the normal turns along the surface, by least squares.
WIDE_INLINE Wide curvature_at(const Step *step, int i, Wide3 normal) {
    Wide3 at = load3(step->now.at, i);
    Wide turn = {0}, span = wide_splat(0.1F * FLAT_WEIGHT);
    EACH_NEIGHBOUR(step, i, other) {
        const float *its = step->normal_quads + other.quad;
        Wide3 apart = apart_from(step, at, other.quad), change;
        EACH_AXIS change.at[axis] = normal.at[axis] - its[axis];
        Wide weight = wide_min(other.weight, wide_splat(FLAT_WEIGHT)) * its[3];
        turn += weight * dot3(change, apart);
        span += weight * dot3(apart, apart);
    }
    Wide most = wide_splat(MOST_CURVATURE);
    return wide_max(wide_min(turn / span, most), -most) * (step->is.slabs == 1 ? 1.0F : 2.0F);
}

// Where particles are too sparse to have a surface, they attract each other instead.
WIDE_INLINE Wide3 attraction_at(const Step *step, int i) {
    Wide3 at = load3(step->now.at, i), sum = {0};
    EACH_NEIGHBOUR(step, i, other) {
        Wide3 apart = apart_from(step, at, other.quad);
        Wide distance = wide_sqrt(dot3(apart, apart));
        Wide pull = only(other.weight > 0, (2 - distance) * (1 - distance));
        EACH_AXIS sum.at[axis] += pull * apart.at[axis];
    }
    return sum;
}

void WIDE(sph_tighten)(const void *shared, int block) {
    const Step *step = shared;
    for (int i = block * BLOCK, end = padded_end(step, block); i < end; i += WIDE_LANES) {
        Wide3 tug = {0};
        if (!is_inside(step, i)) {
            Wide3 normal = load3(step->normal, i);
            Wide exposure = wide_load(step->exposure + i);
            Wide force = step->is.tension * exposure * curvature_at(step, i, normal);
            force *= 1 + EDGE_GAIN * touching(step, i);
            EACH_AXIS tug.at[axis] = only(exposure > 0, -force * normal.at[axis]);
        }
        Wide lack = only(lanes_before(i, step->count), SPARSE - wide_load(step->density + i));
        if (wide_bits(lack > 0)) {
            Wide3 pull = attraction_at(step, i);
            Wide strength = step->is.tension * ATTRACTION * lack;
            EACH_AXIS tug.at[axis] =
                wide_select(lack > 0, tug.at[axis] + strength * pull.at[axis], tug.at[axis]);
        }
        store3(step->tug, i, tug);
        EACH_AXIS add_to(step->drift[axis] + i, tug.at[axis]);
    }
}
