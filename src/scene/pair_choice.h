// Which conditions are compared with each other, in pair clips and in trial lists alike.
#pragma once

#include <stdbool.h>

typedef enum { PAIRS_ONE_FACTOR, PAIRS_ALL } PairsWanted;

// Zeroed, it chooses the pairs that differ in one factor.
typedef struct {
    PairsWanted which;
    const bool *fixed;     // by factor: the two share their level of it. NULL for none.
    const bool *standards; // by condition: every pair has one of these. NULL for any.
    bool identical;        // also each condition, or each standard, with itself
} PairChoice;

typedef struct {
    int first, second; // conditions; the first is never the later
} Pair;

// `levels` has a row of `factor_count` level numbers for each condition. The pairs are sorted by
// their first condition and then their second, or NULL if they are more than `limit`. Free the
// result.
Pair *pairs_choose(const PairChoice *choice, const int *levels, int condition_count,
                   int factor_count, int limit, int *count);
