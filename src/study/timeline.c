#include "study/timeline.h"

#include "base/hash.h"
#include "scene/json.h"
#include "study/landing_record.h"
#include "study/photodiode.h"
#include "study/sidecar.h"

#include <string.h>
#include <sys/param.h>

int timeline_first_impact(const Clip *clip, Simulation *const *simulations, int frame) {
    int first = clip->views->first_frame;
    int impact = simulation_first_impact(simulations[0], frame - first);
    return impact < 0 ? -1 : first + impact;
}

static cJSON *rect_json(Rect rect) {
    return cJSON_CreateIntArray((int[]){rect.x, rect.y, rect.width, rect.height}, 4);
}

static void add_places(cJSON *json, const Clip *clip, const View *view, const Camera *camera) {
    EyePlace eyes[2];
    cJSON *places = cJSON_AddObjectToObject(json, "places");
    for (int i = 0, count = camera_eyes(camera, eyes); i < count; i++)
        cJSON_AddItemToObject(
            places, eye_name(eyes[i].side),
            rect_json(viewport_place(camera, &clip->grid, view->cell, eyes[i].side)));
}

// Takes the events or labels from `from`. Each goes after those that are no later.
static void merge_by_time(cJSON *events, cJSON *from) {
    cJSON *merged = cJSON_CreateArray();
    while (events->child || from->child) {
        bool is_earlier =
            !events->child || (from->child && json_member(from->child, "time")->valuedouble <
                                                  json_member(events->child, "time")->valuedouble);
        cJSON_AddItemToArray(merged, cJSON_DetachItemFromArray(is_earlier ? from : events, 0));
    }
    while (merged->child) cJSON_AddItemToArray(events, cJSON_DetachItemFromArray(merged, 0));
    cJSON_Delete(merged);
}

static cJSON *record_view(const Clip *clip, int index, const Scene *scene,
                          const Simulation *simulation, cJSON *all_events) {
    const View *view = &clip->views[index];
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "first_frame", view->first_frame);
    cJSON_AddNumberToObject(json, "frames", view->frames);
    cJSON_AddNumberToObject(json, "lead_in_frames", view->first_frame - view->start);
    cJSON_AddNumberToObject(json, "held_frames", view->end - view->first_frame - view->frames);
    add_places(json, clip, view, &scene->camera);
    sidecar_add_outcome(json, scene, simulation);
    cJSON *events = cJSON_DetachItemFromObjectCaseSensitive(json, "events"), *event;
    cJSON_ArrayForEach(event, events) {
        cJSON *frame = json_member(event, "frame"), *time = json_member(event, "time");
        cJSON_SetNumberHelper(frame, frame->valuedouble + view->first_frame);
        cJSON_SetNumberHelper(time,
                              time->valuedouble + (double)view->first_frame / clip->shape.fps);
        cJSON_AddNumberToObject(event, "view", index);
    }
    merge_by_time(all_events, events);
    cJSON_Delete(events);
    return json;
}

static void record_patch(cJSON *sidecar, const Patch *patch) {
    cJSON *json = cJSON_AddObjectToObject(sidecar, "photodiode");
    cJSON *places = cJSON_AddArrayToObject(json, "places");
    for (int i = 0; i < patch->count; i++)
        cJSON_AddItemToArray(places, rect_json(patch->middles[i]));
    cJSON *onsets = cJSON_AddArrayToObject(json, "turns_white");
    cJSON *offsets = cJSON_AddArrayToObject(json, "turns_black");
    bool was_white = false;
    for (int frame = 0; frame < patch->clip->frames; frame++) {
        bool white = patch_is_white(patch, frame);
        if (white != was_white)
            cJSON_AddItemToArray(white ? onsets : offsets, cJSON_CreateNumber(frame));
        was_white = white;
    }
}

// INT_MAX if the body never comes.
static int first_frame_present(const Scene *scene, const Simulation *simulation, int body) {
    int count;
    const Event *events = simulation_events(simulation, &count);
    for (int i = 0; scene->world.bodies[body].dropped && i < count; i++)
        if (events[i].body == body && !strcmp(events[i].kind, cue_names[CUE_RELEASE]))
            return events[i].frame;
    return scene->world.bodies[body].dropped ? INT_MAX : 0;
}

// Makes a span of the stimulus one of the clip, in which the first and last frames may be held.
static void span_in_clip(const View *view, bool lead_in_holds, int span[2]) {
    span[0] = span[0] == 0 && lead_in_holds ? view->start : view->first_frame + span[0];
    span[1] = span[1] >= view->frames ? view->end : view->first_frame + span[1];
}

