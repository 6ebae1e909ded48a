#include "cli/view_report.h"

#include "base/memory.h"
#include "render/view_figures.h"
#include "scene/json.h"
#include "scene/viewing.h"
#include "study/truth_writer.h"

#include <math.h>
#include <stdlib.h>

static ViewFigures figures_of(const Scene *scene, const Camera *camera) {
    HeadPath path;
    viewing_read_path(scene, camera, &path, &(Error){0});
    ViewFigures figures = view_figures(&path, &scene->world.pool);
    free(path.recording);
    return figures;
}

// Whether a pair's cell loses some of the pool.
static bool cell_cuts_pool(const Scene *scene) {
    Grid grid = pair_grid(&scene->pair_look);
    if (!scene->pair_look.wanted || grid_is_whole(&grid)) return false;
    Camera camera = scene->camera;
    viewport_narrow(&camera, &grid);
    return figures_of(scene, &camera).pool_is_cut;
}

static void add_pair(cJSON *json, const char *name, const double pair[2]) {
    double rounded[2] = {round(pair[0] * 1000) / 1000, round(pair[1] * 1000) / 1000};
    cJSON_AddItemToObject(
        json, name, isnan(pair[0]) ? cJSON_CreateNull() : cJSON_CreateDoubleArray(rounded, 2));
}

cJSON *view_report_json(const Scene *scene) {
    ViewFigures figures = figures_of(scene, &scene->camera);
    cJSON *json = cJSON_CreateObject();
    add_pair(json, "field_of_view_degrees", figures.field);
    add_pair(json, "visual_angle_degrees", figures.pool_angle);
    add_pair(json, "disparity_arcminutes", figures.disparity);
    cJSON_AddBoolToObject(json, "pool_in_view", !figures.pool_is_cut);
    if (scene->pair_look.wanted)
        cJSON_AddBoolToObject(json, "pool_in_pairs", !cell_cuts_pool(scene));
    return json;
}

static char *describe(const Scene *scene) {
    ViewFigures figures = figures_of(scene, &scene->camera);
    char disparity[160] = "";
    if (!isnan(figures.disparity[0]))
        snprintf(
            disparity, sizeof disparity,
            "\n  Its disparity runs from %+.1f to %+.1f arcminutes; positive is nearer than %s.",
            figures.disparity[0], figures.disparity[1],
            scene->camera.display.has_lenses ? "infinity" : "the screen");
    return memory_printf(
        "  Each eye sees %.1f x %.1f degrees. The pool's visual angle is %.1f x %.1f degrees.%s%s",
        figures.field[0], figures.field[1], figures.pool_angle[0], figures.pool_angle[1], disparity,
        figures.pool_is_cut ? "\n  Some of it is out of view; moving the camera back shows more."
                            : "");
}

// `views` has the conditions of each description.
static void print_views(const cJSON *views) {
    for (const cJSON *view = views->child; view; view = view->next) {
        int others = cJSON_GetArraySize(view) - 1;
        printf("\nOn the display, for %s", view->child->valuestring);
        if (others) printf(" and %d more", others);
        printf(":\n%s\n", view->string);
    }
}

void view_report_print(const Design *design) {
    cJSON *views = cJSON_CreateObject();
    double truth_bytes = 0;
    int full_chroma = 0, cut_in_pairs = 0;
    for (int i = 0; i < design->condition_count; i++) {
        const Condition *condition = &design->conditions[i];
        if (!condition->selected || !(condition->has_special_view || design->pair_count)) continue;
        Scene *scene = design_scene(design, i);
        const Camera *camera = &scene->camera;
        int clips = camera->stereo == STEREO_SEPARATE && camera->wanted == WANT_BOTH ? 2 : 1;
        truth_bytes += clips * truth_writer_bytes(
                                   camera, condition->frames +
                                               scene_frames_in(scene, scene->presentation.lead_in) +
                                               scene_frames_in(scene, scene->presentation.tail));
        cut_in_pairs += cell_cuts_pool(scene);
        full_chroma += camera_mixes_eyes(camera) && scene->encoding.format == FORMAT_MP4;
        if (!camera->display.unknown) {
            char *text = describe(scene);
            cJSON *list = json_member(views, text);
            cJSON_AddItemToArray(list ? list : cJSON_AddArrayToObject(views, text),
                                 cJSON_CreateString(condition->slug));
            free(text);
        }
        free(scene);
    }
    print_views(views);
    cJSON_Delete(views);
    if (cut_in_pairs)
        puts(
            "\nA pair's half of the picture cuts the pool. Move the camera back, or choose another "
            "pairs.layout.");
    if (full_chroma)
        puts("\nAnaglyph and row_interleaved clips are coded in RGB, since 4:2:0 would mix the "
             "eyes. FFmpeg and mpv play them; browsers and hardware decoders mostly do not.");
    if (truth_bytes > 0) printf("\nThe ground truth takes %.3g GB on disk.\n", truth_bytes / 1e9);
}
