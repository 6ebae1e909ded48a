// Limits count processor time, so that a busy machine makes a run neither shorter nor fail.
#include "fuzz/fuzz.h"

#include "base/memory.h"
#include "scene/json.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

enum { MOST_SECONDS_AN_INPUT = 20 };

// In memory, which spares the disk.
static int input;

static void link_to_input(const char *path) {
    char *target = memory_printf("/proc/self/fd/%d", input);
    unlink(path);
    if (symlink(target, path) != 0) abort();
    free(target);
}

static void stop(int cause) {
    raise(cause == SIGXCPU ? SIGTERM : SIGABRT);
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    json_prepare();
    input = memfd_create("input", 0);
    link_to_input("input");
    for (const char *const *path = fuzzed_files; *path; path++) link_to_input(*path);
    signal(SIGXCPU, stop);
    signal(SIGPROF, stop);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (ftruncate(input, 0) != 0 || pwrite(input, data, size, 0) != (ssize_t)size) abort();
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = MOST_SECONDS_AN_INPUT}, NULL);
    fuzz(data, size);
    return 0;
}
