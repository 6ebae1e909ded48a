// One run of a condition's world, whose frames any thread may read. It has no thread of its own:
// a reader that finds nobody stepping the world steps it, to a little past the frame that it needs,
// so that the others seldom wait.
#pragma once

#include "scene/design.h"

typedef struct Simulation Simulation;

typedef struct {
    const Design *design;
    int condition;
    int frames, fps; // the condition's own, or for a preview a rate that divides it
    // Threads that may share a step: those that it has to itself, and in all with those that would
    // only wait for it. Either may be 0.
    int own_threads, most_threads;
} SimulationSource;

// Keeps only recent frames, in memory. Frames asked for must lie within `spread` of each other, and
// move forward; frame 0 alone can be read at any time.
Simulation *simulation_create(SimulationSource source, int spread);

// Keeps every frame, in a nameless file in `folder`, which it borrows. NULL if there is no room.
Simulation *simulation_create_spooled(SimulationSource source, const char *folder);

void simulation_destroy(Simulation *simulation);

// `snapshot` has room for the plan's snapshot_bytes.
bool simulation_read(Simulation *simulation, int frame, Snapshot *snapshot, Error *error);

// The frame of the first impact if that is `frame`, which has been read, or earlier; otherwise -1.
int simulation_first_impact(Simulation *simulation, int frame);

// Whether a body, or any for -1, has an event of this kind in the frames `from` to `to`. Only those
// that have been read count.
bool simulation_has_event(Simulation *simulation, const char *kind, int body, int from, int to);

// These hold once the last frame has been read.
uint64_t simulation_state_hash(const Simulation *simulation);
const Event *simulation_events(const Simulation *simulation, int *count);
