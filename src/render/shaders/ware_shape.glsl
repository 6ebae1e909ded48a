// A ware of wares.h, in its own frame: a BOX, or turned from BANDS. Side 0 is its outside, and side 1 its hollow.

flat in vec4 ware_rows[10];
#define TO_OWN mat3x4(ware_rows[0], ware_rows[1], ware_rows[2])
#define FLOOR(side) ware_rows[3][2 * side]
#define SQUEEZE(side) ware_rows[3][2 * side + 1]
#define WALL ware_rows[4].x
#define ROUNDING ware_rows[4].y
#define RADIUS ware_rows[4].z
#define TOP ware_rows[7].x
#if BANDS == 1
#define BAND(side, index) ware_rows[8 + side]
#else
layout(location = 4) uniform vec4 ware[8 + 2 * BANDS];
#define BAND(side, index) ware[8 + 2 * (index) + side]
#endif

// It starts near the ware, where floats are fine enough.
struct Line {
    vec3 from, way;
    float start; // the steps from the true start to `from`
    float blur;  // pixels over which an edge is spread
};

Line line_of(vec3 from, vec3 way, float blur) {
    from = vec4(from, 1) * TO_OWN;
    way = vec4(way, 0) * TO_OWN;
    float start = dot(vec3(0, .5 * TOP, 0) - from, way);
    return Line(from + start * way, way + (1e-7 - way) * vec3(lessThan(abs(way), vec3(1e-7))), start, blur);
}

vec3 from_own(vec3 direction) {
    return (TO_OWN * direction).xyz;
}

// The share of a pixel in which a smooth function is positive.
float share_of(float value, float blur) {
    vec2 change = vec2(dFdxFine(value), dFdyFine(value)) * blur;
    return saturate(value * inversesqrt(dot(change, change) + 1e-36) + .5);
}

float squared_radius(vec4 band, float y) {
    return band.x + y * (band.y + y * band.z);
}

struct Passage {
    vec2 span; // the steps at which the line enters and leaves
    float share;
};

vec2 in_order(vec2 span) {
    float far = TOP + 3. * RADIUS; // nothing is left infinite, so that differences mean something
    return clamp(vec2(min(span.x, span.y), max(span.x, span.y)), -far, far);
}

Passage through_band(Line line, vec4 band, float bottom, float squeeze) {
    vec3 from = line.from * vec3(1, 1, squeeze), way = line.way * vec3(1, 1, squeeze);
    vec2 slab = in_order((vec2(bottom, band.w) - from.y) * (1. / way.y));
#if BOX
    vec2 sides = sqrt(band.x) * vec2(-1, 1), along = in_order((sides - from.x) * (1. / way.x));
    vec2 across = in_order((sides - from.z) * (1. / way.z)), side = vec2(max(along.x, across.x), min(along.y, across.y));
    float share = share_of(along.y - across.x, line.blur) * share_of(across.y - along.x, line.blur);
#else
    float a = dot(way.xz, way.xz) - band.z * way.y * way.y + 1e-12;
    float b = dot(from.xz, way.xz) - (.5 * band.y + band.z * from.y) * way.y;
    float excess = b * b - a * (dot(from.xz, from.xz) - squared_radius(band, from.y));
    vec2 side = in_order((sqrt(max(excess, 0.)) * vec2(-1, 1) - b) * (1. / a));
    // A steep line is in one half of a double cone from some place on.
    bool widens = (band.y + band.z * (bottom + band.w)) * way.y > 0.;
    side = a > 0. ? side : in_order(widens ? vec2(side.y, 1e9) : vec2(-1e9, side.x));
    float share = share_of(excess, line.blur);
    share = a > 0. ? share : 1.;
#endif
    share *= share_of(side.y - slab.x, line.blur) * share_of(slab.y - side.x, line.blur);
    return Passage(vec2(max(side.x, slab.x), min(side.y, slab.y)), share);
}

// From its first entry to its last exit. In the hollow of an opaque ware, only the first stretch shows.
Passage through(Line line, int side) {
    Passage all = through_band(line, BAND(side, 0), FLOOR(side), SQUEEZE(side));
#if BANDS > 1
    all.span = all.share > 0. ? all.span : vec2(1e3, -1e3);
    for (int i = 1; i < BANDS; i++) {
        Passage part = through_band(line, BAND(side, i), BAND(side, i - 1).w, SQUEEZE(side));
        bool is_apart = GLASS == 0 && side == 1 && part.span.y < all.span.x - 1e-4 * RADIUS;
        if (part.share > 0.) all.span = is_apart ? part.span : vec2(min(all.span.x, part.span.x), max(all.span.y, part.span.y));
        all.share = max(all.share, part.share);
    }
    all.span = all.share > 0. ? all.span : vec2(0);
#endif
    return all;
}

// The share of a pixel whose line passes through the mouth.
float through_mouth(Line line) {
    vec2 place = (line.from.xz + line.way.xz * ((TOP - line.from.y) / line.way.y)) * vec2(1, SQUEEZE(1));
    float radius = sqrt(max(squared_radius(BAND(1, BANDS - 1), TOP), 0.)), far = 4. * RADIUS;
    vec2 inside = radius - min(BOX != 0 ? abs(place) : vec2(length(place)), far);
    float share = share_of(inside.x, line.blur) * (BOX != 0 ? share_of(inside.y, line.blur) : 1.);
    return WALL > 0. && min(inside.x, inside.y) > radius - far ? share : 0.;
}

struct Face {
    vec3 normal; // outwards
    float edge;  // from 0 on a plain side to 1 on the rim, or where two sides meet
};

// At a place on a side. Edges are rounded over no less than `pixel`, so the normal never jumps.
Face face_at(vec3 own, int side, float pixel) {
    vec4 band = BAND(side, 0);
    for (int i = 1; i < BANDS; i++) band = own.y > band.w ? BAND(side, i) : band;
    float sharpness = 1. / max(ROUNDING, pixel);
    vec2 place = own.xz * vec2(1, SQUEEZE(side));
#if BOX
    vec2 insets = (sqrt(band.x) - abs(place)) / vec2(1, SQUEEZE(side)), near = clamp(1. - insets * sharpness, 0., 1.);
    float inset = min(insets.x, insets.y), corner = near.x * near.y;
    vec3 outward = normalize(vec3(sign(own.x) * near.x, 1e-6, sign(own.z) * near.y));
#else
    vec3 outward = vec3(place.x, -.5 * band.y - band.z * own.y, place.y * SQUEEZE(side));
    float shrink = inversesqrt(dot(outward, outward) + 1e-20), corner = 0.;
    float inset = .5 * (squared_radius(band, own.y) - dot(place, place)) * shrink;
    outward *= shrink;
#endif
    float down = saturate(1. - (own.y - FLOOR(side)) * sharpness);
    float up = side == 0 ? saturate(1. - (TOP - own.y) * 2. * sharpness) : 0.;
    // Across a rim it turns from outwards to inwards.
    float beside = WALL > 0. && up > 0. ? clamp(1. - 2. * inset * sharpness, -1., 1.) : saturate(1. - inset * sharpness);
    return Face(normalize(outward * beside + vec3(0, up - down + 1e-6, 0)), max(max(up, corner), down * beside));
}
