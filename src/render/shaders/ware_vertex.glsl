// As relay.glsl, and hands on the ware too. Its rows are as containers.c sends them.
#include "uniforms"
#include "relaying"

layout(location = 0) uniform vec4 corners[4];
layout(location = 4) uniform vec4 ware[8 + 2 * BANDS];
flat out vec4 ware_rows[10];

void main() {
    gl_Position = corners[gl_VertexID];
    relay_uniforms();
    for (int i = 0; i < 10; i++) ware_rows[i] = ware[i];
}
