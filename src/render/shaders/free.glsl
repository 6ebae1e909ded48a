// One layer of FREE liquid, a square of peel.h at a time. Its four pixels share the light that arrives.
// Deep liquid is shaded as a height field is. LOOSE liquid is a lens before the picture so far; if it is
// OVER_DEEP, it turns into deep liquid where the gap behind it closes.
#include "liquid"
#include "free_depth"

layout(binding = 17) uniform sampler2D squares;
layout(binding = 18) uniform sampler2D behind; // sRGB codes
layout(binding = 21) uniform sampler2D uncovered; // the same without opaque containers, where they are
out uvec4 codes;                               // alpha is the share of a pixel that the liquid leaves

const float NORMAL_UNITS = 8000.; // as in peel.h
const float STEP_PIXELS = 16.;    // a greater step in depth parts two surfaces
#ifdef LOOSE
const float SQUARE_TEXELS = 5.;
#else
const float SQUARE_TEXELS = 3.;
#endif

vec4 square_texel(float index) {
    const vec2 SIZE = vec2(128 * 5, 64); // as in squares.c
    return unfiltered(squares, (gl_FragCoord.xy * vec2(SQUARE_TEXELS, 1) + vec2(index + .5 - .5 * SQUARE_TEXELS, 0)) * (1. / SIZE));
}

// The one that faces the eye.
vec3 peeled_normal(float bits) {
    int both = floatBitsToInt(bits);
    vec2 place = vec2(both << 16 >> 16, both >> 16) * (1. / NORMAL_UNITS);
    float scale = 2. / (1. + dot(place, place));
    place *= scale * (1. / pixel_angle);
    return ray_right * place.x + ray_down * place.y + view_forward() * (1. - scale);
}

// What one pixel sees.
struct Sight {
    Facet facet;
    vec3 ray; // of unit length
    float distance;
};

Sight sight_of(vec2 pixel, float nearness, float normal_bits) {
    vec3 ray = ray_through(pixel), point = eye + ray * (1. / nearness), normal = peeled_normal(normal_bits);
    float shrink = inversesqrt(dot(ray, ray));
#if RIPPLES
    normal.xz -= textureLod(ripples, point.xz * surface_scale + .5, 0.).xy * saturate(normal.y);
    normal = normalize(normal);
#endif
    Facet facet = facet_facing(point.xz, vec3(-normal.xz, point.y), normal, ray * shrink);
#if !CLEAR
    facet.place += .4 * point.y; // or upright faces would be striped
#endif
    return Sight(facet, ray * shrink, 1. / (nearness * shrink));
}

// The mean of two parallel steps, or the one whose ends both count.
Change change_among(Facet from, Facet to, Facet also_from, Facet also_to, vec4 counts) {
    vec2 shares = counts.xz * counts.yw;
    shares *= 1. - .5 * shares.yx;
    return Change((to.mirrored - from.mirrored) * shares.x + (also_to.mirrored - also_from.mirrored) * shares.y,
                  (to.clearance - from.clearance) * shares.x + (also_to.clearance - also_from.clearance) * shares.y,
                  (to.place - from.place) * shares.x + (also_to.place - also_from.place) * shares.y);
}

// The share of each pixel that walls, the floor and a height field leave in view. Their edges are taken
// as straight across the square.
vec4 shares_in_view(Sight a, Sight b, Sight c, Sight d, vec3 middle) {
    mat4x3 points = mat4x3(a.facet.point, b.facet.point, c.facet.point, d.facet.point);
    vec4 heights = vec4(points[0].y, points[1].y, points[2].y, points[3].y);
    float pixel = a.distance * pixel_angle;
#if WET
    float bottom = surface_at(middle.xz).z;
#else
    float bottom = floor_y;
#endif
    vec4 shares = clamp((heights - bottom) * (2. / pixel) + .5, 0., 1.);
#if !OPEN
#if SHAPED
    vec3 shore = shore_at(middle.xz);
    vec4 inside = shore.z - dot(shore.xy, middle.xz) + vec3(shore.x, 0, shore.y) * points;
#else
    vec4 inside = vec4(shore_distance(points[0].xz), shore_distance(points[1].xz), shore_distance(points[2].xz), shore_distance(points[3].xz));
#endif
    float growth = length(vec2(inside.y - inside.x + inside.w - inside.z, inside.z - inside.x + inside.w - inside.y));
    shares *= max(clamp(inside * (1. / clamp(.5 * growth, .3 * pixel, 3. * pixel)) + .5, 0., 1.), step(rim_top, heights));
    shares *= vec4(in_view(points[0], pixel), in_view(points[1], pixel), in_view(points[2], pixel), in_view(points[3], pixel));
#endif
    return shares;
}

