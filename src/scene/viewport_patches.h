// The scene's "viewports": a patch for each, which lies between the scene and the factors' levels.
#pragma once

#include "scene/sources.h"

#define VIEWPORTS_KEY "viewports"

// After the factors and each --set have been read.
bool viewports_read(Sources *sources, Error *error);

// The patch that turns one resolved scene into another. Release it with cJSON_Delete.
cJSON *viewport_patch_between(const Key *root, const cJSON *from, const cJSON *to);
