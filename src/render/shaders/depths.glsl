// What a clear liquid shows beneath its surface: tiles and sunken bodies, dimmed by Beer and Lambert.

#include "tiles"

float liquid_level = 0.; // from which depths count

// What a block of pixels shares.
struct Depths {
    vec3 floor_light; // on a white tile, as it arrives above the surface but for the haze
    vec2 tile_blur;
    Sphere body; // the one that the rays come nearest; its colour is as it arrives, under full light
    float body_blur, body_haze;
    vec3 body_glow, body_lamplight, toward_lamps;
#if SOLIDS
    Meeting solid;
    vec3 still_haze;
#endif
};

float haze_along(float path) {
    return TURBID != 0 ? 1. - exp(-path * turbidity) : 0.;
}

#if OPEN
// No map holds endless water. Here a ray's light is spread as the curvature where it enters says.
float lamplight_on_basin(int lamp, vec3 point, vec3 normal, Incoming seen) {
    vec3 toward = toward_lamp_within(seen.toward), entry = point - toward * (point.y / toward.y);
    float light = lamp_at(lamp, entry).share * saturate(seen.toward.y) * (1. - fresnel(refractive_index, saturate(seen.toward.y)));
#if CAUSTICS
    float apart = max(1. / texels_a_metre, -point.y * seen.spread / refractive_index);
    float bending = point.y / toward.y * (1. / refractive_index - 1.) / (2. * apart);
    vec2 along_x = bending * (surface_at(entry.xz + vec2(apart, 0)) - surface_at(entry.xz - vec2(apart, 0))).xy;
    vec2 along_z = bending * (surface_at(entry.xz + vec2(0, apart)) - surface_at(entry.xz - vec2(0, apart))).xy;
    float area = (1. + along_x.x) * (1. + along_z.y) - along_x.y * along_z.x;
    light *= sqrt(1.09 / (area * area + .09));
#endif
    for (int body = 0; SHADOWS != 0 && body < SPHERES; body++)
        light *= past_sphere(spheres[body], entry, seen.toward, seen.distance, seen.spread, softness_at(point)) *
                 past_sphere(spheres[body], point, toward, distance(point, entry), seen.spread, softness_at(point));
#if SOLIDS && SHADOWS
    light *= past_solids(lamp, entry, seen.toward, seen.distance, seen.spread, softness_at(point), -1) *
             past_sunken_solids(lamp, entry, -toward, distance(point, entry), seen.spread, softness_at(point));
#endif
    return light;
}
#else
float lamplight_on_basin(int lamp, vec3 point, vec3 normal, Incoming seen) {
    float share = 1.;
#if SHAPED
    // The map knows no walls. So a wall takes the light that would go on to the floor, and casts its shadow here.
    vec3 toward = toward_lamp_within(seen.toward), within = toward * (max(-point.y, 0.) / toward.y);
    vec3 way = within + way_up(point + within, lamps[lamp].position, rim_top);
    share = mix(saturate(dot(normalize(normal.xz + 1e-9), toward.xz)) / toward.y, 1., normal.y);
    if (SHADOWS != 0) share *= past_walls(within_walls(point.xz), way, max(seen.spread * length(way), softness_at(point)));
    point -= toward * ((point.y - floor_under(point.xz)) / toward.y);
#endif
    return share * textureLod(caustics, (map_texel(point) / MAP_TEXELS + vec2(0, lamp)) / vec2(1, LAMP_SLOTS), 0.).x;
}
#endif

vec3 light_on_basin(vec3 point, Illumination lit) {
    float depth = max(liquid_level - point.y, 0.), on_wall = saturate((point.y - floor_under(point.xz)) / softness_at(point));
#if SHAPED
    // The light changes gradually at a wall's foot, which need not follow the rows of blocks.
    float fillet = 3. * softness_at(point), shore = shore_distance(point.xz);
    on_wall = GROUND != 0 && shore > fillet ? 0. : soft_step((point.y - floor_under(point.xz) - shore) / fillet);
#endif
    vec3 normal = mix(vec3(0, 1, 0), -vec3(outward_at(point), 0).xzy, on_wall);
    float open = 1. - .3 * on_wall;
#if SHADOWS
    open *= room_past_walls(point);
    for (int body = 0; body < SPHERES; body++) open *= room_past_sphere(spheres[body], point, normal);
#endif
#if SOLIDS && SHADOWS
    open *= room_past_solids(point, normal, -1);
#endif
    vec3 light = room_irradiance(vec3(0, 1, 0)) * (ROOM_ENTERS * open) * light_left(depth, ROOM_COSINE);
    // Half of what a wall sees is the lit floor.
    vec3 from_floor = .35 * on_wall * tile_color;
    light += light * from_floor;
    for (int i = 0; i < LAMP_COUNT; i++) {
        Incoming lamp = lit.lamps[i];
        light += lamps[i].intensity * light_left(depth, toward_lamp_within(lamp.toward).y) *
                 (lamplight_on_basin(i, point, normal, lamp) + from_floor * (lamp.share * saturate(lamp.toward.y)));
    }
    return light;
}

