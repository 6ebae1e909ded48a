// Pictures of a level surface, one for each eye, as long as the eye stays where it is.
#pragma once

#include "base/picture.h"
#include "render/projection.h"

enum { STILLS_KEPT = 2 };

// Start from zero.
typedef struct {
    ViewBlock views[STILLS_KEPT];
    Picture pictures[STILLS_KEPT];
    int oldest;
} Stills;

void stills_destroy(Stills *stills);

// Copies a part of the picture. The rest of the copy may hold anything.
void stills_keep(Stills *stills, const ViewBlock *view, const Picture *picture, Rect part);

// NULL if there is none from this very view.
const Picture *stills_find(const Stills *stills, const ViewBlock *view);
