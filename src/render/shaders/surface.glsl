// Finds where a ray from the eye meets the liquid. `along` counts in lengths of the ray.

const int MAX_STEPS = 48;

#if OPEN
// The mipmap level that suits the ray in hand. Far waves would otherwise sparkle.
float surface_level = 0.;

// As `surface`, and both layers repeat. The second has the wake too, and holds only around that.
layout(binding = 19) uniform sampler2DArray sea;

vec3 surface_at(vec2 place) {
    vec2 apart = abs(place - wake_center) * surface_scale;
    return textureLod(sea, vec3(place * surface_scale + .5, max(apart.x, apart.y) < .5), surface_level).xyz;
}

void filter_surface_for(vec3 ray) {
    float sine = max(-ray.y * inversesqrt(dot(ray, ray)), pixel_angle);
    surface_level = max(log2(abs(eye.y) * pixel_angle * texels_a_metre / (sine * pow(sine, .75))), 0.);
}

#define surface_near surface_at

mat2 slopes_beside(vec2 place, vec2 offset) {
    return mat2(surface_at(place - offset).xy, surface_at(place + offset).xy);
}
#else
vec3 surface_at(vec2 place) {
    return textureLod(surface, place * surface_scale + .5, 0.).xyz;
}

void filter_surface_for(vec3 ray) {}

// A bilinear look-up takes four fetches, which are most of what calm liquid costs. These two take one.

const float SLOPE_UNIT = 1. / 16000., PLANE_SLOPE_UNIT = 1. / 31.; // as in surface_rows.h

// The nearest texel's slope, and the height of its tangent plane.
vec3 surface_near(vec2 place) {
    vec2 texel = clamp((place * surface_scale + .5) * surface_size, vec2(.5), surface_size - .5), whole = floor(texel);
    int bits = floatBitsToInt(unfiltered(planes, (whole + .5) * (1. / surface_size)).x);
    vec2 slope = vec2(ivec2(bits << 18, bits << 25) >> 25) * PLANE_SLOPE_UNIT;
    return vec3(slope, intBitsToFloat(bits & ~0x3fff) + dot(slope, (texel - whole - .5) * texel_size));
}

// The slope at a place, and how it changes over a short offset.
mat2 slope_at(vec2 place, vec2 offset) {
    vec2 texel = clamp((place * surface_scale + .5) * surface_size + .5, vec2(1), surface_size - .002);
    vec2 whole = floor(texel), part = texel - whole, moved = offset * (surface_scale * surface_size);
    ivec4 corners = floatBitsToInt(unfiltered(slopes, (whole + .5) * (1. / surface_size)));
    vec4 along_x = vec4(corners << 16 >> 16), along_z = vec4(corners >> 16);
    vec4 before = vec4(along_x.xy, along_z.xy), rise = vec4(along_x.zw, along_z.zw) - before, columns = before + rise * part.y;
    vec2 across = columns.yw - columns.xz, down = rise.xz + (rise.yw - rise.xz) * part.x;
    return mat2(columns.xz + across * part.x, across * moved.x + down * moved.y) * SLOPE_UNIT;
}

// The slopes either side of a place. Wide blocks are used where texels are large, and there one look-up does.
mat2 slopes_beside(vec2 place, vec2 offset) {
#if defined(BLOCK_WIDTH) && BLOCK_WIDTH > 2
    mat2 found = slope_at(place, offset);
    return mat2(found[0] - found[1], found[0] + found[1]);
#else
    return mat2(slope_at(place - offset, vec2(0))[0], slope_at(place + offset, vec2(0))[0]);
#endif
}
#endif

// How fast the ray closes on a surface of this slope; kept clear of zero, where it would graze.
float closing_rate(vec3 ray, vec2 slope) {
    return max(dot(slope, ray.xz) - ray.y, .3 * abs(ray.y) + 1e-6);
}

// Returns how far above the surface the ray was.
float newton_step(vec3 ray, inout float along, out vec2 slope) {
    vec3 point = eye + ray * along, found = surface_near(point.xz);
    slope = found.xy;
    along += (point.y - found.z) / closing_rate(ray, slope);
    return point.y - found.z;
}

