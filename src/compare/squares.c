#include "compare/squares.h"

#include "base/memory.h"

#include <stdlib.h>
#include <sys/param.h>

typedef struct {
    int side;        // in pixels
    int channel;     // or CHANNEL_LUMA
    double rounding; // codes that 8-bit Y'CbCr can add to a drift
    double noise;    // quantizer steps that coding can add
} Limit;

// Small squares catch a local change, and large ones a faint one. A channel needs more room than
// luma, because an error of one code in chroma moves blue by two. The figures leave a margin over
// what x264 made of rendered clips that were shifted by three codes, at QP 16 and 28.
static const Limit limits[] = {
    {16, CHANNEL_LUMA, 1, 0.3},
    {32, CHANNEL_LUMA, 0.75, 0.2},
    {64, CHANNEL_LUMA, 0.75, 0.125},
    {16, 0, 2, 0.75},
    {16, 1, 2, 0.75},
    {16, 2, 2, 0.75},
};

// Of red, green and blue, by channel; luma's are BT.709's.
static const double weights[][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0.2126, 0.7152, 0.0722}};

Squares squares_create(int width, int height) {
    int columns = howmany(width, SQUARE_CELL), rows = howmany(height, SQUARE_CELL);
    return (Squares){width,
                     height,
                     columns,
                     rows,
                     memory_alloc(columns * rows, sizeof(float[3])),
                     memory_alloc(rows, sizeof(float))};
}

void squares_release(Squares *squares) {
    free(squares->sums);
    free(squares->peaks);
}

void squares_set_row(Squares *squares, int row, const float *a, const float *b) {
    int width = squares->width, height = MIN(SQUARE_CELL, squares->height - row * SQUARE_CELL);
    float peak = 0;
    for (int column = 0; column < squares->columns; column++)
        for (int c = 0; c < 3; c++) {
            float sum = 0;
            int end = MIN((column + 1) * SQUARE_CELL, width);
            for (int x = column * SQUARE_CELL; a && x < end; x++)
                sum += a[c * width + x] - b[c * width + x];
            squares->sums[row * squares->columns + column][c] = sum;
            peak = MAX(peak, fabsf(sum) / (float)((end - column * SQUARE_CELL) * height));
        }
    squares->peaks[row] = peak;
}

// Moved in from the picture's far edges, so that it is never much smaller than the others.
static Rect square_at(const Squares *squares, int x, int y, int side) {
    x = MAX(0, MIN(x, squares->columns * SQUARE_CELL - side));
    y = MAX(0, MIN(y, squares->rows * SQUARE_CELL - side));
    return (Rect){x, y, MIN(side, squares->width - x), MIN(side, squares->height - y)};
}

static bool rows_can_pass(const Squares *squares, Rect square, double allowed) {
    for (int y = square.y; y < square.y + square.height; y += SQUARE_CELL)
        if (squares->peaks[y / SQUARE_CELL] > allowed) return true;
    return false;
}

static double mean_gap(const Squares *squares, Rect square, int channel) {
    const double *weight = weights[channel];
    double total = 0;
    for (int y = square.y; y < square.y + square.height; y += SQUARE_CELL)
        for (int x = square.x; x < square.x + square.width; x += SQUARE_CELL) {
            const float *sum = squares->sums[y / SQUARE_CELL * squares->columns + x / SQUARE_CELL];
            total += weight[0] * sum[0] + weight[1] * sum[1] + weight[2] * sum[2];
        }
    return fabs(total) / (square.width * square.height);
}

static float mean_code(const Picture *picture, Rect square, int channel) {
    double total = 0;
    for (size_t y = square.y; y < (size_t)square.y + square.height; y++)
        for (int x = square.x; x < square.x + square.width; x++)
            for (int c = 0; c < 3; c++)
                total += weights[channel][c] * picture->pixels[4 * (y * picture->width + x) + c];
    return (float)(total / (square.width * square.height));
}

static Place place_of(const Picture *const pictures[SIDES], Rect square, const Limit *limit,
                      double allowed) {
    size_t y = square.y + square.height / 2, x = square.x + square.width / 2;
    return (Place){.found = true,
                   .offset = 3 * (y * pictures[SIDE_A]->width + x) + limit->channel % 3,
                   .values = {mean_code(pictures[SIDE_A], square, limit->channel),
                              mean_code(pictures[SIDE_B], square, limit->channel)},
                   .mean = {limit->side, limit->channel, (float)allowed}};
}

Place squares_find_change(const Squares *squares, const Picture *const pictures[SIDES], float drift,
                          double quantizer_step) {
    for (const Limit *limit = limits; limit < limits + COUNT_OF(limits); limit++) {
        double allowed = drift + limit->rounding + limit->noise * quantizer_step;
        for (int y = 0; y < squares->height; y += limit->side / 2) {
            if (!rows_can_pass(squares, square_at(squares, 0, y, limit->side), allowed)) continue;
            for (int x = 0; x < squares->width; x += limit->side / 2) {
                Rect square = square_at(squares, x, y, limit->side);
                if (mean_gap(squares, square, limit->channel) > allowed)
                    return place_of(pictures, square, limit, allowed);
            }
        }
    }
    return (Place){0};
}
