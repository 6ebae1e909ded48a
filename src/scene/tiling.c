#include "scene/tiling.h"

#include "base/key_path.h"
#include "math/random.h"
#include "scene/scene.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

enum { SMALLEST_CELL = 4 }; // pixels

// clang-format off
static const Setting tiling_settings[] = {
    {"columns", SETTING_INTEGER, 0, offsetof(Tiling, columns), "\"auto\"", 1, MAX_VIEWPORTS,
     .word = "auto", .flag_offset = offsetof(Tiling, auto_columns),
     .help = "How many viewports make a row; by default about as many as there are rows."},
    {"spacing", SETTING_NUMBER, 0, offsetof(Tiling, spacing), "0.01", 0, 0.5,
     .help = "Between viewports, as a share of one eye's picture."},
    {"background", SETTING_COLOR, 0, offsetof(Tiling, background), "\"#000000\"", .help = "Of the spacing and of empty cells."},
    {"shuffle", SETTING_BOOL, 0, offsetof(Tiling, shuffled), "false",
     .help = "Places them in an order that the seed decides, and not as written."},
    {"own_seeds", SETTING_BOOL, 0, offsetof(Tiling, own_seeds), "false",
     .help = "Gives each its own random drops, rain and waves, from the seed and its name."},
    {0}};

static const Setting settings[] = {
    {"seed", SETTING_INTEGER, 0, offsetof(Scene, seed), "1", 0, .max = 2147483647},
    {"tiling", SETTING_GROUP, 0, offsetof(Scene, tiling), .members = tiling_settings,
     .help = "How the scene's viewports share the picture."},
    {0}};
// clang-format on

static const char *why_unused(const void *values, const char *path) {
    const Scene *scene = values;
    if (path_inside(path, "tiling")) return scene->seat.count ? NULL : "there are no viewports";
    bool is_drawn_on = scene->labels.wanted || (scene->seat.count && scene->tiling.shuffled);
    if (is_drawn_on) return NULL;
    const char *reason = world_part.why_unused(&scene->world, path);
    return reason ? reason : "only the world draws on it";
}

const SettingPart tiling_part = {settings, why_unused};

Grid tiling_grid(const Scene *scene) {
    const Tiling *tiling = &scene->tiling;
    int count = scene->seat.count;
    int columns = tiling->auto_columns ? (int)ceil(sqrt(count)) : tiling->columns;
    return (Grid){{columns, howmany(count, columns)}, tiling->spacing};
}

int tiling_cell(const Scene *scene, int viewport) {
    if (!scene->tiling.shuffled) return viewport;
    return random_rank(random_stream(scene->seed, "viewports"), viewport, scene->seat.count);
}

bool tiling_check(const Scene *scene, Error *error) {
    if (!scene->seat.count) return true;
    const char *key = scene->pair_look.wanted              ? "pairs"
                      : camera_wants_truth(&scene->camera) ? "ground_truth"
                      : targets_are_set(&scene->match)     ? "match"
                      : scene->landing.wanted              ? "landing"
                                                           : NULL;
    if (key)
        return error_at_key(error, key,
                            "this needs a clip that shows one scene; leave it out, or make the "
                            "viewports the levels of a factor");
    Grid grid = tiling_grid(scene);
    EyeWindow window = display_window(&scene->camera, EYE_LEFT);
    for (int axis = 0; axis < 2; axis++)
        if (window.size[axis] * (1 - (grid.cells[axis] - 1) * grid.spacing) <
            SMALLEST_CELL * grid.cells[axis])
            return error_at_key(error, "tiling.spacing",
                                "this leaves no room for %d x %d viewports; lower it, or raise "
                                "output.size",
                                grid.cells[0], grid.cells[1]);
    return true;
}
