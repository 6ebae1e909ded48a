// One container, handle or piece of a faucet, over whatever the frame holds: GLASS, or opaque. In PASS 0 it
// shades the floor. In pass 1 an opaque ware is drawn whole and writes its cover, and glass is drawn behind
// liquid that is SEE_THROUGH. In pass 2 each is drawn before that liquid.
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

layout(binding = 23) uniform sampler2D cover; // one over the depth of the opaque wares, or 0
layout(location = 0) out vec4 result;
#if PASS == 1 && !GLASS && !TRUTH
layout(location = 1) out float covering;
#endif

const vec3 UP = vec3(0, 1, 0);

vec4 here_in(sampler2D picture) {
    return unfiltered(picture, gl_FragCoord.xy / vec2(view_width, view_height));
}

// The share of a pixel that the pool's walls and the bodies leave in view.
float past_stage(vec3 point, vec3 ray, float distance) {
    float pixel = distance * pixel_angle;
    float share = OPEN != 0 || shore_distance(point.xz) < 0. ? 1. : in_view(point, pixel);
    return share * past_bodies(point, ray, distance, gl_FragCoord.xy);
}

// How much glass a line meets: about 2 through both walls, and far more along one.
float walls_met(Passage outer, Passage inner) {
    float hollow = WALL > 0. ? max(inner.span.y - inner.span.x, 0.) : 0.;
    return max(outer.span.y - outer.span.x - hollow, 0.) / (WALL > 0. ? WALL : .2 * RADIUS);
}

#if PASS == 0
vec3 light_through(vec3 point, Incoming lamp, float pixel) {
    float away = length((vec4(point, 1) * TO_OWN) - vec3(0, .3 * TOP, 0));
    Line line = line_of(point, lamp.toward, clamp(2. * lamp.spread * away, 2. * pixel, RADIUS) / pixel);
    Passage outer = through(line, 0);
    float share = line.start + outer.span.y > 0. ? outer.share : 0.;
#if GLASS
    Passage inner = through(line, 1);
    float wet = max(min(inner.span.y, (LEVEL - point.y) / max(lamp.toward.y, 1e-3) - line.start) - inner.span.x, 0.);
    // Glass and liquid turn light away from their edges, and gather it behind their middles.
    float rim = max(1. - inner.share * inner.share, .9 - (inner.span.y - inner.span.x) / RADIUS), lens = saturate(wet / RADIUS);
    vec3 left = COLOR * exp(-wet * OPACITY) * (.8 - .45 * saturate(rim)) * (1. - lens * (1.9 - 2.1 * lens));
    return 1. - share * (1. - left);
#else
    return vec3(1. - share);
#endif
}

