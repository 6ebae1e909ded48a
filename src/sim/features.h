// What follows from the features that each solver declares: nothing is dropped in silence.
#pragma once

#include "base/key_path.h"
#include "sim/solver.h"

// Refuses a scene that needs what its solver lacks, and names the solvers that have it.
bool features_check(const WorldSettings *settings, Error *error);

// Whether the floor is a dry river bed, under every solver. Containers stand in a tray instead.
static inline bool starts_bare(const WorldSettings *settings) {
    return settings->initial.has_block && settings->container_count == 0;
}

// As in SettingPart, for WorldSettings.
const char *world_why_unused(const void *settings, const char *path);
