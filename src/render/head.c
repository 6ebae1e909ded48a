#include "render/head.h"

#include "render/camera.h"
#include "render/uniforms.h"

#include <string.h>

enum { SURVEY_POSES = 97 }; // 96 steps meet the peaks of most sways
static const float NEAREST_FOCUS = 1e-3f;

// clang-format off
static const Setting sway_settings[] = {
    {"amplitude", SETTING_NUMBER, 3, offsetof(Head, amplitude), "[0.05, 0, 0]", -100, 100, "m",
     .help = "The farthest that the head goes to its right, up and back."},
    {"period", SETTING_NUMBER, 0, offsetof(Head, period), "4", 0.05, 10000, "s",
     .help = "Time for one swing to each side."},
    {0}};

static const Setting orbit_settings[] = {
    {"speed", SETTING_NUMBER, 0, offsetof(Head, orbit_speed), "10", -720, 720, "degrees/s",
     .help = "Positive is to the viewer's right."},
    {0}};

static const Setting keyframe_settings[] = {
    {"time", SETTING_NUMBER, 0, offsetof(HeadKeyframe, time), "0", 0, 7200, "s",
     .help = "When the head has this pose."},
    {"position", SETTING_NUMBER, 3, offsetof(HeadKeyframe, position), "\"camera\"", -1000, 1000, "m",
     .word = "camera", .flag_offset = offsetof(HeadKeyframe, at_camera), .help = "The point between the eyes."},
    {"look_at", SETTING_NUMBER, 3, offsetof(HeadKeyframe, look_at), "\"camera\"", -1000, 1000, "m",
     .word = "camera", .flag_offset = offsetof(HeadKeyframe, looks_as_camera), .help = "The middle of the view."},
    {"roll", SETTING_NUMBER, 0, offsetof(HeadKeyframe, roll), "0", -360, 360, "degrees",
     .help = "Tilt towards the left shoulder."},
    {0}};

const Setting head_settings[] = {
    {"sway", SETTING_GROUP, 0, 0, "null", .members = sway_settings, .flag_offset = offsetof(Head, sways),
     .help = "Swings as a sine, and keeps facing the same point."},
    {"orbit", SETTING_GROUP, 0, 0, "null", .members = orbit_settings, .flag_offset = offsetof(Head, orbits),
     .help = "Circles the vertical through the point that it faces."},
    {"keyframes", SETTING_MAP, MAX_KEYFRAMES, offsetof(Head, keyframes), .members = keyframe_settings,
     .item_size = sizeof(HeadKeyframe), .count_offset = offsetof(Head, keyframe_count),
     .help = "Poses, by name, that the head passes through smoothly."},
    {"recording", SETTING_FILE, 0, offsetof(Head, recording), "null",
     .help = "A CSV of time, x, y and z, and perhaps qx, qy, qz and qw, or yaw, pitch and roll."},
    {0}};
// clang-format on

// A pose as it is interpolated.
typedef union {
    struct {
        vec3s position, target;
        float roll;
    };
    float raw[7];
} Aim;

const char *head_why_unused(const Head *head, const char *path) {
    if (!strcmp(path, "head.sway.period") && glms_vec3_eq(vec3_from(head->amplitude), 0))
        return "the sway has no amplitude";
    bool is_position = !strcmp(path, "camera.position");
    if (is_position && *head->recording) return "head.recording places the head";
    if (!head->keyframe_count || (!is_position && strcmp(path, "camera.look_at") != 0)) return NULL;
    for (const HeadKeyframe *key = head->keyframes; key < head->keyframes + head->keyframe_count;
         key++)
        if (is_position ? key->at_camera : key->looks_as_camera) return NULL;
    return "every one of head.keyframes has its own";
}

static Aim aim_of_camera(const Camera *camera) {
    return (Aim){.position = vec3_from(camera->position), .target = vec3_from(camera->look_at)};
}

static Aim aim_of_keyframe(const Camera *camera, const HeadKeyframe *key) {
    return (Aim){.position = vec3_from(key->at_camera ? camera->position : key->position),
                 .target = vec3_from(key->looks_as_camera ? camera->look_at : key->look_at),
                 .roll = glm_rad((float)key->roll)};
}

static float focus_of(Aim aim) {
    return glms_vec3_distance(aim.position, aim.target);
}

bool head_check(const Camera *camera, Error *error) {
    const Head *head = &camera->head;
    if (head->keyframe_count && *head->recording)
        return error_at_key(error, "head.recording", "give either this or head.keyframes");
    if (!head->keyframe_count && !*head->recording &&
        focus_of(aim_of_camera(camera)) < NEAREST_FOCUS)
        return error_at_key(error, "camera.position",
                            "the camera must be at least 1 mm from camera.look_at");
    for (const HeadKeyframe *key = head->keyframes; key < head->keyframes + head->keyframe_count;
         key++) {
        if (focus_of(aim_of_keyframe(camera, key)) < NEAREST_FOCUS)
            return error_at_key(error, "head.keyframes",
                                "%s must be at least 1 mm from what it looks at", key->name);
        for (const HeadKeyframe *other = head->keyframes; other < key; other++)
            if (other->time == key->time)
                return error_at_key(error, "head.keyframes", "%s and %s have the same time, %g s",
                                    other->name, key->name, key->time);
    }
    return true;
}

bool head_moves(const Head *head) {
    return head->sways || head->orbits || head->keyframe_count || *head->recording;
}

// The first keyframe after the time, or for a direction of -1 the last before it. NULL if none.
static const HeadKeyframe *neighbour(const Head *head, double time, int direction) {
    const HeadKeyframe *found = NULL;
    for (const HeadKeyframe *key = head->keyframes; key < head->keyframes + head->keyframe_count;
         key++)
        if ((key->time - time) * direction > 0 &&
            (!found || (key->time - found->time) * direction < 0))
            found = key;
    return found;
}

