// Words that flash on objects. They become overlays, so they are drawn and logged as any text is.
#pragma once

#include "scene/presentation.h"

enum { MAX_LABEL_WORDS = 256 };

typedef struct {
    bool wanted, usual_words, any_object, bold;
    char words[MAX_LABEL_WORDS][SETTING_TEXT_SIZE], objects[MAX_LISTED_WORDS][SETTING_TEXT_SIZE];
    int word_count, object_count, count;
    double first, every, jitter, duration, font_size, color[3];
} WordLabels;

// Its offsets count from the start of a Scene.
extern const SettingPart labels_part;

// Adds them to the scene's overlays, or names the key at fault.
bool labels_place(Scene *scene, Error *error);

// Whether the last has ended within a stimulus of this length.
bool labels_check_end(const Scene *scene, int frames, Error *error);