// Text that follows an object, in the frames of the clip that show it.
static cJSON *list_labels(const Design *design, const Clip *clip, int index, const Scene *scene,
                          const Simulation *simulation) {
    const View *view = &clip->views[index];
    cJSON *list = cJSON_CreateArray();
    for (const Overlay *overlay = scene->overlays.items;
         overlay < scene->overlays.items + scene->overlays.count; overlay++) {
        int span[2], body = scene_find_object(scene, overlay->object);
        overlay_span(overlay, clip->shape.fps, span);
        if (body < 0 || !*overlay->text) continue;
        int present = first_frame_present(scene, simulation, body);
        span[0] = MAX(span[0], present);
        if (span[0] >= MIN(span[1], view->frames)) continue;
        span_in_clip(view, scene->presentation.lead_in_holds, span);
        cJSON *label = cJSON_CreateObject();
        cJSON_AddStringToObject(label, "word", overlay->text);
        cJSON_AddNumberToObject(label, "frame", span[0]);
        cJSON_AddNumberToObject(label, "frames", span[1] - span[0]);
        cJSON_AddNumberToObject(label, "time", (double)span[0] / clip->shape.fps);
        cJSON_AddStringToObject(label, "object", scene->world.bodies[body].name);
        cJSON_AddStringToObject(label, "engine",
                                scene->world.bodies[body].cartoon ? "cartoon" : "plain");
        cJSON_AddNumberToObject(label, "view", index);
        if (design->viewport_count) {
            cJSON_AddStringToObject(label, "viewport", design->viewports[index].name);
            cJSON_AddNumberToObject(label, "cell", view->cell);
        }
        cJSON *alone = cJSON_CreateArray();
        cJSON_AddItemToArray(alone, label);
        merge_by_time(list, alone);
        cJSON_Delete(alone);
    }
    return list;
}

static void record_labels(cJSON *sidecar, const Design *design, const Clip *clip,
                          const Scene *const *scenes, Simulation *const *simulations) {
    cJSON *labels = cJSON_CreateArray();
    for (int i = 0; i < clip->source_count; i++) {
        cJSON *own = list_labels(design, clip, i, scenes[i], simulations[i]);
        merge_by_time(labels, own);
        cJSON_Delete(own);
    }
    if (labels->child)
        cJSON_AddItemToObject(sidecar, "labels", labels);
    else
        cJSON_Delete(labels);
}

static void record_views(cJSON *sidecar, const Design *design, const Clip *clip,
                         const Scene *const *scenes, Simulation *const *simulations) {
    cJSON *views = cJSON_AddArrayToObject(sidecar, "views"), *events = cJSON_CreateArray();
    uint64_t hashes[CLIP_MAX_SOURCES];
    for (int i = 0; i < clip->source_count; i++) {
        cJSON *view = record_view(clip, i, scenes[i], simulations[i], events);
        if (design->viewport_count) {
            cJSON_AddStringToObject(view, "viewport", design->viewports[i].name);
            cJSON_AddNumberToObject(view, "cell", clip->views[i].cell);
        }
        cJSON_AddItemToArray(views, view);
        hashes[i] = simulation_state_hash(simulations[i]);
    }
    cJSON_ReplaceItemInObjectCaseSensitive(sidecar, "events", events);
    if (clip->source_count == 1) return;
    uint64_t joint = hash_bytes(0, hashes, clip->source_count * sizeof *hashes);
    cJSON_SetValuestring(json_member(sidecar, "state_hash"), hash_text(joint).text);
}

void timeline_record(cJSON *sidecar, const Design *design, const Clip *clip,
                     Simulation *const *simulations) {
    if (!design->has_timeline) return;
    Resolved *resolved[CLIP_MAX_SOURCES];
    const Scene *scenes[CLIP_MAX_SOURCES];
    for (int i = 0; i < clip->source_count; i++) {
        resolved[i] = clip_resolve(design, clip, i);
        scenes[i] = &resolved[i]->scene;
    }
    if (clip->source_count > 1 || clip->frames > clip->views[0].frames)
        record_views(sidecar, design, clip, scenes, simulations);
    record_labels(sidecar, design, clip, scenes, simulations);
    if (clip->source_count == 1 && scenes[0]->landing.wanted)
        cJSON_AddItemToObject(
            sidecar, "landing",
            landing_record(clip, scenes[0], &design->conditions[clip->sources[0]].landing));
    Patch patch = patch_create(clip, scenes, simulations);
    if (patch.count) record_patch(sidecar, &patch);
    for (int i = 0; i < clip->source_count; i++) resolved_destroy(resolved[i]);
}
