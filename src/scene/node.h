// The tree of keys that one source writes, with the place where it wrote each. Read-only once read.
#pragma once

#include "scene/keys.h"

#define PRESET_KEY "preset"

typedef struct {
    const Document *document;
    const char *folder; // that its paths start from, with a final slash; or empty
    // For the command line: the scene's folder, tried if the file is not in the current one.
    const char *other_folder;
    // A sidecar's "inputs", or NULL. A file is sought at its "relative_path" before its "path".
    const cJSON *recorded_inputs;
    bool is_preset, is_shipped;
    bool overrides; // a level or --set
} Source;

// Puts the position of `json` and any key in front of the message. Returns false.
bool source_locate(const Source *source, const char *key, const cJSON *json, Error *error);

// One key that a patch writes, or a map's item, whose `key` is the map's.
typedef struct Node Node;
struct Node {
    const Key *key;
    const char *item; // the item's name, or NULL
    const Source *source;
    const cJSON *json; // where it was written
    Value value;       // of a leaf
    bool removes;      // null, for a map, an item or an optional group
    // A dotted path runs through this item, which changes it where it exists but does not add it.
    bool only_changes;
    const Node *choice; // of a section that names a preset; its value.path is the preset's name
    const Node *preset; // of a choice; NULL for no preset
    Node *children, *next;
};

// Whether it is a map, and not one of a map's items.
bool node_holds_items(const Node *node);

const char *node_name(const Node *node);

// What a node writes, in its proper spelling and order.
cJSON *node_json(const Node *node);

// Whether it writes the key at a dotted path below it.
bool node_writes(const Node *node, const char *path);

// The child for a key or item, or NULL. Items' names are shared, so pointers are compared.
const Node *node_child(const Node *node, const Key *key, const char *item);

// Puts the node's position in front of the message. Returns false.
bool node_locate(const Node *node, Error *error);
