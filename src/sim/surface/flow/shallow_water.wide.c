// Stelling and Duinmeijer's staggered scheme, which keeps volume and momentum, at second order.
//
// Gravity acts by leapfrog, which takes nothing from a small wave. Only what the flow carries is
// upwinded, and a bulk viscosity spreads a bore over a few cells, alike in every direction.
#include "sim/surface/flow/sweep.h"

// A cell keeps the rest of its depth through a step, so that its speed stays well defined.
static const float MOST_SPILLED = 0.85f;

typedef enum {
    DEPTH, // before the step
    SPEED_X,
    SPEED_Z,
    NEW_DEPTH,
    OUT_BACK_Z, // the depth that leaves a cell through each face
    OUT_ON_Z,
    FLUX_X, // the depth that crosses a face
    FLUX_Z,
    X_ALONG_X, // momentum that crosses the middle of a cell
    Z_ALONG_Z,
    X_ALONG_Z, // and its first corner
    Z_ALONG_X,
    OUT_BACK_X,
    OUT_ON_X
} Ring;

// The first three are needed for longest.
WIDE_INLINE float *ring(Stream *stream, Ring name, int z) {
    if (name <= SPEED_Z) return ring_row(stream, 8 * (int)name, 8, z);
    return ring_row(stream, 12 + 4 * (int)name, name < FLUX_Z + 1 ? 4 : 2, z);
}

// Past `deepest`, waves grow no faster; with the limit on speed, no flow can then be unstable.
WIDE_INLINE Wide pushed(Wide speed, Wide size, Face face, int axis, const StreamLaws *laws) {
    Wide depth = wide_max(face_depth(face), wide_splat(laws->film));
    Wide drop = (face.level[0] - face.level[1]) + laws->lean[axis];
    Wide push = drop * laws->pull[axis] * wide_min(depth, wide_splat(laws->deepest));
    speed = (speed * depth + push) * depth / resistance(depth, size * depth, laws);
    speed =
        wide_min(wide_max(speed, wide_splat(-MOST_CELLS_A_STEP)), wide_splat(MOST_CELLS_A_STEP));
    return if_passable(rounded_off(speed), face, laws);
}

WIDE_INLINE void push(Stream *stream, const StreamLaws *laws, int z, bool is_rough) {
    const float *level = stream_row(stream, &stream->level, z);
    const float *bed = stream_row(stream, &stream->bed, z);
    const float *old_x = stream_row(stream, &stream->flow[0], z);
    const float *old_z = stream_row(stream, &stream->flow[1], z);
    float *depth = ring(stream, DEPTH, z);
    float *speed_x = ring(stream, SPEED_X, z), *speed_z = ring(stream, SPEED_Z, z);
    ptrdiff_t row = stream->level.stride;
    for (int x = 0, end = stream->width; x < end; x += WIDE_LANES) {
        Face west = face_at(level + x, bed + x, 1), north = face_at(level + x, bed + x, row);
        Wide u = wide_load(old_x + x), v = wide_load(old_z + x);
        Wide size_x = is_rough ? flow_size(u, old_z + x, 1, row, 0, laws) : ZERO;
        Wide size_z = is_rough ? flow_size(v, old_x + x, row, 1, 1, laws) : ZERO;
        wide_store(depth + x, west.level[1] - west.bed[1]);
        wide_store(speed_x + x, pushed(u, size_x, west, 0, laws));
        wide_store(speed_z + x, pushed(v, size_z, north, 1, laws));
    }
}

// Half of van Leer's monotonised central slope, from the differences on either side.
WIDE_INLINE Wide half_slope(Wide a, Wide b) {
    Wide low = wide_min(wide_max(a, b), ZERO), high = wide_max(wide_min(a, b), ZERO);
    return wide_min(wide_max(0.25f * (a + b), low), high);
}

