// The JSON Schema. It has keys and names in their proper spelling only, which editors then suggest.
#include "scene/manual.h"

#include "base/memory.h"
#include "scene/parts.h"
#include "scene/shipped.h"
#include "scene/text.h"

#include <stdlib.h>
#include <string.h>

#define NOTES "{\"$ref\": \"#/definitions/notes\"}"

// The parts that no table describes.
static const char frame[] =
    "{\"$schema\": \"http://json-schema.org/draft-07/schema#\","
    " \"title\": \"wavetank scene\","
    " \"definitions\": {"
    "  \"notes\": {\"description\": \"Free text.\", \"type\": [\"string\", \"array\", \"null\"],"
    "              \"items\": {\"type\": \"string\"}}}}";

static const char factors_frame[] =
    "{\"description\": \"Crossed into conditions: a dotted path with a list of values, or any name "
    "with named levels.\","
    " \"type\": [\"object\", \"null\"],"
    " \"properties\": {\"notes\": " NOTES "},"
    " \"patternProperties\": {},"
    " \"additionalProperties\": {\"$ref\": \"#/definitions/levels\"}}";

static const char exclude_frame[] =
    "{\"description\": \"Conditions to leave out, each given by factors and their levels.\","
    " \"type\": [\"array\", \"null\"], \"items\": {\"type\": \"object\", \"minProperties\": 1}}";

static const char viewports_frame[] =
    "{\"description\": \"Scenes that share the picture, each named and laid out like a scene.\","
    " \"anyOf\": [{\"$ref\": \"#/definitions/levels\"}, {\"type\": \"null\"}]}";

static const char levels_frame[] =
    "{\"type\": \"object\", \"minProperties\": 1,"
    " \"properties\": {\"notes\": " NOTES "},"
    " \"additionalProperties\": {\"$ref\": \"#/definitions/level\"}}";

static const char color_frame[] =
    "{\"type\": [\"string\", \"array\"], \"pattern\": \"^#[0-9a-fA-F]{6}$\","
    " \"minItems\": 3, \"maxItems\": 3,"
    " \"items\": {\"type\": \"number\", \"minimum\": 0, \"maximum\": 1}}";

// Takes over `text`.
static cJSON *parse_owned(char *text) {
    cJSON *json = cJSON_Parse(text);
    free(text);
    return json;
}

static cJSON *any_of(cJSON *first, cJSON *second) {
    cJSON *schema = cJSON_CreateObject(), *options = cJSON_AddArrayToObject(schema, "anyOf");
    cJSON_AddItemToArray(options, first);
    cJSON_AddItemToArray(options, second);
    return schema;
}

static cJSON *or_null(cJSON *schema) {
    return any_of(schema, cJSON_Parse("{\"type\": \"null\"}"));
}

static cJSON *reference(const char *name, const char *suffix) {
    return parse_owned(memory_printf("{\"$ref\": \"#/definitions/%s%s\"}", name, suffix));
}

static cJSON *numbers_schema(const Setting *setting) {
    cJSON *number = cJSON_CreateObject();
    cJSON_AddStringToObject(number, "type",
                            setting->kind == SETTING_INTEGER ? "integer" : "number");
    cJSON_AddNumberToObject(number, "minimum", setting->min);
    cJSON_AddNumberToObject(number, "maximum", setting->max);
    if (!setting->length) return number;
    cJSON *vector =
        parse_owned(memory_printf("{\"type\": \"array\", \"minItems\": %d, \"maxItems\": %d}",
                                  setting->length, setting->length));
    cJSON_AddItemToObject(vector, "items", number);
    if (!setting->rows) return vector;
    cJSON *list =
        parse_owned(memory_printf("{\"type\": \"array\", \"maxItems\": %d}", setting->rows));
    cJSON_AddItemToObject(list, "items", vector);
    return list;
}

static cJSON *word_schema(const Setting *setting) {
    if (!setting->choices)
        return parse_owned(
            memory_printf("{\"type\": \"string\", \"maxLength\": %d}", SETTING_TEXT_SIZE - 1));
    int count = 0;
    while (setting->choices[count]) count++;
    cJSON *schema = cJSON_CreateObject();
    cJSON_AddItemToObject(schema, "enum", cJSON_CreateStringArray(setting->choices, count));
    return schema;
}

static cJSON *value_schema(const Setting *setting) {
    if (setting->kind == SETTING_BOOL) return cJSON_Parse("{\"type\": \"boolean\"}");
    if (setting->kind == SETTING_COLOR) return cJSON_Parse(color_frame);
    if (setting->kind == SETTING_FILE)
        return cJSON_Parse("{\"type\": [\"string\", \"null\"], \"minLength\": 1}");
    if (setting->kind == SETTING_TEXT || setting->kind == SETTING_CHOICE)
        return word_schema(setting);
    if (setting->kind != SETTING_TEXTS && setting->kind != SETTING_CHOICES)
        return numbers_schema(setting);
    cJSON *list = cJSON_Parse("{\"type\": \"array\"}");
    cJSON_AddItemToObject(list, "items", word_schema(setting));
    return any_of(list, word_schema(setting));
}

static cJSON *leaf_schema(const Key *key) {
    const char *word = key->setting->word;
    cJSON *schema = value_schema(key->setting);
    if (word) schema = any_of(schema, parse_owned(memory_printf("{\"const\": \"%s\"}", word)));
    if (value_may_be_null(key->setting)) schema = or_null(schema);
    cJSON_AddItemToObject(schema, "default", value_json(key->setting, &key->fallback));
    return schema;
}

