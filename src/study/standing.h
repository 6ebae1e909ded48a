// How a file in the output folder stands to the one that a run would put there.
#pragma once

#include "base/error.h"

// From the most to the least welcome.
typedef enum {
    STANDING_CURRENT,    // up to date
    STANDING_MISSING,    // can be written without loss
    STANDING_UNRECORDED, // a clip of ours without a sidecar: only rendering tells if it is the same
    STANDING_DIFFERENT,  // ours, but it would change
    STANDING_FOREIGN,    // wavetank did not make it
} Standing;

// Each tells the user so in `why`, and returns that standing.
Standing standing_foreign(const char *path, Error *why);
Standing standing_different(const char *path, const char *reason, Error *why);
