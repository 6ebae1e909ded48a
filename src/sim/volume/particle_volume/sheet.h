// The waves on one vessel's liquid: the wave equation on a grid whose wet cells change, as the
// level moves through a container and as others dip into it. Places count from the grid's middle.
//
// The kernel's weights are fixed, so that a wave travels `stride` in one of its steps. The waves'
// speed only decides how many of those steps are taken.
#pragma once

#include "sim/basin.h"
#include "sim/surface/wave_equation/wave_equation.h"

// Of one row: the cells from the first up to the second that the liquid spans, then each hole.
typedef struct {
    int16_t spans[1 + MAX_CONTAINERS][2];
} RowCut;

// The head of a block without pointers.
typedef struct {
    WaveEquation waves; // first, since its planes count from the block's start
    Plane wet;          // 1 or 0
    Plane scratch;
    size_t cuts; // a RowCut for each row
    double cell[2], stride;
    double owed; // of a kernel step
    double lack; // by which the heights' mean is under 0, as far as is known
    int wet_cells;
    int first_row, end_row; // no cell outside these has been wet lately
    bool is_still;          // every height and velocity is 0
} Sheet;

typedef struct {
    double speed, drag; // m/s and 1/s
    double diffusion;   // m^2/s
} WaveMedium;

// `sheet` may be NULL. Returns the bytes. Without `is_cut`, every cell must become wet and stay so.
size_t sheet_lay_out(Sheet *sheet, const int cells[2], const double size[2], bool is_cut);

// The metres that a wave travels in a step of the kernel.
double sheet_stride(const int cells[2], const double size[2]);

static inline double sheet_place(const Sheet *sheet, int axis, int index) {
    int count = axis ? sheet->wet.rows : sheet->wet.columns;
    return (index - (count - 1) / 2.0) * sheet->cell[axis];
}

// The cells of a row whose centres lie between two places.
void sheet_span(const Sheet *sheet, const double places[2], int16_t span[2]);

// Makes these cells wet, less those that the basin walls off. It may be NULL.
void sheet_cut_row(Sheet *sheet, int row, const RowCut *cut, const Basin *basin);

// Takes a volume away, in the shape of a Disturbance's crater.
void sheet_dig(Sheet *sheet, const double at[2], double radius, double volume);

// Lets the waves travel. Meanwhile the liquid would rest at `slope`, as its vessel accelerates.
void sheet_advance(Sheet *sheet, WaveMedium medium, const double slope[2], double seconds);

// Writes [z][x] with a mean of `rise` over the wet cells. Dry cells get `rise` too.
void sheet_read(const Sheet *sheet, float rise, float *heights);

// For sheet.c. Each works on whole rows, from `first_row` to `end_row`.

// Adds depth * (1 - (distance / radius)^2)^3 to the wet cells, and returns the sum of that shape.
WIDE_DECLARE(double, sheet_press, (Sheet * sheet, const double at[2], double radius, float depth));

// Adds to the velocities what the walls leave over of a pull that is the same on every open face.
WIDE_DECLARE(void, sheet_shove, (Sheet * sheet, float along, float across));

// After the kernel has added `scratch` to the velocities, takes all but `share` of it back.
WIDE_DECLARE(void, sheet_temper, (Sheet * sheet, float share));
