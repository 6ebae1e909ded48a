#include "sim/running.h"

#include "base/memory.h"
#include "math/isa.h"
#include "math/random.h"
#include "sim/basin.h"

#include <fenv.h>

enum { SEEDS = 36 };

static const char *const flow_solvers[] = {"shallow_water", "pipes", "carried_particles"};

typedef struct {
    uint64_t stream, index;
} Dice;

static double roll(Dice *dice, double low, double high) {
    return low + (high - low) * random_uniform(dice->stream, dice->index++);
}

static bool chance(Dice *dice, double share) {
    return roll(dice, 0, 1) < share;
}

// Violent on purpose: dam breaks, resonances, and streams faster than their waves.
static WorldSettings random_pool(int seed, bool is_open) {
    Dice dice = {random_stream(seed, "flow")};
    int columns = (int)roll(&dice, 17, 40), rows = (int)roll(&dice, 17, 40);
    WorldSettings settings =
        coarse_pool(flow_solvers[seed % COUNT_OF(flow_solvers)], columns, rows);
    double depth = settings.pool.depth = 0.005 * pow(20, roll(&dice, 0, 1));
    settings.fps = 10;
    settings.dynamics.damping = chance(&dice, 0.3) ? 2 : 0;
    settings.liquid.viscosity = chance(&dice, 0.2) ? pow(10, roll(&dice, -2, 1)) : 0;
    settings.flow.roughness = chance(&dice, 0.3) ? 0.02 : 0;
    if (chance(&dice, 0.7))
        settings.bed =
            (Bed){(BedShape)roll(&dice, 1, 4), depth * roll(&dice, 0.2, 2), roll(&dice, 0.1, 0.4)};
    settings.pool.obstacle_count = chance(&dice, 0.5);
    settings.pool.obstacles[0] = (Obstacle){"post", {0.05, -0.04}, {0.16, 0.16}, {OUTLINE_ROUND}};
    settings.initial.has_block = chance(&dice, 0.4);
    for (int axis = 0; axis < 3; axis++) {
        settings.initial.block.min[axis] = -1;
        settings.initial.block.max[axis] =
            axis == 1 ? depth * roll(&dice, 0, 3) : roll(&dice, 0.02, 0.2);
    }
    settings.motion.shaken = chance(&dice, 0.4);
    settings.motion.shake = (Shake){.angle = {roll(&dice, 0, 10), roll(&dice, 0, 10)},
                                    .rhythm = {sqrt(9.81 * depth) / 0.8, .endless = true}};
    settings.has_rain = chance(&dice, 0.5);
    settings.rain = (Rain){100, 0.004, 6.5, .endless = true};
    settings.dynamics.carried_particles.churn = 0.1;
    Side side = settings.bed.height < depth ? (Side)roll(&dice, 0, 4) : SIDE_LEFT; // not a dry one
    settings.flow.has_inflow = settings.flow.has_outflow = is_open;
    settings.flow.inflow = (Inflow){side, sqrt(9.81 * depth) * roll(&dice, 0.05, 1.5), 0.2};
    settings.flow.outflow = (Outflow){(side + (int)roll(&dice, 1, 4)) % 4, .auto_level = true};
    return settings;
}

// The mean over the grid. Fails if the surface is anywhere below the bed.
static double mean_depth(const WorldSettings *settings, const Snapshot *snapshot) {
    Basin basin = basin_of(settings);
    float beds[40 * 40], walls[40 * 40];
    basin_shape_bed(&basin, &settings->bed, NULL, beds);
    basin_trace_walls(&basin, walls);
    int count = basin.cells[0] * basin.cells[1];
    double sum = 0;
    for (int i = 0; i < count; i++) {
        double depth = walls[i] > 0 ? (double)snapshot_heights(snapshot, 0)[i] - beds[i] : 0;
        assert_true(depth >= 0);
        sum += depth;
    }
    return sum / count;
}

