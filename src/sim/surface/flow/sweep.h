// What the kernels of both flow solvers share. For *.wide.c files only.
//
// A step is one sweep down the rows. Each stage trails the one that feeds it by a row or two, and
// they pass their results on in rings of rows that stay in the cache.
#pragma once

#include "math/wide.h"
#include "sim/surface/flow/stream.h"

static const Wide ZERO = {0};

// Row `z` of a ring that keeps the latest `kept` rows, a power of two.
WIDE_INLINE float *ring_row(Stream *stream, int first, int kept, int z) {
    return stream_row(stream, &stream->rings, first + (z & (kept - 1)));
}

// Coarser than wide_flush, since these kernels multiply three small values together.
WIDE_INLINE Wide rounded_off(Wide value) {
    return (value + 0x1p-15f) - 0x1p-15f;
}

// A face between a cell and the one before it along an axis.
typedef struct {
    Wide level[2], bed[2]; // before, after
} Face;

WIDE_INLINE Face face_at(const float *level, const float *bed, ptrdiff_t back) {
    return (Face){{wide_load(level - back), wide_load(level)},
                  {wide_load(bed - back), wide_load(bed)}};
}

WIDE_INLINE Wide face_depth(Face face) {
    return 0.5f * ((face.level[0] - face.bed[0]) + (face.level[1] - face.bed[1]));
}

// No flow, unless the liquid upstream stands above both beds. This alone makes shores and walls.
WIDE_INLINE Wide if_passable(Wide flow, Face face, const StreamLaws *laws) {
    Wide upstream = wide_select(flow > 0, face.level[0], face.level[1]);
    WideInt passes = upstream - wide_max(face.bed[0], face.bed[1]) > laws->film;
    return (Wide)((WideInt)flow & passes);
}

// The size of the flow at a face, in metres for each cell a step. `across` is the other axis's flow
// at the cell after the face; `back` and `side` are the strides along and across the face's axis.
WIDE_INLINE Wide flow_size(Wide along, const float *across, ptrdiff_t back, ptrdiff_t side,
                           int axis, const StreamLaws *laws) {
    Wide sum = (wide_load(across) + wide_load(across - back)) +
               (wide_load(across + side) + wide_load(across + side - back));
    Wide a = along * laws->cell[axis], b = sum * (0.25f * laws->cell[1 - axis]);
    return wide_sqrt(a * a + b * b);
}

// The depth squared, times what drag divides the flow by. `travel` is depth times metres a step.
WIDE_INLINE Wide resistance(Wide depth, Wide travel, const StreamLaws *laws) {
    return depth * depth * laws->damping + laws->creep + laws->roughness * travel;
}

// Rounding alone can take a level below the bed.
WIDE_INLINE void lower_level(float *level, const float *bed, Wide loss) {
    wide_store(level, wide_max(rounded_off(wide_load(level) - loss), wide_load(bed)));
}
