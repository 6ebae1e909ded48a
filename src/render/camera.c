#include "render/camera.h"

#include "base/key_path.h"
#include "render/gl.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

const char *const stereo_names[] = {
    "mono",     "side_by_side",    "top_bottom", "separate", "half_side_by_side",
    "anaglyph", "row_interleaved", NULL};
static const char *const wanted_names[] = {"both", "left", "right", NULL};

// clang-format off
static const Setting camera_settings[] = {
    {"position", SETTING_NUMBER, 3, offsetof(Camera, position), "[0, 0.42, 0.42]", -1000, 1000, "m",
     .help = "The point between the eyes."},
    {"look_at", SETTING_NUMBER, 3, offsetof(Camera, look_at), "[0, 0, 0]", -1000, 1000, "m",
     .help = "The middle of the view. It has zero disparity, unless display.size is given."},
    {"fov", SETTING_NUMBER, 0, offsetof(Camera, fov), "48.9", 1, 150, "degrees",
     .help = "Horizontal field of view of one eye, unless display.size is given."},
    {"ipd", SETTING_NUMBER, 0, offsetof(Camera, ipd), "0.063", 0, 1, "m",
     .help = "Distance between the eyes."},
    {0}};

static const Setting output_settings[] = {
    {"size", SETTING_INTEGER, 2, offsetof(Camera, size), "[1920, 1080]", 16, 8192, "pixels",
     .help = "Width and height of the whole frame, both eyes included."},
    {"stereo", SETTING_CHOICE, 0, offsetof(Camera, stereo), "\"side_by_side\"", .choices = stereo_names,
     .help = "How the eyes share the frame. The left eye is on the left, on top, in red or in the first row."},
    {"eyes", SETTING_CHOICE, 0, offsetof(Camera, wanted), "\"both\"", .choices = wanted_names,
     .help = "Which of the separate clips to make."},
    {"swap_eyes", SETTING_BOOL, 0, offsetof(Camera, swap_eyes), "false",
     .help = "Puts each eye's picture in the other's place."},
    {"supersample", SETTING_INTEGER, 0, offsetof(Camera, supersample), "1", 1, 8,
     .help = "Takes n × n samples a pixel, in n × n times the drawing time. Edges are smooth at 1 too."},
    {0}};

static const Setting truth_settings[] = {
    {"depth", SETTING_BOOL, 0, TRUTH_DEPTH, "false", .help = "Distance along the line of sight, in metres."},
    {"disparity", SETTING_BOOL, 0, TRUTH_DISPARITY, "false",
     .help = "A point's column in the left eye less its column in the right, in pixels."},
    {"normals", SETTING_BOOL, 0, TRUTH_NORMALS, "false", .help = "Unit normals, in the scene's axes."},
    {"flow", SETTING_BOOL, 0, TRUTH_FLOW, "false", .help = "Motion to the next frame, in pixels right and down."},
    {"masks", SETTING_BOOL, 0, TRUTH_MASKS, "false", .help = "A label for what each pixel shows."},
    {0}};

static const Setting room_settings[] = {
    {"backdrop", SETTING_COLOR, 0, offsetof(Camera, backdrop.color), "\"#000000\"",
     .help = "Colour of everything beyond the sheet, whatever the light."},
    {0}};

static const Setting settings[] = {
    {"room", SETTING_GROUP, .members = room_settings},
    {"camera", SETTING_GROUP, .members = camera_settings, .help = "The viewer."},
    {"head", SETTING_GROUP, 0, offsetof(Camera, head), .members = head_settings,
     .help = "How the viewer moves. Orbit and sway add to the camera, the keyframes or the recording."},
    {"display", SETTING_GROUP, 0, offsetof(Camera, display), .members = display_settings,
     .help = "What the clips will be shown on."},
    {"ar", SETTING_GROUP, 0, offsetof(Camera, backdrop), .members = backdrop_settings,
     .help = "The real world behind the scene, as in augmented reality."},
    {"output", SETTING_GROUP, .members = output_settings, .help = "The clips."},
    {"ground_truth", SETTING_GROUP, 0, offsetof(Camera, truth), .members = truth_settings,
     .help = "Arrays to write beside each clip, for each eye."},
    {0}};
// clang-format on

