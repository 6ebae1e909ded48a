#include "sim/surface/walled.h"

#include "math/portable.h"
#include "sim/surface/waves.h"

#include <math.h>
#include <stdlib.h>

enum { LEAST_DEGREE = 16 };

Plane walled_plane(size_t *block_bytes, const int cells[2]) {
    Plane plane = plane_reserve(block_bytes, cells[0], cells[1] + 2);
    plane.offset += plane.stride * sizeof(float);
    plane.rows = cells[1];
    return plane;
}

WalledFilter walled_reserve(size_t *block_bytes, const WorldSettings *settings, double reach) {
    double x = 1 / squared(cell_size(settings, 0)), z = 1 / squared(cell_size(settings, 1));
    // Rounded so that their sums are exact, or a level surface would seem to curve.
    float along = (float)(floor(x / (x + z) * 0x1p22) / 0x1p22);
    WalledFilter filter = {
        .weights = {along, 1 - along}, .top = 4 * (x + z), .cell = smallest_cell(settings)};
    filter.degree = LEAST_DEGREE + (int)(reach * sqrt(filter.top) / 2);
    filter.own_weight = walled_plane(block_bytes, settings->dynamics.grid);
    for (int i = 0; i < 2; i++)
        filter.terms[i] = walled_plane(block_bytes, settings->dynamics.grid);
    filter.series = block_reserve(block_bytes, filter.degree + 1, sizeof(float));
    return filter;
}

static void weigh_cells(void *block, WalledFilter *filter, const Basin *basin) {
    double liquid = 0;
    for (int z = 0; z < basin->cells[1]; z++)
        for (int x = 0; x < basin->cells[0]; x++) {
            if (!basin_has_liquid(basin, x, z)) continue;
            int along = basin_has_liquid(basin, x - 1, z) + basin_has_liquid(basin, x + 1, z);
            int across = basin_has_liquid(basin, x, z - 1) + basin_has_liquid(basin, x, z + 1);
            plane_row(block, &filter->own_weight, z)[x] =
                (float)along * filter->weights[0] + (float)across * filter->weights[1];
            liquid++;
        }
    filter->mean_scale = (double)basin->cells[0] * basin->cells[1] / liquid;
}

// Five points understate a short wave's number, by this much on average over its directions.
static double wave_number_at(const WalledFilter *filter, double laplacian) {
    double seen = laplacian * filter->top / 4, phase = seen * squared(filter->cell);
    return sqrt(seen) * (1 + phase / 32 + 0.0035 * squared(phase));
}

void walled_prepare(void *block, WalledFilter *filter, const Basin *basin, WalledResponse *response,
                    const void *context) {
    weigh_cells(block, filter, basin);
    int nodes = 2 * filter->degree;
    double *sums = memory_alloc(filter->degree + 1, sizeof *sums);
    for (int node = 0; node < nodes; node++) {
        double x = portable_cos(PI * (node + 0.5) / nodes), laplacian = 2 * (1 - x);
        double term = response(context, wave_number_at(filter, laplacian), laplacian);
        double before = term * x;
        for (int i = 0; i <= filter->degree; i++) {
            sums[i] += term;
            double next = 2 * x * term - before;
            before = term;
            term = next;
        }
    }
    float *series = block_at(block, filter->series);
    for (int i = 0; i <= filter->degree; i++)
        series[i] = fabs(sums[i]) < 1e-12 ? 0 : (float)(2 * sums[i] / nodes);
    free(sums);
}
