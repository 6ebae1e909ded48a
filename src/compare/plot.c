#include "compare/plot.h"

#include "base/memory.h"
#include "compare/difference.h"
#include "media/chart.h"
#include "media/clip_reader.h"
#include "media/png.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PANEL_WIDTH = 580, HEADING_HEIGHT = 56, STATE_HEIGHT = 480, HISTORY_HEIGHT = 300 };
enum { PANELS = 3, DIFFERENCE = 2, MAX_COMPONENTS = 4 };

static const char *const panel_titles[PANELS] = {"A", "B", "A − B"};

typedef struct {
    const ItemDifference *item;
    const ArrayDifference *array;
    Place place; // its frame is the one shown
    int state_height;
    Picture picture;
} Plot;

typedef struct {
    char text[128];
} Label;

static Label label_with_unit(const char *name, const char *unit) {
    Label label;
    snprintf(label.text, sizeof label.text, *unit ? "%s (%s)" : "%s", name, unit);
    return label;
}

// Whole states say more than one body's path, so they come first among equal verdicts.
static bool is_worse(const ArrayDifference *array, const ArrayDifference *than) {
    if (array->first.found != than->first.found) return array->first.found;
    if (array->verdict != than->verdict) return array->verdict > than->verdict;
    if (array->layout.rank != than->layout.rank) return array->layout.rank > than->layout.rank;
    if (array->gaps.not_finite != than->gaps.not_finite)
        return array->gaps.not_finite > than->gaps.not_finite;
    return array->gaps.largest > than->gaps.largest;
}

static void choose(Plot *plot, const Comparison *comparison) {
    for (int i = 0; i < comparison->item_count; i++)
        for (int k = 0; k < comparison->items[i].array_count; k++) {
            const ArrayDifference *array = &comparison->items[i].arrays[k];
            if (!array->gaps.count || (plot->array && !is_worse(array, plot->array))) continue;
            plot->item = &comparison->items[i];
            plot->array = array;
            plot->place = array->first_not_finite.found ? array->first_not_finite : array->largest;
            if (!plot->place.found) plot->place.frame = array->layout.shape[0] - 1;
        }
}

static Rect panel(const Plot *plot, int index) {
    return (Rect){index * PANEL_WIDTH, HEADING_HEIGHT, PANEL_WIDTH, plot->state_height};
}

static void begin_picture(Plot *plot, int state_height) {
    plot->state_height = state_height;
    int height = HEADING_HEIGHT + state_height + HISTORY_HEIGHT;
    plot->picture = canvas_create(PANELS * PANEL_WIDTH, height, INK_PAPER);
}

static double largest_magnitude(const float *values, size_t count) {
    double largest = 0;
    for (size_t i = 0; i < count; i++)
        if (isfinite(values[i])) largest = fmax(largest, fabsf(values[i]));
    return largest;
}

static void draw_fields(Plot *plot, float *const values[PANELS], const double size[2]) {
    const ArrayDifference *array = plot->array;
    size_t count = npy_count(&array->layout, 1);
    double state_limit =
        fmax(largest_magnitude(values[SIDE_A], count), largest_magnitude(values[SIDE_B], count));
    double position[2] = {0};
    place_position(plot->item, array, &plot->place, position);
    CanvasPoint mark = {position[0], position[1]};
    for (int i = 0; i < PANELS; i++) {
        ChartMap map = {panel_titles[i],
                        "x (m)",
                        "z (m)",
                        array->unit,
                        values[i],
                        .columns = (int)array->layout.shape[2],
                        .rows = (int)array->layout.shape[1],
                        .left = -size[0] / 2,
                        .right = size[0] / 2,
                        .top = -size[1] / 2,
                        .bottom = size[1] / 2,
                        .limit =
                            i == DIFFERENCE ? largest_magnitude(values[i], count) : state_limit,
                        .mark = i == DIFFERENCE && plot->place.found ? &mark : NULL};
        chart_draw_map(&plot->picture, panel(plot, i), &map);
    }
}

