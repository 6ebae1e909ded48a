// A corner of the thin strip of pixels along an edge. Each end is as `in_picture` of edges.c gives it, and
// their w are the x and y of the view's last pixel.
layout(location = 0) uniform vec4 texel; // x and y: its size, as a share of the hard picture's
layout(location = 0) in vec4 corner;
layout(location = 1) in vec4 from;
layout(location = 2) in vec4 to;
flat out vec3 start, pace; // for each pixel along the edge
flat out vec2 across, last_pixel, pixel_share;

void main() {
    vec3 way = to.xyz - from.xyz;
    across = abs(way.x) > abs(way.y) ? vec2(0, 1) : vec2(1, 0);
    start = from.xyz;
    pace = way / dot(way.xy, across.yx);
    last_pixel = vec2(from.w, to.w);
    pixel_share = texel.xy;
    gl_Position = corner;
}
