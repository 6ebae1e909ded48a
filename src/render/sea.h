// Open water as the shaders sample it: a swell that repeats for ever, and the same with a wake,
// which is what a grid that moves about adds to the swell.
#pragma once

#include "render/surface.h"

typedef struct Sea Sea;

// As for surface_create.
Sea *sea_create(const HeightField *field, int refinement, const Detail *detail);
void sea_destroy(Sea *sea);

void sea_update(Sea *sea, const Snapshot *snapshot);

// Both repeat, but the wake holds only around field 0's centre.
const Surface *sea_swell(const Sea *sea);
const Surface *sea_wake(const Sea *sea);

// The two as layers of an array, so that one look-up serves wherever it falls.
GLuint sea_texture(const Sea *sea);
