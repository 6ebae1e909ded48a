// An experiment on a folder's clips: what every participant sees and is asked, and in what order.
// A participant's list depends on their number alone, never on how many there are.
#pragma once

#include "trials/stimuli.h"

enum { MAX_PARTICIPANTS = 999, MAX_LIST_ROWS = 10000, MAX_QUESTIONS = 9 };

typedef enum {
    PROCEDURE_ONE_FACTOR,
    PROCEDURE_ALL_PAIRS,
    PROCEDURE_SINGLE,
    PROCEDURE_FUNG,
    PROCEDURE_PAIR_CLIPS,
    PROCEDURE_PADDLE,
} Procedure;
extern const char *const procedure_names[];

typedef struct {
    char id[16];
    const char *prompt;
} Question;

typedef struct {
    const Stimuli *stimuli;
    Procedure procedure;
    int seed, repeats, scale;
    bool replay, uses_pair_clips;
    bool is_single; // a trial shows one clip
    PairLayout arrangement;
    const char *instructions; // NULL for the usual ones
    Question questions[MAX_QUESTIONS];
    int question_count;

    // What the Williams square orders: pairs, or single clips as pairs of one with itself. For
    // Fung's procedure they are blocks, each named by its pair at the first level of block_factor.
    Pair *items;
    int item_count;
    int block_factor;
    int *partners; // by condition: the one that differs only in block_factor, or -1
} Plan;

// One question about one trial.
typedef struct {
    int block, trial, question; // from 0
    Pair pair;
} Row;

// `options` has a member for each of the command's options that was given, by its name. The plan
// borrows both. Release it either way.
bool plan_make(const Stimuli *stimuli, const cJSON *options, Plan *plan, Error *error);
void plan_release(Plan *plan);

int plan_row_count(const Plan *plan);

// Participants count from 0. Free the result.
Row *plan_rows(const Plan *plan, int participant);

// Order and sides balance over any multiple of this many participants.
int plan_cycle(const Plan *plan);
