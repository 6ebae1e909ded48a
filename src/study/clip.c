#include "study/clip.h"

#include "base/memory.h"
#include "media/clip_file.h"
#include "scene/json.h"
#include "scene/parts.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

enum { PREVIEW_SIDE = 480, PREVIEW_FPS = 30, SMALLEST_SIDE = 16 };

static void set_member(cJSON *object, const char *name, cJSON *value) {
    if (!cJSON_ReplaceItemInObjectCaseSensitive(object, name, value))
        cJSON_AddItemToObject(object, name, value);
}

// A divisor of the scene's rate keeps its timestep, so the preview shows some of the same instants.
static int preview_fps(const Scene *scene) {
    int fps = scene->world.fps;
    for (int lower = PREVIEW_FPS; lower < fps; lower++)
        if (fps % lower == 0 && scene->duration * lower >= 1) return lower;
    return fps;
}

static void make_preview(Resolved *resolved, bool keep_rate) {
    Scene *scene = &resolved->scene;
    cJSON *output = json_member(resolved->json, "output");
    int *size = scene->camera.size;
    double shrink = fmin(1, (double)PREVIEW_SIDE / MAX(size[0], size[1]));
    // In fours, so that each eye is even.
    for (int axis = 0; axis < 2; axis++)
        size[axis] = MAX(SMALLEST_SIDE, 4 * (int)lround(shrink * size[axis] / 4));
    scene->camera.supersample = 1;
    if (!keep_rate) scene->world.fps = preview_fps(scene);
    set_member(output, "fps", cJSON_CreateNumber(scene->world.fps));
    set_member(output, "size", cJSON_CreateIntArray(size, 2));
    set_member(output, "supersample", cJSON_CreateNumber(1));
    memset(scene->camera.truth, 0, sizeof scene->camera.truth);
    cJSON *array;
    cJSON_ArrayForEach(array, cJSON_GetObjectItem(resolved->json, "ground_truth")) {
        array->type = cJSON_False;
    }

    Encoding video = {FORMAT_MP4, QUALITY_LAB, scene->encoding.measuring};
    FrameShape shape = scene_frame_shape(scene);
    if (!encoding_check(&video, &shape, &(Error){0})) return;
    scene->encoding = video;
    set_member(output, "format", cJSON_CreateString("mp4"));
    // A PNG scene has no quality. It belongs after the format, since order counts in scene_hash.
    cJSON_DeleteItemFromObject(output, "quality");
    cJSON *later = cJSON_GetObjectItem(output, "format")->next;
    const cJSON *quality = cJSON_AddStringToObject(output, "quality", "lab");
    for (cJSON *next; later && later != quality; later = next) {
        next = later->next;
        cJSON_AddItemToArray(output, cJSON_DetachItemViaPointer(output, later));
    }
}

static const char *half_name(EyesWanted half) {
    return eye_name(half == WANT_LEFT ? EYE_LEFT : EYE_RIGHT);
}

static void choose_half(Resolved *resolved, EyesWanted half) {
    resolved->scene.camera.wanted = half;
    set_member(json_member(resolved->json, "output"), "eyes", cJSON_CreateString(half_name(half)));
}

// Which other clips there are, and the secret of their names, do not shape this one. So a study can
// gain pairs, and the clips that it has stay up to date.
static void leave_out_design(Resolved *resolved, bool is_pair) {
    static const char *const rules[] = {"which", "across", "standard", "identical"};
    cJSON *json = resolved->json, *pairs = json_member(json, "pairs");
    set_member(json, "blinding", cJSON_CreateNull());
    for (int i = 0; i < COUNT_OF(rules); i++) cJSON_DeleteItemFromObject(pairs, rules[i]);
    if (is_pair) return;
    set_member(json, "pairs", cJSON_CreateNull());
    Presentation *presentation = &resolved->scene.presentation;
    if (!presentation->has_fixation || fixation_shows(&resolved->scene, false)) return;
    presentation->has_fixation = false;
    set_member(cJSON_GetObjectItem(json, "presentation"), "fixation", cJSON_CreateNull());
}

