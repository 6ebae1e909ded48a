// A file is laid over the one that it extends, by figures and by whole instruction classes.
#include "bench/arm/profile.h"

#include "base/embedded.h"
#include "base/files.h"
#include "base/memory.h"
#include "bench/arm/figures.h"
#include "scene/json.h"
#include "scene/spelling.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SHIPPED "configs/profiles/"
#define CORES SHIPPED "cores/"
enum { MAX_DEPTH = 8, UNSET = BASIS_COUNT, MAX_KEYS = MAX_FIGURES + 16 };

typedef struct {
    Profile *profile;
    Basis figure_basis[MAX_FIGURES], class_basis[CLASS_COUNT];
    const Document *document; // being read
    Error *error;
} Reader;

#define fail_at(reader, value, ...)                                                                \
    (error_describe((reader)->error, "", __VA_ARGS__),                                             \
     document_locate((reader)->document, value, (reader)->error), error_result())

#define fail_at_key(reader, value, ...)                                                            \
    (error_describe((reader)->error, "", __VA_ARGS__),                                             \
     document_locate_key((reader)->document, value, (reader)->error), error_result())

static const cJSON *member(const cJSON *object, const char *name) {
    const cJSON *item;
    cJSON_ArrayForEach(item, object) if (spelling_matches(item->string, name)) return item;
    return NULL;
}

// That it is an object, and that each key is "notes" or one of `names`, once.
static bool check_keys(Reader *reader, const cJSON *object, const char *const *names) {
    if (!cJSON_IsObject(object))
        return fail_at(reader, object, "%s must be an object",
                       object->string ? object->string : "a profile");
    const cJSON *item;
    cJSON_ArrayForEach(item, object) {
        if (spelling_find(item->string, names) < 0 && !spelling_matches(item->string, "notes"))
            return fail_at_key(reader, item, "unknown key \"%.100s\"; %s", item->string,
                               spelling_advice(item->string, names).text);
        if (member(object, item->string) != item)
            return fail_at_key(reader, item, "\"%.100s\" is given twice", item->string);
    }
    return true;
}

static bool read_number(Reader *reader, const cJSON *value, const char *name, const Figure *figure,
                        double *number) {
    if (figure->kind == FIGURE_BOOL) {
        *number = cJSON_IsTrue(value);
        return cJSON_IsBool(value) || fail_at(reader, value, "%s must be true or false", name);
    }
    static const char *const kinds[] = {"a whole number", "a power of two", "a number"};
    *number = cJSON_GetNumberValue(value);
    int exponent;
    if (!(*number >= figure->min && *number <= figure->max) ||
        (figure->kind != FIGURE_NUMBER && *number != floor(*number)) ||
        (figure->kind == FIGURE_POWER_OF_TWO && frexp(*number, &exponent) != 0.5))
        return fail_at(reader, value, "%s must be %s from %g to %g%s", name, kinds[figure->kind],
                       figure->min, figure->max,
                       cJSON_IsString(value) ? "; a quoted number is text, so remove the quotes"
                                             : "");
    return true;
}

static bool read_integer(Reader *reader, const cJSON *value, int min, int max, int *integer) {
    double number;
    if (!read_number(reader, value, value->string, &(Figure){.min = min, .max = max}, &number))
        return false;
    *integer = (int)number;
    return true;
}

static bool read_basis(Reader *reader, const cJSON *object, Basis *basis) {
    const cJSON *given = member(object, "basis"), *source = member(object, "source");
    if (source && !cJSON_IsString(source)) return fail_at(reader, source, "source must be text");
    int found = !given                  ? BASIS_ASSUMED
                : cJSON_IsString(given) ? spelling_find(given->valuestring, basis_names)
                                        : -1;
    if (found < 0) return fail_at(reader, given, "basis must be measured, documented or assumed");
    *basis = found;
    return true;
}

static bool read_figure(Reader *reader, const cJSON *item, int index) {
    static const char *const keys[] = {"value", "basis", "source", NULL};
    const Figure *figure = &profile_figures[index];
    const cJSON *value = item;
    reader->figure_basis[index] = BASIS_ASSUMED;
    if (cJSON_IsObject(item)) {
        if (!check_keys(reader, item, keys) ||
            !read_basis(reader, item, &reader->figure_basis[index]))
            return false;
        value = member(item, "value");
        if (!value) return fail_at(reader, item, "%s has no \"value\"", figure->name);
    }
    double number;
    if (!read_number(reader, value, figure->name, figure, &number)) return false;
    if (figure->offset == offsetof(Profile, caches[LEVEL_3].kib) && number > 0 && number < 16)
        return fail_at(reader, value, "kib must be 0, for no third level, or at least 16");
    void *target = (char *)reader->profile + figure->offset;
    if (figure->kind == FIGURE_NUMBER)
        *(double *)target = number;
    else
        *(int *)target = (int)number;
    return true;
}

