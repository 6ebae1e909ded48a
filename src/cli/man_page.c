#include "cli/man_page.h"

#include "base/embedded.h"
#include "base/version.h"
#include "cli/options.h"

#include <string.h>

// Escapes what roff would obey, or would turn into a character that a shell does not take.
static void print_text(const char *text) {
    static const char special[] = "\\-'`^~\"";
    static const char *const names[] = {"e", "-", "(aq", "(ga", "(ha", "(ti", "(dq"};
    for (const char *at = text; *at; at++) {
        const char *found = strchr(special, *at);
        bool starts_line = at == text || at[-1] == '\n';
        if (starts_line && *at == '.') fputs("\\&", stdout);
        // The texts are wrapped for a terminal; only a break after a sentence is meant.
        if (starts_line && at > text + 1 && at[-2] == '.') puts(".br");
        if (found)
            printf("\\%s", names[found - special]);
        else
            putchar(*at);
    }
}

static void print_option(const Option *option, int place) {
    (void)place;
    puts(".TP");
    if (option->letter) printf("\\fB\\-%c\\fR, ", option->letter);
    fputs("\\fB\\-\\-", stdout);
    print_text(option->name);
    fputs(option->placeholder ? " \\fI" : "", stdout);
    print_text(option->placeholder ? option->placeholder : "");
    puts("\\fR");
    print_text(option->help);
    for (int i = 0; option->choices && option->choices[i]; i++) {
        fputs(i ? ", " : " One of ", stdout);
        print_text(option->choices[i]);
    }
    puts(option->choices ? "." : "");
}

static void print_command(const Command *command) {
    printf(".SS wavetank %s%s", command->name, *command->arguments ? " " : "");
    print_text(command->arguments);
    putchar('\n');
    print_text(command->summary);
    puts(".");
    if (command->details) {
        puts(".PP");
        print_text(command->details);
        putchar('\n');
    }
    options_visit(command, print_option);
}

void man_page_print(void) {
    printf(".TH WAVETANK 1 \"\" \"wavetank " WAVETANK_VERSION "\"\n.nh\n.ad l\n"
           ".SH NAME\nwavetank \\- %s\n"
           ".SH SYNOPSIS\n\\fBwavetank\\fI COMMAND \\fR[\\fIOPTIONS\\fR]\n.br\n"
           "\\fBwavetank \\-\\-help\\fR | \\fB\\-\\-version\\fR\n"
           ".SH COMMANDS\n",
           program_summary);
    for (int i = 0; commands[i]; i++) print_command(commands[i]);
    printf(".SH EXIT STATUS\n%s.\n%s", exit_statuses, embedded_text("src/cli/man_page_end.roff"));
}
