// Sorts indices by a key, so that those with equal keys come together.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t key;
    int index;
} Keyed;

// Equal keys go in order of index, so the result is the same everywhere.
void keyed_sort(Keyed *items, size_t count);
