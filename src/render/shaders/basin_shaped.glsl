// As basin.glsl, for a SHAPED pool. Its map of a lamp's light is of the floor alone, as if there were
// no walls, and reaches a little past them.

#if GROUND
// How much further a ray goes from a point, by the ground's slope and height under that point.
float way_to_ground(vec3 point, vec3 direction, vec3 found) {
    float fall = max(-direction.y, 1e-4);
    return (point.y - found.z) / max(fall + dot(found.xy, direction.xz), .6 * fall);
}

float search_ground(vec3 point, vec3 direction, out vec3 last_found, out vec2 last_place) {
    direction.y = min(direction.y, -1e-4);
    float path = (ground_at(point.xz).z - point.y) / direction.y;
    for (int step = 0; step < 2; step++) {
        last_place = point.xz + direction.xz * path;
        last_found = ground_at(last_place);
        path += way_to_ground(point + direction * path, direction, last_found);
    }
    return max(path, 0.);
}
#endif

#if GROUND && defined(IN_BLOCKS)
// The rays of a block land so close together that they share the plane that touches the ground there.
vec3 touching;
vec2 touching_place;

void aim_at_floor(vec3 point, vec3 direction) {
    search_ground(point, direction, touching, touching_place);
}

float floor_under(vec2 place) {
    return touching.z + dot(touching.xy, place - touching_place);
}

float floor_distance(vec3 point, vec3 direction) {
    // From near where it lands, since the step is cut short on ground that falls away steeply.
    float path = (point.y - touching.z) / max(-direction.y, 1e-4);
    point += direction * path;
    return max(path + way_to_ground(point, direction, vec3(touching.xy, floor_under(point.xz))), 0.);
}
#elif GROUND
float floor_under(vec2 place) {
    return ground_at(place).z;
}

float floor_distance(vec3 point, vec3 direction) {
    vec3 found;
    vec2 place;
    return search_ground(point, direction, found, place);
}
#else
float floor_under(vec2 place) {
    return floor_y;
}

float floor_distance(vec3 point, vec3 direction) {
    return max((point.y - floor_y) / max(-direction.y, 1e-4), 0.);
}
#endif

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
