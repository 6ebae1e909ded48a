// The modules whose settings make up a scene.
#pragma once

#include "scene/keys.h"
#include "scene/scene.h"

extern const PlacedPart scene_parts[];
extern const int scene_part_count;

// Release it with keys_destroy.
Key *scene_keys(void);
