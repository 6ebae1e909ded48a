// Compares two traces array by array, a cache-sized piece at a time.
#include "compare/difference.h"

#include "base/files.h"
#include "base/memory.h"
#include "base/names.h"
#include "scene/json.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { PIECE = 1 << 15 };

typedef struct {
    NpyReader *readers[SIDES];
    float *values[SIDES];
    size_t frame, offset, count; // of the piece that `values` hold
} Pair;

static bool read_piece(Pair *pair, size_t frame, size_t offset, Error *error) {
    size_t frame_size = npy_count(&pair->readers[SIDE_A]->layout, 1);
    pair->frame = frame;
    pair->offset = offset;
    pair->count = MIN(PIECE, frame_size - offset);
    for (int side = 0; side < SIDES; side++)
        if (!npy_read(pair->readers[side], frame * frame_size + offset, pair->count,
                      pair->values[side], error))
            return false;
    return true;
}

static Place place_in_piece(const Pair *pair, size_t index) {
    if (index == pair->count) return (Place){0};
    return (Place){.found = true,
                   .frame = pair->frame,
                   .offset = pair->offset + index,
                   .values = {pair->values[SIDE_A][index], pair->values[SIDE_B][index]}};
}

static Gaps compare_piece(ArrayDifference *array, const Pair *pair) {
    const float *a = pair->values[SIDE_A], *b = pair->values[SIDE_B];
    Gaps gaps = WIDE_CALL(gaps_measure)(a, b, pair->count, array->allowed);
    if (gaps.beyond && !array->first.found)
        array->first = place_in_piece(pair, gaps_find_beyond(a, b, pair->count, array->allowed));
    if (gaps.not_finite && !array->first_not_finite.found)
        array->first_not_finite = place_in_piece(pair, gaps_find_not_finite(a, b, pair->count));
    return gaps;
}

static bool compare_values(ArrayDifference *array, Pair *pair, Error *error) {
    size_t frame_size = npy_count(&array->layout, 1);
    if (!frame_size) return true;
    array_begin_frames(array);
    // A growing error sets a record in every frame, so only the last one's piece is searched.
    Place record = {0};
    float largest = 0;
    for (size_t frame = 0; frame < array->layout.shape[0]; frame++) {
        Gaps in_frame = {0};
        for (size_t offset = 0; offset < frame_size; offset += PIECE) {
            if (!read_piece(pair, frame, offset, error)) return false;
            Gaps gaps = compare_piece(array, pair);
            if (gaps.largest > largest) record = place_in_piece(pair, 0), largest = gaps.largest;
            gaps_add(&in_frame, gaps);
        }
        array_add_frame(array, frame, in_frame);
    }
    if (!record.found) return true;
    if (!read_piece(pair, record.frame, record.offset, error)) return false;
    array->largest = place_in_piece(
        pair, gaps_find_size(pair->values[SIDE_A], pair->values[SIDE_B], pair->count, largest));
    return true;
}

static bool check_is_of_trace(const NpyReader *reader, Error *error) {
    if (reader->layout.type != NPY_FLOAT64 && !reader->fortran_order && reader->layout.rank > 0)
        return true;
    return error_set(error,
                     "%s is %s %s%s, but a trace holds float32 in C order, a row a frame; save "
                     "array.astype('float32', order='C')",
                     reader->path, npy_type_names[reader->layout.type],
                     npy_shape_text(&reader->layout).text,
                     reader->fortran_order ? " in Fortran order" : "");
}

// Notes how the layouts differ. True if their frames are alike, so that some can be compared.
static bool match_layouts(ArrayDifference *array, const NpyLayout *a, const NpyLayout *b) {
    size_t frame_axes = (NPY_MAX_RANK - 1) * sizeof *a->shape;
    if (a->type != b->type || a->rank != b->rank ||
        memcmp(a->shape + 1, b->shape + 1, frame_axes) != 0) {
        problem_add(&array->problem, "A is %s %s, and B is %s %s", npy_type_names[a->type],
                    npy_shape_text(a).text, npy_type_names[b->type], npy_shape_text(b).text);
        return false;
    }
    array->layout = a->shape[0] < b->shape[0] ? *a : *b;
    if (a->shape[0] != b->shape[0])
        problem_add(&array->problem, "A has %zu frames, and B has %zu", a->shape[0], b->shape[0]);
    if (a->type == NPY_BOOL) array->allowed = (Tolerance){0};
    return true;
}

