// One condition's settings, and what follows from them.
#pragma once

#include "base/error.h"
#include "media/encoding.h"
#include "render/camera.h"
#include "render/look.h"
#include "scene/labels.h"
#include "scene/landing.h"
#include "scene/match_targets.h"
#include "scene/overlays.h"
#include "scene/tiling.h"
#include "sim/world.h"

// It holds no pointers, so equal settings are equal bytes.
typedef struct Scene {
    double duration; // in a resolved scene, already cut at `ending`
    WorldSettings world;
    Look look;
    Camera camera;
    Encoding encoding;
    Overlays overlays;
    WordLabels labels;
    int seed; // of the labels and the tiling
    Tiling tiling;
    ViewportSeat seat; // no setting
    Ending ending;
    Landing landing;
    Presentation presentation;
    PairLook pair_look;
    PairRules pair_rules;
    Blinding blinding;
    MatchTargets match;
} Scene;

// Zeroes a scene that was zeroed before it was filled.
void scene_clear(Scene *scene);

// Of the members between two offsets.
uint64_t scene_hash_span(const Scene *scene, uint64_t so_far, size_t from, size_t to);

int scene_frames(const Scene *scene);

// The whole frames nearest to a time.
int scene_frames_in(const Scene *scene, double seconds);

FrameShape scene_frame_shape(const Scene *scene);

// Whether its solver is `none`.
bool scene_is_dry(const Scene *scene);

// Whether a point is in or under the liquid of a pool that starts full.
bool scene_submerges(const Scene *scene, const double point[3]);

// Of boxes, meshes and soft bodies, and the paddle that makes waves.
int scene_solid_count(const Scene *scene);

// The index of the object with this name, or -1.
int scene_find_object(const Scene *scene, const char *name);

// Refuses a name that no object has, unless it is empty.
bool scene_check_object(const Scene *scene, const char *key, const char *name, Error *error);

// An upper estimate of the memory for making one clip on one thread, in bytes.
size_t scene_memory(const Scene *scene, const WorldPlan *plan);