// Newton's method from the still level, for a ray that is steeper than the waves. A step leaves an
// error of second order, so the last one may be several tolerances long. In a plain pool the surface
// is never far from that level, and a fixed count of steps is quicker than a loop.
float step_to_surface(vec3 ray, int plain_steps, out vec2 slope) {
    filter_surface_for(ray);
    float along = -eye.y / ray.y;
#if SHAPED || MOVES
    float limit = 6. * tolerance;
    for (int steps = 1; abs(newton_step(ray, along, slope)) > limit && steps < 4; steps++) continue;
#else
    for (int steps = 0; steps < plain_steps; steps++) newton_step(ray, along, slope);
#endif
    return along;
}

// Walks down from the highest crest in steps too short to pass through the steepest wave.
// Returns a negative number for a ray that never comes down.
float search_surface(vec3 ray) {
    vec2 slope;
    filter_surface_for(ray);
    float along = eye.y > highest ? (highest - eye.y) / min(ray.y, -1e-6) : 0.;
#if !OPEN
    vec2 walls = (-sign(ray.xz) * pool_half - eye.xz) / (ray.xz + 1e-12);
    along = max(along, min(max(walls.x, walls.y), (lowest - eye.y) / min(ray.y, -1e-6)));
#endif
    float stride = 1. / max(steepest * length(ray.xz) - ray.y, 1e-6), gap;
    // Far off, a pixel is more than the usual tolerance.
    float near_enough = OPEN != 0 ? max(tolerance, along * pixel_angle) : tolerance;
    int steps = 0;
    do {
        vec3 point = eye + ray * along, found = surface_at(point.xz);
        gap = point.y - found.z;
        slope = found.xy;
        along += gap * (gap > near_enough ? stride : 1. / closing_rate(ray, slope));
    } while (gap > near_enough && ++steps < MAX_STEPS);
    return gap > near_enough && ray.y >= 0. ? -1. : along;
}

// The share of a pixel at this place that lies within the walls.
float share_within(vec2 place, vec2 across, vec2 down) {
#if SHAPED
    vec3 shore = shore_at(place);
    return saturate(shore.z / (length(vec2(dot(shore.xy, across), dot(shore.xy, down))) + 1e-10) + .5);
#else
    vec2 share = clamp((pool_half - abs(place)) * inversesqrt(across * across + down * down + 1e-20) + .5, 0., 1.);
    return share.x * share.y;
#endif
}

// The share of a pixel that shows liquid, given where its ray meets the surface; and the part of that
// which is the side of a wave that stands higher than the walls.
vec2 liquid_coverage(vec3 ray, float along) {
    vec3 point = eye + ray * along;
#if OPEN
    float share = eye.y > highest ? saturate(.5 - normalize(ray).y / pixel_angle) : float(along > 0.), side = 0.;
#elif defined(FAR_FROM_WALLS)
    float share = 1., side = 0.;
#else
    vec2 across = dFdx(point.xz), down = dFdy(point.xz);
    float share = share_within(point.xz, across, down);
    float side = max(share_within(point.xz + ray.xz * (max(point.y - rim_top, 0.) / max(-ray.y, 1e-6)), across, down) - share, 0.);
    side = point.y > rim_top ? side : 0.;
    share = along > 0. ? (share + side) * in_view(point, along * pixel_angle) : 0.;
#endif
#if GROUND
    float depth = surface_at(point.xz).z - ground_at(point.xz).z;
    share *= saturate(depth / (length(vec2(dFdx(depth), dFdy(depth))) + 1e-10));
#endif
    return vec2(share, side);
}

// Where the rim's edge crosses a pixel, the stage has mixed in what the liquid hides. The next pixel
// landwards has the rim alone.
vec4 over_stage(vec3 light, vec2 covered) {
    float coverage = covered.x;
    light *= 1. - .4 * covered.y;
    vec2 seaward = vec2(dFdxFine(coverage), dFdyFine(coverage));
    vec2 landward = coverage > 0. ? -sign(seaward) * step(.5 * abs(seaward.yx), abs(seaward)) : vec2(0);
    vec4 beneath = unfiltered(stage, (gl_FragCoord.xy + landward) / vec2(view_width, view_height));
    return vec4(over(beneath, light, coverage).rgb, mix(1., LIQUID_ALPHA, coverage));
}