static const char *why_unused(const void *values, const char *path) {
    const Camera *camera = values;
    if (camera->stereo == STEREO_MONO &&
        (!strcmp(path, "camera.ipd") || !strcmp(path, "output.swap_eyes") ||
         !strcmp(path, "ground_truth.disparity") || !strcmp(path, "ar.distance")))
        return "mono has one eye";
    if (camera->stereo != STEREO_SEPARATE && !strcmp(path, "output.eyes"))
        return "output.stereo is not separate";
    if (!camera->display.unknown && !strcmp(path, "camera.fov"))
        return "the display's size and distance decide the field of view";
    if (camera->ipd == 0 && camera->backdrop.eyes == BACKDROP_SAME &&
        (!strcmp(path, "output.swap_eyes") || !strcmp(path, "ar.distance")))
        return "camera.ipd is 0, so both eyes see the same";
    if (path_inside(path, "camera") || path_inside(path, "head"))
        return head_why_unused(&camera->head, path);
    if (path_inside(path, "display")) return display_why_unused(&camera->display, path);
    return backdrop_why_unused(&camera->backdrop, path);
}

const SettingPart camera_part = {settings, why_unused};

static bool check_halves(const Camera *camera, Error *error) {
    Stereo stereo = camera->stereo;
    bool across = stereo == STEREO_SIDE_BY_SIDE || stereo == STEREO_HALF_SIDE_BY_SIDE;
    bool down = stereo == STEREO_TOP_BOTTOM || stereo == STEREO_ROW_INTERLEAVED;
    if ((across || down) && camera->size[down] % 2)
        return error_at_key(error, "output.size",
                            "%s needs an even %s, to halve between the eyes; %d is odd",
                            stereo_names[stereo], down ? "height" : "width", camera->size[down]);
    return true;
}

bool camera_check(const Camera *camera, Error *error) {
    if (!head_check(camera, error) || !check_halves(camera, error) || !display_check(camera, error))
        return false;
    EyeWindow window = display_window(camera, EYE_LEFT);
    int side = MAX(window.size[0], window.size[1]);
    if (side > GL_LARGEST_SIDE)
        return error_at_key(error, "output.size",
                            "these lenses need %d pixels along a side of each eye, and the most is "
                            "%d; lower the size or display.lenses.half_angle",
                            side, GL_LARGEST_SIDE);
    if (side * camera->supersample > GL_LARGEST_SIDE)
        return error_at_key(
            error, "output.supersample",
            "an eye can have %d samples along a side, so at this size the most is %d",
            GL_LARGEST_SIDE, GL_LARGEST_SIDE / side);
    return true;
}

int camera_eyes(const Camera *camera, EyePlace eyes[2]) {
    Eye side = camera->stereo == STEREO_MONO  ? EYE_BETWEEN
               : camera->wanted == WANT_RIGHT ? EYE_RIGHT
                                              : EYE_LEFT;
    EyeWindow window = display_window(camera, side);
    eyes[0] =
        (EyePlace){camera->swap_eyes ? -side : side, side, {0, 0, window.size[0], window.size[1]}};
    if (camera->stereo == STEREO_MONO || camera->stereo == STEREO_SEPARATE) return 1;
    eyes[1] = camera_other_eye(eyes[0]);
    if (camera->stereo == STEREO_TOP_BOTTOM)
        eyes[1].place.y = window.size[1];
    else
        eyes[1].place.x = window.size[0];
    return 2;
}

EyePlace camera_other_eye(EyePlace eye) {
    return (EyePlace){-eye.eye, -eye.side, eye.place};
}

Rect camera_first_part(const Camera *camera) {
    Rect part = {0, 0, camera->size[0], camera->size[1]};
    if (camera->stereo == STEREO_SIDE_BY_SIDE || camera->stereo == STEREO_HALF_SIDE_BY_SIDE)
        part.width /= 2;
    if (camera->stereo == STEREO_TOP_BOTTOM) part.height /= 2;
    return part;
}

bool camera_mixes_eyes(const Camera *camera) {
    return camera->stereo == STEREO_ANAGLYPH || camera->stereo == STEREO_ROW_INTERLEAVED;
}

bool camera_wants_truth(const Camera *camera) {
    return memchr(camera->truth, true, sizeof camera->truth) != NULL;
}

const char *eye_name(Eye eye) {
    return eye == EYE_LEFT ? "left" : eye == EYE_RIGHT ? "right" : "mono";
}
