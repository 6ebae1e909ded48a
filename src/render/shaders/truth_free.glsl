// The ground truth of FREE liquid.
#include "uniforms"
#include "color"
#include "shadows"
#include "free_faces"
#include "truth"

out vec4 result;

void main() {
    float nearness = at_pixel(entry_nearness);
    if (nearness == 0.) discard;
    vec3 point = eye + ray_through(gl_FragCoord.xy) / nearness;
    if (point.y < rim_top && shore_distance(point.xz) < 0.) discard;
    result = truth_of(point, peeled_normal(at_pixel(entry_normals)), LABEL);
}
