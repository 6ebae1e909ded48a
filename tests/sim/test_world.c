#include "sim/running.h"

#include "base/memory.h"
#include "math/isa.h"
#include "math/random.h"

#include <fenv.h>
#include <stdlib.h>
#include <string.h>

static const char *const liquid_solvers[] = {"iwave", "wave_particles", "wave_equation",
                                             "spectral"};

typedef struct {
    double mean, rms; // the second about the first
} Moments;

static Moments moments_of(const Snapshot *snapshot) {
    int count = snapshot->fields[0].cells[0] * snapshot->fields[0].cells[1];
    const float *heights = snapshot_heights(snapshot, 0);
    double mean = 0, variance = 0;
    for (int i = 0; i < count; i++) mean += (double)heights[i] / count;
    for (int i = 0; i < count; i++) variance += pow(heights[i] - mean, 2) / count;
    return (Moments){mean, sqrt(variance)};
}

static WorldSettings busy_pool(const char *solver, int columns, int rows) {
    WorldSettings settings = coarse_pool(solver, columns, rows);
    add_ball(&settings, "ball")->drop =
        (Drop){.height = 0.05, .every = 0.3, .random = true, .usual_spread = true};
    BodySettings *cork = add_ball(&settings, "cork");
    cork->density = 300;
    cork->drop.at[0] = cork->drop.at[1] = 0.185; // touching two walls
    return settings;
}

static uint64_t hash_of_frames(World *world, int frames) {
    uint64_t hash = 0;
    for (int i = 0; i < frames; i++) hash = snapshot_hash(hash, advance(world, 1));
    world_destroy(world);
    return hash;
}

static void assert_refused(const WorldSettings *settings, const char *key, const char *words) {
    WorldPlan plan;
    Error error;
    assert_false(world_plan(settings, &plan, &error));
    assert_string_equal(error.key, key);
    if (!strstr(error.message, words)) fail_msg("no \"%s\" in: %s", words, error.message);
}

// Applies `change` to `settings`, a pool with one ball.
#define ASSERT_REFUSED(solver, change, key, words)                                                 \
    do {                                                                                           \
        WorldSettings settings = still_pool(solver);                                               \
        add_ball(&settings, "ball");                                                               \
        (void)(change);                                                                            \
        assert_refused(&settings, key, words);                                                     \
    } while (0)

static void impossible_scenes_are_refused_by_key(void **state) {
    (void)state;
    ASSERT_REFUSED("none", settings.bodies[0].radius = 0.21, "objects.ball.radius", "does not fit");
    ASSERT_REFUSED("iwave", settings.bodies[0].drop.at[1] = -0.19, "objects.ball.drop.at", "0.185");
    ASSERT_REFUSED("iwave", settings.bodies[0].drop.height = -0.07, "objects.ball.drop.height",
                   "-0.065");
    ASSERT_REFUSED("iwave",
                   (settings.bodies[0].dropped = false, settings.bodies[0].position[2] = 1),
                   "objects.ball.position", "z = 1");
    ASSERT_REFUSED("iwave", settings.dynamics.grid[0] = 4, "dynamics.grid", "32 times");
    ASSERT_REFUSED("iwave",
                   (settings.liquid.surface_tension = 10,
                    settings.pool.size[0] = settings.pool.size[1] = 0.04,
                    settings.dynamics.grid[0] = settings.dynamics.grid[1] = 4096),
                   "dynamics.grid", "fewer cells");
    ASSERT_REFUSED("wave_particles", settings.initial.height[0] = 'a', "initial.height", "iwave");
    ASSERT_REFUSED("none", settings.initial.height[0] = 'a', "initial.height", "none");
    ASSERT_REFUSED("wave_particles", settings.dynamics.wave_particles.auto_radius = false,
                   "dynamics.wave_particles.radius", "0.003125");
    const IwaveSettings published = {IWAVE_PUBLISHED, 6};
    ASSERT_REFUSED("iwave", (settings.dynamics.iwave = published, settings.dynamics.damping = 0),
                   "dynamics.damping", "stable");
    ASSERT_REFUSED("iwave", (settings.dynamics.iwave = published, settings.pool.size[0] = 0.5),
                   "dynamics.grid", "square");
    ASSERT_REFUSED("iwave", (settings.dynamics.iwave = published, settings.dynamics.iwave.radius++),
                   "dynamics.iwave.radius", "6");

    WorldSettings settings = coarse_pool("iwave", 5, 5);
    Error error;
    assert_null(world_create(&settings, &(WorldInputs){.height = (float[25]){[24] = NAN}}, &error));
    assert_string_equal(error.key, "initial.height");
}

