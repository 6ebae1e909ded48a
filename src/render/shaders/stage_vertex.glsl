#include "uniforms"
#include "relaying"

layout(location = 0) in vec4 position;
layout(location = 1) in vec4 normal;
layout(location = 2) in vec4 vertex_color;
out vec3 point, facing;
flat out vec3 color;

void main() {
    bool in_room = SHEET == 1 || GLOSSY == 1;
    point = in_room ? from_room(position) : position.xyz;
    facing = in_room ? from_room(normal) : normal.xyz;
    color = vertex_color.rgb;
    gl_Position = to_clip * vec4(point, 1);
    relay_uniforms();
}
