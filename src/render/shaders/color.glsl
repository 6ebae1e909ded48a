// sRGB by minimax polynomials, within 0.2 of a code. pow() would cost a quarter of the frame.

float saturate(float value) {
    return clamp(value, 0., 1.);
}

// The code times `scale`, plus `offset`, for light from 0 to 1.
vec3 scaled_srgb(vec3 light, float scale, float offset) {
    vec3 curve = (scale * -.037005 + offset) + light * (scale * -.944861 - scale * .309572 * light) +
                 sqrt(light) * (scale * 1.447899 + scale * .842791 * light);
    return mix(curve, scale * 12.92 * light + offset, lessThan(light, vec3(.0031308)));
}

vec3 to_srgb(vec3 light) {
    return scaled_srgb(clamp(light, 0., 1.), 1., 0.);
}

vec3 from_srgb(vec3 code) {
    vec3 curve = .001046 + code * (.028405 + code * (.560368 + code * (.526518 - .116795 * code)));
    return mix(curve, code / 12.92, lessThan(code, vec3(.04045)));
}

// A pixel's alpha is the share of it that shows anything but liquid; the clips' measures read it.
const float LIQUID_ALPHA = 0.;

// A pixel of liquid as four bytes. packUnorm4x8 would take five times the instructions.
uint liquid_code(vec3 light) {
    ivec3 code = ivec3(scaled_srgb(clamp(light, 0., 1.), 255., .5));
    return uint(code.r | code.g << 8 | code.b << 16 | int(255. * LIQUID_ALPHA) << 24);
}

// Lays a solid's light over a pixel of the frame. Light is clipped first, as it is in a finer picture.
vec4 over(vec4 beneath, vec3 light, float coverage) {
    vec3 mixed = to_srgb(mix(from_srgb(beneath.rgb), min(light, 1.), coverage));
    return coverage > 0. ? vec4(mixed, mix(beneath.a, 1., coverage)) : beneath;
}

// A layer of layers.h holds sRGB codes times coverage, and coverage. Its light is times coverage too.
vec4 layer_code(vec3 light, float coverage) {
    return vec4(to_srgb(light), 1) * coverage;
}

vec4 layer_light(vec4 code) {
    return vec4(from_srgb(code.rgb * (1. / max(code.a, 1e-6))), 1) * code.a;
}

// llvmpipe compiles a shader that never discards twice over, to save a few instructions in whole tiles.
void compile_once() {
    if (gl_FragCoord.x < 0.) discard;
}
