#include "trials/plan.h"

#include "base/memory.h"
#include "math/random.h"
#include "scene/json.h"
#include "scene/spelling.h"
#include "trials/balance.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const procedure_names[] = {"one_factor", "all_pairs", "single", "fung",
                                       "pair_clips", "paddle",    NULL};

// A block of Fung's: three questions at each of two levels, then the last for each side.
enum { FUNG_LAST = 3, FUNG_ROWS = 2 * FUNG_LAST + 2 };
static const Question fung_questions[] = {
    {"impact", "In which did the ball's impact look more realistic?"},
    {"waves", "In which did the waves after the impact look more realistic?"},
    {"surface", "In which did the surface look more realistic?"},
    {"lighting", "Which lighting do you prefer?"}};

static const cJSON *option(const cJSON *options, const char *name) {
    return json_member(options, name);
}

static const char *text_option(const cJSON *options, const char *name) {
    return cJSON_GetStringValue(option(options, name));
}

// The command line has checked its own; this is for those that design.json recalls.
static bool read_number(const cJSON *options, const char *name, int least, int most, int *value,
                        Error *error) {
    if (!option(options, name)) return true;
    double number = cJSON_GetNumberValue(option(options, name));
    if (!(number >= least && number <= most))
        return error_set(error, "%s must be from %d to %d", name, least, most);
    *value = (int)number;
    return true;
}

static bool refuse_option(const cJSON *options, const char *name, bool refused, const char *why,
                          Error *error) {
    return !refused || !option(options, name) ||
           error_set(error, "--%s has no effect %s; leave it out", name, why);
}

static bool read_options(const cJSON *options, Plan *plan, Error *error) {
    const Stimuli *stimuli = plan->stimuli;
    const char *name = text_option(options, "design");
    int procedure = name                            ? spelling_find(name, procedure_names)
                    : stimuli->pair_count           ? PROCEDURE_PAIR_CLIPS
                    : stimuli->landings->paddles[0] ? PROCEDURE_PADDLE
                                                    : PROCEDURE_ONE_FACTOR;
    if (procedure < 0) return error_set(error, "there is no design \"%s\"", name);
    plan->procedure = procedure;
    bool paddle = procedure == PROCEDURE_PADDLE, fung = procedure == PROCEDURE_FUNG;
    bool single = plan->is_single = paddle || procedure == PROCEDURE_SINGLE;
    plan->uses_pair_clips = stimuli->pair_count && !single;
    plan->replay = fung || option(options, "replay");
    plan->instructions = text_option(options, "instructions");
    // Two stereo frames beside each other would give each eye the wrong pictures.
    bool in_turn = option(options, "sequential") || stimuli->stereo != STEREO_MONO;
    plan->arrangement = plan->uses_pair_clips ? stimuli->arrangement
                        : in_turn             ? LAYOUT_SEQUENTIAL
                                              : LAYOUT_SIDE_BY_SIDE;
    return (!paddle || stimuli_check_paddles(stimuli, error)) &&
           refuse_option(options, "scale", paddle, "where a paddle gives the answer", error) &&
           read_number(options, "seed", 0, INT32_MAX, &plan->seed, error) &&
           read_number(options, "repeats", 1, MAX_LIST_ROWS, &plan->repeats, error) &&
           read_number(options, "scale", 2, 9, &plan->scale, error) &&
           refuse_option(options, "across", single, "on single clips", error) &&
           refuse_option(options, "sequential", single, "on single clips", error) &&
           refuse_option(options, "sequential", plan->uses_pair_clips,
                         "on pair clips, which have the scene's pairs.layout", error) &&
           refuse_option(options, "block", !fung, "without --design fung", error) &&
           refuse_option(options, "question", fung, "on Fung's design, which has its own", error);
}

static bool read_questions(const cJSON *options, Plan *plan, Error *error) {
    if (plan->procedure == PROCEDURE_FUNG) {
        memcpy(plan->questions, fung_questions, sizeof fung_questions);
        plan->question_count = COUNT_OF(fung_questions);
        return true;
    }
    const cJSON *prompt;
    cJSON_ArrayForEach(prompt, option(options, "question")) {
        if (plan->question_count == MAX_QUESTIONS || !cJSON_IsString(prompt))
            return error_set(error, "there can be up to %d questions, each a text", MAX_QUESTIONS);
        Question *question = &plan->questions[plan->question_count++];
        snprintf(question->id, sizeof question->id, "q%d", plan->question_count);
        question->prompt = prompt->valuestring;
    }
    if (plan->procedure == PROCEDURE_PADDLE && plan->question_count > 1)
        return error_set(error, "the paddle answers one question; give --question once");
    if (plan->procedure == PROCEDURE_PADDLE && !plan->question_count)
        plan->questions[plan->question_count++] =
            (Question){"landing", "Put the paddle where the ball will come down"};
    if (!plan->question_count)
        plan->questions[plan->question_count++] = (Question){
            "realism", plan->procedure == PROCEDURE_SINGLE ? "How realistic did it look?"
                                                           : "Which looked more realistic?"};
    return true;
}

