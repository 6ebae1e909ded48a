#pragma once

#include "base/error.h"

#include <stddef.h>

// The cores that this process may run on.
int threads_available(void);

// One for each core, as far as they fit in half of the memory, and at least 1.
int threads_fitting(size_t bytes_each);

// Calls `work` on up to `count` threads, the caller's among them, and waits for them all. The
// system may grant fewer, so the calls must share the work among themselves.
void threads_run(int count, void (*work)(void *shared), void *shared);

// Does tasks 0 to count - 1 on up to `jobs` threads, and starts none after a failure. The error is
// that of the lowest task that failed, so it does not depend on timing.
bool threads_for_each(int count, int jobs, bool (*task)(void *shared, int index, Error *error),
                      void *shared, Error *error);
