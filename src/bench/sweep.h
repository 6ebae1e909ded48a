// The design that `bench` times: a scene, or one impact under every solver, crossed with sweeps.
#pragma once

#include "base/names.h"
#include "scene/design.h"

// `request->path` may be NULL. A sweep is PATH=VALUE,VALUE,... or PATH=[VALUE, ...], and becomes a
// factor. If nothing at all is asked of an emulated run, the slow solvers go to `left_out`.
Design *sweep_load_design(const DesignRequest *request, const char *const *sweeps, int sweep_count,
                          bool is_emulated, Names *left_out, Error *error);

// The first of the design's sweeps that changes no simulation, or NULL.
const char *sweep_of_look(const Design *design, const char *const *sweeps, int sweep_count);
