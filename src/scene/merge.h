// Lays patches over the defaults, later over earlier, and fills the parts' structs. A Merge is
// reused from one condition to the next, by one thread.
#pragma once

#include "scene/patch.h"

enum { MAX_PATCHES = 256 };

typedef struct Merge Merge;

Merge *merge_create(const Key *root, const PlacedPart *parts, int part_count);
void merge_destroy(Merge *merge);

// `values` must be zeroed. A setting with no effect is left at its default. The functions below
// describe the last run, and its `values` must still be there.
bool merge_run(Merge *merge, const Node *const *patches, int count, void *values, Error *error);

// Replaces the word that stands at a path, such as "auto", with the number that it came to.
void merge_pin(Merge *merge, const char *path, double number);

// Every setting that has an effect.
cJSON *merge_json(const Merge *merge);

// Adds the user's keys that have no effect to an object, as dotted path: reason.
void merge_list_unused(const Merge *merge, cJSON *reasons);
bool merge_has_unused(const Merge *merge);

// The files in use, as an object of dotted path: absolute path.
cJSON *merge_inputs(const Merge *merge);
bool merge_has_inputs(const Merge *merge);

// Checks that each file in use can be read.
bool merge_check_files(const Merge *merge, Error *error);

// Puts the error's key in front of its message, and before that the place that wrote the key.
// Where nothing did, that is the nearest object around it. Returns false.
bool merge_locate(const Merge *merge, Error *error);
