// A camera's input files, decoded: the head's recording, the gamma table and the backdrop.
#pragma once

#include "media/footage.h"
#include "render/mapping.h"
#include "scene/design.h"
#include "scene/viewport.h"

// It points into itself, so it stays where it is made. One thread uses it at a time.
typedef struct {
    Camera camera;
    HeadPath path;
    GammaTable *gamma; // NULL for sRGB
    Footage *footage;  // NULL without a backdrop
    BackdropFit fit;
    Picture backdrop;
} Viewing;

// With the camera narrowed to a cell of the grid. Errors name the key at fault.
Viewing *viewing_open_cell(const Scene *scene, const Grid *grid, Error *error);
void viewing_close(Viewing *viewing);

// The path of a camera with the scene's length. Free path->recording, even after a failure.
bool viewing_read_path(const Scene *scene, const Camera *camera, HeadPath *path, Error *error);

// The liquid is drawn only from the air, and the stage only from above its floor.
bool viewing_check_path(const Scene *scene, const HeadPath *path, Error *error);

// Brings the backdrop to this time, and says whether it changed.
bool viewing_seek(Viewing *viewing, double time, bool *changed, Error *error);

// Decodes all that the clip needs, and follows the head along its path.
bool viewing_check(const Scene *scene, Error *error);

// An upper estimate, in bytes.
size_t viewing_memory(const Camera *camera);

bool gamma_table_read(const char *path, GammaTable *gamma, Error *error);
