#include "cli/completion.h"

#include "base/embedded.h"
#include "base/memory.h"
#include "cli/options.h"

#include <string.h>

static const char *paths_for(const char *usage) {
    if (strstr(usage, "FILE")) return "files";
    return strncmp(usage, "DIR", strlen("DIR")) == 0 ? "folders" : "";
}

static void print_offer(const char *const *choices, void (*suggest)(Names *), const char *paths) {
    Names names = {0};
    for (; choices && *choices; choices++) names_add(&names, memory_printf("%s", *choices));
    if (suggest) suggest(&names);
    names_sort(&names);
    printf("paths=%s offers='", paths);
    for (int i = 0; i < names.count; i++) printf("%s%s", i ? " " : "", names.items[i]);
    puts("' ;;");
    names_release(&names);
}

static void print_value(const Option *option, int place) {
    (void)place;
    if (option->kind == OPTION_FLAG) return;
    printf("    --%s", option->name);
    if (option->letter) printf(" | -%c", option->letter);
    fputs(") ", stdout);
    bool takes_own_file = strstr(option->help, "FILE");
    print_offer(option->choices, option->suggest,
                takes_own_file ? "files" : paths_for(option->placeholder));
}

static void print_name(const Option *option, int place) {
    (void)place;
    printf(" --%s", option->name);
}

static void print_command(const Command *command) {
    printf("\n_wavetank_%s() {\n    case $1 in\n", command->name);
    options_visit(command, print_value);
    fputs("    options) paths= offers='--help", stdout);
    options_visit(command, print_name);
    fputs("' ;;\n    arguments) ", stdout);
    bool takes_paths = command->max_arguments && !command->suggest;
    const char *paths = *paths_for(command->arguments) ? paths_for(command->arguments) : "files";
    print_offer(NULL, command->suggest, takes_paths ? paths : "");
    puts("    *) return 1 ;;\n    esac\n}");
}

void completion_print(void) {
    fputs(embedded_text("src/cli/completion.bash"), stdout);
    fputs("\n_wavetank_commands='", stdout);
    for (int i = 0; commands[i]; i++) printf("%s ", commands[i]->name);
    puts("--help --version'");
    for (int i = 0; commands[i]; i++) print_command(commands[i]);
}
