#include "render/stills.h"

#include <stdlib.h>

void stills_destroy(Stills *stills) {
    for (int i = 0; i < STILLS_KEPT; i++) free(stills->pictures[i].pixels);
}

void stills_keep(Stills *stills, const ViewBlock *view, const Picture *picture, Rect part) {
    Picture *copy = &stills->pictures[stills->oldest];
    if (copy->width != picture->width || copy->height != picture->height) {
        free(copy->pixels);
        *copy = picture_create(picture->width, picture->height);
    }
    picture_copy(copy, part.x, part.y, picture, part);
    stills->views[stills->oldest] = *view;
    stills->oldest = (stills->oldest + 1) % STILLS_KEPT;
}

const Picture *stills_find(const Stills *stills, const ViewBlock *view) {
    for (int i = 0; i < STILLS_KEPT; i++)
        if (projection_is_same(&stills->views[i], view)) return &stills->pictures[i];
    return NULL;
}
