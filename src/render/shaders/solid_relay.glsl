// As relay.glsl, and hands on the solid that is being shaded too.
#include "uniforms"
#include "relaying"
#include "solid_uniforms"

layout(location = 0) uniform vec4 corners[4];
flat out Solid own;

void main() {
    gl_Position = corners[gl_VertexID];
    relay_uniforms();
    own = solids[index];
}
