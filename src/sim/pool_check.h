// Whether the settings under `pool` describe one that can be built, and which of them are unused.
#pragma once

#include "base/error.h"
#include "sim/settings.h"

bool pool_check(const WorldSettings *settings, Error *error);

// As in SettingPart, for a key such as "bed.width".
const char *pool_why_unused(const WorldSettings *settings, const char *key);
