// Reads factors into `sources`. They are declared first, since --set may replace some, then read.
#pragma once

#include "scene/sources.h"

// `json` is an object of factors, or of a sidecar's levels.
bool factors_declare_all(Sources *sources, const Source *source, const cJSON *json, Error *error);

// Adds a factor or replaces the one of this name. null removes it.
bool factors_replace(Sources *sources, const Source *source, const char *name, const cJSON *json,
                     Error *error);

// Reads every level, and gives names and slugs.
bool factors_read(Sources *sources, Error *error);
