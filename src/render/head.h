// Where the viewer's head is at each time. That depends on the settings and the time alone, so it
// is the same in every condition.
#pragma once

#include "base/error.h"
#include "base/setting.h"
#include "snapshot/recording.h"

typedef struct Camera Camera;

enum { MAX_KEYFRAMES = 64 };

typedef struct {
    char name[SETTING_NAME_SIZE];
    double time, position[3], look_at[3], roll;
    bool at_camera, looks_as_camera;
} HeadKeyframe;

typedef struct {
    bool sways, orbits;
    double amplitude[3], period;
    double orbit_speed;
    int keyframe_count;
    HeadKeyframe keyframes[MAX_KEYFRAMES];
    char recording[SETTING_PATH_SIZE];
} Head;

// All that a pose depends on.
typedef struct {
    const Camera *camera;
    double duration; // the time of the clip's last frame
    // Of head.recording, or NULL. Unturned, the head looks along -z with y up; without rotations it
    // keeps facing camera.look_at.
    Recording *recording;
} HeadPath;

// The axes have unit length.
typedef struct {
    double position[3], right[3], down[3], forward[3];
    double focus; // the distance to what is looked at
} Pose;

extern const Setting head_settings[];

// For its own keys and the camera's.
const char *head_why_unused(const Head *head, const char *path);
bool head_check(const Camera *camera, Error *error);

bool head_moves(const Head *head);
Pose head_pose(const HeadPath *path, double time);

// Poses from all along the path, for whatever must suit them all.
int head_survey_count(const HeadPath *path);
Pose head_survey(const HeadPath *path, int index);
