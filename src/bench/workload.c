#include "bench/workload.h"

#include "base/memory.h"
#include "scene/start.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

// Long enough for a ring to reach the walls of a pool on a table.
static const double SETTLING_SECONDS = 0.5;
static const double TIMED_SECONDS = 0.5;

static bool has_impact(const World *world) {
    int count;
    const Event *events = world_events(world, &count);
    for (int i = 0; i < count; i++)
        if (strcmp(events[i].kind, "impact") == 0) return true;
    return false;
}

// Only a body that is in the air, or has yet to be released, can make an impact.
static bool expects_impact(const Snapshot *snapshot) {
    for (int i = 0; i < snapshot->body_count; i++) {
        const BodyPose *body = &snapshot->bodies[i];
        if (!body->present || body->position[1] > body->half_size[1]) return true;
    }
    return false;
}

static bool warm_up(Workload *workload, int fps, int frames, Error *error) {
    int settling = (int)ceil(SETTLING_SECONDS * fps), last = MAX(frames - 1, 1);
    bool waiting = expects_impact(world_snapshot(workload->world));
    int end = waiting ? last : MIN(settling, last);
    while (workload->warm_frames < end) {
        if (!world_advance_frame(workload->world, error)) return false;
        workload->warm_frames++;
        if (waiting && has_impact(workload->world)) {
            waiting = false;
            end = MIN(workload->warm_frames + settling, last);
        }
    }
    return true;
}

static bool take_hash(Workload *workload, Error *error) {
    World *world = workload_copy(workload, error);
    if (!world) return false;
    for (int step = 0; step < WORKLOAD_HASH_STEPS; step++) world_step(world);
    workload->state_hash = snapshot_hash(0, world_snapshot(world));
    world_destroy(world);
    return true;
}

bool workload_prepare(Workload *workload, const Scene *scene, int frames, Error *error) {
    *workload = (Workload){0};
    WorldPlan plan;
    if (!world_plan(&scene->world, &plan, error)) return false;
    double seconds = fmin(TIMED_SECONDS, scene->duration);
    workload->steps_per_second = plan.steps_per_second;
    workload->steps_per_frame = plan.steps_per_second / scene->world.fps;
    workload->timed_steps = (int)ceil(seconds * scene->world.fps) * workload->steps_per_frame;
    workload->world = scene_start_world(scene, error);
    if (workload->world && warm_up(workload, scene->world.fps, frames, error) &&
        take_hash(workload, error))
        return true;
    workload_release(workload);
    return false;
}

void workload_release(Workload *workload) {
    if (workload->world) world_destroy(workload->world);
    *workload = (Workload){0};
}

World *workload_copy(const Workload *workload, Error *error) {
    size_t size;
    const void *bytes = world_save(workload->world, &size);
    return world_load(memcpy(memory_alloc(1, size), bytes, size), size, error);
}