// What leaves through a face at an outward speed, towards a cell whose bed is `clearance` below
// this one's level. `slope` is outward too.
WIDE_INLINE Wide outflow(Wide speed, Wide depth, Wide slope, Wide clearance) {
    Wide passing = wide_min(depth + (1 - speed) * slope, clearance + clearance);
    return wide_max(speed, ZERO) * wide_max(passing, ZERO);
}

static void spill(Stream *stream, const StreamLaws *laws, int z) {
    const float *levels = stream_row(stream, &stream->level, z);
    const float *bed = stream_row(stream, &stream->bed, z);
    const float *depths = ring(stream, DEPTH, z);
    const float *before = ring(stream, DEPTH, z - 1), *after = ring(stream, DEPTH, z + 1);
    const float *speed_x = ring(stream, SPEED_X, z);
    const float *speed_z = ring(stream, SPEED_Z, z), *next_z = ring(stream, SPEED_Z, z + 1);
    float *out[4] = {ring(stream, OUT_BACK_X, z), ring(stream, OUT_ON_X, z),
                     ring(stream, OUT_BACK_Z, z), ring(stream, OUT_ON_Z, z)};
    ptrdiff_t row = stream->level.stride;
    const Wide least = wide_splat(laws->film);
    for (int x = 0, end = stream->width; x < end; x += WIDE_LANES) {
        Wide depth = wide_load(depths + x), level = wide_load(levels + x);
        Wide west = wide_load(speed_x + x), east = wide_load(speed_x + x + 1);
        Wide north = wide_load(speed_z + x), south = wide_load(next_z + x);
        Wide slope_x =
            half_slope(depth - wide_load(depths + x - 1), wide_load(depths + x + 1) - depth);
        Wide slope_z = half_slope(depth - wide_load(before + x), wide_load(after + x) - depth);
        // Carrying the depth as it is after spreading keeps waves on a current from growing.
        Wide spread = depth * wide_max(1 - ((east - west) + (south - north)), wide_splat(0.5f));
        Wide flows[4] = {outflow(-west, spread, -slope_x, level - wide_load(bed + x - 1)),
                         outflow(east, spread, slope_x, level - wide_load(bed + x + 1)),
                         outflow(-north, spread, -slope_z, level - wide_load(bed + x - row)),
                         outflow(south, spread, slope_z, level - wide_load(bed + x + row))};
        Wide total = (flows[0] + flows[1]) + (flows[2] + flows[3]);
        Wide held = wide_max(MOST_SPILLED * depth, 0.5f * least);
        Wide share = held / wide_max(total, held);
        WIDE_UNROLL
        for (int i = 0; i < 4; i++) wide_store(out[i] + x, flows[i] * share);
    }
}

static void fill(Stream *stream, int z) {
    float *level = stream_row(stream, &stream->level, z);
    const float *bed = stream_row(stream, &stream->bed, z), *depth = ring(stream, DEPTH, z);
    const float *back_x = ring(stream, OUT_BACK_X, z), *on_x = ring(stream, OUT_ON_X, z);
    const float *back_z = ring(stream, OUT_BACK_Z, z), *on_z = ring(stream, OUT_ON_Z, z);
    const float *before = ring(stream, OUT_ON_Z, z - 1), *after = ring(stream, OUT_BACK_Z, z + 1);
    float *flux_x = ring(stream, FLUX_X, z), *flux_z = ring(stream, FLUX_Z, z);
    float *new_depth = ring(stream, NEW_DEPTH, z);
    for (int x = 0, end = stream->width; x < end; x += WIDE_LANES) {
        Wide west = wide_load(on_x + x - 1) - wide_load(back_x + x);
        Wide east = wide_load(on_x + x) - wide_load(back_x + x + 1);
        Wide north = wide_load(before + x) - wide_load(back_z + x);
        Wide south = wide_load(on_z + x) - wide_load(after + x);
        Wide loss = (east - west) + (south - north);
        wide_store(flux_x + x, west);
        wide_store(flux_z + x, north);
        wide_store(new_depth + x, wide_load(depth + x) - loss);
        lower_level(level + x, bed + x, loss);
    }
}

