// Nearly every change of bytes breaks JSON's syntax, so most changes here are made to its tree.
#include "fuzz/fuzz.h"

#include "base/memory.h"
#include "scene/json.h"

#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);

static const char awkward[] =
    "[null, true, false, 0, -1, 1, 2, 3, 0.5, 1e-9, 1e-320, 1e308, -1e308, 2147483647, 2147483648,"
    " 4096, 1000, \"\", \"auto\", \"..\", \"input\", \"%s%n\", \"\\u00e9\\n\", [], {}, [0, 0], "
    "[[]],"
    " [1, 1, 1], [null], {\"a\": {}}, {\"\": null}]";

static cJSON *any_child(const cJSON *json, unsigned *seed) {
    return json->child ? cJSON_GetArrayItem(json, rand_r(seed) % cJSON_GetArraySize(json)) : NULL;
}

// Something inside the JSON, or NULL if that is empty.
static cJSON *any_inside(cJSON *json, cJSON **parent, unsigned *seed) {
    cJSON *item = any_child(*parent = json, seed);
    return item && item->child && rand_r(seed) % 5 ? any_inside(item, parent, seed) : item;
}

static void mutate_text(char **text) {
    size_t size = strlen(*text), capacity = size + 64;
    *text = memory_resize(*text, capacity + 1, 1);
    (*text)[LLVMFuzzerMutate((uint8_t *)*text, size, capacity)] = '\0';
}

// Takes over `value`.
static void replace(cJSON *parent, cJSON *item, cJSON *value) {
    free(value->string);
    value->string = item->string;
    item->string = NULL;
    cJSON_ReplaceItemViaPointer(parent, item, value);
}

static void mutate(cJSON *json, unsigned *seed) {
    cJSON *parent, *item = any_inside(json, &parent, seed), *others = cJSON_Parse(awkward);
    int way = rand_r(seed) % 12;
    if (way == 0)
        cJSON_Delete(cJSON_DetachItemViaPointer(parent, item));
    else if (way == 1 && item->string)
        mutate_text(&item->string);
    else if (way == 2)
        replace(parent, item, cJSON_Duplicate(any_inside(json, &(cJSON *){0}, seed), true));
    else if (way == 3) {
        cJSON *copy = cJSON_Duplicate(item, true);
        if (copy->string) mutate_text(&copy->string);
        cJSON_AddItemToArray(parent, copy);
    } else if (way < 9 && cJSON_IsNumber(item))
        cJSON_SetNumberHelper(item, item->valuedouble * (1 << rand_r(seed) % 13) / 64);
    else if (way < 9 && cJSON_IsString(item))
        mutate_text(&item->valuestring);
    else
        replace(parent, item, cJSON_Duplicate(any_child(others, seed), true));
    cJSON_Delete(others);
}

// Takes over `json`. 0 if it does not fit.
static size_t print_into(cJSON *json, uint8_t *data, size_t capacity) {
    char *text = json_print_line(json);
    size_t size = strlen(text) <= capacity ? strlen(text) : 0;
    memcpy(data, text, size); // NOLINT(bugprone-not-null-terminated-result)
    free(text);
    cJSON_Delete(json);
    return size;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    cJSON *json = rand_r(&seed) % 8 ? cJSON_ParseWithLength((char *)data, size) : NULL;
    if (json && json->child) mutate(json, &seed);
    size_t printed = json ? print_into(json, data, capacity) : 0;
    return printed ? printed : LLVMFuzzerMutate(data, size, capacity);
}

// Copies one of the donor's members to the same path.
static void graft(cJSON *json, const cJSON *donor, unsigned *seed) {
    const cJSON *member = any_child(donor, seed);
    if (!cJSON_IsObject(json) || !member || !member->string) return;
    cJSON *own = cJSON_GetObjectItemCaseSensitive(json, member->string);
    if (cJSON_IsObject(own) && cJSON_IsObject(member) && rand_r(seed) % 3)
        graft(own, member, seed);
    else if (own)
        replace(json, own, cJSON_Duplicate(member, true));
    else
        cJSON_AddItemToArray(json, cJSON_Duplicate(member, true));
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other,
                                 size_t other_size, uint8_t *out, size_t capacity, unsigned seed) {
    cJSON *json = cJSON_ParseWithLength((const char *)data, size);
    cJSON *donor = cJSON_ParseWithLength((const char *)other, other_size);
    if (json && donor) graft(json, donor, &seed);
    cJSON_Delete(donor);
    return json ? print_into(json, out, capacity) : 0;
}
