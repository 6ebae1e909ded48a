// The liquid that a scene starts with: the pool's, a block, and what containers hold.
#pragma once

#include "sim/solver.h"
#include "sim/volume/sph/scenery.h"

typedef struct {
    double volume;     // or a little more
    double top, depth; // its highest y; of the deepest liquid that lies still
    double thinnest;   // of the sides of the pool or the block
    double fall;       // the height from which a block collapses, or 0
    double slots;      // for particles of the spacing given, if that is above 0
} FillPlan;

// Refuses a block that lies in a wall. Takes microseconds.
bool fill_plan(const WorldSettings *settings, double spacing, FillPlan *plan, Error *error);

// Refuses heights that hold more liquid than the plan has slots for.
bool fill_check_heights(const WorldSettings *settings, const Basin *basin, const float *heights,
                        Error *error);

// Leaves the liquid at rest.
void fill_start(Fluid *fluid, const WorldSettings *settings, const SolverStart *from,
                Scenery *scenery, double spacing);
