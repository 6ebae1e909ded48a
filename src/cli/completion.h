// Completion for bash: completion.bash, and the functions that tell it what the tables hold.
#pragma once

// On stdout.
void completion_print(void);