#ifdef LOOSE
const float LENS_REACH = 3.;  // in thicknesses; a ray is not followed farther, so that the image stays near
const float INSIDE_REACH = 1.3; // the same, for what is taken to lie within the liquid
const float CLOSED_GAP = .04; // as a share of the distance

// Where the rays of a square leave the liquid.
struct Exits {
    vec4 thickness, normal_bits;
    float gap;      // how far they go on from there
    float openness; // 0 if the liquid is as good as deep
    float bending; // less than 1 where the picture has the near wall in place of what the ray would reach
    vec3 left; // of the light, by absorption
};

Exits exits_of(vec4 thickness, vec4 normal_bits, vec4 weights, float beyond, vec3 middle, vec3 through) {
    float distance = length(middle - eye), mean = dot(thickness, weights), soft = CLOSED_GAP * distance;
    vec3 ray = (middle - eye) / distance;
    // A container's floor may lie between the liquid and the pool's.
    float to_basin = basin_distance(middle, ray) + VESSELS * soft;
    float gap = min(1. / (max(beyond, 1e-9) * dot(ray, view_forward())) - distance, to_basin) - mean;
    gap = max(gap, max(middle.y + ray.y * mean - rim_top, 0.));
    float openness = smoothstep(0., min(soft, mean + 4. * distance * pixel_angle), gap);
    vec3 reached = middle + through * mean;
#if OVER_DEEP && !VESSELS
    // The straight ray may leave where the refracted one dives under.
    float sunk = surface_at(reached.xz).z - reached.y, below_rim = rim_top - middle.y - through.y * basin_distance(middle, through);
    openness *= 1. - smoothstep(0., .5 * soft, min(min(sunk, below_rim), mean));
#endif
    float bending = OPEN != 0 ? 1. : in_view(reached, soft);
    return Exits(thickness, normal_bits, gap, openness, bending * bending, exp(-mean * absorption));
}

// Of a pixel of the picture so far. Any liquid in it has been toned, and is about to be again.
vec3 light_behind(vec4 code) {
    vec3 light = from_srgb(code.rgb);
    return mix(untoned(light), light, code.a);
}

// Balls in a container's liquid are traced, as the picture has them only where straight rays go.
vec3 with_balls_within(vec3 light, Facet facet, Patch around, float thickness) {
    float nearest = INSIDE_REACH * thickness, pixel = .5 * softness_at(facet.point);
    for (int i = 0; i < VESSELS * SPHERES; i++) {
        vec2 near = approach(spheres[i], facet.point, facet.through);
        float path = near.y - half_chord(spheres[i], near.x);
        float coverage = near.y > 0. && path < nearest ? saturate((spheres[i].radius - near.x) / pixel + .5) : 0.;
        vec3 normal = normalize(facet.point + facet.through * path - spheres[i].center);
        vec3 own = spheres[i].color * (diffuse_light(around.lit, normal) + .3 * diffuse_light(around.lit, -normal));
        path = max(path, 0.);
        light = mix(light, mix(own * exp(-path * absorption), liquid_color * facet.diffuse, haze_along(path)), coverage);
        nearest = coverage > .5 ? path : nearest;
    }
    return light;
}

// An opaque container lies `room` beyond the facet.
vec3 lens_light(Facet facet, Patch around, vec3 ray, Exits exits, int index, vec2 pixel, float room) {
    vec3 inward = peeled_normal(exits.normal_bits[index]);
    float thickness = exits.thickness[index];
#if COVERED
    exits.gap = min(exits.gap, max(room - thickness, 0.));
    thickness = min(thickness, max(room, 0.));
    exits.left = exp(-thickness * absorption);
#endif
    // Each face turns the ray as a thin prism would, so parallel ones leave it straight.
    vec3 turn = REFRACTION * (refractive_index - 1.) * (inward - facet.normal);
    turn -= ray * dot(ray, turn);
    vec3 way = facet.point - eye + exits.bending * (facet.through * thickness + (ray + turn) * min(exits.gap, LENS_REACH * thickness));
    vec3 aside = way * (1. / dot(way, view_forward())) - ray_corner;
    vec2 size = vec2(view_width, view_height);
    vec2 place = vec2(dot(aside, ray_right), dot(aside, ray_down)) * (1. / (pixel_angle * pixel_angle * size));
    // A ray that is bent on to something nearer would show it twice. A body's edge is taken as wide.
    float distance = length(facet.point - eye);
    vec3 bent = normalize(way);
    float open = past_balls(eye + bent * (distance + VESSELS * thickness), bent, 3. * distance) *
                 past_boxes(facet.point, clamp(place * size, vec2(0), size - 1.));
    place = open < 1. ? pixel / size : place;
#if COVERED
    // So would an opaque container, and a ray that is bent off one would not show it at all.
    float found = unfiltered(cover, place).x;
    bool is_ghost = found * (dot(way, view_forward()) - .5 * thickness) > 1.01, is_met = room < exits.thickness[index] + .03 * length(way);
    place = is_met && (is_ghost || found == 0.) ? pixel / size : place;
    vec3 light = light_behind(is_ghost && !is_met ? unfiltered(uncovered, place) : textureLod(behind, place, 0.));
#else
    vec3 light = light_behind(textureLod(behind, place, 0.));
#endif
#if REFLECTION
    // Towards the rim, rays are mirrored within and turn far aside: first to the dark, then to the lights.
    float aside_squared = dot(turn, turn), rim = aside_squared * (1. / (refractive_index - .999));
    vec3 toward = turn * inversesqrt(aside_squared + 1e-9);
    vec3 lights = (.6 + .5 * toward.y) * diffuse_light(around.lit, normalize(toward + vec3(0, .7, 0)));
    lights += .25 * room_radiance(reflect(facet.through, inward), around.blur + .1);
    light = mix(light * (1. - .5 * smoothstep(.1, .5, rim)), lights, .02 + .8 * smoothstep(.45, 1., rim));
#endif
    light = mix(light * exits.left, liquid_color * facet.diffuse, haze_along(thickness));
    return with_balls_within(light, facet, around, thickness);
}
#else
#define Exits float
#endif

