#include "cli/bench_report.h"

#include "base/atomic_file.h"
#include "base/memory.h"
#include "base/names.h"
#include "base/version.h"
#include "cli/command.h"
#include "media/csv.h"
#include "scene/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { SETTINGS_LISTED = 4 };

// Three significant digits, and never an exponent.
static char *figure(double value, const char *unit) {
    int decimals =
        value >= 99.95 || value == 0 ? 0 : (int)fmin(6, 2 - floor(log10(value * 1.0005)));
    return memory_printf("%.*f%s", decimals, value, unit);
}

char *bench_report_duration(double seconds) {
    if (seconds >= 0.9995) return figure(seconds, " s");
    return seconds >= 0.9995e-3 ? figure(seconds * 1e3, " ms") : figure(seconds * 1e6, " us");
}

static char *cell_text(const cJSON *value) {
    if (!value) return memory_printf("%s", "");
    return cJSON_IsString(value) ? memory_printf("%s", value->valuestring) : json_print_line(value);
}

// Starts a row with a result's levels, or the headings with their factors.
static void add_levels(Names *cells, const BenchResult *result, bool headings) {
    if (!result->levels->child)
        names_add(cells, memory_printf("%s", headings ? "solver" : result->solver));
    for (const cJSON *level = result->levels->child; level; level = level->next)
        names_add(cells, headings ? memory_printf("%s", level->string) : cell_text(level));
}

// Cells are added row by row, the headings first. Printing releases them.
static void print_table(Names *cells, const Bench *bench) {
    int columns = cells->count / (bench->count + 1);
    int levels = MAX(cJSON_GetArraySize(bench->results[0].levels), 1);
    int *widths = memory_alloc(columns, sizeof *widths);
    for (int i = 0; i < cells->count; i++)
        widths[i % columns] = MAX(widths[i % columns], (int)strlen(cells->items[i]));
    for (int i = 0; i < cells->count; i++) {
        int column = i % columns;
        printf("%*s%s", column < levels ? -widths[column] : widths[column], cells->items[i],
               column == columns - 1 ? "\n" : "  ");
    }
    free(widths);
    names_release(cells);
}

static void add_headings(Names *cells, const char *const *headings, int count) {
    for (int i = 0; i < count; i++) names_add(cells, memory_printf("%s", headings[i]));
}

static void add_step_row(Names *cells, const BenchResult *result) {
    const StepCost *cost = &result->step;
    add_levels(cells, result, false);
    names_add(cells, memory_printf("%.0f %s", result->items, result->unit));
    names_add(cells, memory_printf("%d", result->steps_per_second));
    names_add(cells, bench_report_duration(cost->typical));
    names_add(cells, memory_printf("%.0f%% +%.0f%%", -fabs(100 * (cost->low / cost->typical - 1)),
                                   100 * (cost->high / cost->typical - 1)));
    names_add(cells, bench_report_duration(cost->worst));
    names_add(cells, figure(result->items / cost->typical / 1e6, " M/s"));
    names_add(cells, figure((double)result->memory_bytes / 1e6, " MB"));
    for (int i = 0; i < DISPLAY_RATE_COUNT; i++)
        names_add(cells, figure(100 * bench_frame_share(result, display_rates[i]), "%"));
}

static void print_steps(const Bench *bench) {
    bool estimates = bench->device->estimates;
    printf("%s on one core of %s (%s), and its share of a frame:\n",
           estimates ? "Estimated time of a step" : "Time of a step", bench->device->name,
           bench->results[0].isa);
    const char *const headings[] = {"size",
                                    "steps/s",
                                    estimates ? "estimate" : "median",
                                    estimates ? "range" : "quartiles",
                                    "worst",
                                    "throughput",
                                    "memory"};
    Names cells = {0};
    add_levels(&cells, bench->results, true);
    add_headings(&cells, headings, COUNT_OF(headings));
    for (int i = 0; i < DISPLAY_RATE_COUNT; i++)
        names_add(&cells, memory_printf("%d Hz", display_rates[i]));
    for (int i = 0; i < bench->count; i++) add_step_row(&cells, &bench->results[i]);
    print_table(&cells, bench);
}

