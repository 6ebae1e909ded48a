// Short ways into a sidecar, which a user may have edited. Every `json` may be NULL.
#pragma once

#include "scene/json.h"

static inline const char *text_or_empty(const cJSON *json) {
    const char *text = cJSON_GetStringValue(json);
    return text ? text : "";
}

// By a member's name, which may hold dots.
static inline const char *text_of(const cJSON *json, const char *name) {
    return text_or_empty(json_member(json, name));
}

// These two take a dotted path. A number that is not there is NaN.
static inline const char *text_at(const cJSON *json, const char *path) {
    return text_or_empty(json_at(json, path));
}

static inline double number_at(const cJSON *json, const char *path) {
    return cJSON_GetNumberValue(json_at(json, path));
}
