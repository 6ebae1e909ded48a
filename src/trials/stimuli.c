#include "trials/stimuli.h"

#include "base/files.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/names.h"
#include "scene/json.h"
#include "scene/slug.h"
#include "scene/spelling.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool read_table(const char *folder, const char *name, CsvTable *table, Error *error) {
    char *path = memory_printf("%s/%s", folder, name);
    bool ok = csv_table_read(path, table, error);
    free(path);
    return ok;
}

static bool folder_has(const char *folder, const char *name) {
    char *path = memory_printf("%s/%s", folder, name);
    bool found = file_exists(path);
    free(path);
    return found;
}

static bool need_column(const CsvTable *table, const char *name, int *column, Error *error) {
    *column = csv_table_find(table, name);
    return *column >= 0 ||
           error_set(error, "the first row of %s names no column \"%s\"", table->path, name);
}

// Slugs pass, and nothing that a player or a spreadsheet would take for more than text.
static bool check_word(const CsvTable *table, const char *word, Error *error) {
    return slug_is_safe(word) ||
           error_set(error,
                     "%s holds \"%.200s\", which wavetank did not write there; remove the file and "
                     "render again to restore it",
                     table->path, word);
}

static bool read_showing(const char *folder, const CsvTable *table, int row, Stimuli *stimuli,
                         Showing *showing, Error *error) {
    int column, second = csv_table_find(table, "stimulus_right");
    if (!need_column(table, "stimulus", &column, error)) return false;
    if (second >= 0 && *csv_table_cell(table, row, second))
        stimuli->separate_eyes = true;
    else
        second = column;
    *showing = (Showing){{csv_table_cell(table, row, column), csv_table_cell(table, row, second)}};
    for (int eye = 0; eye < 2; eye++) {
        const char *clip = showing->eyes[eye];
        if (!check_word(table, clip, error)) return false;
        if (!folder_has(folder, clip))
            return error_set(error, "%s/%s is missing; render the whole design first", folder,
                             clip);
    }
    return true;
}

static cJSON *read_sidecar(const char *folder, const char *clip, Error *error) {
    char *name = name_without(clip, ".mp4");
    char *path = memory_printf("%s/%s.json", folder, name ? name : clip);
    cJSON *sidecar = json_read_file(path, error);
    free(path);
    free(name);
    return sidecar;
}

// The choice that a sidecar, which may be NULL, has for one of its settings. -1 on an error.
static int read_choice(const cJSON *sidecar, const char *clip, const char *section, const char *key,
                       const char *const *choices, Error *error) {
    const char *word = json_text(json_at(json_at(sidecar, "scene"), section), key);
    int choice = word ? spelling_find(word, choices) : -1;
    if (sidecar && choice < 0)
        error_describe(error, "", "the sidecar of %s gives no %s.%s; render it again", clip,
                       section, key);
    return choice;
}

static bool read_factors(Stimuli *stimuli, Error *error) {
    const CsvTable *table = &stimuli->conditions;
    for (int column = 0; column < table->column_count; column++) {
        const char *name = table->names[column];
        if (!strcasecmp(name, "stimulus") || !strcasecmp(name, "stimulus_right")) continue;
        if (stimuli->factor_count == MAX_FACTORS)
            return error_set(error, "%s has more than %d factors", table->path, MAX_FACTORS);
        if (!check_word(table, name, error)) return false;
        if (strpbrk(name, ".-"))
            return error_set(error, "%s: PsychoPy cannot take the name \"%s\"", table->path, name);
        if (csv_table_find(table, name) != column)
            return error_set(error, "%s has two columns \"%s\"", table->path, name);
        stimuli->factor_columns[stimuli->factor_count] = column;
        stimuli->factors[stimuli->factor_count++] = name;
    }
    return true;
}

static bool refuse_table(const CsvTable *table, const char *clip, Error *error) {
    return error_set(error,
                     "%s and the sidecar of %s disagree about its levels; remove the table "
                     "and render again to restore it",
                     table->path, clip);
}

static uint64_t hash_of(const cJSON *json) {
    char *text = json ? json_print_line(json) : NULL;
    uint64_t hash = text ? hash_bytes(0, text, strlen(text)) : 0;
    free(text);
    return hash;
}

// The first condition at each level of each factor, and that level as its sidecar has it.
typedef struct {
    int condition;
    uint64_t hash;
} Exemplar;

