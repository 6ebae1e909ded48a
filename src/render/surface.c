#include "render/surface.h"

#include "base/memory.h"
#include "render/ripples.h"
#include "render/surface_rows.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { MAX_LEVELS = 10, BORDER = SURFACE_BORDER };

// As a share of the ray's own slope. At 1 a wave hides what is behind it.
static const float STEEP = 0.7f;

// Heights with a border, which is mirrored as reflecting walls imply unless they repeat.
typedef struct {
    bool repeats;
    int width, height;
    ptrdiff_t stride;
    float *memory, *first;
} Grid;

struct Surface {
    vec2s half;
    int level_count;
    Grid levels[MAX_LEVELS]; // each twice as fine as the one before
    int columns, bands;
    Extremes *tiles, all; // extremes, of squares of the finest level
    int32_t *tile_levels;
    float *texels, *rows[3];
    Ripples *ripples;
    int32_t *packed[2], *quads; // the slopes of even and odd rows, each after a spare
    int32_t *plane_words;
    GLuint texture, slopes, planes; // or else:
    GLuint layers;
    int layer;
};

static Grid grid_create(int width, int height, bool repeats) {
    Grid grid = {.repeats = repeats,
                 .width = width,
                 .height = height,
                 .stride = width + 2 * BORDER + WIDE_MAX_LANES};
    grid.memory = memory_alloc(grid.stride * (height + 2 * BORDER), sizeof(float));
    grid.first = grid.memory + BORDER * grid.stride + BORDER;
    return grid;
}

static float *grid_row(const Grid *grid, int row) {
    return grid->first + row * grid->stride;
}

// The sample that stands for one outside 0 to count.
static int inside(const Grid *grid, int index, int count) {
    if (grid->repeats) return (index + count) % count;
    return index < 0 ? -1 - index : 2 * count - 1 - index;
}

static void border_sides(const Grid *grid, float *row) {
    for (int i = 0, width = grid->width; i < BORDER; i++) {
        row[-1 - i] = row[inside(grid, -1 - i, width)];
        row[width + i] = row[inside(grid, width + i, width)];
    }
}

static void grid_border(const Grid *grid) {
    for (int z = 0; z < grid->height; z++) border_sides(grid, grid_row(grid, z));
    for (int i = 0; i < 2 * BORDER; i++) {
        int z = i < BORDER ? -1 - i : grid->height + i - BORDER;
        memcpy(grid_row(grid, z) - BORDER, grid_row(grid, inside(grid, z, grid->height)) - BORDER,
               (grid->width + 2 * BORDER) * sizeof(float));
    }
}

static const Grid *finest(const Surface *surface) {
    return &surface->levels[surface->level_count - 1];
}

static Surface *create(const HeightField *field, int refinement, const Detail *detail,
                       bool repeats) {
    Surface *surface = memory_alloc(1, sizeof *surface);
    surface->half = (vec2s){{field->size[0] / 2, field->size[1] / 2}};
    for (int scale = 1; scale <= refinement && surface->level_count < MAX_LEVELS; scale *= 2)
        surface->levels[surface->level_count++] =
            grid_create(field->cells[0] * scale, field->cells[1] * scale, repeats);
    const Grid *grid = finest(surface);
    surface->columns = howmany(grid->width, SURFACE_TILE);
    surface->bands = howmany(grid->height, SURFACE_TILE);
    surface->tiles = memory_alloc(surface->columns * surface->bands, sizeof(Extremes));
    surface->tile_levels = memory_alloc(surface->columns * surface->bands, sizeof(int32_t));
    surface->texels = memory_alloc(grid->width * SURFACE_TILE + WIDE_MAX_LANES, 4 * sizeof(float));
    surface->plane_words =
        memory_alloc(grid->width * SURFACE_TILE + WIDE_MAX_LANES, sizeof(int32_t));
    for (int i = 0; i < 3; i++) surface->rows[i] = memory_alloc(grid->stride, sizeof(float));
    for (int i = 0; i < 2; i++) surface->packed[i] = memory_alloc(grid->stride, sizeof(int32_t));
    if (detail) surface->ripples = ripples_create(detail, field->size, grid->width, grid->height);
    return surface;
}

