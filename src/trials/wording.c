#include "trials/wording.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

static const char *const side_names[][2] = {[LAYOUT_SIDE_BY_SIDE] = {"Left", "Right"},
                                            [LAYOUT_STACKED] = {"Top", "Bottom"},
                                            [LAYOUT_SEQUENTIAL] = {"First", "Second"}};

// By the number of points on each side, from the middle outwards.
static const char *const degrees[][4] = {
    [1] = {""},
    [2] = {", slightly", ", strongly"},
    [3] = {", slightly", ", clearly", ", strongly"},
    [4] = {", slightly", ", clearly", ", strongly", ", very strongly"}};

// Points count from 0.
static char *label(const Plan *plan, int point) {
    int each_side = plan->scale / 2, twice_off_middle = 2 * point - (plan->scale - 1);
    if (plan->procedure == PROCEDURE_SINGLE)
        return memory_printf("%s", point == 0 ? "Least" : point == plan->scale - 1 ? "Most" : "");
    if (!twice_off_middle) return memory_printf("Neither");
    return memory_printf("%s%s", side_names[plan->arrangement][twice_off_middle > 0],
                         degrees[each_side][(abs(twice_off_middle) - 1) / 2]);
}

static const char *usual_instructions(const Plan *plan) {
    if (plan->procedure == PROCEDURE_PADDLE)
        return "Each clip stops before the ball comes down. Move the paddle to where it would "
               "catch the ball.";
    if (plan->procedure == PROCEDURE_SINGLE)
        return "You will see one clip at a time. Watch it, then answer with the number keys.";
    if (plan->arrangement == LAYOUT_SEQUENTIAL)
        return "You will see two clips, one after the other. Watch both, then answer with the "
               "number keys.";
    return "You will see two clips at a time. Watch both, then answer with the number keys.";
}

static void add_labels(cJSON *question, const Plan *plan) {
    cJSON *labels = cJSON_AddArrayToObject(question, "labels");
    for (int point = 0; point < plan->scale; point++) {
        char *text = label(plan, point);
        cJSON_AddItemToArray(labels, cJSON_CreateString(text));
        free(text);
    }
}

static void add_paddles(cJSON *question, const Stimuli *stimuli) {
    cJSON_AddStringToObject(
        question, "hint",
        "Move it with the mouse or the arrow keys, then click or press the space bar");
    cJSON *paddles = cJSON_AddObjectToObject(question, "paddles");
    for (int i = 0; i < stimuli->count; i++) {
        const char *const *clips = stimuli->clips[i].eyes;
        for (int eye = 0; eye < (strcmp(clips[0], clips[1]) ? 2 : 1); eye++)
            cJSON_AddItemToObject(paddles, clips[eye],
                                  cJSON_Duplicate(stimuli->landings[i].paddles[eye], true));
    }
}

void wording_add(cJSON *design, const Plan *plan) {
    cJSON *questions = cJSON_AddObjectToObject(design, "questions");
    for (int i = 0; i < plan->question_count; i++) {
        cJSON *question = cJSON_AddObjectToObject(questions, plan->questions[i].id);
        bool is_paddle = plan->procedure == PROCEDURE_PADDLE;
        cJSON_AddStringToObject(question, "type", is_paddle ? "paddle" : "scale");
        cJSON_AddStringToObject(question, "prompt", plan->questions[i].prompt);
        if (is_paddle)
            add_paddles(question, plan->stimuli);
        else
            add_labels(question, plan);
    }
    cJSON *text = cJSON_AddObjectToObject(design, "text");
    cJSON_AddStringToObject(text, "instructions",
                            plan->instructions ? plan->instructions : usual_instructions(plan));
    cJSON_AddStringToObject(text, "start", "Press the space bar to start");
    cJSON_AddStringToObject(text, "replay", "Press R to watch again");
    cJSON_AddStringToObject(text, "end", "That was the last one. Thank you.");
}
