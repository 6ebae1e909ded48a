// A command is one file, command_<name>.c, that defines `const Command command_<name>`, plus one
// line in commands.c. Its own options point at static variables that hold their defaults:
//
//     static bool force;
//     static const Option own_options[] = {
//         {"force", OPTION_FLAG, &force, .help = "Replace clips that would change."}, {0}};
#pragma once

#include "base/error.h"
#include "base/names.h"
#include "render/context.h"
#include "scene/design.h"

#include <stdio.h>

typedef enum { STATUS_DONE, STATUS_DIFFERENT, STATUS_TROUBLE } Status;

// Words of the command line. `items` ends with NULL, or is NULL if there are none.
typedef struct {
    const char **items;
    int count;
} Words;

typedef enum {
    OPTION_FLAG,    // bool
    OPTION_TEXT,    // const char *
    OPTION_TEXTS,   // Words: the only kind that may be given more than once
    OPTION_INTEGER, // int, from `min` to `max`
    OPTION_NUMBER,  // double, from `min` to `max`
    OPTION_CHOICE,  // int: the index into `choices`
} OptionKind;

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the order is that of the tables
typedef struct {
    const char *name; // without dashes; NULL ends a table
    OptionKind kind;
    void *value;
    const char *placeholder; // stands for the value in help, such as "DIR"
    const char *help;
    char letter; // the short form, or 0
    double min, max;
    const char *const *choices; // ends with NULL
    void (*suggest)(Names *);   // adds values for the shell to offer; optional
} Option;

// The shared options that a command takes. Another is an error, or only a note if it could
// change no result.
enum {
    TAKES_SET = 1 << 0,
    TAKES_ONLY = 1 << 1,
    TAKES_JOBS = 1 << 2,
    TAKES_JSON = 1 << 3,
    TAKES_QUIET = 1 << 4,
    TAKES_GL = 1 << 5,
    TAKES_ISA = 1 << 6,     // already selected when the command runs
    TAKES_PROGRAM = 1 << 7, // "-- PROGRAM [ARGS]"
};

typedef struct {
    Words arguments; // those that are not options
    Words program;   // what follows "--", with TAKES_PROGRAM
    Words sets, onlys;
    int jobs; // 0 if not given
    bool json, quiet, chose_isa;
    GlBackend gl;
} Options;

typedef struct {
    const char *name;
    const char *arguments; // for the usage line, such as "SCENE [-o DIR]"
    const char *summary;   // one line, with no full stop
    const char *details;   // for `wavetank help COMMAND`; optional
    int min_arguments, max_arguments;
    unsigned takes;
    const Option *options;    // its own; optional
    void (*suggest)(Names *); // as in Option, for its arguments
    // With STATUS_TROUBLE, main prints the error unless its message is empty. It also reports a
    // failed write to stdout.
    Status (*run)(const Options *options, Error *error);
} Command;

extern const Command *const commands[]; // ends with NULL

// For the overview and the man page.
extern const char program_summary[], exit_statuses[];

// NULL if there is no such command.
const Command *command_find(const char *name);

void command_print_overview(FILE *stream);
void command_print_help(const Command *command);

// Loads a scene or sidecar with the --set and --only given. The first also lists its unused keys on
// stderr, unless --quiet is given.
Design *command_load_design(const Options *options, const char *path, Error *error);
Design *command_load_quietly(const Options *options, const char *path, Error *error);

void command_print_unused(const Design *design, FILE *stream);

DesignRequest command_design_request(const Options *options, const char *path);

// Before the work starts, refuses an option's output file in a folder that cannot take it, or with
// another ending, which likely names some other file. `path` may be NULL.
bool command_check_output(const char *option, const char *path, const char *ending, Error *error);

void command_print_json(const cJSON *json);
