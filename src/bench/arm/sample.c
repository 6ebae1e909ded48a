#include "bench/arm/sample.h"

#include "base/hash.h"
#include "base/memory.h"
#include "bench/arm/emulator.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_STEPS = 2 };
static const double USUAL_INSTRUCTIONS = 16e6; // half a second of emulation
_Static_assert((int)WORKLOAD_HASH_STEPS < (int)MAX_LAPS, "each step and the snapshot is a lap");

// Runs the guest on the saved world. What it prints on either stream goes to `printed`.
static bool run_guest(GuestRequest *request, const World *world, char *printed, size_t capacity,
                      GuestResult *result, Error *error) {
    size_t size;
    const void *saved = world_save(world, &size);
    FILE *input = fmemopen((void *)(uintptr_t)saved, size, "r"); // NOLINT: it is only read
    FILE *output = fmemopen(printed, capacity - 1, "w");
    request->streams[0] = input;
    request->streams[1] = request->streams[2] = output;
    request->program = emulator_solver_guest(&request->program_size);
    bool done = input && output ? emulator_run(request, result, error)
                                : error_set(error, "there is no memory for its streams");
    if (input) fclose(input);
    if (output) fclose(output);
    printed[strcspn(printed, "\n")] = 0;
    if (done && result->exit_status != 0) done = error_set(error, "%s", printed);
    if (!done && result->ran_out_of_memory)
        error_describe(error, "", "it needs more memory; raise --max-memory");
    if (!done) error_prefix(error, "the emulated solver failed: ");
    return done;
}

static bool emulate(const ArmDevice *device, const Workload *workload, int steps, Sample *sample,
                    Error *error) {
    World *world = workload_copy(workload, error);
    if (!world) return false;
    for (int step = steps; step < WORKLOAD_HASH_STEPS; step++) world_step(world);
    size_t size;
    world_save(world, &size);
    char count[16], bytes[24], printed[sizeof error->message] = "";
    snprintf(count, sizeof count, "%d", steps);
    snprintf(bytes, sizeof bytes, "%zu", size);
    GuestRequest request = {.profile = &device->profile,
                            .arguments =
                                (const char *[]){"wavetank-guest", "step", count, bytes, NULL},
                            .max_instructions = device->max_instructions,
                            .max_memory = device->max_memory,
                            .laps = steps + 1};
    int timed = steps - 1;
    for (int lap = 1; lap <= steps; lap++)
        request.weights[lap] = lap < steps ? workload->steps_per_frame : timed;
    GuestResult result = {0};
    bool done = run_guest(&request, world, printed, sizeof printed, &result, error);
    world_destroy(world);
    if (!done) return false;
    if (strcmp(printed, hash_text(workload->state_hash).text) != 0)
        return error_set(error, "the emulated state_hash is %.16s, but the native one is %s",
                         printed, hash_text(workload->state_hash).text);

    *sample =
        (Sample){.snapshot = profile_seconds(&device->profile, (double)result.lap_cycles[steps]),
                 .steps = timed,
                 .estimate = result.estimate,
                 .shares = (double)timed * workload->steps_per_frame,
                 .emulated = sample->emulated + result.emulated};
    for (int lap = 1; lap < steps; lap++) {
        double seconds = profile_seconds(&device->profile, (double)result.lap_cycles[lap]);
        sample->step += seconds / timed;
        sample->worst_step = fmax(sample->worst_step, seconds);
    }
    return true;
}

bool sample_take(const ArmDevice *device, const Workload *workload, Sample *sample, Error *error) {
    *sample = (Sample){0};
    if (!emulate(device, workload, LEAST_STEPS, sample, error)) return false;
    // Instructions decide, never the host's speed, so that every run takes the same steps.
    double spent = (double)sample->emulated,
           each = (double)sample->estimate.instructions / sample->shares;
    double steps =
        fmin(WORKLOAD_HASH_STEPS, LEAST_STEPS + floor((USUAL_INSTRUCTIONS - 2 * spent) / each));
    return steps <= LEAST_STEPS || emulate(device, workload, (int)steps, sample, error);
}