uint code_of(Sight sight, Patch around, Exits exits, int index, vec2 pixel, float share) {
    Facet facet = lit_facet(sight.facet, around);
#ifdef LOOSE
    float room = 1e9;
#if COVERED
    room = 1. / (max(unfiltered(cover, pixel / vec2(view_width, view_height)).x, 1e-9) * dot(sight.ray, view_forward())) - sight.distance;
    share *= step(-2. * sight.distance * pixel_angle, room);
#endif
    vec3 inner = lens_light(facet, around, sight.ray, exits, index, pixel, room);
#if OVER_DEEP
    inner = mix(inner_light(facet, around), inner, exits.openness);
#endif
    share *= past_bodies(sight.facet.point, sight.ray, sight.distance, pixel);
#else
    vec3 inner = inner_light(facet, around);
#endif
    return liquid_code(under_surface(inner, facet, around)) | uint(int(255.5 - 255. * share)) << 24;
}

void main() {
    compile_once();
    vec4 head = square_texel(0.), nearness = square_texel(1.), normal_bits = square_texel(2.);
#ifdef LOOSE
    vec4 exit_nearness = square_texel(3.), exit_bits = square_texel(4.);
#endif
    // What the pixels share is that of the nearest surface among them.
    float nearest = max(max(nearness.x, nearness.y), max(nearness.z, nearness.w)) + 1e-9;
    vec4 present = vec4(greaterThan(nearness, vec4(0))), near = step(nearest * (1. - STEP_PIXELS * pixel_angle), nearness);
    vec4 weights = near * (1. / (dot(near, vec4(1)) + 1e-9));
    nearness += (1. - present) * nearest;
    mat4x2 pixels = mat4x2(head.xy + .5, head.xy + vec2(1.5, .5), head.xy + vec2(.5, 1.5), head.xy + 1.5);
#define SIGHT_OF(i) sight_of(pixels[i], nearness[i], normal_bits[i])
    Sight a = SIGHT_OF(0), b = SIGHT_OF(1), c = SIGHT_OF(2), d = SIGHT_OF(3);
#define MEAN(member) (mat4x3(a.facet.member, b.facet.member, c.facet.member, d.facet.member) * weights)
    vec3 middle = MEAN(point), through = normalize(MEAN(through) + 1e-9);
#if CLEAR
    liquid_level = middle.y;
#endif
    Patch around = patch_at(middle, normalize(MEAN(mirrored) + 1e-9), through,
                            change_among(a.facet, b.facet, c.facet, d.facet, near), change_among(a.facet, c.facet, b.facet, d.facet, near.xzyw));
    // On an outline the normal turns fast, with no neighbour to tell.
    around.blur += dot(1. - near, vec4(.5)) * min(a.facet.reflectance + d.facet.reflectance, .5);
    vec4 shares = present * shares_in_view(a, b, c, d, middle);
#ifdef LOOSE
    vec4 thickness = vec4(a.distance, b.distance, c.distance, d.distance) * max(nearness / max(exit_nearness, 1e-9) - 1., 0.);
    Exits exits = exits_of(present * thickness, exit_bits, weights, head.z, middle, through);
#else
    Exits exits = 0.;
#endif
#define CODE(sight, i) code_of(sight, around, exits, i, pixels[i], shares[i])
    codes = uvec4(CODE(a, 0), CODE(b, 1), CODE(c, 2), CODE(d, 3));
}
