#include "trials/list.h"

#include "base/memory.h"
#include "media/csv.h"
#include "scene/json.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_COLUMNS = 2 * MAX_FACTORS + 12 };

// The header and the rows come from one description, so they cannot disagree.
typedef struct {
    bool is_header;
    int count;
    char *cells[MAX_COLUMNS];
} Line;

static void add(Line *line, const char *prefix, const char *name, const char *cell) {
    line->cells[line->count++] = line->is_header
                                     ? memory_printf("%s%s%s", prefix, *prefix ? "_" : "", name)
                                     : memory_printf("%s", cell);
}

static void add_number(Line *line, const char *name, double number) {
    add(line, "", name, json_number_text(number).text);
}

// Factors' columns all start with a role, so no factor's name can clash with another column.
static void add_clips(Line *line, const Plan *plan, Pair pair) {
    const Stimuli *stimuli = plan->stimuli;
    int count = plan->is_single ? 1 : 2;
    const char *roles[] = {count == 1 ? "stimulus" : "left", "right"};
    int conditions[] = {pair.first, pair.second};
    for (int i = 0; i < count; i++) add(line, "", roles[i], stimuli->clips[conditions[i]].eyes[0]);
    const Showing *both = plan->uses_pair_clips ? stimuli_pair_clip(stimuli, pair) : NULL;
    if (both) add(line, "", "stimulus", both->eyes[0]);
    if (both && stimuli->separate_eyes) add(line, "eye2", "stimulus", both->eyes[1]);
    for (int i = 0; i < count && !both && stimuli->separate_eyes; i++)
        add(line, "eye2", roles[i], stimuli->clips[conditions[i]].eyes[1]);
    for (int i = 0; i < count && !stimuli->blinded; i++)
        for (int factor = 0; factor < stimuli->factor_count; factor++)
            add(line, roles[i], stimuli->factors[factor],
                stimuli_level_name(stimuli, conditions[i], factor));
}

static void write_line(FILE *stream, const Plan *plan, int participant, const Row *row,
                       bool is_header) {
    Line line = {.is_header = is_header};
    add_number(&line, "participant", participant + 1);
    add_number(&line, "block", row->block + 1);
    add_number(&line, "trial_number", row->trial + 1); // Builder has a routine named "trial"
    add(&line, "", "question", plan->questions[row->question].id);
    if (plan->procedure == PROCEDURE_PADDLE) {
        const PaddleLanding *landing = &plan->stimuli->landings[row->pair.first];
        add_number(&line, "landing_x", round(landing->x * 1e6) / 1e6);
        add_number(&line, "paddle_width", landing->width);
    } else {
        add_number(&line, "scale", plan->scale);
    }
    add_clips(&line, plan, row->pair);
    csv_write_row(stream, (const char *const *)line.cells, line.count);
    for (int i = 0; i < line.count; i++) free(line.cells[i]);
}

char *list_text(const Plan *plan, int participant) {
    char *text;
    size_t size;
    FILE *stream = memory_require(open_memstream(&text, &size));
    Row *rows = plan_rows(plan, participant);
    write_line(stream, plan, participant, rows, true);
    for (int i = 0; i < plan_row_count(plan); i++)
        write_line(stream, plan, participant, &rows[i], false);
    free(rows);
    fclose(stream);
    return text;
}
