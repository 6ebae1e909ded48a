// Random streams that can be read at any place, so that one draw never shifts another.
#pragma once

#include <stdint.h>

uint64_t random_stream(int seed, const char *name);

// In [0, 1).
double random_uniform(uint64_t stream, uint64_t index);

// Where one of `count` things comes in a random order, from 0.
int random_rank(uint64_t stream, int index, int count);

// From -1 to 1, and smooth in `place`, which is not negative. It takes a new value at each whole
// one.
double random_wander(uint64_t stream, double place);

// The fractions of these two numbers' multiples cover the unit square evenly, however few are
// taken.
static const double EVEN_STEPS[2] = {0.7548776662466927, 0.5698402909980532};
