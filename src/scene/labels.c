#include "scene/labels.h"

#include "base/memory.h"
#include "math/random.h"
#include "scene/scene.h"
#include "sim/motion.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

static const double MOMENT = 1e-9; // seconds that rounding may be off by

// Everyday English nouns of three letters.
static const char usual_words[][4] = {
    "ANT", "ARM", "BAG", "BAT", "BED", "BEE", "BOX", "BOY", "BUS", "CAP", "CAR", "CAT",
    "COW", "CUP", "DAY", "DOG", "EAR", "EGG", "EYE", "FAN", "FOG", "FOX", "GAS", "HAT",
    "HEN", "ICE", "INK", "JAM", "JAR", "JOB", "KEY", "LAW", "LEG", "LID", "LIP", "LOG",
    "MAN", "MAP", "MUD", "NET", "NUT", "OAK", "OIL", "OWL", "PAN", "PEN", "PIE", "PIG",
    "POT", "RAT", "RUG", "SEA", "SKY", "SUN", "TEA", "TOE", "TOY", "VAN", "WEB", "ZOO"};

// clang-format off
static const Setting label_settings[] = {
    {"words", SETTING_TEXTS, 0, offsetof(WordLabels, words), "\"usual\"", .rows = MAX_LABEL_WORDS,
     .count_offset = offsetof(WordLabels, word_count), .word = "usual", .flag_offset = offsetof(WordLabels, usual_words),
     .help = "Drawn at random, and none twice in a clip. The usual ones are 60 English nouns of three letters."},
    {"objects", SETTING_TEXTS, 0, offsetof(WordLabels, objects), "\"free\"", .rows = MAX_LISTED_WORDS,
     .count_offset = offsetof(WordLabels, object_count), .word = "free", .flag_offset = offsetof(WordLabels, any_object),
     .help = "Each word goes on one of these, at random; by default on any object without a path."},
    {"count", SETTING_INTEGER, 0, offsetof(WordLabels, count), "1", 1, MAX_OVERLAYS,
     .help = "How many times a word shows. Each viewport has its own word then."},
    {"first", SETTING_NUMBER, 0, offsetof(WordLabels, first), "1", 0, 7200, "s", .help = "When the first is due."},
    {"every", SETTING_NUMBER, 0, offsetof(WordLabels, every), "1.5", 0.001, 7200, "s", .help = "From one that is due to the next."},
    {"jitter", SETTING_NUMBER, 0, offsetof(WordLabels, jitter), "0", 0, 7200, "s",
     .help = "Each comes later than it is due, by a random time of up to this."},
    {"duration", SETTING_NUMBER, 0, offsetof(WordLabels, duration), "0.5", 0.001, 7200, "s",
     .help = "How long each shows, rounded to whole frames."},
    {"font_size", SETTING_NUMBER, 0, offsetof(WordLabels, font_size), "0.03", 0.001, 1,
     .help = "The em height, as a share of the view's height."},
    {"bold", SETTING_BOOL, 0, offsetof(WordLabels, bold), "true", .help = "Sets them in DejaVu Sans Bold."},
    {"color", SETTING_COLOR, 0, offsetof(WordLabels, color), "\"#000000\"", .help = "Their colour, whatever the light."},
    {0}};

static const Setting settings[] = {
    {"labels", SETTING_GROUP, 0, offsetof(Scene, labels), "null", .members = label_settings,
     .flag_offset = offsetof(Scene, labels.wanted), .help = "Random words that flash on objects, and that the sidecar logs."},
    {0}};
// clang-format on

static const char *why_unused(const void *values, const char *path) {
    const Scene *scene = values;
    return scene->labels.count == 1 && !strcmp(path, "labels.every") ? "labels.count is 1" : NULL;
}

const SettingPart labels_part = {settings, why_unused};

static int word_count(const WordLabels *labels) {
    return labels->usual_words ? COUNT_OF(usual_words) : labels->word_count;
}

static bool check_words(const Scene *scene, Error *error) {
    const WordLabels *labels = &scene->labels;
    int needed = labels->count * MAX(1, scene->seat.count);
    if (word_count(labels) < needed)
        return error_at_key(error, "labels.words",
                            "a clip needs %d and there are %d; list more, or lower labels.count",
                            needed, word_count(labels));
    for (int i = 0; i < labels->word_count; i++) {
        if (!*labels->words[i]) return error_at_key(error, "labels.words", "one is empty");
        for (int j = 0; j < i; j++)
            if (!strcmp(labels->words[i], labels->words[j]))
                return error_at_key(error, "labels.words", "\"%s\" is there twice",
                                    labels->words[i]);
    }
    return true;
}

