#include "scene/json.h"

#include "base/files.h"
#include "base/memory.h"
#include "scene/syntax.h"

#include <assert.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

struct Document {
    char *name, *text;
    bool is_argument;
    Outline outline;
    const cJSON **values; // in the order of the outline's spots
    cJSON *root;
};

static void *allocate(size_t size) {
    return memory_resize(NULL, size, 1);
}

void json_prepare(void) {
    cJSON_InitHooks(&(cJSON_Hooks){allocate, free});
}

static bool locate_offset(const Document *document, int offset, Error *error) {
    int line = 1, column = 1;
    for (const char *at = document->text; at < document->text + offset; at++) {
        if (*at == '\n' || (*at == '\r' && at[1] != '\n'))
            line++, column = 1;
        else
            column += (*at & 0xc0) != 0x80; // letters, not bytes
    }
    if (document->is_argument)
        error_prefix(error, "%.200s: ", document->name);
    else
        error_prefix(error, "%s:%d:%d: ", document->name, line, column);
    return false;
}

static int index_of(const Document *document, const cJSON *value) {
    int index = 0;
    while (index < document->outline.count && document->values[index] != value) index++;
    assert(index < document->outline.count);
    return index;
}

bool document_locate(const Document *document, const cJSON *value, Error *error) {
    return locate_offset(document, document->outline.spots[index_of(document, value)].value, error);
}

bool document_locate_key(const Document *document, const cJSON *value, Error *error) {
    return locate_offset(document, document->outline.spots[index_of(document, value)].key, error);
}

bool document_has_decimal_commas(const Document *document, const cJSON *array) {
    const Spot *spots = document->outline.spots + index_of(document, array) + 1;
    int tight = 0, spaced = 0;
    bool after_tight = false;
    for (const cJSON *item = array->child; item; item = item->next, spots++) {
        if (!cJSON_IsNumber(item) || item->valuedouble != item->valueint) return false;
        if (item == array->child) continue;
        const char *at = document->text + spots->value;
        bool is_tight = isdigit((unsigned char)at[0]) && isdigit((unsigned char)at[-2]);
        if (is_tight && after_tight) return false;
        after_tight = is_tight;
        ++*(is_tight ? &tight : &spaced);
    }
    return tight && spaced;
}

typedef struct {
    const cJSON *member;
    int position;
} Ranked;

static int by_key_then_position(const void *a, const void *b) {
    const Ranked *first = a, *second = b;
    int order = strcmp(first->member->string, second->member->string);
    return order ? order : first->position - second->position;
}

// The second use of some key, or NULL.
static const cJSON *find_repeat(const cJSON *object) {
    Ranked *members = memory_alloc(cJSON_GetArraySize(object), sizeof *members);
    int count = 0;
    for (const cJSON *member = object->child; member; member = member->next, count++)
        members[count] = (Ranked){member, count};
    qsort(members, count, sizeof *members, by_key_then_position);
    const cJSON *repeat = NULL;
    for (int i = 1; i < count && !repeat; i++)
        if (strcmp(members[i - 1].member->string, members[i].member->string) == 0)
            repeat = members[i].member;
    free(members);
    return repeat;
}

static int list_values(const cJSON **values, int count, const cJSON *value) {
    values[count++] = value;
    for (const cJSON *child = value->child; child; child = child->next)
        count = list_values(values, count, child);
    return count;
}

static bool parse(Document *document, size_t size, Error *error) {
    char *text = document->text;
    size_t mark = byte_order_mark_length(text);
    size -= mark;
    if (mark) memmove(text, text + mark, size + 1);
    if (!syntax_check(text, size, &document->outline, error))
        return locate_offset(document, document->outline.fault, error);
    const char *stop;
    document->root = cJSON_ParseWithOpts(text, &stop, true);
    if (!document->root) {
        error_describe(error, "", "this \\u escape is half of a character");
        return locate_offset(document, (int)(stop - text), error);
    }
    document->values = memory_alloc(document->outline.count, sizeof(cJSON *));
    int count = list_values(document->values, 0, document->root);
    for (int i = 0; i < count; i++) {
        const cJSON *value = document->values[i];
        const cJSON *repeat = cJSON_IsObject(value) ? find_repeat(value) : NULL;
        if (!repeat) continue;
        error_describe(error, "", "the key \"%.200s\" is repeated; keep one", repeat->string);
        return document_locate_key(document, repeat, error);
    }
    return true;
}

// Takes over `text`.
static Document *create(const char *name, char *text, size_t size, bool is_argument, Error *error) {
    Document *document = memory_alloc(1, sizeof *document);
    *document = (Document){memory_printf("%s", name), text, .is_argument = is_argument};
    if (parse(document, size, error)) return document;
    document_destroy(document);
    return NULL;
}

Document *document_read(const char *path, Error *error) {
    size_t size;
    char *text = file_read(path, MAX_JSON_BYTES, &size, error);
    return text ? create(path, text, size, false, error) : NULL;
}

Document *document_parse(const char *name, const char *text, Error *error) {
    return create(name, memory_printf("%s", text), strlen(text), false, error);
}

// Decimal only, since strtod also takes "inf" and "0x1".
static bool is_number(const char *text, double *number) {
    char *end;
    *number = strtod(text, &end);
    return *text && !*end && !text[strspn(text, "0123456789+-.eE")];
}

static char *argument_as_json(const char *text) {
    const char *first = text + strspn(text, " ");
    double number;
    if (is_number(text, &number)) {
        NumberText clean = json_number_text(number);
        return memory_printf("%s", strcmp(clean.text, "null") != 0 ? clean.text : text);
    }
    if ((*first && strchr("[{\"", *first)) || !strcasecmp(text, "true") ||
        !strcasecmp(text, "false") || !strcasecmp(text, "null"))
        return memory_printf("%s", text);
    cJSON *word = cJSON_CreateString(text);
    char *quoted = json_print_line(word);
    cJSON_Delete(word);
    return quoted;
}

Document *document_from_argument(const char *name, const char *text, Error *error) {
    char *json = argument_as_json(text);
    return create(name, json, strlen(json), true, error);
}

void document_destroy(Document *document) {
    if (!document) return;
    cJSON_Delete(document->root);
    free(document->values);
    free(document->outline.spots);
    free(document->text);
    free(document->name);
    free(document);
}

const cJSON *document_root(const Document *document) {
    return document->root;
}

cJSON *json_read_file(const char *path, Error *error) {
    Document *document = document_read(path, error);
    if (!document) return NULL;
    cJSON *root = document->root;
    document->root = NULL;
    document_destroy(document);
    return root;
}

double json_number(const cJSON *object, const char *key) {
    return cJSON_GetNumberValue(cJSON_GetObjectItem(object, key));
}

const char *json_text(const cJSON *object, const char *key) {
    return cJSON_GetStringValue(cJSON_GetObjectItem(object, key));
}

const cJSON *json_at(const cJSON *json, const char *path) {
    char *steps = memory_printf("%s", path), *rest;
    for (char *step = strtok_r(steps, ".", &rest); step; step = strtok_r(NULL, ".", &rest))
        json = json_member(json, step);
    free(steps);
    return json;
}
