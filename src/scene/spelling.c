#include "scene/spelling.h"

#include <stdio.h>
#include <string.h>
#include <sys/param.h>

enum { LONGEST_COMPARED = 80 };

static char fold(char letter) {
    if (letter == '-' || letter == ' ') return '_';
    if (letter >= 'A' && letter <= 'Z') return (char)(letter - 'A' + 'a');
    return letter;
}

bool spelling_matches(const char *a, const char *b) {
    while (*a && fold(*a) == fold(*b)) a++, b++;
    return !*a && !*b;
}

int spelling_find(const char *typed, const char *const *names) {
    for (int i = 0; names[i]; i++)
        if (spelling_matches(typed, names[i])) return i;
    return -1;
}

// Insertions, deletions, replacements and swaps of neighbours.
static int edit_distance(const char *a, const char *b) {
    int rows = (int)strnlen(a, LONGEST_COMPARED), columns = (int)strnlen(b, LONGEST_COMPARED);
    int cost[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1] = {0};
    for (int i = 0; i <= rows; i++) cost[i][0] = i;
    for (int j = 0; j <= columns; j++) cost[0][j] = j;
    for (int i = 1; i <= rows; i++)
        for (int j = 1; j <= columns; j++) {
            int best = cost[i - 1][j - 1] + (fold(a[i - 1]) != fold(b[j - 1]));
            best = MIN(best, cost[i - 1][j] + 1);
            best = MIN(best, cost[i][j - 1] + 1);
            if (i > 1 && j > 1 && fold(a[i - 1]) == fold(b[j - 2]) &&
                fold(a[i - 2]) == fold(b[j - 1]))
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    return cost[rows][columns];
}

void suggestion_offer(Suggestion *suggestion, const char *name) {
    int distance = edit_distance(suggestion->typed, name);
    // A part of a long name, such as "particles", is as good a hint as a near miss.
    if (strlen(suggestion->typed) >= 4 && strcasestr(name, suggestion->typed))
        distance = MIN(distance, 2);
    if (!*suggestion->nearest || distance < suggestion->distance) {
        snprintf(suggestion->nearest, sizeof suggestion->nearest, "%s", name);
        suggestion->distance = distance;
    }
    size_t used = strlen(suggestion->all), room = sizeof suggestion->all - used;
    if (strlen(name) + sizeof ", , ..." <= room)
        snprintf(suggestion->all + used, room, "%s%s", used ? ", " : "", name);
    else if (!strstr(suggestion->all, "..."))
        snprintf(suggestion->all + used, room, ", ...");
}

bool suggestion_is_close(const Suggestion *suggestion) {
    return *suggestion->nearest && suggestion->distance <= 1 + (int)strlen(suggestion->typed) / 4;
}

Advice suggestion_advice(const Suggestion *suggestion) {
    Advice advice = {"there are none"};
    if (suggestion_is_close(suggestion))
        snprintf(advice.text, sizeof advice.text, "did you mean \"%.100s\"? Choose from %s",
                 suggestion->nearest, suggestion->all);
    else if (*suggestion->nearest)
        snprintf(advice.text, sizeof advice.text, "the nearest is \"%.100s\". Choose from %s",
                 suggestion->nearest, suggestion->all);
    return advice;
}

Advice spelling_advice(const char *typed, const char *const *names) {
    Suggestion suggestion = {.typed = typed};
    for (; *names; names++) suggestion_offer(&suggestion, *names);
    return suggestion_advice(&suggestion);
}
