#include "scene/presentation.h"

#include "base/key_path.h"
#include "scene/scene.h"

#include <string.h>

enum { SHORTEST_SECRET = 8 };

const char *const cue_names[] = {"start",   "end",    "release", "impact",
                                 "landing", "bounce", "apex",    NULL};
static const char *const fixation_names[] = {"cross", "dot", NULL};
static const char *const during_names[] = {"always", "pauses", NULL};
static const char *const corner_names[] = {"top_left", "top_right", "bottom_left", "bottom_right",
                                           NULL};
const char *const pair_layout_names[] = {"side_by_side", "stacked", "sequential", NULL};
static const char *const which_names[] = {"one_factor", "all", NULL};

// clang-format off
static const Setting fixation_settings[] = {
    {"shape", SETTING_CHOICE, 0, offsetof(Fixation, shape), "\"cross\"", .choices = fixation_names,
     .help = "The mark, which has a black outline."},
    {"size", SETTING_NUMBER, 0, offsetof(Fixation, size), "0.025", 0.001, 1,
     .help = "Its width, as a share of the height of one eye's picture."},
    {"position", SETTING_NUMBER, 2, offsetof(Fixation, position), "[0, 0]", -0.5, 0.5,
     .help = "Right and up from straight ahead, as shares of the picture's width and height."},
    {"color", SETTING_COLOR, 0, offsetof(Fixation, color), "\"#ffffff\"", .help = "Its colour."},
    {"distance", SETTING_NUMBER, 0, offsetof(Fixation, distance), "\"look_at\"", 0.05, 1000, "m",
     .word = "look_at", .flag_offset = offsetof(Fixation, at_focus),
     .help = "How far ahead of the eyes it is seen in stereo; by default as far as camera.look_at."},
    {"during", SETTING_CHOICE, 0, offsetof(Fixation, during), "\"always\"", .choices = during_names,
     .help = "Whether it stays over the stimulus, or shows only in the lead-in and a pair's gap."},
    {0}};

static const Setting photodiode_settings[] = {
    {"events", SETTING_CHOICES, 0, offsetof(Photodiode, cues), "[\"start\", \"impact\"]", .choices = cue_names,
     .help = "When it turns white. A stimulus's first frame is start, and its last is end."},
    {"object", SETTING_TEXT, 0, offsetof(Photodiode, object), "\"\"",
     .help = "The only object whose events count; empty for all."},
    {"frames", SETTING_INTEGER, 0, offsetof(Photodiode, frames), "2", 1, 1000,
     .help = "How long it stays white."},
    {"corner", SETTING_CHOICE, 0, offsetof(Photodiode, corner), "\"bottom_right\"", .choices = corner_names,
     .help = "Of each eye's part of the frame, or of the whole frame behind lenses."},
    {"size", SETTING_NUMBER, 0, offsetof(Photodiode, size), "0.08", 0.01, 0.5,
     .help = "Its side with the border, as a share of the shorter side of one eye's picture."},
    {0}};

static const Setting presentation_settings[] = {
    {"lead_in", SETTING_NUMBER, 0, offsetof(Presentation, lead_in), "0", 0, 600, "s",
     .help = "A pause before the stimulus, which adds to duration."},
    {"lead_in_shows", SETTING_COLOR, 0, offsetof(Presentation, lead_in_color), "\"first_frame\"",
     .word = "first_frame", .flag_offset = offsetof(Presentation, lead_in_holds),
     .help = "The stimulus standing still, or a blank of one colour."},
    {"tail", SETTING_NUMBER, 0, offsetof(Presentation, tail), "0", 0, 600, "s",
     .help = "How long the last frame is held, which adds to duration."},
    {"fixation", SETTING_GROUP, 0, offsetof(Presentation, fixation), "null", .members = fixation_settings,
     .flag_offset = offsetof(Presentation, has_fixation), .help = "A mark to look at."},
    {"photodiode", SETTING_GROUP, 0, offsetof(Presentation, photodiode), "null", .members = photodiode_settings,
     .flag_offset = offsetof(Presentation, has_photodiode),
     .help = "A black patch whose middle turns white on the frame of an event."},
    {0}};