// A line for each component, such as x, y and z, along the frames or along one frame's elements.
static void draw_components(Plot *plot, float *const values[PANELS], int count, int components,
                            const char *along) {
    static const char *const names[MAX_COMPONENTS] = {"x", "y", "z", "w"};
    double *x = memory_alloc(count, sizeof *x), *y = memory_alloc(count, components * sizeof *y);
    for (int i = 0; i < count; i++) x[i] = i;
    for (int index = 0; index < PANELS; index++) {
        ChartSeries series[MAX_COMPONENTS];
        for (int c = 0; c < components; c++) {
            double *line = y + (size_t)c * count;
            for (int i = 0; i < count; i++) line[i] = values[index][(size_t)i * components + c];
            series[c] = (ChartSeries){components > 1 ? names[c] : NULL, x, line, .count = count};
        }
        Label label = label_with_unit(plot->array->name, plot->array->unit);
        Chart chart = {panel_titles[index],
                       {.label = along},
                       {.label = label.text},
                       series,
                       .series_count = components};
        chart_draw(&plot->picture, panel(plot, index), &chart);
    }
    free(x);
    free(y);
}

static bool read_values(const char *path, size_t first, size_t count, float *values, Error *error) {
    NpyReader *reader = npy_open(path, error);
    bool ok = reader && npy_read(reader, first, count, values, error);
    npy_close(reader);
    return ok;
}

static bool draw_arrays(Plot *plot, Error *error) {
    const NpyLayout *layout = &plot->array->layout;
    size_t last_axis = layout->shape[layout->rank - 1], frame_size = npy_count(layout, 1);
    int components = layout->rank > 1 && last_axis <= MAX_COMPONENTS ? (int)last_axis : 1;
    bool is_path = frame_size == (size_t)components;
    size_t first = is_path ? 0 : plot->place.frame * frame_size;
    size_t count = is_path ? npy_count(layout, 0) : frame_size;
    float *values[PANELS];
    for (int i = 0; i < PANELS; i++) values[i] = memory_alloc(count, sizeof(float));
    bool ok = read_values(plot->array->paths[SIDE_A], first, count, values[SIDE_A], error) &&
              read_values(plot->array->paths[SIDE_B], first, count, values[SIDE_B], error);
    if (ok) {
        for (size_t i = 0; i < count; i++)
            values[DIFFERENCE][i] = values[SIDE_A][i] - values[SIDE_B][i];
        begin_picture(plot, STATE_HEIGHT);
        double size[2];
        if (array_pool_size(plot->item, plot->array, size))
            draw_fields(plot, values, size);
        else
            draw_components(plot, values, (int)(count / components), components,
                            is_path ? "frame" : "element");
    }
    for (int i = 0; i < PANELS; i++) free(values[i]);
    return ok;
}

// Each pixel shows the channel that differs most.
static void draw_pictures(Plot *plot, const Picture *a, const Picture *b) {
    size_t count = (size_t)a->width * a->height;
    float *gaps = memory_alloc(count, sizeof *gaps);
    for (size_t i = 0; i < count; i++)
        for (size_t byte = 4 * i; byte < 4 * i + 3; byte++) {
            float gap = (float)(a->pixels[byte] - b->pixels[byte]);
            if (fabsf(gap) > fabsf(gaps[i])) gaps[i] = gap;
        }
    begin_picture(plot, chart_map_height(PANEL_WIDTH, (double)a->width / a->height));
    chart_draw_picture(&plot->picture, panel(plot, SIDE_A), panel_titles[SIDE_A], a);
    chart_draw_picture(&plot->picture, panel(plot, SIDE_B), panel_titles[SIDE_B], b);
    size_t indices[NPY_MAX_RANK] = {0};
    place_indices(plot->array, &plot->place, indices);
    CanvasPoint mark = {(double)indices[2] + 0.5, (double)indices[1] + 0.5};
    ChartMap map = {panel_titles[DIFFERENCE],
                    "x (pixels)",
                    "y (pixels)",
                    plot->array->unit,
                    gaps,
                    a->width,
                    a->height,
                    .right = a->width,
                    .bottom = a->height,
                    .limit = largest_magnitude(gaps, count),
                    .mark = plot->place.found ? &mark : NULL};
    chart_draw_map(&plot->picture, panel(plot, DIFFERENCE), &map);
    free(gaps);
}

