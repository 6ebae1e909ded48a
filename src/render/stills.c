#include "render/stills.h"

#include "base/memory.h"
#include "render/surface.h"

#include <stdlib.h>
#include <sys/param.h>

void stills_destroy(Stills *stills) {
    for (int i = 0; i < STILLS_KEPT; i++) {
        free(stills->items[i].picture.pixels);
        free(stills->items[i].levels);
    }
}

Still *stills_get(Stills *stills, const ViewBlock *view) {
    for (int i = 0; i < STILLS_KEPT; i++)
        if (projection_is_same(&stills->items[i].view, view)) return &stills->items[i];
    Still *still = &stills->items[stills->oldest];
    stills->oldest = (stills->oldest + 1) % STILLS_KEPT;
    Rect all = projection_rect(view);
    if (still->picture.width != all.width || still->picture.height != all.height) {
        free(still->picture.pixels);
        still->picture = picture_create(all.width, all.height);
    }
    int count = howmany(all.width, STILL_TILE) * howmany(all.height, STILL_TILE);
    still->levels = memory_resize(still->levels, count, sizeof *still->levels);
    for (int i = 0; i < count; i++) still->levels[i] = SURFACE_UNEVEN;
    still->view = *view;
    return still;
}
