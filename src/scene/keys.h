// The tables of several modules laid over each other, as one tree of keys. A tree is read-only.
#pragma once

#include "base/setting.h"
#include "scene/value.h"

enum { MAX_PARTS = 16 };

// A module's table, and where its struct lies in the whole.
typedef struct {
    const SettingPart *part;
    size_t offset;
    // As the part's own, but for reasons that lie in other parts. Optional.
    const char *(*why_unused_in_whole)(const void *whole, const char *path);
} PlacedPart;

typedef struct Key Key;
struct Key {
    const Setting *setting;             // of the first part that declares it
    const Setting *in_parts[MAX_PARTS]; // NULL where a part does not
    const char *name, *help;
    char *path; // dotted, with * for a map's item; empty for the root
    Value fallback;
    cJSON *fallback_json; // which a list or text in `fallback` points into
    bool is_optional;     // a group that may be absent
    bool is_section;      // a group at the top of a scene, which may name a preset
    Key *members, *next;
};

// Release the tree with keys_destroy.
Key *keys_create(const PlacedPart *parts, int part_count);
void keys_destroy(Key *key);

static inline bool key_is_map(const Key *key) {
    return key->setting->kind == SETTING_MAP;
}

static inline bool key_is_leaf(const Key *key) {
    return key->setting->kind != SETTING_GROUP && !key_is_map(key);
}

// In any spelling; NULL if there is none.
const Key *key_member(const Key *key, const char *name);

// The first key with this name at any depth below, or NULL.
const Key *key_search(const Key *key, const char *name);