#define LOOK(member) offsetof(Scene, pair_look.member)
#define RULES(member) offsetof(Scene, pair_rules.member)
static const Setting pair_settings[] = {
    {"layout", SETTING_CHOICE, 0, LOOK(layout), "\"side_by_side\"", .choices = pair_layout_names,
     .help = "The first of a pair is on the left of each eye's picture, on top, or earlier."},
    {"spacing", SETTING_NUMBER, 0, LOOK(spacing), "0.02", 0, 0.5,
     .help = "Between two that show at once, as a share of one eye's picture."},
    {"gap", SETTING_NUMBER, 0, LOOK(gap), "0.5", 0, 600, "s", .help = "A blank between two that show in turn."},
    {"background", SETTING_COLOR, 0, LOOK(background), "\"#000000\"", .help = "Of the spacing or the gap."},
    {"which", SETTING_CHOICE, 0, RULES(which), "\"one_factor\"", .choices = which_names,
     .help = "The conditions that differ in one factor, or in any number."},
    {"across", SETTING_TEXTS, 0, RULES(across), "\"any\"", .rows = MAX_LISTED_WORDS,
     .count_offset = RULES(across_count), .word = "any", .flag_offset = RULES(across_any),
     .help = "The factors in which a pair may differ."},
    {"standard", SETTING_TEXTS, 0, RULES(standard), "[]", .rows = MAX_LISTED_WORDS,
     .count_offset = RULES(standard_count),
     .help = "One of each pair must have these levels, each written FACTOR=LEVEL as for --only."},
    {"identical", SETTING_BOOL, 0, RULES(identical), "false",
     .help = "Also pairs each condition, or each standard, with itself, for catch trials."},
    {0}};

static const Setting blinding_settings[] = {
    {"secret", SETTING_TEXT, 0, offsetof(Blinding, secret), "\"\"",
     .help = "Any phrase of 8 bytes or more. The same phrase gives the same names, and no output holds it."},
    {0}};

static const Setting ending_settings[] = {
    {"event", SETTING_CHOICE, 0, offsetof(Ending, event), "\"impact\"", .choices = cue_names + CUE_RELEASE,
     .help = "The kind of event."},
    {"object", SETTING_TEXT, 0, offsetof(Ending, object), "\"\"",
     .help = "The only object whose events count; empty for all."},
    {"count", SETTING_INTEGER, 0, offsetof(Ending, count), "1", 1, 1000000,
     .help = "1 for the first such event, 2 for the second, and so on."},
    {"after", SETTING_NUMBER, 0, offsetof(Ending, after), "0", -7200, 7200, "s",
     .help = "How long the stimulus runs on past the event's frame; if negative, it stops short."},
    {0}};

static const Setting settings[] = {
    {"end_at", SETTING_GROUP, 0, offsetof(Scene, ending), "null", .members = ending_settings,
     .flag_offset = offsetof(Scene, ending.wanted),
     .help = "Ends the stimulus on the frame of an event, which must come within duration."},
    {"presentation", SETTING_GROUP, 0, offsetof(Scene, presentation), .members = presentation_settings,
     .help = "What comes before, after and over the stimulus."},
    {"pairs", SETTING_GROUP, 0, 0, "null", .members = pair_settings, .flag_offset = LOOK(wanted),
     .help = "Adds clips that show two conditions, in both orders, and pairs.csv."},
    {"blinding", SETTING_GROUP, 0, offsetof(Scene, blinding), "null", .members = blinding_settings,
     .flag_offset = offsetof(Scene, blinding.wanted),
     .help = "Gives clips names that tell nothing of their conditions, and adds key.csv."},
    {0}};
// clang-format on

bool scene_has_timeline(const Scene *scene) {
    const Presentation *presentation = &scene->presentation;
    return presentation->lead_in > 0 || presentation->tail > 0 || presentation->has_photodiode ||
           scene->overlays.count || scene->pair_look.wanted || scene->ending.wanted ||
           scene->landing.wanted || scene->seat.count;
}

