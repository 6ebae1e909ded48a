// What a rendered folder offers an experiment, as its tables and sidecars tell it.
#pragma once

#include "media/csv_table.h"
#include "scene/design.h"
#include "scene/pair_choice.h"

// Paths from the folder. They are the same unless each eye has a clip of its own.
typedef struct {
    const char *eyes[2];
} Showing;

typedef struct {
    Pair pair; // as shown, so `first` may be the later condition
    Showing showing;
} PairShowing;

// From a sidecar's `landing`.
typedef struct {
    double x, width;
    cJSON *paddles[2]; // for the clip of each eye; NULL if it has none
} PaddleLanding;

typedef struct {
    CsvTable conditions, pairs;
    int count, factor_count, pair_count;
    const char *factors[MAX_FACTORS + 1]; // ends with NULL
    int factor_columns[MAX_FACTORS], level_counts[MAX_FACTORS];
    int *levels;             // a row of level numbers for each condition
    uint64_t *level_hashes;  // by condition, of its sidecar's `levels`
    Showing *clips;          // by condition
    PaddleLanding *landings; // by condition
    PairShowing *pair_clips; // sorted
    PairLayout arrangement;  // of the pair clips
    Stereo stereo;           // output.stereo; the first that is not mono, where clips differ
    bool separate_eyes, blinded;
    bool videos;             // all are MP4s
    bool needs_two_displays; // no one display shows all of their stereo layouts
} Stimuli;

// Fails unless every clip is there. Release it either way.
bool stimuli_read(const char *folder, Stimuli *stimuli, Error *error);
void stimuli_release(Stimuli *stimuli);

// Whether a player can move a paddle over every clip.
bool stimuli_check_paddles(const Stimuli *stimuli, Error *error);

const char *stimuli_level_name(const Stimuli *stimuli, int condition, int factor);

static inline int stimuli_level(const Stimuli *stimuli, int condition, int factor) {
    return stimuli->levels[condition * stimuli->factor_count + factor];
}

static inline bool stimuli_are_side_by_side(const Stimuli *stimuli) {
    return stimuli->stereo == STEREO_SIDE_BY_SIDE || stimuli->stereo == STEREO_HALF_SIDE_BY_SIDE;
}

// Takes the scene's name for it too. -1 on an error.
int stimuli_find_factor(const Stimuli *stimuli, const char *name, Error *error);

// NULL if no clip shows the two in this order.
const Showing *stimuli_pair_clip(const Stimuli *stimuli, Pair pair);
