// A triangle of a box or a mesh leaves its normal for solid.glsl.
#include "uniforms"
#include "color"
#include "shadows"
#include "surface"
#if TRUTH
#include "truth"
#endif

in vec3 point, facing;
out vec4 result;

void main() {
#if TRUTH
    result = truth_of(point, normalize(facing), solids[index].color.r);
#else
#if SIGHT != DIRECT
    // The image goes a little past the waterline, where the solid itself hides the cut.
    float emerged = point.y - surface_at(point.xz).z;
    if ((SIGHT == MIRRORED ? -emerged : emerged) * gl_FragCoord.w > 4. * pixel_angle) discard;
#endif
    result = vec4(facing, 1);
#endif
}
