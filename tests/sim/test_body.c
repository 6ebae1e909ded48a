#include "sim/running.h"

#include "base/memory.h"

#include <string.h>

enum { MAX_EVENTS = 64 };

typedef struct {
    int count;
    Event events[MAX_EVENTS];
    BodyPose last[2];
} History;

static History history_of(const WorldSettings *settings, int frames) {
    History history = {0};
    World *world = create(settings, NULL);
    for (int frame = 0; frame <= frames; frame++) {
        memcpy(history.last, advance(world, frame > 0)->bodies, sizeof history.last);
        int count;
        const Event *events = world_events(world, &count);
        for (int i = 0; i < count; i++) {
            assert_int_equal(events[i].frame, frame);
            assert_int_equal(frame, (int)ceil(events[i].time * settings->fps - 1e-9));
            assert_in_range(history.count, 0, MAX_EVENTS - 1);
            history.events[history.count++] = events[i];
        }
    }
    world_destroy(world);
    return history;
}

static double height_after(World *world, int frames) {
    return advance(world, frames)->bodies[0].position[1];
}

static void free_flight_and_impact_are_exact(void **state) {
    (void)state;
    WorldSettings settings = coarse_pool("iwave", 8, 8);
    add_ball(&settings, "ball")->drop.first = 0.105;
    World *world = create(&settings, NULL);
    assert_false(advance(world, 6)->bodies[0].present);
    for (int frame = 7; frame <= 16; frame++) {
        assert_near(height_after(world, 1), 0.15 - 9.81 / 2 * pow(frame / 60.0 - 0.105, 2), 1e-8);
        assert_true(world_snapshot(world)->bodies[0].present);
    }
    world_destroy(world);

    History history = history_of(&settings, 120);
    assert_int_equal(history.count, 3);
    assert_string_equal(history.events[0].kind, "release");
    assert_string_equal(history.events[1].kind, "impact");
    assert_string_equal(history.events[2].kind, "landing");
    assert_near(history.events[1].time, 0.105 + sqrt(2 * 0.135 / 9.81), 1e-14);
    assert_near(history.last[0].position[1], 0.015 - 0.08, 1e-8);
}

static void a_bounce_keeps_its_share_of_speed(void **state) {
    (void)state;
    WorldSettings settings = still_pool("none");
    settings.fps = 1000;
    add_ball(&settings, "ball")->restitution = 0.8;
    World *world = create(&settings, NULL);
    double floor = 0.015 - 0.08, fall = 0.15 - floor, top = floor;
    advance(world, (int)(1000 * sqrt(2 * fall / 9.81)) + 1);
    for (int i = 0; i < 300; i++) top = fmax(top, height_after(world, 1));
    assert_near(top - floor, 0.8 * 0.8 * fall, 1e-5);
    assert_near(height_after(world, 3000), floor, 1e-8);
    assert_int_equal(world_snapshot(world)->field_count, 0);
    world_destroy(world);
}

static void a_light_ball_floats_as_archimedes_says(void **state) {
    (void)state;
    const double densities[] = {1, 84, 499, 900};
    for (int i = 0; i < COUNT_OF(densities); i++) {
        WorldSettings settings = coarse_pool("iwave", 8, 8);
        add_ball(&settings, "ball")->density = densities[i];
        World *world = create(&settings, NULL);
        double draught = (0.015 - height_after(world, 900)) / 0.03;
        assert_near(draught * draught * (3 - 2 * draught) * 998 / densities[i], 1, 0.001);
        world_destroy(world);
    }
}

static double sinking_speed(double radius, double viscosity) {
    WorldSettings settings = coarse_pool("wave_particles", 8, 8);
    settings.pool.depth = 10;
    settings.liquid.viscosity = viscosity;
    add_ball(&settings, "ball")->radius = radius;
    settings.bodies[0].drop.height = -2 * radius;
    World *world = create(&settings, NULL);
    double before = height_after(world, 120), speed = before - height_after(world, 60);
    world_destroy(world);
    return speed;
}

