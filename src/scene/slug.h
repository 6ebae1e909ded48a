// Users' names as ASCII words that are safe in file names, shells and spreadsheets. A slug depends
// on no locale, so a clip has one name everywhere. Release each with free().
#pragma once

#include "scene/patches.h"

// Lower-case letters, digits and "_", with no leading digit, and no name that players reserve.
char *slug_of_factor(const char *name);

// Lower-case letters, digits, "_", and "." between digits.
char *slug_of_level(const char *name);

// A file's name without its folder or ending. Letter case, "-" and inner dots stay.
char *slug_of_file(const char *path);

// Of a level that is a setting's value. `is_path` keeps a file's folder and ending out of the slug.
char *slug_of_value(const cJSON *value, const char *name, bool is_path);

// Whether a level, as a sidecar has it, could have been given this slug.
bool slug_fits_value(const char *slug, const cJSON *value);

typedef struct {
    const char *name;
    const char **slug;
} Naming;

// Adds a hash of the name to each slug that another would share, unless the name is its own slug.
// `owner` keeps the new slugs. Returns the index of a name that repeats an earlier one, or -1.
int slugs_make_unique(const Naming *namings, int count, Patches *owner);

// Whether a name from outside could be a condition's slug.
bool slug_is_safe(const char *name);

// Takes over a condition's joined slugs, and returns them no longer than the limit.
char *slug_limit(char *slug);
