#include "study/listings.h"

#include "base/memory.h"
#include "base/names.h"
#include "media/csv.h"

#include <stdlib.h>

// In any layout, as in trial lists: `left` is the one on top, or the earlier.
static const char *const place_names[] = {"left", "right"};

// Empties the cells.
static void write_row(FILE *stream, Names *cells) {
    csv_write_row(stream, (const char *const *)cells->items, cells->count);
    names_release(cells);
}

// The two clips of separate eyes share a row.
static bool has_right(const Clip *clip, const Clip *end) {
    return clip + 1 < end && clip[1].slug == clip->slug;
}

// PsychoPy takes no blank cell, so a clip for both eyes is the right eye's too.
static char *right_stimulus(const Clip *clip, const Clip *end) {
    return clip_stimulus(clip + has_right(clip, end));
}

static void add_levels(Names *cells, const Design *design, int condition) {
    for (int i = 0; i < design->factor_count; i++) {
        int level = design_level(design, condition, i);
        names_add(cells, memory_printf("%s", design->factors[i].levels[level].slug));
    }
}

static char *make_conditions(const Design *design, const Clip *clips, int clip_count) {
    const Clip *end = clips;
    while (end < clips + clip_count && !end->is_pair) end++;
    bool any_right = end - clips > design->condition_count;

    char *text;
    size_t size;
    FILE *stream = memory_require(open_memstream(&text, &size));
    Names cells = {0};
    names_add(&cells, memory_printf("stimulus"));
    for (int i = 0; i < design->factor_count; i++)
        names_add(&cells, memory_printf("%s", design->factors[i].slug));
    if (any_right) names_add(&cells, memory_printf("stimulus_right"));
    write_row(stream, &cells);
    for (const Clip *clip = clips; clip < end; clip += 1 + has_right(clip, end)) {
        names_add(&cells, clip_stimulus(clip));
        add_levels(&cells, design, clip->sources[0]);
        if (any_right) names_add(&cells, right_stimulus(clip, end));
        write_row(stream, &cells);
    }
    fclose(stream);
    return text;
}

static void write_pair_header(FILE *stream, const Design *design, bool any_right) {
    Names cells = {0};
    names_add(&cells, memory_printf("stimulus"));
    for (int place = 0; place < 2; place++)
        names_add(&cells, memory_printf("%s", place_names[place]));
    for (int place = 0; place < 2; place++)
        for (int i = 0; i < design->factor_count; i++)
            names_add(&cells, memory_printf("%s_%s", place_names[place], design->factors[i].slug));
    if (any_right) names_add(&cells, memory_printf("stimulus_right"));
    write_row(stream, &cells);
}

static void add_members(Names *cells, const Design *design, const Clip *pair,
                        const Clip *const *singles) {
    for (int place = 0; place < 2; place++)
        names_add(cells, clip_stimulus(singles[pair->sources[place]]));
    for (int place = 0; place < 2; place++) add_levels(cells, design, pair->sources[place]);
}

static char *make_pairs(const Design *design, const Clip *clips, int clip_count) {
    if (!design->pair_count) return NULL;
    const Clip *clip = clips, *end = clips + clip_count;
    const Clip **singles = memory_alloc(design->condition_count, sizeof(Clip *));
    for (; !clip->is_pair; clip += 1 + has_right(clip, end)) singles[clip->sources[0]] = clip;
    bool any_right = end - clip > design->pair_count;

    char *text;
    size_t size;
    FILE *stream = memory_require(open_memstream(&text, &size));
    write_pair_header(stream, design, any_right);
    for (; clip < end; clip += 1 + has_right(clip, end)) {
        Names cells = {0};
        names_add(&cells, clip_stimulus(clip));
        add_members(&cells, design, clip, singles);
        if (any_right) names_add(&cells, right_stimulus(clip, end));
        write_row(stream, &cells);
    }
    fclose(stream);
    free(singles);
    return text;
}

static char *make_key(const Design *design, const Clip *clips, int clip_count) {
    if (!design->is_blinded) return NULL;
    char *text;
    size_t size;
    FILE *stream = memory_require(open_memstream(&text, &size));
    fputs("stimulus,shows\n", stream);
    for (const Clip *clip = clips; clip < clips + clip_count; clip++) {
        char *stimulus = clip_stimulus(clip);
        csv_write_row(stream, (const char *[]){stimulus, clip->slug}, 2);
        free(stimulus);
    }
    fclose(stream);
    return text;
}

const Listing listings[] = {
    {"conditions.csv", "stimulus", make_conditions},
    {"pairs.csv", "stimulus,left,right", make_pairs},
    {"key.csv", "stimulus,shows", make_key},
};