static bool read_across(const cJSON *options, const Stimuli *stimuli, bool *fixed, Error *error) {
    for (int i = 0; i < stimuli->factor_count; i++) fixed[i] = option(options, "across");
    const cJSON *name;
    cJSON_ArrayForEach(name, option(options, "across")) {
        int factor =
            stimuli_find_factor(stimuli, cJSON_IsString(name) ? name->valuestring : "", error);
        if (factor < 0) return error_set(error, "--across: %s", error->message);
        fixed[factor] = false;
    }
    return true;
}

static bool refuse_length(Error *error) {
    return error_set(error,
                     "a list would be longer than the limit of %d rows; ask for less with "
                     "--design, --across or --repeats",
                     MAX_LIST_ROWS);
}

static Pair *choose(const Stimuli *stimuli, PairsWanted which, const bool *fixed, int limit,
                    int *count) {
    return pairs_choose(&(PairChoice){.which = which, .fixed = fixed}, stimuli->levels,
                        stimuli->count, stimuli->factor_count, limit, count);
}

static bool find_partners(const cJSON *options, Plan *plan, Error *error) {
    const Stimuli *stimuli = plan->stimuli;
    const char *name = text_option(options, "block");
    int factor = plan->block_factor = stimuli_find_factor(stimuli, name ? name : "lighting", error);
    if (factor < 0)
        return error_set(error, "name the factor that changes within a block with --block: %s",
                         error->message);
    if (stimuli->level_counts[factor] != 2)
        return error_set(error, "Fung's design needs two levels of %s, and it has %d",
                         stimuli->factors[factor], stimuli->level_counts[factor]);
    if (strcmp(stimuli->factors[factor], "lighting") != 0)
        plan->questions[FUNG_LAST] = (Question){"preference", "Which do you prefer?"};
    bool fixed[MAX_FACTORS];
    for (int i = 0; i < stimuli->factor_count; i++) fixed[i] = i != factor;
    int count;
    Pair *pairs = choose(stimuli, PAIRS_ONE_FACTOR, fixed, MAX_CONDITIONS, &count);
    if (!pairs) return refuse_length(error);
    plan->partners = memory_alloc(stimuli->count, sizeof *plan->partners);
    for (int i = 0; i < stimuli->count; i++) plan->partners[i] = -1;
    for (int i = 0; i < count; i++) {
        plan->partners[pairs[i].first] = pairs[i].second;
        plan->partners[pairs[i].second] = pairs[i].first;
    }
    free(pairs);
    return true;
}

static bool is_wanted(const Plan *plan, const bool *fixed, Pair pair) {
    const Stimuli *stimuli = plan->stimuli;
    for (int factor = 0; factor < stimuli->factor_count; factor++)
        if (fixed[factor] && stimuli_level(stimuli, pair.first, factor) !=
                                 stimuli_level(stimuli, pair.second, factor))
            return false;
    if (plan->procedure != PROCEDURE_FUNG) return pair.first <= pair.second;
    return stimuli_level(stimuli, pair.first, plan->block_factor) == 0 &&
           plan->partners[pair.first] >= 0 && plan->partners[pair.second] >= 0;
}

static bool choose_items(const cJSON *options, Plan *plan, Error *error) {
    const Stimuli *stimuli = plan->stimuli;
    bool fixed[MAX_FACTORS] = {0}, single = plan->is_single;
    if (!read_across(options, stimuli, fixed, error)) return false;
    if (plan->procedure == PROCEDURE_FUNG) {
        if (!find_partners(options, plan, error)) return false;
        fixed[plan->block_factor] = true;
    }
    int count = single ? stimuli->count : stimuli->pair_count;
    if (single || plan->procedure == PROCEDURE_PAIR_CLIPS) {
        if (!count) return error_set(error, "there are no pair clips; add \"pairs\" to the scene");
        plan->items = memory_alloc(count, sizeof *plan->items);
        for (int i = 0; i < count; i++)
            plan->items[i] = single ? (Pair){i, i} : stimuli->pair_clips[i].pair;
    } else {
        PairsWanted which = plan->procedure == PROCEDURE_ALL_PAIRS ? PAIRS_ALL : PAIRS_ONE_FACTOR;
        plan->items = choose(stimuli, which, fixed, MAX_LIST_ROWS, &count);
        if (!plan->items) return refuse_length(error);
    }
    for (int i = 0; i < count; i++)
        if (is_wanted(plan, fixed, plan->items[i]))
            plan->items[plan->item_count++] = plan->items[i];
    if (!plan->item_count)
        return error_set(error, "no two clips make a pair for the design %s; try --design single",
                         procedure_names[plan->procedure]);
    return plan_row_count(plan) <= MAX_LIST_ROWS || refuse_length(error);
}