// Levels are numbered as they first appear. The table must group clips as their sidecars do, or an
// edit to it would make other pairs.
static bool number_levels(Stimuli *stimuli, int condition, const cJSON *levels, Exemplar *exemplars,
                          Error *error) {
    bool agrees = cJSON_GetArraySize(levels) == stimuli->factor_count;
    for (int factor = 0; agrees && factor < stimuli->factor_count; factor++) {
        const char *name = stimuli_level_name(stimuli, condition, factor);
        if (!check_word(&stimuli->conditions, name, error)) return false;
        uint64_t hash = hash_of(cJSON_GetArrayItem(levels, factor));
        Exemplar *known = exemplars + (size_t)factor * stimuli->count;
        int level = 0;
        for (; agrees && level < stimuli->level_counts[factor]; level++) {
            bool same = !strcmp(name, stimuli_level_name(stimuli, known[level].condition, factor));
            agrees = same == (hash == known[level].hash);
            if (same) break;
        }
        if (level == stimuli->level_counts[factor])
            known[stimuli->level_counts[factor]++] = (Exemplar){condition, hash};
        stimuli->levels[condition * stimuli->factor_count + factor] = level;
    }
    return agrees || refuse_table(&stimuli->conditions, stimuli->clips[condition].eyes[0], error);
}

// Among the first `count` conditions; -1 if it is not there.
static int find_clip(const Stimuli *stimuli, const char *clip, int count) {
    for (int i = 0; i < count; i++)
        if (!strcmp(stimuli->clips[i].eyes[0], clip)) return i;
    return -1;
}

// A mono clip can be shown to both eyes, except on a display that splits each frame between them.
static void note_stereo(Stimuli *stimuli, int index, Stereo stereo) {
    Stereo known = stimuli->stereo;
    if (known == STEREO_MONO) stimuli->stereo = stereo;
    bool splits = stimuli_are_side_by_side(stimuli) || stimuli->stereo == STEREO_TOP_BOTTOM;
    if (index && stereo != known)
        stimuli->needs_two_displays |= splits || (stereo != STEREO_MONO && known != STEREO_MONO);
}

static bool read_landing(const char *folder, const Showing *showing, const cJSON *sidecar,
                         PaddleLanding *landing, Error *error) {
    const cJSON *paddle = json_at(sidecar, "landing.paddle");
    if (!paddle) return true;
    landing->x = cJSON_GetNumberValue(cJSON_GetArrayItem(json_at(sidecar, "landing.position"), 0));
    landing->width = cJSON_GetNumberValue(cJSON_GetArrayItem(json_at(paddle, "size"), 0));
    landing->paddles[0] = cJSON_Duplicate(paddle, true);
    cJSON *other = read_sidecar(folder, showing->eyes[1], error);
    landing->paddles[1] = cJSON_Duplicate(json_at(other, "landing.paddle"), true);
    cJSON_Delete(other);
    return other != NULL;
}

bool stimuli_check_paddles(const Stimuli *stimuli, Error *error) {
    for (int i = 0; i < 2 * stimuli->count; i++) {
        const PaddleLanding *landing = &stimuli->landings[i / 2];
        const char *clip = stimuli->clips[i / 2].eyes[i % 2];
        if (!landing->paddles[i % 2] || !isfinite(landing->x + landing->width))
            return error_set(error,
                             "%s has no paddle to move; give its scene \"landing\" with a "
                             "\"paddle\", or choose another --design",
                             clip);
        if (!json_at(landing->paddles[i % 2], "eyes"))
            return error_set(error,
                             "no paddle can be drawn over %s, which is for lenses or mixes the "
                             "eyes; render it in another layout, or choose another --design",
                             clip);
    }
    return true;
}

static bool read_condition(const char *folder, Stimuli *stimuli, int index, Exemplar *exemplars,
                           Error *error) {
    const CsvTable *table = &stimuli->conditions;
    if (!read_showing(folder, table, index, stimuli, &stimuli->clips[index], error)) return false;
    const char *clip = stimuli->clips[index].eyes[0], *ending = strrchr(clip, '.');
    if (find_clip(stimuli, clip, index) >= 0)
        return error_set(error, "%s lists %s twice", table->path, clip);
    stimuli->videos &= ending && !strcmp(ending, ".mp4");
    // A plain name has "factor-level" in it. key.csv is no guide, since it is meant to be put away.
    stimuli->blinded |= !strchr(clip, '-');
    cJSON *sidecar = read_sidecar(folder, clip, error);
    stimuli->level_hashes[index] = hash_of(json_at(sidecar, "levels"));
    int stereo = read_choice(sidecar, clip, "output", "stereo", stereo_names, error);
    bool ok = stereo >= 0 && number_levels(stimuli, index, cJSON_GetObjectItem(sidecar, "levels"),
                                           exemplars, error);
    ok = ok &&
         read_landing(folder, &stimuli->clips[index], sidecar, &stimuli->landings[index], error);
    if (ok) note_stereo(stimuli, index, stereo);
    cJSON_Delete(sidecar);
    return ok;
}

