// What FREE liquid hides of other things. Its layers are as in peel.h.

#if FREE
layout(binding = 15) uniform sampler2D deep_nearness; // one over the depth, or 0
layout(binding = 16) uniform sampler2D liquid_nearness;

float at_pixel(sampler2D plane) {
    return unfiltered(plane, gl_FragCoord.xy / vec2(view_width, view_height)).x;
}
#endif

layout(binding = 20) uniform sampler2D cover; // the same of opaque containers, if any liquid can be COVERED

vec3 view_forward() {
    return cross(ray_right, ray_down) / (pixel_angle * pixel_angle);
}

// The share of this pixel in which a point is nearer than the deep layer. The point moves by `across` and
// `down` from one pixel to the next.
float before_deep_liquid(vec3 point, vec3 across, vec3 down) {
#if FREE
    vec3 forward = view_forward();
    float depth = dot(point - eye, forward), liquid = 1. / max(at_pixel(deep_nearness), 1e-9);
    vec2 closing = vec2(dFdx(liquid) - dot(across, forward), dFdy(liquid) - dot(down, forward));
    return saturate((liquid - depth) / (min(length(closing), 8. * pixel_angle * depth) + 1e-9) + .5);
#else
    return 1.;
#endif
}

// The share of a pixel that spheres leave of a point, at this distance along its unit ray.
float past_balls(vec3 point, vec3 ray, float distance) {
    float share = 1.;
    for (int i = 0; i < SPHERES; i++) {
        vec3 offset = spheres[i].center - point;
        float miss = length(offset + ray * max(-dot(offset, ray), 0.));
        share *= saturate((miss - spheres[i].radius) / (distance * pixel_angle) + .5);
    }
    return share;
}

// The same for boxes and meshes.
float past_boxes(vec3 point, vec2 pixel) {
#if SOLIDS
    float depth = 1. - near_plane / dot(point - eye, view_forward());
    return 1. - texelFetch(mirrored_layer, ivec2(pixel), 0).a * step(texelFetch(frame_depth, ivec2(pixel), 0).x, depth);
#else
    return 1.;
#endif
}

float past_bodies(vec3 point, vec3 ray, float distance, vec2 pixel) {
    return past_balls(point, ray, distance) * past_boxes(point, pixel);
}
