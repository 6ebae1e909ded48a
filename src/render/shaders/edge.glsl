// A pixel that an edge crosses takes the share beyond the edge from its neighbour on that side.
#include "uniforms"
#include "color"

flat in vec3 start, pace;
flat in vec2 across, last_pixel, pixel_share;
out vec4 result;

void main() {
    vec3 crossing = start + pace * dot(gl_FragCoord.xy - start.xy, across.yx);
    float offset = dot(crossing.xy - gl_FragCoord.xy, across);
    vec2 own = gl_FragCoord.xy * pixel_share;
    vec2 other = min(gl_FragCoord.xy + (offset < 0. ? -across : across), last_pixel) * pixel_share;
    bool hidden = 1. - max(unfiltered(frame_depth, own).x, unfiltered(frame_depth, other).x) > crossing.z;
    // The area beyond the edge is a trapezoid or, near a corner of the pixel, a triangle.
    float slope = abs(dot(pace.xy, across)), corner = .5 + .5 * slope - abs(offset);
    if (hidden || corner <= 0.) discard;
    float beyond = corner < slope ? corner * corner / (2. * slope) : .5 - abs(offset);
#ifdef LAYER
    vec4 light = mix(layer_light(unfiltered(frame, own)), layer_light(unfiltered(frame, other)), beyond);
    result = layer_code(light.rgb / max(light.a, 1e-6), light.a);
#else
    result = over(unfiltered(frame, own), from_srgb(unfiltered(frame, other).rgb), beyond);
#endif
}
