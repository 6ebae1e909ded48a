#include "study/simulation.h"

#include "base/atomic_file.h"
#include "base/files.h"
#include "base/memory.h"
#include "base/team.h"
#include "scene/start.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

enum { FRAMES_AHEAD = 2 };

// The most of the free space that one spool takes; the clips need the rest.
static const double SPOOL_SHARE = 0.1;

struct Simulation {
    SimulationSource source;
    size_t snapshot_bytes;

    // Frame 0 has the first slot. The others take turns in the rest, unless they go to the spool.
    char *slots;
    int turning_slots;
    int spool; // a descriptor, or -1
    const char *folder;

    // Only the thread that has set `stepping` touches these.
    World *world;
    uint64_t state_hash;
    Error error;

    atomic_int spare_cores;

    pthread_mutex_t lock; // guards what follows
    pthread_cond_t stepped;
    bool stepping, failed;
    int frames_made, first_impact;
    Event *events;
    int event_count, event_capacity;
};

static Simulation *create(SimulationSource source, int turning_slots) {
    Simulation *simulation = memory_alloc(1, sizeof *simulation);
    size_t bytes = source.design->conditions[source.condition].plan.snapshot_bytes;
    *simulation = (Simulation){.source = source,
                               .snapshot_bytes = bytes,
                               .slots = memory_alloc(1 + turning_slots, bytes),
                               .turning_slots = turning_slots,
                               .spool = -1,
                               .spare_cores = MAX(source.own_threads - 1, 0),
                               .lock = PTHREAD_MUTEX_INITIALIZER,
                               .stepped = PTHREAD_COND_INITIALIZER,
                               .first_impact = -1};
    return simulation;
}

Simulation *simulation_create(SimulationSource source, int spread) {
    return create(source, spread + FRAMES_AHEAD);
}

Simulation *simulation_create_spooled(SimulationSource source, const char *folder) {
    Simulation *simulation = create(source, 0);
    off_t bytes = (off_t)simulation->snapshot_bytes * simulation->source.frames;
    simulation->folder = folder;
    bool ok = (double)bytes <= SPOOL_SHARE * folder_free_bytes(folder) &&
              (simulation->spool = nameless_file_open(folder)) >= 0 &&
              posix_fallocate(simulation->spool, 0, bytes) == 0;
    if (ok) return simulation;
    simulation_destroy(simulation);
    return NULL;
}

void simulation_destroy(Simulation *simulation) {
    if (!simulation) return;
    if (simulation->world) world_destroy(simulation->world);
    if (simulation->spool >= 0) close(simulation->spool);
    free(simulation->events);
    free(simulation->slots);
    free(simulation);
}

// NULL for a frame that lives in the spool.
static char *slot_of(const Simulation *simulation, int frame) {
    if (frame == 0) return simulation->slots;
    if (!simulation->turning_slots) return NULL;
    return simulation->slots + (1 + frame % simulation->turning_slots) * simulation->snapshot_bytes;
}

static bool store(Simulation *simulation, int frame, const Snapshot *snapshot) {
    size_t bytes = simulation->snapshot_bytes;
    char *slot = slot_of(simulation, frame);
    if (slot) memcpy(slot, snapshot, bytes);
    return slot ||
           pwrite(simulation->spool, snapshot, bytes, (off_t)bytes * frame) == (ssize_t)bytes ||
           error_from_errno(&simulation->error, "keep simulated frames in", simulation->folder);
}

static bool load(const Simulation *simulation, int frame, Snapshot *snapshot, Error *error) {
    size_t bytes = simulation->snapshot_bytes;
    const char *slot = slot_of(simulation, frame);
    if (slot) memcpy(snapshot, slot, bytes);
    return slot ||
           pread(simulation->spool, snapshot, bytes, (off_t)bytes * frame) == (ssize_t)bytes ||
           error_from_errno(error, "read simulated frames in", simulation->folder);
}

