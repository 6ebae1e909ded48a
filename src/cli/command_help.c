#include "cli/command.h"

#include "base/memory.h"
#include "cli/completion.h"
#include "cli/man_page.h"
#include "scene/manual.h"

#include <stdlib.h>

static bool markdown, man, completion;

static const Option own_options[] = {
    {"markdown", OPTION_FLAG, &markdown, .help = "Print every setting as the reference page."},
    {"man", OPTION_FLAG, &man, .help = "Print the man page."},
    {"completion", OPTION_FLAG, &completion,
     .help = "Print the script that completes commands in bash."},
    {0}};

static const char factors_help[] =
    "factors\n"
    "    Fully crossed into conditions, with one clip for each. A dotted path takes a list of its\n"
    "    values, and any other name takes named levels, each laid out like a scene:\n\n"
    "    \"factors\": {\n"
    "      \"texture\": [\"plain\", \"fake_caustics\"],\n"
    "      \"objects.ball.density\": [500, 2500],\n"
    "      \"syrup\": {\"thin\": {}, \"thick\": {\"liquid\": {\"viscosity\": 2}}}\n"
    "    }\n\n"
    "    Two factors, or a factor and --set, may not write one key. Any two levels must differ in\n"
    "    some condition.";

static const char presets_help[] =
    "presets\n"
    "    A section given as a word, \"texture\": \"plain\", is short for {\"preset\": \"plain\"}.\n"
    "    A path that ends in .json names a preset of your own. Later wins: defaults, the last\n"
    "    preset named for the section, the scene's keys, a level's keys, --set.\n"
    "    `wavetank help SECTION` lists a section's presets.";

static const char viewports_help[] =
    "viewports\n"
    "    Several scenes in one clip, each named and laid out like a scene, to change this one:\n\n"
    "    \"viewports\": {\"still\": {}, \"wet\": {\"rain\": {}}}\n\n"
    "    `tiling` places them. No factor or --set may write a key that a viewport writes.";

static const char exclude_help[] =
    "exclude\n"
    "    Leaves out the conditions that have every level of one entry. A list means any of "
    "them:\n\n"
    "    \"exclude\": [{\"dynamics\": \"iwave\", \"pool.depth\": [0.04, 0.16]}]";

static const char *const other_topics[] = {"presets", "factors", "exclude", "viewports", NULL};
static const char *const other_texts[] = {presets_help, factors_help, exclude_help, viewports_help};

// Takes over `text`, which may be NULL.
static bool print_owned(char *text) {
    if (text) fputs(text, stdout);
    bool printed = text != NULL;
    free(text);
    return printed;
}

static bool print_topic(const char *topic, Error *error) {
    const Command *command = command_find(topic);
    int other = spelling_find(topic, other_topics);
    if (command) command_print_help(command);
    if (other >= 0) puts(other_texts[other]);
    if (command || other >= 0) return true;
    if (print_owned(manual_describe(spelling_matches(topic, "settings") ? "" : topic))) return true;

    Suggestion suggestion = {.typed = topic};
    for (int i = 0; commands[i]; i++) suggestion_offer(&suggestion, commands[i]->name);
    for (int i = 0; other_topics[i]; i++) suggestion_offer(&suggestion, other_topics[i]);
    suggestion_offer(&suggestion, "settings");
    return error_set(error, "unknown topic \"%s\"; %s", topic, manual_advice(&suggestion).text);
}

static void list_topics(Names *names) {
    for (int i = 0; commands[i]; i++) names_add(names, memory_printf("%s", commands[i]->name));
    for (int i = 0; other_topics[i]; i++) names_add(names, memory_printf("%s", other_topics[i]));
    names_add(names, memory_printf("settings"));
    manual_list_topics(names);
}

static Status run(const Options *options, Error *error) {
    const char *topic = options->arguments.count ? options->arguments.items[0] : NULL;
    bool ok = true;
    if (markdown + man + completion + (topic != NULL) > 1) {
        ok = error_set(error, "give only one of a topic, --markdown, --man and --completion");
    } else if (markdown) {
        print_owned(manual_reference());
    } else if (man) {
        man_page_print();
    } else if (completion) {
        completion_print();
    } else if (topic) {
        ok = print_topic(topic, error);
    } else {
        puts("The settings of a scene, in SI units:\n");
        print_owned(manual_describe(""));
        for (int i = 0; other_topics[i]; i++) printf("\n%s\n", other_texts[i]);
        putchar('\n');
        // Last, where a terminal leaves it in view.
        command_print_overview(stdout);
    }
    return ok ? STATUS_DONE : STATUS_TROUBLE;
}

const Command command_help = {
    .name = "help",
    .arguments = "[TOPIC]",
    .summary = "Describe a command, or settings with their units, ranges and defaults",
    .details = "TOPIC is a command, a section such as camera, a setting such as camera.fov or fov, "
               "or one of\nsettings, presets, factors, exclude and viewports. Without it, all of "
               "those are listed.",
    .max_arguments = 1,
    .options = own_options,
    .suggest = list_topics,
    .run = run,
};
