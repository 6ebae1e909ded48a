// What follows from the features that each solver declares: nothing is dropped in silence.
#pragma once

#include "base/key_path.h"
#include "sim/solver.h"

// Refuses a scene that needs what its solver lacks, and names the solvers that have it.
bool features_check(const WorldSettings *settings, Error *error);

// As in SettingPart, for WorldSettings.
const char *world_why_unused(const void *settings, const char *path);
