// The two iterative solves of a step.
//
// Divergence-free SPH (Bender and Koschier 2015) projects velocities twice, with the same matrix:
// to stop compression from growing, and to undo what there is. One solve for the sum of the two
// does both. It is projected Jacobi, sped up by Brakhage's nu-method, which needs no dot products.
#include "base/team.h"
#include "sim/volume/sph/step.h"

enum { LEAST_ITERATIONS = 2, MOST_ITERATIONS = 100, MOST_VISCOUS_ITERATIONS = 300 };

// The eigenvalues of the matrix over its diagonal lie below this, unless particles are crushed.
static const double SPECTRUM = 4;
// Brakhage's nu. Lower converges sooner, but overshoots, which the warm start would feed.
static const double CAUTION = 0.75;
enum { TOP_DEGREE = 16 }; // then the iteration keeps its last coefficients
// The force that viscosity may leave unbalanced, as a share of gravity.
static const double VISCOUS_TOLERANCE = 0.02;

double step_sum(const Step *step, int which) {
    double sum = 0;
    for (int block = 0; block < block_count(step->count); block++)
        sum += step->results[block].sums[which];
    return sum;
}

static void choose_coefficients(Step *step, int degree, double spectrum) {
    double k = degree, nu = CAUTION, below = (k + 2 * nu - 1) * (2 * k + 4 * nu - 1);
    step->inertia =
        (float)((k - 1) * (2 * k - 3) * (2 * k + 2 * nu - 1) / (below * (2 * k + 2 * nu - 3)));
    step->gain = (float)(4 * (2 * k + 2 * nu - 1) * (k + nu - 1) / below / spectrum);
}

int solve_pressure(Step *step) {
    int blocks = block_count(step->count), iterations = 0, degree = 0;
    double excess, least = INFINITY, spectrum = SPECTRUM;
    solids_yield(step);
    do {
        degree += degree < TOP_DEGREE;
        choose_coefficients(step, degree, spectrum);
        team_for(blocks, WIDE_CALL(sph_accelerate), step);
        team_for(blocks, WIDE_CALL(sph_press), step);
        solids_yield(step);
        excess = step_sum(step, 0) / step->count;
        least = lesser(least, excess);
        if (excess > 2 * greater(least, step->is.tolerance)) {
            spectrum *= 1.5;
            degree = 0;
            least = excess;
        }
    } while (++iterations < LEAST_ITERATIONS ||
             (excess > step->is.tolerance && iterations < MOST_ITERATIONS));
    return iterations;
}

void solve_viscosity(Step *step) {
    int blocks = block_count(step->count), iterations = 0;
    Vector gravity = vector_from_floats(step->gravity);
    double allowed =
        squared(VISCOUS_TOLERANCE) * greater(dot(gravity, gravity), 1e-10) * step->count;
    team_for(blocks, WIDE_CALL(sph_viscous_guess), step);
    step->stride = 0;
    for (double earlier = INFINITY;; iterations++) {
        team_for(blocks, WIDE_CALL(sph_viscous_descend), step);
        double size = step_sum(step, 0), left = step_sum(step, 1);
        if (!(left > (iterations < LEAST_ITERATIONS ? 1e-8 : 1) * allowed) ||
            iterations == MOST_VISCOUS_ITERATIONS)
            return;
        step->turn = (float)(size / earlier);
        earlier = size;
        team_for(blocks, WIDE_CALL(sph_viscous_turn), step);
        team_for(blocks, WIDE_CALL(sph_viscous_apply), step);
        step->stride = (float)(size / step_sum(step, 0));
    }
}
