// What all the patches of a design share: their memory, their presets and the names of their items.
#pragma once

#include "scene/node.h"

enum { MAX_ITEM_NAMES = 1024 };

typedef struct Patches Patches;

// `root` must outlive it.
Patches *patches_create(const Key *root);
void patches_destroy(Patches *patches);

// These return their argument, which `patches` now owns. NULL passes through.
void *patches_keep(Patches *patches, void *block);
const Document *patches_keep_document(Patches *patches, Document *document);

// A source for the file at `path`, or for text that stands for one.
Source *patches_source(Patches *patches, const Document *document, const char *path);

// A copy, for the levels or viewports that a source holds.
const Source *patches_overriding(Patches *patches, const Source *source);

// The file that a source names: absolute and free of links if it exists, so that it has one name.
const char *patches_resolve_path(Patches *patches, const Source *source, const char *typed);

const Key *patches_root(const Patches *patches);

// Each preset is read once for a section. NULL if it has not been.
const Node *patches_find_preset(const Patches *patches, const Key *section, const char *path);
void patches_add_preset(Patches *patches, const char *path, const Node *node);

// Gives an item's node its name, as that was first spelt. The error has no position.
bool patches_name_item(Patches *patches, Node *node, const char *name, Error *error);
bool patches_have_item(Patches *patches, const Key *map, const char *name);

// Call it after reading every patch. A path through an item that none of them adds is taken for a
// slip and refused, unless its map has no other items: then it adds the item.
bool patches_finish(Patches *patches, Error *error);
