// Pictures as 8-bit RGB PNG files, tagged sRGB. Any thread may write its own.
#pragma once

#include "base/error.h"
#include "base/picture.h"

#include <stddef.h>

// A file in memory. Free its bytes.
typedef struct {
    char *bytes;
    size_t size;
} PngFile;

PngFile png_encode(const Picture *picture);

// Atomically, replacing any file at `path`.
bool png_save(const Picture *picture, const char *path, Error *error);

// Whether the file carries the tag that these functions give it.
bool png_is_ours(const char *path);

const char *png_library_version(void);
const char *png_isal_version(void);
