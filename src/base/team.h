// Threads that share the short loops inside one simulation step, where starting or waking a thread
// for each loop would cost more than the loop. A team belongs to the thread that opened it, so
// nothing between that thread's caller and its loops needs to know of it.
#pragma once

#include <stdatomic.h>

typedef struct Team Team;

// Until team_close, this thread's calls of team_for may use `size` threads, its own among them.
// The others start at the first such call. NULL, which team_close accepts, for a size below 2.
// Unless `spare` is NULL, it says at any time how many of the others have a core to run on.
Team *team_open(int size, const atomic_int *spare);
void team_close(Team *team);

// Does tasks 0 to count - 1 in any order, and waits for them. A thread tends to get the same tasks
// each time, so their data stays in its cache.
void team_for(int count, void (*task)(const void *shared, int index), const void *shared);
