// Compares two clips frame by frame, in 8-bit sRGB codes.
//
// Mesa's versions and processors draw a pixel up to three codes apart. An encoder turns that into
// noise of several quantizer steps, so lossy frames get a loose limit for a pixel and tight ones
// for the means of squares.
#include "compare/difference.h"

#include "base/memory.h"
#include "compare/squares.h"
#include "media/clip_reader.h"
#include "scene/json.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { CHANNELS = 3 };

static const float DRIFT = 3;
static const double PIXEL_NOISE = 12; // in quantizer steps

typedef struct {
    ArrayDifference *array;
    const Picture *pictures[SIDES];
    size_t frame;
    Tolerance allowed;
    Squares squares;
    float largest; // in any frame so far
    // A run of `width` floats for each channel: one row, and the sums of a row of cells.
    float *row[SIDES], *sums[SIDES];
} Work;

static Place place_in_row(const Work *work, int y, size_t index) {
    size_t width = work->pictures[SIDE_A]->width;
    return (Place){.found = true,
                   .frame = work->frame,
                   .offset = (y * width + index % width) * CHANNELS + index / width,
                   .values = {work->row[SIDE_A][index], work->row[SIDE_B][index]}};
}

static Gaps compare_row(Work *work, int y) {
    size_t width = work->pictures[SIDE_A]->width, count = CHANNELS * width;
    for (int side = 0; side < SIDES; side++) {
        const uint8_t *pixels = work->pictures[side]->pixels + 4 * width * y;
        WIDE_CALL(gaps_split_pixels)(pixels, width, work->row[side], work->sums[side]);
    }
    const float *a = work->row[SIDE_A], *b = work->row[SIDE_B];
    Gaps gaps = WIDE_CALL(gaps_measure)(a, b, count, work->allowed);
    if (gaps.beyond && !work->array->first.found)
        work->array->first = place_in_row(work, y, gaps_find_beyond(a, b, count, work->allowed));
    if (gaps.largest > work->largest) {
        work->largest = gaps.largest;
        work->array->largest = place_in_row(work, y, gaps_find_size(a, b, count, gaps.largest));
    }
    return gaps;
}

static Gaps compare_band(Work *work, int band) {
    const Picture *a = work->pictures[SIDE_A], *b = work->pictures[SIDE_B];
    int top = band * SQUARE_CELL, rows = MIN(SQUARE_CELL, a->height - top);
    size_t width = a->width, start = 4 * width * top;
    if (memcmp(a->pixels + start, b->pixels + start, 4 * width * rows) == 0) {
        squares_set_row(&work->squares, band, NULL, NULL);
        return (Gaps){.count = CHANNELS * width * rows};
    }
    Gaps gaps = {0};
    for (int side = 0; side < SIDES; side++)
        memset(work->sums[side], 0, CHANNELS * width * sizeof(float));
    for (int y = top; y < top + rows; y++) gaps_add(&gaps, compare_row(work, y));
    squares_set_row(&work->squares, band, work->sums[SIDE_A], work->sums[SIDE_B]);
    return gaps;
}

static void compare_pictures(Work *work, const Tolerance *tolerance, double quantizer_step) {
    ArrayDifference *array = work->array;
    Tolerance usual = {.atol = DRIFT + (float)round(PIXEL_NOISE * quantizer_step)};
    work->allowed = tolerance ? *tolerance : usual;
    // The report gives the limit at the first difference, or else at the end.
    if (!array->first.found) array->allowed = work->allowed;
    Gaps gaps = {0};
    for (int band = 0; band < work->squares.rows; band++) gaps_add(&gaps, compare_band(work, band));
    array_add_frame(array, work->frame, gaps);
    if (tolerance || array->first.found || gaps.largest <= DRIFT) return;
    array->first = squares_find_change(&work->squares, work->pictures, DRIFT, quantizer_step);
    array->first.frame = work->frame;
}

static void begin_pictures(Work *work, const Picture *first) {
    NpyLayout *layout = &work->array->layout;
    layout->rank = 4;
    layout->shape[1] = first->height;
    layout->shape[2] = first->width;
    layout->shape[3] = CHANNELS;
    array_begin_frames(work->array);
    work->squares = squares_create(first->width, first->height);
    for (int side = 0; side < SIDES; side++) {
        work->row[side] = memory_alloc(CHANNELS * first->width, sizeof(float));
        work->sums[side] = memory_alloc(CHANNELS * first->width, sizeof(float));
    }
}