static void print_stages(const Bench *bench) {
    puts("\nTime of a rendered frame on one core:");
    Names cells = {0};
    add_levels(&cells, bench->results, true);
    add_headings(&cells, stage_names, STAGE_COUNT);
    add_headings(&cells, (const char *[]){"total", "frames/s"}, 2);
    for (const BenchResult *result = bench->results; result < bench->results + bench->count;
         result++) {
        add_levels(&cells, result, false);
        for (int stage = 0; stage < STAGE_COUNT; stage++)
            names_add(&cells, bench_report_duration(result->stage_seconds[stage]));
        names_add(&cells, bench_report_duration(bench_render_seconds(result)));
        names_add(&cells, figure(1 / bench_render_seconds(result), ""));
    }
    print_table(&cells, bench);
}

static void print_verdict(const BenchResult *result) {
    const BaselineVerdict *verdict = &result->baseline;
    const char *word = verdict->slower                         ? "SLOWER"
                       : verdict->ratio * verdict->allowed < 1 ? "faster"
                                                               : "within the noise";
    printf("%s: %s, at %.2f times the baseline's time (%.2f is allowed)\n", result->name, word,
           verdict->ratio, verdict->allowed);
    if (cJSON_GetArraySize(verdict->settings)) {
        char *settings = json_diff_text(verdict->settings, SETTINGS_LISTED);
        printf("  the settings have changed: %s\n", settings);
        free(settings);
    } else if (!verdict->same_state) {
        puts("  the state_hash has changed");
    }
}

void bench_report_table(const Bench *bench) {
    print_steps(bench);
    if (bench->results[0].rendered) print_stages(bench);
    for (int i = 0; bench->device->describe && i < bench->count; i++)
        bench->device->describe(bench->device->context, &bench->results[i]);
    if (!bench->has_baseline) return;
    putchar('\n');
    for (int i = 0; i < bench->count; i++) print_verdict(&bench->results[i]);
    if (bench->unmatched > 0)
        printf("Results in the baseline that were not measured: %d\n", bench->unmatched);
}

void bench_report_json(const Bench *bench) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "format", BENCH_FORMAT);
    cJSON_AddStringToObject(json, "wavetank", WAVETANK_VERSION);
    cJSON *results = cJSON_AddArrayToObject(json, "results");
    for (int i = 0; i < bench->count; i++)
        cJSON_AddItemToArray(results, bench_result_json(&bench->results[i], bench->device));
    command_print_json(json);
    cJSON_Delete(json);
}

// `first` gives the columns. With no `row`, this writes their headings.
static void write_csv_row(FILE *stream, const cJSON *first, const cJSON *row) {
    Names cells = {0};
    const cJSON *column, *levels = cJSON_GetObjectItem(row, "levels");
    cJSON_ArrayForEach(column, cJSON_GetObjectItem(first, "levels")) {
        const char *name = column->string;
        names_add(
            &cells,
            row ? cell_text(json_member(levels, name))
                : memory_printf("%s%s", cJSON_HasObjectItem(first, name) ? "factor_" : "", name));
    }
    cJSON_ArrayForEach(column, first) {
        if (cJSON_IsObject(column) || cJSON_IsArray(column)) continue;
        names_add(&cells, row ? cell_text(cJSON_GetObjectItem(row, column->string))
                              : memory_printf("%s", column->string));
    }
    csv_write_row(stream, (const char *const *)cells.items, cells.count);
    names_release(&cells);
}

static void write_csv(FILE *stream, const Bench *bench) {
    cJSON *first = bench_result_json(&bench->results[0], bench->device);
    write_csv_row(stream, first, NULL);
    for (int i = 0; i < bench->count; i++) {
        cJSON *row = bench_result_json(&bench->results[i], bench->device);
        write_csv_row(stream, first, row);
        cJSON_Delete(row);
    }
    cJSON_Delete(first);
}

bool bench_report_csv(const Bench *bench, const char *path, Error *error) {
    if (strcmp(path, "-") == 0) {
        write_csv(stdout, bench);
        return true;
    }
    AtomicFile file;
    if (!atomic_file_open(&file, path, error)) return false;
    write_csv(file.stream, bench);
    return atomic_file_commit(&file, error);
}
