#include "base/keyed.h"

#include <stdlib.h>

static int by_key_then_index(const void *a, const void *b) {
    const Keyed *first = a, *second = b;
    if (first->key != second->key) return first->key < second->key ? -1 : 1;
    return first->index - second->index;
}

void keyed_sort(Keyed *items, size_t count) {
    qsort(items, count, sizeof *items, by_key_then_index);
}
