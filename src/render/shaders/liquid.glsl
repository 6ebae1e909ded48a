// How a liquid looks, for the shaders that draw it. The texture's defines are CLEAR, TURBID, METAL,
// IMAGE, NET, TONED, and the cues REFLECTION, HIGHLIGHTS, REFRACTION, CAUSTICS and SHADOWS.
#if CLEAR && !TURBID
#define TOO_FAINT_FOR_SOLIDS // its surface scatters no light for them to shade
#endif
#define RELAYED
#include "uniforms"
#include "color"
#include "shadows"
#include "lighting"
#include "surface"
#if CLEAR
#include "basin"
#include "depths"
#endif

// LOOSE liquid is drawn after the solids, whose mirror images are gone by then.
#if SOLIDS && !SUNKEN && !defined(LOOSE)
#define MIRRORS_SOLIDS 1
#else
#define MIRRORS_SOLIDS 0
#endif

// What one pixel sees of the surface.
struct Facet {
    vec3 point, normal, mirrored, through;
    float reflectance; // for a metal, how far its colour gives way to white
    float clearance;   // by which the mirrored ray passes over the rim
    vec2 place;        // in the pattern, or on the unfolded basin
    float path;        // to the basin
    vec3 diffuse;      // the light on it, once it is lit
};

// `found` is as surface_at gives it, and `ray` has unit length.
Facet facet_facing(vec2 place, vec3 found, vec3 normal, vec3 ray) {
    Facet facet;
    facet.point = vec3(place.x, found.z, place.y);
    facet.normal = normal;
    float cosine = max(-dot(ray, facet.normal), 0.);
    facet.mirrored = ray + 2. * cosine * facet.normal;
    facet.reflectance = fresnel(METAL != 0 ? 1.1 : refractive_index, cosine);
#if OPEN
    facet.clearance = 1.;
#elif SHAPED
    float height = min(steps_to_wall(place, facet.mirrored.xz) * facet.mirrored.y, 2. * rim_top - found.z);
    facet.clearance = .7 * (height - max(rim_top - found.z, 0.));
#else
    vec2 over_rim = place * facet.mirrored.y + facet.mirrored.xz * max(rim_top - found.z, 0.);
    over_rim = pool_half * facet.mirrored.y - abs(over_rim);
    facet.clearance = min(over_rim.x, over_rim.y);
#endif
#if CLEAR
    facet.through = REFRACTION != 0 ? refracted(ray, facet.normal, cosine) : ray;
    facet.path = basin_distance(facet.point, facet.through);
    facet.place = unfolded(facet.point + facet.through * facet.path);
#else
    facet.through = ray;
    facet.path = 0.;
    facet.place = place + found.xy * pattern_sway;
#endif
    facet.diffuse = vec3(0);
    return facet;
}

Facet facet_at(vec2 place, vec3 found, vec3 ray) {
    return facet_facing(place, found, vec3(-found.x, 1, -found.y) * inversesqrt(1. + dot(found.xy, found.xy)), ray);
}

// What changes slowly enough for a block of pixels to share.
struct Patch {
    Illumination lit;
    vec3 blur;
    float rim_sharpness;
    float pattern_blur; // texels in a pixel
#if CLEAR
    Depths depths;
#endif
#if MIRRORS_SOLIDS
    Meeting mirrored_solid;
#endif
};

Illumination liquid_illumination(vec3 point, vec3 mirrored, float blur) {
    Illumination lit = illumination_at(point, vec3(0, 1, 0), -1);
#if SHADOWS
    shade_by_rim(lit, point);
#endif
    // A ray that stays low meets the next wave before it can meet the white wall.
    lit.mirrored_solid = mix(.5 * liquid_color, vec3(.5), saturate(4. * mirrored.y - 1.));
    for (int body = 0; !bool(SUNKEN) && body < SPHERES; body++) {
        float open = past_sphere(spheres[body], point, mirrored, 1e9, blur, .8 * softness_at(point));
        lit.mirrored_solid = mix(.6 * spheres[body].color, lit.mirrored_solid, open);
        lit.open_sky *= open;
    }
    lit.mirrored_solid *= diffuse_light(lit, vec3(0, 1, 0));
    return lit;
}

// How a facet changes in one pixel.
struct Change {
    vec3 mirrored;
    float clearance;
    vec2 place;
};

