// The solvers as a static AArch64 program, for ARM profiles and for checking hashes under qemu.
// Each use prints a state hash.
//
//   wavetank-guest hash FRAMES      Input: a WorldSettings, then any initial heights and bed.
//                                   The hash is chained over that many frames from time 0.
//   wavetank-guest step STEPS SIZE  Input: world_save's bytes. It calls sched_yield after each step
//                                   and after the last snapshot, which alone is hashed.
#include "base/hash.h"
#include "base/memory.h"
#include "sim/world.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *read_input(size_t *size) {
    size_t capacity = 1 << 20;
    char *bytes = NULL;
    for (*size = 0; !feof(stdin) && !ferror(stdin); capacity *= 2) {
        bytes = memory_resize(bytes, capacity, 1);
        *size += fread(bytes + *size, 1, capacity - *size, stdin);
    }
    return bytes;
}

static bool hash_frames(char *input, size_t size, long frames, uint64_t *hash, Error *error) {
    const WorldSettings *settings = (const WorldSettings *)input;
    if (size < sizeof *settings) return error_set(error, "the settings are cut short");
    size_t grid = sizeof(float) * settings->dynamics.grid[0] * settings->dynamics.grid[1];
    size_t bed = sizeof *settings + (*settings->initial.height ? grid : 0);
    if (size != bed + (*settings->bed.file ? grid : 0))
        return error_set(error, "the initial heights and the bed do not match the grid");
    WorldInputs inputs = {.height = *settings->initial.height ? (float *)(input + sizeof *settings)
                                                              : NULL,
                          .bed = *settings->bed.file ? (float *)(input + bed) : NULL};
    World *world = world_create(settings, &inputs, error);
    if (!world) return false;
    bool done = true;
    for (long frame = 0; done && frame < frames; frame++) {
        done = frame == 0 || world_advance_frame(world, error);
        *hash = snapshot_hash(*hash, world_snapshot(world));
    }
    world_destroy(world);
    return done;
}

// The bytes are read into place, since clearing or copying them would take longer to emulate than
// many steps.
static bool take_steps(size_t size, long steps, uint64_t *hash, Error *error) {
    void *bytes = memory_require(aligned_alloc(MEMORY_ALIGNMENT, memory_round_up(size)));
    World *world = world_load(bytes, fread(bytes, 1, size, stdin), error);
    if (!world) return false;
    world_snapshot(world);
    for (long step = 0; step < steps; step++) {
        world_step(world);
        sched_yield();
    }
    const Snapshot *snapshot = world_snapshot(world);
    sched_yield();
    *hash = snapshot_hash(0, snapshot);
    world_destroy(world);
    return true;
}

int main(int count, char **words) {
    bool hashes = count == 3 && strcmp(words[1], "hash") == 0;
    if (!hashes && (count != 4 || strcmp(words[1], "step") != 0)) {
        fputs("usage: wavetank-guest hash FRAMES < SETTINGS, or step STEPS SIZE < WORLD\n", stderr);
        return 2;
    }
    size_t size = hashes ? 0 : strtoul(words[3], NULL, 10);
    char *input = hashes ? read_input(&size) : NULL;
    uint64_t hash = 0;
    Error error;
    long number = strtol(words[2], NULL, 10);
    bool done = hashes ? hash_frames(input, size, number, &hash, &error)
                       : take_steps(size, number, &hash, &error);
    free(input);
    fprintf(done ? stdout : stderr, "%s\n", done ? hash_text(hash).text : error.message);
    return done ? 0 : 2;
}
