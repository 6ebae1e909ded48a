#include "cli/options.h"

#include "base/memory.h"
#include "math/isa.h"
#include "scene/manual.h"
#include "scene/spelling.h"

#include <assert.h>
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_OPTIONS = 40, MAX_JOBS = 1024, NOT_CHOSEN = -1 };

// These change no result, so a script may give them to every command.
enum { HOW_TO_RUN = TAKES_JOBS | TAKES_QUIET | TAKES_GL | TAKES_ISA };

// A command's own options, then every shared one.
typedef struct {
    Option options[MAX_OPTIONS];
    bool taken[MAX_OPTIONS], harmless[MAX_OPTIONS], given[MAX_OPTIONS];
    int count;
    int gl, isa;
} Table;

static const char *const gl_names[] = {"osmesa", "egl", NULL};
static const GlBackend gl_backends[] = {GL_BACKEND_OSMESA, GL_BACKEND_EGL};

static void table_add(Table *table, const Option *option, bool taken) {
    assert(table->count < MAX_OPTIONS);
    table->options[table->count] = *option;
    table->taken[table->count++] = taken;
}

static void table_fill(Table *table, const Command *command, Options *options) {
    *table = (Table){.gl = NOT_CHOSEN, .isa = NOT_CHOSEN};
    // clang-format off
    const struct { unsigned flag; Option option; } shared[] = {
        {TAKES_SET, {"set", OPTION_TEXTS, &options->sets, "PATH=VALUE", .suggest = manual_list_assignments,
                     .help = "Change a setting; VALUE is JSON or a bare word. Repeatable."}},
        {TAKES_ONLY, {"only", OPTION_TEXTS, &options->onlys, "FACTOR=LEVEL",
                      .help = "Keep the conditions with this level. Repeatable."}},
        {TAKES_JOBS, {"jobs", OPTION_INTEGER, &options->jobs, "N", .letter = 'j', .min = 1, .max = MAX_JOBS,
                      .help = "Work on N threads; by default, one for each core, and for bench one."}},
        {TAKES_JSON, {"json", OPTION_FLAG, &options->json, .help = "Print the result as JSON."}},
        {TAKES_QUIET, {"quiet", OPTION_FLAG, &options->quiet, .letter = 'q',
                       .help = "Leave out progress and messages other than errors."}},
        {TAKES_GL, {"gl", OPTION_CHOICE, &table->gl, "NAME", .choices = gl_names,
                    .help = "How to reach OpenGL; by default OSMesa, or EGL where it is absent."}},
        {TAKES_ISA, {"isa", OPTION_CHOICE, &table->isa, "NAME", .choices = isa_names,
                     .help = "Instruction set; by default the widest. All give the same bits."}},
    };
    // clang-format on
    for (const Option *own = command->options; own && own->name; own++) table_add(table, own, true);
    for (int i = 0; i < COUNT_OF(shared); i++) {
        table->harmless[table->count] = shared[i].flag & HOW_TO_RUN;
        table_add(table, &shared[i].option, command->takes & shared[i].flag);
    }
}

static void words_add(Words *words, const char *word) {
    words->items = memory_resize(words->items, words->count + 2, sizeof *words->items);
    words->items[words->count++] = word;
    words->items[words->count] = NULL;
}

static bool store_number(const Option *option, const char *text, Error *error) {
    char *end;
    double number = strtod(text, &end);
    bool whole = option->kind == OPTION_INTEGER;
    if (*end || !(number >= option->min && number <= option->max) ||
        (whole && number != floor(number)))
        return error_set(error, "--%s needs a %snumber from %.15g to %.15g, not \"%s\"",
                         option->name, whole ? "whole " : "", option->min, option->max, text);
    if (whole)
        *(int *)option->value = (int)number;
    else
        *(double *)option->value = number;
    return true;
}

static bool store(const Option *option, const char *text, Error *error) {
    if (option->kind == OPTION_FLAG) {
        *(bool *)option->value = true;
        return !text || error_set(error, "--%s takes no value", option->name);
    }
    if (!text || !*text)
        return error_set(error, "--%s needs a value: --%s %s", option->name, option->name,
                         option->placeholder);
    if (option->kind == OPTION_TEXT) {
        *(const char **)option->value = text;
    } else if (option->kind == OPTION_TEXTS) {
        words_add(option->value, text);
    } else if (option->kind == OPTION_CHOICE) {
        int choice = spelling_find(text, option->choices);
        if (choice < 0)
            return error_set(error, "unknown --%s \"%s\"; %s", option->name, text,
                             spelling_advice(text, option->choices).text);
        *(int *)option->value = choice;
    } else {
        return store_number(option, text, error);
    }
    return true;
}

