// What a clip holds besides the pictures of its world: pauses, marks, a partner, a blinded name.
#pragma once

#include "base/error.h"
#include "base/setting.h"
#include "scene/pair_choice.h"
#include "scene/viewport.h"

typedef struct Scene Scene;

enum { MAX_PAIR_CLIPS = 5000, MAX_LISTED_WORDS = 32 };

typedef enum { MARK_RECTANGLE, MARK_ELLIPSE, MARK_CROSS } MarkShape;

// A stimulus's own first and last frames, then what its world reports.
typedef enum { CUE_START, CUE_END, CUE_RELEASE, CUE_IMPACT, CUE_LANDING, CUE_BOUNCE, CUE_APEX } Cue;

typedef struct {
    enum { FIXATION_CROSS, FIXATION_DOT } shape;
    enum { DURING_ALWAYS, DURING_PAUSES } during;
    double position[2], size, color[3], distance;
    bool at_focus;
} Fixation;

typedef struct {
    int cues; // a bit for each Cue
    char object[SETTING_TEXT_SIZE];
    enum { CORNER_TOP_LEFT, CORNER_TOP_RIGHT, CORNER_BOTTOM_LEFT, CORNER_BOTTOM_RIGHT } corner;
    double size;
    int frames;
} Photodiode;

typedef struct {
    double lead_in, lead_in_color[3], tail;
    bool lead_in_holds, has_fixation, has_photodiode;
    Fixation fixation;
    Photodiode photodiode;
} Presentation;

// The first of a pair is on the left, on top or earlier.
typedef enum { LAYOUT_SIDE_BY_SIDE, LAYOUT_STACKED, LAYOUT_SEQUENTIAL } PairLayout;

typedef struct {
    bool wanted;
    PairLayout layout;
    double gap, spacing, background[3];
} PairLook;

typedef struct {
    PairsWanted which;
    bool across_any, identical;
    char across[MAX_LISTED_WORDS][SETTING_TEXT_SIZE], standard[MAX_LISTED_WORDS][SETTING_TEXT_SIZE];
    int across_count, standard_count;
} PairRules;

typedef struct {
    bool wanted;
    char secret[SETTING_TEXT_SIZE];
} Blinding;

typedef struct {
    bool wanted;
    int event; // counts from CUE_RELEASE
    char object[SETTING_TEXT_SIZE];
    int count;
    double after;
} Ending;

// Its offsets count from the start of a Scene.
extern const SettingPart presentation_part;

// By Cue. From CUE_RELEASE on they are the kinds of Event.
extern const char *const cue_names[];

// By PairLayout.
extern const char *const pair_layout_names[];

// Checks what no single range can, naming the key at fault.
bool presentation_check(const Scene *scene, Error *error);

// Whether anything but its world is tied to its frames: pauses, marks, views or an ending.
bool scene_has_timeline(const Scene *scene);

// The cells that a pair has.
Grid pair_grid(const PairLook *look);

// Whether the fixation mark has a frame to show in, in the condition's own clip or in a pair's.
bool fixation_shows(const Scene *scene, bool in_pair);