static bool draw_clips(Plot *plot, Error *error) {
    ClipReader *readers[SIDES] = {0};
    bool ok = true;
    for (int side = 0; ok && side < SIDES; side++)
        ok = (readers[side] = clip_reader_open(plot->array->paths[side], error)) &&
             clip_reader_read(readers[side], (int)plot->place.frame, error);
    if (ok)
        draw_pictures(plot, clip_reader_picture(readers[SIDE_A]),
                      clip_reader_picture(readers[SIDE_B]));
    for (int side = 0; side < SIDES; side++) clip_reader_close(readers[side]);
    return ok;
}

static void draw_history(Plot *plot) {
    const ArrayDifference *array = plot->array;
    int frames = (int)array->layout.shape[0];
    bool timed = isfinite(item_frame_time(plot->item, 0));
    double *times = memory_alloc(frames, sizeof *times);
    for (int i = 0; i < frames; i++) times[i] = timed ? item_frame_time(plot->item, i) : i;
    ChartSeries series[] = {{"largest", times, array->largest_by_frame, .count = frames},
                            {"RMS", times, array->rms_by_frame, .count = frames}};
    Label label = label_with_unit("error", array->unit);
    bool has_limit = array->allowed.atol > 0 && array->allowed.rtol == 0;
    Chart chart = {array->gaps.not_finite ? "Error over time (a gap is a frame that is not finite)"
                                          : "Error over time",
                   {.label = timed ? "time (s)" : "frame"},
                   {.label = label.text},
                   series,
                   COUNT_OF(series),
                   has_limit ? "tolerance" : NULL,
                   array->allowed.atol};
    int top = HEADING_HEIGHT + plot->state_height;
    chart_draw(&plot->picture, (Rect){0, top, plot->picture.width, HISTORY_HEIGHT}, &chart);
    free(times);
}

// Takes the text.
static void draw_heading(Picture *picture, char *text) {
    TextStyle style = {.size = 18, .ink = INK_TEXT, .bold = true, .max_width = picture->width - 40};
    canvas_text(picture, (CanvasPoint){20, HEADING_HEIGHT / 2.0}, style, text);
    free(text);
}

static void draw_reason(Plot *plot, const ItemDifference *item) {
    plot->picture = canvas_create(PANELS * PANEL_WIDTH, HEADING_HEIGHT, INK_PAPER);
    const char *reason = item->problem ? item->problem : item->arrays[0].problem;
    draw_heading(&plot->picture, memory_printf("Nothing to compare in %s: %s", item->name, reason));
}

bool comparison_plot(const Comparison *comparison, const char *path, Error *error) {
    Plot plot = {0};
    choose(&plot, comparison);
    if (!plot.array) {
        draw_reason(&plot, &comparison->items[0]);
    } else {
        if (!(plot.item->kind == ITEM_TRACE ? draw_arrays : draw_clips)(&plot, error)) return false;
        draw_history(&plot);
        draw_heading(&plot.picture,
                     memory_printf("%s, %s: %s. %s frame %zu", plot.item->name, plot.array->name,
                                   verdict_names[plot.array->verdict],
                                   plot.place.found ? "Worst at" : "The last is",
                                   plot.place.frame));
    }
    bool ok = png_save(&plot.picture, path, error);
    free(plot.picture.pixels);
    return ok;
}
