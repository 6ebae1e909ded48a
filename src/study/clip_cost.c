#include "study/clip_cost.h"

#include "sim/basin.h"
#include "sim/solver.h"
#include "study/tone_matching.h"

// Nanoseconds, as `bench --render` finds them. Only their ratios matter.
static const double STARTING_A_CLIP = 2e8, MP4_PIXEL = 5, PNG_PIXEL = 8, OPAQUE_SAMPLE = 8,
                    CLEAR_SAMPLE = 18, TRUTH_SAMPLE = 100;

// How many times dearer each makes a sample.
static const double WITH_SOLIDS = 3, WITH_OPEN_WATER = 4.5, WITH_A_BED = 15, WITH_HEAD_MOTION = 1.7,
                    WITH_PARTICLES = 4, WITHOUT_LIQUID = 0.2;

// A matched clip is simulated, drawn and encoded this often.
static const double MATCHING_TRIES = 3;

static bool has_solids(const WorldSettings *world) {
    for (int i = 0; i < world->body_count; i++)
        if (world->bodies[i].shape != SHAPE_SPHERE || world->bodies[i].soft) return true;
    return world->container_count > 0;
}

static double pixel_cost(const Scene *scene) {
    double sample = texture_is_clear(&scene->look.texture) ? CLEAR_SAMPLE : OPAQUE_SAMPLE;
    const Solver *solver = solver_of(&scene->world);
    if (!solver->step) sample = OPAQUE_SAMPLE * WITHOUT_LIQUID;
    double times = solver->read_particles ? WITH_PARTICLES : 1;
    if (has_solids(&scene->world)) times += WITH_SOLIDS - 1;
    if (pool_is_open(&scene->world.pool)) times += WITH_OPEN_WATER - 1;
    if (has_bed(&scene->world)) times += WITH_A_BED - 1;
    if (head_moves(&scene->camera.head)) times += WITH_HEAD_MOTION - 1;
    return sample * times * scene->camera.supersample * scene->camera.supersample;
}

ClipCost clip_cost(const Design *design, const Clip *clip) {
    double pixels = (double)clip->shape.size[0] * clip->shape.size[1];
    double tries = matching_adjusts(design, clip) ? MATCHING_TRIES : 1;
    double pixel = clip->encoding.format == FORMAT_PNG ? PNG_PIXEL : MP4_PIXEL;
    ClipCost cost = {.encoding = STARTING_A_CLIP + pixel * pixels * clip->frames};
    if (!clip->is_pair) cost.encoding *= tries;
    if (clip->has_truth) cost.encoding += TRUTH_SAMPLE * pixels * clip->frames;
    double cell = pixels / (clip->grid.cells[0] * clip->grid.cells[1]);
    for (int i = 0; i < clip->source_count; i++) {
        Resolved *resolved = clip_resolve(design, clip, i);
        double frames = tries * clip->views[i].frames;
        cost.views[i] = pixel_cost(&resolved->scene) * cell * frames;
        cost.simulations[i] =
            design->conditions[clip->sources[i]].plan.cost * frames / clip->shape.fps;
        resolved_destroy(resolved);
    }
    return cost;
}
