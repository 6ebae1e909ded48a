// Reading and tidying local files. Errors name the path and the system's reason.
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

// Stored hashes are chained over pieces of this size, so it must never change.
enum { DIGEST_PIECE = 1 << 16 };

// The file's size and hash, to which several files can add. Start from zeros.
typedef struct {
    uint64_t bytes, hash;
} Digest;

// Only the last part of a file may hold less than whole pieces.
void digest_add(Digest *digest, const void *bytes, size_t size);

// "cannot ACTION PATH: " and the reason in errno. False, like error_set.
#define error_from_errno(error, action, path) (file_describe(error, action, path), error_result())
void file_describe(Error *error, const char *action, const char *path);

// Whether anything has this name, even a broken link.
bool file_exists(const char *path);

// These follow links.
bool file_is_regular(const char *path);
bool file_is_folder(const char *path);

// A regular file of at most `limit` bytes, and a NUL. Free the result. `size` may be NULL.
char *file_read(const char *path, size_t limit, size_t *size, Error *error);

// The length of the UTF-8 byte order mark that starts the text, or 0.
size_t byte_order_mark_length(const char *text);

// Adds a regular file to the digest, in constant memory.
bool file_digest(const char *path, Digest *digest, Error *error);

// The way from a folder to a real, absolute path. NULL if there is no such folder. Free the result.
char *file_path_from(const char *folder, const char *path);

// With its parents. It may exist already.
bool folder_make(const char *path, Error *error);

// On its disk. 0 if there is no such folder.
double folder_free_bytes(const char *path);

// Keeps other runs out between looking and renaming, until the result is closed.
int folder_lock(const char *path);

// A file, or a folder and all in it, without following links. It may be missing already.
bool file_remove_tree(const char *path, Error *error);
