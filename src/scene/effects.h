// Refuses a factor, or a step between two of its levels, that changes no clip.
#pragma once

#include "scene/builder.h"

// For a design whose conditions have their `same_as`.
bool effects_check(Builder *builder, Error *error);
