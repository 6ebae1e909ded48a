// The faces of the layer of FREE liquid that is being drawn.
#include "free_depth"

layout(binding = 18) uniform sampler2D entry_nearness;
layout(binding = 19) uniform sampler2D entry_normals;
layout(binding = 20) uniform sampler2D exit_nearness;
layout(binding = 21) uniform sampler2D exit_normals;
layout(binding = 22) uniform sampler2D behind; // sRGB codes: the frame before this layer

const float NORMAL_UNITS = 8000.; // as in peel.h

// The one that faces the eye.
vec3 peeled_normal(float bits) {
    int both = floatBitsToInt(bits);
    vec2 flat_place = vec2(both << 16 >> 16, both >> 16) * (1. / NORMAL_UNITS);
    float scale = 2. / (1. + dot(flat_place, flat_place));
    flat_place *= scale / pixel_angle;
    return ray_right * flat_place.x + ray_down * flat_place.y + view_forward() * (1. - scale);
}
