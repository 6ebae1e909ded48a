#include "free_depth"

// The share of a pixel at a point of a body that the liquid leaves in view. The point moves by `across`
// and `down` from one pixel to the next, and `pixel` is a pixel's width there.
float above_field(vec3 point, vec3 across, vec3 down, float pixel) {
#if WET
    vec3 ray = normalize(point - eye);
    float crest = search_surface(ray);
    vec3 found = surface_at(point.xz), up = vec3(-found.x, 1, -found.y);
    float waterline = saturate((point.y - found.z) / (length(vec2(dot(up, across), dot(up, down))) + 1e-9) + .5);
    // A crest may stand in front, too.
    bool covered = crest > 0. && crest < distance(point, eye) - 4. * pixel && shore_distance((eye + ray * crest).xz) > 0.;
    return covered ? 0. : waterline;
#else
    return 1.;
#endif
}

float above_liquid(vec3 point, vec3 across, vec3 down, float pixel) {
    return above_field(point, across, down, pixel) * before_deep_liquid(point, across, down);
}