Resolved *clip_resolve(const Design *design, const Clip *clip, int source) {
    Resolved *resolved = design_resolve(design, clip->sources[source]);
    resolved->scene.look.tone = clip->tones[source];
    leave_out_design(resolved, clip->is_pair);
    if (clip->is_preview) make_preview(resolved, design->has_timeline);
    if (clip->half != WANT_BOTH) choose_half(resolved, clip->half);
    return resolved;
}

// Views in turn each get the lead-in and the tail, so that both are shown alike. Of views that
// share the picture, the shorter holds its last frame.
static void lay_out(Clip *clip, const Design *design, const Scene *scene) {
    int lead_in = scene_frames_in(scene, scene->presentation.lead_in);
    int tail = scene_frames_in(scene, scene->presentation.tail);
    clip->grid = clip->is_pair            ? pair_grid(&scene->pair_look)
                 : design->viewport_count ? tiling_grid(scene)
                                          : (Grid){.cells = {1, 1}};
    bool in_turn = grid_is_whole(&clip->grid);
    for (int i = 0; i < clip->source_count; i++) {
        int start = in_turn && i ? clip->frames + scene_frames_in(scene, scene->pair_look.gap) : 0;
        int frames = i ? design->conditions[clip->sources[i]].frames : scene_frames(scene);
        clip->views[i] = (View){in_turn ? 0 : tiling_cell(scene, i), start, start + lead_in,
                                start + lead_in + frames + tail, frames};
        clip->frames = MAX(clip->frames, clip->views[i].end);
    }
    for (int i = 0; !in_turn && i < clip->source_count; i++) clip->views[i].end = clip->frames;
}

// Completes clips[0], and makes a second if the eyes are separate.
static int fill_in(const Design *design, const char *file_name, Clip clips[2]) {
    Resolved *resolved = clip_resolve(design, clips, 0);
    const Scene *scene = &resolved->scene;
    clips->has_truth = clips->source_count == 1 && camera_wants_truth(&scene->camera);
    clips->encoding = scene->encoding;
    clips->shape = scene_frame_shape(scene);
    lay_out(clips, design, scene);
    clips[1] = clips[0];

    bool separate = scene->camera.stereo == STEREO_SEPARATE;
    int count = separate && scene->camera.wanted == WANT_BOTH ? 2 : 1;
    for (int i = 0; i < count; i++) {
        clips[i].half = count == 1 ? scene->camera.wanted : i ? WANT_RIGHT : WANT_LEFT;
        // A sidecar's own name tells its eye already.
        bool marked = count == 2 || (separate && !design->from_sidecar);
        snprintf(clips[i].name, CLIP_NAME_SIZE, "%s%s%s", file_name, marked ? "." : "",
                 marked ? half_name(clips[i].half) : "");
    }
    resolved_destroy(resolved);
    return count;
}

int clips_of_condition(const Design *design, int index, bool preview, Clip clips[2]) {
    const Condition *condition = &design->conditions[index];
    clips[0] = (Clip){.slug = condition->slug,
                      .selected = condition->selected,
                      .is_preview = preview,
                      .source_count = MAX(1, design->viewport_count)};
    for (int i = 0; i < clips->source_count; i++)
        clips->sources[i] = design_source(design, index, i);
    return fill_in(design, condition->file_name, clips);
}

int clips_of_pair(const Design *design, int index, bool preview, Clip clips[2]) {
    const PairClip *pair = &design->pairs[index];
    clips[0] = (Clip){.slug = pair->slug,
                      .selected = pair->selected,
                      .is_preview = preview,
                      .is_pair = true,
                      .source_count = 2,
                      .sources = {pair->conditions[0], pair->conditions[1]}};
    return fill_in(design, pair->file_name, clips);
}

int clips_of_twins(const Design *design, int index, bool preview, Clip clips[2]) {
    const Condition *condition = &design->conditions[index];
    clips[0] = (Clip){.slug = condition->slug,
                      .is_preview = preview,
                      .is_pair = true,
                      .source_count = 2,
                      .sources = {index, index}};
    return fill_in(design, condition->file_name, clips);
}

char *clip_stimulus(const Clip *clip) {
    return memory_printf("%s%s", clip->name, clip_ending(clip->encoding.format));
}

char *clip_path(const Clip *clip, const char *folder) {
    return memory_printf("%s/%s%s", folder, clip->name, clip_ending(clip->encoding.format));
}
