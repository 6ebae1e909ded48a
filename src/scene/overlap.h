// Refuses a key that two factors write, or a factor and a --set, or either and a viewport.
#pragma once

#include "scene/sources.h"

bool overlap_check(const Sources *sources, Error *error);