// The harmonic mean of the rates on either side never overshoots, so two equal keyframes hold the
// head still. It starts and ends at rest.
static Aim rate_at(const Camera *camera, const HeadKeyframe *key) {
    const HeadKeyframe *before = neighbour(&camera->head, key->time, -1);
    const HeadKeyframe *after = neighbour(&camera->head, key->time, 1);
    Aim rate = {0}, here = aim_of_keyframe(camera, key);
    if (!before || !after) return rate;
    Aim from = aim_of_keyframe(camera, before), to = aim_of_keyframe(camera, after);
    for (int i = 0; i < 7; i++) {
        float in = (here.raw[i] - from.raw[i]) / (float)(key->time - before->time);
        float out = (to.raw[i] - here.raw[i]) / (float)(after->time - key->time);
        rate.raw[i] = in * out > 0 ? 2 * in * out / (in + out) : 0;
    }
    return rate;
}

static Aim aim_between_keyframes(const Camera *camera, double time) {
    const HeadKeyframe *next = neighbour(&camera->head, time, 1);
    const HeadKeyframe *last = neighbour(&camera->head, next ? next->time : INFINITY, -1);
    if (!next || !last) return aim_of_keyframe(camera, next ? next : last);
    Aim from = aim_of_keyframe(camera, last), to = aim_of_keyframe(camera, next), aim;
    Aim leaving = rate_at(camera, last), arriving = rate_at(camera, next);
    float span = (float)(next->time - last->time), share = (float)(time - last->time) / span;
    for (int i = 0; i < 7; i++)
        aim.raw[i] = glm_hermite(share, from.raw[i], span * leaving.raw[i], span * arriving.raw[i],
                                 to.raw[i]);
    return aim;
}

// Columns: right, up and back.
static mat3s axes_of(Aim aim) {
    vec3s back = glms_vec3_sub(aim.position, aim.target);
    back = focus_of(aim) > 1e-6f ? glms_vec3_normalize(back) : GLMS_ZUP;
    vec3s right = glms_vec3_cross(GLMS_YUP, back);
    right = glms_vec3_norm(right) > 1e-6f ? glms_vec3_normalize(right) : GLMS_XUP;
    right = glms_vec3_rotate(right, aim.roll, back);
    return (mat3s){.col = {right, glms_vec3_cross(back, right), back}};
}

// The roll is whatever the rotation has beyond facing its target.
static Aim turned(Aim aim, versors rotation, float focus) {
    mat3s wanted = glms_quat_mat3(rotation);
    aim.target = glms_vec3_muladds(wanted.col[2], -focus, aim.position);
    mat3s level = axes_of(aim);
    aim.roll = atan2f(glms_vec3_dot(wanted.col[0], level.col[1]),
                      glms_vec3_dot(wanted.col[0], level.col[0]));
    return aim;
}

static Aim aim_in_recording(const HeadPath *path, double time) {
    int low = 0, high = path->recording->count - 1;
    while (high - low > 1) {
        int middle = (low + high) / 2;
        *(path->recording->samples[middle].time <= time ? &low : &high) = middle;
    }
    const PoseSample *from = &path->recording->samples[low], *to = &path->recording->samples[high];
    float share = high > low ? (float)fmin((time - from->time) / (to->time - from->time), 1) : 0;
    Aim aim = aim_of_camera(path->camera);
    aim.position = vec3_from(path->recording->samples->position);
    float focus = fmaxf(focus_of(aim), NEAREST_FOCUS);
    aim.position = glms_vec3_lerp(vec3_from(from->position), vec3_from(to->position), share);
    if (!path->recording->has_rotations) return aim;
    versors first = glms_quat_init((float)from->rotation[0], (float)from->rotation[1],
                                   (float)from->rotation[2], (float)from->rotation[3]);
    versors second = glms_quat_init((float)to->rotation[0], (float)to->rotation[1],
                                    (float)to->rotation[2], (float)to->rotation[3]);
    return turned(aim, glms_quat_nlerp(first, second, share), focus);
}

Pose head_pose(const HeadPath *path, double time) {
    const Head *head = &path->camera->head;
    Aim aim = path->recording        ? aim_in_recording(path, time)
              : head->keyframe_count ? aim_between_keyframes(path->camera, time)
                                     : aim_of_camera(path->camera);
    if (head->sways) {
        vec3s reach = glms_mat3_mulv(axes_of(aim), vec3_from(head->amplitude));
        float swing = (float)sin(2 * M_PI * time / head->period);
        aim.position = glms_vec3_muladds(reach, swing, aim.position);
    }
    float angle = head->orbits ? glm_rad((float)fmod(head->orbit_speed * time, 360)) : 0;
    mat3s axes = axes_of(aim);
    for (int i = 0; i < 3; i++) axes.col[i] = glms_vec3_rotate(axes.col[i], angle, GLMS_YUP);
    vec3s arm = glms_vec3_rotate(glms_vec3_sub(aim.position, aim.target), angle, GLMS_YUP);

    Pose pose = {.focus = fmaxf(focus_of(aim), NEAREST_FOCUS)};
    for (int i = 0; i < 3; i++) {
        pose.position[i] = aim.target.raw[i] + arm.raw[i];
        pose.right[i] = axes.col[0].raw[i];
        pose.down[i] = -axes.col[1].raw[i];
        pose.forward[i] = -axes.col[2].raw[i];
    }
    return pose;
}

int head_survey_count(const HeadPath *path) {
    return head_moves(&path->camera->head) ? SURVEY_POSES : 1;
}

Pose head_survey(const HeadPath *path, int index) {
    return head_pose(path, path->duration * index / (SURVEY_POSES - 1));
}
