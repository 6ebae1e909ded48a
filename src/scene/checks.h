// What a scene must hold to, beyond each setting's range. Errors name the key at fault.
#pragma once

#include "scene/scene.h"

#include <cjson/cJSON.h>

// All that is quick to check, apart from world_plan.
bool scene_check(const Scene *scene, Error *error);

// Decodes the scene's input files. `checked` starts as an empty object, and saves repeats.
bool scene_check_inputs(const Scene *scene, cJSON *checked, Error *error);
