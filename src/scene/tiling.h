// How a scene's viewports share the picture.
#pragma once

#include "scene/presentation.h"

enum { MAX_VIEWPORTS = 16 };

typedef struct {
    int columns;
    double spacing, background[3];
    bool auto_columns, shuffled, own_seeds;
} Tiling;

// Which viewport a scene is of. Zeroed, there are none.
typedef struct {
    int index, count;
} ViewportSeat;

// Its offsets count from the start of a Scene.
extern const SettingPart tiling_part;

// Refuses what needs the whole picture to show one scene, naming the key at fault.
bool tiling_check(const Scene *scene, Error *error);

Grid tiling_grid(const Scene *scene);

// Where a viewport shows, in reading order.
int tiling_cell(const Scene *scene, int viewport);
