// Ctrl-C, for commands that write files.
#pragma once

#include <stdatomic.h>

// The first signal sets the flag, so that the workers can tidy up; a second ends the program.
const atomic_bool *interrupt_catch(void);

// Dying of the signal tells a shell's loop to stop too.
void interrupt_end_if_caught(void);
