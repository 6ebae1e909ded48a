// Mei, Decaudin and Hu's virtual pipes. A difference in level speeds up the flux in the pipe
// between two cells, and a cell that would run dry rations its outflows. Nothing carries momentum.
#include "sim/surface/flow/sweep.h"

typedef enum { HEAD, FLUX_X, FLUX_Z, SHARE } Ring;

WIDE_INLINE float *ring(Stream *stream, Ring name, int z) {
    return ring_row(stream, 4 * (int)name, 4, z);
}

// Viscosity resists a change of level, as if by a head of liquid.
static void find_heads(Stream *stream, const StreamLaws *laws, int z) {
    const float *level = stream_row(stream, &stream->level, z);
    const float *flux_x = stream_row(stream, &stream->flow[0], z);
    const float *flux_z = stream_row(stream, &stream->flow[1], z);
    float *head = ring(stream, HEAD, z);
    ptrdiff_t row = stream->level.stride;
    float lag = 4 * laws->shear * laws->fineness[0] / (laws->pull[0] * laws->deepest);
    for (int x = 0, end = stream->width; x < end; x += WIDE_LANES) {
        Wide loss = (wide_load(flux_x + x + 1) - wide_load(flux_x + x)) +
                    (wide_load(flux_z + x + row) - wide_load(flux_z + x));
        wide_store(head + x, wide_load(level + x) - lag * loss);
    }
}

// Every pipe is as wide as a cell and as tall as `deepest`.
WIDE_INLINE Wide pushed(Wide flux, Wide size, Wide drop, Face face, int axis,
                        const StreamLaws *laws) {
    Wide depth = wide_max(face_depth(face), wide_splat(laws->film));
    flux += (drop + laws->lean[axis]) * (laws->pull[axis] * laws->deepest);
    flux *= depth * depth / resistance(depth, size, laws);
    return if_passable(rounded_off(flux), face, laws);
}

WIDE_INLINE void push(Stream *stream, const StreamLaws *laws, int z, bool is_rough) {
    const float *level = stream_row(stream, &stream->level, z);
    const float *bed = stream_row(stream, &stream->bed, z);
    const float *old_x = stream_row(stream, &stream->flow[0], z);
    const float *old_z = stream_row(stream, &stream->flow[1], z);
    const float *heads = ring(stream, HEAD, z), *before = ring(stream, HEAD, z - 1);
    float *flux_x = ring(stream, FLUX_X, z), *flux_z = ring(stream, FLUX_Z, z);
    ptrdiff_t row = stream->level.stride;
    for (int x = 0, end = stream->width; x < end; x += WIDE_LANES) {
        Wide u = wide_load(old_x + x), v = wide_load(old_z + x), head = wide_load(heads + x);
        Wide size_x = is_rough ? flow_size(u, old_z + x, 1, row, 0, laws) : ZERO;
        Wide size_z = is_rough ? flow_size(v, old_x + x, row, 1, 1, laws) : ZERO;
        wide_store(flux_x + x, pushed(u, size_x, wide_load(heads + x - 1) - head,
                                      face_at(level + x, bed + x, 1), 0, laws));
        wide_store(flux_z + x, pushed(v, size_z, wide_load(before + x) - head,
                                      face_at(level + x, bed + x, row), 1, laws));
    }
}

static void ration(Stream *stream, const StreamLaws *laws, int z) {
    const float *level = stream_row(stream, &stream->level, z);
    const float *bed = stream_row(stream, &stream->bed, z), *flux_x = ring(stream, FLUX_X, z);
    const float *flux_z = ring(stream, FLUX_Z, z), *next_z = ring(stream, FLUX_Z, z + 1);
    float *share = ring(stream, SHARE, z);
    const Wide least = wide_splat(laws->film);
    for (int x = 0, end = stream->width; x < end; x += WIDE_LANES) {
        Wide out_x =
            wide_max(wide_load(flux_x + x + 1), ZERO) - wide_min(wide_load(flux_x + x), ZERO);
        Wide out_z = wide_max(wide_load(next_z + x), ZERO) - wide_min(wide_load(flux_z + x), ZERO);
        Wide held = wide_max(wide_load(level + x) - wide_load(bed + x), least);
        wide_store(share + x, held / wide_max(out_x + out_z, held));
    }
}

WIDE_INLINE Wide rationed(const float *fluxes, const float *share_before, const float *share) {
    Wide flux = wide_load(fluxes);
    return flux * wide_select(flux > 0, wide_load(share_before), wide_load(share));
}

static void fill(Stream *stream, int z) {
    float *level = stream_row(stream, &stream->level, z);
    const float *bed = stream_row(stream, &stream->bed, z), *flux_x = ring(stream, FLUX_X, z);
    const float *flux_z = ring(stream, FLUX_Z, z), *next_z = ring(stream, FLUX_Z, z + 1);
    const float *share = ring(stream, SHARE, z);
    const float *before = ring(stream, SHARE, z - 1), *after = ring(stream, SHARE, z + 1);
    float *new_x = stream_row(stream, &stream->flow[0], z);
    float *new_z = stream_row(stream, &stream->flow[1], z);
    for (int x = 0, end = stream->width; x < end; x += WIDE_LANES) {
        Wide west = rationed(flux_x + x, share + x - 1, share + x);
        Wide east = rationed(flux_x + x + 1, share + x, share + x + 1);
        Wide north = rationed(flux_z + x, before + x, share + x);
        Wide south = rationed(next_z + x, share + x, after + x);
        wide_store(new_x + x, west);
        wide_store(new_z + x, north);
        lower_level(level + x, bed + x, (east - west) + (south - north));
    }
}

void WIDE(pipes_sweep)(Stream *stream) {
    const StreamLaws laws = stream->laws;
    plane_clear(stream, &stream->rings);
    for (int z = -1, rows = stream->cells[1]; z < rows + 2; z++) {
        find_heads(stream, &laws, z + 1);
        if (z < 0) continue;
        if (laws.roughness > 0)
            push(stream, &laws, z, true);
        else
            push(stream, &laws, z, false);
        ration(stream, &laws, z - 1);
        if (z >= 2) fill(stream, z - 2);
    }
}
