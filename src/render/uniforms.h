// What the shaders read. Each struct mirrors the block of the same name in shaders/uniforms.glsl,
// which says what the members mean; std140 packs a vec3 and a float as C does.
#pragma once

#include "render/look.h"

#include <cglm/struct.h>

enum {
    BLOCK_VIEW,
    BLOCK_LAYOUT,
    BLOCK_LIGHTS,
    BLOCK_LIQUID,
    BLOCK_BODIES,
    BLOCK_WALLS,
    BLOCK_SOLIDS,
    BLOCK_SILHOUETTES
};
enum {
    UNIT_FRAME,
    UNIT_DEPTH,
    UNIT_SHEET,
    UNIT_SURFACE,
    UNIT_PATTERN,
    UNIT_STAGE,
    UNIT_ENVIRONMENT,
    UNIT_CAUSTICS,
    UNIT_GROUND,
    UNIT_RIPPLES,
    UNIT_SILHOUETTES,
    UNIT_MIRRORED,
    UNIT_REFRACTED,
    UNIT_SLOPES,
    UNIT_PLANES,
    UNIT_DEEP_NEARNESS,
    UNIT_NEARNESS,
    UNIT_SQUARES,
    UNIT_BEHIND,
    UNIT_SEA,
    UNIT_COVER,
    UNIT_UNCOVERED
};

typedef struct {
    mat4s to_clip;
    vec3s eye;
    float pixel_angle;
    vec3s ray_corner;
    float near_plane;
    vec3s ray_right;
    float width;
    vec3s ray_down;
    float height;
} ViewBlock;

typedef struct {
    vec2s pool_half;
    float floor_y, rim_top;
    vec2s outer_half, sheet_half;
    vec2s brick_center, brick_half;
    vec2s brick_axis;
    float brick_top, ground_top;
    vec3s ground_tint;
    float ground_steepest;
    mat4s room_to_pool;
} LayoutBlock;

typedef struct {
    vec2s center;
    float radius, unused;
} CircleBlock;

typedef struct {
    vec2s start, tangent;
    float length, ends_outline, unused[2];
} SegmentBlock;

enum { MAX_CIRCLES = MAX_OBSTACLES + 1 };

typedef struct {
    CircleBlock circles[MAX_CIRCLES];
    SegmentBlock segments[MAX_CIRCLES * MAX_CORNERS + 1];
} WallsBlock;

typedef struct {
    vec3s position;
    float radius;
    vec3s intensity;
    float cone_edge;
    vec3s facing;
    float cone_sharpness;
    vec3s across;
    float half_width;
    vec3s upward;
    float half_height;
} LampBlock;

typedef struct {
    float ambient, unused[3];
    vec4s irradiance[6];
    LampBlock lamps[MAX_LAMPS];
} LightsBlock;

typedef struct {
    vec3s color;
    float roughness;
    vec2s surface_scale, pattern_scale;
    float lowest, highest, steepest, tolerance;
    float pattern_sway;
    int pattern_side;
    float index, turbidity;
    vec3s absorption;
    float tile_variation;
    vec3s tile_color;
    float tiles_a_metre;
    vec3s grout_color;
    float tone_gain;
    vec3s emerging;
    float tone_offset;
    vec3s glow_color;
    float mean_glow;
    vec2s wake_center;
    float swell_steepest, texels_a_metre;
    vec2s surface_size, texel_size;
} LiquidBlock;

typedef struct {
    vec3s center;
    float radius;
    vec3s color;
    float unused;
} SphereBlock;

typedef struct {
    int count, unused;
    uint64_t solids;
    SphereBlock spheres[MAX_BODIES];
} BodiesBlock;

static inline vec3s vec3_from(const double *values) {
    return (vec3s){{(float)values[0], (float)values[1], (float)values[2]}};
}

static inline vec3s vec3_of(const float *values) {
    return (vec3s){{values[0], values[1], values[2]}};
}

// The level unit vector to the right of a direction; +x for one that is straight up or down.
static inline vec3s level_right_of(vec3s forward) {
    vec3s right = glms_vec3_cross(forward, (vec3s){{0, 1, 0}});
    return glms_vec3_norm(right) > 1e-6f ? glms_vec3_normalize(right) : (vec3s){{1, 0, 0}};
}
