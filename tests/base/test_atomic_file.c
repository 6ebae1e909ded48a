#include "support/unit.h"

#include "base/atomic_file.h"
#include "base/files.h"
#include "base/memory.h"

#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static Error error;

static void assert_holds(const char *path, const char *expected) {
    char *text = file_read(path, 100, NULL, &error);
    assert_non_null(text);
    assert_string_equal(text, expected);
    free(text);
}

static int count_hidden(void) {
    glob_t found = {0};
    glob(".??*", 0, NULL, &found);
    int count = (int)found.gl_pathc;
    globfree(&found);
    return count;
}

static void the_old_file_stands_until_the_commit(void **state) {
    (void)state;
    assert_true(atomic_file_write("note", "old", 3, &error));
    AtomicFile kept, dropped;
    assert_true(atomic_file_open(&kept, "note", &error));
    assert_true(atomic_file_open(&dropped, "note", &error));
    fputs("new", kept.stream);
    fputs("never", dropped.stream);
    assert_true(atomic_file_sync(&kept, &error));
    atomic_file_discard(&dropped);
    assert_holds("note", "old");
    assert_true(atomic_file_commit(&kept, &error));
    assert_holds("note", "new");
    assert_int_equal(count_hidden(), 0);
}

static void a_failed_write_keeps_the_old_file(void **state) {
    (void)state;
    static const char large[1 << 16];
    struct rlimit before;
    assert_true(atomic_file_write("note", "old", 3, &error));
    signal(SIGXFSZ, SIG_IGN);
    getrlimit(RLIMIT_FSIZE, &before);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, before.rlim_max});
    // The short one fails only when its buffer is flushed.
    bool short_ok = atomic_file_write("note", large, 200, &error);
    bool long_ok = atomic_file_write("note", large, sizeof large, &error);
    setrlimit(RLIMIT_FSIZE, &before);
    assert_false(short_ok || long_ok);
    assert_string_equal(error.message, "cannot write note: File too large");
    assert_holds("note", "old");
    assert_int_equal(count_hidden(), 0);
}

static void a_folder_comes_and_goes_whole(void **state) {
    (void)state;
    assert_true(folder_make("frames/inner", &error));
    AtomicFile folder;
    assert_true(atomic_folder_open(&folder, "frames", &error));
    char *path = memory_printf("%s/first", folder.temporary);
    assert_true(atomic_file_write(path, "1", 1, &error));
    free(path);
    assert_true(atomic_file_commit(&folder, &error));
    assert_holds("frames/first", "1");
    assert_false(file_exists("frames/inner"));
    assert_true(atomic_file_remove("frames", &error));
    assert_false(file_exists("frames"));
    assert_int_equal(count_hidden(), 0);
}

static void the_sweep_takes_only_what_a_dead_run_left(void **state) {
    (void)state;
    AtomicFile file, folder;
    if (fork() == 0) {
        atomic_file_open(&file, "lost", &error);
        atomic_folder_open(&folder, "lost_frames", &error);
        raise(SIGKILL);
    }
    wait(NULL);
    assert_true(atomic_file_open(&file, "live", &error));
    assert_true(atomic_folder_open(&folder, "live_frames", &error));
    assert_true(atomic_file_write(".wavetank-notes", "mine", 4, &error));
    assert_int_equal(count_hidden(), 7); // each folder has a file that holds its lock
    // To another NFS client, the folder itself is never locked.
    int seen = open(folder.temporary, O_DIRECTORY);
    assert_int_equal(flock(seen, LOCK_EX | LOCK_NB), 0);
    close(seen);
    atomic_file_sweep(".");
    assert_int_equal(count_hidden(), 4);
    assert_true(atomic_file_commit(&file, &error) && atomic_file_commit(&folder, &error));
    assert_int_equal(unlink(".wavetank-notes"), 0);
}

static void only_regular_files_within_the_limit_are_read(void **state) {
    (void)state;
    assert_int_equal(mkfifo("pipe", 0600), 0);
    assert_null(file_read("pipe", 100, NULL, &error));
    assert_non_null(strstr(error.message, "not a regular file"));
    assert_true(atomic_file_write("note", "12345", 5, &error));
    assert_null(file_read("note", 4, NULL, &error));
    assert_string_equal(error.message, "note has 5 bytes, and the limit is 4");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_old_file_stands_until_the_commit),
        cmocka_unit_test(a_failed_write_keeps_the_old_file),
        cmocka_unit_test(a_folder_comes_and_goes_whole),
        cmocka_unit_test(the_sweep_takes_only_what_a_dead_run_left),
        cmocka_unit_test(only_regular_files_within_the_limit_are_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
