#include "scene/keys.h"

#include "base/memory.h"
#include "scene/spelling.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static void read_fallback(Key *key) {
    cJSON *json = key->fallback_json = cJSON_Parse(key->setting->fallback);
    Error error;
    bool valid = json && value_read(key->setting, json, &key->fallback, &error);
    assert(valid && !key->fallback.path && "a setting's default must be one of its values");
    (void)valid;
}

static Key *create_member(const Key *parent, const Setting *setting) {
    Key *key = memory_alloc(1, sizeof *key);
    const char *joint = key_is_map(parent) ? ".*." : *parent->path ? "." : "";
    key->setting = setting;
    key->name = setting->name;
    key->path = memory_printf("%s%s%s", parent->path, joint, key->name);
    if (key_is_leaf(key)) read_fallback(key);
    return key;
}

static void lay_over(Key *parent, const Setting *table, int part) {
    for (const Setting *setting = table; setting->name; setting++) {
        Key **link = &parent->members;
        while (*link && strcmp((*link)->name, setting->name) != 0) link = &(*link)->next;
        if (!*link) *link = create_member(parent, setting);
        Key *key = *link;
        assert(setting->kind == key->setting->kind && setting->length == key->setting->length);
        key->in_parts[part] = setting;
        if (!key->help) key->help = setting->help;
        if (setting->kind == SETTING_GROUP && setting->fallback) key->is_optional = true;
        if (!key_is_leaf(key)) lay_over(key, setting->members, part);
    }
}

Key *keys_create(const PlacedPart *parts, int part_count) {
    static const Setting whole = {"", .kind = SETTING_GROUP};
    assert(part_count <= MAX_PARTS);
    Key *root = memory_alloc(1, sizeof *root);
    *root = (Key){.setting = &whole, .name = "", .path = memory_printf("%s", "")};
    for (int part = 0; part < part_count; part++) {
        root->in_parts[part] = &whole;
        lay_over(root, parts[part].part->settings, part);
    }
    for (Key *key = root->members; key; key = key->next)
        key->is_section = key->setting->kind == SETTING_GROUP;
    return root;
}

void keys_destroy(Key *key) {
    while (key) {
        Key *next = key->next;
        keys_destroy(key->members);
        cJSON_Delete(key->fallback_json);
        free(key->path);
        free(key);
        key = next;
    }
}

const Key *key_member(const Key *key, const char *name) {
    const Key *member = key->members;
    while (member && !spelling_matches(name, member->name)) member = member->next;
    return member;
}

const Key *key_search(const Key *key, const char *name) {
    const Key *found = key_member(key, name);
    for (const Key *member = key->members; member && !found; member = member->next)
        found = key_search(member, name);
    return found;
}
