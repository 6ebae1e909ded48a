#include "base/atomic_file.h"

#include "base/files.h"
#include "base/memory.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define TEMPORARY_NAME(middle) ".wavetank-" middle ".partial"
#define GUARD_ENDING ".lock"

static char *temporary_beside(const char *path) {
    static atomic_uint count;
    const char *slash = strrchr(path, '/');
    int folder_length = slash ? (int)(slash + 1 - path) : 0;
    return memory_printf("%.*s" TEMPORARY_NAME("%d-%u"), folder_length, path, getpid(), count++);
}

// An open descriptor, or -1 with errno set: to EEXIST if another name may work.
static int create_locked(const char *path) {
    int descriptor = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor < 0) return -1;
    // Where a file system has no locks this fails, and so does the sweep's attempt.
    flock(descriptor, LOCK_EX);
    if (file_exists(path)) return descriptor;
    // Another run swept it away before it was locked.
    close(descriptor);
    errno = EEXIST;
    return -1;
}

// NFS shows other machines no lock on a folder, so a file beside it holds the lock.
static char *guard_of(const char *folder) {
    return memory_printf("%s" GUARD_ENDING, folder);
}

static void drop_guard(const char *folder, int descriptor) {
    char *guard = guard_of(folder);
    unlink(guard);
    close(descriptor);
    free(guard);
}

// As create_locked; the descriptor is the guard's.
static int create_guarded_folder(const char *path) {
    char *guard = guard_of(path);
    int descriptor = create_locked(guard);
    free(guard);
    if (descriptor < 0 || mkdir(path, 0777) == 0) return descriptor;
    int cause = errno;
    drop_guard(path, descriptor);
    errno = cause;
    return -1;
}

static bool open_temporary(AtomicFile *file, const char *path, bool is_folder, Error *error) {
    *file = (AtomicFile){0};
    for (;;) {
        char *temporary = temporary_beside(path);
        int descriptor = (is_folder ? create_guarded_folder : create_locked)(temporary);
        if (descriptor >= 0) {
            *file = (AtomicFile){NULL, temporary, memory_printf("%s", path), descriptor};
            return true;
        }
        free(temporary);
        if (errno != EEXIST) return error_from_errno(error, "write", path);
    }
}

bool atomic_file_open(AtomicFile *file, const char *path, Error *error) {
    if (!open_temporary(file, path, false, error)) return false;
    file->stream = fdopen(file->descriptor, "w+b");
    if (file->stream) return true;
    file_describe(error, "write", path);
    atomic_file_discard(file);
    return false;
}

bool atomic_folder_open(AtomicFile *folder, const char *path, Error *error) {
    return open_temporary(folder, path, true, error);
}

bool atomic_file_sync(AtomicFile *file, Error *error) {
    bool ok = file->stream ? fflush(file->stream) == 0 && !ferror(file->stream) &&
                                 fsync(file->descriptor) == 0
                           : syncfs(file->descriptor) == 0;
    return ok || error_from_errno(error, "write", file->path);
}

// Moves a folder in one step to a name that the sweep knows. Discard `old` whatever the result.
static bool set_aside(const char *path, AtomicFile *old, Error *error) {
    return atomic_folder_open(old, path, error) &&
           (rename(path, old->temporary) == 0 || error_from_errno(error, "remove", path));
}

static bool replace_folder(const AtomicFile *folder, Error *error) {
    if (renameat2(AT_FDCWD, folder->temporary, AT_FDCWD, folder->path, RENAME_EXCHANGE) == 0) {
        file_remove_tree(folder->temporary, &(Error){0});
        return true;
    }
    if (errno != EINVAL && errno != ENOSYS) return error_from_errno(error, "write", folder->path);
    // NFS cannot exchange two names, so there the name is free for a moment.
    AtomicFile old;
    bool ok = set_aside(folder->path, &old, error);
    if (ok && rename(folder->temporary, folder->path) != 0) {
        ok = error_from_errno(error, "write", folder->path);
        rename(old.temporary, folder->path);
    }
    atomic_file_discard(&old);
    return ok;
}

bool atomic_file_remove(const char *path, Error *error) {
    if (unlink(path) == 0 || errno == ENOENT) return true;
    if (errno != EISDIR) return error_from_errno(error, "remove", path);
    AtomicFile old;
    bool ok = set_aside(path, &old, error);
    atomic_file_discard(&old);
    return ok;
}

static bool take_final_name(const AtomicFile *file, Error *error) {
    if (rename(file->temporary, file->path) == 0) return true;
    if (!file->stream && (errno == ENOTEMPTY || errno == EEXIST))
        return replace_folder(file, error);
    return error_from_errno(error, "write", file->path);
}

static void release(AtomicFile *file) {
    if (file->stream)
        fclose(file->stream);
    else
        drop_guard(file->temporary, file->descriptor);
    free(file->temporary);
    free(file->path);
    *file = (AtomicFile){0};
}

bool atomic_file_commit(AtomicFile *file, Error *error) {
    // Closing would drop the lock, so it comes last; syncing has reported whatever it could.
    bool ok = atomic_file_sync(file, error) && take_final_name(file, error);
    (ok ? release : atomic_file_discard)(file);
    return ok;
}

void atomic_file_discard(AtomicFile *file) {
    if (!file->temporary) return;
    file_remove_tree(file->temporary, &(Error){0});
    release(file);
}

bool atomic_file_write(const char *path, const void *bytes, size_t size, Error *error) {
    AtomicFile file;
    if (!atomic_file_open(&file, path, error)) return false;
    fwrite(bytes, 1, size, file.stream);
    return atomic_file_commit(&file, error);
}

// NFS has no O_TMPFILE.
int nameless_file_open(const char *folder) {
    char *path = memory_printf("%s/", folder);
    AtomicFile file;
    int descriptor = atomic_file_open(&file, path, &(Error){0})
                         ? fcntl(file.descriptor, F_DUPFD_CLOEXEC, 0)
                         : -1;
    atomic_file_discard(&file);
    free(path);
    return descriptor;
}

static void sweep_one(const char *path) {
    char *guard = guard_of(path);
    // NFS locks only files that are open for writing.
    int descriptor = open(path, O_RDWR | O_NOFOLLOW | O_CLOEXEC);
    bool is_folder = descriptor < 0 && errno == EISDIR;
    if (is_folder) descriptor = open(guard, O_RDWR | O_NOFOLLOW | O_CLOEXEC);
    bool is_left_over =
        descriptor < 0 ? is_folder && errno == ENOENT : flock(descriptor, LOCK_EX | LOCK_NB) == 0;
    if (is_left_over) file_remove_tree(path, &(Error){0});
    if (descriptor >= 0) close(descriptor);
    free(guard);
}

void atomic_file_sweep(const char *folder) {
    DIR *listing = opendir(folder);
    if (!listing) return;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        if (fnmatch(TEMPORARY_NAME("*") "?(" GUARD_ENDING ")", entry->d_name, FNM_EXTMATCH) != 0)
            continue;
        char *path = memory_printf("%s/%s", folder, entry->d_name);
        sweep_one(path);
        free(path);
    }
    closedir(listing);
}
