#include "render/sea.h"

#include "base/memory.h"
#include "math/portable.h"

#include <stdlib.h>

static const float FADE = 0.08f; // the share of the wake, along each edge, over which it ends

struct Sea {
    Surface *swell, *wake;
    GLuint layers;
    float *calm, *with_wake, *fades[2];
};

Sea *sea_create(const HeightField *field, int refinement, const Detail *detail) {
    Sea *sea = memory_alloc(1, sizeof *sea);
    size_t cells = (size_t)field->cells[0] * field->cells[1];
    sea->layers = texture_create_layers(GL_RGBA32F, refinement * field->cells[0],
                                        refinement * field->cells[1], 2);
    texture_repeat(sea->layers);
    sea->swell = surface_create_endless(field, refinement, detail, sea->layers, 0);
    sea->wake = surface_create_endless(field, refinement, detail, sea->layers, 1);
    sea->calm = memory_alloc(cells, sizeof(float));
    sea->with_wake = memory_alloc(cells, sizeof(float));
    for (int axis = 0; axis < 2; axis++) {
        int count = field->cells[axis];
        sea->fades[axis] = memory_alloc(count, sizeof(float));
        for (int i = 0; i < count; i++)
            sea->fades[axis][i] =
                glm_smoothstep(2, 3 + FADE * (float)count, fminf((float)i, (float)(count - 1 - i)));
    }
    return sea;
}

void sea_destroy(Sea *sea) {
    if (!sea) return;
    surface_destroy(sea->swell);
    surface_destroy(sea->wake);
    free(sea->calm);
    free(sea->with_wake);
    gl.DeleteTextures(1, &sea->layers);
    free(sea->fades[0]);
    free(sea->fades[1]);
    free(sea);
}

// The swell's cell that lies under the field's first, along one axis.
static int first_cell(const HeightField *field, int axis) {
    int count = field->cells[axis];
    return wrapped((int)lround((double)field->center[2 * axis] / field->size[axis] * count), count);
}

void sea_update(Sea *sea, const Snapshot *snapshot) {
    const HeightField *field = &snapshot->fields[0];
    const float *heights = snapshot_heights(snapshot, 0);
    const float *swell = field->repeats              ? heights
                         : snapshot->field_count > 1 ? snapshot_heights(snapshot, 1)
                                                     : sea->calm;
    surface_update(sea->swell, swell, snapshot->time);
    int columns = field->cells[0], rows = field->cells[1];
    int first_x = first_cell(field, 0), first_z = first_cell(field, 1);
    for (int z = 0, cell = 0; z < rows; z++) {
        int row = (z + first_z) % rows * columns;
        for (int x = 0; x < columns; x++, cell++) {
            int under = row + x + first_x - (x + first_x < columns ? 0 : columns);
            float share = field->repeats ? 0 : sea->fades[0][x] * sea->fades[1][z];
            sea->with_wake[under] = glm_lerp(swell[under], heights[cell], share);
        }
    }
    surface_update(sea->wake, sea->with_wake, snapshot->time);
    gl.GenerateTextureMipmap(sea->layers);
}

GLuint sea_texture(const Sea *sea) {
    return sea->layers;
}

const Surface *sea_swell(const Sea *sea) {
    return sea->swell;
}

const Surface *sea_wake(const Sea *sea) {
    return sea->wake;
}