// Four speeds in a line, about the place where momentum crosses.
typedef struct {
    Wide far_before, before, after, far_after;
} Line;

WIDE_INLINE Line line_along(const float *after) {
    return (Line){wide_load(after - 2), wide_load(after - 1), wide_load(after),
                  wide_load(after + 1)};
}

WIDE_INLINE Line line_across(const float *const rows[4], int x) {
    return (Line){wide_load(rows[0] + x), wide_load(rows[1] + x), wide_load(rows[2] + x),
                  wide_load(rows[3] + x)};
}

// The momentum that the mean of two fluxes carries, at about this speed.
WIDE_INLINE Wide carried(Line line, const float *flux_a, const float *flux_b, Wide speed) {
    Wide flux = 0.5f * (wide_load(flux_a) + wide_load(flux_b));
    WideInt goes_on = flux > 0;
    Wide near = wide_select(goes_on, line.before, line.after);
    Wide far = wide_select(goes_on, line.far_before, line.far_after);
    Wide next = wide_select(goes_on, line.after, line.before);
    return flux * (near + (1 - wide_abs(speed)) * half_slope(near - far, next - near));
}

// A bore's width is set by viscosity against the grid's own dispersion. This much leaves it no
// ripples, and falls to nothing on a gentle wave. Spreading liquid makes no bore, and needs less.
WIDE_INLINE Wide bulk_viscosity(Wide spreading, Wide depth, const StreamLaws *laws) {
    Wide squeeze = wide_max(-spreading, 0.125f * spreading);
    Wide viscosity = wide_sqrt(squeeze * (wide_sqrt(depth) * laws->bore + squeeze));
    Wide stable =
        laws->most_bulk - laws->bulk_per_depth * wide_min(depth, wide_splat(laws->deepest));
    return wide_min(viscosity, stable);
}

static void stress_middles(Stream *stream, const StreamLaws *laws, int z) {
    const float *speed_x = ring(stream, SPEED_X, z), *depths = ring(stream, NEW_DEPTH, z);
    const float *speed_z[4] = {ring(stream, SPEED_Z, z - 1), ring(stream, SPEED_Z, z),
                               ring(stream, SPEED_Z, z + 1), ring(stream, SPEED_Z, z + 2)};
    const float *flux_x = ring(stream, FLUX_X, z);
    const float *flux_z = ring(stream, FLUX_Z, z), *next_flux = ring(stream, FLUX_Z, z + 1);
    float *x_along_x = ring(stream, X_ALONG_X, z), *z_along_z = ring(stream, Z_ALONG_Z, z);
    const float shear = 2 * laws->shear;
    for (int x = 0, end = stream->width; x < end; x += WIDE_LANES) {
        Line u = line_along(speed_x + x + 1), v = line_across(speed_z, x);
        Wide depth = wide_max(wide_load(depths + x), ZERO);
        Wide stretch_x = u.after - u.before, stretch_z = v.after - v.before;
        Wide spreading = stretch_x + stretch_z;
        Wide bulk = (bulk_viscosity(spreading, depth, laws) + shear) * spreading;
        wide_store(x_along_x + x, carried(u, flux_x + x, flux_x + x + 1, u.before) -
                                      laws->fineness[0] * depth * (bulk + shear * stretch_x));
        wide_store(z_along_z + x, carried(v, flux_z + x, next_flux + x, v.before) -
                                      laws->fineness[1] * depth * (bulk + shear * stretch_z));
    }
}