Patch patch_at(vec3 point, vec3 mirrored, vec3 through, Change across, Change down) {
    Patch around;
#if SHAPED
    point.xz = within_walls(point.xz);
#else
    point.xz = clamp(point.xz, -.999 * pool_half, .999 * pool_half);
#endif
    vec3 turn = across.mirrored * across.mirrored + down.mirrored * down.mirrored;
#if OPEN
    // Waves too small to see still scatter what they mirror.
    turn += swell_steepest * swell_steepest * saturate(surface_level / 8.);
#endif
    around.blur = sqrt(vec3(turn.xz, turn.x + turn.y + turn.z) + 16. * roughness * roughness + 1e-10);
    around.rim_sharpness = 1. / (abs(across.clearance) + abs(down.clearance) + (.06 + 4. * roughness) * rim_top + 1e-9);
    around.lit = liquid_illumination(point, mirrored, around.blur.z);
    float moved = max(dot(across.place, across.place), dot(down.place, down.place));
    around.pattern_blur = sqrt(moved) * pattern_scale.x * pattern_side;
#if CLEAR
    around.depths = depths_at(point, through, around.lit, across.place, down.place);
#endif
#if MIRRORS_SOLIDS
    around.mirrored_solid = Meeting(meet_solids(point, mirrored, softness_at(point)).path, -1.);
#endif
    return around;
}

// Its clearance becomes the share of the mirror image that is over the rim, not yet clamped.
Facet lit_facet(Facet facet, Patch around) {
    facet.diffuse = diffuse_light(around.lit, facet.normal);
    facet.clearance = facet.clearance * around.rim_sharpness + .5;
    return facet;
}

vec3 color_at(vec2 place, float blur) {
#if IMAGE
    return textureLod(pattern, place * pattern_scale + .5, log2(blur) - .25).rgb;
#elif NET
    vec2 texel = place * (pattern_scale.x * pattern_side), whole = floor(texel), part = texel - whole;
    vec4 corners = unfiltered(pattern, (whole + .5) * (1. / pattern_side));
    vec2 rows = corners.xz + (corners.yw - corners.xz) * part.x;
    // Where waves squeeze the net past what a pixel can show, it fades rather than flickers.
    float faded = saturate(.2 * blur - .5);
    vec3 dim = .8 * liquid_color, range = glow_color - dim;
    return (dim + range * (faded * mean_glow)) + (range * (1. - faded)) * (rows.x + (rows.y - rows.x) * part.y);
#else
    return liquid_color;
#endif
}

const vec3 LUMINANCE = vec3(.2126, .7152, .0722);

// Matching's adjustment of the luminance that the display would show. The colour stays.
vec3 toned(vec3 light) {
#if TONED
    light = min(light, 1.) + 1e-6;
    light *= max(tone_gain + tone_offset / dot(light, LUMINANCE), 0.);
#endif
    return light;
}

vec3 untoned(vec3 light) {
#if TONED
    light += 1e-6;
    light *= max(1. - tone_offset / dot(light, LUMINANCE), 0.) / tone_gain;
#endif
    return light;
}

// For a lit facet: the light from within the liquid, or a metal's colour.
vec3 inner_light(Facet facet, Patch around) {
    vec3 light = color_at(facet.place, around.pattern_blur) * (METAL != 0 ? vec3(1) : facet.diffuse);
#if CLEAR
    light = depths_light(around.depths, facet.point, facet.through, max(facet.path, 0.), facet.place, light);
#endif
    return light;
}

vec3 under_surface(vec3 inner, Facet facet, Patch around) {
#if METAL
    vec3 base = vec3(0), reflectance = mix(inner, vec3(1), facet.reflectance);
#else
    vec3 base = inner, reflectance = vec3(facet.reflectance);
#endif
    around.lit.open_sky *= saturate(facet.clearance);
    vec3 light = coated(base, around.lit, facet.mirrored, reflectance, around.blur);
#if MIRRORS_SOLIDS
    vec4 image = layer_along(mirrored_layer, facet.point, facet.mirrored, around.mirrored_solid);
    light = mix(light, base, image.a) + REFLECTION * reflectance * (image.rgb - image.a * base);
#endif
    return toned(light);
}

vec3 liquid_light(Facet facet, Patch around) {
    return under_surface(inner_light(facet, around), facet, around);
}
