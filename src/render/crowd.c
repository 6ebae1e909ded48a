#include "render/crowd.h"

BodiesBlock crowd_empty_block(void) {
    BodiesBlock block = {0};
    for (int i = 0; i < MAX_BODIES; i++)
        block.spheres[i] = (SphereBlock){.center = {{1e4f, -1e4f, 0}}, .radius = 1e-6f};
    return block;
}

static uint64_t bodies_at(const Crowd *crowd, Rect rect) {
    uint64_t bodies = 0;
    for (int i = 0; i < crowd->count; i++)
        bodies |= (uint64_t)!rect_is_empty(rect_intersection(rect, crowd->rects[i])) << i;
    return bodies;
}

static void bind_some(const Crowd *crowd, uint64_t bodies) {
    const BodiesBlock *all = crowd->block;
    BodiesBlock some = crowd_empty_block();
    for (int i = 0; i < all->count; i++, bodies >>= 1)
        if (bodies & 1) some.spheres[some.count++] = all->spheres[i];
    for (uint64_t rest = all->solids; rest; rest &= rest - 1, bodies >>= 1)
        if (bodies & 1) some.solids |= rest & -rest;
    gl.NamedBufferData(crowd->spare_buffer, sizeof some, &some, GL_DYNAMIC_DRAW);
    gl.BindBufferBase(GL_UNIFORM_BUFFER, BLOCK_BODIES, crowd->spare_buffer);
}

static Rect square_at(const CrowdTile *tile, int x, int y) {
    return rect_intersection((Rect){x, y, tile->side, tile->side}, tile->within);
}

static Rect square_beside(const CrowdTile *tile) {
    return square_at(tile, tile->rect.x + tile->rect.width, tile->rect.y);
}

bool crowd_next(const Crowd *crowd, CrowdTile *tile) {
    bool is_first = rect_is_empty(tile->rect);
    if (!crowd->is_large) {
        tile->rect = tile->within;
        tile->bodies = UINT64_MAX;
        return is_first && !rect_is_empty(tile->rect);
    }
    Rect next = is_first ? square_at(tile, tile->within.x, tile->within.y) : square_beside(tile);
    if (rect_is_empty(next) && !is_first)
        next = square_at(tile, tile->within.x, tile->rect.y + tile->side);
    if (rect_is_empty(next)) {
        gl.BindBufferBase(GL_UNIFORM_BUFFER, BLOCK_BODIES, crowd->buffer);
        return false;
    }
    tile->rect = next;
    tile->bodies = bodies_at(crowd, next);
    while (!rect_is_empty(next = square_beside(tile)) && bodies_at(crowd, next) == tile->bodies)
        tile->rect.width += next.width;
    bind_some(crowd, tile->bodies);
    return true;
}
