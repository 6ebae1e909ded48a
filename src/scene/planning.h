// Checks every condition of a design, and finds its name, length, timestep, memory and pairs.
#pragma once

#include "scene/design.h"

// `conditions` are the design's own, and have their cells so far.
bool planning_run(Design *design, Condition *conditions, Error *error);
