// What a PNG file says about itself and FFmpeg 5 does not pass on.
#pragma once

#include <lcms2.h>
#include <stddef.h>
#include <stdint.h>

// The data of the first chunk of this type, or NULL.
const uint8_t *png_chunk_find(const uint8_t *bytes, size_t size, const char *type, size_t *length);

// The colours that gAMA and cHRM state, or NULL if they state none or an sRGB chunk overrules them.
cmsHPROFILE png_chunk_colors(const uint8_t *bytes, size_t size);
