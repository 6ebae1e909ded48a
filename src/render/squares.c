#include "render/squares.h"

#include "render/program.h"

#include <string.h>
#include <sys/param.h>

enum { COLUMNS = 128, ROWS = 64 }; // of squares in one run, as in shaders/free.glsl
enum { TEXEL = 4 * sizeof(float), LIQUID_CODE = 0xffffff };

void squares_destroy(Squares *squares) {
    free(squares->pixels.items);
    gl.DeleteTextures(1, &squares->records);
    target_destroy(&squares->shaded);
    free(squares->codes);
    free(squares->last_row);
}

void squares_take(Squares *squares, const Peel *peel, const Target *target) {
    Rect rect = peel->bounds;
    squares->rect =
        rect_intersection((Rect){rect.x - 2, rect.y - 2, rect.width + 4, rect.height + 4},
                          (Rect){0, 0, roundup(peel->width, 2), roundup(peel->height, 2)});
    GROW_TO(squares->pixels, squares->rect.width * squares->rect.height);
    target_read(target, rect_intersection(squares->rect, target_rect(target)),
                squares->pixels.items, squares->rect.width);
}

void squares_give(const Squares *squares, const Target *target) {
    target_write(target, rect_intersection(squares->rect, target_rect(target)),
                 squares->pixels.items, squares->rect.width);
}

static void create_pictures(Squares *squares) {
    squares->records =
        texture_create(GL_RGBA32F, COLUMNS * sizeof(LooseSquare) / TEXEL, ROWS, false);
    texture_unfilter(squares->records);
    squares->shaded = target_create_as(GL_RGBA32UI, COLUMNS, ROWS);
    squares->codes = memory_alloc(COLUMNS * ROWS, SQUARE_PIXELS * sizeof(uint32_t));
    squares->last_row = memory_alloc(COLUMNS, sizeof(LooseSquare));
}

static void run_shader(const Squares *squares, const char *records, size_t size, int count) {
    int width = (int)(COLUMNS * size / TEXEL), whole = count / COLUMNS,
        rows = howmany(count, COLUMNS);
    gl.TextureSubImage2D(squares->records, 0, 0, 0, width, whole, GL_RGBA, GL_FLOAT, records);
    if (rows > whole) {
        memset(squares->last_row, 0, COLUMNS * size);
        memcpy(squares->last_row, records + whole * COLUMNS * size, count % COLUMNS * size);
        gl.TextureSubImage2D(squares->records, 0, 0, whole, width, 1, GL_RGBA, GL_FLOAT,
                             squares->last_row);
    }
    target_bind(&squares->shaded, (Rect){0, 0, COLUMNS, rows});
    // One triangle, as the squares along a diagonal would be shaded twice.
    program_draw_quad((const float[16]){-1, -1, 0, 1, 3, -1, 0, 1, -1, 3, 0, 1, -1, 3, 0, 1});
    gl.PixelStorei(GL_PACK_ROW_LENGTH, 0);
    gl.ReadPixels(0, 0, COLUMNS, rows, GL_RGBA_INTEGER, GL_UNSIGNED_INT, squares->codes);
}

// A code's alpha is the share of its pixel that the liquid leaves.
static void lay_over(const Squares *squares, const Square *square, const uint32_t *codes) {
    uint32_t *upper = squares_pixel(squares, (int)square->x, (int)square->y),
             *lower = upper + squares->rect.width;
    if ((codes[0] | codes[1] | codes[2] | codes[3]) <= LIQUID_CODE) {
        memcpy(upper, codes, 2 * sizeof *codes);
        memcpy(lower, codes + 2, 2 * sizeof *codes);
        return;
    }
    for (int i = 0; i < SQUARE_PIXELS; i++) {
        uint32_t *pixel = (i < 2 ? upper : lower) + i % 2, left = codes[i] >> 24;
        if (left == 0)
            *pixel = codes[i];
        else if (left < 255)
            *pixel = pixels_mixed(codes[i] & LIQUID_CODE, *pixel, (float)left / 255);
    }
}

void squares_shade(Squares *squares, const Peel *peel, PeelLayer layer, GLuint program) {
    if (!squares->records) create_pictures(squares);
    bool is_deep = layer == LAYER_DEEP;
    int loose = layer == LAYER_NEAR, total = is_deep ? peel->deep.count : peel->loose[loose].count;
    const char *all =
        is_deep ? (const char *)peel->deep.items : (const char *)peel->loose[loose].items;
    size_t size = is_deep ? sizeof(Square) : sizeof(LooseSquare);
    gl.UseProgram(program);
    gl.BindTextureUnit(UNIT_SQUARES, squares->records);
    for (int first = 0; first < total; first += COLUMNS * ROWS) {
        int count = MIN(total - first, COLUMNS * ROWS);
        const char *records = all + first * size;
        run_shader(squares, records, size, count);
        for (int i = 0; i < count; i++)
            lay_over(squares, (const Square *)(records + i * size),
                     squares->codes + SQUARE_PIXELS * i);
    }
}
