// Lays the direct sight of the boxes and meshes over the frame.
#include "uniforms"
#include "color"

layout(binding = 11) uniform sampler2D layer;
out vec4 result;

void main() {
    vec4 seen = texelFetch(layer, ivec2(gl_FragCoord.xy), 0);
    if (seen.a == 0.) discard;
    result = over(texelFetch(frame, ivec2(gl_FragCoord.xy), 0), from_srgb(seen.rgb / seen.a), seen.a);
}
