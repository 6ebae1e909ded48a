// Random streams that can be read at any place, so that one draw never shifts another.
#pragma once

#include <stdint.h>

uint64_t random_stream(int seed, const char *name);

// In [0, 1).
double random_uniform(uint64_t stream, uint64_t index);

// Where one of `count` things comes in a random order, from 0.
int random_rank(uint64_t stream, int index, int count);
