// A device's profile. Whatever is accepted must also time every class of instruction.
#include "fuzz/fuzz.h"

#include "bench/arm/core.h"

#include "base/memory.h"

const char *const fuzzed_files[] = {NULL};

void fuzz(const uint8_t *data, size_t size) {
    enum { BLOCK_ADDRESS = 0x400000, STRIDE = 60 };
    Profile profile;
    if (!profile_load("input", &profile, &(Error){0})) return;
    Block *block = memory_alloc(1, sizeof *block + sizeof(Instruction));
    block->count = 1;
    Core *core = core_create(&profile);
    for (int i = 0; i < 2 * CLASS_COUNT; i++) {
        int timing = i % CLASS_COUNT;
        bool is_access = timing >= CLASS_LOAD && timing <= CLASS_STORE_VECTOR;
        Access access = {(uint64_t)i * STRIDE, 8, timing >= CLASS_STORE};
        block->address = BLOCK_ADDRESS + 4 * i;
        block->instructions[0] =
            (Instruction){.timing = (uint8_t)timing,
                          .group = !is_access        ? GROUP_INTEGER
                                   : access.is_store ? GROUP_STORE
                                                     : GROUP_LOAD,
                          .flow = timing == CLASS_BRANCH ? FLOW_CONDITIONAL : FLOW_NEXT,
                          .repeat = 1,
                          .bytes = is_access ? 8 : 0,
                          .writeback = REGISTER_SINK};
        core_run(core, block, &access, is_access, block->address + 4);
    }
    assert(core_cycles(core) > 0);
    core_destroy(core);
    free(block);
}