Grid pair_grid(const PairLook *look) {
    return (Grid){{1 + (look->layout == LAYOUT_SIDE_BY_SIDE), 1 + (look->layout == LAYOUT_STACKED)},
                  look->spacing};
}

bool fixation_shows(const Scene *scene, bool in_pair) {
    const Presentation *presentation = &scene->presentation;
    bool has_gap =
        in_pair && scene->pair_look.layout == LAYOUT_SEQUENTIAL && scene->pair_look.gap > 0;
    return presentation->has_fixation &&
           (presentation->fixation.during == DURING_ALWAYS || presentation->lead_in > 0 || has_gap);
}

static const char *why_unused(const void *values, const char *path) {
    const Scene *scene = values;
    bool in_turn = scene->pair_look.layout == LAYOUT_SEQUENTIAL;
    if (path_inside(path, "presentation.fixation") &&
        !fixation_shows(scene, scene->pair_look.wanted))
        return "it shows in pauses, and there is no lead-in or gap";
    if (!strcmp(path, "presentation.fixation.distance") && scene->camera.stereo == STEREO_MONO)
        return "mono has one eye";
    if (!strcmp(path, "presentation.lead_in_shows") && scene->presentation.lead_in == 0)
        return "there is no lead-in";
    if (!strcmp(path, "presentation.photodiode.object") &&
        scene->presentation.photodiode.cues < 1 << CUE_RELEASE)
        return "none of its events is an object's";
    if (!strcmp(path, "pairs.gap") && !in_turn) return "pairs.layout is not sequential";
    if (!strcmp(path, "pairs.spacing") && in_turn) return "pairs.layout is sequential";
    if (!strcmp(path, "pairs.background") && in_turn && scene->pair_look.gap == 0)
        return "there is no gap";
    return NULL;
}

const SettingPart presentation_part = {settings, why_unused};

static bool check_pause(const Scene *scene, const char *key, double seconds, Error *error) {
    return seconds == 0 || scene_frames_in(scene, seconds) > 0 ||
           error_at_key(error, key, "%g s is less than a frame at %d frames a second", seconds,
                        scene->world.fps);
}

static bool check_truth(const Scene *scene, Error *error) {
    if (!camera_wants_truth(&scene->camera)) return true;
    if (!scene->presentation.lead_in_holds)
        return error_at_key(error, "presentation.lead_in_shows",
                            "ground truth has a row for every frame, and a blank has no depth or "
                            "motion to give; show first_frame");
    return !scene->pair_look.wanted || scene->pair_look.layout == LAYOUT_SEQUENTIAL ||
           error_at_key(error, "pairs.layout",
                        "ground truth describes a condition's own clip, and %s pairs show it at "
                        "another size; make the pairs sequential, or leave out ground_truth",
                        pair_layout_names[scene->pair_look.layout]);
}

bool presentation_check(const Scene *scene, Error *error) {
    const Presentation *presentation = &scene->presentation;
    if (scene->blinding.wanted && strlen(scene->blinding.secret) < SHORTEST_SECRET)
        return error_at_key(error, "blinding.secret",
                            "give a phrase of your own, of %d letters or more; without one, anyone "
                            "with wavetank could work out the names",
                            SHORTEST_SECRET);
    if (presentation->has_photodiode && !presentation->photodiode.cues)
        return error_at_key(error, "presentation.photodiode.events",
                            "name at least one, or the patch never changes");
    return check_pause(scene, "presentation.lead_in", presentation->lead_in, error) &&
           check_pause(scene, "presentation.tail", presentation->tail, error) &&
           (scene->pair_look.layout != LAYOUT_SEQUENTIAL ||
            check_pause(scene, "pairs.gap", scene->pair_look.gap, error)) &&
           scene_check_object(scene, "presentation.photodiode.object",
                              presentation->photodiode.object, error) &&
           scene_check_object(scene, "end_at.object", scene->ending.object, error) &&
           check_truth(scene, error);
}
