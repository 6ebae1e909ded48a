#include "base/files.h"

#include "base/hash.h"
#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

void digest_add(Digest *digest, const void *bytes, size_t size) {
    for (size_t done = 0; done < size; done += DIGEST_PIECE)
        digest->hash =
            hash_bytes(digest->hash, (const char *)bytes + done, MIN(size - done, DIGEST_PIECE));
    digest->bytes += size;
}

void file_describe(Error *error, const char *action, const char *path) {
    error_describe(error, "", "cannot %s %s: %s", action, path, strerror(errno));
}

bool file_exists(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0;
}

bool file_is_regular(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool file_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static FILE *open_regular(const char *path, size_t *size, Error *error) {
    // Without O_NONBLOCK, opening a named pipe would wait for ever.
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    struct stat status;
    FILE *stream = NULL;
    bool known = descriptor >= 0 && fstat(descriptor, &status) == 0;
    if (known && !S_ISREG(status.st_mode))
        error_describe(error, "", "cannot read %s: it is not a regular file", path);
    else if (!known || !(stream = fdopen(descriptor, "rb")))
        file_describe(error, "read", path);
    else
        *size = status.st_size;
    if (!stream && descriptor >= 0) close(descriptor);
    return stream;
}

char *file_read(const char *path, size_t limit, size_t *size, Error *error) {
    size_t length;
    FILE *stream = open_regular(path, &length, error);
    if (!stream) return NULL;
    char *text = NULL;
    if (length > limit) {
        error_describe(error, "", "%s has %zu bytes, and the limit is %zu", path, length, limit);
    } else {
        text = memory_alloc(length + 1, 1);
        length = fread(text, 1, length, stream);
        if (size) *size = length;
    }
    if (ferror(stream)) {
        file_describe(error, "read", path);
        free(text);
        text = NULL;
    }
    fclose(stream);
    return text;
}

size_t byte_order_mark_length(const char *text) {
    static const char mark[] = "\xef\xbb\xbf";
    return strncmp(text, mark, strlen(mark)) == 0 ? strlen(mark) : 0;
}

bool file_digest(const char *path, Digest *digest, Error *error) {
    size_t length;
    FILE *stream = open_regular(path, &length, error);
    if (!stream) return false;
    char piece[DIGEST_PIECE];
    while ((length = fread(piece, 1, sizeof piece, stream)) > 0) digest_add(digest, piece, length);
    bool ok = !ferror(stream) || error_from_errno(error, "read", path);
    fclose(stream);
    return ok;
}

char *file_path_from(const char *folder, const char *path) {
    char *real = realpath(folder, NULL);
    if (!real) return NULL;
    char *from = memory_printf("%s/", real[1] ? real : "");
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == path[i]; i++)
        if (from[i] == '/') shared = i + 1;
    char *way = memory_printf("%s", path + shared);
    for (const char *at = from + shared; (at = strchr(at, '/')); at++) {
        char *longer = memory_printf("../%s", way);
        free(way);
        way = longer;
    }
    free(from);
    free(real);
    return way;
}

static bool make_one_folder(const char *path, Error *error) {
    if (mkdir(path, 0777) == 0) return true;
    int reason = errno;
    if (file_is_folder(path)) return true;
    errno = reason;
    return error_from_errno(error, "make the folder", path);
}

bool folder_make(const char *path, Error *error) {
    char *parent = memory_printf("%s", path);
    bool ok = true;
    for (char *slash = strchr(parent, '/'); ok && slash; slash = strchr(slash + 1, '/')) {
        *slash = 0;
        ok = slash == parent || make_one_folder(parent, error);
        *slash = '/';
    }
    free(parent);
    return ok && make_one_folder(path, error);
}

double folder_free_bytes(const char *path) {
    struct statvfs disk;
    return statvfs(path, &disk) == 0 ? (double)disk.f_bavail * (double)disk.f_frsize : 0;
}

int folder_lock(const char *path) {
    int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    // Where a file system has no locks, renames are still atomic.
    flock(descriptor, LOCK_EX);
    return descriptor;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

bool file_remove_tree(const char *path, Error *error) {
    enum { OPEN_FOLDERS = 8 };
    return nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) == 0 || errno == ENOENT ||
           error_from_errno(error, "remove", path);
}
