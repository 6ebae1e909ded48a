#include "sim/volume/particle_volume/sheet.h"

#include "math/portable.h"

#include <math.h>

enum { STEPS_BETWEEN_SMOOTHINGS = 8, STEPS_BETWEEN_CORRECTIONS = 64, PAGE_BYTES = 4096 };

static const double WEIGHT_SUM = 0.8; // of a face along x and one along z; 1 is the stable limit
// The share of one step of the kernel by which velocities are smoothed. Even without viscosity the
// ripples that a changing staircase of cells makes must fade.
static const double LEAST_SMOOTHING = 0.15, MOST_SMOOTHING = 0.3;
static const double LEAST_CRATER_CELLS = 3;

double sheet_stride(const int cells[2], const double size[2]) {
    return sqrt(WEIGHT_SUM / (squared(cells[0] / size[0]) + squared(cells[1] / size[1])));
}

size_t sheet_lay_out(Sheet *sheet, const int cells[2], const double size[2], bool is_cut) {
    Sheet laid = {.stride = sheet_stride(cells, size), .is_still = true, .first_row = cells[1]};
    WaveEquation *waves = &laid.waves;
    size_t bytes = sizeof laid;
    Plane *planes[] = {&waves->velocity,   &waves->height, &waves->weights[0],
                       &waves->weights[1], &laid.wet,      &laid.scratch};
    for (int i = 0; i < COUNT_OF(planes); i++) {
        // Planes that start at one place in a page slow each other down.
        bytes += PAGE_BYTES - bytes % PAGE_BYTES + i * PAGE_BYTES / 2 + i / 2 * PAGE_BYTES / 8;
        *planes[i] = plane_reserve(&bytes, cells[0], cells[1] + (i == 3));
    }
    laid.cuts = block_reserve(&bytes, cells[1], sizeof(RowCut));
    waves->has_walls = is_cut;
    for (int axis = 0; axis < 2; axis++) {
        laid.cell[axis] = size[axis] / cells[axis];
        waves->open_weight[axis] = (float)squared(laid.stride / laid.cell[axis]);
    }
    if (sheet) *sheet = laid;
    return bytes;
}

void sheet_span(const Sheet *sheet, const double places[2], int16_t span[2]) {
    double count = sheet->wet.columns;
    for (int end = 0; end < 2; end++)
        span[end] =
            (int16_t)clamped(ceil(places[end] / sheet->cell[0] + (count - 1) / 2), 0, count);
    if (span[1] <= span[0]) span[0] = span[1] = 0;
}

// A cell that turns wet goes on from its wet neighbours.
static void flood(Sheet *sheet, int x, int z) {
    float count = 0, height = 0, velocity = 0;
    for (int side = 0; side < 4; side++) {
        int column = x + (side == 0) - (side == 1), row = z + (side == 2) - (side == 3);
        if (column < 0 || row < 0 || row >= sheet->wet.rows) continue;
        count += plane_row(sheet, &sheet->wet, row)[column];
        height += plane_row(sheet, &sheet->waves.height, row)[column];
        velocity += plane_row(sheet, &sheet->waves.velocity, row)[column];
    }
    plane_row(sheet, &sheet->waves.height, z)[x] = count > 0 ? height / count : 0;
    plane_row(sheet, &sheet->waves.velocity, z)[x] = count > 0 ? velocity / count : 0;
}

static void set_wet(Sheet *sheet, int x, int z, bool is_wet) {
    WaveEquation *waves = &sheet->waves;
    float *wet = plane_row(sheet, &sheet->wet, z) + x, self = is_wet;
    if (*wet == self) return;
    if (is_wet && !sheet->is_still)
        flood(sheet, x, z);
    else
        plane_row(sheet, &waves->height, z)[x] = plane_row(sheet, &waves->velocity, z)[x] = 0;
    *wet = self;
    sheet->wet_cells += is_wet ? 1 : -1;
    ptrdiff_t stride = sheet->wet.stride;
    float *sides = plane_row(sheet, &waves->weights[0], z) + x;
    float *ends = plane_row(sheet, &waves->weights[1], z) + x;
    sides[0] = x > 0 ? waves->open_weight[0] * self * wet[-1] : 0;
    sides[1] = waves->open_weight[0] * self * wet[1];
    ends[0] = z > 0 ? waves->open_weight[1] * self * wet[-stride] : 0;
    ends[stride] = z + 1 < sheet->wet.rows ? waves->open_weight[1] * self * wet[stride] : 0;
}

static bool is_in(const int16_t span[2], int x) {
    return x >= span[0] && x < span[1];
}

static void recut(Sheet *sheet, int row, const RowCut *cut, const Basin *basin, int a, int b) {
    for (int x = a < b ? a : b; x < (a < b ? b : a); x++) {
        bool is_wet = is_in(cut->spans[0], x) && (!basin || basin_is_liquid(basin, x, row));
        for (int hole = 1; hole < COUNT_OF(cut->spans); hole++)
            is_wet &= !is_in(cut->spans[hole], x);
        set_wet(sheet, x, row, is_wet);
    }
}

