// Draws the objects, and works out where their shadows can fall.
#pragma once

#include "render/crowd.h"
#include "render/projection.h"
#include "render/setup.h"

typedef struct Bodies Bodies;

// `setup` must outlive the bodies.
Bodies *bodies_create(const Setup *setup, const Look *look, Error *error);
void bodies_destroy(Bodies *bodies);

// Those wholly below the height `waterline` are left for a clear liquid to show.
void bodies_update(Bodies *bodies, const Snapshot *snapshot, float waterline);

typedef struct {
    Box own;
    Box shade;       // holds all of the liquid that it darkens, and may be empty or endless
    bool is_emerged; // not wholly under the liquid
    bool is_solid;   // a box or a mesh
} BodyReach;

// Of the bodies that can be seen, over a liquid that stands no higher than this. Returns how many.
int bodies_reach(const Bodies *bodies, float highest, BodyReach reaches[MAX_BODIES]);

// The first leaves its rectangles for the caller to fill. The second is for what the eye sees
// directly. The third is for a lamp's rays through the corners of a level grid over the surface.
Crowd bodies_crowd(const Bodies *bodies);
Crowd bodies_crowd_in_view(const Bodies *bodies, const ViewBlock *view);
Crowd bodies_crowd_under_lamp(const Bodies *bodies, int lamp, Box surface, float steepest,
                              const int cells[2]);

// Lets any shader see the bodies, or else a world without them.
void bodies_bind(const Bodies *bodies, bool present);

// Adds the pixels of the stage that the bodies may darken, and those that they may cover.
void bodies_shade(const Bodies *bodies, const ViewBlock *view, Damage *shaded);
void bodies_cover(const Bodies *bodies, const ViewBlock *view, Damage *covered);

// Both need the bodies, any liquid, the view and the pool's lights bound. The first comes before
// the liquid is drawn, and the second draws over all the rest.
void bodies_prepare(const Bodies *bodies, const ViewBlock *view);
void bodies_draw(const Bodies *bodies, const ViewBlock *view, const Target *target, Rect part);

// What the picture of a dry scene owes to one body.
typedef struct {
    uint64_t form; // a hash of its pose and its skin
    vec3s color;
    Rect own, occlusion, shadows;
} Footprint;

// Fills one for each body of the cast.
void bodies_footprints(const Bodies *bodies, const ViewBlock *view, Footprint *footprints);

// True only if none of the stage would show in these pixels.
bool bodies_hide_stage(const Bodies *bodies, const ViewBlock *view, Rect rect);
