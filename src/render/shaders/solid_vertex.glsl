#include "uniforms"
#include "solid_uniforms"

layout(location = 0) uniform vec4 placement[4];
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 normal;
out vec3 point, facing;

void main() {
    mat4 to_pool = mat4(placement[0], placement[1], placement[2], placement[3]);
    point = (to_pool * position).xyz;
    facing = (to_pool * normal).xyz;
    gl_Position = to_clip * vec4(point.x, point.y * squash_of(solids[index]), point.z, 1);
}