void main() {
    compile_once();
    vec3 ray = normalize(ray_through(gl_FragCoord.xy));
    float distance = (SHADE_Y - eye.y) / min(ray.y, -1e-4), pixel = distance * pixel_angle;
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
    float seen = OPEN != 0 ? 1. : saturate(shore_distance(point.xz) / pixel + .5) * in_view(point, pixel);
    vec3 factor = mix(vec3(1), (left + 1e-6) / (whole + 1e-6), WET != 0 ? .7 * seen : seen);
    vec4 beneath = here_in(frame);
    result = any(lessThan(abs(factor - 1.), vec3(.002))) ? beneath : vec4(to_srgb(from_srgb(beneath.rgb) * factor), beneath.a);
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

// The share of this pass in drawing a point.
float turn_of(vec3 point, vec3 ray) {
    float depth = dot(point - eye, view_forward()), turn = 1.;
#if FREE
    vec3 aside = ray_right * depth, down = ray_down * depth;
    float before_all = before_liquid(point), before_deep = before_deep_liquid(point, aside, down);
#if !SEE_THROUGH
    turn = before_deep;
#elif PASS == 1
    turn = (GLASS != 0 ? 1. - before_all : 1.) * mix(.6, 1., before_deep);
#else
    turn = GLASS != 0 || at_pixel(liquid_nearness) > 0. ? before_all : 0.;
#endif
#endif
#if COVERED && !TRUTH
    turn *= step(here_in(cover).x * depth, 1.0001);
#endif
    return turn;
}

// The room has no floor of its own, but what stands on a table mirrors that.
vec3 surroundings(Illumination lit, vec3 mirrored, vec3 blur) {
    vec3 light = room_radiance(mirrored, blur) + diffuse_light(lit, UP) * (.35 * saturate(.6 - 3. * mirrored.y));
    // A lamp lights the wall behind it, which an upright side shows as a streak.
    for (int i = 0; i < LAMP_COUNT; i++) {
        vec2 toward = lit.lamps[i].toward.xz;
        float aside = (mirrored.x * toward.y - mirrored.z * toward.x) * inversesqrt(dot(toward, toward) + .01);
        float streak = saturate(1. - abs(aside) / (.16 + blur.z)) * saturate(4. - 5. * abs(mirrored.y));
        light += lamps[i].intensity * (lit.lamps[i].share * 9. * streak * streak * .16 / (.16 + blur.z));
    }
    return light;
}

vec3 mirror_light(Illumination lit, vec3 normal, vec3 ray, vec3 reflectance) {
    vec3 mirrored = reflect(ray, normal), blur = vec3(.08 + 1.5 * length(fwidthFine(normal)));
    vec3 light = reflectance * surroundings(lit, mirrored, blur);
    for (int i = 0; i < LAMP_COUNT; i++) light += highlight(i, lit.lamps[i], mirrored, reflectance, blur.z, 1.);
    return light;
}

#if GLASS
// Lays one wall over the light behind it. `dense` is from 0 to 1, where the ray runs along the glass.
vec3 through_wall(vec3 light, Illumination lit, Face face, vec3 ray, float dense, vec3 share) {
    vec3 normal = from_own(face.normal);
    float cosine = dot(normal, ray), one = fresnel(1.5, abs(cosine));
    vec3 seen = light * mix(vec3(1), COLOR, .5);
    // Thick glass traps light, and gives it back as dark and bright lines.
    float glow = saturate(1.3 * abs(normal.y) - .2);
    vec3 trapped = diffuse_light(lit, UP) * COLOR * COLOR * COLOR * (.07 + .8 * glow * glow * face.edge);
    seen = mix(seen, trapped, .62 * max(dense, face.edge));
#if PASS == 2
    float both = min(2. * one / (1. + one), .6);
    seen = seen * (1. - both) + mirror_light(lit, cosine > 0. ? -normal : normal, ray, vec3(both));
#endif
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
    vec2 shares = vec2(front * past_stage(near_point, ray, distances.x), back * past_stage(far_point, ray, distances.y));
    // Liquid lies right against the hollow, whose wall therefore counts as a little farther than it is.
    vec2 turns = vec2(turn_of(near_point, ray), turn_of(far_point + ray * (GLASS != 0 ? 0. : .5 * WALL), ray));
    vec4 beneath = here_in(frame);
    vec3 light = from_srgb(beneath.rgb);
    Illumination lit;
    lit.room = lit.open_sky = 1.;
    for (int i = 0; i < LAMP_COUNT; i++) lit.lamps[i] = lamp_at(i, near_point);
#if GLASS
    float dense = max(1. - inner.share, smoothstep(3.5, 12., walls_met(outer, inner))) * (WALL > 0. ? 1. : .4);
    shares *= turns;
    light = through_wall(light, lit, far, ray, .5 * dense, shares.y * pool);
    light = through_wall(light, lit, near, ray, dense, shares.x * pool);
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
    vec3 own = COLOR * diffuse_light(lit, normal) * (1. - glaze) * (1. - .8 * IS_METAL) + mirror_light(lit, normal, ray, reflectance);
    vec3 share = dot(shares, turns) * pool;
    result = share.g > 0. ? vec4(to_srgb(mix(light, min(own, 1.), share)), mix(beneath.a, 1., share.g)) : beneath;
#if PASS == 1
    float nearness = 1. / dot((inward > .5 ? far_point : near_point) - eye, view_forward());
    covering = max(here_in(cover).x, shares.x + shares.y > .7 ? nearness : 0.);
#endif
#endif
#endif
}
#endif
