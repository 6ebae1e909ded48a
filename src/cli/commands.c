#include "cli/command.h"

#include "cli/options.h"
#include "scene/spelling.h"

// In the order of `wavetank help`.
// clang-format off
#define EACH_COMMAND(each) \
    each(init) \
    each(check) \
    each(render) \
    each(verify) \
    each(trials) \
    each(simulate) \
    each(compare) \
    each(bench) \
    each(help) \
    each(schema)
// clang-format on

#define DECLARATION(name) extern const Command command_##name;
#define ADDRESS(name) &command_##name,

EACH_COMMAND(DECLARATION)
const Command *const commands[] = {EACH_COMMAND(ADDRESS) NULL};

const char program_summary[] = "turns a JSON scene into a factorial set of stereo clips of liquids";
const char exit_statuses[] = "0 done, 1 a check found a difference, 2 trouble";

const Command *command_find(const char *name) {
    for (int i = 0; commands[i]; i++)
        if (spelling_matches(name, commands[i]->name)) return commands[i];
    return NULL;
}

void command_print_overview(FILE *stream) {
    fprintf(stream, "wavetank %s.\n\nUsage: wavetank COMMAND [OPTIONS]\n\n", program_summary);
    for (int i = 0; commands[i]; i++)
        fprintf(stream, "  %-10s%s\n", commands[i]->name, commands[i]->summary);
    fprintf(stream,
            "\n`wavetank help TOPIC` describes a command or a setting; `wavetank --version` gives "
            "the version.\nExit status: %s.\n",
            exit_statuses);
}

static void print_option(const Option *option, int place) {
    if (!place) puts("\nOptions:");
    char letter[] = {'-', option->letter, ',', 0};
    int width = printf("  %3s --%s %s", option->letter ? letter : "", option->name,
                       option->placeholder ? option->placeholder : "");
    printf("%*s%s\n", width < 27 ? 27 - width : 1, "", option->help);
    if (!option->choices) return;
    printf("%27sOne of", "");
    for (int i = 0; option->choices[i]; i++) printf("%s %s", i ? "," : "", option->choices[i]);
    puts(".");
}

void command_print_help(const Command *command) {
    printf("Usage: wavetank %s%s%s\n\n%s.\n", command->name, *command->arguments ? " " : "",
           command->arguments, command->summary);
    if (command->details) printf("\n%s\n", command->details);
    options_visit(command, print_option);
}
