// Parses a command's arguments from its tables.
#pragma once

#include "cli/command.h"

// Fills `options` and the command's own variables, and selects the instruction set. `words` ends
// with NULL and is borrowed. Call options_release whatever the result.
bool options_parse(const Command *command, char **words, Options *options, Error *error);
void options_release(const Command *command, Options *options);

// Visits the options that a command takes. `place` counts them from 0.
typedef void OptionVisitor(const Option *option, int place);
void options_visit(const Command *command, OptionVisitor *visit);