static bool check_pair_clips(const Plan *plan, Error *error) {
    const Stimuli *stimuli = plan->stimuli;
    Row *rows = plan_rows(plan, 0);
    bool ok = true;
    for (const Row *row = rows; ok && row < rows + plan_row_count(plan); row++)
        if (!stimuli_pair_clip(stimuli, row->pair) ||
            !stimuli_pair_clip(stimuli, pair_turned(row->pair)))
            ok = error_set(error,
                           "pairs.csv lacks %s with %s, which the design %s needs in both orders; "
                           "widen the scene's pairs, or use --design pair_clips",
                           stimuli->clips[row->pair.first].eyes[0],
                           stimuli->clips[row->pair.second].eyes[0],
                           procedure_names[plan->procedure]);
    free(rows);
    return ok;
}

bool plan_make(const Stimuli *stimuli, const cJSON *options, Plan *plan, Error *error) {
    *plan = (Plan){stimuli, .seed = 1, .repeats = 1, .scale = 5};
    if (!read_options(options, plan, error) || !read_questions(options, plan, error) ||
        !choose_items(options, plan, error))
        return false;
    pairs_shuffle(plan->items, plan->item_count, random_stream(plan->seed, "order"));
    pairs_even_out_sides(plan->items, plan->item_count, stimuli,
                         random_stream(plan->seed, "sides"));
    return !plan->uses_pair_clips || check_pair_clips(plan, error);
}

void plan_release(Plan *plan) {
    free(plan->items);
    free(plan->partners);
}

int plan_row_count(const Plan *plan) {
    return plan->repeats * plan->item_count *
           (plan->procedure == PROCEDURE_FUNG ? FUNG_ROWS : plan->question_count);
}

int plan_cycle(const Plan *plan) {
    int rows = williams_rows(plan->item_count);
    bool sides_balance_alone = plan->is_single || plan->repeats % 2 == 0;
    return rows == 1 && !sides_balance_alone ? 2 : rows;
}

static Row *add_trial(Row *row, int block, int *trial, Pair pair, int question, int count) {
    for (int i = 0; i < count; i++) *row++ = (Row){block, *trial, question + i, pair};
    ++*trial;
    return row;
}

static Row *add_fung_block(const Plan *plan, Row *row, int block, int *trial, Pair pair,
                           bool second_level_first) {
    Pair other = {plan->partners[pair.first], plan->partners[pair.second]};
    Pair before = second_level_first ? other : pair, after = second_level_first ? pair : other;
    row = add_trial(row, block, trial, before, 0, FUNG_LAST);
    row = add_trial(row, block, trial, after, 0, FUNG_LAST);
    row = add_trial(row, block, trial, (Pair){before.first, after.first}, FUNG_LAST, 1);
    return add_trial(row, block, trial, (Pair){before.second, after.second}, FUNG_LAST, 1);
}

Row *plan_rows(const Plan *plan, int participant) {
    Row *rows = memory_alloc(plan_row_count(plan), sizeof *rows), *row = rows;
    int count = plan->item_count, square = participant / (count % 2 ? 2 * count : count), trial = 0;
    for (int repeat = 0; repeat < plan->repeats; repeat++) {
        // Neighbours have opposite sides. So has the next square, which unties side from place.
        int order = participant + repeat;
        bool turned = (order + square) % 2;
        for (int place = 0; place < count; place++) {
            Pair pair = plan->items[williams_item(count, order, place)];
            if (turned) pair = pair_turned(pair);
            // A backward row of an odd square keeps even places even, so it starts with the other.
            bool second_level_first = (place + count % 2 * order) % 2;
            row = plan->procedure == PROCEDURE_FUNG
                      ? add_fung_block(plan, row, repeat * count + place, &trial, pair,
                                       second_level_first)
                      : add_trial(row, repeat, &trial, pair, 0, plan->question_count);
        }
    }
    return rows;
}
