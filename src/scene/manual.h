// Descriptions of the scene format, made from the setting tables and the shipped presets. Release
// text with free() and JSON with cJSON_Delete.
#pragma once

#include "base/error.h"
#include "base/names.h"
#include "scene/spelling.h"

#include <cjson/cJSON.h>

// For a terminal: the setting or group at a dotted path, or else those with that name. An empty
// topic gives every setting. NULL if there is none.
char *manual_describe(const char *topic);

// The advice for an unknown topic. `suggestion` may hold other topics already.
Advice manual_advice(Suggestion *suggestion);

// For a shell to complete: the dotted paths, without the steps that users name; and "PATH=" for
// each that can be typed as it is, with "PATH=NAME" for each of its presets or choices.
void manual_list_topics(Names *names);
void manual_list_assignments(Names *names);

// The reference page, in Markdown.
char *manual_reference(void);

// JSON Schema, draft 7.
cJSON *manual_schema(void);
