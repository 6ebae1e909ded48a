// What a sidecar says of the settings, for comparing it with another.
#pragma once

#include <cjson/cJSON.h>

// A copy of its scene, which for a pair holds the other's as "second". The caller owns it.
cJSON *sidecar_settings(const cJSON *sidecar);