void sheet_cut_row(Sheet *sheet, int row, const RowCut *cut, const Basin *basin) {
    RowCut *known = (RowCut *)block_at(sheet, sheet->cuts) + row;
    if (!memcmp(known, cut, sizeof *cut)) return;
    // Only the cells that the end of a span has passed can change.
    for (int i = 0; i < COUNT_OF(cut->spans); i++)
        for (int end = 0; end < 2; end++)
            recut(sheet, row, cut, basin, known->spans[i][end], cut->spans[i][end]);
    *known = *cut;
    const RowCut *cuts = block_view(sheet, sheet->cuts);
    int first = row < sheet->first_row ? row : sheet->first_row;
    int end = row < sheet->end_row ? sheet->end_row : row + 1;
    while (first < end && !cuts[first].spans[0][1]) first++;
    while (first < end && !cuts[end - 1].spans[0][1]) end--;
    sheet->first_row = first < end ? first : sheet->wet.rows;
    sheet->end_row = first < end ? end : 0;
}

void sheet_dig(Sheet *sheet, const double at[2], double radius, double volume) {
    if (volume == 0) return;
    double area = sheet->cell[0] * sheet->cell[1];
    radius = greater(radius, LEAST_CRATER_CELLS * greater(sheet->cell[0], sheet->cell[1]));
    // Where most of a crater falls on dry cells, the rest is not made to take all of it.
    double room =
        greater(WIDE_CALL(sheet_press)(sheet, at, radius, 0) * area, PI * squared(radius) / 16);
    double dug = volume / room * WIDE_CALL(sheet_press)(sheet, at, radius, (float)(-volume / room));
    if (dug == 0) return;
    sheet->lack += dug / sheet->wet_cells;
    sheet->is_still = false;
}

static double mean_of(const Sheet *sheet, const Plane *plane) {
    if (sheet->is_still || !sheet->wet_cells) return 0;
    return WIDE_CALL(plane_mean)(sheet, plane) * (double)plane_cells(plane) / sheet->wet_cells;
}

// The kernel's view of the rows that may be wet, whose planes count from the view itself. It lies
// in the block, so that their offsets stay positive.
static WaveEquation *narrow(Sheet *sheet, const WaveEquation *whole) {
    WaveEquation *waves = &sheet->waves;
    *waves = *whole;
    Plane *planes[] = {&waves->height, &waves->velocity, &waves->weights[0], &waves->weights[1]};
    for (int i = 0; i < COUNT_OF(planes); i++) {
        planes[i]->offset += sizeof(float) * planes[i]->stride * sheet->first_row;
        planes[i]->rows = sheet->end_row - sheet->first_row;
    }
    return waves;
}

static void run_kernel(Sheet *sheet, const WaveEquation *as) {
    WaveEquation whole = sheet->waves;
    WIDE_CALL(wave_equation_advance)(narrow(sheet, as));
    sheet->waves = whole;
}

// With velocities in the place of heights, a step of the kernel is one of diffusion.
static void smooth(Sheet *sheet, double share) {
    WaveEquation diffusion = sheet->waves;
    diffusion.height = sheet->waves.velocity;
    diffusion.velocity = sheet->scratch;
    diffusion.keep = 0;
    run_kernel(sheet, &diffusion);
    WIDE_CALL(sheet_temper)(sheet, (float)share);
}

static void keep_volume(Sheet *sheet) {
    WaveEquation *waves = &sheet->waves;
    WIDE_CALL(wave_equation_lift)(waves, &waves->height, (float)-mean_of(sheet, &waves->height));
    WIDE_CALL(wave_equation_lift)
    (waves, &waves->velocity, (float)-mean_of(sheet, &waves->velocity));
    sheet->lack = 0;
}

void sheet_advance(Sheet *sheet, WaveMedium medium, const double slope[2], double seconds) {
    WaveEquation *waves = &sheet->waves;
    if (sheet->end_row - sheet->first_row < 2 || !(medium.speed > 0)) return;
    double interval = sheet->stride / medium.speed, steps = seconds / interval;
    if (slope[0] != 0 || slope[1] != 0) {
        WIDE_CALL(sheet_shove)
        (sheet, (float)(-steps * slope[0] * sheet->cell[0]),
         (float)(-steps * slope[1] * sheet->cell[1]));
        sheet->is_still = false;
    }
    if (sheet->is_still) return;
    waves->keep = (float)greater(1 - medium.drag * interval, 0);
    double spread = medium.diffusion * STEPS_BETWEEN_SMOOTHINGS * interval / squared(sheet->stride);
    sheet->owed += steps;
    for (int left = (int)sheet->owed; left > 0; left--) {
        run_kernel(sheet, waves);
        if (++waves->steps % STEPS_BETWEEN_SMOOTHINGS == 0)
            smooth(sheet, clamped(spread, LEAST_SMOOTHING, MOST_SMOOTHING));
        if (waves->steps % STEPS_BETWEEN_CORRECTIONS == 0) keep_volume(sheet);
    }
    sheet->owed -= floor(sheet->owed);
}

void sheet_read(const Sheet *sheet, float rise, float *heights) {
    const Plane *height = &sheet->waves.height;
    WIDE_CALL(plane_export)(sheet, height, rise - (float)mean_of(sheet, height), heights);
    const RowCut *cuts = block_view(sheet, sheet->cuts);
    for (int z = 0; z < height->rows; z++, heights += height->columns) {
        const int16_t(*spans)[2] = cuts[z].spans;
        for (int x = 0; x < spans[0][0]; x++) heights[x] = rise;
        for (int x = spans[0][1]; x < height->columns; x++) heights[x] = rise;
        for (int hole = 1; hole < COUNT_OF(cuts->spans); hole++)
            for (int x = spans[hole][0]; x < spans[hole][1]; x++) heights[x] = rise;
    }
}
