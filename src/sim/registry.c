#include "sim/solver.h"

#define SOLVER(name, summary) extern const Solver name##_solver;
#include "sim/registry.def"

const char *const solver_names[] = {
#define SOLVER(name, summary) #name,
#include "sim/registry.def"
    NULL};

const char *const solver_summaries[] = {
#define SOLVER(name, summary) summary,
#include "sim/registry.def"
    NULL};

static const Solver *const solvers[] = {
#define SOLVER(name, summary) &name##_solver,
#include "sim/registry.def"
};

const char *const ambient_names[] = {"none",
#define AMBIENT(name, type, summary) #name,
#include "sim/registry.def"
                                     NULL};

static const Solver *const ambient_solvers[] = {
    NULL,
#define AMBIENT(name, type, summary) &name##_solver,
#include "sim/registry.def"
};

const Solver *solver_at(int index) {
    return solvers[index];
}

const Solver *solver_of(const WorldSettings *settings) {
    const Solver *solver = solvers[settings->dynamics.solver];
    return solver->variant ? solver->variant(settings) : solver;
}

const Solver *ambient_of(const WorldSettings *settings) {
    return ambient_solvers[settings->dynamics.ambient];
}
