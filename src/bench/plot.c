#include "bench/plot.h"

#include "base/memory.h"
#include "media/chart.h"
#include "media/png.h"
#include "scene/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { PANEL_WIDTH = 820, PANEL_HEIGHT = 520 };

typedef struct {
    char *line; // the levels that the size leaves
    int order;  // of the first result on its line
    double size;
    const BenchResult *result;
} Point;

// NaN if it is not made of numbers.
static double level_size(const cJSON *level) {
    if (!cJSON_IsArray(level)) return cJSON_GetNumberValue(level);
    double product = 1;
    const cJSON *element;
    cJSON_ArrayForEach(element, level) product *= cJSON_GetNumberValue(element);
    return product;
}

static double result_size(const BenchResult *result, const char *factor) {
    if (!factor) return result->items;
    return level_size(json_member(result->levels, factor));
}

// The first result's level of it, or NULL.
static const cJSON *find_size_factor(const Bench *bench) {
    const cJSON *level, *found = NULL;
    cJSON_ArrayForEach(level, bench->results[0].levels) {
        bool numeric = true;
        for (int i = 0; i < bench->count; i++)
            numeric = numeric && isfinite(result_size(&bench->results[i], level->string));
        if (numeric) found = level;
    }
    return found;
}

static int by_line_then_size(const void *first, const void *second) {
    const Point *a = first, *b = second;
    return a->order != b->order ? a->order - b->order : (a->size > b->size) - (a->size < b->size);
}

static Point *list_points(const Bench *bench, const char *factor) {
    Point *points = memory_alloc(bench->count, sizeof *points);
    for (int i = 0; i < bench->count; i++) {
        const BenchResult *result = &bench->results[i];
        char *line = bench_levels_text(result->levels, factor);
        points[i] = (Point){line, 0, result_size(result, factor), result};
        while (strcmp(points[points[i].order].line, line) != 0) points[i].order++;
    }
    qsort(points, bench->count, sizeof *points, by_line_then_size);
    return points;
}

// Equal steps look equal on a plain axis, and doublings on a logarithmic one.
static bool suits_logarithms(const double *values, int count) {
    double low = INFINITY, high = 0;
    for (int i = 0; i < count; i++) low = fmin(low, values[i]), high = fmax(high, values[i]);
    return low > 0 && high >= 4 * low;
}

static void draw_panel(Picture *picture, int panel, const Bench *bench, const Point *points,
                       const char *size_label) {
    double *x = memory_alloc(bench->count, sizeof *x), *y = memory_alloc(bench->count, sizeof *y);
    ChartSeries *series = memory_alloc(bench->count, sizeof *series);
    int lines = 0;
    for (int i = 0; i < bench->count; i++) {
        const BenchResult *result = points[i].result;
        x[i] = points[i].size;
        y[i] = 1e3 * (panel ? bench_frame_share(result, 60) / 60 : result->step.typical);
        if (i == 0 || points[i].order != points[i - 1].order)
            series[lines++] = (ChartSeries){*points[i].line ? points[i].line : result->solver,
                                            x + i, y + i, .dots = true};
        series[lines - 1].count++;
    }
    char *title =
        memory_printf("%s on %s%s", panel ? "A 60 Hz frame" : "A step", bench->device->name,
                      bench->device->estimates ? " (estimated)" : "");
    Chart chart = {title,
                   {size_label, suits_logarithms(x, bench->count)},
                   {"time (ms)", true},
                   series,
                   lines,
                   panel ? "the whole frame" : NULL,
                   1e3 / 60};
    chart_draw(picture, (Rect){panel * PANEL_WIDTH, 0, PANEL_WIDTH, PANEL_HEIGHT}, &chart);
    free(title);
    free(series);
    free(y);
    free(x);
}

bool bench_plot(const Bench *bench, const char *path, Error *error) {
    const cJSON *level = find_size_factor(bench);
    const char *factor = level ? level->string : NULL;
    char *label = memory_printf("%s%s", factor ? factor : "cells or particles",
                                cJSON_IsArray(level) ? " (product of its sides)" : "");
    Point *points = list_points(bench, factor);
    Picture picture = canvas_create(2 * PANEL_WIDTH, PANEL_HEIGHT, INK_PAPER);
    for (int panel = 0; panel < 2; panel++) draw_panel(&picture, panel, bench, points, label);
    bool ok = png_save(&picture, path, error);
    free(picture.pixels);
    for (int i = 0; i < bench->count; i++) free(points[i].line);
    free(points);
    free(label);
    return ok;
}
