#include "media/orientation.h"

#include "media/png_chunks.h"

#include <libavutil/intreadwrite.h>
#include <stdlib.h>

// FFmpeg gives a matrix that takes (p, q) to (a p + c q, b p + d q).
Orientation orientation_of_frame(const AVFrame *frame) {
    const AVFrameSideData *side = av_frame_get_side_data(frame, AV_FRAME_DATA_DISPLAYMATRIX);
    if (!side) return (Orientation){0};
    const int32_t *matrix = (const int32_t *)side->data;
    int32_t a = matrix[0], b = matrix[1], c = matrix[3], d = matrix[4];
    return (Orientation){abs(b) > abs(a), {a + c < 0, b + d < 0}};
}

static unsigned read_short(const uint8_t *exif, size_t at) {
    return exif[0] == 'M' ? AV_RB16(exif + at) : AV_RL16(exif + at);
}

// From 1, which is upright, to 8.
static unsigned find_tag(const uint8_t *exif, size_t size) {
    enum { HEADER = 8, ENTRY = 12, VALUE = 8, ORIENTATION = 274 };
    if (size < HEADER) return 1;
    size_t at = exif[0] == 'M' ? AV_RB32(exif + 4) : AV_RL32(exif + 4);
    unsigned entries = at + 2 <= size ? read_short(exif, at) : 0;
    for (at += 2; entries > 0 && at + ENTRY <= size; entries--, at += ENTRY)
        if (read_short(exif, at) == ORIENTATION) return read_short(exif, at + VALUE);
    return 1;
}

Orientation orientation_of_png(const uint8_t *bytes, size_t size) {
    size_t length;
    const uint8_t *exif = png_chunk_find(bytes, size, "eXIf", &length);
    unsigned tag = exif ? find_tag(exif, length) : 1;
    if (tag < 1 || tag > 8) return (Orientation){0};
    return (Orientation){tag > 4, {tag % 4 >= 2, tag == 3 || tag == 4 || tag > 6}};
}
