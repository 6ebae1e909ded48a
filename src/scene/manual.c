#include "scene/manual.h"

#include "base/memory.h"
#include "scene/parts.h"
#include "scene/shipped.h"
#include "scene/text.h"

#include <stdlib.h>
#include <string.h>

enum { TERMINAL_WIDTH = 100, INDENT = 4 };

// What a key takes, with its unit. Release it with free().
static char *key_values(const Key *key) {
    if (key_is_map(key)) return memory_printf("up to %d items, by name", key->setting->length);
    if (key->is_optional) return memory_printf("an object, or null");
    return key_is_leaf(key) ? value_expectation(key->setting) : memory_printf("an object");
}

// Release it with free().
static char *key_default(const Key *key) {
    if (!key_is_leaf(key)) return memory_printf(key->is_optional ? "null" : "{}");
    cJSON *json = value_json(key->setting, &key->fallback);
    char *text = json_print_line(json);
    cJSON_Delete(json);
    return text;
}

static bool is_plain_group(const Key *key) {
    return key->setting->kind == SETTING_GROUP && !key->is_optional;
}

// Takes over `words`.
static void add_paragraph(Text *text, char *words) {
    int column = 0;
    char *rest;
    for (char *word = strtok_r(words, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        int width = (int)strlen(word);
        if (column && column + 1 + width > TERMINAL_WIDTH) {
            text_add(text, "\n");
            column = 0;
        }
        int gap = column ? 1 : INDENT;
        text_add(text, "%*s%s", gap, "", word);
        column += gap + width;
    }
    text_add(text, "\n");
    free(words);
}

static void describe_preset(Text *text, const Shipped *file) {
    char *notes = shipped_notes(file);
    add_paragraph(text, memory_printf("Preset %s: %s", file->name, notes));
    free(notes);
}

static void describe_key(Text *text, const Key *key) {
    const char *unit = key->setting->unit;
    if (text->length && !key_is_leaf(key)) text_add(text, "\n");
    text_add(text, unit ? "%s (%s)\n" : "%s%s\n", key->path, unit ? unit : "");
    if (key->help) add_paragraph(text, memory_printf("%s", key->help));
    if (!is_plain_group(key)) {
        char *values = key_values(key), *fallback = key_default(key);
        add_paragraph(text, memory_printf("Takes %s. Default: %s.", values, fallback));
        free(values);
        free(fallback);
    }
    for (Shipped file = {0}; key->is_section && shipped_next_preset(key->name, &file);)
        describe_preset(text, &file);
    for (const Key *member = key->members; member; member = member->next)
        describe_key(text, member);
}

// Any name may stand for a map's item, or be left out.
static const Key *find_path(const Key *key, const char *path) {
    char *steps = memory_printf("%s", path), *rest;
    for (char *step = strtok_r(steps, ".", &rest); step && key; step = strtok_r(NULL, ".", &rest))
        if (!key_is_map(key) || key_member(key, step)) key = key_member(key, step);
    free(steps);
    return key && *key->path ? key : NULL;
}

// Every preset and key of this name, as a solver has both.
static void describe_named(Text *text, const Key *key, const char *name) {
    for (Shipped file = {0}; key->is_section && shipped_next_preset(key->name, &file);) {
        if (!spelling_matches(name, file.name)) continue;
        text_add(text, "%s\n", key->path);
        describe_preset(text, &file);
    }
    for (const Key *member = key->members; member; member = member->next) {
        if (!*name || spelling_matches(name, member->name))
            describe_key(text, member);
        else
            describe_named(text, member, name);
    }
}

char *manual_describe(const char *topic) {
    Key *root = scene_keys();
    Text text = {0};
    const Key *key = find_path(root, topic);
    if (key)
        describe_key(&text, key);
    else
        describe_named(&text, root, topic);
    keys_destroy(root);
    return text.letters;
}

static void offer_below(const Key *key, Suggestion *suggestion, bool by_path) {
    for (const Key *member = key->members; member; member = member->next) {
        suggestion_offer(suggestion, by_path ? member->path : member->name);
        offer_below(member, suggestion, by_path);
    }
}

Advice manual_advice(Suggestion *suggestion) {
    Key *root = scene_keys();
    for (const Key *key = root->members; key; key = key->next)
        suggestion_offer(suggestion, key->name);
    // Deeper keys may be the nearest, but are too many to list.
    Suggestion deeper = *suggestion;
    offer_below(root, &deeper, strchr(suggestion->typed, '.') != NULL);
    memcpy(deeper.all, suggestion->all, sizeof deeper.all);
    Advice advice = suggestion_advice(&deeper);
    keys_destroy(root);
    return advice;
}

static void list_topic(const Key *key, Names *names) {
    const char *star = strstr(key->path, ".*");
    names_add(names, star ? memory_printf("%.*s%s", (int)(star - key->path), key->path, star + 2)
                          : memory_printf("%s", key->path));
}

static void list_assignments(const Key *key, Names *names) {
    if (strchr(key->path, '*')) return;
    names_add(names, memory_printf("%s=", key->path));
    for (Shipped file = {0}; key->is_section && shipped_next_preset(key->name, &file);)
        names_add(names, memory_printf("%s=%s", key->path, file.name));
    for (const char *const *choice = key->setting->choices; choice && *choice; choice++)
        names_add(names, memory_printf("%s=%s", key->path, *choice));
}

static void list_below(const Key *key, void (*list)(const Key *, Names *), Names *names) {
    for (const Key *member = key->members; member; member = member->next) {
        list(member, names);
        list_below(member, list, names);
    }
}

static void list_keys(void (*list)(const Key *, Names *), Names *names) {
    Key *root = scene_keys();
    list_below(root, list, names);
    keys_destroy(root);
}

void manual_list_topics(Names *names) {
    list_keys(list_topic, names);
}

void manual_list_assignments(Names *names) {
    list_keys(list_assignments, names);
}

static void add_rows(Text *text, const Key *key) {
    if (!is_plain_group(key)) {
        char *values = key_values(key), *fallback = key_default(key);
        text_add(text, "| `%s` | %s | %s | `%s` | %s |\n", key->path, values,
                 key->setting->unit ? key->setting->unit : "", fallback,
                 key->help ? key->help : "");
        free(values);
        free(fallback);
    }
    for (const Key *member = key->members; member; member = member->next) add_rows(text, member);
}

static void add_presets(Text *text, const Key *section) {
    const char *heading = "\n| Preset | Meaning |\n| --- | --- |\n";
    for (Shipped file = {0}; shipped_next_preset(section->name, &file); heading = "") {
        char *notes = shipped_notes(&file);
        text_add(text, "%s| `%s` | %s |\n", heading, file.name, notes);
        free(notes);
    }
}

char *manual_reference(void) {
    static const char heading[] =
        "| Key | Takes | Unit | Default | Meaning |\n| --- | --- | --- | --- | --- |\n";
    Key *root = scene_keys();
    Text text = {0};
    text_add(&text,
             "# Settings\n\n"
             "Every key of a scene. A `*` stands for a name of your choice. [Scenes](scenes.md) "
             "explains\npresets and factors. This page is made from the setting tables by\n"
             "`build/wavetank help --markdown > docs/reference.md`.\n\n%s",
             heading);
    for (const Key *key = root->members; key; key = key->next)
        if (key_is_leaf(key)) add_rows(&text, key);
    for (const Key *key = root->members; key; key = key->next) {
        if (key_is_leaf(key)) continue;
        text_add(&text, "\n## %s\n\n", key->name);
        if (key->help && is_plain_group(key)) text_add(&text, "%s\n\n", key->help);
        text_add(&text, "%s", heading);
        add_rows(&text, key);
        add_presets(&text, key);
    }
    keys_destroy(root);
    return text_finish(&text);
}