static bool open_side(const ItemDifference *item, ArrayDifference *array, int side,
                      NpyReader **reader, Error *error) {
    const Source *source = &item->sources[side];
    array->paths[side] = memory_printf("%s/%s.npy", source->path, array->name);
    if (!file_exists(array->paths[side])) {
        problem_add(&array->problem, "missing from %c", side_letter(side));
        return true;
    }
    *reader = npy_open(array->paths[side], error);
    if (!*reader || !check_is_of_trace(*reader, error)) return false;
    double frames = json_number(source->record, "frames");
    if (frames > (double)(*reader)->layout.shape[0])
        problem_add(&array->problem, "%c lacks some of the %.0f frames that its trace.json states",
                    side_letter(side), frames);
    return true;
}

static bool compare_array(const ItemDifference *item, ArrayDifference *array, Error *error) {
    Pair pair = {0};
    bool ok = open_side(item, array, SIDE_A, &pair.readers[SIDE_A], error) &&
              open_side(item, array, SIDE_B, &pair.readers[SIDE_B], error);
    const NpyReader *a = pair.readers[SIDE_A], *b = pair.readers[SIDE_B];
    if (ok && a && b && match_layouts(array, &a->layout, &b->layout)) {
        for (int side = 0; side < SIDES; side++)
            pair.values[side] = memory_alloc(PIECE, sizeof(float));
        ok = compare_values(array, &pair, error);
    }
    for (int side = 0; side < SIDES; side++) {
        npy_close(pair.readers[side]);
        free(pair.values[side]);
    }
    return ok;
}

// `prefix` is empty, or a folder with its slash.
static bool add_found_arrays(Names *arrays, const char *trace, const char *prefix, Error *error) {
    char *folder = memory_printf("%s/%s", trace, prefix);
    Names entries = {0};
    bool ok = !file_exists(folder) || names_add_folder(&entries, folder, error);
    for (int i = 0; i < entries.count; i++) {
        char *stem = name_without(entries.items[i], ".npy");
        if (stem) names_add(arrays, memory_printf("%s%s", prefix, stem));
        free(stem);
    }
    names_release(&entries);
    free(folder);
    return ok;
}

// Those that trace.json lists count too, so that one lost from both sides is noticed.
static bool add_arrays(Names *arrays, const Source *source, Error *error) {
    const cJSON *listed;
    cJSON_ArrayForEach(listed, cJSON_GetObjectItem(source->record, "arrays")) {
        char *name = cJSON_IsString(listed) ? name_without(listed->valuestring, ".npy") : NULL;
        if (name) names_add(arrays, name);
        if (!name || strstr(name, "../"))
            return error_set(error, "%s lists something that is no array of the trace",
                             source->record_path);
    }
    return add_found_arrays(arrays, source->path, "", error) &&
           add_found_arrays(arrays, source->path, "objects/", error) &&
           add_found_arrays(arrays, source->path, "containers/", error) &&
           add_found_arrays(arrays, source->path, "volumes/", error);
}

static const char *unit_of(const char *name) {
    if (fnmatch("volumes/*", name, 0) == 0 || fnmatch("*.volume", name, 0) == 0) return "m^3";
    return strcmp(name, "alive") == 0 || fnmatch("*.wet", name, 0) == 0 ||
                   fnmatch("*.rotation", name, 0) == 0
               ? ""
               : "m";
}

bool compare_traces(ItemDifference *item, const Tolerance *tolerance, Error *error) {
    Names names = {0};
    bool ok = add_arrays(&names, &item->sources[SIDE_A], error) &&
              add_arrays(&names, &item->sources[SIDE_B], error);
    names_sort(&names);
    if (!names.count) problem_add(&item->problem, "neither trace holds an array");
    for (int i = 0; ok && i < names.count; i++) {
        const char *name = names.items[i];
        ArrayDifference *array = item_add_array(item, memory_printf("%s", name), unit_of(name));
        if (tolerance) array->allowed = *tolerance;
        ok = compare_array(item, array, error);
    }
    names_release(&names);
    return ok;
}
