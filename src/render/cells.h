// The cells of an endless lattice that hold anything, and the numbers of what each holds.
#pragma once

#include "render/growing.h"

#include <cglm/struct.h>

typedef struct {
    int at[3];
} Place;

typedef struct {
    Place place;
    int count, first; // of its items
} Cell;

typedef struct {
    int cell, item;
} CellEntry;

// Start from zero.
typedef struct {
    GROWING(Cell) all; // in the order that they were first named
    GROWING(int) table;
    GROWING(CellEntry) entries;
    GROWING(int) sorted;
} Cells;

void cells_destroy(Cells *cells);
void cells_clear(Cells *cells);

// Its index in `all`, or -1.
int cells_find(const Cells *cells, Place place);

// The same, but a cell that is missing is made.
int cells_add(Cells *cells, Place place);

// After the last, cells_sort lists each cell's items in the order that they were put.
void cells_put(Cells *cells, Place place, int item);
void cells_sort(Cells *cells);

static inline const int *cells_items(const Cells *cells, int index) {
    return cells->sorted.items + cells->all.items[index].first;
}

// floorf would be a call on the oldest x86-64.
static inline int whole_below(float value) {
    return (int)value - (value < (float)(int)value);
}

// The point must be within a million cells of the origin.
static inline Place place_of(vec3s point, float cells_a_unit) {
    return (Place){{whole_below(point.x * cells_a_unit), whole_below(point.y * cells_a_unit),
                    whole_below(point.z * cells_a_unit)}};
}

static inline bool places_equal(Place a, Place b) {
    return !((a.at[0] ^ b.at[0]) | (a.at[1] ^ b.at[1]) | (a.at[2] ^ b.at[2]));
}

// Steps through the places of a box, from `first` to `last` inclusive. False after the last.
static inline bool place_next(Place *place, Place first, Place last) {
    for (int axis = 0; axis < 3; axis++) {
        if (++place->at[axis] <= last.at[axis]) return true;
        place->at[axis] = first.at[axis];
    }
    return false;
}

static inline vec3s place_point(Place place) {
    return (vec3s){{(float)place.at[0], (float)place.at[1], (float)place.at[2]}};
}
