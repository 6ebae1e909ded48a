// A height field as the shaders sample it: a texture of slopes and heights, and the bounds that
// tell the liquid's passes where it is calm.
#pragma once

#include "render/gl.h"
#include "render/projection.h"

typedef struct Surface Surface;

typedef struct {
    float lowest, highest;
} Span;

// Interpolates the field to `refinement` texels a cell along each side, a power of two, and adds
// the detail unless that is NULL.
Surface *surface_create(const HeightField *field, int refinement, const Detail *detail);

// The same for a field that repeats. It has no textures, but fills a layer of an array.
Surface *surface_create_endless(const HeightField *field, int refinement, const Detail *detail,
                                GLuint layers, int layer);
void surface_destroy(Surface *surface);

void surface_update(Surface *surface, const float *heights, double time);

GLuint surface_texture(const Surface *surface);

// Unless it is endless. A texel has its own packed slopes and those before it in x and z.
GLuint surface_slopes(const Surface *surface);

// Likewise. A texel is one word; see surface_rows.h.
GLuint surface_planes(const Surface *surface);

// All of the surface, and its steepest slope.
Box surface_bounds(const Surface *surface);
float surface_steepest(const Surface *surface);

typedef struct {
    float lowest, highest, slope_squared;
} Extremes;

// Of the squares that the box touches, seen from above.
Extremes surface_extremes(const Surface *surface, Box box);

// The one word that its planes have within the box, seen from above, if its slopes there are all 0.
enum { SURFACE_UNEVEN = -1 };
int32_t surface_level(const Surface *surface, Box box);

// Whether a ray is too flat to find the surface in a step or two, among waves this steep.
bool surface_is_rough_for(vec3s ray, float slope_squared);

// The next square of it, from `*tile` on, with a wave taller than `least_height` that is nearly as
// steep as the rays from `eye`, which is above them all. False if none is left. Of a square that
// repeats, it is the copy nearest to `center`.
bool surface_next_rough(const Surface *surface, vec3s eye, vec2s center, float least_height,
                        int *tile, Box *box);

// The heights within `distance` of the walls, and 0.
Span surface_near_walls(const Surface *surface, float distance);
