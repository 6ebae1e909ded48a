#include "render/sorting.h"

#include "base/memory.h"

#include <string.h>
#include <sys/param.h>

Sorting sorting_create(Rect bounds, int side, int passes) {
    if (rect_is_empty(bounds)) bounds = (Rect){0};
    Sorting tiles = {bounds, side, howmany(bounds.width, side), howmany(bounds.height, side), NULL};
    tiles.passes = memset(memory_alloc(sorting_count(&tiles), 1), passes, sorting_count(&tiles));
    return tiles;
}

Rect sorting_rect(const Sorting *tiles, int tile) {
    int side = tiles->side;
    Rect square = {tile % tiles->columns * side, tile / tiles->columns * side, side, side};
    return rect_intersection(rect_moved(square, tiles->bounds.x, tiles->bounds.y), tiles->bounds);
}

int sorting_needing(const Sorting *tiles, int pass) {
    int count = 0;
    for (int i = 0; i < sorting_count(tiles); i++) count += tiles->passes[i] >> pass & 1;
    return count;
}

void sorting_replace(const Sorting *tiles, Rect rect, int replaced, int pass) {
    rect = rect_moved(rect_intersection(rect, tiles->bounds), -tiles->bounds.x, -tiles->bounds.y);
    if (rect_is_empty(rect)) return;
    for (int row = rect.y / tiles->side; row * tiles->side < rect.y + rect.height; row++)
        for (int column = rect.x / tiles->side; column * tiles->side < rect.x + rect.width;
             column++) {
            uint8_t *passes = &tiles->passes[row * tiles->columns + column];
            if (*passes & replaced) *passes = (uint8_t)((*passes & ~replaced) | 1 << pass);
        }
}

bool sorting_next_run(const Sorting *tiles, int pass, int *tile, Rect *run) {
    int count = sorting_count(tiles), first = *tile;
    while (first < count && !(tiles->passes[first] >> pass & 1)) first++;
    if (first == count) return false;
    int end = first + 1;
    while (end % tiles->columns && tiles->passes[end] >> pass & 1) end++;
    *run = rect_union(sorting_rect(tiles, first), sorting_rect(tiles, end - 1));
    *tile = end;
    return true;
}
