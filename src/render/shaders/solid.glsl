// Shades one box or mesh in one SIGHT, from the normals and depths that its triangles left.
// One alone has no other to shade it, and in a mirror image the shade would not show.
#if SOLIDS == 1 || SIGHT == 1
#define TOO_FAINT_FOR_SOLIDS
#endif
#define RELAYED
#include "uniforms"
#include "color"
#include "shadows"
#include "lighting"
#include "surface"
#include "emerged"
#include "underwater"

layout(early_fragment_tests) in;
flat in Solid own;
out vec4 result;

#if CHECKERED
layout(location = 5) uniform vec4 checker; // a colour, and squares in a metre; 0 for none

// The squares are averaged over the pixel, within which the point moves by `across` and `down`.
vec3 color_at(vec3 point, vec3 normal, vec3 across, vec3 down) {
    mat3 axes = mat3(own.planes);
    vec3 place = (vec4(point, 1) * own.planes) * checker.w;
    vec3 blur = (abs(across * axes) + abs(down * axes)) * checker.w + 1e-3;
    vec3 waves = 2. * (abs(fract((place - .5 * blur) / 2.) - .5) - abs(fract((place + .5 * blur) / 2.) - .5)) / blur;
    // A flat side may lie just where two layers of squares meet.
    waves = mix(waves, vec3(1), step(.999, abs(normal * axes)));
    return mix(own.color, checker.rgb, checker.w > 0. ? .5 - .5 * waves.x * waves.y * waves.z : 0.);
}
#else
vec3 color_at(vec3 point, vec3 normal, vec3 across, vec3 down) {
    return own.color;
}
#endif

// As it arrives above the surface, with the haze that a still surface would add.
vec3 sunken_light(vec3 color, vec3 point, vec3 normal, vec3 ray) {
    float depth = max(surface_at(point.xz).z - point.y, 0.);
    float path = depth * length(vec3(ray.xz * squash_of(own), ray.y)) / max(-ray.y, 1e-3);
    vec3 light = vec3(0), lamplight = vec3(0);
    for (int i = 0; i < LAMP_COUNT; i++) {
        Incoming lamp = lamp_at(i, point);
        vec3 entering = lamps[i].intensity * lamp.share * saturate(lamp.toward.y);
        light += entering * max(dot(normal, toward_lamp_within(lamp.toward)), 0.);
        lamplight += entering;
    }
    vec3 room = room_irradiance(vec3(0, 1, 0));
    light += mix(glow_from_tiles(lamplight), room, .5 + .5 * normal.y);
    light *= color * emerging * light_left(depth, ROOM_COSINE) * transmittance(path);
    return light + still_haze(point) * (1. - exp(-path * turbidity));
}

void main() {
    compile_once();
    vec2 pixel = gl_FragCoord.xy / vec2(view_width, view_height);
    vec3 ray = ray_through(gl_FragCoord.xy), normal = normalize(unfiltered(frame, pixel).xyz + 1e-9);
    float depth = near_plane / (1. - unfiltered(frame_depth, pixel).x), size = depth * pixel_angle;
    vec3 point = (eye + ray * depth) * vec3(1, 1. / squash_of(own), 1);
    // How the point moves on its face from pixel to pixel.
    vec3 seen_normal = normal * vec3(1, sign(squash_of(own)), 1);
    float closing = min(dot(seen_normal, ray), -.05);
    vec3 across = depth * (ray_right - ray * (dot(seen_normal, ray_right) / closing));
    vec3 down = depth * (ray_down - ray * (dot(seen_normal, ray_down) / closing));
    vec3 color = color_at(point, normal, across, down);
#if SIGHT == REFRACTED
    result = layer_code(sunken_light(color, point, normal, ray) / IMAGE_RANGE, 1.);
#else
    Illumination lit = illumination_at(point, normal, BODIES + index);
    if (point.y < rim_top) shade_by_rim(lit, point);
#if SIGHT == MIRRORED
    // A mirror image is too faint for its own mirror images to show.
    result = layer_code(color * diffuse_light(lit, normal) / IMAGE_RANGE, 1.);
#else
    // A flat face takes a highlight all over, which at full gloss would wash its colour out.
    float curved = saturate(8. * own.hollowness);
    // On an outline a blended normal may graze the ray or face away, and would sparkle.
    vec3 sight = normalize(ray);
    normal = normalize(normal - sight * max(.3 * curved + dot(normal, sight), 0.));
    vec3 light = plastic(color, .3 + .7 * curved, lit, normal, sight, curved * size / own.radius);
    result = layer_code(light, above_liquid(point, across, down, size) * in_view(point, size));
#endif
#endif
}
