// What a sidecar says of the settings, for comparing it with another.
#pragma once

#include <cjson/cJSON.h>

// A copy of a sidecar's scene, which for a pair holds the other's as "second". Release it with
// cJSON_Delete.
cJSON *sidecar_settings(const cJSON *sidecar);