static bool read_conditions(const char *folder, Stimuli *stimuli, Error *error) {
    stimuli->count = stimuli->conditions.row_count;
    if (stimuli->count < 1 || stimuli->count > MAX_CONDITIONS)
        return error_set(error, "%s must list from 1 to %d clips", stimuli->conditions.path,
                         MAX_CONDITIONS);
    if (!read_factors(stimuli, error)) return false;
    size_t cells = (size_t)stimuli->count * stimuli->factor_count + 1;
    stimuli->clips = memory_alloc(stimuli->count, sizeof *stimuli->clips);
    stimuli->landings = memory_alloc(stimuli->count, sizeof *stimuli->landings);
    stimuli->level_hashes = memory_alloc(stimuli->count, sizeof *stimuli->level_hashes);
    stimuli->levels = memory_alloc(cells, sizeof *stimuli->levels);
    Exemplar *exemplars = memory_alloc(cells, sizeof *exemplars);
    bool ok = true;
    for (int i = 0; ok && i < stimuli->count; i++)
        ok = read_condition(folder, stimuli, i, exemplars, error);
    free(exemplars);
    return ok;
}

static int by_pair(const void *a, const void *b) {
    const Pair *first = a, *second = b;
    return first->first != second->first ? first->first - second->first
                                         : first->second - second->second;
}

static bool read_pair_clips(const char *folder, Stimuli *stimuli, Error *error) {
    const CsvTable *table = &stimuli->pairs;
    int left, right;
    if (!need_column(table, "left", &left, error) || !need_column(table, "right", &right, error))
        return false;
    stimuli->pair_clips = memory_alloc(table->row_count + 1, sizeof *stimuli->pair_clips);
    for (int row = 0; row < table->row_count; row++) {
        PairShowing *clip = &stimuli->pair_clips[stimuli->pair_count];
        clip->pair = (Pair){find_clip(stimuli, csv_table_cell(table, row, left), stimuli->count),
                            find_clip(stimuli, csv_table_cell(table, row, right), stimuli->count)};
        // A condition whose row was taken out of conditions.csv takes its pairs along.
        if (clip->pair.first < 0 || clip->pair.second < 0) continue;
        if (!read_showing(folder, table, row, stimuli, &clip->showing, error)) return false;
        cJSON *sidecar = read_sidecar(folder, clip->showing.eyes[0], error);
        int layout = read_choice(sidecar, clip->showing.eyes[0], "pairs", "layout",
                                 pair_layout_names, error);
        bool agrees =
            hash_of(json_at(sidecar, "levels")) == stimuli->level_hashes[clip->pair.first] &&
            hash_of(json_at(sidecar, "second.levels")) == stimuli->level_hashes[clip->pair.second];
        cJSON_Delete(sidecar);
        if (layout < 0) return false;
        if (!agrees) return refuse_table(table, clip->showing.eyes[0], error);
        if (stimuli->pair_count++ && layout != (int)stimuli->arrangement)
            return error_set(error, "the clips of %s differ in pairs.layout", table->path);
        stimuli->arrangement = layout;
    }
    qsort(stimuli->pair_clips, stimuli->pair_count, sizeof *stimuli->pair_clips, by_pair);
    return true;
}

bool stimuli_read(const char *folder, Stimuli *stimuli, Error *error) {
    *stimuli = (Stimuli){.stereo = STEREO_MONO, .videos = true};
    if (!folder_has(folder, "conditions.csv"))
        return error_set(
            error, "%s has no conditions.csv; name a folder that `wavetank render` made", folder);
    return read_table(folder, "conditions.csv", &stimuli->conditions, error) &&
           read_conditions(folder, stimuli, error) &&
           (!folder_has(folder, "pairs.csv") ||
            (read_table(folder, "pairs.csv", &stimuli->pairs, error) &&
             read_pair_clips(folder, stimuli, error)));
}

void stimuli_release(Stimuli *stimuli) {
    csv_table_release(&stimuli->conditions);
    csv_table_release(&stimuli->pairs);
    for (int i = 0; stimuli->landings && i < 2 * stimuli->count; i++)
        cJSON_Delete(stimuli->landings[i / 2].paddles[i % 2]);
    free(stimuli->landings);
    free(stimuli->levels);
    free(stimuli->level_hashes);
    free(stimuli->clips);
    free(stimuli->pair_clips);
}

const char *stimuli_level_name(const Stimuli *stimuli, int condition, int factor) {
    return csv_table_cell(&stimuli->conditions, condition, stimuli->factor_columns[factor]);
}

int stimuli_find_factor(const Stimuli *stimuli, const char *name, Error *error) {
    char *slug = slug_of_factor(name);
    int factor = spelling_find(name, stimuli->factors);
    if (factor < 0) factor = spelling_find(slug, stimuli->factors);
    free(slug);
    if (factor < 0)
        error_describe(error, "", "there is no factor \"%s\"; %s", name,
                       stimuli->factor_count ? spelling_advice(name, stimuli->factors).text
                                             : "the scene has none");
    return factor;
}

const Showing *stimuli_pair_clip(const Stimuli *stimuli, Pair pair) {
    const PairShowing *clip =
        bsearch(&pair, stimuli->pair_clips, stimuli->pair_count, sizeof *clip, by_pair);
    return clip ? &clip->showing : NULL;
}
