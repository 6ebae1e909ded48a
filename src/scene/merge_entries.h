// The inside of a Merge, which merge.c fills and merge_report.c reads.
#pragma once

#include "scene/merge.h"

enum { NO_PARENT = -1, ENTRY_PATH_SIZE = 256 };

// One key of the merged whole. Entries lie in the order of a walk from the root.
typedef struct {
    const Key *key;
    const char *item;
    int parent, end;    // indices; its descendants lie before `end`
    const Node *node;   // the last to write it; NULL for a default
    const Node *choice; // of a section: the last naming of a preset
    Value value;
    bool is_absent; // an optional group
    const char *unused;
    char *bases[MAX_PARTS]; // what its offset counts from, in each part that still heeds it
    bool is_in_item;
    char item_path[ENTRY_PATH_SIZE]; // see entry_path; the only member that is not zeroed
} Entry;

struct Merge {
    const Key *root;
    const PlacedPart *parts;
    int part_count;
    char *values;
    Entry *entries;
    int count, capacity;
};

// Dotted, with items by index.
static inline const char *entry_path(const Entry *entry) {
    return entry->is_in_item ? entry->item_path : entry->key->path;
}

// The index of the entry with this entry_path, or -1.
int merge_find(const Merge *merge, const char *path);

// As merge_locate, for an entry.
bool merge_locate_entry(const Merge *merge, int index, Error *error);
