// The viewer: where the eyes are, what they look at the clip on, and how they share a frame.
#pragma once

#include "base/error.h"
#include "base/picture.h"
#include "base/setting.h"
#include "render/backdrop.h"
#include "render/display.h"
#include "render/head.h"

typedef enum {
    STEREO_MONO,
    STEREO_SIDE_BY_SIDE,
    STEREO_TOP_BOTTOM,
    STEREO_SEPARATE,
    STEREO_HALF_SIDE_BY_SIDE,
    STEREO_ANAGLYPH,
    STEREO_ROW_INTERLEAVED,
} Stereo;

extern const char *const stereo_names[]; // ends with NULL

typedef enum { EYE_LEFT = -1, EYE_BETWEEN = 0, EYE_RIGHT = 1 } Eye;
typedef enum { WANT_BOTH, WANT_LEFT, WANT_RIGHT } EyesWanted;
typedef enum { TRUTH_DEPTH, TRUTH_DISPARITY, TRUTH_NORMALS, TRUTH_FLOW, TRUTH_MASKS } TruthKind;
enum { TRUTH_KINDS = TRUTH_MASKS + 1 };

typedef struct Camera {
    double position[3], look_at[3];
    double fov; // horizontal, for one eye, in degrees
    double ipd;
    int size[2]; // of the whole frame
    Stereo stereo;
    EyesWanted wanted; // of separate clips
    bool swap_eyes;
    int supersample;
    Display display;
    Head head;
    Backdrop backdrop;
    bool truth[TRUTH_KINDS];
    EyeWindow viewports[2]; // no setting: if not zero, each side draws this in place of its whole
} Camera;

// Eyes are drawn with square pixels on a canvas. In the plain layouts that is the frame itself, and
// render/mapping.h makes the frame from it in the others.
typedef struct {
    Eye eye;    // whose view it is
    Eye side;   // which eye the layout sends it to
    Rect place; // on the canvas
} EyePlace;

extern const SettingPart camera_part;

// Checks what no single range can, naming the key at fault.
bool camera_check(const Camera *camera, Error *error);

// Where each eye of one clip goes, the left side first. Returns how many there are. For separate
// clips, the camera must want one eye to say which.
int camera_eyes(const Camera *camera, EyePlace eyes[2]);

// Its partner, at the same place, whether or not the clip holds that.
EyePlace camera_other_eye(EyePlace eye);

// The part of the frame that the first eye has to itself, or else all of it.
Rect camera_first_part(const Camera *camera);

// Whether the eyes lie in neighbouring rows or in the colours of one pixel.
bool camera_mixes_eyes(const Camera *camera);

bool camera_wants_truth(const Camera *camera);

// "left", "right" or "mono".
const char *eye_name(Eye eye);
