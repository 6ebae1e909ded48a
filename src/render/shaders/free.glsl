// One layer of FREE liquid. Deep liquid is shaded as a height field is. LOOSE liquid is a lens before the
// picture so far; if it is OVER_DEEP, it turns into deep liquid where the gap behind it closes.
#include "liquid"
#include "free_faces"

layout(early_fragment_tests) in;
out vec4 result;

// The share of a pixel that walls, the floor and a height field leave in view.
float share_in_view(vec3 point, vec3 normal, vec3 ray, float depth) {
    float closing = min(dot(normal, ray), -.05), pixel = depth * pixel_angle;
    vec3 across = depth * (ray_right - ray * (dot(normal, ray_right) / closing));
    vec3 down = depth * (ray_down - ray * (dot(normal, ray_down) / closing));
#if WET
    float bottom = surface_at(point.xz).z;
#else
    float bottom = floor_y;
#endif
    float share = saturate((point.y - bottom) * inversesqrt(across.y * across.y + down.y * down.y + 1e-20) + .5);
#if !OPEN
    share *= (point.y < rim_top ? share_within(point.xz, across.xz, down.xz) : 1.) * in_view(point, pixel);
#endif
    return share;
}

#ifdef LOOSE
const float LENS_REACH = 3.; // in thicknesses; a ray is not followed farther, so that the image stays near
const float CLOSED_GAP = .04; // as a share of the depth

float past_bodies(vec3 point, vec3 ray, float depth) {
    float share = 1., pixel = depth * pixel_angle;
    for (int i = 0; i < SPHERES; i++) {
        vec3 offset = spheres[i].center - point;
        float miss = length(offset + ray * max(-dot(offset, ray), 0.));
        share *= saturate((miss - spheres[i].radius) / pixel + .5);
    }
#if SOLIDS
    ivec2 at = ivec2(gl_FragCoord.xy);
    share *= 1. - texelFetch(mirrored_layer, at, 0).a * step(texelFetch(frame_depth, at, 0).x, 1. - near_plane / depth);
#endif
    return share;
}

// `inward` is the normal where the ray leaves, and `gap` how far it goes on from there.
vec3 lens_light(Facet facet, Patch around, vec3 ray, vec3 inward, float thickness, float gap) {
    float cosine = saturate(-dot(ray, inward));
    // Each face turns the ray as a thin prism would, so parallel ones leave it straight.
    vec3 turn = REFRACTION * (refractive_index - 1.) * (inward - facet.normal);
    turn -= ray * dot(ray, turn);
    vec3 way = facet.point + facet.through * thickness + (ray + turn) * min(gap, LENS_REACH * thickness) - eye;
    vec3 aside = way / dot(way, view_forward()) - ray_corner;
    vec2 pixel = vec2(dot(aside, ray_right), dot(aside, ray_down)) / (pixel_angle * pixel_angle);
    vec3 light = from_srgb(textureLod(behind, pixel / vec2(view_width, view_height), 0.).rgb);
#if REFLECTION
    // What the far face mirrors comes in again by the near one. Towards the rim that is nearly all.
    float mirrored = fresnel(refractive_index, cosine) + .75 * smoothstep(.25, 1.3, dot(turn, turn) / (refractive_index - 1.));
    vec3 back = reflect(facet.through, inward);
    light = mix(light, .25 * around.lit.mirrored_solid + .25 * room_radiance(back, around.blur + .1), min(mirrored, 1.));
#endif
    return mix(light * exp(-thickness * absorption), liquid_color * facet.diffuse, haze_along(thickness));
}
#endif

void main() {
    compile_once();
    float nearness = at_pixel(entry_nearness), normal_bits = at_pixel(entry_normals);
#ifdef LOOSE
    float exit_depth = 1. / max(at_pixel(exit_nearness), 1e-9), exit_bits = at_pixel(exit_normals);
    float beyond = 1. / max(at_pixel(deep_entries), 1e-9);
#endif
    vec3 ray = ray_through(gl_FragCoord.xy), unit = normalize(ray), normal = peeled_normal(normal_bits);
    // A pixel beside the liquid takes part in the differences, so it needs a place.
    float depth = nearness > 0. ? 1. / nearness : length(eye);
    vec3 point = eye + ray * depth;
#if RIPPLES
    normal.xz -= textureLod(wake, point.xz * surface_scale + .5, 0.).xy * saturate(normal.y);
    normal = normalize(normal);
#endif
#if CLEAR
    liquid_level = point.y;
#endif
    Facet facet = facet_facing(point.xz, vec3(-normal.xz, point.y), normal, unit);
#if !CLEAR
    facet.place += .4 * point.y; // or upright faces would be striped
#endif
    Change across = Change(dFdxFine(facet.mirrored), dFdxFine(facet.clearance), dFdxFine(facet.place));
    Change down = Change(dFdyFine(facet.mirrored), dFdyFine(facet.clearance), dFdyFine(facet.place));
    Patch around = patch_at(point, facet.mirrored, facet.through, across, down);
    facet = lit_facet(facet, around);
    float coverage = share_in_view(point, normal, ray, depth);
#ifdef LOOSE
    float stretch = length(ray), thickness = max(exit_depth - depth, 0.) * stretch;
    float gap = min((beyond - exit_depth) * stretch, basin_distance(point, unit) - thickness);
    gap = eye.y + ray.y * exit_depth > rim_top ? max(gap, eye.y + ray.y * exit_depth - rim_top) : max(gap, 0.);
    vec3 inner = lens_light(facet, around, unit, peeled_normal(exit_bits), thickness, gap);
#if OVER_DEEP
    inner = mix(inner_light(facet, around), inner, smoothstep(0., min(CLOSED_GAP * depth, thickness + 4. * depth * pixel_angle), gap));
#endif
    coverage *= past_bodies(point, unit, depth);
#else
    vec3 inner = inner_light(facet, around);
#endif
    vec3 light = under_surface(inner, facet, around);
#if defined(LOOSE) || WET
    vec4 beneath = unfiltered(frame, gl_FragCoord.xy / vec2(view_width, view_height));
    result = vec4(over(beneath, light, coverage).rgb, mix(beneath.a, LIQUID_ALPHA, coverage));
#else
    result = over_stage(light, vec2(coverage, 0));
#endif
}
