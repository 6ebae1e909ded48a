#include "scene/rehearsal.h"

#include "base/memory.h"
#include "scene/start.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    uint64_t world;
    int frames, event_count;
    Event *events;
} Run;

// Only one world is kept, so a run that has to go further after another's turn starts again.
struct Rehearsals {
    Run *runs;
    int count;
    World *world;
    int live; // the run that `world` is at the end of
};

Rehearsals *rehearsals_create(void) {
    return memory_alloc(1, sizeof(Rehearsals));
}

void rehearsals_destroy(Rehearsals *rehearsals) {
    for (int i = 0; i < rehearsals->count; i++) free(rehearsals->runs[i].events);
    free(rehearsals->runs);
    world_destroy(rehearsals->world);
    free(rehearsals);
}

static int find_run(Rehearsals *rehearsals, const WorldSettings *settings) {
    uint64_t world = world_events_hash(settings);
    for (int i = rehearsals->count - 1; i >= 0; i--)
        if (rehearsals->runs[i].world == world) return i;
    rehearsals->runs = memory_resize(rehearsals->runs, rehearsals->count + 1, sizeof(Run));
    rehearsals->runs[rehearsals->count] = (Run){.world = world};
    return rehearsals->count++;
}

static bool extend(Rehearsals *rehearsals, int index, const Scene *scene, Error *error) {
    Run *run = &rehearsals->runs[index];
    int steps = 1, count;
    if (!rehearsals->world || rehearsals->live != index) {
        world_destroy(rehearsals->world);
        if (!(rehearsals->world = scene_start_rehearsal(scene, error))) return false;
        rehearsals->live = index;
        steps = run->frames;
    }
    while (steps--)
        if (!world_advance_frame(rehearsals->world, error)) return false;
    run->frames++;
    const Event *events = world_events(rehearsals->world, &count);
    if (!count) return true;
    run->events = memory_resize(run->events, run->event_count + count, sizeof *events);
    memcpy(run->events + run->event_count, events, count * sizeof *events);
    run->event_count += count;
    return true;
}

int rehearsals_seek(Rehearsals *rehearsals, const Scene *scene, EventQuery query, Event *found,
                    Error *error) {
    int index = find_run(rehearsals, &scene->world), seen = 0;
    const Run *run = &rehearsals->runs[index];
    for (int next = 0; seen < query.count; next++) {
        while (next == run->event_count && run->frames < query.frames[1])
            if (!extend(rehearsals, index, scene, error)) return -1;
        if (next == run->event_count || run->events[next].frame >= query.frames[1]) break;
        *found = run->events[next];
        seen += found->frame >= query.frames[0] && !strcmp(found->kind, query.kind) &&
                (query.body < 0 || found->body == query.body);
    }
    return seen;
}
