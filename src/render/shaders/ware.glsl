// One container, handle or piece of a faucet, over whatever the frame holds: GLASS, or opaque. PASS 0 draws its
// shade into the coarse picture of dimmer.h. Pass 1 draws an opaque ware whole and writes its cover. Pass 2 draws glass, and
// an opaque ware again where it is before liquid that is SEE_THROUGH.
#define RELAYED
#include "uniforms"
#include "color"
#include "shadows"
#include "lighting"
#include "surface"
#include "free_depth"
#include "ware_shape"
#if TRUTH
#include "truth"
#endif

#define COLOR ware_rows[5].rgb
#define LEVEL ware_rows[5].w
#define OPACITY ware_rows[6].rgb
#define SHADE_Y ware_rows[6].w
#define IS_METAL ware_rows[4].w
#define OCCLUSION_REACH ware_rows[7].y

layout(location = 0) out vec4 result;
#if PASS == 1 && !GLASS && !TRUTH
layout(location = 1) out float covering;
#endif

const vec3 UP = vec3(0, 1, 0);

vec4 here_in(sampler2D picture) {
    return unfiltered(picture, gl_FragCoord.xy / vec2(view_width, view_height));
}

// The share of a pixel that the pool's walls leave in view.
float past_walls_of_pool(vec3 point, float pixel) {
#if OPEN
    return 1.;
#elif GLASS
    return shore_distance(point.xz) < 0. ? 1. : in_view(point, pixel);
#else
    float outside = past_box(point.xz, way_up(point, eye, rim_top), outer_half, pixel_angle);
    return any(greaterThan(abs(point.xz), outer_half)) ? outside : shore_distance(point.xz) < 0. ? 1. : in_view(point, pixel);
#endif
}

// How much glass a line meets: about 2 through both walls, and far more along one.
float walls_met(Passage outer, Passage inner) {
    float hollow = WALL > 0. ? max(inner.span.y - inner.span.x, 0.) : 0.;
    return max(outer.span.y - outer.span.x - hollow, 0.) / (WALL > 0. ? WALL : .2 * RADIUS);
}

#if PASS == 0
vec3 light_through(vec3 point, Incoming lamp, float pixel) {
    float away = length((vec4(point, 1) * TO_OWN) - vec3(0, .3 * TOP, 0));
    float penumbra = max(2. * lamp.spread * away, 1.5 * pixel);
    Line line = line_of(point, lamp.toward, max(min(penumbra, RADIUS) / pixel, 1.5));
    Passage outer = through(line, 0);
    float share = line.start + outer.span.y > 0. ? outer.share * min(2. * RADIUS / penumbra, 1.) : 0.;
#if GLASS
    Passage inner = through(line, 1);
    float wet = max(min(inner.span.y, (LEVEL - point.y) / max(lamp.toward.y, 1e-3) - line.start) - inner.span.x, 0.);
    // Glass and liquid turn light away from their edges, and gather it behind their middles.
    float rim = max(1. - inner.share * inner.share, .9 - (inner.span.y - inner.span.x) / RADIUS), lens = saturate(wet / RADIUS);
    // Opaque liquid's shade sets in over the penumbra, or its edge would show the coarse pixels.
    vec3 left = COLOR * exp(-wet * min(OPACITY, 1. / penumbra)) * (.8 - .45 * saturate(rim)) * (1. - lens * (1.9 - 2.1 * lens));
    return 1. - share * (1. - left);
#else
    return vec3(1. - share);
#endif
}

void main() {
    compile_once();
    vec3 ray = normalize(ray_through(SHADE_PIXELS * gl_FragCoord.xy));
    float distance = (SHADE_Y - eye.y) / min(ray.y, -1e-4), pixel = SHADE_PIXELS * distance * pixel_angle;
    vec3 point = eye + ray * distance, own = vec4(point, 1) * TO_OWN;
    // The gap to the ware, as if it had the same cut from a little way up.
    float y = clamp(own.y, 0., TOP), reach = OCCLUSION_REACH * RADIUS;
    vec2 place = abs(own.xz * vec2(1, SQUEEZE(0)));
    float radius = sqrt(max(squared_radius(BAND(0, 0), min(y + .3 * reach, BAND(0, 0).w)), 0.));
    float beside = BOX != 0 ? length(max((place - radius) / vec2(1, SQUEEZE(0)), 0.)) : max(length(place) - radius, 0.);
    float near = saturate(1. - length(vec2(beside, own.y - y)) / reach);
    vec3 whole = room_irradiance(UP), left = whole * (1. - (GLASS != 0 ? .3 : .6) * near * near * near);
    for (int i = 0; i < LAMP_COUNT; i++) {
        Incoming lamp = lamp_at(i, point);
        vec3 light = lamps[i].intensity * lamp.share * max(lamp.toward.y, 0.);
        whole += light;
        left += light * light_through(point, lamp, pixel);
    }
    // The root of a share of light is about that of its sRGB code.
    result.rgb = texelFetch(frame, ivec2(gl_FragCoord.xy), 0).rgb * sqrt((left + 1e-6) / (whole + 1e-6));
    float edge = pixel * (SHADE_EDGE / SHADE_PIXELS);
    result.a = OPEN != 0 ? 1. : min(shore_distance(point.xz) / edge + .5, in_view(point, edge));
}
#else

