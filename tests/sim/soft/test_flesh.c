#include "base/memory.h"
#include "math/random.h"
#include "sim/soft/tissue.h"
#include "support/unit.h"
#include "support/worlds.h"

#include <stdlib.h>
#include <string.h>

static const double YOUNG = 1e5, POISSON = 0.3;

static Tissue make(Shape shape) {
    BodySettings body = {.shape = shape,
                         .radius = 0.05,
                         .size = {0.1, 0.06, 0.08},
                         .density = 1000,
                         .softness = {YOUNG, POISSON, 20, 500}};
    Form *form = memory_alloc(1, sizeof *form);
    form_build(form, &body, NULL);
    Flesh *flesh = memory_alloc(1, flesh_bytes(&body));
    assert_true(flesh_build(flesh, &body, form, NULL, 60));
    free(form);
    return tissue_of(flesh);
}

static void deform(const Tissue *tissue, const Matrix *by) {
    for (int i = 0; i < tissue->flesh->counts.nodes; i++) {
        Vector rest = field_at(tissue, tissue->rest, i);
        field_set(tissue, tissue->displacement, i, minus(matrix_apply(by, rest), rest));
    }
}

static double largest(const Tissue *tissue, const float *field) {
    double most = 0;
    for (int i = 0; i < tissue->flesh->counts.nodes; i++) {
        double size = magnitude(field_at(tissue, field, i));
        assert_true(isfinite(size));
        most = fmax(most, size);
    }
    return most;
}

// Returns the energy, and leaves the forces in the load.
static double pull(const Tissue *tissue, Matrix by) {
    deform(tissue, &by);
    memset(tissue->load, 0, tissue->flesh->stride * sizeof(float[3]));
    return WIDE_CALL(elements_pull)(tissue, tissue->displacement);
}

static Matrix scaling(double x, double y, double z) {
    return (Matrix){{vector(x, 0, 0), vector(0, y, 0), vector(0, 0, z)}};
}

static void a_rigid_rotation_makes_no_force(void **state) {
    (void)state;
    static const double angles[][3] = {
        {1, 0, 0}, {0, 90, 0}, {0, 0, 180}, {180, 0, 90}, {37, 121, -76}};
    for (Shape shape = SHAPE_SPHERE; shape <= SHAPE_BOX; shape++) {
        Tissue tissue = make(shape);
        pull(&tissue, scaling(1.01, 1, 1));
        double strained = largest(&tissue, tissue.load);
        for (int i = 0; i < COUNT_OF(angles); i++) {
            pull(&tissue, quaternion_matrix(quaternion_from_degrees(vector_from(angles[i]))));
            assert_near(largest(&tissue, tissue.load), 0, 1e-3 * strained);
        }
        free(tissue.flesh);
    }
}

// Pulled along x and free at its sides, however it is turned.
static void a_bar_stores_the_energy_of_hookes_law(void **state) {
    (void)state;
    Tissue tissue = make(SHAPE_BOX);
    Matrix turn = quaternion_matrix(quaternion_from_degrees(vector(50, -140, 20)));
    Matrix strain = scaling(1.1, 1 - 0.1 * POISSON, 1 - 0.1 * POISSON);
    double energy = YOUNG * squared(0.1) / 2 * (0.1 * 0.06 * 0.08);
    assert_near(pull(&tissue, matrix_product(&turn, &strain)), energy, 1e-4 * energy);
    free(tissue.flesh);
}

// Up to a half turn, which leaves distances as they were.
static double distortion(const Tissue *tissue) {
    double most = 0;
    for (int i = 1; i < tissue->flesh->counts.nodes; i++) {
        Vector rest =
            minus(field_at(tissue, tissue->rest, i), field_at(tissue, tissue->rest, i / 2));
        Vector moved = minus(field_at(tissue, tissue->displacement, i),
                             field_at(tissue, tissue->displacement, i / 2));
        double change = fabs(magnitude(plus(rest, moved)) - magnitude(rest));
        if (!(change <= most)) most = change;
    }
    return most;
}

