// The walls of a SHAPED pool and its obstacles, seen from above: SEGMENTS straight ones and CIRCLES.
// The first OWN_SEGMENTS and OWN_CIRCLES are the pool's own. An open pool has none.

struct Segment {
    vec2 start, tangent; // the liquid lies to the side that `inward_of` gives
    float length;
    float ends_outline; // 1 or 0
};

struct Circle {
    vec2 center;
    float radius;
};

// A few walls are written into the shader, which then finds them several times faster.
#ifdef LISTED_SEGMENTS
#define SEGMENT(a, b, c, d, size, ends) Segment(vec2(a, b) * pool_half.x, vec2(c, d), size * pool_half.x, ends),
#define CIRCLE(a, b, size) Circle(vec2(a, b) * pool_half.x, size * pool_half.x),
Segment segments[] = Segment[](LISTED_SEGMENTS Segment(vec2(0), vec2(0), 0, 0));
Circle circles[] = Circle[](LISTED_CIRCLES Circle(vec2(0), 0));
#else
layout(std140, binding = 5) uniform WallsBlock {
    Circle circles[MAX_CIRCLES];
    Segment segments[SEGMENTS + 1];
};
#endif

const float FAR = 1e9;

vec2 inward_of(Segment wall) {
    return vec2(-wall.tangent.y, wall.tangent.x);
}

// The nearest wall among the first few: its normal into the liquid, and how far the place is inside.
vec3 nearest_wall(vec2 place, int segment_count, int circle_count) {
    vec3 nearest = vec3(1, 0, FAR), of_outline = nearest;
    float least = FAR;
    for (int i = 0; i < segment_count; i++) {
        Segment wall = segments[i];
        vec2 offset = place - wall.start;
        float along = dot(offset, wall.tangent), ahead = dot(offset, inward_of(wall));
        float beyond = along - clamp(along, 0., wall.length);
        // Of two walls that meet at the nearest corner, the one faced more squarely tells the side.
        float squared = ahead * ahead + 1.001 * beyond * beyond;
        of_outline = squared < least ? vec3(inward_of(wall), (ahead < 0. ? -1. : 1.) * sqrt(squared)) : of_outline;
        nearest = wall.ends_outline > 0. && of_outline.z < nearest.z ? of_outline : nearest;
        least = wall.ends_outline > 0. ? FAR : min(least, squared);
    }
    for (int i = 0; i < circle_count; i++) {
        vec2 offset = place - circles[i].center + 1e-12;
        float distance = length(offset);
        vec3 wall = vec3(offset / distance, distance - circles[i].radius) * (i < OWN_CIRCLES ? -1. : 1.);
        nearest = wall.z < nearest.z ? wall : nearest;
    }
    return nearest;
}

vec3 shore_at(vec2 place) {
    return nearest_wall(place, SEGMENTS, CIRCLES);
}

// The same place, or the nearest that is clear of the walls.
vec2 within_walls(vec2 place) {
    vec3 shore = shore_at(place);
    return place + shore.xy * max(2e-4 * (pool_half.x + pool_half.y) - shore.z, 0.);
}

// How many steps of `way` lead from a place in the liquid to a wall.
float steps_to_wall(vec2 place, vec2 way) {
    float nearest = FAR, squared = dot(way, way) + 1e-12, slack = 2e-3 * (pool_half.x + pool_half.y);
    for (int i = 0; i < SEGMENTS; i++) {
        Segment wall = segments[i];
        float closing = -dot(way, inward_of(wall)), ahead = dot(place - wall.start, inward_of(wall));
        float steps = ahead / max(closing, 1e-9), along = dot(place + way * steps - wall.start, wall.tangent);
        bool hits = closing > 0. && ahead > -slack && abs(along - .5 * wall.length) < .5001 * wall.length;
        nearest = hits ? min(nearest, steps) : nearest;
    }
    for (int i = 0; i < CIRCLES; i++) {
        vec2 offset = circles[i].center - place;
        float along = dot(offset, way);
        float chord = along * along - squared * (dot(offset, offset) - circles[i].radius * circles[i].radius);
        if (i < OWN_CIRCLES)
            nearest = min(nearest, (along + sqrt(max(chord, 0.))) / squared);
        else
            nearest = chord > 0. && along > 0. ? min(nearest, (along - sqrt(chord)) / squared) : nearest;
    }
    return max(nearest, 0.);
}

// For a way from a place within the walls up to the height of their tops: the share of a beam that
// passes. The beam's radius is `softness` metres.
float past_walls(vec2 place, vec3 way, float softness) {
    vec2 aside = vec2(-way.z, way.x) * (inversesqrt(dot(way.xz, way.xz) + 1e-20) / softness);
    float hidden = 0., flatness = 1. / (way.y * way.y + 1e-20);
    for (int i = 0; i < SEGMENTS; i++) {
        Segment wall = segments[i];
        vec2 offset = wall.start - place;
        float ahead = -dot(offset, inward_of(wall)), closing = -dot(way.xz, inward_of(wall));
        // A level edge is foreshortened by the angle at which it is passed.
        float under = soft_step((closing - ahead) * inversesqrt(1. + closing * closing * flatness) / softness);
        // Walls that meet share the beam between them, so no light leaks at the corner.
        float across = soft_step(dot(offset + wall.tangent * wall.length, aside)) - soft_step(dot(offset, aside));
        hidden += ahead > 0. ? under * max(across, 0.) : 0.;
    }
    for (int i = 0; i < CIRCLES; i++) {
        vec2 offset = circles[i].center - place;
        float along = dot(offset, way.xz) / (dot(way.xz, way.xz) + 1e-20);
        vec2 miss = offset - way.xz * (i < OWN_CIRCLES ? 1. : saturate(along));
        float distance = length(miss) + 1e-12, closing = dot(way.xz, miss) / distance;
        float inside = (circles[i].radius - distance) * inversesqrt(1. + closing * closing * flatness) / softness;
        hidden += i < OWN_CIRCLES ? (closing < 0. ? soft_step(-inside) : 0.) : along > 0. ? soft_step(inside) : 0.;
    }
    return way.y > 0. ? saturate(1. - hidden) : 1.;
}

#if GROUND
// Slope x, slope z, height.
vec3 ground_at(vec2 place) {
    return textureLod(ground, place * (.5 / pool_half) + .5, 0.).xyz;
}

// The sheet's pebbles, in the bed's colour. They are mirrored where they run up a wall.
vec3 ground_color(vec2 place, float footprint) {
    float scale = .5 / max(pool_half.x, pool_half.y);
    vec2 mirrored = 1. - abs(2. * fract(.5 * place * scale + .25) - 1.);
    vec3 pebbles = from_srgb(textureLod(sheet, mirrored, log2(footprint * scale * textureSize(sheet, 0).x) - .5).rgb);
    return ground_tint * (.12 + 2.4 * mix(pebbles, pebbles.ggg, .6));
}

// The share of a pixel, this many metres wide, that the ground leaves in view.
float past_ground(vec3 point, vec3 way, float pixel) {
    const int STEPS = 8;
    // The most that the ground can gain on the way in a step.
    float gain = (ground_steepest * length(way.xz) - way.y) / STEPS;
    float least = FAR, before = -FAR, left = STEPS;
    do {
        vec3 along = point + way * (1. - left / STEPS);
        float clearance = along.y - ground_at(along.xz).z;
        // Ground that the way only leaves behind hides nothing, however near it is.
        least = clearance < before ? min(least, clearance) : least;
        before = clearance;
    } while (gain > 0. && before - gain * left < pixel && --left >= 0.);
    return saturate(least / pixel + .5);
}
#endif
