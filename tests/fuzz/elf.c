// A program for `bench --profile`, up to its first instruction.
#include "fuzz/fuzz.h"

#include "bench/arm/address_space.h"

#include <string.h>

const char *const fuzzed_files[] = {NULL};

void fuzz(const uint8_t *data, size_t size) {
    Error error;
    Executable executable;
    if (executable_parse(data, size, &executable, &error)) {
        assert(executable_code(&executable, executable.entry, 4));
        for (int i = 0; i < executable.symbol_count; i++) {
            int found = executable_symbol_at(&executable, executable.symbols[i].address);
            assert(found >= i && strlen(executable.symbols[found].name) > 0);
        }
        AddressSpace space;
        if (address_space_create(&space, &executable, (const char *[]){"a", NULL}, 1 << 26, &error))
            assert(address_space_read(&space, executable.entry, 4));
        address_space_release(&space);
    }
    executable_release(&executable);
}
