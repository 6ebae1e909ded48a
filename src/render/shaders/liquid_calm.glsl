// Calm liquid, a block of BLOCK_WIDTH × 2 pixels at a time. The block shares what varies slowly: the
// search for the surface, the light that arrives and the filter widths. Four facets carry the waves,
// and each pixel looks up the sharp things, which are the pattern, the tiles and the mirror images.
#define IN_BLOCKS
#include "liquid"

layout(location = 0) out uvec4 upper_row;
layout(location = 1) out uvec4 lower_row;

const vec2 BLOCK = vec2(BLOCK_WIDTH, 2);
// How far either side of the middle the facets lie, in pixels: where a line through them errs least.
const float APART = BLOCK_WIDTH == 2 ? .5 : 1.118;

// `from` plus `times` the other.
Facet plus(Facet from, Facet other, float times) {
    return Facet(from.point + other.point * times, from.normal, from.mirrored + other.mirrored * times,
                 from.through + other.through * times, from.reflectance + other.reflectance * times,
                 from.clearance + other.clearance * times, from.place + other.place * times,
                 from.path + other.path * times, from.diffuse + other.diffuse * times);
}

// The mean of two parallel steps, each this many pixels long.
Change change(Facet from, Facet to, Facet also_from, Facet also_to, float pixels) {
    float scale = .5 / pixels;
    return Change((to.mirrored - from.mirrored + also_to.mirrored - also_from.mirrored) * scale,
                  (to.clearance - from.clearance + also_to.clearance - also_from.clearance) * scale,
                  (to.place - from.place + also_to.place - also_from.place) * scale);
}

// `pixel` is what a step across and a step down cover of the surface, in x and z.
uint pixel_code(Facet facet, Patch around, mat2 pixel, vec2 offset) {
    // The way to a near lamp turns about as fast as the mirrored ray.
    for (int i = 0; i < LAMP_COUNT; i++)
        around.lit.lamps[i].toward.xz -= pixel * (1. / around.lit.lamps[i].distance) * offset;
#if CLEAR
    // Caustics are too sharp to share outright, so they follow the gradient between blocks.
    // Unbounded, it would leave dark specks beside a thin bright line.
    vec3 light = around.depths.floor_light, most = .6 * light;
    around.depths.floor_light += mat2x3(clamp(dFdxFine(light), -most, most), clamp(dFdyFine(light), -most, most)) * (offset / BLOCK);
#endif
#if SOLIDS && !SUNKEN
    // So does the way to a mirrored solid, unless the next block meets none.
    float path = around.mirrored_solid.path;
    vec2 growth = vec2(dFdxFine(path), dFdyFine(path));
    growth *= step(-.5, path + growth * (1. - 2. * mod(floor(gl_FragCoord.xy), 2.)));
    around.mirrored_solid.path = path < 0. ? path : max(path + dot(growth, offset / BLOCK), 0.);
#endif
#if BODIES && !SUNKEN
    // So does the outline of a body's mirror image.
    float open = around.lit.open_sky;
    around.lit.open_sky = saturate(open + dot(vec2(dFdxFine(open), dFdyFine(open)), offset / BLOCK));
#endif
    return liquid_code(liquid_light(facet, around));
}

// Not a loop, which would be too long for the compiler to unroll.
uvec4 row_codes(Facet left, Facet right, Patch around, mat2 pixel, float y) {
    left = lit_facet(left, around);
    Facet apart = plus(lit_facet(right, around), left, -1.);
#define CODE(x) pixel_code(plus(left, apart, .5 + .5 * x / APART), around, pixel, vec2(x, y))
#if BLOCK_WIDTH == 4
    return uvec4(CODE(-1.5), CODE(-.5), CODE(.5), CODE(1.5));
#else
    return uvec4(CODE(-.5), CODE(.5), 0, 0);
#endif
}

Facet facet_beside(vec3 middle, vec2 slope, vec2 offset, vec2 own_slope, vec3 ray) {
    return facet_at(middle.xz + offset, vec3(own_slope, middle.y + dot(slope, offset)), ray);
}

void main() {
    vec3 ray = ray_through(BLOCK * gl_FragCoord.xy);
    // Blocks reach over the horizon, to which they are trimmed later.
    if (OPEN != 0) ray.y = min(ray.y, -.5 * pixel_angle);
    vec2 slope;
    float along = step_to_surface(ray, 2, slope);
    vec3 point = eye + ray * along;

    // From the middle to a facet: on the tangent plane, and as a turn of the unit ray.
    float rate = closing_rate(ray, slope);
    vec2 right = APART * along * (ray_right.xz + ray.xz * (ray_right.y - dot(slope, ray_right.xz)) / rate);
    vec2 down = .5 * along * (ray_down.xz + ray.xz * (ray_down.y - dot(slope, ray_down.xz)) / rate);
    // Each look-up is a call, over which all else is put aside, so they come first.
    mat2 on_left = slopes_beside(point.xz - right, down), on_right = slopes_beside(point.xz + right, down);
    float shrink = inversesqrt(dot(ray, ray));
    vec3 unit = ray * shrink;
#if CLEAR && GROUND
    vec3 normal = normalize(vec3(-slope.x, 1, -slope.y));
    aim_at_floor(point, REFRACTION != 0 ? refracted(unit, normal, max(-dot(unit, normal), 0.)) : unit);
#endif
    vec3 turn_right = (ray_right - unit * dot(unit, ray_right)) * (APART * shrink);
    vec3 turn_down = (ray_down - unit * dot(unit, ray_down)) * (.5 * shrink);

    Facet a = facet_beside(point, slope, -right - down, on_left[0], unit - turn_right - turn_down);
    Facet b = facet_beside(point, slope, right - down, on_right[0], unit + turn_right - turn_down);
    Facet c = facet_beside(point, slope, down - right, on_left[1], unit - turn_right + turn_down);
    Facet d = facet_beside(point, slope, right + down, on_right[1], unit + turn_right + turn_down);
    Patch around = patch_at(point, normalize(b.mirrored + c.mirrored), normalize(b.through + c.through),
                            change(a, b, c, d, 2. * APART), change(a, c, b, d, 1.));

    mat2 pixel = mat2(right / APART, 2. * down);
    upper_row = row_codes(a, b, around, pixel, -.5);
    lower_row = row_codes(c, d, around, pixel, .5);
}
