#include "base/memory.h"
#include "base/team.h"
#include "math/random.h"
#include "sim/volume/sph/fluid.h"
#include "support/unit.h"

#include <stdlib.h>

static const Vector DOWN = {{0, -9.81, 0}};

// A column of 8 by 12 spacings in a tank of 24, with `width` of them along z.
static Fluid *column(int dimensions, int width, int capacity) {
    FluidModel model = {dimensions,
                        capacity,
                        .spacing = 0.01,
                        .density = 1000,
                        .high = vector(0.24, 0.2, 0.01 * width),
                        .walls = {{1, 1, 1}, {1, 0, 1}}};
    model.timestep = 1 / fluid_rate(&model, 9.81, 0.12, 2 * sqrt(2 * 9.81 * 0.12));
    Fluid *fluid = memory_alloc(1, fluid_bytes(&model));
    fluid_start(fluid, &model);
    for (int i = 0; i < 96 * width; i++) {
        int x = i % 8, y = i / 8 % 12, z = i / 96;
        fluid_add(fluid, scaled(vector(x + 0.5, y + 0.5, z + 0.5), 0.01), (Vector){0});
    }
    return fluid;
}

static double spline(double r) {
    return cubed(greater(2 - r, 0)) - 4 * cubed(greater(1 - r, 0));
}

// Over a cloud much larger than the columns, so that they wrap around.
static void densities_are_those_of_every_pair(void **state) {
    (void)state;
    enum { COUNT = 700 };
    FluidModel model = {
        3, COUNT, .spacing = 1, .timestep = 1, .density = 1, .high = vector(4, 4, 4)};
    Fluid *fluid = memory_alloc(1, fluid_bytes(&model));
    fluid_start(fluid, &model);
    static Vector places[COUNT];
    for (int i = 0; i < COUNT; i++) {
        for (int axis = 0; axis < 3; axis++)
            places[i].at[axis] = (random_uniform(1, 3 * i + axis) - 0.5) * (i % 3 ? 9 : 30);
        fluid_add(fluid, places[i], (Vector){0});
    }
    fluid_step(fluid, (Vector){0}, NULL, 0);
    for (int i = 0; i < COUNT; i++) {
        FluidParticle particle = fluid_particle(fluid, i);
        double density = 0;
        for (int j = 0; j < COUNT; j++)
            density += spline(magnitude(minus(places[particle.slot], places[j]))) / (4 * PI);
        assert_float_equal(particle.density, density, 1e-4);
    }
    free(fluid);
}

static void a_collapse_is_incompressible_on_any_threads(void **state) {
    (void)state;
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        int width = dimensions == 2 ? 1 : 7;
        Fluid *alone = column(dimensions, width, 96 * width),
              *shared = column(dimensions, width, 96 * width);
        double compression = 0, front = 0;
        for (int step = 0; step < 150; step++) {
            fluid_step(alone, DOWN, NULL, 0);
            compression += fluid_report(alone).compression / 150;
        }
        Team *team = team_open(3, NULL);
        for (int step = 0; step < 150; step++) fluid_step(shared, DOWN, NULL, 0);
        team_close(team);
        for (int i = 0; i < 96 * width; i++) {
            FluidParticle a = fluid_particle(alone, i), b = fluid_particle(shared, i);
            assert_memory_equal(&a.position, &b.position, sizeof a.position);
            front = greater(front, a.position.x);
        }
        assert_true(compression > 0 && compression < 0.001);
        assert_true(front > 0.23 && front < 0.24);
        free(alone);
        free(shared);
    }
}

static void slots_are_reused_oldest_first(void **state) {
    (void)state;
    Fluid *fluid = column(2, 1, 97);
    fluid_remove(fluid, 5);
    fluid_remove(fluid, 2);
    fluid_step(fluid, DOWN, NULL, 0);
    assert_int_equal(fluid_count(fluid), 94);
    const int expected[] = {96, 5, 2, -1};
    for (int i = 0; i < COUNT_OF(expected); i++)
        assert_int_equal(fluid_add(fluid, vector(0.2, 0.02 * (i + 1), 0), (Vector){0}),
                         expected[i]);
    free(fluid);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(densities_are_those_of_every_pair),
        cmocka_unit_test(a_collapse_is_incompressible_on_any_threads),
        cmocka_unit_test(slots_are_reused_oldest_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
