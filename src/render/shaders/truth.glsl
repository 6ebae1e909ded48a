// A pixel of ground truth, as truth.c reads it: the normal at the length of the label, and the depth.

vec4 truth_at(float depth, vec3 normal, float label) {
    gl_FragDepth = 1. - near_plane / depth;
    return vec4(room_direction(normal) * label, depth);
}

vec4 truth_of(vec3 point, vec3 normal, float label) {
    return truth_at((to_clip * vec4(point, 1)).w, normal, label);
}