// Returns whether there was an impact.
static bool record_events(Simulation *simulation) {
    int count;
    const Event *events = world_events(simulation->world, &count);
    pthread_mutex_lock(&simulation->lock);
    if (simulation->event_count + count > simulation->event_capacity) {
        simulation->event_capacity = 2 * (simulation->event_count + count);
        simulation->events =
            memory_resize(simulation->events, simulation->event_capacity, sizeof *events);
    }
    bool impact = false;
    for (int i = 0; i < count; i++) {
        simulation->events[simulation->event_count++] = events[i];
        impact |= strcmp(events[i].kind, "impact") == 0;
    }
    pthread_mutex_unlock(&simulation->lock);
    return impact;
}

static bool reach_frame(Simulation *simulation, int frame) {
    if (frame > 0) return world_advance_frame(simulation->world, &simulation->error);
    Resolved *resolved = design_resolve(simulation->source.design, simulation->source.condition);
    resolved->scene.world.fps = simulation->source.fps;
    simulation->world = scene_start_world(&resolved->scene, &simulation->error);
    resolved_destroy(resolved);
    return simulation->world != NULL;
}

static bool make_frame(Simulation *simulation, int frame, bool *impact) {
    if (!reach_frame(simulation, frame)) return false;
    *impact = record_events(simulation);
    const Snapshot *snapshot = world_snapshot(simulation->world);
    simulation->state_hash = snapshot_hash(simulation->state_hash, snapshot);
    if (!store(simulation, frame, snapshot)) return false;
    if (frame == simulation->source.frames - 1) {
        world_destroy(simulation->world);
        simulation->world = NULL;
    }
    return true;
}

// Called with the lock, which it lets go of meanwhile.
static void make_next_frame(Simulation *simulation) {
    int frame = simulation->frames_made;
    simulation->stepping = true;
    pthread_mutex_unlock(&simulation->lock);
    Team *team = team_open(simulation->source.most_threads, &simulation->spare_cores);
    bool impact = false, ok = make_frame(simulation, frame, &impact);
    team_close(team);
    pthread_mutex_lock(&simulation->lock);
    simulation->stepping = false;
    simulation->failed = !ok;
    simulation->frames_made++;
    if (impact && simulation->first_impact < 0) simulation->first_impact = frame;
    pthread_cond_broadcast(&simulation->stepped);
}

// Waits, with the lock, for the frame that another thread is making.
static void lend_core(Simulation *simulation) {
    simulation->spare_cores++;
    pthread_cond_wait(&simulation->stepped, &simulation->lock);
    simulation->spare_cores--;
}

bool simulation_read(Simulation *simulation, int frame, Snapshot *snapshot, Error *error) {
    int goal = MIN(simulation->source.frames, frame + 1 + FRAMES_AHEAD);
    pthread_mutex_lock(&simulation->lock);
    while (!simulation->failed && simulation->frames_made < goal) {
        if (!simulation->stepping)
            make_next_frame(simulation);
        else if (simulation->frames_made <= frame)
            lend_core(simulation);
        else
            break;
    }
    bool failed = simulation->failed;
    pthread_mutex_unlock(&simulation->lock);
    if (failed) *error = simulation->error;
    return !failed && load(simulation, frame, snapshot, error);
}

int simulation_first_impact(Simulation *simulation, int frame) {
    pthread_mutex_lock(&simulation->lock);
    int impact = simulation->first_impact;
    pthread_mutex_unlock(&simulation->lock);
    return impact <= frame ? impact : -1;
}

static const Event *first_event_from(const Simulation *simulation, int frame) {
    int low = 0, high = simulation->event_count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (simulation->events[middle].frame < frame)
            low = middle + 1;
        else
            high = middle;
    }
    return low < simulation->event_count ? &simulation->events[low] : NULL;
}

bool simulation_has_event(Simulation *simulation, const char *kind, int body, int from, int to) {
    pthread_mutex_lock(&simulation->lock);
    bool found = false;
    for (const Event *event = first_event_from(simulation, from);
         event && event < simulation->events + simulation->event_count && event->frame <= to;
         event++)
        found |= !strcmp(event->kind, kind) && (body < 0 || event->body == body);
    pthread_mutex_unlock(&simulation->lock);
    return found;
}

uint64_t simulation_state_hash(const Simulation *simulation) {
    return simulation->state_hash;
}

const Event *simulation_events(const Simulation *simulation, int *count) {
    *count = simulation->event_count;
    return simulation->events;
}
