// When and where a clip's views and their events show, counted in the delivered file.
#pragma once

#include "study/clip.h"
#include "study/simulation.h"

// The frame of the first view's first impact, if that is `frame` or earlier; otherwise -1.
int timeline_first_impact(const Clip *clip, Simulation *const *simulations, int frame);

// Takes a sidecar with its first view's outcome. For a clip with more than its stimulus, it adds
// `views` and `photodiode`, and gives `events` the frames and times that they have in the clip.
void timeline_record(cJSON *sidecar, const Design *design, const Clip *clip,
                     Simulation *const *simulations);
