// Darkens the floor by the coarse picture of the wares' shade, which pass 0 of ware.glsl has drawn.
#define RELAYED
#include "uniforms"
#include "color"
#include "shadows"

layout(binding = 24) uniform sampler2D shade;
out vec4 result;

void main() {
    compile_once();
    vec3 ray = ray_through(gl_FragCoord.xy);
    float depth = (SHADE_Y - eye.y) / min(ray.y, -1e-4), pixel = depth * pixel_angle;
    vec3 point = eye + ray * depth;
    float seen = OPEN != 0 ? 1. : saturate(shore_distance(point.xz) / pixel + .5) * in_view(point, pixel);
    vec3 factor = textureLod(shade, gl_FragCoord.xy / (SHADE_PIXELS * vec2(textureSize(shade, 0))), 0.).rgb * (1. / UNSHADED);
    result = unfiltered(frame, gl_FragCoord.xy / vec2(view_width, view_height));
    result.rgb *= mix(vec3(1), factor, WET != 0 ? .7 * seen : seen);
}
