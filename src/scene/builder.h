// Fills a Scene with any condition of a design, and knows where each of its settings was written.
// One thread uses a builder at a time. A source is a condition's viewport, as in Design.
#pragma once

#include "scene/merge.h"
#include "scene/sources.h"

typedef struct {
    const Design *design;
    Scene *scene;
    bool owns_scene;
    Merge *merge;
    int source;            // the one that builder_rebuild has left in `scene`, or -1
    bool ignores_own_seed; // tiling.own_seeds is true, and nothing in this source is random
} Builder;

// It borrows `scene`, which must be zeroed, or given NULL has one of its own.
Builder builder_start(const Design *design, Scene *scene);
void builder_release(Builder *builder);

// The settings as they were written.
bool builder_build(Builder *builder, int source, Error *error);

// Puts in what planning has found for the source: its timestep and its fit.
void builder_settle(Builder *builder, int source);

// A planned source, settled and cut at its ending.
void builder_rebuild(Builder *builder, int source);

// Adds a planned condition's keys that have no effect, as merge_list_unused does.
void builder_list_unused(Builder *builder, int condition, cJSON *reasons);

// Adds the viewport's and the condition's names to the message. Returns false.
bool builder_blame(const Builder *builder, int source, Error *error);

const LevelSource *design_level_source(const Design *design, int condition, int factor);
