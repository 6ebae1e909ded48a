#include "study/poster.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

enum { LONGEST_SIDE = 640 };

static const double AFTER_IMPACT = 0.25; // seconds

// By a whole factor, which takes a tenth of the time that canvas_paste does.
void poster_take(Picture *poster, const Picture *picture) {
    int factor = howmany(MAX(picture->width, picture->height), LONGEST_SIDE);
    factor = MIN(factor, MIN(picture->width, picture->height));
    int width = picture->width / factor, height = picture->height / factor, area = factor * factor;
    Picture small = picture_create(width, height);
    uint8_t *to = small.pixels;
    free(poster->pixels);
    *poster = small;
    // Multiplying by this divides exactly, as no sum reaches 2^18 nor the area 2^10.
    uint64_t reciprocal = howmany(1ull << 32, area);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++, to += 4) {
            uint32_t red = area / 2, green = red, blue = red;
            for (int row = 0; row < factor; row++) {
                const uint8_t *from = picture_at(picture, x * factor, y * factor + row);
                for (int i = 0; i < factor; i++, from += 4)
                    red += from[0], green += from[1], blue += from[2];
            }
            to[0] = (uint8_t)(red * reciprocal >> 32);
            to[1] = (uint8_t)(green * reciprocal >> 32);
            to[2] = (uint8_t)(blue * reciprocal >> 32);
        }
}

int poster_frame(const Clip *clip, int impact) {
    const View *view = clip->views;
    if (impact < 0) return view->first_frame + view->frames / 2;
    return MIN(impact + (int)lround(AFTER_IMPACT * clip->shape.fps),
               view->first_frame + view->frames - 1);
}

char *poster_path(const char *folder, const char *clip_name) {
    return memory_printf("%s/" POSTER_FOLDER "/%s.png", folder, clip_name);
}