static cJSON *preset_schema(const Key *section) {
    cJSON *path = cJSON_Parse("{\"type\": \"string\", \"pattern\": \"/|[.]json$\"}");
    Shipped first = {0};
    if (!shipped_next_preset(section->name, &first)) return path;
    cJSON *shipped = cJSON_CreateObject(), *names = cJSON_AddArrayToObject(shipped, "enum");
    for (Shipped file = {0}; shipped_next_preset(section->name, &file);)
        cJSON_AddItemToArray(names, cJSON_CreateString(file.name));
    return any_of(shipped, path);
}

static cJSON *object_schema(const Key *key) {
    cJSON *schema = cJSON_Parse(
        "{\"type\": \"object\", \"additionalProperties\": false, \"properties\": {\"notes\": " NOTES
        "}}");
    cJSON *properties = cJSON_GetObjectItem(schema, "properties");
    if (key->is_section)
        cJSON_AddItemToObject(properties, "preset", or_null(reference(key->path, ".preset")));
    for (const Key *member = key->members; member; member = member->next)
        cJSON_AddItemToObject(properties, member->name, reference(member->path, ""));
    return schema;
}

static cJSON *member_list_schema(const Key *key) {
    cJSON *list = cJSON_Parse("{\"type\": \"array\", \"uniqueItems\": true, \"items\": {}}");
    cJSON *names = cJSON_AddArrayToObject(cJSON_GetObjectItem(list, "items"), "enum");
    for (const Key *member = key->members; member; member = member->next)
        cJSON_AddItemToArray(names, cJSON_CreateString(member->name));
    return list;
}

static cJSON *key_schema(const Key *key) {
    if (key_is_leaf(key)) return leaf_schema(key);
    if (key_is_map(key)) {
        cJSON *map = cJSON_Parse(
            "{\"type\": [\"object\", \"null\"], \"properties\": {\"notes\": " NOTES "}}");
        cJSON_AddItemToObject(map, "additionalProperties", reference(key->path, ".*"));
        return map;
    }
    cJSON *schema = object_schema(key);
    if (key->setting->word) schema = any_of(schema, member_list_schema(key));
    if (key->is_section) schema = any_of(schema, reference(key->path, ".preset"));
    return key->is_optional ? or_null(schema) : schema;
}

// A factor whose name is this path lists the key's values, or else has named levels.
static void allow_factor(cJSON *factors, const char *path) {
    Text pattern = {0};
    for (const char *at = path; *at; at++) {
        if (*at == '.' || *at == '*')
            text_add(&pattern, "%s", *at == '.' ? "[.]" : "[^.]+");
        else
            text_add(&pattern, "%c", *at);
    }
    cJSON *list = cJSON_Parse("{\"type\": \"array\", \"minItems\": 1, \"uniqueItems\": true}");
    cJSON_AddItemToObject(list, "items", reference(path, ""));
    bool has_item = strchr(path, '*');
    char *name = has_item ? memory_printf("^%s$", pattern.letters) : memory_printf("%s", path);
    cJSON_AddItemToObject(
        cJSON_GetObjectItem(factors, has_item ? "patternProperties" : "properties"), name,
        any_of(list, reference("levels", "")));
    free(name);
    free(pattern.letters);
}

static void define(cJSON *definitions, cJSON *factors, const Key *key, const char *suffix,
                   cJSON *schema) {
    char *path = memory_printf("%s%s", key->path, suffix);
    cJSON_AddItemToObject(definitions, path, schema);
    allow_factor(factors, path);
    free(path);
}

static void define_members(cJSON *definitions, cJSON *factors, const Key *parent) {
    for (const Key *key = parent->members; key; key = key->next) {
        const char *unit = key->setting->unit;
        cJSON *schema = key_schema(key);
        char *description = memory_printf("%s%s%s%s", key->help ? key->help : "",
                                          unit ? " Unit: " : "", unit ? unit : "", unit ? "." : "");
        cJSON_AddStringToObject(schema, "description", description);
        free(description);
        define(definitions, factors, key, "", schema);
        if (key_is_map(key)) define(definitions, factors, key, ".*", or_null(object_schema(key)));
        if (key->is_section) define(definitions, factors, key, ".preset", preset_schema(key));
        define_members(definitions, factors, key);
    }
}

cJSON *manual_schema(void) {
    Key *root = scene_keys();
    cJSON *schema = cJSON_Parse(frame), *factors = cJSON_Parse(factors_frame);
    cJSON *definitions = cJSON_GetObjectItem(schema, "definitions");
    define_members(definitions, factors, root);
    cJSON_AddItemToObject(definitions, "levels", cJSON_Parse(levels_frame));
    cJSON_AddItemToObject(definitions, "level", object_schema(root));

    cJSON *scene = object_schema(root), *properties = cJSON_GetObjectItem(scene, "properties");
    cJSON_AddItemToObject(properties, "factors", factors);
    cJSON_AddItemToObject(properties, "exclude", cJSON_Parse(exclude_frame));
    cJSON_AddItemToObject(properties, "viewports", cJSON_Parse(viewports_frame));
    cJSON_AddItemToObject(properties, "$schema", cJSON_Parse("{\"type\": \"string\"}"));
    for (const cJSON *member = scene->child; member; member = member->next)
        cJSON_AddItemToObject(schema, member->string, cJSON_Duplicate(member, true));
    cJSON_Delete(scene);
    keys_destroy(root);
    return schema;
}