static bool read_timing(Reader *reader, const cJSON *item, InstructionClass which) {
    static const char *const keys[] = {"latency", "late", "uses", "basis", "source", NULL};
    if (!check_keys(reader, item, keys) || !read_basis(reader, item, &reader->class_basis[which]))
        return false;
    const cJSON *latency = member(item, "latency"), *late = member(item, "late");
    const cJSON *uses = member(item, "uses");
    if (!latency || !uses)
        return fail_at(reader, item, "%s needs both \"latency\" and \"uses\"", class_names[which]);
    Timing timing = {0};
    if (!read_integer(reader, latency, 0, 200, &timing.latency) ||
        (late && !read_integer(reader, late, 0, 20, &timing.late)) ||
        !check_keys(reader, uses, unit_names))
        return false;
    for (Unit unit = 0; unit < UNIT_COUNT; unit++) {
        const cJSON *slots = member(uses, unit_names[unit]);
        if (!slots) continue;
        if (timing.use_count == MAX_USES)
            return fail_at(reader, uses, "a class may use at most %d kinds of pipe", MAX_USES);
        timing.uses[timing.use_count].unit = unit;
        if (!read_integer(reader, slots, 1, 100, &timing.uses[timing.use_count++].slots))
            return false;
    }
    reader->profile->timings[which] = timing;
    return true;
}

static bool read_timings(Reader *reader, const cJSON *object) {
    if (!check_keys(reader, object, class_names)) return false;
    for (InstructionClass which = 0; which < CLASS_COUNT; which++) {
        const cJSON *item = member(object, class_names[which]);
        if (item && !read_timing(reader, item, which)) return false;
    }
    return true;
}

// Adds the group's figures to `keys`, which has room for them, and reads them.
static bool read_group(Reader *reader, const cJSON *object, const char *group, const char **keys) {
    int count = 0;
    while (keys[count]) count++;
    for (const Figure *figure = profile_figures; figure->name; figure++)
        if (strcmp(figure->group, group) == 0) keys[count++] = figure->name;
    if (!check_keys(reader, object, keys)) return false;
    for (int i = 0; profile_figures[i].name; i++) {
        const cJSON *item = member(object, profile_figures[i].name);
        if (item && strcmp(profile_figures[i].group, group) == 0 && !read_figure(reader, item, i))
            return false;
    }
    return true;
}

static bool read_figures(Reader *reader, const cJSON *root) {
    enum { GROUPS = 7 };
    const char *keys[MAX_KEYS] = {"core",   "pipes",   "l1",        "l2",
                                  "l3",     "dram",    "prefetch",  "instructions",
                                  "format", "extends", "inherited", "description"};
    if (!read_group(reader, root, "", keys)) return false;
    for (int i = 0; i < GROUPS; i++) {
        const cJSON *group = member(root, keys[i]);
        if (group && !read_group(reader, group, keys[i], (const char *[MAX_KEYS]){0})) return false;
    }
    const cJSON *timings = member(root, "instructions"), *text = member(root, "description");
    if (text && !cJSON_IsString(text)) return fail_at(reader, text, "description must be text");
    if (text && strlen(text->valuestring) >= sizeof reader->profile->description)
        return fail_at(reader, text, "description must be shorter than %zu bytes",
                       sizeof reader->profile->description);
    snprintf(reader->profile->description, sizeof reader->profile->description, "%s",
             text ? text->valuestring : "");
    return !timings || read_timings(reader, timings);
}

// A shipped core is only half a device, so it can be extended but not chosen.
static const EmbeddedFile *find_shipped(const char *name, bool cores, Error *error) {
    char names[64][48];
    int count = 0;
    Suggestion suggestion = {.typed = name};
    for (const EmbeddedFile *file = embedded_files; file->path && count < COUNT_OF(names); file++) {
        if (strncmp(file->path, SHIPPED, strlen(SHIPPED)) != 0) continue;
        if (!cores && strncmp(file->path, CORES, strlen(CORES)) == 0) continue;
        const char *base = strrchr(file->path, '/') + 1;
        snprintf(names[count], sizeof names[0], "%.*s", (int)strcspn(base, "."), base);
        if (spelling_matches(name, names[count])) return file;
        suggestion_offer(&suggestion, names[count++]);
    }
    error_describe(error, "", "there is no profile or file \"%.300s\"; %s, or give a JSON file",
                   name, suggestion_advice(&suggestion).text);
    return NULL;
}