// A corner that touches a wall has no depth, so liquid slips along it.
static void stress_corners(Stream *stream, const StreamLaws *laws, int z) {
    const float *speed_x[4] = {ring(stream, SPEED_X, z - 2), ring(stream, SPEED_X, z - 1),
                               ring(stream, SPEED_X, z), ring(stream, SPEED_X, z + 1)};
    const float *speed_z = ring(stream, SPEED_Z, z), *flux_z = ring(stream, FLUX_Z, z);
    const float *flux_x = ring(stream, FLUX_X, z), *last_flux = ring(stream, FLUX_X, z - 1);
    const float *depths = ring(stream, NEW_DEPTH, z), *before = ring(stream, NEW_DEPTH, z - 1);
    float *x_along_z = ring(stream, X_ALONG_Z, z), *z_along_x = ring(stream, Z_ALONG_X, z);
    const float shear_x = laws->shear * laws->fineness[0];
    const float shear_z = laws->shear * laws->fineness[1];
    for (int x = 0, end = stream->width; x < end; x += WIDE_LANES) {
        Line u = line_across(speed_x, x), v = line_along(speed_z + x);
        Wide depth = wide_min(wide_min(wide_load(depths + x - 1), wide_load(depths + x)),
                              wide_min(wide_load(before + x - 1), wide_load(before + x)));
        Wide stress = depth * (shear_z * (u.after - u.before) + shear_x * (v.after - v.before));
        wide_store(x_along_z + x, carried(u, flux_z + x - 1, flux_z + x, v.after) - stress);
        wide_store(z_along_x + x, carried(v, last_flux + x, flux_x + x, u.after) - stress);
    }
}

WIDE_INLINE Wide sum_of(const float *a, const float *b) {
    return wide_load(a) + wide_load(b);
}

WIDE_INLINE Wide gain_between(const float *in, const float *out) {
    return wide_load(in) - wide_load(out);
}

static void carry(Stream *stream, const StreamLaws *laws, int z) {
    const float *old = ring(stream, DEPTH, z), *old_before = ring(stream, DEPTH, z - 1);
    const float *now = ring(stream, NEW_DEPTH, z), *now_before = ring(stream, NEW_DEPTH, z - 1);
    const float *speed_x = ring(stream, SPEED_X, z), *speed_z = ring(stream, SPEED_Z, z);
    const float *xx = ring(stream, X_ALONG_X, z), *zx = ring(stream, Z_ALONG_X, z);
    const float *xz = ring(stream, X_ALONG_Z, z), *xz_after = ring(stream, X_ALONG_Z, z + 1);
    const float *zz = ring(stream, Z_ALONG_Z, z), *zz_before = ring(stream, Z_ALONG_Z, z - 1);
    float *new_x = stream_row(stream, &stream->flow[0], z);
    float *new_z = stream_row(stream, &stream->flow[1], z);
    const Wide least = wide_splat(laws->film);
    for (int x = 0, end = stream->width; x < end; x += WIDE_LANES) {
        Wide gain_x = gain_between(xx + x - 1, xx + x) + gain_between(xz + x, xz_after + x);
        Wide gain_z = gain_between(zz_before + x, zz + x) + gain_between(zx + x, zx + x + 1);
        Wide u = sum_of(old + x - 1, old + x) * wide_load(speed_x + x) + (gain_x + gain_x);
        Wide v = sum_of(old_before + x, old + x) * wide_load(speed_z + x) + (gain_z + gain_z);
        wide_store(new_x + x, rounded_off(u / wide_max(sum_of(now + x - 1, now + x), least)));
        wide_store(new_z + x, rounded_off(v / wide_max(sum_of(now_before + x, now + x), least)));
    }
}

// The rows outside are walls, for which every stage gives 0.
void WIDE(shallow_water_sweep)(Stream *stream) {
    const StreamLaws laws = stream->laws;
    plane_clear(stream, &stream->rings);
    for (int z = 0, rows = stream->cells[1]; z < rows + 4; z++) {
        if (laws.roughness > 0)
            push(stream, &laws, z, true);
        else
            push(stream, &laws, z, false);
        spill(stream, &laws, z - 1);
        fill(stream, z - 2);
        stress_corners(stream, &laws, z - 3);
        if (z >= 4) carry(stream, &laws, z - 4);
        stress_middles(stream, &laws, z - 3);
    }
}
