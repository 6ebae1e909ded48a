// A tracker's CSV file.
#pragma once

#include "base/error.h"
#include "snapshot/recording.h"

// Gives the same bits on every machine. Free the result.
Recording *recording_read(const char *file, Error *error);