// What was measured on one core is only assumed of another.
static bool mark_inherited(Reader *reader, const cJSON *mark) {
    if (!mark) return true;
    if (!cJSON_IsString(mark) || !spelling_matches(mark->valuestring, "assumed"))
        return fail_at(reader, mark, "inherited must be \"assumed\", or left out");
    for (int i = 0; i < MAX_FIGURES; i++)
        if (reader->figure_basis[i] < BASIS_ASSUMED) reader->figure_basis[i] = BASIS_ASSUMED;
    for (int i = 0; i < CLASS_COUNT; i++)
        if (reader->class_basis[i] < BASIS_ASSUMED) reader->class_basis[i] = BASIS_ASSUMED;
    return true;
}

static bool read_profile(Reader *reader, const char *name, const char *from, int depth);

static bool read_document(Reader *reader, const Document *document, const char *path, int depth) {
    reader->document = document;
    const cJSON *root = document_root(document);
    if (!cJSON_IsObject(root)) return fail_at(reader, root, "a profile must be an object");
    const cJSON *format = member(root, "format"), *base = member(root, "extends");
    int version = PROFILE_FORMAT;
    if (format && !read_integer(reader, format, 1, 1000, &version)) return false;
    if (version != PROFILE_FORMAT)
        return fail_at(reader, format, "this wavetank reads profiles of format %d", PROFILE_FORMAT);
    if (base) {
        if (!cJSON_IsString(base))
            return fail_at(reader, base, "extends must be a profile's name or a file");
        if (depth == MAX_DEPTH)
            return fail_at(reader, base,
                           "profiles extend each other in a circle, or more than %d deep",
                           MAX_DEPTH);
        if (!read_profile(reader, base->valuestring, path, depth + 1))
            return reader->document == document && document_locate(document, base, reader->error);
        reader->document = document;
    }
    return mark_inherited(reader, member(root, "inherited")) && read_figures(reader, root);
}

// `from` is the file that names it, or NULL.
static bool read_profile(Reader *reader, const char *name, const char *from, int depth) {
    const EmbeddedFile *shipped = find_shipped(name, from != NULL, reader->error);
    const char *slash = from && name[0] != '/' ? strrchr(from, '/') : NULL;
    char *path =
        memory_printf("%.*s%s", slash ? (int)(slash + 1 - from) : 0, slash ? from : "", name);
    Document *document = shipped ? document_parse(shipped->path, shipped->text, reader->error)
                         : file_exists(path) ? document_read(path, reader->error)
                                             : NULL;
    bool done = document && read_document(reader, document, path, depth);
    if (document) {
        reader->document = NULL;
        document_destroy(document);
    }
    free(path);
    return done;
}

static bool count_figure(Reader *reader, Basis basis, const char *group, const char *name) {
    if ((int)basis == UNSET)
        return error_set(reader->error,
                         "%s: it has no %s%s%s; give every figure, or start from a shipped profile "
                         "with \"extends\": \"pi5\"",
                         reader->profile->name, group, *group ? "." : "", name);
    reader->profile->basis_counts[basis]++;
    return true;
}

bool profile_load(const char *name, Profile *profile, Error *error) {
    *profile = (Profile){0};
    const EmbeddedFile *shipped = find_shipped(name, false, error);
    const char *shown = shipped ? shipped->path + strlen(SHIPPED) : name;
    snprintf(profile->name, sizeof profile->name, "%.*s", (int)strcspn(shown, shipped ? "." : ""),
             shown);
    Reader reader = {.profile = profile, .error = error};
    for (int i = 0; i < MAX_FIGURES; i++) reader.figure_basis[i] = (Basis)UNSET;
    for (int i = 0; i < CLASS_COUNT; i++) reader.class_basis[i] = (Basis)UNSET;
    if (!read_profile(&reader, name, NULL, 0)) return false;
    for (int i = 0; profile_figures[i].name; i++) {
        const Figure *figure = &profile_figures[i];
        bool is_absent = strcmp(figure->group, "l3") == 0 && profile->caches[LEVEL_3].kib == 0;
        if (!is_absent &&
            !count_figure(&reader, reader.figure_basis[i], figure->group, figure->name))
            return false;
    }
    for (int i = 0; i < CLASS_COUNT; i++)
        if (!count_figure(&reader, reader.class_basis[i], "instructions", class_names[i]))
            return false;
    return true;
}
