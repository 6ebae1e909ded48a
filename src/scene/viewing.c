#include "scene/viewing.h"

#include "base/memory.h"
#include "scene/recording.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

enum { MAX_BACKDROP_PIXELS = 150000000 };
static const double MOMENT = 1e-3; // files round their times

static bool blame(const char *key, Error *error) {
    return error_at_key(error, key, "%s", error->message);
}

bool viewing_read_path(const Scene *scene, const Camera *camera, HeadPath *path, Error *error) {
    *path =
        (HeadPath){.camera = camera, .duration = (scene_frames(scene) - 1.0) / scene->world.fps};
    if (!*camera->head.recording) return true;
    if (!(path->recording = recording_read(camera->head.recording, error))) return false;
    double length = path->recording->samples[path->recording->count - 1].time;
    return length + MOMENT >= path->duration ||
           error_set(error, "%s lasts %g s, but the last frame is at %g s; shorten duration",
                     path->camera->head.recording, length, path->duration);
}

// A photograph three times as wide as it is high still gets a pixel for each of the eye's.
static int backdrop_detail(const Camera *camera) {
    EyeWindow window = display_window(camera, EYE_LEFT);
    int halves = camera->backdrop.eyes == BACKDROP_SAME ? 1 : 2;
    return MIN(3 * halves * MAX(window.size[0], window.size[1]), FOOTAGE_MAX_SIDE);
}

static bool open_backdrop(Viewing *viewing, Error *error) {
    const Camera *camera = &viewing->camera;
    const char *file = camera->backdrop.file;
    if (!(viewing->footage = footage_open(file, backdrop_detail(camera), error))) return false;
    double length = footage_duration(viewing->footage);
    if (camera->backdrop.loops && isinf(length))
        return error_set(error, "%s is a photograph, which cannot loop; remove ar.loop", file);
    if (!camera->backdrop.loops && length < viewing->path.duration + MOMENT)
        return error_set(error,
                         "%s lasts %.3g s, but the last frame is at %.3g s; shorten duration, or "
                         "set ar.loop to true",
                         file, length, viewing->path.duration);
    viewing->fit =
        backdrop_fit(camera, footage_aspect(viewing->footage), head_pose(&viewing->path, 0).focus);
    const int *size = viewing->fit.size;
    if ((double)size[0] * size[1] > MAX_BACKDROP_PIXELS)
        return error_set(error,
                         "%s would need %d x %d pixels to cover the view; crop it nearer to the "
                         "view's shape",
                         file, size[0], size[1]);
    viewing->backdrop = (Picture){size[0], size[1], memory_alloc((size_t)size[0] * size[1], 4)};
    return true;
}

Viewing *viewing_open_cell(const Scene *scene, const Grid *grid, Error *error) {
    Viewing *viewing = memory_alloc(1, sizeof *viewing);
    const Camera *camera = &viewing->camera;
    viewing->camera = scene->camera;
    viewport_narrow(&viewing->camera, grid);
    const char *table = camera->display.gamma_table;
    if (*table) viewing->gamma = memory_alloc(1, sizeof *viewing->gamma);
    if ((viewing_read_path(scene, camera, &viewing->path, error) ||
         blame("head.recording", error)) &&
        (!*table || gamma_table_read(table, viewing->gamma, error) ||
         blame("display.gamma_table", error)) &&
        (!*camera->backdrop.file || open_backdrop(viewing, error) || blame("ar.backdrop", error)))
        return viewing;
    viewing_close(viewing);
    return NULL;
}

void viewing_close(Viewing *viewing) {
    if (!viewing) return;
    footage_close(viewing->footage);
    free(viewing->backdrop.pixels);
    free(viewing->gamma);
    free(viewing->path.recording);
    free(viewing);
}

bool viewing_seek(Viewing *viewing, double time, bool *changed, Error *error) {
    *changed = false;
    if (!viewing->footage) return true;
    double length = footage_duration(viewing->footage);
    if (time + MOMENT > length) time = fmax(fmod(time + MOMENT, length) - MOMENT, 0);
    return footage_seek(viewing->footage, time, changed, error) &&
           (!*changed || footage_paint(viewing->footage, &viewing->backdrop, error));
}

bool viewing_check_path(const Scene *scene, const HeadPath *path, Error *error) {
    const Head *head = &path->camera->head;
    const char *key = *head->recording   ? "head.recording"
                      : head_moves(head) ? "head"
                                         : "camera.position";
    for (int i = 0; i < head_survey_count(path); i++) {
        Pose pose = head_survey(path, i);
        const double *at = pose.position;
        bool is_wet = scene_submerges(scene, at);
        if (is_wet || at[1] < -scene->world.pool.depth)
            return error_at_key(error, key,
                                "at [%.3g, %.3g, %.3g] the head is %s, from where nothing can be "
                                "drawn; y is up, and 0 is the middle of the still surface",
                                at[0], at[1], at[2],
                                is_wet ? "in or under the liquid" : "under the floor");
    }
    return true;
}

static bool check_backdrop(Viewing *viewing, Error *error) {
    bool changed;
    return !viewing->footage ||
           (viewing_seek(viewing, 0, &changed, error) &&
            footage_seek(viewing->footage, viewing->path.duration, &changed, error)) ||
           blame("ar.backdrop", error);
}

bool viewing_check(const Scene *scene, Error *error) {
    Viewing *viewing = viewing_open_cell(scene, &(Grid){.cells = {1, 1}}, error);
    bool ok = viewing && viewing_check_path(scene, &viewing->path, error) &&
              check_backdrop(viewing, error);
    viewing_close(viewing);
    return ok;
}

size_t viewing_memory(const Camera *camera) {
    enum { DECODER = 200 << 20, PER_PIXEL = 16 };
    size_t side = backdrop_detail(camera);
    return *camera->backdrop.file ? DECODER + PER_PIXEL * side * side : 0;
}
