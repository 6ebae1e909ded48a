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
    free(poster->pixels);
    *poster = picture_shrunk(picture, factor);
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
