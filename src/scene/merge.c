#include "scene/merge_entries.h"

#include "base/memory.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The nodes that write one key, earliest first.
typedef struct {
    int count;
    const Node *nodes[MAX_PATCHES + MAX_PRESET_DEPTH];
} Writes;

Merge *merge_create(const Key *root, const PlacedPart *parts, int part_count) {
    Merge *merge = memory_alloc(1, sizeof *merge);
    *merge = (Merge){root, parts, .part_count = part_count};
    return merge;
}

void merge_destroy(Merge *merge) {
    if (merge) free(merge->entries);
    free(merge);
}

// Returns its index, since entries move as they grow. `step` is its part of the path.
static int add_entry(Merge *merge, int parent, const Key *key, const char *step) {
    if (merge->count == merge->capacity) {
        merge->capacity = 2 * merge->capacity + 64;
        merge->entries = memory_resize(merge->entries, merge->capacity, sizeof(Entry));
    }
    Entry *entry = &merge->entries[merge->count];
    memset(entry, 0, offsetof(Entry, item_path));
    entry->key = key;
    entry->parent = parent;
    entry->end = merge->count + 1;
    const Entry *above = parent == NO_PARENT ? NULL : &merge->entries[parent];
    entry->is_in_item = above && (above->is_in_item || key_is_map(above->key));
    if (entry->is_in_item) {
        assert(strlen(entry_path(above)) + strlen(step) + 2 <= ENTRY_PATH_SIZE);
        stpcpy(stpcpy(stpcpy(entry->item_path, entry_path(above)), "."), step);
    }
    return merge->count++;
}

// What the offsets of an entry's members count from.
static char *member_base(const Entry *entry, int part) {
    if (!entry->bases[part] || entry->item) return entry->bases[part];
    return entry->bases[part] + entry->key->in_parts[part]->offset;
}

static void gather(const Writes *parents, const Key *key, const char *item, Writes *writes) {
    writes->count = 0;
    for (int i = 0; i < parents->count; i++) {
        const Node *node = node_child(parents->nodes[i], key, item);
        if (node) writes->nodes[writes->count++] = node;
    }
}

// Forgets all up to the last removal.
static void apply_removals(Writes *writes) {
    int kept = 0;
    for (int i = 0; i < writes->count; i++) {
        const Node *node = writes->nodes[i];
        if (node->removes)
            kept = 0;
        else
            writes->nodes[kept++] = node;
    }
    writes->count = kept;
}

// Puts the last preset named, and any that it builds on, under the other writes.
static const Node *apply_preset(Writes *writes) {
    const Node *choice = NULL;
    for (int i = 0; i < writes->count; i++)
        if (writes->nodes[i]->choice) choice = writes->nodes[i]->choice;
    for (const Node *at = choice; at && at->preset; at = at->preset->choice) {
        assert(writes->count < COUNT_OF(writes->nodes));
        memmove(writes->nodes + 1, writes->nodes, writes->count++ * sizeof(Node *));
        writes->nodes[0] = at->preset;
    }
    return choice;
}

static bool merge_key(Merge *merge, int parent, const Key *key, Writes *writes, Error *error);

static bool merge_members(Merge *merge, int index, const Writes *writes, Error *error) {
    for (const Key *key = merge->entries[index].key->members; key; key = key->next) {
        Writes below;
        gather(writes, key, NULL, &below);
        if (!merge_key(merge, index, key, &below, error)) return false;
    }
    merge->entries[index].end = merge->count;
    return true;
}

// The first item's name after `previous` that any write has, or NULL.
static const char *next_item(const Writes *writes, const char *previous) {
    const char *next = NULL;
    for (int i = 0; i < writes->count; i++)
        for (const Node *node = writes->nodes[i]->children; node; node = node->next)
            if (strcmp(node->item, previous) > 0 && (!next || strcmp(node->item, next) < 0))
                next = node->item;
    return next;
}

static bool adds_item(const Writes *writes) {
    for (int i = 0; i < writes->count; i++)
        if (!writes->nodes[i]->only_changes) return true;
    return false;
}

// Records a change to an item that this condition lacks, so that it is listed as unused.
static void add_stray(Merge *merge, int parent, const Node *node) {
    int index = add_entry(merge, parent, node->key, "?");
    Entry *entry = &merge->entries[index];
    entry->item = node->item;
    entry->node = node;
    entry->unused = "what it belongs to is absent";
    for (const Node *child = node->children; child; child = child->next)
        add_stray(merge, index, child);
    merge->entries[index].end = merge->count;
}

static int add_item(Merge *merge, int map, int number, const Node *node) {
    char step[16];
    snprintf(step, sizeof step, "%d", number);
    int index = add_entry(merge, map, node->key, step);
    Entry *entry = &merge->entries[index];
    entry->item = node->item;
    entry->node = node;
    for (int part = 0; part < merge->part_count; part++) {
        const Setting *setting = node->key->in_parts[part];
        char *base = merge->entries[map].bases[part];
        if (!base) continue;
        *(int *)(base + setting->count_offset) = number + 1;
        entry->bases[part] = base + setting->offset + number * setting->item_size;
        snprintf(entry->bases[part], SETTING_NAME_SIZE, "%s", node->item);
    }
    return index;
}