static void a_wrong_rate_is_refused_with_the_nearest_that_works(void **state) {
    (void)state;
    WorldSettings settings = still_pool("iwave");
    WorldPlan plan;
    Error error;
    assert_true(world_plan(&settings, &plan, &error));
    assert_int_equal(plan.steps_per_second, 180);
    settings.dynamics.auto_steps = false;
    settings.dynamics.steps_per_second = 120;
    assert_refused(&settings, "dynamics.steps_per_second", "nearest that works is 180");
    settings.dynamics.steps_per_second = 460;
    assert_refused(&settings, "dynamics.steps_per_second", "nearest that works is 480");
    settings.dynamics.steps_per_second = 480;
    assert_true(world_plan(&settings, &plan, &error));
    assert_int_equal(plan.steps_per_second, 480);
}

static void unused_settings_are_reported(void **state) {
    (void)state;
    const struct {
        const char *solver, *path;
        bool is_unused;
    } cases[] = {{"iwave", "seed", true},
                 {"iwave", "objects.0.position", true},
                 {"iwave", "objects.0.density", false},
                 {"iwave", "dynamics.iwave.radius", false},
                 {"iwave", "dynamics.wave_particles.cull", true},
                 {"iwave", "liquid.surface_tension", false},
                 {"wave_particles", "dynamics.iwave.radius", true},
                 {"wave_particles", "liquid.viscosity", false},
                 {"none", "dynamics.solver", false},
                 {"none", "dynamics.grid", true},
                 {"none", "liquid.density", true},
                 {"none", "objects.0.density", true},
                 {"none", "pool.depth", false}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        WorldSettings settings = still_pool(cases[i].solver);
        add_ball(&settings, "ball");
        if ((world_part.why_unused(&settings, cases[i].path) != NULL) != cases[i].is_unused)
            fail_msg("%s under %s", cases[i].path, cases[i].solver);
    }
    WorldSettings settings = busy_pool("iwave", 8, 8);
    settings.dynamics.iwave.kernel = IWAVE_PUBLISHED;
    assert_null(world_part.why_unused(&settings, "seed"));
    assert_null(world_part.why_unused(&settings, "liquid.viscosity"));
    assert_non_null(world_part.why_unused(&settings, "liquid.surface_tension"));
}

static void every_instruction_set_gives_the_same_bits(void **state) {
    (void)state;
    const int shapes[][3] = {{4, 5, 6}, {37, 50, 6}, {64, 17, 3}, {33, 31, 9}}; // grid, radius
    Isa widest = isa_active();
    Error error;
    for (int i = 0; i < COUNT_OF(liquid_solvers) * COUNT_OF(shapes); i++) {
        const int *shape = shapes[i % COUNT_OF(shapes)];
        WorldSettings settings =
            busy_pool(liquid_solvers[i / COUNT_OF(shapes)], shape[0], shape[1]);
        settings.dynamics.iwave.radius = shape[2];
        if (shape[2] == 3) settings.liquid.viscosity = 2;
        uint64_t expected = hash_of_frames(create(&settings, NULL), 50);
        for (Isa isa = 0; isa < widest; isa++)
            if (isa_select(isa, &error))
                assert_int_equal(hash_of_frames(create(&settings, NULL), 50), expected);
        isa_select(widest, &error);
    }
}

static World *load(const void *bytes, size_t size) {
    return world_load(memcpy(memory_alloc(1, size), bytes, size), size, &(Error){0});
}

static void a_loaded_world_carries_on_alike(void **state) {
    (void)state;
    for (int i = 0; solver_names[i]; i++) {
        WorldSettings settings = busy_pool(solver_names[i], 28, 20);
        settings.dynamics.breaking_wave.particles = 100;
        settings.dynamics.hybrid.particles = 200;
        settings.dynamics.hybrid.auto_particles = false;
        settings.dynamics.sph = (SphSettings){.particle_radius = 0.018};
        World *world = create(&settings, NULL);
        advance(world, 26);
        size_t size;
        const void *bytes = world_save(world, &size);
        assert_null(load(bytes, size - 1));
        assert_null(load(bytes, 3));
        World *copy = load(bytes, size);
        assert_non_null(copy);
        uint64_t expected = hash_of_frames(world, 30); // which frees the original
        assert_int_equal(hash_of_frames(copy, 30), expected);
    }
}

static void the_level_rises_by_the_submerged_volume(void **state) {
    (void)state;
    double rise = 4 * M_PI / 3 * pow(0.015, 3) / 0.16;
    for (int i = 0; i < COUNT_OF(liquid_solvers); i++) {
        WorldSettings settings = coarse_pool(liquid_solvers[i], 21, 16);
        add_ball(&settings, "ball")->drop =
            (Drop){.height = 0.15, .every = 2, .random = true, .usual_spread = true};
        World *world = create(&settings, NULL);
        for (int drop = 0; drop < 30; drop++) {
            assert_near(moments_of(advance(world, 59)).mean / rise, 1, 1e-4);
            // The release, at which the level must not jump.
            assert_near(moments_of(advance(world, 61)).mean / rise, 1, 1e-4);
        }
        world_destroy(world);
    }
}