static void a_crushed_body_recovers(void **state) {
    (void)state;
    const Matrix crushes[] = {scaling(1, 0, 1), scaling(1, -0.5, 1), scaling(0, 0, 0),
                              scaling(1, 1, 1)};
    for (int i = 0; i < 2 * COUNT_OF(crushes); i++) {
        Tissue tissue = make(i % 2 ? SHAPE_BOX : SHAPE_SPHERE);
        deform(&tissue, &crushes[i / 2]);
        // The last is scrambled by more than a cell, which turns many of its elements inside out.
        for (int j = 0; i / 2 == 3 && j < 3 * tissue.flesh->counts.nodes; j++)
            tissue.displacement[j % 3 * tissue.flesh->stride + j / 3] =
                (float)(0.05 * (random_uniform(7, j) - 0.5));
        memcpy(tissue.coasting, tissue.displacement, tissue.flesh->stride * sizeof(float[3]));
        assert_true(distortion(&tissue) > 0.01);
        for (int stage = 0; stage < 120; stage++)
            flesh_advance(tissue.flesh, stage, &(Influences){.target = unit_matrix()});
        assert_near(distortion(&tissue), 0, 1e-4);
        // A mirror image has the same distances, but not the same energy.
        assert_near(WIDE_CALL(elements_pull)(&tissue, tissue.displacement), 0, 1e-5);
        free(tissue.flesh);
    }
}

static Clearance ball_clearance(const void *context, int index, Vector place) {
    (void)index;
    Vector away = minus(place, *(const Vector *)context);
    return (Clearance){magnitude(away) - 0.03, direction_of(away)};
}

static void the_sphere_tree_finds_what_trying_every_node_finds(void **state) {
    (void)state;
    Tissue tissue = make(SHAPE_SPHERE);
    Matrix shear = {{vector(1.5, 0.4, 0), vector(0, 0.6, 0), vector(0.2, 0, 1)}};
    deform(&tissue, &shear);
    touches_follow(&tissue);
    int found = 0;
    for (int trial = 0; trial < 50; trial++) {
        Vector center;
        for (int axis = 0; axis < 3; axis++)
            center.at[axis] = 0.16 * (random_uniform(3, 3 * trial + axis) - 0.5);
        touches_find(&tissue, &(Barriers){1, ball_clearance, &center, &(Vector){{0, 0, 0}}}, 0.002);
        int expected = 0;
        for (int i = 0; i < tissue.flesh->probe_count; i++)
            expected += ball_clearance(&center, 0, tissue.probes[i].place).distance < 0.002;
        assert_int_equal(tissue.flesh->touch_count, expected);
        found += expected;
    }
    assert_true(found > 50);
    free(tissue.flesh);
}

static World *drop_jelly(const char *solver, int fps) {
    WorldSettings settings = still_pool(solver);
    settings.fps = fps;
    settings.dynamics.grid[0] = settings.dynamics.grid[1] = 16;
    BodySettings *ball = add_ball(&settings, "jelly");
    ball->soft = true;
    ball->softness = (Softness){1e4, POISSON, 8, 200, 120};
    ball->drop.height = 0.05;
    World *world = world_create(&settings, NULL, &(Error){0});
    for (int frame = 0; frame < fps / 2; frame++)
        assert_true(world_advance_frame(world, &(Error){0}));
    return world;
}

static void its_shape_is_the_same_bits_under_any_solver_and_rate(void **state) {
    (void)state;
    World *worlds[] = {drop_jelly("spectral", 60), drop_jelly("wave_equation", 24)};
    const Skin *a = snapshot_skin(world_snapshot(worlds[0]), 0),
               *b = snapshot_skin(world_snapshot(worlds[1]), 0);
    assert_memory_equal(a->vertices, b->vertices, a->vertex_count * sizeof *a->vertices);
    for (int i = 0; i < 2; i++) world_destroy(worlds[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rigid_rotation_makes_no_force),
        cmocka_unit_test(a_bar_stores_the_energy_of_hookes_law),
        cmocka_unit_test(a_crushed_body_recovers),
        cmocka_unit_test(the_sphere_tree_finds_what_trying_every_node_finds),
        cmocka_unit_test(its_shape_is_the_same_bits_under_any_solver_and_rate)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
