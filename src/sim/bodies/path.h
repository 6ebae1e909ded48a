// Keyframed and recorded paths, of objects and of containers.
#pragma once

#include "sim/bodies/body.h"

// All that a place and a rotation depend on. It holds for one call.
typedef struct {
    const Path *path;
    const Recording *recording;        // NULL if the path has none, or it is not read yet
    const double *position, *rotation; // the settings of those names
} Guide;

// `own` is one of the surroundings' bodies.
Guide body_guide(const BodySettings *own, const Surroundings *around);

static inline bool path_places(const Path *path) {
    return path->points.count > 0 || *path->recording;
}

static inline const char *path_place_key(const Path *path) {
    return *path->recording ? "path.recording" : "path.points";
}

// On failure, `key` is the one at fault, such as "path.points".
bool path_check(const Guide *guide, const char **key, Error *error);

// As in SettingPart, for a key of the path's owner.
const char *path_why_unused(const Path *path, const char *key);

// Other keyframes that keep to a path's `smooth` and `loop`.
bool path_check_keyframes(const Path *path, const Keyframes *keyframes, Error *error);
Vector path_keyframes_at(const Path *path, const Keyframes *keyframes, double time);

// Of its points or its recording.
int path_row_count(const Guide *guide);
double path_row_time(const Guide *guide, int row);

// The turn about y that brings +x round to `motion`.
Quaternion path_heading(Vector motion);

// The turn about y with which a body that steers sets out.
Quaternion path_first_heading(const Guide *guide);

// The heading one tick later, on the way to that of `motion`.
Quaternion path_steer(Quaternion heading, Vector motion);

Vector path_position(const Guide *guide, double time);
Quaternion path_rotation(const Guide *guide, Quaternion heading, double time);