Surface *surface_create(const HeightField *field, int refinement, const Detail *detail) {
    Surface *surface = create(field, refinement, detail, false);
    const Grid *grid = finest(surface);
    surface->texture = texture_create(GL_RGBA32F, grid->width, grid->height, false);
    surface->slopes = texture_create(GL_RGBA32F, grid->width, grid->height, false);
    surface->planes = texture_create(GL_R32F, grid->width, grid->height, false);
    surface->quads = memory_alloc(grid->width * SURFACE_TILE, 4 * sizeof(int32_t));
    return surface;
}

Surface *surface_create_endless(const HeightField *field, int refinement, const Detail *detail,
                                GLuint layers, int layer) {
    Surface *surface = create(field, refinement, detail, true);
    surface->layers = layers;
    surface->layer = layer;
    return surface;
}

void surface_destroy(Surface *surface) {
    if (!surface) return;
    for (int i = 0; i < surface->level_count; i++) free(surface->levels[i].memory);
    for (int i = 0; i < 3; i++) free(surface->rows[i]);
    free(surface->tiles);
    free(surface->tile_levels);
    free(surface->texels);
    for (int i = 0; i < 2; i++) free(surface->packed[i]);
    free(surface->quads);
    free(surface->plane_words);
    gl.DeleteTextures(1, &surface->planes);
    gl.DeleteTextures(1, &surface->slopes);
    ripples_destroy(surface->ripples);
    gl.DeleteTextures(1, &surface->texture);
    free(surface);
}

// The cubic through samples `step` apart, a quarter of a step from each sample towards the next.
static void quarter_step(const float *from, ptrdiff_t step, int count, float *to) {
    static const float cubic[] = {-7 / 128.f, 105 / 128.f, 35 / 128.f, -5 / 128.f};
    WIDE_CALL(surface_weighted_sum)(from - step, step, cubic, COUNT_OF(cubic), count, to);
}

// Finer cell centres lie a quarter of a cell either side of the coarse ones.
static void refine(const Surface *surface, const Grid *coarse, const Grid *fine) {
    float *row = surface->rows[0] + BORDER, *before = surface->rows[1], *after = surface->rows[2];
    for (int z = 0; z < fine->height; z++) {
        quarter_step(grid_row(coarse, z / 2), z % 2 ? coarse->stride : -coarse->stride,
                     coarse->width, row);
        border_sides(coarse, row);
        quarter_step(row, -1, coarse->width, before);
        quarter_step(row, 1, coarse->width, after);
        float *to = grid_row(fine, z);
        for (int x = 0; x < coarse->width; x++) {
            to[2 * x] = before[x];
            to[2 * x + 1] = after[x];
        }
    }
}

static Extremes tile_union(Extremes a, Extremes b) {
    return (Extremes){MIN(a.lowest, b.lowest), MAX(a.highest, b.highest),
                      MAX(a.slope_squared, b.slope_squared)};
}

static void join_rows(const int32_t *before, const int32_t *own, int count, int32_t *quads) {
    for (int x = 0; x < count; x++, quads += 4) {
        memcpy(quads, before + x, 2 * sizeof *quads);
        memcpy(quads + 2, own + x, 2 * sizeof *quads);
    }
}

// Of a square in the band just written.
static int32_t level_of(const Surface *surface, int column, int rows, Extremes tile) {
    if (sqrtf(tile.slope_squared) * SLOPE_UNITS > 0.4f) return SURFACE_UNEVEN;
    int width = finest(surface)->width, left = column * SURFACE_TILE;
    int32_t level = surface->plane_words[left], differences = 0;
    for (int z = 0; z < rows; z++)
        for (int x = left; x < MIN(left + SURFACE_TILE, width); x++)
            differences |= surface->plane_words[z * width + x] ^ level;
    return differences ? SURFACE_UNEVEN : level;
}

