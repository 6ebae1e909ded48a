// The liquid's ground truth, where it is calm or ROUGH. It goes on to the surface past what a picture needs.
#define RELAYED
#include "uniforms"
#include "color"
#include "shadows"
#include "surface"
#include "truth"

out vec4 result;

void main() {
    vec3 ray = ray_through(gl_FragCoord.xy), found;
#if ROUGH
    float along = search_surface(ray);
#else
    float along = step_to_surface(ray, 2, found.xy);
#endif
    float reach = 4. * tolerance * inversesqrt(dot(ray, ray)), stride;
    int steps = 0;
    do {
        vec3 point = eye + ray * along;
        found = surface_at(point.xz);
        stride = clamp((point.y - found.z) / closing_rate(ray, found.xy), -reach, reach);
        along += stride;
    } while (abs(stride) > reach / 128. && ++steps < 5);
    vec3 point = eye + ray * along;
    if (along < near_plane || shore_distance(point.xz) < 0.) discard;
#if GROUND
    if (point.y < ground_at(point.xz).z) discard;
#endif
    if (OPEN != 0 && ray.y >= 0. && eye.y > highest) discard;
    result = truth_at(along, normalize(vec3(-found.x, 1, -found.y)), LABEL);
}
