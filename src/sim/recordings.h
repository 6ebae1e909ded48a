// A world's recorded paths. Only their files tell their size, so they lie past its planned layout.
#pragma once

#include "sim/settings.h"

typedef struct {
    ptrdiff_t offsets[MAX_PATHS]; // bytes from here, or 0
} Recordings;

// The objects' paths come first, and the containers' from MAX_BODIES on. NULL without a recording.
static inline const Recording *recording_in(const Recordings *recordings, int path) {
    if (!recordings || !recordings->offsets[path]) return NULL;
    return (const Recording *)((const char *)recordings + recordings->offsets[path]);
}

// The file that one of those paths names, or an empty text.
static inline const char *recording_file(const WorldSettings *settings, int path) {
    return path < MAX_BODIES ? settings->bodies[path].path.recording
                             : settings->containers[path - MAX_BODIES].path.recording;
}
