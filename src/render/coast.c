#include "render/coast.h"

#include "base/memory.h"

#include <stdlib.h>
#include <sys/param.h>

static const float FILM = 0.002f; // of the pool's depth; anything shallower is drawn dry
enum { UNREACHED = INT32_MAX };

struct Coast {
    int columns, rows;
    vec2s half, cell;
    float film;
    const float *ground;
    float *wall_distances, *levels;
    int32_t *rings; // steps from the nearest wet cell
    int32_t *queue;
    int32_t (*sums)[CELL_KINDS]; // how many cells of each kind lie before each corner, in x and z
};

Coast *coast_create(const HeightField *field, const Pool *pool, const float *ground) {
    int columns = field->cells[0], rows = field->cells[1];
    size_t count = (size_t)columns * rows;
    Coast *coast = memory_alloc(1, sizeof *coast);
    *coast = (Coast){
        .columns = columns,
        .rows = rows,
        .half = {{field->size[0] / 2, field->size[1] / 2}},
        .cell = {{field->size[0] / (float)columns, field->size[1] / (float)rows}},
        .film = FILM * (float)pool->depth,
        .ground = ground,
        .wall_distances = memory_alloc(count, sizeof(float)),
        .levels = memory_alloc(count, sizeof(float)),
        .rings = memory_alloc(count, sizeof(int32_t)),
        .queue = memory_alloc(count, sizeof(int32_t)),
        .sums = memory_alloc((size_t)(columns + 1) * (rows + 1), sizeof *coast->sums),
    };
    for (int z = 0; z < rows; z++)
        for (int x = 0; x < columns; x++) {
            double at[2] = {(x + 0.5) * coast->cell.x - coast->half.x,
                            (z + 0.5) * coast->cell.y - coast->half.y};
            coast->wall_distances[z * columns + x] = (float)pool_wall(pool, at).distance;
        }
    return coast;
}

void coast_destroy(Coast *coast) {
    if (!coast) return;
    free(coast->wall_distances);
    free(coast->levels);
    free(coast->rings);
    free(coast->queue);
    free(coast->sums);
    free(coast);
}

static void find_wet_cells(Coast *coast, const float *heights) {
    float near = glms_vec2_norm(coast->cell);
    for (int z = 0, cell = 0; z < coast->rows; z++) {
        int32_t(*sums)[CELL_KINDS] = coast->sums + (z + 1) * (coast->columns + 1) + 1;
        int32_t in_row[CELL_KINDS] = {0};
        for (int x = 0; x < coast->columns; x++, cell++) {
            bool is_wet = coast->wall_distances[cell] > 0 &&
                          (!coast->ground || heights[cell] > coast->ground[cell] + coast->film);
            coast->rings[cell] = is_wet ? 0 : UNREACHED;
            coast->levels[cell] = heights[cell];
            bool is_wall = coast->wall_distances[cell] < near;
            in_row[CELL_WET] += is_wet;
            in_row[CELL_SHORE] += !is_wet || is_wall;
            in_row[CELL_WALL] += is_wall;
            for (int kind = 0; kind < CELL_KINDS; kind++)
                sums[x][kind] = sums[x - coast->columns - 1][kind] + in_row[kind];
        }
    }
}

// Those that share a side with it. Returns how many.
static int neighbours_of(const Coast *coast, int cell, int neighbours[4]) {
    int x = cell % coast->columns, z = cell / coast->columns, count = 0;
    if (x > 0) neighbours[count++] = cell - 1;
    if (x + 1 < coast->columns) neighbours[count++] = cell + 1;
    if (z > 0) neighbours[count++] = cell - coast->columns;
    if (z + 1 < coast->rows) neighbours[count++] = cell + coast->columns;
    return count;
}

// Outwards from the shore, each cell takes the mean of its neighbours that are nearer to it.
static void carry_level(Coast *coast) {
    int32_t *rings = coast->rings, *last = coast->queue;
    int around[4];
    for (int cell = 0; cell < coast->columns * coast->rows; cell++)
        for (int i = rings[cell] ? neighbours_of(coast, cell, around) : 0; i--;)
            if (rings[around[i]] == 0 && rings[cell] == UNREACHED) rings[ *last++ = cell] = 1;
    for (const int32_t *next = coast->queue; next < last; next++) {
        float sum = 0, count = 0;
        for (int i = neighbours_of(coast, *next, around); i--;) {
            int other = around[i];
            if (rings[other] == UNREACHED) rings[ *last++ = other] = rings[*next] + 1;
            if (rings[other] >= rings[*next]) continue;
            sum += coast->levels[other];
            count++;
        }
        coast->levels[*next] = sum / count;
    }
}

const float *coast_update(Coast *coast, const float *heights) {
    find_wet_cells(coast, heights);
    carry_level(coast);
    for (int cell = 0; coast->ground && cell < coast->columns * coast->rows; cell++)
        if (coast->rings[cell] && coast->wall_distances[cell] > 0)
            coast->levels[cell] = MIN(coast->levels[cell], coast->ground[cell] - coast->film);
    return coast->levels;
}

bool coast_has(const Coast *coast, Box box, CellKind kind) {
    const float counts[2] = {(float)coast->columns, (float)coast->rows};
    int from[2], to[2];
    for (int i = 0; i < 2; i++) {
        // Interpolation reaches two cells further.
        float low = (box.min.raw[2 * i] + coast->half.raw[i]) / coast->cell.raw[i] - 2,
              high = (box.max.raw[2 * i] + coast->half.raw[i]) / coast->cell.raw[i] + 3;
        if (kind != CELL_WET && !(low >= 0 && high <= counts[i])) return true;
        from[i] = (int)fminf(fmaxf(low, 0), counts[i]);
        to[i] = (int)fmaxf(fminf(high, counts[i]), 0);
    }
    int32_t(*first)[CELL_KINDS] = coast->sums + from[1] * (coast->columns + 1),
    (*last)[CELL_KINDS] = coast->sums + to[1] * (coast->columns + 1);
    return last[to[0]][kind] - last[from[0]][kind] != first[to[0]][kind] - first[from[0]][kind];
}
