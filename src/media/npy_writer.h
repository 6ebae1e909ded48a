// NumPy's .npy files, written a part at a time. One thread uses a writer.
#pragma once

#include "base/files.h"
#include "media/npy.h"

// Keeps no file open between calls, so a thread may have hundreds.
typedef struct NpyWriter NpyWriter;

// Gigabytes that nobody is about to read would only push other files out of the system's cache.
typedef enum { NPY_CACHED, NPY_UNCACHED } NpyCaching;

// The file must not exist.
NpyWriter *npy_create(const char *path, const NpyLayout *layout, NpyCaching caching, Error *error);

// The next values, of the layout's type, with the last index varying fastest.
bool npy_append(NpyWriter *writer, const void *values, size_t count, Error *error);

// Call it after the last value.
bool npy_finish(NpyWriter *writer, Error *error);

// Of the finished file, as file_digest would find it.
Digest npy_digest(const NpyWriter *writer);

void npy_writer_destroy(NpyWriter *writer);
