// What every shader may read; mirrored in uniforms.h. Lengths are metres and light is linear, with 1
// as the display's white. The program's defines say what the scene has: LAMP_COUNT, SPOT_LAMPS and
// AREA_LAMPS (a bit for each), SKY, ENVIRONMENT, WET, BODIES (how many spheres), SOLIDS (how many boxes and meshes), BRICK and BRICK_IS_TALL. TRUTH asks
// for ground truth in place of colour. Any pool but a plain rectangle is SHAPED; such a one may have
// GROUND, or be OPEN water. If the pool MOVES, places are still given in its own frame. FREE liquid is
// no height field.

#ifndef MOVES
#define MOVES 0
#endif

layout(std140, binding = 0) uniform ViewBlock {
    mat4 to_clip;
    vec3 eye;
    float pixel_angle;
    vec3 ray_corner; // rays reach a depth of 1
    float near_plane;
    vec3 ray_right; // for each pixel
    float view_width;
    vec3 ray_down;
    float view_height;
};

layout(std140, binding = 1) uniform LayoutBlock {
    vec2 pool_half; // half sizes in x and z
    float floor_y, rim_top;
    vec2 outer_half, sheet_half;
    vec2 brick_center, brick_half;
    vec2 brick_axis;
    float brick_top, ground_top;
    vec3 ground_tint;
    float ground_steepest;
    mat4x3 room_to_pool;
};

#ifdef LAMP_COUNT
struct Lamp {
    vec3 position;
    float radius;
    vec3 intensity;  // luminance of a white card facing it, times distance squared
    float cone_edge; // the cosine at which a spot's beam ends
    vec3 facing;
    float cone_sharpness;
    vec3 across; // a panel's axes
    float half_width;
    vec3 upward;
    float half_height;
};

const int LAMP_SLOTS = LAMP_COUNT > 0 ? LAMP_COUNT : 1;

layout(std140, binding = 2) uniform LightsBlock {
    float ambient;
    vec3 irradiance[6]; // of the environment map, on cards that face +x, -x, +y, -y, +z and -z
    Lamp lamps[LAMP_SLOTS];
};

layout(std140, binding = 3) uniform LiquidBlock {
    vec3 liquid_color;
    float roughness;
    vec2 surface_scale, pattern_scale; // texture widths a metre
    float lowest, highest, steepest;   // of the surface
    float tolerance;                   // of the search for it
    float pattern_sway;                // how far a unit of slope shifts the pattern
    int pattern_side;                  // in texels
    float refractive_index, turbidity;
    vec3 absorption;
    float tile_variation;
    vec3 tile_color;
    float tiles_a_metre;
    vec3 grout_color;
    float tone_gain;
    vec3 emerging; // radiance that leaves the liquid, for each unit within it
    float tone_offset;
    vec3 glow_color; // of the brightest lines of the net of fake caustics
    float mean_glow;
    vec2 wake_center;
    float swell_steepest, texels_a_metre;
    vec2 surface_size, texel_size;
};

struct Sphere {
    vec3 center;
    float radius;
    vec3 color;
};

layout(std140, binding = 4) uniform BodiesBlock {
    int sphere_count;
    uvec2 bound_solids;         // a bit for each that counts
    Sphere spheres[MAX_BODIES]; // past the count, specks far away
};

// A loop of fixed length is unrolled, and reads its uniforms several times faster.
#define SPHERES (BODIES <= 4 ? BODIES : sphere_count)
#define FEW_SOLIDS (SOLIDS <= 3)
#endif

#ifdef RELAYED
#include "relayed"
// The arrays are made anew, as Mesa 22 misreads an input array of structs at a varying index.
#if LAMP_COUNT == 1
Lamp relayed_lamps[1] = Lamp[](only_lamp);
#define lamps relayed_lamps
#endif
#if BODIES == 1
Sphere relayed_spheres[1] = Sphere[](only_sphere);
#define spheres relayed_spheres
#endif
#endif

// A point or a direction of the room, which the sheet and the brick stand in.
vec3 from_room(vec4 place) {
    return MOVES != 0 ? room_to_pool * place : place.xyz;
}

vec3 room_direction(vec3 direction) {
    return MOVES != 0 ? direction * mat3(room_to_pool) : direction;
}

vec3 room_point(vec3 point) {
    return MOVES != 0 ? room_direction(point - room_to_pool[3]) : point;
}

vec3 ray_through(vec2 pixel) {
    return ray_corner + pixel.x * ray_right + pixel.y * ray_down;
}

layout(binding = 0) uniform sampler2D frame; // sRGB codes
layout(binding = 1) uniform sampler2D frame_depth;
layout(binding = 2) uniform sampler2D sheet;   // sRGB codes
layout(binding = 3) uniform sampler2D surface; // slope x, slope z, height
layout(binding = 4) uniform sampler2D pattern;
layout(binding = 5) uniform sampler2D stage; // sRGB codes: the frame without liquid or bodies
layout(binding = 6) uniform sampler2D environment;
layout(binding = 7) uniform sampler2D caustics; // a map of the basin for each lamp, one below another
layout(binding = 8) uniform sampler2D ground;   // as `surface`
layout(binding = 9) uniform sampler2D ripples;  // as `surface`, for free liquid
layout(binding = 13) uniform sampler2D slopes;  // of `surface`, four texels in one, as bits
layout(binding = 14) uniform sampler2D planes;  // of `surface`, a texel in one word

// For `frame`, `frame_depth`, `stage`, `slopes`, `planes` and the net, which are not filtered. In llvmpipe
// texelFetch costs twice as much, as it works out a mipmap level for each pixel.
vec4 unfiltered(sampler2D picture, vec2 share) {
    return textureLod(picture, share, 0.);
}
