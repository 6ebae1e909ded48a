#include "render/blocks.h"

#include <stdlib.h>
#include <sys/param.h>

void blocks_destroy(Blocks *blocks) {
    for (int i = 0; i < BLOCK_HEIGHT; i++) target_destroy(&blocks->rows[i]);
    free(blocks->collected.pixels);
}

static void make_room(Blocks *blocks, Rect all) {
    const Target *upper = blocks->rows;
    if (upper->width >= all.width && upper->height >= all.height) return;
    int columns = MAX(upper->width, all.width), rows = MAX(upper->height, all.height);
    blocks_destroy(blocks);
    for (int i = 0; i < BLOCK_HEIGHT; i++)
        blocks->rows[i] =
            target_create_as(blocks->width == 4 ? GL_RGBA32UI : GL_RG32UI, columns, rows);
    gl.NamedFramebufferTexture(upper->framebuffer, GL_COLOR_ATTACHMENT1, upper[1].texture, 0);
    gl.NamedFramebufferDrawBuffers(upper->framebuffer, BLOCK_HEIGHT,
                                   (GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
    blocks->collected = picture_create(columns * blocks->width, rows * BLOCK_HEIGHT);
}

static Rect in_blocks(const Blocks *blocks, Rect rect) {
    return (Rect){rect.x / blocks->width, rect.y / BLOCK_HEIGHT, howmany(rect.width, blocks->width),
                  howmany(rect.height, BLOCK_HEIGHT)};
}

Rect blocks_bind(Blocks *blocks, const Target *picture, Rect rect) {
    Rect all = in_blocks(blocks, target_rect(picture));
    make_room(blocks, all);
    target_bind(&(Target){0, blocks->rows->framebuffer, all.width, all.height},
                in_blocks(blocks, rect));
    return all;
}

void blocks_collect(const Blocks *blocks, Rect rect) {
    Rect part = in_blocks(blocks, rect);
    gl.PixelStorei(GL_PACK_ROW_LENGTH, BLOCK_HEIGHT * blocks->rows->width);
    for (int i = 0; i < BLOCK_HEIGHT && !rect_is_empty(rect); i++) {
        gl.BindFramebuffer(GL_READ_FRAMEBUFFER, blocks->rows[i].framebuffer);
        gl.ReadPixels(part.x, part.y, part.width, part.height,
                      blocks->width == 4 ? GL_RGBA_INTEGER : GL_RG_INTEGER, GL_UNSIGNED_INT,
                      picture_at(&blocks->collected, rect.x, rect.y + i));
    }
}

void blocks_put(const Blocks *blocks, const Target *picture, Rect rect) {
    const Picture *from = &blocks->collected;
    if (!rect_is_empty(rect))
        target_write(picture, rect, picture_at(from, rect.x, rect.y), from->width);
}
