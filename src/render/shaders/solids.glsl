// Boxes and meshes, as other things see them: their shadows, and their images in the liquid. There are
// SOLIDS of them. The bound lights' silhouettes start at row FIRST_LAMP, and those from under the
// surface at row ALL_LAMPS.
#include "solid_uniforms"

// As in silhouette.h.
struct Silhouette {
    mat3x4 planes;
    float side, thickness, breadth;
};

layout(std140, binding = 7) uniform SilhouettesBlock {
    Silhouette silhouettes[SOLIDS * max(ALL_LAMPS + SUNKEN_LAMPS, 1)];
};

layout(binding = 10) uniform sampler2D silhouette_maps;
layout(binding = 11) uniform sampler2D mirrored_layer;
layout(binding = 12) uniform sampler2D refracted_layer;

const float SILHOUETTE_SIDE = 64.;
const float IMAGE_RANGE = 4.; // the most light in those two layers, which the liquid dims

// Takes the first from a set that has a bit for each solid.
int take_solid(inout uvec2 set) {
    bool is_low = set.x != 0u;
    int first = is_low ? findLSB(set.x) : 32 + findLSB(set.y);
    set &= set - uvec2(is_low, !is_low);
    return first;
}

// Runs a statement for each `solid` of a set that is known when the shader is compiled.
#if FEW_SOLIDS
#define EACH_SOLID(set, statement) { \
    uvec2 rest = set; \
    for (int left = bitCount(set.x) + bitCount(set.y); left > 0; left--) { int solid = take_solid(rest); statement; } }
#else
// Among many it takes only those that are bound, or else the set's first: llvmpipe runs any loop once.
#define EACH_SOLID(set, statement) if (set != uvec2(0)) { \
    uvec2 rest = set & bound_solids; \
    rest = rest != uvec2(0) ? rest : set & -set & uvec2(~0u, set.x == 0u ? ~0u : 0u); \
    do { int solid = take_solid(rest); statement; } while (rest != uvec2(0)); }
#endif

const uvec2 ALL_SOLIDS = uvec2(~0u >> max(32 - SOLIDS, 0), SOLIDS > 32 ? ~0u >> min(64 - SOLIDS, 31) : 0u);

// The way from a point to the nearest of a box that shares a solid's middle and axes.
vec3 way_to_box(Solid solid, vec3 half_size, vec3 point) {
    vec3 local = vec4(point, 1) * solid.planes;
    return mat3(solid.planes) * (clamp(local, -half_size, half_size) - local);
}

float room_past_solid(Solid solid, vec3 point, vec3 normal) {
    return room_past_sphere(Sphere(point + way_to_box(solid, solid.core, point), solid.radius, vec3(0)), point, normal);
}

float room_past_solids(vec3 point, vec3 normal, int skipped) {
    float open = 1.;
    EACH_SOLID(ROOM_CASTERS, open *= max(float(solid == skipped), room_past_solid(solids[solid], point, normal)))
    return open;
}

// The share of a source that a silhouette hides from a point. `blur` is the source's radius there.
float behind_silhouette(int row, int solid, vec3 point, float blur) {
    Silhouette outline = silhouettes[row * SOLIDS + solid];
    vec3 seen = vec4(point, 1) * outline.planes;
    vec2 place = seen.xy / max(seen.z, 1e-3), within = clamp(place, .5 / SILHOUETTE_SIDE - .5, .5 - .5 / SILHOUETTE_SIDE);
    vec2 texel = (within + .5 + vec2(solid, row)) / vec2(SOLIDS, max(ALL_LAMPS + SUNKEN_LAMPS, 1));
    float clearance = outline.side * (textureLod(silhouette_maps, texel, 0.).x + distance(place, within));
    // As for a sphere, a source wider than the outline is never wholly hidden.
    float smaller = min(outline.thickness, blur), depth = smaller * min(outline.breadth, blur) / (blur * blur);
    return soft_step((blur - smaller - clearance) / smaller) * depth;
}

float past_solid(int lamp, int solid, vec3 point, vec3 toward, float distance, float spread, float softness) {
    float along = dot(way_to_box(solids[solid], solids[solid].half_size, point), toward);
    float hidden = behind_silhouette(FIRST_LAMP + lamp, solid, point, max(spread * along, softness));
    // The penumbra of a side reaches a little past the plane of that side.
    return 1. - hidden * saturate(2. + along / softness) * step(along, distance);
}

// The share of a lamp, whose unit direction and distance are given, that their emerged parts leave.
float past_solids(int lamp, vec3 point, vec3 toward, float distance, float spread, float softness, int skipped) {
    float open = 1.;
    EACH_SOLID(LAMP_CASTERS, open *= max(float(solid == skipped), past_solid(lamp, solid, point, toward, distance, spread, softness)))
    return open;
}

float past_sunken_solid(int lamp, int solid, vec3 entry, vec3 through, float reach, float spread, float softness) {
    float along = clamp(dot(way_to_box(solids[solid], solids[solid].core, entry), through), 0., reach);
    return 1. - behind_silhouette(ALL_LAMPS + lamp, solid, entry + through * along, max(spread * (reach - along), softness));
}

// The same for their sunken parts and a ray of the lamp that goes down from the surface.
float past_sunken_solids(int lamp, vec3 entry, vec3 through, float reach, float spread, float softness) {
    float open = 1.;
#if SUNKEN_LAMPS
    EACH_SOLID(LAMP_CASTERS, open *= past_sunken_solid(lamp, solid, entry, through, reach, spread, softness))
#endif
    return open;
}

// Where a ray is likely to meet the first solid in its way.
struct Meeting {
    float path; // negative if it meets none
    float squash;
};

// Under a still surface a layer is right whatever the path. That only says how far waves shift the
// image, so the boxes around the solids serve, grown by `margin` for their soft edges.
void meet_solid(inout Meeting first, Solid solid, vec3 point, vec3 direction, float margin) {
    vec3 pace = 1. / (direction * mat3(solid.planes) + 1e-9);
    vec3 middle = -(vec4(point, 1) * solid.planes) * pace, within = solid.half_size * abs(pace);
    vec3 ins = middle - within, slack = margin * abs(pace), early = ins - slack, late = middle + within + slack;
    float entry = max(max(early.x, early.y), max(early.z, 0.)), exit = min(min(late.x, late.y), late.z);
    float path = clamp(max(max(ins.x, ins.y), ins.z), entry, exit);
    path += .5 * solid.hollowness * (exit - path);
    bool is_first = all(lessThan(vec3(entry, path, 0), vec3(exit, first.path, solid.radius)));
    first = Meeting(mix(first.path, path, is_first), mix(first.squash, solid.squash, is_first));
}

Meeting meet_solids(vec3 point, vec3 direction, float margin) {
    Meeting first = Meeting(1e9, 1.);
    EACH_SOLID(ALL_SOLIDS, meet_solid(first, solids[solid], point, direction, margin))
    first.path = first.path < 1e9 ? first.path : -1.;
    return first;
}

vec4 layer_along(sampler2D layer, vec3 point, vec3 direction, Meeting meeting) {
    vec4 clip = to_clip * vec4((point + direction * meeting.path) * vec3(1, meeting.squash, 1), 1);
    return layer_light(textureLod(layer, clip.xy * (.5 / clip.w) + .5, 0.)) * (vec2(IMAGE_RANGE, 1).xxxy * step(0., meeting.path));
}