static bool check_labels(const Scene *scene, Error *error) {
    const WordLabels *labels = &scene->labels;
    if (labels->count + scene->overlays.count > MAX_OVERLAYS)
        return error_at_key(error, "labels.count",
                            "with the overlays, that is past the limit of %d", MAX_OVERLAYS);
    if (scene_frames_in(scene, labels->duration) < 1)
        return error_at_key(error, "labels.duration", "%g s is less than a frame",
                            labels->duration);
    if (labels->count > 1 && labels->every < labels->duration + labels->jitter - MOMENT)
        return error_at_key(error, "labels.every",
                            "words could overlap; it must be at least duration and jitter, %g s",
                            labels->duration + labels->jitter);
    if (pool_moves(&scene->world))
        return error_at_key(error, "labels", "a word cannot follow an object in a pool that moves");
    for (int i = 0; i < labels->object_count; i++)
        if (!scene_check_object(scene, "labels.objects", labels->objects[i], error)) return false;
    return check_words(scene, error);
}

// The frames on which one shows: from `span[0]` up to but not `span[1]`.
static void find_span(const Scene *scene, int flash, int span[2]) {
    const WordLabels *labels = &scene->labels;
    double delay =
        labels->jitter * random_uniform(random_stream(scene->seed, "label times"), flash);
    span[0] = scene_frames_in(scene, labels->first + flash * labels->every + delay);
    span[1] = span[0] + scene_frames_in(scene, labels->duration);
}

// Not if it is absent, or is released again and jumps away, while the word shows.
static bool can_bear(const Scene *scene, int index, const Overlay *label) {
    const WordLabels *labels = &scene->labels;
    const BodySettings *body = &scene->world.bodies[index];
    bool is_listed = labels->any_object && !body->guided;
    for (int i = 0; i < labels->object_count; i++)
        is_listed |= scene_find_object(scene, labels->objects[i]) == index;
    if (!is_listed || !body->dropped) return is_listed;
    const Drop *drop = &body->drop;
    double age = label->from - drop->first + MOMENT; // a word may come on with the release
    return age >= 0 &&
           (drop->once || fmod(age, drop->every) + labels->duration <= drop->every + 2 * MOMENT);
}

static bool choose_object(const Scene *scene, int turn, Overlay *label, Error *error) {
    int candidates[MAX_BODIES], count = 0;
    for (int i = 0; i < scene->world.body_count; i++)
        if (can_bear(scene, i, label)) candidates[count++] = i;
    if (!count)
        return error_at_key(error, "labels",
                            "no object is there to bear a word from %g s to %g s; change their "
                            "times, or labels.objects",
                            label->from, label->until);
    double share = random_uniform(random_stream(scene->seed, "label objects"), turn);
    snprintf(label->object, sizeof label->object, "%s",
             scene->world.bodies[candidates[(int)(share * count)]].name);
    return true;
}

bool labels_place(Scene *scene, Error *error) {
    const WordLabels *labels = &scene->labels;
    if (!labels->wanted) return true;
    if (!check_labels(scene, error) || !labels_check_end(scene, scene_frames(scene), error))
        return false;
    int span[2] = {0};
    for (int flash = 0; flash < labels->count; flash++) {
        int turn = flash * MAX(1, scene->seat.count) + scene->seat.index, last_end = span[1];
        int word = random_rank(random_stream(scene->seed, "label words"), turn, word_count(labels));
        find_span(scene, flash, span);
        if (span[0] < last_end)
            return error_at_key(
                error, "labels.every",
                "two words would overlap, since duration is rounded up to %d frames; lengthen this",
                span[1] - span[0]);
        // Member by member, so that the padding stays zeroed.
        Overlay *label = &scene->overlays.items[scene->overlays.count++];
        snprintf(label->text, sizeof label->text, "%s",
                 labels->usual_words ? usual_words[word] : labels->words[word]);
        memcpy(label->color, labels->color, sizeof label->color);
        label->from = (double)span[0] / scene->world.fps;
        label->until = (double)span[1] / scene->world.fps;
        label->font_size = labels->font_size;
        label->bold = labels->bold;
        label->copies[0] = label->copies[1] = 1;
        label->steady = label->one_color = label->all_at_once = true;
        if (!choose_object(scene, turn, label, error)) return false;
    }
    return true;
}

bool labels_check_end(const Scene *scene, int frames, Error *error) {
    if (!scene->labels.wanted) return true;
    int span[2];
    find_span(scene, scene->labels.count - 1, span);
    return span[1] <= frames ||
           error_at_key(error, "labels",
                        "the last would show until %g s, and the stimulus ends at %g s",
                        (double)span[1] / scene->world.fps, (double)frames / scene->world.fps);
}