// How far a ray passes from a sphere's centre, and how far along it comes closest.
vec2 approach(Sphere sphere, vec3 point, vec3 through) {
    vec3 offset = sphere.center - point;
    float along = dot(offset, through);
    return vec2(sqrt(max(dot(offset, offset) - along * along, 0.)), along);
}

float half_chord(Sphere sphere, float miss) {
    return sqrt(max(sphere.radius * sphere.radius - miss * miss, 0.));
}

// The first body that the ray hits or, failing that, the one that it misses by least.
void find_body(inout Depths depths, vec3 point, vec3 through, Illumination lit) {
    float best = 1e9, path = 0.;
    depths.body = Sphere(vec3(1e4), 0., vec3(0));
    for (int body = 0; body < SPHERES; body++) {
        Sphere sphere = spheres[body];
        vec2 near = approach(sphere, point, through);
        float chord = half_chord(sphere, near.x);
        float rank = near.x < sphere.radius ? -1. / (1. + max(near.y - chord, 0.)) : near.x - sphere.radius;
        if (near.y + chord > 0. && rank < best) {
            best = rank;
            path = max(near.y - chord, 0.);
            depths.body = sphere;
        }
    }
    depths.body_lamplight = vec3(0);
    depths.toward_lamps = vec3(0, 1e-9, 0);
    for (int i = 0; i < LAMP_COUNT; i++) {
        vec3 light = lamps[i].intensity * lamp_at(i, point).share * saturate(lit.lamps[i].toward.y);
        depths.body_lamplight += light;
        depths.toward_lamps += toward_lamp_within(lit.lamps[i].toward) * (light.r + light.g + light.b);
    }
    depths.toward_lamps = normalize(depths.toward_lamps);
    depths.body_glow = glow_from_tiles(depths.body_lamplight);
    float depth = max(liquid_level - point.y - through.y * path, 0.);
    depths.body.color *= emerging * exp(-(depth / ROOM_COSINE) * (absorption + .25 * turbidity) - path * (absorption + turbidity));
    depths.body_haze = haze_along(path);
}

// `across` and `down` are how the unfolded place changes in a pixel.
Depths depths_at(vec3 point, vec3 through, Illumination lit, vec2 across, vec2 down) {
    Depths depths;
    float path = basin_distance(point, through);
    depths.floor_light = emerging * exp(-path * absorption) * light_on_basin(point + through * path, lit);
    float frosting = 3. * roughness * (1. - 1. / refractive_index) * path;
    vec2 footprint = sqrt(across * across + down * down + frosting * frosting + 1e-14);
    depths.tile_blur = footprint * tiles_a_metre;
#if BODIES && !defined(FAR_FROM_SPHERES)
    find_body(depths, point, through, lit);
    depths.body_blur = .55 * (footprint.x + footprint.y);
#endif
#if SOLIDS
    depths.solid = meet_solids(point, through, 2. * softness_at(point));
    // An obstacle or the bed may stand in the way.
    depths.solid.path = depths.solid.path > 1.05 * path + 4. * softness_at(point) ? -1. : depths.solid.path;
    depths.still_haze = still_haze(point);
#endif
    return depths;
}

// `scattered` is what an opaque liquid would show here. Haze is found for each pixel, since by a wall
// it sets in within a few.
vec3 depths_light(Depths depths, vec3 point, vec3 through, float basin_path, vec2 place, vec3 scattered) {
#if GROUND
    vec3 basin_color = ground_color(place, .5 * (depths.tile_blur.x + depths.tile_blur.y) / tiles_a_metre);
#else
    vec3 basin_color = tiles_at(place, depths.tile_blur);
#endif
    vec3 light = mix(basin_color * depths.floor_light, scattered, haze_along(basin_path));
#if SOLIDS
    // The layer has the haze of still liquid, to which waves and shadows add.
    vec4 solid = layer_along(refracted_layer, point, through, depths.solid);
    solid.rgb += solid.a * haze_along(depths.solid.path) * (scattered - depths.still_haze);
    light = solid.rgb + (1. - solid.a) * light;
#endif
#if BODIES && !defined(FAR_FROM_SPHERES)
    Sphere body = depths.body;
    vec2 near = approach(body, point, through);
    float path = near.y - half_chord(body, near.x), coverage = saturate((body.radius - near.x) / depths.body_blur + .5);
#if SOLIDS
    coverage *= path > depths.solid.path ? 1. - solid.a : 1.;
#endif
    vec3 normal = (point + through * path - body.center) / max(body.radius, near.x);
    float up = .5 + .5 * normal.y;
    vec3 lit = mix(depths.body_glow, room_irradiance(vec3(0, 1, 0)), up) +
               depths.body_lamplight * max(dot(normal, depths.toward_lamps), 0.);
    light = mix(light, body.color * lit + scattered * depths.body_haze, coverage);
#endif
    return light;
}
