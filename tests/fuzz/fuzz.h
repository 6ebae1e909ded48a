// What the libFuzzer targets share. Each runs in a folder that prepare.py has filled.
#pragma once

#include <assert.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

// Each target defines these two. The input is also the file "input", and each of those listed.
extern const char *const fuzzed_files[]; // ends with NULL
void fuzz(const uint8_t *data, size_t size);
