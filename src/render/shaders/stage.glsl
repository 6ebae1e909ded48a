// The SHEET, the GLOSSY brick, the pool's walls, INSIDE and out, and its BED. Where clear liquid comes
// and goes, the inside is TILED up to the still level.
#if !INSIDE
#define OUTSIDE_POOL
#endif
#define RELAYED
#include "uniforms"
#include "color"
#include "shadows"
#include "lighting"
#if TILED
#include "basin"
#include "tiles"
#endif
#if TRUTH
#include "truth"
#endif

in vec3 point, facing;
flat in vec3 color;
out vec4 result;

// The share of the sky that a solid of this breadth hides; it shrinks to a speck from afar.
float solid_occlusion(float distance, vec2 half_size, float height) {
    float size = half_size.x + half_size.y;
    return distance > 0. ? wall_occlusion(distance, height) * size / (size + 2. * distance) : 0.;
}

float box_distance(vec2 place, vec2 half_size) {
    return length(max(abs(place) - half_size, 0.));
}

#if SHAPED
float pool_distance(vec2 place) {
    return -nearest_wall(place, OWN_SEGMENTS, OWN_CIRCLES).z - (outer_half.x - pool_half.x);
}

// The pool is wide beside its height, so a few places along the way tell.
float past_pool(vec2 place, vec3 way, float spread) {
    float least = 1.;
    for (int i = 1; i <= 4; i++)
        least = min(least, pool_distance(place + way.xz * (i / 4.)) / (spread * length(way) * (i / 4.) + 1e-7));
    return way.y > 0. ? soft_step(least) : 1.;
}
#else
float pool_distance(vec2 place) {
    return box_distance(place, outer_half);
}

float past_pool(vec2 place, vec3 way, float spread) {
    return past_box(place, way, outer_half, spread);
}
#endif

void shade_by_solids(inout Illumination lit, vec3 point, vec3 normal) {
    lit.room *= 1. - .9 * saturate(normal.y) * solid_occlusion(pool_distance(point.xz), outer_half, rim_top - point.y);
    if (MOVES != 0 && SHEET == 1 && pool_distance(point.xz) <= 0.) lit.room *= .55;
    // A wall sees less of the room towards its foot.
    lit.room *= 1. - .25 * (1. - abs(normal.y)) * saturate((rim_top - point.y) / (rim_top - floor_y));
#if BRICK
    vec3 in_room = room_point(point);
    float to_brick = box_distance(turned_to_brick(in_room.xz - brick_center), brick_half);
    lit.room *= 1. - 1.5 * saturate(normal.y) * solid_occlusion(to_brick, brick_half, brick_top - in_room.y);
#endif
    for (int i = 0; i < LAMP_COUNT; i++) {
        vec3 lamp = lamps[i].position;
        lit.lamps[i].share *= past_pool(point.xz, way_up(point, lamp, rim_top), lit.lamps[i].spread);
#if BRICK
        lit.lamps[i].share *= past_brick(point, lamp, lit.lamps[i].spread);
#endif
    }
}

// The print has a margin of bare paper.
vec3 sheet_color(vec2 place) {
    const float MARGIN = .025, PAPER = .75;
    float side = max(sheet_half.x, sheet_half.y);
    vec2 inside = sheet_half - MARGIN * min(sheet_half.x, sheet_half.y) - abs(place);
    vec2 ink = clamp(inside / fwidth(place) + .5, 0., 1.);
    vec3 print = from_srgb(texture(sheet, place / (2. * side) + .5, -.5).rgb);
    return mix(vec3(PAPER), print, ink.x * ink.y);
}

Illumination illumination_of_face(vec3 normal) {
    vec3 lifted = point + normal * 1e-4 * (pool_half.x + pool_half.y); // out of its own shadow
    Illumination lit = illumination_at(lifted, normal, -1);
    if (INSIDE == 1)
        shade_by_rim(lit, lifted);
    else
        shade_by_solids(lit, lifted, normal);
    return lit;
}

void main() {
    vec3 normal = SHEET == 1 ? from_room(vec4(0, 1, 0, 0)) : normalize(facing);
#if BED
    if (shore_distance(point.xz) < pool_half.x - outer_half.x) discard;
    vec2 slope = ground_at(point.xz).xy;
    if (normal.y > .5) normal = normalize(vec3(-slope.x, 1, -slope.y));
#endif
#if TRUTH
    result = truth_of(point, normal, LABEL);
#else
#if BED
    vec3 albedo = ground_color(point.xz + point.y * (1. - facing.y) * facing.xz, .5 * (length(dFdx(point)) + length(dFdy(point))));
#else
    vec3 albedo = SHEET == 1 ? sheet_color(room_point(point).xz) : color;
#endif
#if TILED
    vec2 place = unfolded(point), across = dFdx(place), down = dFdy(place);
    vec3 tiles = tiles_at(place, sqrt(across * across + down * down + 1e-14) * tiles_a_metre);
    albedo = mix(albedo, tiles, saturate(.5 - point.y / (fwidth(point.y) + 1e-9)));
#endif
    Illumination lit = illumination_of_face(normal);
#if GLOSSY
    vec3 light = plastic(albedo, 1., lit, normal, normalize(point - eye), length(fwidth(normal)));
#else
    vec3 light = albedo * diffuse_light(lit, normal);
#endif
    result = vec4(to_srgb(light), 1);
#endif
}
