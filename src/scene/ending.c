#include "scene/ending.h"

bool ending_find(Rehearsals *rehearsals, const Scene *scene, int *frames, Error *error) {
    const Ending *ending = &scene->ending;
    const char *kind = cue_names[CUE_RELEASE + ending->event];
    int most = scene_frames(scene);
    EventQuery query = {kind, scene_find_object(scene, ending->object), ending->count, {0, most}};
    Event event = {0};
    int seen = rehearsals_seek(rehearsals, scene, query, &event, error);
    if (seen < 0) return *error->key ? false : error_at_key(error, "end_at", "%s", error->message);
    if (seen < ending->count)
        return error_at_key(error, "end_at",
                            "%s number %d never comes: there are %d in %g s; lengthen duration, or "
                            "leave the condition out with exclude",
                            kind, ending->count, seen, scene->duration);
    *frames = event.frame + 1 + scene_frames_in(scene, ending->after);
    return (*frames >= 1 && *frames <= most) ||
           error_at_key(error, "end_at.after",
                        "the %s shows at %g s, so the end would fall outside the duration of %g s",
                        kind, (double)event.frame / scene->world.fps, scene->duration);
}