// What a full pool lets through of a ware that a ray meets at this point.
vec3 through_pool(vec3 point, vec3 normal, vec3 ray, float pixel) {
#if WET
    vec2 beside = point.xz + normal.xz * (3. / texels_a_metre + WALL); // clear of its own hole
    float under = shore_distance(beside) > 0. ? surface_at(beside).z - point.y : -1.;
    vec3 left = SEE_THROUGH * .85 * exp(OPACITY * (max(under, 0.) / min(ray.y, -.3)));
    return mix(vec3(1), left, saturate(under / pixel + .5));
#else
    return vec3(1);
#endif
}

// For points at two depths: 1 if no free liquid is nearer.
vec2 before_free_liquid(vec2 depths) {
#if FREE && SEE_THROUGH && PASS == 2
    float nearness = at_pixel(liquid_nearness);
    return GLASS != 0 || nearness > 0. ? step(nearness * depths, vec2(1)) : vec2(0);
#elif FREE
    return step(at_pixel(deep_nearness) * depths, vec2(1));
#else
    return vec2(1);
#endif
}

// The room has no floor of its own, but what stands on a table mirrors that.
vec3 surroundings(Illumination lit, vec3 mirrored, vec3 blur, bool is_plain) {
    vec3 light = (is_plain ? vec3(.3 * ambient) : room_radiance(mirrored, blur)) + diffuse_light(lit, UP) * (.35 * saturate(.6 - 3. * mirrored.y));
    // A lamp lights the wall behind it, which an upright, curved side shows as a streak.
    for (int i = 0; BOX == 0 && i < LAMP_COUNT; i++) {
        vec2 toward = lit.lamps[i].toward.xz;
        float aside = (mirrored.x * toward.y - mirrored.z * toward.x) * inversesqrt(dot(toward, toward) + .01);
        float streak = saturate(1. - abs(aside) / (.16 + blur.z)) * saturate(4. - 5. * abs(mirrored.y));
        light += lamps[i].intensity * (lit.lamps[i].share * 5. * streak * streak * .16 / (.16 + blur.z));
    }
    return light;
}

// A plain image, which is a constant choice, leaves out the room's detail and the lamps themselves.
vec3 mirror_light(Illumination lit, vec3 normal, vec3 ray, vec3 reflectance, bool is_plain) {
    vec3 mirrored = reflect(ray, normal), blur = vec3(.08 + (is_plain ? .02 : dot(fwidthFine(normal), vec3(1))));
    vec3 light = reflectance * surroundings(lit, mirrored, blur, is_plain);
    for (int i = 0; !is_plain && i < LAMP_COUNT; i++) light += highlight(i, lit.lamps[i], mirrored, reflectance, blur.z, 1.);
    return light;
}

#if GLASS
// Fresnel's share for two faces rises about so, from head on to grazing.
float pow4(float x) {
    return (x * x) * (x * x);
}

// Lays one wall over the light behind it. `dense` is from 0 to 1, where the ray runs along the glass. In
// liquid, where `dry` is 0, glass hardly mirrors.
vec3 through_wall(vec3 light, Illumination lit, Face face, vec3 ray, float dense, float dry, vec3 share, bool is_far) {
    vec3 normal = from_own(face.normal);
    float cosine = dot(normal, ray), both = dry * (.08 + .52 * pow4(1. - abs(cosine)));
    // Thick glass traps light, and gives it back as dark and bright lines.
    float glow = saturate(1.3 * abs(normal.y) - .2);
    vec3 trapped = diffuse_light(lit, UP) * COLOR * COLOR * COLOR * (.07 + .8 * glow * glow * face.edge);
    vec3 seen = mix(light * (.5 + .5 * COLOR), trapped, (.3 + .32 * dry) * max(dense, face.edge));
    seen = seen * (1. - both) + mirror_light(lit, normal, ray, vec3(both), is_far);
    return mix(light, min(seen, 1.), share);
}
#endif

