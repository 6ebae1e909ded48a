// Shared libraries that are loaded on first use, because linking them would slow every start.
#pragma once

#include "base/error.h"

#define LIBRARY_TEXT(words) #words
// The name of a library's file or function, once its macros are expanded.
#define LIBRARY_NAME(words) LIBRARY_TEXT(words)

// Declares a member that points to the function of its own name.
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define LIBRARY_MEMBER(name) __typeof__(name) *name;

// Looks in the file and in the libraries that it needs, and fills the pointer at `function`. They
// stay loaded. Any thread may call this.
bool library_find(const char *file, const char *name, void *function, Error *error);
