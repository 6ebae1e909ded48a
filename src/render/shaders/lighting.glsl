// The room and the lamps, as they light a surface and as it mirrors them.
//
// Mirror images are filtered over `blur`, the range of directions within one pixel, widened by the
// roughness: that of their x, of their z, and in all.
// That is what keeps highlights from crawling.

// A liquid's texture may turn these off.
#ifndef SHADOWS
#define REFLECTION 1
#define HIGHLIGHTS 1
#define SHADOWS 1
#define METAL 0
#endif
// Wide blocks are used only away from the bodies that stand out of the liquid.
#ifdef BLOCK_WIDTH
#define SUNKEN (BLOCK_WIDTH > 2)
#else
#define SUNKEN 0
#endif

struct Incoming {
    vec3 toward;
    float distance;
    float spread; // angular radius
    float share;  // of the lamp's intensity, on a card that faces it; shadows included
};

struct Illumination {
    float room;     // the share of the room's light that arrives
    float open_sky; // the share of the mirror image that no solid hides
    vec3 mirrored_solid;
    Incoming lamps[LAMP_SLOTS];
};

bool is_among(uint lamp_bits, int lamp) {
    return (lamp_bits >> lamp & 1u) != 0u;
}

// Before any shadow.
Incoming lamp_at(int index, vec3 point) {
    Lamp lamp = lamps[index];
    vec3 offset = lamp.position - point;
    float squared = dot(offset, offset) + 1e-12, inverse = inversesqrt(squared);
    float aimed = -dot(offset, lamp.facing) * inverse;
    bool panel = is_among(AREA_LAMPS, index);
    float within = panel ? inversesqrt(squared + lamp.radius * lamp.radius) : min(inverse, 1. / lamp.radius);
    float beam = panel ? max(aimed, 0.) : 1.;
    if (is_among(SPOT_LAMPS, index)) beam = soft_step(2. * (aimed - lamp.cone_edge) * lamp.cone_sharpness - 1.);
    return Incoming(offset * inverse, squared * inverse, lamp.radius * within, beam * within * within);
}

// Two pixels at this point: the sharpest edge that a block of pixels can share.
float softness_at(vec3 point) {
    return 2. * pixel_angle * distance(point, eye);
}

// `skipped` is the sphere that the point lies on, or BODIES plus the solid, or -1.
Illumination illumination_at(vec3 point, vec3 normal, int skipped) {
    Illumination lit;
    lit.room = lit.open_sky = 1.;
    lit.mirrored_solid = vec3(0);
    for (int i = 0; i < LAMP_COUNT; i++) lit.lamps[i] = lamp_at(i, point);
#if BODIES && SHADOWS && !SUNKEN
    float softness = softness_at(point);
    for (int body = 0; body < SPHERES; body++) {
        Sphere sphere = spheres[body];
        lit.room *= body == skipped ? 1. : room_past_sphere(sphere, point, normal);
        for (int i = 0; i < LAMP_COUNT; i++) {
            Incoming lamp = lit.lamps[i];
            float open = past_sphere(sphere, point, lamp.toward, lamp.distance, lamp.spread, softness);
            lit.lamps[i].share *= body == skipped ? 1. : open;
        }
    }
#endif
#if SOLIDS && SHADOWS && !SUNKEN && !defined(TOO_FAINT_FOR_SOLIDS)
#ifndef OUTSIDE_POOL
    lit.room *= room_past_solids(point, normal, skipped - BODIES);
#endif
    for (int i = 0; i < LAMP_COUNT; i++) {
        Incoming lamp = lit.lamps[i];
        lit.lamps[i].share *= past_solids(i, point, lamp.toward, lamp.distance, lamp.spread, softness_at(point), skipped - BODIES);
    }
#endif
    return lit;
}

// For a point in the pool.
void shade_by_rim(inout Illumination lit, vec3 point) {
    lit.room *= room_past_walls(point);
    for (int i = 0; i < LAMP_COUNT; i++)
        lit.lamps[i].share *= past_rim(point, lamps[i].position, lit.lamps[i].spread);
}

