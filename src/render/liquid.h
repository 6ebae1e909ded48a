// Draws a height field, by finding for each pixel where its ray meets the surface.
#pragma once

#include "render/bodies.h"
#include "render/renderer.h"
#include "render/setup.h"

typedef struct Liquid Liquid;

// `setup` must outlive the liquid. Unless that is wet, the liquid can do all but draw.
Liquid *liquid_create(const Setup *setup, const RendererParams *params, Error *error);
void liquid_destroy(Liquid *liquid);

// Fits the textures' detail to a view of the final size. Call it for each before the first update.
void liquid_expect_view(Liquid *liquid, const ViewBlock *view);

// The same for an eye's views all along a path.
static inline void liquid_expect_path(Liquid *liquid, const HeadPath *path, EyePlace eye) {
    for (int i = 0; i < head_survey_count(path); i++) {
        Pose pose = head_survey(path, i);
        ViewBlock view = projection_of(path->camera, &pose, eye, 1);
        liquid_expect_view(liquid, &view);
    }
}

// Those that shaders/liquid.glsl lists.
const char *liquid_defines(const Liquid *liquid);

// Whether equal snapshots at different times look different.
bool liquid_moves_by_itself(const Liquid *liquid);

// Returns the height of the deepest trough.
float liquid_update(Liquid *liquid, const Snapshot *snapshot);

// Sends the lamps' light through the updated surface, with the updated bodies bound.
void liquid_light(Liquid *liquid, const Bodies *bodies);

// Lets any shader find the surface.
void liquid_bind(const Liquid *liquid);

// The pixels that drawing may write.
Rect liquid_bounds(const Liquid *liquid, const ViewBlock *view);

// Those of them whose rays may pass a wave, and so need a full search.
Rect liquid_rough_bounds(const Liquid *liquid, const ViewBlock *view);

// Some that drawing writes whatever they held.
Rect liquid_hides(const Liquid *liquid, const ViewBlock *view);

// Cuts these pixels of the stage down to the parts that the liquid may leave in view.
Damage liquid_spares(const Liquid *liquid, const ViewBlock *view, const Damage *parts);

// Draws over a target that matches `stage`, with the liquid, the view, the bodies and the pool's
// lights bound.
void liquid_draw(Liquid *liquid, const ViewBlock *view, const Target *stage, const Target *target,
                 const Bodies *bodies);

enum { LIQUID_MAX_REFINED_SIDE = 2048 }; // interpolation adds detail up to this many texels
