// What a clip takes to make, in rough nanoseconds of one core. It follows from the design alone, so
// that every machine finds the same numbers.
#pragma once

#include "study/clip.h"

typedef struct {
    double encoding; // and all else that no other clip can share
    double simulations[CLIP_MAX_SOURCES], views[CLIP_MAX_SOURCES];
} ClipCost;

ClipCost clip_cost(const Design *design, const Clip *clip);