static void closed_pools_keep_their_volume(void **state) {
    (void)state;
    for (int seed = 0; seed < SEEDS; seed++) {
        WorldSettings settings = random_pool(seed, false);
        // Ripples are cut off at a shore, so the surface that shows is not quite the volume.
        settings.dynamics.carried_particles.churn = 0;
        settings.has_rain &= seed % COUNT_OF(flow_solvers) != 2;
        World *world = create(&settings, NULL);
        double before = mean_depth(&settings, world_snapshot(world));
        double drift = mean_depth(&settings, advance(world, 30)) / before - 1;
        if (!(fabs(drift) < 1e-4)) fail_msg("seed %d drifts by %g", seed, drift);
        world_destroy(world);
    }
}

static void streams_stay_finite_and_above_their_beds(void **state) {
    (void)state;
    for (int seed = 0; seed < SEEDS; seed++) {
        WorldSettings settings = random_pool(seed, true);
        World *world = create(&settings, NULL);
        double depth = mean_depth(&settings, advance(world, 30));
        if (!(depth < 8 * settings.pool.depth))
            fail_msg("seed %d floods to %g", seed, depth / settings.pool.depth);
        world_destroy(world);
    }
}

static uint64_t hash_after_a_while(const WorldSettings *settings) {
    World *world = create(settings, NULL);
    uint64_t hash = snapshot_hash(0, advance(world, 3));
    world_destroy(world);
    return hash;
}

static void every_instruction_set_gives_the_same_bits(void **state) {
    (void)state;
    Isa widest = isa_active();
    for (int seed = 0; seed < SEEDS / 3; seed++) {
        WorldSettings settings = random_pool(seed, seed % 2);
        uint64_t expected = hash_after_a_while(&settings);
        for (Isa isa = 0; isa < widest; isa++)
            if (isa_select(isa, &(Error){0}))
                assert_int_equal(hash_after_a_while(&settings), expected);
        isa_select(widest, &(Error){0});
    }
}

// A level bed is the same floor, but a stream over any bed takes every sweep.
static void a_flat_stream_skips_only_sweeps_that_change_nothing(void **state) {
    (void)state;
    for (int i = 0; i < 2 * COUNT_OF(flow_solvers); i++) {
        WorldSettings settings = coarse_pool(flow_solvers[i / 2], 19, 16);
        add_ball(&settings, "ball")->density = 300;
        settings.motion.tilted = i % 2;
        settings.motion.tilt = (Tilt){.angle = {0, 3}, .start = 0.1, .duration = 0.2};
        World *skipping = create(&settings, NULL);
        settings.bed = (Bed){BED_SLOPE, 0, 0.2};
        World *sweeping = create(&settings, NULL);
        for (int frame = 0; frame < 30; frame++)
            assert_memory_equal(snapshot_heights(advance(skipping, 1), 0),
                                snapshot_heights(advance(sweeping, 1), 0), sizeof(float[19 * 16]));
        assert_true(snapshot_heights(world_snapshot(skipping), 0)[0] != 0);
        world_destroy(skipping);
        world_destroy(sweeping);
    }
}

static void a_settling_pool_never_turns_denormal(void **state) {
    (void)state;
    for (int i = 0; i < COUNT_OF(flow_solvers); i++) {
        WorldSettings settings = coarse_pool(flow_solvers[i], 19, 16);
        settings.dynamics.damping = 12;
        settings.bed = (Bed){BED_SLOPE, 0.12, 0.2};
        settings.flow =
            (FlowSettings){.has_outflow = true, .outflow.side = SIDE_LEFT, .roughness = 0.01};
        add_ball(&settings, "ball");
        World *world = create(&settings, NULL);
        feclearexcept(FE_UNDERFLOW);
        advance(world, 2400);
        if (fetestexcept(FE_UNDERFLOW)) fail_msg("%s underflows", flow_solvers[i]);
        world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(closed_pools_keep_their_volume),
        cmocka_unit_test(streams_stay_finite_and_above_their_beds),
        cmocka_unit_test(every_instruction_set_gives_the_same_bits),
        cmocka_unit_test(a_flat_stream_skips_only_sweeps_that_change_nothing),
        cmocka_unit_test(a_settling_pool_never_turns_denormal)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
