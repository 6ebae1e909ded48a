#include "scene/start.h"

#include "base/memory.h"
#include "media/mesh_file.h"
#include "media/npy.h"
#include "scene/figures.h"
#include "scene/recording.h"
#include "sim/basin.h"
#include "sim/recordings.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_BED_SAMPLES = 8192, MAX_BED_HEIGHT = 2000 };

// Without a grid, any two-dimensional array will do.
static bool check_layout(const NpyReader *array, const int grid[2], Error *error) {
    const NpyLayout *layout = &array->layout;
    if (layout->type == NPY_BOOL)
        return error_set(error, "%s has dtype bool, not float32 or float64", array->path);
    if (!grid) {
        bool fits = layout->rank == 2;
        for (int axis = 0; fits && axis < 2; axis++)
            fits = layout->shape[axis] >= 1 && layout->shape[axis] <= MAX_BED_SAMPLES;
        return fits ||
               error_set(error,
                         "%s has shape %s, but a bed is [z, x], with 1 to %d heights each way",
                         array->path, npy_shape_text(layout).text, MAX_BED_SAMPLES);
    }
    size_t x = grid[0], z = grid[1];
    if (layout->rank == 2 && layout->shape[0] == z && layout->shape[1] == x) return true;
    bool swapped = layout->rank == 2 && layout->shape[0] == x && layout->shape[1] == z;
    return error_set(error, "%s has shape %s, but dynamics.grid [%zu, %zu] needs (%zu, %zu): %s",
                     array->path, npy_shape_text(layout).text, x, z, z, x,
                     swapped ? "the array is [z, x], so save its transpose"
                             : "one height for each cell, as [z, x]");
}

static bool read_heights(const NpyReader *array, float *height, Error *error) {
    size_t rows = array->layout.shape[0], columns = array->layout.shape[1];
    if (!array->fortran_order) return npy_read(array, 0, rows * columns, height, error);
    float *column = memory_alloc(rows, sizeof *column);
    bool ok = true;
    for (size_t x = 0; ok && x < columns; x++) {
        ok = npy_read(array, x * rows, rows, column, error);
        for (size_t z = 0; z < rows; z++) height[z * columns + x] = column[z];
    }
    free(column);
    return ok;
}

static bool check_finite(const NpyReader *array, const float *height, Error *error) {
    size_t count = npy_count(&array->layout, 0), columns = array->layout.shape[1];
    for (size_t i = 0; i < count; i++)
        if (!isfinite(height[i]))
            return error_set(error, "%s has %s at [%zu, %zu]; every height must be finite",
                             array->path, isnan(height[i]) ? "NaN" : "an infinite value",
                             i / columns, i % columns);
    return true;
}

// Returns [z][x], and its columns and rows in `cells`; or NULL.
static float *load_heights(const char *path, const int grid[2], int cells[2], Error *error) {
    NpyReader *array = npy_open(path, error);
    float *heights = NULL;
    if (array && check_layout(array, grid, error)) {
        for (int axis = 0; axis < 2; axis++) cells[axis] = (int)array->layout.shape[1 - axis];
        heights = memory_alloc(npy_count(&array->layout, 0), sizeof *heights);
        if (!read_heights(array, heights, error) || !check_finite(array, heights, error)) {
            free(heights);
            heights = NULL;
        }
    }
    npy_close(array);
    return heights;
}

static float *stretch_over_grid(const WorldSettings *world, const float *samples,
                                const int cells[2]) {
    Basin grid = basin_of(world), file = grid;
    for (int axis = 0; axis < 2; axis++) {
        file.cells[axis] = cells[axis];
        file.cell[axis] = world->pool.size[axis] / cells[axis];
    }
    float *heights = memory_alloc((size_t)grid.cells[0] * grid.cells[1], sizeof *heights);
    for (int z = 0, i = 0; z < grid.cells[1]; z++)
        for (int x = 0; x < grid.cells[0]; x++) {
            double at[2] = {basin_place(&grid, 0, x), basin_place(&grid, 1, z)};
            heights[i++] = (float)basin_sample(&file, samples, cells[0], at).height;
        }
    return heights;
}

