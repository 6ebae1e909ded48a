// Times the liquid of `sph` on a dam break: a cube of water collapses in a tank of 4 by 1.5 m.
// Built by scripts/bench-solvers.
#include "base/clock.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/team.h"
#include "sim/volume/sph/plan.h"
#include "support/worlds.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    double seconds, steps; // by the wall clock with more than one thread
    double mean_compression, worst_compression;
    uint64_t hash;
} Outcome;

// With the timestep that a scene would get.
static Fluid *start_cube(int side, double radius, double *rate) {
    WorldSettings settings = still_pool("sph");
    double width = 2 * radius * side;
    settings.pool = (Pool){.size = {4, 1.5}, .depth = 1};
    settings.dynamics.sph = (SphSettings){.particle_radius = radius};
    settings.initial = (Initial){.block = {{-2, -1, -0.75}, {width - 2, width - 1, width - 0.75}},
                                 .has_block = true};
    FluidModel model;
    if (!sph_plan_model(&settings, &model, rate, &(Error){0})) abort();
    *rate = settings.fps * ceil(*rate / settings.fps);
    model.timestep = 1 / *rate;
    Fluid *fluid = memory_alloc(1, fluid_bytes(&model));
    fluid_start(fluid, &model);
    for (int i = 0; i < side * side * side; i++) {
        int x = i % side, y = i / side % side, z = i / side / side;
        fluid_add(fluid, plus_scaled(model.low, vector(x + 0.5, y + 0.5, z + 0.5), 2 * radius),
                  (Vector){0});
    }
    return fluid;
}

static Outcome collapse(int side, double radius, double duration, int threads) {
    double rate, (*clock)(void) = threads > 1 ? clock_wall : clock_thread;
    Fluid *fluid = start_cube(side, radius, &rate);
    Outcome outcome = {.steps = ceil(duration * rate)};
    Team *team = team_open(threads, NULL);
    double start = clock();
    for (int step = 0; step < outcome.steps; step++) {
        fluid_step(fluid, vector(0, -9.81, 0), NULL, 0);
        outcome.mean_compression += fluid_report(fluid).compression / outcome.steps;
        outcome.worst_compression =
            greater(outcome.worst_compression, fluid_report(fluid).compression);
    }
    outcome.seconds = clock() - start;
    team_close(team);
    for (int i = 0; i < fluid_count(fluid); i++) {
        Vector position = fluid_particle(fluid, i).position;
        outcome.hash = hash_bytes(outcome.hash, &position, sizeof position);
    }
    free(fluid);
    return outcome;
}

static int misses;

static const char *verdict(bool is_met) {
    misses += !is_met;
    return is_met ? "" : "  MISSED";
}

// `more` is the side of a cube of ten times the particles, and both are timed for `brief` seconds.
static void race(int side, double radius, int more, double brief) {
    int count = side * side * side;
    Outcome one = collapse(side, radius, 2, 1), two = collapse(side, radius, 2, 2);
    printf("sph, %d particles: %.3f CPU s a simulated second; compression mean %.3f%%, worst "
           "%.3f%%%s\n",
           count, one.seconds / 2, 100 * one.mean_compression, 100 * one.worst_compression,
           verdict(one.mean_compression < 0.001));
    printf("  two threads: %.2f times as fast (at least 1.7), with %s bits%s\n",
           one.seconds / two.seconds, one.hash == two.hash ? "the same" : "other",
           verdict(one.seconds >= 1.7 * two.seconds && one.hash == two.hash));
    Outcome few = collapse(side, radius, brief, 1),
            many = collapse(more, radius * side / more, brief, 1);
    double cost = many.seconds / many.steps / (few.seconds / few.steps) * 10 * count / cubed(more);
    printf("  ten times the particles: %.1f times the cost a step (at most 12)%s\n", cost,
           verdict(cost <= 12));
    fflush(stdout);
}

int main(void) {
    race(16, 0.03, 35, 0.5);
    race(31, 0.0155, 67, 0.05);
    return misses > 0;
}
