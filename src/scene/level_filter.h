// Factors and levels as users name them, in --only, exclude and pairs.
#pragma once

#include "scene/sources.h"

// By name or slug; -1 on an error.
int filter_find_factor(const Sources *sources, const char *typed, Error *error);

// Picks cells by their levels. Levels of one factor add up, and different factors narrow down.
// Zeroed, it passes every cell.
typedef struct {
    bool *levels[MAX_FACTORS];
} LevelFilter;

// `typed` is "FACTOR=LEVEL".
bool filter_add(LevelFilter *filter, const Sources *sources, const char *typed, Error *error);
bool filter_passes(const LevelFilter *filter, const Sources *sources, int cell);
void filter_release(LevelFilter *filter);
