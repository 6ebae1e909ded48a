// A sidecar's account of where an object comes down, and of the paddle that is to catch it.
#pragma once

#include "study/clip.h"

// For a condition's own clip. Release it with cJSON_Delete.
cJSON *landing_record(const Clip *clip, const Scene *scene, const Event *landing);
