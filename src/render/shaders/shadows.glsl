// What stands between a point and a lamp, the room or the eye. Edges are soft over `spread`, the
// angular radius of the source, so the same functions give penumbras and smooth outlines.

const float OCCLUSION_RADII = 4.; // as in bodies_reach.c

// From 0 where x is -1 to 1 where it is 1.
float soft_step(float x) {
    x = clamp(x, -1., 1.);
    return .5 + x * (.75 - .25 * x * x);
}

#if SHAPED
#include "walls"
#endif

// How far a point is inside the pool's walls.
float shore_distance(vec2 place) {
#if SHAPED
    return shore_at(place).z;
#else
    vec2 inside = pool_half - abs(place);
    return min(inside.x, inside.y);
#endif
}

// The way from a point towards a target, as far as the height `top`.
vec3 way_up(vec3 point, vec3 target, float top) {
    vec3 way = target - point;
    return way * saturate((top - point.y) / max(way.y, 1e-6));
}

// For a point in the pool: the share of a source that shows through the opening.
float past_rim(vec3 point, vec3 source, float spread) {
    vec3 way = way_up(point, source, rim_top);
    float penumbra = spread * length(way) + 1e-7;
#if SHAPED
    return past_walls(point.xz, way, penumbra);
#else
    return soft_step(shore_distance(point.xz + way.xz) / penumbra);
#endif
}

// For a point outside an upright box: how far the way up clears it, in penumbras. A segment misses a
// rectangle if a side's direction or its own separates them.
float box_clearance(vec2 place, vec2 way, vec2 half_size, float penumbra) {
    vec2 side = sign(place), start = abs(place) - half_size;
    vec2 sides = min(start / (.02 * penumbra), (start + side * way) / penumbra);
    float run = length(way) + 1e-7;
    vec2 normal = vec2(-way.y, way.x) / run;
    float beside = abs(dot(normal, place)) - dot(abs(normal), half_size);
    float nearness = clamp(length(max(start, 0.)) / run, .1, 1.);
    return max(max(sides.x, sides.y), beside / (penumbra * nearness));
}

float past_box(vec2 place, vec3 way, vec2 half_size, float spread) {
    return way.y > 0. ? soft_step(box_clearance(place, way.xz, half_size, spread * length(way) + 1e-7)) : 1.;
}

vec2 turned_to_brick(vec2 direction) {
    return vec2(dot(direction, brick_axis), direction.y * brick_axis.x - direction.x * brick_axis.y);
}

float past_brick(vec3 point, vec3 source, float spread) {
    point = room_point(point);
    vec3 way = way_up(point, room_point(source), brick_top);
    way.xz = turned_to_brick(way.xz);
    return past_box(turned_to_brick(point.xz - brick_center), way, brick_half, spread);
}

// For a point in or over the pool: the share of its pixel that the stage leaves in view.
float in_view(vec3 point, float pixel) {
    vec3 way = way_up(point, eye, rim_top);
#if SHAPED
    float seen = past_walls(within_walls(point.xz), way, .7 * pixel);
#if GROUND
    seen *= past_ground(point, way_up(point, eye, ground_top), pixel);
#endif
#else
    vec3 toward = normalize(eye - point);
    vec2 inside = pool_half - abs(point.xz + way.xz);
    // A level edge is foreshortened by the angle at which it is seen.
    vec2 foreshortening = abs(toward.y) * inversesqrt(toward.y * toward.y + toward.xz * toward.xz + 1e-12);
    vec2 share = clamp(inside * foreshortening / pixel + .5, 0., 1.);
    float seen = point.y >= rim_top ? 1. : share.x * share.y;
#endif
#if BRICK_IS_TALL
    seen *= past_brick(point, eye, pixel_angle);
#endif
    return seen;
}

// The share of a source, whose unit direction and distance are given, that a sphere leaves. The edge
// is at least `softness` metres wide.
float past_sphere(Sphere sphere, vec3 point, vec3 toward, float distance, float spread, float softness) {
    vec3 offset = sphere.center - point;
    float along = dot(offset, toward);
    float miss = sqrt(max(dot(offset, offset) - along * along, 0.));
    float blur = max(spread * abs(along), softness); // the source's radius, as seen at the sphere
    float larger = max(sphere.radius, blur), smaller = min(sphere.radius, blur);
    float hidden = soft_step((larger - miss) / smaller) * (smaller * smaller) / (blur * blur);
    return along > 0. && along < distance ? 1. - hidden : 1.;
}

// The share of the room's light that a sphere leaves, fading to all of it at OCCLUSION_RADII.
float room_past_sphere(Sphere sphere, vec3 point, vec3 normal) {
    vec3 offset = sphere.center - point;
    float inverse = inversesqrt(dot(offset, offset) + 1e-12), size = min(sphere.radius * inverse, 1.);
    float facing = saturate(dot(offset, normal) * inverse + .3 * size * size);
    return 1. - .8 * facing * max(size * size - 1. / (OCCLUSION_RADII * OCCLUSION_RADII), 0.);
}

// The share of the sky that a long wall hides from level ground.
float wall_occlusion(float distance, float height) {
    distance = max(distance, 0.);
    height = max(height, 0.);
    return .5 - .5 * (distance + 1e-6) * inversesqrt(distance * distance + height * height + 1e-12);
}

// The share of the room's light that the pool's walls leave. Being white, they give back about half
// of what they hide.
float room_past_walls(vec3 point) {
    float depth = rim_top - point.y;
#if SHAPED
    return 1. - .55 * wall_occlusion(shore_distance(point.xz), depth);
#else
    vec2 inside = pool_half - abs(point.xz);
    return 1. - .5 * (wall_occlusion(inside.x, depth) + wall_occlusion(inside.y, depth));
#endif
}

#if SOLIDS
#include "solids"
#endif
