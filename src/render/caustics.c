#include "render/caustics.h"

#include "base/memory.h"
#include "render/caustics_rows.h"
#include "render/program.h"
#include "render/surface_rows.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

// In texels: the floor's longer side, the height of a wall, and the widest blur.
enum { FLOOR_SIDE = CAUSTICS_LONGEST_ROW, WALL_SIDE = 64, MAX_BLUR = 24 };

typedef struct {
    int radius;
    float weights[2 * MAX_BLUR + 1];
} Blur;

struct Caustics {
    int lamp_count;
    int cells[2], side[2]; // of the floor, and of one lamp's map
    ptrdiff_t stride;
    Blur blurs[MAX_LAMPS];
    GLuint program, maps;
    Target lattice; // a ray at each corner of the floor's cells
    Photon *photons;
    float *counts, *smoothed, *row; // `counts` has a margin of MAX_BLUR rows
};

static void count_cells(const LayoutBlock *layout, int cells[2]) {
    float longer = fmaxf(layout->pool_half.x, layout->pool_half.y);
    for (int i = 0; i < 2; i++)
        cells[i] = MAX((int)lroundf(FLOOR_SIDE * layout->pool_half.raw[i] / longer), 8);
}

char *caustics_defines(const LayoutBlock *layout) {
    int cells[2];
    count_cells(layout, cells);
    return memory_printf("#define FLOOR_TEXELS vec2(%d, %d)\n#define WALL_TEXELS %d.\n", cells[0],
                         cells[1], WALL_SIDE);
}

// Each point of the lamp draws the same picture a little to one side, so its disc blurs the whole.
// So does a rough surface. The least blur hides the lattice.
static Blur blur_for(const LampBlock *lamp, const Texture *texture, const LayoutBlock *layout) {
    float index = (float)texture->index,
          texel = 2 * fmaxf(layout->pool_half.x, layout->pool_half.y) / FLOOR_SIDE;
    float angle = hypotf(lamp->radius / glms_vec3_norm(lamp->position),
                         2 * (index - 1) * (float)texture->roughness);
    float reach = glm_clamp(angle / index * -layout->floor_y / texel, 1.25f, MAX_BLUR), total = 0;
    Blur blur = {.radius = (int)reach};
    for (int i = -blur.radius; i <= blur.radius; i++)
        total += blur.weights[blur.radius + i] = sqrtf(reach * reach - (float)(i * i));
    for (int i = 0; i <= 2 * blur.radius; i++) blur.weights[i] /= total;
    return blur;
}

Caustics *caustics_create(const Setup *setup, const Texture *texture, const char *defines,
                          Error *error) {
    const Lights *lights = &setup->pool_lights;
    GLuint program = setup_program(setup, lights, "relay", "photon", defines, error);
    if (!program) return NULL;

    Caustics *caustics = memory_alloc(1, sizeof *caustics);
    caustics->program = program;
    caustics->lamp_count = lights->lamp_count;
    for (int i = 0; i < lights->lamp_count; i++)
        caustics->blurs[i] = blur_for(&lights->block.lamps[i], texture, &setup->layout);
    int *cells = caustics->cells, *side = caustics->side;
    count_cells(&setup->layout, cells);
    for (int i = 0; i < 2; i++) side[i] = cells[i] + 2 * WALL_SIDE;
    caustics->stride = side[0] + WIDE_MAX_LANES;
    caustics->maps = texture_create(GL_R32F, side[0], side[1] * lights->lamp_count, false);
    caustics->lattice = target_create_as(GL_RGBA32F, cells[0] + 1, cells[1] + 1);
    caustics->photons =
        memory_alloc((cells[0] + 1) * (cells[1] + 1) + 2 * WIDE_MAX_LANES, sizeof(Photon));
    caustics->counts = memory_alloc(caustics->stride * (side[1] + 2 * MAX_BLUR), sizeof(float));
    caustics->smoothed = memory_alloc(side[0] * side[1] + WIDE_MAX_LANES, sizeof(float));
    caustics->row = memory_alloc(caustics->stride + 2 * MAX_BLUR, sizeof(float));
    return caustics;
}

void caustics_destroy(Caustics *caustics) {
    if (!caustics) return;
    gl.DeleteTextures(1, &caustics->maps);
    target_destroy(&caustics->lattice);
    free(caustics->photons);
    free(caustics->counts);
    free(caustics->smoothed);
    free(caustics->row);
    free(caustics);
}

static void trace(Caustics *caustics, int lamp, const Crowd *crowd) {
    Rect all = target_rect(&caustics->lattice);
    gl.UseProgram(caustics->program);
    gl.Uniform1i(PROGRAM_OWN_UNIFORM, lamp);
    for (CrowdTile tile = {.within = all, .side = CROWD_TILE}; crowd_next(crowd, &tile);) {
        target_bind(&caustics->lattice, tile.rect);
        program_draw_everywhere();
    }
    gl.PixelStorei(GL_PACK_ROW_LENGTH, 0);
    gl.ReadPixels(0, 0, all.width, all.height, GL_RGBA, GL_FLOAT, caustics->photons);
}

// Four photons for each cell of the lattice, between its corners' rays.
static void count(Caustics *caustics) {
    ptrdiff_t stride = caustics->stride, columns = caustics->lattice.width;
    float *counts =
        memset(caustics->counts + MAX_BLUR * stride, 0, caustics->side[1] * stride * sizeof(float));
    for (int z = 0; z < 2 * caustics->cells[1]; z++) {
        const Photon *near = caustics->photons + (z + 1) / 2 * columns,
                     *far = near + (z % 2 ? -columns : columns);
        WIDE_CALL(caustics_count_row)(near, far, caustics->cells[0], counts, (int)stride);
    }
}

static void smooth(Caustics *caustics, const Blur *blur) {
    int width = caustics->side[0], taps = 2 * blur->radius + 1;
    float *row = caustics->row + MAX_BLUR;
    for (int y = 0; y < caustics->side[1]; y++) {
        const float *first = caustics->counts + (MAX_BLUR + y - blur->radius) * caustics->stride;
        WIDE_CALL(surface_weighted_sum)(first, caustics->stride, blur->weights, taps, width, row);
        WIDE_CALL(surface_weighted_sum)
        (row - blur->radius, 1, blur->weights, taps, width, caustics->smoothed + y * width);
    }
}

void caustics_update(Caustics *caustics, const Bodies *bodies, const Surface *surface) {
    const int *side = caustics->side;
    for (int lamp = 0; lamp < caustics->lamp_count; lamp++) {
        Crowd crowd = bodies_crowd_under_lamp(bodies, lamp, surface_bounds(surface),
                                              surface_steepest(surface), caustics->cells);
        trace(caustics, lamp, &crowd);
        count(caustics);
        smooth(caustics, &caustics->blurs[lamp]);
        gl.TextureSubImage2D(caustics->maps, 0, 0, lamp * side[1], side[0], side[1], GL_RED,
                             GL_FLOAT, caustics->smoothed);
    }
}

void caustics_bind(const Caustics *caustics) {
    gl.BindTextureUnit(UNIT_CAUSTICS, caustics->maps);
}