// False, with the problem noted, if the sizes leave nothing to compare.
static bool compare_frame(Work *work, ClipReader *readers[SIDES], const Tolerance *tolerance) {
    ArrayDifference *array = work->array;
    const Picture *first = work->pictures[SIDE_A] = clip_reader_picture(readers[SIDE_A]);
    const Picture *second = work->pictures[SIDE_B] = clip_reader_picture(readers[SIDE_B]);
    bool alike = first->width == second->width && first->height == second->height;
    if (alike && work->frame == 0) begin_pictures(work, first);
    if (!alike || array->layout.shape[1] != (size_t)first->height ||
        array->layout.shape[2] != (size_t)first->width) {
        problem_add(&array->problem, "frame %zu is %d x %d in A, and %d x %d in B%s", work->frame,
                    first->width, first->height, second->width, second->height,
                    work->frame ? ", unlike those before" : "");
        array->layout.shape[0] = work->frame;
        return false;
    }
    // A clip that was coded far more coarsely than the other gains no allowance by it.
    double a = clip_reader_quantizer_step(readers[SIDE_A]);
    double b = clip_reader_quantizer_step(readers[SIDE_B]);
    compare_pictures(work, tolerance, fmin(fmax(a, b), 2 * fmin(a, b)));
    return true;
}

static bool compare_frames(ArrayDifference *array, ClipReader *readers[SIDES], size_t frames,
                           const Tolerance *tolerance, Error *error) {
    Work work = {.array = array};
    bool ok = true;
    for (; work.frame < frames; work.frame++) {
        for (int side = 0; ok && side < SIDES; side++)
            ok = clip_reader_read(readers[side], (int)work.frame, error);
        if (!ok || !compare_frame(&work, readers, tolerance)) break;
    }
    for (int side = 0; side < SIDES; side++) {
        free(work.row[side]);
        free(work.sums[side]);
    }
    squares_release(&work.squares);
    return ok;
}

// Notes what is wrong with one side's length, and returns its frame rate, or NaN.
static double check_side(const Source *source, const ClipInfo *info, int side, char **problem) {
    double stated = json_number(source->record, "frames");
    if (info->has_gap || !info->frames)
        problem_add(problem, "frame %d is missing from %c", info->frames, side_letter(side));
    else if (stated > info->frames)
        problem_add(problem, "%c lacks some of the %.0f frames that its sidecar states",
                    side_letter(side), stated);
    return info->fps > 0 ? info->fps : source_setting(source, "output", "fps", 0);
}

static bool compare_readers(ItemDifference *item, ArrayDifference *array,
                            ClipReader *readers[SIDES], const Tolerance *tolerance, Error *error) {
    const ClipInfo *a = clip_reader_info(readers[SIDE_A]), *b = clip_reader_info(readers[SIDE_B]);
    double fps_a = check_side(&item->sources[SIDE_A], a, SIDE_A, &array->problem);
    double fps_b = check_side(&item->sources[SIDE_B], b, SIDE_B, &array->problem);
    if (a->frames != b->frames)
        problem_add(&array->problem, "A has %d frames, and B has %d", a->frames, b->frames);
    if (fabs(fps_a - fps_b) > 1e-3)
        problem_add(&array->problem, "A plays at %g frames a second, and B at %g", fps_a, fps_b);
    size_t frames = array->layout.shape[0] = MIN(a->frames, b->frames);
    // Of clips with the same coded frames, one frame is enough to learn the size.
    bool same = a->hash == b->hash && frames > 0;
    if (!compare_frames(array, readers, same ? 1 : frames, tolerance, error)) return false;
    if (same) array->gaps.count *= frames;
    return true;
}

// Whether a setting says that the pictures differ, so that no gap between them is drift. A file's
// path says nothing, and a key that only one side has may have come with a release.
static bool scene_has_changed(const ItemDifference *item) {
    const cJSON *change, *inputs = cJSON_GetObjectItem(item->sources[SIDE_A].record, "inputs");
    cJSON_ArrayForEach(change, item->settings) {
        const char *key = json_text(change, "key");
        bool on_both = cJSON_HasObjectItem(change, "old") && cJSON_HasObjectItem(change, "new");
        bool is_coding = strcmp(key, "output.format") == 0 || strcmp(key, "output.quality") == 0;
        if (on_both ? !is_coding && !cJSON_HasObjectItem(inputs, key)
                    : fnmatch("lighting.lamps*", key, 0) == 0)
            return true;
    }
    return false;
}

bool compare_clips(ItemDifference *item, const Tolerance *tolerance, Error *error) {
    static const Tolerance exact = {0};
    if (!tolerance && scene_has_changed(item)) tolerance = &exact;
    ArrayDifference *array = item_add_array(item, memory_printf("pictures"), "codes");
    ClipReader *readers[SIDES] = {0};
    bool ok = true;
    for (int side = 0; ok && side < SIDES; side++) {
        array->paths[side] = memory_printf("%s", item->sources[side].path);
        ok = (readers[side] = clip_reader_open(array->paths[side], error)) != NULL;
    }
    ok = ok && compare_readers(item, array, readers, tolerance, error);
    for (int side = 0; side < SIDES; side++) clip_reader_close(readers[side]);
    return ok;
}
