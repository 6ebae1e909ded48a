// A world's containers, in one block without pointers. They follow their paths whatever the liquid
// does, so they move alike under every solver.
#pragma once

#include "sim/bodies/path.h"
#include "sim/settings.h"
#include "snapshot/hollow.h"

typedef struct {
    Hollow hollow;
    double start_volume; // of its liquid
    ContainerSettings own;
    ptrdiff_t recording; // bytes from the container, or 0
} Container;

typedef struct ContainerSet {
    int count;
    Container items[];
} ContainerSet;

static inline size_t container_set_bytes(const WorldSettings *settings) {
    return sizeof(ContainerSet) + settings->container_count * sizeof(Container);
}

// One of the scene's containers, without its recording: enough for a solver's plan.
bool container_build(Container *container, const WorldSettings *settings, int index, Error *error);

// `recordings` must stay at the same distance from the set.
void container_set_start(ContainerSet *set, const WorldSettings *settings,
                         const Recordings *recordings);

// Their forms and poses, and the faucets.
void container_set_show(const ContainerSet *set, const WorldSettings *settings, double time,
                        Vessels *vessels);

Guide container_guide(const Container *container);

// At any time. The first leaves out the velocities, and takes a third as long.
ContainerMotion container_pose(const Container *container, double time);
ContainerMotion container_motion(const Container *container, double time);

// Whether a place is inside it, between its floor and its mouth.
static inline bool container_encloses(const Container *container, const ContainerMotion *motion,
                                      Vector place) {
    return hull_contains(&container->hollow.inside, container_own_point(motion, place));
}

// The y up to which a volume fills it.
static inline double container_level(const Container *container, const ContainerMotion *motion,
                                     double volume) {
    return hull_level(&container->hollow.inside, motion, volume);
}
