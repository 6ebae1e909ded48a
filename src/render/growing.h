// Arrays that are refilled for each frame, and keep their memory from one to the next.
#pragma once

#include "base/memory.h"

// Start from zero, and free the items.
#define GROWING(type)                                                                              \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type */                              \
        int count, room;                                                                           \
    }

static inline void *growing_fit(void *items, int *room, int count, size_t size) {
    if (count <= *room) return items;
    *room = count + count / 2;
    return memory_resize(items, *room, size);
}

// New items are not zeroed.
#define GROW_TO(array, wanted)                                                                     \
    ((array).count = (wanted), (array).items = growing_fit((array).items, &(array).room,           \
                                                           (array).count, sizeof *(array).items))

// A pointer to one more item.
#define GROW(array) (GROW_TO(array, (array).count + 1), &(array).items[(array).count - 1])
