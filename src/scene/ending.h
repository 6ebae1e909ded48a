// Where a stimulus that ends at an event ends.
#pragma once

#include "scene/rehearsal.h"

bool ending_find(Rehearsals *rehearsals, const Scene *scene, int *frames, Error *error);