// `all` has the map's writes from before its last removal too.
static bool merge_items(Merge *merge, int map, const Writes *all, Error *error) {
    const Key *key = merge->entries[map].key;
    Writes live = *all, writes;
    apply_removals(&live);
    int number = 0;
    for (const char *name = next_item(all, ""); name; name = next_item(all, name)) {
        gather(&live, key, name, &writes);
        apply_removals(&writes);
        if (!adds_item(&writes)) {
            gather(all, key, name, &writes);
            for (int i = 0; i < writes.count; i++)
                if (writes.nodes[i]->only_changes) add_stray(merge, map, writes.nodes[i]);
            continue;
        }
        if (number == key->setting->length) {
            error_describe(error, "", "too many; the limit is %d", number);
            return merge_locate_entry(merge, map, error);
        }
        int item = add_item(merge, map, number++, writes.nodes[writes.count - 1]);
        if (!merge_members(merge, item, &writes, error)) return false;
    }
    merge->entries[map].end = merge->count;
    return true;
}

static void mark_presence(const Merge *merge, Entry *group, bool present) {
    group->is_absent = !present;
    for (int part = 0; part < merge->part_count; part++)
        if (group->bases[part] && group->key->in_parts[part]->fallback)
            *(bool *)(group->bases[part] + group->key->in_parts[part]->flag_offset) = present;
}

static void store(const Merge *merge, const Entry *leaf) {
    for (int part = 0; part < merge->part_count; part++)
        if (leaf->bases[part])
            value_store(leaf->key->in_parts[part], &leaf->value, leaf->bases[part]);
}

static bool merge_key(Merge *merge, int parent, const Key *key, Writes *writes, Error *error) {
    int index = add_entry(merge, parent, key, key->name);
    Entry *entry = &merge->entries[index];
    for (int part = 0; part < merge->part_count; part++)
        if (key->in_parts[part]) entry->bases[part] = member_base(&merge->entries[parent], part);
    if (writes->count) entry->node = writes->nodes[writes->count - 1];
    if (key_is_map(key)) return merge_items(merge, index, writes, error);
    if (key_is_leaf(key)) {
        entry->value = entry->node ? entry->node->value : key->fallback;
        store(merge, entry);
        return true;
    }
    apply_removals(writes);
    if (key->is_optional) mark_presence(merge, entry, writes->count > 0);
    if (entry->is_absent) return true;
    entry->choice = apply_preset(writes);
    return merge_members(merge, index, writes, error);
}

// Takes each leaf that a part does not use back to its default there. True if that changed any.
static bool reset_unused(Merge *merge, int part) {
    const PlacedPart *owner = &merge->parts[part];
    if (!owner->part->why_unused) return false;
    // Ask first and reset after, so that every answer is about the same values.
    const char **reasons = memory_alloc(merge->count, sizeof *reasons);
    for (int i = 0; i < merge->count; i++) {
        const Entry *entry = &merge->entries[i];
        if (!entry->bases[part] || !key_is_leaf(entry->key)) continue;
        reasons[i] = owner->part->why_unused(merge->values + owner->offset, entry_path(entry));
        if (!reasons[i] && owner->why_unused_in_whole)
            reasons[i] = owner->why_unused_in_whole(merge->values, entry_path(entry));
    }
    bool changed = false;
    for (int i = 0; i < merge->count; i++) {
        if (!reasons[i]) continue;
        Entry *leaf = &merge->entries[i];
        changed |= !value_equal(&leaf->value, &leaf->key->fallback);
        value_store(leaf->key->in_parts[part], &leaf->key->fallback, leaf->bases[part]);
        leaf->bases[part] = NULL;
        leaf->unused = reasons[i];
        for (int other = 0; other < merge->part_count; other++)
            if (leaf->bases[other]) leaf->unused = NULL;
    }
    free(reasons);
    return changed;
}

// Zeroes what a group's members hold, as if the group had never been given.
static void erase(const Setting *members, char *base) {
    for (const Setting *member = members; member->name; member++) {
        if (member->kind == SETTING_GROUP)
            erase(member->members, base + member->offset);
        else if (member->kind != SETTING_MAP)
            value_store(member, &(Value){0}, base);
    }
}

// A group is unused if all that it holds is, and an optional one then counts as absent.
static void drop_unused_groups(Merge *merge) {
    for (int index = merge->count - 1; index > 0; index--) {
        Entry *group = &merge->entries[index];
        if (group->key->setting->kind != SETTING_GROUP || group->unused) continue;
        const char *reason = NULL;
        for (int i = index + 1; i < group->end; i = merge->entries[i].end) {
            const Entry *member = &merge->entries[i];
            if (member->is_absent && !member->unused) continue;
            if (!(reason = member->unused)) break;
        }
        group->unused = reason;
        if (!reason || !group->key->is_optional) continue;
        mark_presence(merge, group, false);
        for (int part = 0; part < merge->part_count; part++)
            if (group->bases[part])
                erase(group->key->in_parts[part]->members, member_base(group, part));
    }
}

bool merge_run(Merge *merge, const Node *const *patches, int count, void *values, Error *error) {
    assert(count > 0 && count <= MAX_PATCHES);
    merge->values = values;
    merge->count = 0;
    int root = add_entry(merge, NO_PARENT, merge->root, "");
    merge->entries[root].node = patches[0];
    for (int part = 0; part < merge->part_count; part++)
        merge->entries[root].bases[part] = merge->values + merge->parts[part].offset;
    Writes writes = {.count = count};
    memcpy(writes.nodes, patches, count * sizeof(Node *));
    if (!merge_members(merge, root, &writes, error)) return false;
    for (int part = 0; part < merge->part_count; part++)
        while (reset_unused(merge, part)) continue;
    drop_unused_groups(merge);
    return true;
}

void merge_pin(Merge *merge, const char *path, double number) {
    int index = merge_find(merge, path);
    assert(index >= 0);
    merge->entries[index].value = (Value){.numbers = {number}};
    store(merge, &merge->entries[index]);
}
