#include "render/lights.h"

#include "render/environment.h"

static const float DIRECTIONAL_REACH =
    1e4f; // times as far as its position, where rays are parallel

static double lobe(double nanometres, double peak, double below, double above) {
    double t = (nanometres - peak) / (nanometres < peak ? below : above);
    return exp(-t * t / 2);
}

// In linear sRGB, with a luminance of 1: Planck's law under the fit of Wyman, Sloan and Shirley
// (2013) to the CIE 1931 observer.
static vec3s black_body(double kelvin) {
    double x = 0, y = 0, z = 0;
    for (int nm = 380; nm <= 780; nm += 5) {
        double power = pow(nm, -5) / expm1(1.4388e7 / (nm * kelvin));
        x += power * (1.056 * lobe(nm, 599.8, 37.9, 31.0) + 0.362 * lobe(nm, 442.0, 16.0, 26.7) -
                      0.065 * lobe(nm, 501.1, 20.4, 26.2));
        y += power * (0.821 * lobe(nm, 568.8, 46.9, 40.5) + 0.286 * lobe(nm, 530.9, 16.3, 31.1));
        z += power * (1.217 * lobe(nm, 437.0, 11.8, 36.0) + 0.681 * lobe(nm, 459.0, 26.0, 13.8));
    }
    double rgb[3] = {3.2406 * x - 1.5372 * y - 0.4986 * z, -0.9689 * x + 1.8758 * y + 0.0415 * z,
                     fmax(0.0557 * x - 0.2040 * y + 1.0570 * z, 0)};
    double luminance = 0.2126 * rgb[0] + 0.7152 * rgb[1] + 0.0722 * rgb[2];
    for (int c = 0; c < 3; c++) rgb[c] /= luminance;
    return vec3_from(rgb);
}

static LampBlock block_of(const Lamp *lamp, float gain) {
    vec3s aim = vec3_from(lamp->aim), way = glms_vec3_sub(aim, vec3_from(lamp->position));
    float reach = lamp->kind == LAMP_DIRECTIONAL ? DIRECTIONAL_REACH : 1;
    float half_cone = glm_rad((float)lamp->cone) / 2;
    LampBlock block = {
        .position = glms_vec3_muladds(way, -reach, aim),
        .radius = (float)lamp->radius * reach,
        .facing = glms_vec3_normalize(way),
        .cone_edge = cosf(half_cone),
        .cone_sharpness = 1 / (cosf(0.75f * half_cone) - cosf(half_cone)),
        .half_width = (float)lamp->size[0] / 2,
        .half_height = (float)lamp->size[1] / 2,
    };
    block.across = level_right_of(block.facing);
    block.upward = glms_vec3_cross(block.across, block.facing);

    float spreading = glms_vec3_norm2(way) * reach * reach;
    if (lamp->kind == LAMP_AREA) {
        // It lights and shades as a disc of the same area.
        block.radius = sqrtf(4 * block.half_width * block.half_height / GLM_PIf);
        spreading += block.radius * block.radius;
    }
    vec3s color = vec3_from(lamp->color);
    if (!lamp->white) color = glms_vec3_mul(color, black_body(lamp->temperature));
    block.intensity = glms_vec3_scale(color, gain * (float)lamp->brightness * spreading);
    return block;
}

Lights lights_create(const Lighting *lighting, const Image *environment) {
    float gain = exp2f((float)lighting->exposure);
    Lights lights = {.block.ambient = gain * (float)lighting->ambient,
                     .has_sky = lighting->dome == DOME_SKY,
                     .lamp_count = lighting->lamp_count};
    for (int i = 0; i < lighting->lamp_count && i < MAX_LAMPS; i++) {
        lights.block.lamps[i] = block_of(&lighting->lamps[i], gain);
        lights.spots |= (unsigned)(lighting->lamps[i].kind == LAMP_SPOT) << i;
        lights.areas |= (unsigned)(lighting->lamps[i].kind == LAMP_AREA) << i;
    }
    if (environment)
        lights.environment =
            environment_create(environment, lighting->environment_turn, lights.block.irradiance);
    lights.at_rest = lights.block;
    buffer_fill(&lights.buffer, &lights.block, sizeof lights.block);
    return lights;
}

Lights lights_create_overhead(const Lighting *lighting, const Pool *pool) {
    double size = fmax(pool->size[0], pool->size[1]);
    Lamp lamp = {.position = {0.2 * size, 1.5 * size, -0.36 * size},
                 .radius = 0.06 * size,
                 .brightness = 0.3,
                 .white = true,
                 .color = {1, 1, 1}};
    Lighting overhead = {
        .ambient = 0.7, .exposure = lighting->exposure, .lamp_count = 1, .lamps = {lamp}};
    return lights_create(&overhead, NULL);
}

void lights_move(Lights *lights, mat4s move) {
    LightsBlock *block = &lights->block;
    *block = lights->at_rest;
    for (LampBlock *lamp = block->lamps; lamp < block->lamps + lights->lamp_count; lamp++) {
        lamp->position = glms_mat4_mulv3(move, lamp->position, 1);
        lamp->facing = glms_mat4_mulv3(move, lamp->facing, 0);
        lamp->across = glms_mat4_mulv3(move, lamp->across, 0);
        lamp->upward = glms_mat4_mulv3(move, lamp->upward, 0);
    }
    buffer_fill(&lights->buffer, block, sizeof *block);
}

void lights_bind(const Lights *lights) {
    gl.BindBufferBase(GL_UNIFORM_BUFFER, BLOCK_LIGHTS, lights->buffer);
    gl.BindTextureUnit(UNIT_ENVIRONMENT, lights->environment);
}

void lights_destroy(Lights *lights) {
    gl.DeleteBuffers(1, &lights->buffer);
    gl.DeleteTextures(1, &lights->environment);
}