void main() {
    compile_once();
    vec3 ray = normalize(ray_through(gl_FragCoord.xy));
    Line line = line_of(eye, ray, 1.2);
    Passage outer = through(line, 0), inner = through(line, 1);
    float mouth = through_mouth(line), entered = line.way.y < 0. ? mouth : 0.;
    float pixel = max(line.start, RADIUS) * pixel_angle, front = max(outer.share - entered, 0.);
    // The far side is seen from within: of glass, the outside; of an opaque ware, the hollow.
    vec2 steps = vec2(outer.span.x, GLASS != 0 ? outer.span.y : inner.span.y), distances = line.start + steps;
    Face near = face_at(line.from + line.way * steps.x, 0, 1.5 * pixel);
    Face far = face_at(line.from + line.way * steps.y, 1 - GLASS, 1.5 * pixel);
    vec3 near_point = eye + ray * distances.x, far_point = eye + ray * distances.y;
    front *= step(near_plane, distances.x);
    float back = (GLASS != 0 ? max(outer.share - mouth + entered, 0.) : entered) * step(near_plane, distances.y);
#if TRUTH
    if (front + back < .5) discard;
    result = front > back ? truth_of(near_point, from_own(near.normal), COLOR.r) : truth_of(far_point, -from_own(far.normal), COLOR.r);
#else
    vec3 pool = through_pool(near_point, from_own(near.normal), ray, pixel);
    vec2 shares = vec2(front * past_bodies(near_point, ray, distances.x, gl_FragCoord.xy), back * past_bodies(far_point, ray, distances.y, gl_FragCoord.xy));
    shares *= past_walls_of_pool(front > 0. ? near_point : far_point, pixel);
    // Liquid lies right against the hollow, whose wall therefore counts as a little farther than it is.
    vec2 depths = (distances + vec2(0, GLASS != 0 ? 0. : .5 * WALL)) * dot(ray, view_forward());
    vec2 dry = before_free_liquid(depths), turns = max(dry, SEE_THROUGH * (GLASS != 0 ? 1. : PASS == 1 ? .6 : 0.));
#if COVERED
    turns *= step(here_in(cover).x * distances * dot(ray, view_forward()), vec2(1.0001));
#endif
    vec4 beneath = here_in(frame);
    vec3 light = from_srgb(beneath.rgb);
    Illumination lit;
    lit.room = lit.open_sky = 1.;
    for (int i = 0; i < LAMP_COUNT; i++) lit.lamps[i] = lamp_at(i, near_point);
#if GLASS
    float dense = max(1. - inner.share, smoothstep(3.5, 12., walls_met(outer, inner))) * (WALL > 0. ? 1. : .4);
    shares *= turns;
    light = through_wall(light, lit, far, ray, .5 * dense, dry.y, shares.y * pool, true);
    light = through_wall(light, lit, near, ray, dense, dry.x, shares.x * pool, false);
    result = shares.x + shares.y > 0. ? vec4(to_srgb(light), beneath.a) : beneath;
#else
    float inward = back / (front + back + 1e-9);
    vec3 normal = from_own(normalize(mix(near.normal, -far.normal, inward) + 1e-9));
    // Within the hollow, light comes only through the mouth.
    lit.room = 1. - inward * .5 * saturate((TOP - line.from.y - line.way.y * steps.y) / RADIUS);
    for (int i = 0; i < LAMP_COUNT; i++) {
        Line back_up = line_of(far_point, lit.lamps[i].toward, 2. + lit.lamps[i].spread * RADIUS / pixel);
        lit.lamps[i].share *= mix(1., through_mouth(back_up), inward);
    }
    float glaze = fresnel(1.5, saturate(-dot(ray, normal)));
    vec3 reflectance = mix(vec3(glaze), mix(.55 * COLOR, vec3(1), glaze), IS_METAL) * lit.room;
    vec3 own = COLOR * diffuse_light(lit, normal) * (1. - glaze) * (1. - .8 * IS_METAL) + mirror_light(lit, normal, ray, reflectance, false);
    vec3 share = dot(shares, turns) * pool;
    result = share.g > 0. ? vec4(to_srgb(mix(light, min(own, 1.), share)), mix(beneath.a, 1., share.g)) : beneath;
#if PASS == 1
    float nearness = 1. / dot((inward > .5 ? far_point : near_point) - eye, view_forward());
    covering = max(here_in(cover).x, front + back > .7 ? nearness : 0.);
#endif
#endif
#endif
}
#endif
