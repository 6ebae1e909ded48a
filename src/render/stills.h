// What each eye last saw of the parts of a surface that were level, kept while the eye stays put.
#pragma once

#include "render/projection.h"

enum { STILL_TILE = 32, STILLS_KEPT = 2 };

typedef struct {
    ViewBlock view;
    Picture picture;
    int32_t *levels; // for each tile of the view, as surface_level gave it
} Still;

// Start from zero.
typedef struct {
    Still items[STILLS_KEPT];
    int oldest;
} Stills;

void stills_destroy(Stills *stills);

// For a new view, every tile is uneven.
Still *stills_get(Stills *stills, const ViewBlock *view);