// The option that "--name", "--name=value", "-n" or "-nvalue" names, or -1.
static int find_option(const Table *table, const char *word, const char **attached) {
    bool is_long = word[1] == '-';
    size_t length = strcspn(word + 2, "=");
    for (int i = 0; i < table->count; i++) {
        const Option *option = &table->options[i];
        if (is_long && strlen(option->name) == length && !strncmp(word + 2, option->name, length)) {
            *attached = word[2 + length] ? word + 3 + length : NULL;
            return i;
        }
        if (!is_long && word[1] == option->letter) {
            *attached = word[2] ? word + 2 + (word[2] == '=') : NULL;
            // "-out" is a mistyped "--out", not "-o ut".
            return strncmp(word + 1, option->name, strlen(option->name)) ? i : -1;
        }
    }
    return -1;
}

static bool refuse_option(const Command *command, const Table *table, const char *word,
                          Error *error) {
    const char *name = word + strspn(word, "-");
    char *typed = memory_printf("%.*s", (int)strcspn(name, "="), name);
    Suggestion suggestion = {.typed = typed};
    for (int i = 0; i < table->count; i++)
        if (table->taken[i]) suggestion_offer(&suggestion, table->options[i].name);
    free(typed);
    if (!*suggestion.nearest) return error_set(error, "%s takes no options", command->name);
    return error_set(error, "unknown option %s; the nearest is --%s. See `wavetank help %s`", word,
                     suggestion.nearest, command->name);
}

static bool is_option(const char *word) {
    return word[0] == '-' && word[1] && !isdigit((unsigned char)word[1]);
}

// Reads the option at **cursor, and moves past its value if that is the next word.
static bool read_option(const Command *command, Table *table, char ***cursor, Error *error) {
    const char *word = **cursor, *text = NULL, *next = (*cursor)[1];
    int index = find_option(table, word, &text);
    if (index < 0) return refuse_option(command, table, word, error);
    const Option *option = &table->options[index];
    if (!table->taken[index] && !table->harmless[index])
        return error_set(error, "--%s has no effect on %s; leave it out", option->name,
                         command->name);
    if (table->given[index] && option->kind != OPTION_TEXTS && option->kind != OPTION_FLAG)
        return error_set(error, "--%s is given twice", option->name);
    table->given[index] = true;
    if (!text && option->kind != OPTION_FLAG && next && strncmp(next, "--", 2) != 0)
        text = *++*cursor;
    return store(option, text, error);
}

static bool check_argument_count(const Command *command, const Words *arguments, Error *error) {
    if (arguments->count < command->min_arguments)
        return error_set(error, "an argument is missing; usage: wavetank %s %s", command->name,
                         command->arguments);
    if (arguments->count > command->max_arguments)
        return error_set(error, "unexpected argument \"%s\"; usage: wavetank %s %s",
                         arguments->items[command->max_arguments], command->name,
                         command->arguments);
    return true;
}

bool options_parse(const Command *command, char **words, Options *options, Error *error) {
    *options = (Options){0};
    Table table;
    table_fill(&table, command, options);
    for (; *words && strcmp(*words, "--") != 0; words++) {
        if (!is_option(*words))
            words_add(&options->arguments, *words);
        else if (!read_option(command, &table, &words, error))
            return false;
    }
    if (*words) {
        bool program = command->takes & TAKES_PROGRAM;
        if (program && !words[1]) return error_set(error, "a program must follow \"--\"");
        while (*++words) words_add(program ? &options->program : &options->arguments, *words);
    }
    if (table.gl != NOT_CHOSEN) options->gl = gl_backends[table.gl];
    options->chose_isa = table.isa != NOT_CHOSEN;
    if (options->chose_isa && !isa_select(table.isa, error)) return false;
    for (int i = 0; i < table.count && !options->quiet; i++)
        if (table.given[i] && !table.taken[i])
            fprintf(stderr, "--%s has no effect on %s\n", table.options[i].name, command->name);
    return check_argument_count(command, &options->arguments, error);
}

void options_release(const Command *command, Options *options) {
    Table table;
    table_fill(&table, command, options);
    for (int i = 0; i < table.count; i++)
        if (table.options[i].kind == OPTION_TEXTS) free(((Words *)table.options[i].value)->items);
    free(options->arguments.items);
    free(options->program.items);
}

void options_visit(const Command *command, OptionVisitor *visit) {
    Options options;
    Table table;
    table_fill(&table, command, &options);
    for (int i = 0, place = 0; i < table.count; i++)
        if (table.taken[i]) visit(&table.options[i], place++);
}
