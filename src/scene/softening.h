// "cartoon": true is enough by itself: it makes an object soft if the study says nothing of that.
// It does so in every condition, or else the plain body would be rigid, and take another path.
#pragma once

#include "scene/sources.h"

// Once all else is read. It adds to the sets.
bool softening_add(Sources *sources, Error *error);
