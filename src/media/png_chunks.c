#include "media/png_chunks.h"

#include "base/memory.h"

#include <libavutil/intreadwrite.h>
#include <math.h>
#include <string.h>

const uint8_t *png_chunk_find(const uint8_t *bytes, size_t size, const char *type, size_t *length) {
    enum { SIGNATURE = 8, HEADER = 8, CHECKSUM = 4 };
    for (size_t at = SIGNATURE; at + HEADER <= size; at += HEADER + *length + CHECKSUM) {
        *length = AV_RB32(bytes + at);
        if (!memcmp(bytes + at + 4, type, 4) && at + HEADER + *length <= size)
            return bytes + at + HEADER;
    }
    return NULL;
}

// Leaves the numbers as they are unless the chunk has them all. Returns whether they changed by
// more than the tolerance.
static bool read_numbers(const uint8_t *bytes, size_t size, const char *type, double *numbers,
                         size_t count, double tolerance) {
    size_t length;
    const uint8_t *data = png_chunk_find(bytes, size, type, &length);
    bool differ = false;
    for (size_t i = 0; data && length == 4 * count && i < count; i++) {
        double number = AV_RB32(data + 4 * i) / 1e5;
        differ |= fabs(number - numbers[i]) > tolerance;
        numbers[i] = number;
    }
    return differ;
}

cmsHPROFILE png_chunk_colors(const uint8_t *bytes, size_t size) {
    // Editors write a gamma of 1 / 2.2 to mean sRGB.
    double gamma = 1 / 2.2, xy[8] = {0.3127, 0.329, 0.64, 0.33, 0.3, 0.6, 0.15, 0.06};
    bool has_gamma = read_numbers(bytes, size, "gAMA", &gamma, 1, 0.01) && gamma > 0;
    bool has_primaries = read_numbers(bytes, size, "cHRM", xy, 8, 0.001);
    if (!(has_gamma || has_primaries) || png_chunk_find(bytes, size, "sRGB", &(size_t){0}))
        return NULL;
    static const double srgb[] = {2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
    cmsToneCurve *curve = memory_require(has_gamma ? cmsBuildGamma(NULL, 1 / gamma)
                                                   : cmsBuildParametricToneCurve(NULL, 4, srgb));
    cmsCIExyYTRIPLE primaries = {{xy[2], xy[3], 1}, {xy[4], xy[5], 1}, {xy[6], xy[7], 1}};
    cmsHPROFILE profile = cmsCreateRGBProfile(&(cmsCIExyY){xy[0], xy[1], 1}, &primaries,
                                              (cmsToneCurve *[]){curve, curve, curve});
    cmsFreeToneCurve(curve);
    return profile;
}