static void update_band(Surface *surface, int band) {
    const Grid *grid = finest(surface);
    const float spacing[2] = {2 * surface->half.x / (float)grid->width,
                              2 * surface->half.y / (float)grid->height};
    ColumnExtremes extremes = {surface->rows[0], surface->rows[1], surface->rows[2]};
    for (int i = 0; i < 3; i++) memset(surface->rows[i], 0, grid->stride * sizeof(float));

    int top = band * SURFACE_TILE, rows = MIN(SURFACE_TILE, grid->height - top);
    for (int z = 0; z < rows; z++) {
        int32_t *packed = surface->packed[z % 2];
        WIDE_CALL(surface_texel_row)
        (grid_row(grid, top + z), grid->stride, grid->width, spacing,
         surface->texels + 4 * z * grid->width, packed + 1, surface->plane_words + z * grid->width,
         &extremes);
        if (surface->quads)
            join_rows(surface->packed[1 - z % 2], packed, grid->width,
                      surface->quads + 4 * z * grid->width);
    }
    if (grid->repeats) {
        gl.TextureSubImage3D(surface->layers, 0, 0, top, surface->layer, grid->width, rows, 1,
                             GL_RGBA, GL_FLOAT, surface->texels);
    } else {
        gl.TextureSubImage2D(surface->slopes, 0, 0, top, grid->width, rows, GL_RGBA, GL_FLOAT,
                             surface->quads);
        gl.TextureSubImage2D(surface->texture, 0, 0, top, grid->width, rows, GL_RGBA, GL_FLOAT,
                             surface->texels);
        gl.TextureSubImage2D(surface->planes, 0, 0, top, grid->width, rows, GL_RED, GL_FLOAT,
                             surface->plane_words);
    }

    for (int column = 0; column < surface->columns; column++) {
        Extremes tile = {0};
        for (int x = column * SURFACE_TILE; x < MIN((column + 1) * SURFACE_TILE, grid->width); x++)
            tile = tile_union(tile, (Extremes){extremes.lowest[x], extremes.highest[x],
                                               extremes.slope_squared[x]});
        surface->tiles[band * surface->columns + column] = tile;
        surface->tile_levels[band * surface->columns + column] =
            level_of(surface, column, rows, tile);
        surface->all = tile_union(surface->all, tile);
    }
}

void surface_update(Surface *surface, const float *heights, double time) {
    const Grid *given = &surface->levels[0];
    for (int z = 0; z < given->height; z++)
        memcpy(grid_row(given, z), heights + z * given->width, given->width * sizeof(float));
    grid_border(given);
    for (int level = 1; level < surface->level_count; level++) {
        refine(surface, &surface->levels[level - 1], &surface->levels[level]);
        grid_border(&surface->levels[level]);
    }
    if (surface->ripples) {
        const Grid *grid = finest(surface);
        for (int z = 0; z < grid->height; z++)
            ripples_add_to_row(surface->ripples, time, z, grid_row(grid, z));
        grid_border(grid);
    }
    surface->all = (Extremes){0};
    for (int band = 0; band < surface->bands; band++) update_band(surface, band);
}

GLuint surface_texture(const Surface *surface) {
    return surface->texture;
}

GLuint surface_slopes(const Surface *surface) {
    return surface->slopes;
}

GLuint surface_planes(const Surface *surface) {
    return surface->planes;
}

float surface_steepest(const Surface *surface) {
    return sqrtf(surface->all.slope_squared);
}

static int tile_at(float place, float half, int texels) {
    return (int)glm_clamp((place + half) / (2 * half) * (float)texels, 0, (float)texels - 1) /
           SURFACE_TILE;
}

