#include "render/cells.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_TABLE = 1024, EMPTY = -1 };

void cells_destroy(Cells *cells) {
    free(cells->all.items);
    free(cells->table.items);
    free(cells->entries.items);
    free(cells->sorted.items);
}

// Where the table has the place, or would have it.
static inline int *slot_of(const Cells *cells, Place place) {
    uint32_t mixed = (uint32_t)place.at[0] * 0x9e3779b1u + (uint32_t)place.at[1] * 0x85ebca77u +
                     (uint32_t)place.at[2] * 0xc2b2ae3du;
    uint32_t size = cells->table.count;
    for (uint32_t i = (uint32_t)((uint64_t)mixed * size >> 32);; i = (i + 1) & (size - 1)) {
        int *slot = &cells->table.items[i];
        if (*slot == EMPTY || places_equal(cells->all.items[*slot].place, place)) return slot;
    }
}

static void make_table(Cells *cells, int size) {
    GROW_TO(cells->table, size);
    memset(cells->table.items, EMPTY, size * sizeof(int));
    for (int i = 0; i < cells->all.count; i++) *slot_of(cells, cells->all.items[i].place) = i;
}

void cells_clear(Cells *cells) {
    cells->all.count = cells->entries.count = 0;
    make_table(cells, cells->table.count ? cells->table.count : FIRST_TABLE);
}

int cells_find(const Cells *cells, Place place) {
    return *slot_of(cells, place);
}

int cells_add(Cells *cells, Place place) {
    int *slot = slot_of(cells, place);
    if (*slot != EMPTY) return *slot;
    *slot = cells->all.count;
    *GROW(cells->all) = (Cell){.place = place};
    if (4 * cells->all.count > cells->table.count) make_table(cells, 2 * cells->table.count);
    return cells->all.count - 1;
}

void cells_put(Cells *cells, Place place, int item) {
    int cell = cells_add(cells, place);
    cells->all.items[cell].count++;
    *GROW(cells->entries) = (CellEntry){cell, item};
}

void cells_sort(Cells *cells) {
    GROW_TO(cells->sorted, cells->entries.count + 1);
    for (int i = 0, end = 0; i < cells->all.count; i++)
        cells->all.items[i].first = end += cells->all.items[i].count;
    for (int i = cells->entries.count - 1; i >= 0; i--) {
        CellEntry entry = cells->entries.items[i];
        cells->sorted.items[--cells->all.items[entry.cell].first] = entry.item;
    }
}