static void a_release_makes_no_ring(void **state) {
    (void)state;
    for (int i = 0; i < COUNT_OF(liquid_solvers); i++) {
        WorldSettings settings = coarse_pool(liquid_solvers[i], 32, 32);
        settings.dynamics.damping = 8;
        add_ball(&settings, "ball")->drop = (Drop){.height = 2, .every = 6};
        World *world = create(&settings, NULL);
        advance(world, 359);
        for (int frame = 0; frame < 36; frame++)
            assert_near(moments_of(advance(world, 1)).rms, 0, 1e-8);
        assert_near(moments_of(world_snapshot(world)).mean, 0, 1e-9);
        world_destroy(world);
    }
}

static void fading_waves_never_turn_denormal(void **state) {
    (void)state;
    for (int i = 0; i < COUNT_OF(liquid_solvers); i++) {
        WorldSettings settings = coarse_pool(liquid_solvers[i], 19, 16);
        settings.dynamics.damping = 12;
        add_ball(&settings, "ball");
        World *world = create(&settings, NULL);
        feclearexcept(FE_UNDERFLOW);
        assert_near(moments_of(advance(world, 2400)).rms, 0, 1e-9);
        assert_false(fetestexcept(FE_UNDERFLOW));
        world_destroy(world);
    }
}

static double log_uniform(uint64_t stream, int index, double low, double high) {
    return low * pow(high / low, random_uniform(stream, index));
}

// Noise holds every wave that the grid can. Started at rest, a stable one never grows.
static void iwave_is_stable_in_any_pool(void **state) {
    (void)state;
    for (int seed = 0; seed < 60; seed++) {
        uint64_t stream = random_stream(seed, "pool");
        int columns = (int)log_uniform(stream, 0, 4, 60), rows = (int)log_uniform(stream, 1, 4, 60);
        WorldSettings settings = coarse_pool("iwave", columns, rows);
        double cell = log_uniform(stream, 2, 0.001, 1);
        settings.pool = (Pool){{columns * cell, rows * cell * log_uniform(stream, 3, 0.1, 10)},
                               log_uniform(stream, 4, 0.001, 100)};
        settings.gravity = log_uniform(stream, 5, 0.1, 100);
        settings.liquid.surface_tension = seed % 3 ? log_uniform(stream, 6, 0.001, 1) : 0;
        settings.liquid.viscosity = seed % 2 ? 0 : log_uniform(stream, 7, 0.001, 1000);
        settings.dynamics.damping = 0;
        settings.dynamics.iwave.radius = (int)log_uniform(stream, 8, 3, 13);
        settings.fps = 1; // so that the rate is the very least allowed

        float *heights = memory_alloc((size_t)columns * rows, sizeof *heights);
        for (int i = 0; i < columns * rows; i++) heights[i] = (float)random_uniform(stream, 9 + i);
        World *world = create(&settings, heights);
        Moments before = moments_of(world_snapshot(world));
        for (int step = 0; step < 400; step++) world_step(world);
        Moments after = moments_of(world_snapshot(world));
        if (!(after.rms < 1.01 * before.rms)) fail_msg("seed %d grows", seed);
        assert_near(after.mean, before.mean, 1e-6);
        world_destroy(world);
        free(heights);
    }
}

static void crowded_particles_make_room_for_new_rings(void **state) {
    (void)state;
    WorldSettings settings = coarse_pool("wave_particles", 64, 64);
    settings.dynamics.damping = 0;
    add_ball(&settings, "ball")->drop =
        (Drop){.height = 0.05, .every = 0.25, .random = true, .usual_spread = true};
    World *world = create(&settings, NULL);
    const char *unit;
    size_t most = 0;
    for (int frame = 0; frame < 900; frame++) {
        advance(world, 1);
        if (world_workload(world, &unit) > most) most = world_workload(world, &unit);
    }
    assert_in_range(most, 16384 / 2, 16384 - 2); // crowded, but never too full to split
    assert_string_equal(unit, "particles");
    world_destroy(world);
}

static void an_overflow_names_its_step(void **state) {
    (void)state;
    WorldSettings settings = coarse_pool("iwave", 4, 4);
    World *world = create(&settings, (float[16]){3e38f, 3e38f, 0, 0, 3e38f, 3e38f});
    Error error;
    assert_false(world_advance_frame(world, &error));
    assert_non_null(strstr(error.message, "step 1 "));
    world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(impossible_scenes_are_refused_by_key),
        cmocka_unit_test(a_wrong_rate_is_refused_with_the_nearest_that_works),
        cmocka_unit_test(unused_settings_are_reported),
        cmocka_unit_test(every_instruction_set_gives_the_same_bits),
        cmocka_unit_test(a_loaded_world_carries_on_alike),
        cmocka_unit_test(the_level_rises_by_the_submerged_volume),
        cmocka_unit_test(a_release_makes_no_ring),
        cmocka_unit_test(fading_waves_never_turn_denormal),
        cmocka_unit_test(iwave_is_stable_in_any_pool),
        cmocka_unit_test(crowded_particles_make_room_for_new_rings),
        cmocka_unit_test(an_overflow_names_its_step)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
