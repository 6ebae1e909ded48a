// Steep waves, a pixel at a time.
#include "liquid"

out vec4 result;

void main() {
    compile_once();
    vec3 ray = ray_through(gl_FragCoord.xy);
    float along = search_surface(ray);
    vec3 point = eye + ray * along;
    Facet facet = facet_at(point.xz, surface_at(point.xz), normalize(ray));
    Change across = Change(dFdxFine(facet.mirrored), dFdxFine(facet.clearance), dFdxFine(facet.place));
    Change down = Change(dFdyFine(facet.mirrored), dFdyFine(facet.clearance), dFdyFine(facet.place));
    Patch around = patch_at(point, facet.mirrored, facet.through, across, down);
    result = over_stage(liquid_light(lit_facet(facet, around), around), liquid_coverage(ray, along));
}
