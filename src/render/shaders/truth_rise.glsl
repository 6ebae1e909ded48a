// How far the surface has risen under each pixel of an earlier frame's ground truth.
#define RELAYED
#include "uniforms"
#include "color"
#include "shadows"
#include "surface"

out vec4 result;

void main() {
    compile_once();
    vec3 ray = ray_through(gl_FragCoord.xy);
    filter_surface_for(ray);
    vec3 point = eye + ray * unfiltered(frame, gl_FragCoord.xy / vec2(view_width, view_height)).w;
    result = vec4(surface_at(point.xz).z - point.y);
}
