// Built in place of the emulator when its packages are missing; see src/bench/build.mk.
#include "bench/arm/emulator.h"

bool emulator_is_available(Error *error) {
    return error_set(error, "this wavetank was built without ARM profiles; install "
                            "gcc-aarch64-linux-gnu, libc6-dev-arm64-cross, libunicorn-dev and "
                            "libcapstone-dev (scripts/install-packages arm does), then run make");
}

bool emulator_run(const GuestRequest *request, GuestResult *result, Error *error) {
    (void)request;
    *result = (GuestResult){0};
    return emulator_is_available(error);
}

const void *emulator_solver_guest(size_t *size) {
    *size = 0;
    return NULL;
}