static float *load_bed(const WorldSettings *world, Error *error) {
    int cells[2];
    float *samples = load_heights(world->bed.file, NULL, cells, error);
    if (!samples) return NULL;
    int i = 0, count = cells[0] * cells[1];
    while (i < count && samples[i] >= 0 && samples[i] <= MAX_BED_HEIGHT) i++;
    float *bed = i == count ? stretch_over_grid(world, samples, cells) : NULL;
    if (!bed)
        error_describe(
            error, "",
            "%s has %g at [%d, %d]; a bed's heights count up from the floor, from 0 to %d m",
            world->bed.file, samples[i], i / cells[0], i % cells[0], MAX_BED_HEIGHT);
    free(samples);
    return bed;
}

// A file that several objects share is read once.
static bool load_meshes(const WorldSettings *world, Shell **meshes, Error *error) {
    const BodySettings *bodies = world->bodies;
    for (int i = 0; i < world->body_count; i++) {
        if (bodies[i].shape != SHAPE_MESH) continue;
        int twin = 0;
        while (twin < i && !(meshes[twin] && bodies[twin].figure == bodies[i].figure &&
                             !strcmp(bodies[twin].mesh, bodies[i].mesh)))
            twin++;
        const Shell *known = meshes[twin];
        meshes[i] = known ? shell_create(known->vertices, known->vertex_count, shell_faces(known),
                                         known->face_count)
                    : bodies[i].figure ? figure_build(bodies[i].figure)
                                       : mesh_file_load(bodies[i].mesh, error);
        if (!meshes[i]) return body_refuse(&bodies[i], "mesh", error);
    }
    for (int i = 0; i < world->body_count; i++)
        if (meshes[i]) shell_fit(meshes[i], bodies[i].length);
    return true;
}

static bool load_recordings(const WorldSettings *world, Recording **recordings, Error *error) {
    for (int i = 0; i < MAX_PATHS; i++) {
        const char *file = recording_file(world, i), *key = "path.recording";
        if (*file && !(recordings[i] = recording_read(file, error)))
            return i < MAX_BODIES
                       ? body_refuse(&world->bodies[i], key, error)
                       : container_refuse(&world->containers[i - MAX_BODIES], key, error);
    }
    return true;
}

bool scene_read_inputs(const Scene *scene, WorldInputs *inputs, Error *error) {
    const WorldSettings *world = &scene->world;
    *inputs = (WorldInputs){0};
    if (*world->initial.height) {
        inputs->height =
            load_heights(world->initial.height, world->dynamics.grid, (int[2]){0}, error);
        if (!inputs->height) return error_at_key(error, "initial.height", "%s", error->message);
    }
    if (*world->bed.file) {
        inputs->bed = load_bed(world, error);
        if (!inputs->bed) return error_at_key(error, "pool.bed.file", "%s", error->message);
    }
    return load_meshes(world, inputs->meshes, error) &&
           load_recordings(world, inputs->recordings, error);
}

void scene_free_inputs(WorldInputs *inputs) {
    free(inputs->height);
    free(inputs->bed);
    for (int i = 0; i < MAX_BODIES; i++) free(inputs->meshes[i]);
    for (int i = 0; i < MAX_PATHS; i++) free(inputs->recordings[i]);
}

static World *start_with(World *(*create)(const WorldSettings *, const WorldInputs *, Error *),
                         const Scene *scene, Error *error) {
    WorldInputs inputs;
    World *world =
        scene_read_inputs(scene, &inputs, error) ? create(&scene->world, &inputs, error) : NULL;
    scene_free_inputs(&inputs);
    return world;
}

World *scene_start_world(const Scene *scene, Error *error) {
    return start_with(world_create, scene, error);
}

World *scene_start_rehearsal(const Scene *scene, Error *error) {
    return start_with(world_create_for_events, scene, error);
}