static Rect tiles_under(const Surface *surface, Box box) {
    const Grid *grid = finest(surface);
    vec2s half = surface->half;
    int left = tile_at(box.min.x, half.x, grid->width),
        top = tile_at(box.min.z, half.y, grid->height);
    return (Rect){left, top, tile_at(box.max.x, half.x, grid->width) + 1 - left,
                  tile_at(box.max.z, half.y, grid->height) + 1 - top};
}

Extremes surface_extremes(const Surface *surface, Box box) {
    Rect under = tiles_under(surface, box);
    Extremes all = {0};
    for (int band = under.y; band < under.y + under.height; band++)
        for (int column = under.x; column < under.x + under.width; column++)
            all = tile_union(all, surface->tiles[band * surface->columns + column]);
    return all;
}

int32_t surface_level(const Surface *surface, Box box) {
    const Grid *grid = finest(surface);
    float texel =
        2 * MAX(surface->half.x / (float)grid->width, surface->half.y / (float)grid->height);
    Rect under = tiles_under(surface, box_grown(box, texel));
    int32_t level = surface->tile_levels[under.y * surface->columns + under.x];
    for (int band = under.y; band < under.y + under.height; band++)
        for (int column = under.x; column < under.x + under.width; column++)
            if (surface->tile_levels[band * surface->columns + column] != level)
                return SURFACE_UNEVEN;
    return level;
}

// With half a texel more all round, which interpolation reaches.
static Box tile_bounds(const Surface *surface, int tile) {
    const Grid *grid = finest(surface);
    int column = tile % surface->columns, row = tile / surface->columns;
    vec2s texel = {
        {2 * surface->half.x / (float)grid->width, 2 * surface->half.y / (float)grid->height}};
    float x = ((float)(column * SURFACE_TILE) - 0.5f) * texel.x - surface->half.x;
    float z = ((float)(row * SURFACE_TILE) - 0.5f) * texel.y - surface->half.y;
    Extremes span = surface->tiles[tile];
    return (Box){
        {{x, span.lowest, z}},
        {{x + (SURFACE_TILE + 1) * texel.x, span.highest, z + (SURFACE_TILE + 1) * texel.y}}};
}

Box surface_bounds(const Surface *surface) {
    vec2s half = surface->half;
    return (Box){{{-half.x, surface->all.lowest, -half.y}},
                 {{half.x, surface->all.highest, half.y}}};
}

bool surface_is_rough_for(vec3s ray, float slope_squared) {
    return slope_squared * (ray.x * ray.x + ray.z * ray.z) > STEEP * STEEP * ray.y * ray.y;
}

bool surface_next_rough(const Surface *surface, vec3s eye, vec2s center, float least_height,
                        int *tile, Box *box) {
    while (*tile < surface->columns * surface->bands) {
        const Extremes *span = &surface->tiles[(*tile)++];
        if (span->highest - span->lowest <= least_height) continue;
        *box = tile_bounds(surface, *tile - 1);
        for (int axis = 0; axis < 2 && surface->levels->repeats; axis++) {
            float period = 2 * surface->half.raw[axis],
                  middle = (box->min.raw[2 * axis] + box->max.raw[2 * axis]) / 2;
            float shift = period * roundf((center.raw[axis] - middle) / period);
            box->min.raw[2 * axis] += shift;
            box->max.raw[2 * axis] += shift;
        }
        vec3s ray = glms_vec3_sub(glms_vec3_center(box->min, box->max), eye);
        if (surface_is_rough_for(ray, span->slope_squared)) return true;
    }
    return false;
}

Span surface_near_walls(const Surface *surface, float distance) {
    Span span = {0};
    for (int tile = 0; tile < surface->columns * surface->bands; tile++) {
        Box box = tile_bounds(surface, tile);
        if (MAX(-box.min.x, box.max.x) > surface->half.x - distance ||
            MAX(-box.min.z, box.max.z) > surface->half.y - distance)
            span = (Span){MIN(span.lowest, box.min.y), MAX(span.highest, box.max.y)};
    }
    return span;
}
