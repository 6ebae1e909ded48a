#include "study/shard.h"

#include "base/memory.h"
#include "support/unit.h"

#include <stdlib.h>

typedef struct {
    Design *design;
    int *shard_of; // by condition, and then by pair
} Split;

// Also checks that every clip is in exactly one shard.
static Split split(const char *scene, int shard_count) {
    Design *design = design_load(&(DesignRequest){"scene.json", .text = scene}, &(Error){0});
    assert_non_null(design);
    int count = design->condition_count + design->pair_count;
    int *shard_of = memory_alloc(count, sizeof(int));
    Clip *clips = memory_alloc(count + 1, sizeof *clips);
    for (int i = 0; i < design->condition_count; i++)
        clips_of_condition(design, i, false, clips + i);
    for (int i = 0; i < design->pair_count; i++)
        clips_of_pair(design, i, false, clips + design->condition_count + i);
    for (int number = 1; number <= shard_count; number++) {
        for (int i = 0; i < count; i++) clips[i].selected = true;
        shard_select((Shard){number, shard_count}, design, clips, count);
        for (int i = 0; i < count; i++) {
            if (!clips[i].selected) continue;
            assert_int_equal(shard_of[i], 0);
            shard_of[i] = number;
        }
    }
    for (int i = 0; i < count; i++) assert_int_not_equal(shard_of[i], 0);
    free(clips);
    return (Split){design, shard_of};
}

static void release(Split split) {
    design_destroy(split.design);
    free(split.shard_of);
}

static void a_long_clip_balances_several_short_ones(void **state) {
    (void)state;
    Split made = split("{\"factors\": {\"duration\": [20, 60, 19, 21]}}", 2);
    assert_memory_equal(made.shard_of, ((int[]){2, 1, 2, 2}), 4 * sizeof(int));
    release(made);
}

static void looks_stay_with_their_simulation(void **state) {
    (void)state;
    Split made =
        split("{\"objects\": {\"ball\": {\"drop\": {\"at\": \"random\"}}}, \"factors\": {"
              "\"texture\": [\"plain\", \"clear\", \"milk\"], \"seed\": [1, 2, 3, 4, 5, 6]}}",
              3);
    int sizes[4] = {0};
    for (int i = 0; i < 18; i++) {
        assert_int_equal(made.shard_of[i], made.shard_of[i % 6]);
        sizes[made.shard_of[i]]++;
    }
    assert_memory_equal(sizes, ((int[]){0, 6, 6, 6}), sizeof sizes);
    release(made);
}

static void one_simulation_with_many_looks_is_divided(void **state) {
    (void)state;
    Split made = split("{\"factors\": {\"camera.fov\": [30, 31, 32, 33, 34, 35, 36, 37, 38, 39],"
                       "\"lighting.ambient\": [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1]}}",
                       2);
    int first = 0;
    for (int i = 0; i < 100; i++) first += made.shard_of[i] == 1;
    assert_int_equal(first, 50);
    release(made);
}

#define SMALL "\"output\": {\"size\": [64, 64]}, "
#define BALL "\"objects\": {\"ball\": {\"drop\": {}}}, "

static void a_dear_simulation_gets_a_shard_to_itself(void **state) {
    (void)state;
    Split made = split("{" SMALL "\"factors\": {\"dynamics\": [\"spectral\", \"iwave\","
                       "\"shallow_water\", \"wave_equation\", \"wave_particles\"]}}",
                       2);
    assert_memory_equal(made.shard_of, ((int[]){2, 2, 1, 2, 2}), 5 * sizeof(int));
    release(made);
}

static void particles_and_soft_bodies_count_for_their_simulation(void **state) {
    (void)state;
    Split made = split("{" SMALL "\"factors\": {\"kind\": {\"rigid\": {" BALL "\"seed\": 1},"
                       "\"soft\": {\"objects\": {\"ball\": {\"soft\": {\"tetrahedra\": 20000}}}},"
                       "\"still\": {}, \"particles\": {\"dynamics\": \"sph\"}, \"again\": {" BALL
                       "\"seed\": 2}}}}",
                       3);
    assert_memory_equal(made.shard_of, ((int[]){3, 2, 3, 1, 3}), 5 * sizeof(int));
    release(made);
}

static void a_dear_simulation_is_not_run_again_for_its_many_looks(void **state) {
    (void)state;
    Split made =
        split("{" SMALL "\"dynamics\": {\"solver\": \"shallow_water\", \"grid\": [512, 512]},"
              "\"factors\": {\"camera.fov\": [30, 31, 32, 33, 34, 35, 36, 37],"
              "\"lighting.ambient\": [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8]}}",
              2);
    for (int i = 0; i < 64; i++) assert_int_equal(made.shard_of[i], 1);
    release(made);
}

static void pairs_go_with_their_dear_simulation(void **state) {
    (void)state;
    Split made = split("{" SMALL "\"pairs\": \"sequential\", \"factors\": {\"dynamics\":"
                       "[\"spectral\", \"shallow_water\", \"wave_equation\"]}}",
                       3);
    assert_int_equal(made.design->pair_count, 6);
    for (int i = 0; i < 6; i++) {
        const int *shown = made.design->pairs[i].conditions;
        assert_int_equal(made.shard_of[3 + i] == made.shard_of[1], shown[0] == 1 || shown[1] == 1);
    }
    release(made);
}

static void pairs_of_like_simulations_are_spread_evenly(void **state) {
    (void)state;
    Split made =
        split("{" BALL "\"pairs\": \"sequential\", \"factors\": {\"seed\": [1, 2, 3, 4, 5],"
              "\"camera.fov\": [30, 40]}}",
              5);
    int sizes[6] = {0};
    for (int i = 0; i < 10 + made.design->pair_count; i++) sizes[made.shard_of[i]]++;
    assert_memory_equal(sizes, ((int[]){0, 12, 12, 12, 12, 12}), sizeof sizes);
    release(made);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_clip_balances_several_short_ones),
        cmocka_unit_test(looks_stay_with_their_simulation),
        cmocka_unit_test(one_simulation_with_many_looks_is_divided),
        cmocka_unit_test(a_dear_simulation_gets_a_shard_to_itself),
        cmocka_unit_test(particles_and_soft_bodies_count_for_their_simulation),
        cmocka_unit_test(a_dear_simulation_is_not_run_again_for_its_many_looks),
        cmocka_unit_test(pairs_go_with_their_dear_simulation),
        cmocka_unit_test(pairs_of_like_simulations_are_spread_evenly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
