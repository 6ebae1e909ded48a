#include "base/memory.h"
#include "base/version.h"
#include "cli/options.h"
#include "scene/json.h"
#include "scene/spelling.h"

#include <ctype.h>
#include <errno.h>
#include <malloc.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static void stop_without_memory(void) {
    fputs("wavetank: out of memory; try fewer --jobs, or a smaller grid or frame\n", stderr);
    _exit(STATUS_TROUBLE);
}

static bool is_help_option(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static bool asks_for_help(char **words) {
    for (; *words && strcmp(*words, "--") != 0; words++)
        if (is_help_option(*words)) return true;
    return false;
}

static Status refuse_command(const char *name, Error *error) {
    Suggestion suggestion = {.typed = name};
    for (int i = 0; commands[i]; i++) suggestion_offer(&suggestion, commands[i]->name);
    if (*name == '-')
        error_describe(error, "", "the command comes before %s. Choose from %s", name,
                       suggestion.all);
    else
        error_describe(error, "", "unknown command \"%s\"; %s", name,
                       suggestion_advice(&suggestion).text);
    return STATUS_TROUBLE;
}

static Status run(char **words, Error *error) {
    if (!*words) {
        command_print_overview(stderr);
        return STATUS_TROUBLE;
    }
    if (strcmp(*words, "--version") == 0) {
        puts("wavetank " WAVETANK_VERSION);
        return STATUS_DONE;
    }
    if (is_help_option(*words) && !words[1]) {
        command_print_overview(stdout);
        return STATUS_DONE;
    }
    const Command *command = command_find(is_help_option(*words) ? "help" : *words);
    if (!command) return refuse_command(*words, error);
    if (asks_for_help(words + 1)) {
        command_print_help(command);
        return STATUS_DONE;
    }
    Options options;
    Status status = STATUS_TROUBLE;
    if (options_parse(command, words + 1, &options, error)) status = command->run(&options, error);
    options_release(command, &options);
    return status;
}

// A message quotes files, which must not be able to steer the terminal.
static void report(char *message) {
    for (char *at = message; *at; at++)
        if (iscntrl((unsigned char)*at) && *at != '\n') *at = '?';
    fprintf(stderr, "wavetank: %s\n", message);
}

int main(int argc, char **argv) {
    memory_on_exhaustion(stop_without_memory);
    // Past a limit on file size, let the write fail as it does on a full disk.
    signal(SIGXFSZ, SIG_IGN);
    // Freed memory stays for the next condition, since getting it afresh costs a fault a page.
    // Whole pictures go back, as the holes that they leave would swell the heap by a third.
    mallopt(M_MMAP_THRESHOLD, 2 << 20);
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
    json_prepare();
    Error error = {0};
    Status status = run(argv + (argc > 0), &error);
    bool written = fflush(stdout) == 0 && !ferror(stdout);
    int cause = errno;
    if (status == STATUS_TROUBLE && *error.message) report(error.message);
    if (written) return status;
    fprintf(stderr, "wavetank: cannot write to standard output: %s\n", strerror(cause));
    return STATUS_TROUBLE;
}
