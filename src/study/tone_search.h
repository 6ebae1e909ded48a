// Finds the tone that gives a liquid its target luminance and contrast, by trying and measuring.
#pragma once

#include "render/look.h"
#include "scene/match_targets.h"

typedef struct {
    Tone tone;
    double values[MATCH_COUNT];
} ToneTry;

// Start from zeros, which is the liquid as it is drawn.
typedef struct {
    Tone next;
    int tries;
    double before[MATCH_COUNT];
    ToneTry last, best;
    bool is_settled; // `next` is the best that was found, and needs no more judging
} ToneSearch;

typedef enum { TONE_KEEP, TONE_AGAIN, TONE_UNREACHABLE } ToneVerdict;

// Takes what the `next` tone gave. A target of 0 is not asked for. After TONE_AGAIN `next` is new,
// and after TONE_UNREACHABLE `best` is the nearest try.
ToneVerdict tone_search_judge(ToneSearch *search, const double targets[MATCH_COUNT],
                              const double values[MATCH_COUNT]);