#if ENVIRONMENT
const float ENVIRONMENT_SIDE = 1024.; // as in environment.c

vec3 room_radiance(vec3 direction, vec3 blur) {
    direction = room_direction(direction);
    vec2 place = direction.xz * inversesqrt(8. + 8. * direction.y + 1e-6) + .5;
    return ambient * textureLod(environment, place, log2(blur.z * ENVIRONMENT_SIDE / 4.)).rgb;
}

vec3 room_irradiance(vec3 normal) {
    vec3 way = room_direction(normal), along = max(way, 0.), against = min(way, 0.);
    return ambient * (mat3(irradiance[0], irradiance[2], irradiance[4]) * (along * along) +
                      mat3(irradiance[1], irradiance[3], irradiance[5]) * (against * against));
}
#elif SKY
// Deep blue overhead and pale at the horizon. Its light on level ground has a luminance of 1.
const vec3 ZENITH = vec3(.42, .78, 1.7), HORIZON = vec3(1.95, 2.15, 2.35);

vec3 room_radiance(vec3 direction, vec3 blur) {
    // A ray that dips meets the next wave, which mirrors the sky again.
    float low = saturate(1. - abs(room_direction(direction).y) - .3 * blur.z);
    return ambient * mix(ZENITH, HORIZON, low * low);
}

vec3 room_irradiance(vec3 normal) {
    return ambient * mix(ZENITH, HORIZON, 1. / 6.) * (.75 + .25 * room_direction(normal).y);
}
#else
// The room is a dim dome with one softbox beyond the pool, graded as a photographer lights water: any
// tilt of the surface changes its brightness, and the softbox's edges draw contours. Places in the
// sky are a direction's x and z, in which area is in proportion to light on level ground.
const vec2 SOFTBOX_CENTER = vec2(-.05, -.64), SOFTBOX_HALF = vec2(.45, .19);
const vec2 SOFTBOX_GRADE = vec2(-1., -3.4);
const vec3 SOFTBOX_TINT = vec3(.62, 1.08, 1.3);
const float SOFTBOX_SHARE = .75, SOFTBOX_SOFTNESS = .02;
const float FILL = .3; // a weaker twin on the near side, which gives steep waves their shape
// Over the softbox, the cube of the grade has this mean.
const vec2 GRADE_RANGE = SOFTBOX_GRADE * SOFTBOX_HALF;
const float MEAN_GRADE = 1. + dot(GRADE_RANGE, GRADE_RANGE);
const float SOFTBOX = SOFTBOX_SHARE * 3.14159 / (4. * SOFTBOX_HALF.x * SOFTBOX_HALF.y * MEAN_GRADE * (1. + FILL));
// The room's light on a matte surface, to first order in its normal. It is 1 on level ground.
const vec4 ROOM_IRRADIANCE = vec4(-.1, .4, -.06, .6);

vec3 room_radiance(vec3 direction, vec3 blur) {
    direction = room_direction(direction);
    // Brackets gather what a block of pixels shares.
    vec2 place = vec2(direction.x, -abs(direction.z)), reach = .5 * (SOFTBOX_SOFTNESS + blur.xy);
    vec2 from = max(place - reach, SOFTBOX_CENTER - SOFTBOX_HALF), to = min(place + reach, SOFTBOX_CENTER + SOFTBOX_HALF);
    vec2 inside = max(to - from, 0.);
    float grade = max((1. - dot(SOFTBOX_CENTER, SOFTBOX_GRADE)) + dot(from + to, .5 * SOFTBOX_GRADE), 0.);
    float strength = (METAL != 0 ? 1. : ambient) * .25 * SOFTBOX / (reach.x * reach.y);
    float softbox = (inside.x * inside.y * grade) * (grade * grade * (direction.z < 0. ? strength : FILL * strength));
    vec3 radiance = saturate(4. * direction.y) * (((METAL != 0 ? 1. : ambient) * (1. - SOFTBOX_SHARE)) + softbox * SOFTBOX_TINT);
#if METAL
    // The softbox is made for water, which mirrors a fortieth as much. A metal would be all white.
    radiance = vec3(ambient * radiance.g / (3. + .66 * radiance.g));
#endif
    return radiance;
}

