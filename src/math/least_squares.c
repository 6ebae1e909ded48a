#include "math/least_squares.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Added to the diagonal, as a share of it, to outweigh rounding where unknowns are redundant.
static const double RIDGE = 1e-11;

// Equations wait until there are this many, which then share one pass over the matrix.
enum { BATCH = 4 };

typedef double Pair __attribute__((vector_size(2 * sizeof(double))));

struct LeastSquares {
    int unknowns, stride; // the second is even, and has room for a goal after the terms
    int waiting;
    double weights[BATCH];
    // The lower triangle of the normal matrix, then one more row for the right-hand side, and then
    // one for each equation that waits.
    _Alignas(Pair) double rows[];
};

LeastSquares *least_squares_create(int unknowns) {
    int stride = unknowns / 2 * 2 + 2;
    size_t entries = (size_t)(unknowns + 1 + BATCH) * stride;
    LeastSquares *problem = memory_alloc(1, sizeof *problem + entries * sizeof(double));
    problem->unknowns = unknowns;
    problem->stride = stride;
    return problem;
}

static double *row_of(LeastSquares *problem, int row) {
    return problem->rows + (ptrdiff_t)row * problem->stride;
}

static void add_waiting(LeastSquares *problem) {
    int n = problem->unknowns;
    const double *a = row_of(problem, n + 1), *b = row_of(problem, n + 2);
    const double *c = row_of(problem, n + 3), *d = row_of(problem, n + 4);
    const double *weights = problem->weights;
    for (int i = 0; i <= n; i++) {
        double *row = row_of(problem, i);
        double by_a = weights[0] * a[i], by_b = weights[1] * b[i];
        double by_c = weights[2] * c[i], by_d = weights[3] * d[i];
        for (int j = 0; j <= i; j += 2)
            *(Pair *)(row + j) = *(Pair *)(row + j) + by_a * *(const Pair *)(a + j) +
                                 by_b * *(const Pair *)(b + j) + by_c * *(const Pair *)(c + j) +
                                 by_d * *(const Pair *)(d + j);
    }
    memset(problem->weights, 0, sizeof problem->weights);
    problem->waiting = 0;
}

void least_squares_add(LeastSquares *problem, const double *terms, double goal, double weight) {
    int n = problem->unknowns;
    double *row = memcpy(row_of(problem, n + 1 + problem->waiting), terms, n * sizeof *terms);
    row[n] = goal;
    problem->weights[problem->waiting++] = weight * weight;
    if (problem->waiting == BATCH) add_waiting(problem);
}

// Cholesky's factorisation in place. Carried through the last row, it substitutes forwards too.
static void factorise(LeastSquares *problem) {
    int n = problem->unknowns;
    for (int j = 0; j < n; j++) {
        double *pivot_row = row_of(problem, j);
        pivot_row[j] *= 1 + RIDGE;
        for (int i = j; i <= n; i++) {
            double *row = row_of(problem, i), rest = row[j];
            for (int k = 0; k < j; k++) rest -= row[k] * pivot_row[k];
            if (i == j)
                row[j] = rest > 0 ? sqrt(rest) : INFINITY; // an unknown that nothing decides is 0
            else
                row[j] = rest / pivot_row[j];
        }
    }
}

void least_squares_finish(LeastSquares *problem, double *solution) {
    int n = problem->unknowns;
    add_waiting(problem);
    factorise(problem);
    for (int i = n - 1; i >= 0; i--) {
        double rest = row_of(problem, n)[i];
        for (int k = i + 1; k < n; k++) rest -= row_of(problem, k)[i] * solution[k];
        solution[i] = rest / row_of(problem, i)[i];
    }
    free(problem);
}
