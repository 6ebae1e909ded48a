#include "math/wide.h"
#include "sim/volume/hybrid/swell.h"

#include <stdlib.h>

enum { ABREAST = 8, QUAD = 4 };

// The taps from `first` to `last`, which count from the middle one and lie `stride` floats apart.
typedef struct {
    const float *weights;
    int first, last;
    ptrdiff_t stride;
} Window;

WIDE_INLINE void weigh_vectors(Window window, const float *from, float *to, int count) {
    Wide sums[ABREAST] = {0};
    for (int off = window.first; off <= window.last; off++) {
        WIDE_UNROLL
        for (int i = 0; i < count; i++)
            sums[i] +=
                wide_load(from + off * window.stride + i * WIDE_LANES) * window.weights[abs(off)];
    }
    WIDE_UNROLL
    for (int i = 0; i < count; i++) wide_store(to + i * WIDE_LANES, sums[i]);
}

static void weigh_row(Window window, const float *from, float *to, int floats) {
    int x = 0;
    for (; x + ABREAST * WIDE_LANES <= floats; x += ABREAST * WIDE_LANES)
        weigh_vectors(window, from + x, to + x, ABREAST);
    for (; x + WIDE_LANES <= floats; x += WIDE_LANES) weigh_vectors(window, from + x, to + x, 1);
    for (; x < floats; x += QUAD) {
        Quad sum = {0};
        for (int off = window.first; off <= window.last; off++)
            sum += *(const Quad *)(from + x + off * window.stride) * window.weights[abs(off)];
        *(Quad *)(to + x) = sum;
    }
}

void WIDE(swell_blur)(Swell *swell, const Quad *from, Quad *to) {
    int columns = swell->cells[0], rows = swell->cells[1], floats = QUAD * columns;
    const int *reach = swell->reach;
    float *half = block_at(swell, swell->half_blurred);
    Quad *padded = (Quad *)block_at(swell, swell->padded_row) + reach[0];
    Window along = {block_view(swell, swell->taps[0]), -reach[0], reach[0], QUAD};
    for (ptrdiff_t z = 0; z < rows; z++) {
        memcpy(padded, from + z * columns, columns * sizeof(Quad));
        weigh_row(along, (const float *)padded, half + z * floats, floats);
    }
    for (int z = 0; z < rows; z++) {
        Window across = {block_view(swell, swell->taps[1]), z < reach[1] ? -z : -reach[1],
                         z + reach[1] < rows ? reach[1] : rows - 1 - z, floats};
        weigh_row(across, half + z * across.stride, (float *)to + z * across.stride, floats);
    }
}
