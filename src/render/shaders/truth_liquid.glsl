// The liquid's ground truth, where it is calm or ROUGH. It goes on to the surface past what a picture needs.
#define RELAYED
#include "uniforms"
#include "color"
#include "shadows"
#include "surface"
#include "truth"

const int NEWTON_STEPS = 5;

out vec4 result;

void main() {
    vec3 ray = ray_through(gl_FragCoord.xy), found;
#if ROUGH
    float along = search_surface(ray);
#else
    float along = step_to_surface(ray, 2, found.xy);
#endif
    // Newton's method gets lost where the ray grazes a ripple. The ray then starts again from the highest
    // crest, in steps too short to pass through one. Over open water it could have too far to go.
    float reach = 4. * tolerance * inversesqrt(dot(ray, ray));
    float fastest_closing = steepest * length(ray.xz) - ray.y, top = max((highest - eye.y) / ray.y, 0.);
    int steps = 0, most_steps = OPEN == 0 && ray.y < 0. ? 2048 : NEWTON_STEPS;
    bool is_near;
    do {
        if (steps == NEWTON_STEPS) along = top;
        bool creeps = steps >= NEWTON_STEPS;
        vec3 point = eye + ray * along;
        found = surface_at(point.xz);
        float gap = point.y - found.z, stride = gap / (creeps ? fastest_closing : closing_rate(ray, found.xy));
        along += creeps ? stride : clamp(stride, -reach, reach);
        is_near = creeps ? gap < tolerance / 128. : abs(stride) <= reach / 128.;
    } while (!is_near && ++steps < most_steps);
    vec3 point = eye + ray * along;
    if (along < near_plane || shore_distance(point.xz) < 0.) discard;
#if GROUND
    if (point.y < ground_at(point.xz).z) discard;
#endif
    if (OPEN != 0 && ray.y >= 0. && eye.y > highest) discard;
    result = truth_at(along, normalize(vec3(-found.x, 1, -found.y)), LABEL);
}
