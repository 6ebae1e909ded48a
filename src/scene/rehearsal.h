// Runs worlds ahead of any command, to learn when their events come. Conditions that share a world
// share its run.
#pragma once

#include "scene/scene.h"

typedef struct Rehearsals Rehearsals;

Rehearsals *rehearsals_create(void);
void rehearsals_destroy(Rehearsals *rehearsals);

typedef struct {
    const char *kind;
    int body; // -1 for any
    int count;
    int frames[2]; // from the first up to but not the second
} EventQuery;

// Counts such events up to the one asked for, which `found` then holds. -1 if the world fails.
int rehearsals_seek(Rehearsals *rehearsals, const Scene *scene, EventQuery query, Event *found,
                    Error *error);
