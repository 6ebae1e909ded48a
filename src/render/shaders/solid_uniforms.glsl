// Where the boxes and meshes are; mirrored in solids.h. A program that draws them has one SIGHT.

#define DIRECT 0
#define MIRRORED 1
#define REFRACTED 2

// The box around one.
struct Solid {
    mat3x4 planes; // through its middle, across each axis
    vec3 half_size;
    float squash; // what refraction does to its heights, for this eye
    vec3 core;    // half of the box within which a ball slides to stand for it in the room's light
    float radius; // of that ball; 0 if it is absent
    vec3 color;
    float hollowness; // the share of a chord of the box that misses it
};

layout(std140, binding = 6) uniform SolidsBlock {
    Solid solids[SOLIDS];
};

#ifdef SIGHT
layout(location = 4) uniform int index; // of the one being drawn

float squash_of(Solid solid) {
    return SIGHT == DIRECT ? 1. : SIGHT == MIRRORED ? -1. : solid.squash;
}
#endif
