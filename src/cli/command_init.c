#include "cli/command.h"

#include "base/files.h"
#include "base/memory.h"
#include "scene/shipped.h"
#include "scene/spelling.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char *output;

static const Option own_options[] = {{"output", OPTION_TEXT, &output, "FILE", .letter = 'o',
                                      .help = "The file to make; by default NAME.json."},
                                     {0}};

static bool list_scenes(Error *error) {
    if (output) return error_set(error, "-o needs a scene to copy; `wavetank init` lists them");
    for (Shipped scene = {0}; shipped_next_scene(&scene);) {
        char *notes = shipped_notes(&scene), *stop = strstr(notes, ". ");
        if (stop) stop[1] = 0;
        printf("%-16s %s\n", scene.name, notes);
        free(notes);
    }
    return true;
}

static bool write_new_file(const char *path, const char *text, Error *error) {
    FILE *file = fopen(path, "wx");
    if (!file && errno == EEXIST)
        return error_set(error, "%s exists already; move it, or name another file with -o", path);
    if (!file) return error_from_errno(error, "write", path);
    bool written = fputs(text, file) >= 0;
    if (fclose(file) == 0 && written) return true;
    file_describe(error, "write", path);
    remove(path);
    return false;
}

static bool copy_scene(const char *name, bool quiet, Error *error) {
    Suggestion suggestion = {.typed = name};
    for (Shipped scene = {0}; shipped_next_scene(&scene);) {
        const char *file_name = basename(scene.path);
        if (!spelling_matches(name, scene.name) && !spelling_matches(name, file_name)) {
            suggestion_offer(&suggestion, scene.name);
            continue;
        }
        const char *path = output ? output : file_name;
        if (!write_new_file(path, scene.text, error)) return false;
        if (!quiet) printf("Wrote %s. Next: wavetank render %s --preview\n", path, path);
        return true;
    }
    return error_set(error, "no shipped scene is called \"%s\"; %s", name,
                     suggestion_advice(&suggestion).text);
}

static void list_names(Names *names) {
    for (Shipped scene = {0}; shipped_next_scene(&scene);)
        names_add(names, memory_printf("%s", scene.name));
}

static Status run(const Options *options, Error *error) {
    bool ok = options->arguments.count
                  ? copy_scene(options->arguments.items[0], options->quiet, error)
                  : list_scenes(error);
    return ok ? STATUS_DONE : STATUS_TROUBLE;
}

const Command command_init = {
    .name = "init",
    .arguments = "[NAME] [-o FILE]",
    .summary = "Copy a shipped scene to start from; without NAME, list them",
    .details = "It never replaces a file.",
    .max_arguments = 1,
    .takes = TAKES_QUIET,
    .options = own_options,
    .suggest = list_names,
    .run = run,
};
