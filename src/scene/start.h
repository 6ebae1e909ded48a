// From a scene to its world at time 0, by way of the files that the scene names. Any thread may
// call these; their errors name the key at fault.
#pragma once

#include "scene/design.h"

// Reads and checks the world's files. Call scene_free_inputs afterwards, even if it fails.
bool scene_read_inputs(const Scene *scene, WorldInputs *inputs, Error *error);
void scene_free_inputs(WorldInputs *inputs);

World *scene_start_world(const Scene *scene, Error *error);
World *scene_start_rehearsal(const Scene *scene, Error *error); // as world_create_for_events