static void terminal_speeds_follow_stokes_and_newton(void **state) {
    (void)state;
    double weight = (2500 - 998) * 9.81;
    assert_near(sinking_speed(0.001, 10) / (2 * weight * 1e-6 / (9 * 10)), 1, 0.01);
    assert_near(sinking_speed(0.015, 0.001) / sqrt(8 * weight * 0.015 / (3 * 0.44 * 998)), 1, 0.02);
}

// A sphere carries half its volume of liquid with it, so even a bubble starts at 2 g.
static void added_mass_slows_the_start(void **state) {
    (void)state;
    WorldSettings settings = coarse_pool("iwave", 8, 8);
    settings.fps = 200;
    BodySettings *ball = add_ball(&settings, "ball");
    ball->dropped = false;
    ball->density = 1;
    ball->position[1] = -0.04;
    World *world = create(&settings, NULL);
    assert_near(2 * (height_after(world, 1) + 0.04) * 200 * 200 / 9.81, 2, 0.02);
    world_destroy(world);
}

static BodySettings *add_random_ball(WorldSettings *settings, const char *name) {
    BodySettings *ball = add_ball(settings, name);
    ball->drop =
        (Drop){.height = 0.15, .first = 0.1, .every = 0.4, .random = true, .usual_spread = true};
    return ball;
}

static void paths_are_the_same_bits_under_any_solver_and_rate(void **state) {
    (void)state;
    WorldSettings settings = coarse_pool("iwave", 8, 8);
    add_random_ball(&settings, "ball");
    add_random_ball(&settings, "cork")->density = 300;
    History expected = history_of(&settings, 120);
    settings.dynamics = coarse_pool("wave_particles", 20, 9).dynamics;
    settings.dynamics.auto_steps = false;
    settings.dynamics.steps_per_second = 175;
    settings.fps = 25;
    History actual = history_of(&settings, 50);

    assert_int_equal(expected.count, 25);
    assert_int_equal(actual.count, expected.count);
    assert_memory_equal(actual.last, expected.last, sizeof actual.last);
    for (int i = 0; i < actual.count; i++) {
        actual.events[i].frame = expected.events[i].frame;
        assert_memory_equal(&actual.events[i], &expected.events[i], sizeof(Event));
        assert_true(i == 0 || actual.events[i].time >= actual.events[i - 1].time);
    }
}

static void random_places_follow_seed_and_name_alone(void **state) {
    (void)state;
    WorldSettings settings = still_pool("none");
    add_random_ball(&settings, "ball");
    BodyPose alone = history_of(&settings, 60).last[0];
    assert_true(alone.position[0] != history_of(&settings, 90).last[0].position[0]);

    settings.body_count = 0;
    add_random_ball(&settings, "apple");
    add_random_ball(&settings, "ball")->radius = 0.04;
    History pair = history_of(&settings, 60);
    for (int axis = 0; axis <= 2; axis += 2) {
        assert_true(pair.last[1].position[axis] == alone.position[axis]);
        assert_true(pair.last[0].position[axis] != alone.position[axis]);
    }
    settings.bodies[1].radius = 0.19;
    settings.pool.depth = 0.2;
    for (settings.seed = 2; settings.seed < 30; settings.seed++) {
        pair = history_of(&settings, 60);
        assert_near(pair.last[1].position[0], 0, 0.01);
        assert_near(pair.last[1].position[2], 0, 0.01);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(free_flight_and_impact_are_exact),
        cmocka_unit_test(a_bounce_keeps_its_share_of_speed),
        cmocka_unit_test(a_light_ball_floats_as_archimedes_says),
        cmocka_unit_test(terminal_speeds_follow_stokes_and_newton),
        cmocka_unit_test(added_mass_slows_the_start),
        cmocka_unit_test(paths_are_the_same_bits_under_any_solver_and_rate),
        cmocka_unit_test(random_places_follow_seed_and_name_alone)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
