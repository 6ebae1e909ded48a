// A scene's walls, containers and objects, as solids for a fluid.
#pragma once

#include "sim/bodies/body.h"
#include "sim/containers/set.h"
#include "sim/volume/sph/fluid.h"

typedef struct {
    const Form *form;
    Vector position;
    Matrix axes;
    double shrunk;
} PlacedForm;

typedef struct {
    const Hollow *hollow;
    ContainerMotion motion;
} PlacedHollow;

// It holds for one step.
typedef struct {
    int count;
    FluidSolid solids[MAX_FLUID_SOLIDS];
    Body *owners[MAX_FLUID_SOLIDS]; // of those that have a mass
    PlacedForm forms[2 * MAX_BODIES];
    PlacedHollow hollows[MAX_CONTAINERS];
} Scenery;

// A body that is released again leaves a form behind, which shrinks away.
typedef struct {
    Pose last, left;
    bool was_present, has_left;
    int releases;
} Trail;

// The pool's own walls and floor, with room for liquid up to y = `top`.
void scenery_bound(FluidModel *model, const WorldSettings *settings, double top);

// For the step from `time`. `bodies` is Forcing's, and there is a trail for each, zeroed at first.
typedef struct {
    const Pool *pool;
    const ContainerSet *containers;
    void *bodies;
    int body_count;
    Trail *trails;
    Vector gravity;
    double time, timestep;
} SceneryMoment;

void scenery_gather(Scenery *scenery, const SceneryMoment *moment);

// After fluid_step.
void scenery_load_bodies(const Scenery *scenery, double timestep);

// To the nearest solid; negative inside it.
double scenery_distance(const Scenery *scenery, Vector place);
