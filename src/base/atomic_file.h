// A file or folder that appears under its final name only when whole. Until then it is a hidden
// temporary in the same folder, locked by its writer, so that one left by a killed run can be told
// from one in use. Separate AtomicFiles may be used from any thread or process.
#pragma once

#include "base/error.h"

#include <stdio.h>

typedef struct {
    FILE *stream;    // reads, writes and seeks; NULL for a folder
    char *temporary; // its path until it is committed
    char *path;
    int descriptor;
} AtomicFile;

// After a failure there is nothing to discard.
bool atomic_file_open(AtomicFile *file, const char *path, Error *error);

// Write its files under `temporary`. Committing replaces a folder at `path` and all in it.
bool atomic_folder_open(AtomicFile *folder, const char *path, Error *error);

// Reports any failed write to the stream, and waits for the disk. Committing does this too.
bool atomic_file_sync(AtomicFile *file, Error *error);

// Gives it its final name, replacing what had it. Success or not, nothing is left to discard.
bool atomic_file_commit(AtomicFile *file, Error *error);

// Does nothing to one that is zeroed, committed or discarded.
void atomic_file_discard(AtomicFile *file);

// Opens, writes and commits.
bool atomic_file_write(const char *path, const void *bytes, size_t size, Error *error);

// Removes a file or a folder, if there is one, so that no part of it is left under its name.
bool atomic_file_remove(const char *path, Error *error);

// The descriptor of a file in the folder that is gone once it is closed, or -1.
int nameless_file_open(const char *folder);

// Removes the temporaries that killed runs left in a folder. A run that is still dying holds on to
// its own, so sweep before writing, for the room, and again afterwards.
void atomic_file_sweep(const char *folder);
