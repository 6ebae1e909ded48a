// As basin.glsl, for a SHAPED pool. Its map of a lamp's light is of the floor alone, as if there were
// no walls, and reaches a little past them.

float floor_under(vec2 place) {
#if GROUND
    return ground_at(place).z;
#else
    return floor_y;
#endif
}

float floor_distance(vec3 point, vec3 direction) {
    float fall = max(-direction.y, 1e-4), path = (point.y - floor_under(point.xz)) / fall;
#if GROUND
    for (int step = 0; step < 2; step++) {
        vec3 found = ground_at(point.xz + direction.xz * path);
        path += (point.y - fall * path - found.z) / max(fall + dot(found.xy, direction.xz), .6 * fall);
    }
#endif
    return max(path, 0.);
}

float wall_distance(vec3 point, vec3 direction) {
#ifdef FAR_FROM_WALLS
    return FAR;
#else
    return steps_to_wall(point.xz, direction.xz);
#endif
}

float basin_distance(vec3 point, vec3 direction) {
    return min(floor_distance(point, direction), wall_distance(point, direction));
}

vec2 outward_at(vec3 point) {
    return -shore_at(point.xz).xy;
}

// Ground is folded up its walls. Tiles are counted along a wall, and up from its foot.
vec2 unfolded(vec3 point) {
#ifdef FAR_FROM_WALLS
    return point.xz;
#endif
    vec3 shore = shore_at(point.xz);
    bool on_wall = shore.z < 1e-4 * (pool_half.x + pool_half.y);
    if (GROUND != 0) return point.xz + shore.xy * (on_wall ? floor_under(point.xz) - point.y : 0.);
    float along = dot(point.xz, vec2(shore.y, -shore.x));
    for (int i = 0; i < CIRCLES; i++) {
        bool is_on = abs(distance(point.xz, circles[i].center) - circles[i].radius) < 1e-3 * circles[i].radius;
        along = is_on ? atan(shore.x, shore.y) * circles[i].radius : along;
    }
    return on_wall ? vec2(along, point.y - floor_y) : point.xz;
}

vec2 map_texel(vec3 point) {
    return clamp(point.xz * (.5 * FLOOR_TEXELS / pool_half) + .5 * MAP_TEXELS, vec2(1), MAP_TEXELS - 1.);
}