vec3 room_irradiance(vec3 normal) {
    return vec3(ambient * dot(ROOM_IRRADIANCE, vec4(room_direction(normal), 1)));
}
#endif

vec3 diffuse_light(Illumination lit, vec3 normal) {
    vec3 light = lit.room * room_irradiance(normal);
    for (int i = 0; i < LAMP_COUNT; i++)
        light += lamps[i].intensity * lit.lamps[i].share * max(dot(normal, lit.lamps[i].toward), 0.);
    return light;
}

// The index times the cosine of the refracted ray, which Snell's law and Fresnel's both need.
float inner_cosine(float index, float cosine) {
    return sqrt(index * index - 1. + cosine * cosine);
}

// The share of unpolarised light that a dielectric mirrors.
float fresnel(float index, float cosine) {
    float inner = inner_cosine(index, cosine), sum = inner + cosine, difference = inner - cosine;
    float above = cosine * sum - 1., below = cosine * difference + 1.;
    float shared_part = difference / (sum * below + 1e-9);
    return .5 * shared_part * shared_part * (above * above + below * below);
}

// The share of a pixel, `blur` wide, that falls within a stripe.
float stripe(float offset, float half_width, float blur) {
    float size = max(half_width, blur / 2.);
    float peak = half_width / size, steepness = peak / min(2. * half_width, blur);
    return clamp((size * steepness + .5 * peak) - abs(offset) * steepness, 0., peak);
}

// A lamp's mirror image. Where it would be clipped it is clipped before it is blurred, or it would
// come out brighter than in a finer picture.
vec3 highlight(int index, Incoming seen, vec3 mirrored, vec3 reflectance, float blur, float open) {
    Lamp lamp = lamps[index];
    vec3 image = lamp.intensity * (seen.share / (seen.spread * seen.spread));
    if (is_among(AREA_LAMPS, index)) {
        float aimed = max(-dot(seen.toward, lamp.facing), 1e-4);
        vec3 offset = mirrored * (aimed / max(-dot(mirrored, lamp.facing), 1e-4)) - seen.toward;
        vec2 half_size = vec2(lamp.half_width, lamp.half_height) / seen.distance;
        return min(reflectance * (image / aimed), 1.2) * (open * stripe(dot(offset, lamp.across), half_size.x, blur) *
                                                          stripe(dot(offset, lamp.upward), half_size.y, blur));
    }
    // A small image is spread both ways. Waves mostly stretch it along one, so only that is clipped.
    float thinned = min(2. * seen.spread / blur, 1.);
    return min(reflectance * (image * thinned), 1.2) * (open * stripe(distance(mirrored, seen.toward), seen.spread, blur));
}

// `base` under a coat that mirrors this share of what lies in the direction `mirrored`.
vec3 coated(vec3 base, Illumination lit, vec3 mirrored, vec3 reflectance, vec3 blur) {
    vec3 light = base;
#if REFLECTION
    vec3 open = reflectance * lit.open_sky;
    light = base * (1. - reflectance) + lit.mirrored_solid * (reflectance - open) + room_radiance(mirrored, blur) * open;
#endif
#if HIGHLIGHTS
    for (int i = 0; i < LAMP_COUNT; i++) light += highlight(i, lit.lamps[i], mirrored, reflectance, blur.z, lit.open_sky);
#endif
    return light;
}

// Plastic, from matte at a gloss of 0 to polished at 1. `curving` is the turn of the normal in a pixel.
vec3 plastic(vec3 color, float gloss, Illumination lit, vec3 normal, vec3 ray, float curving) {
    vec3 reflectance = vec3(gloss * fresnel(1.5, saturate(-dot(ray, normal))));
    return coated(color * diffuse_light(lit, normal), lit, reflect(ray, normal), reflectance, vec3(.12 + 1.5 * curving));
}
