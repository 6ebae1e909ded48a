#include "render/environment.h"

#include "base/memory.h"

#include <stdlib.h>
#include <sys/param.h>

enum { SIDE = 1024 }; // as in shaders/lighting.glsl

static vec3s pixel_of(const Image *image, int x, int y) {
    x = (x % image->width + image->width) % image->width;
    const float *rgb =
        image->rgb + 3 * ((size_t)MIN(MAX(y, 0), image->height - 1) * image->width + x);
    return vec3_of(rgb);
}

static vec3s look_up(const Image *image, vec3s direction, float turn) {
    float x =
        ((atan2f(direction.x, -direction.z) + turn) / (2 * GLM_PIf) + 0.5f) * (float)image->width -
        0.5f;
    float y = acosf(direction.y) / GLM_PIf * (float)image->height - 0.5f;
    int left = (int)floorf(x), top = (int)floorf(y);
    vec3s rows[2];
    for (int i = 0; i < 2; i++)
        rows[i] = glms_vec3_lerp(pixel_of(image, left, top + i), pixel_of(image, left + 1, top + i),
                                 x - (float)left);
    return glms_vec3_lerp(rows[0], rows[1], y - (float)top);
}

// Each pixel's weight on a card is its solid angle times the cosine, over pi. For cards that face
// up or down, that is integrated over the row.
static void gather_irradiance(const Image *image, float turn, vec4s irradiance[6]) {
    double sums[6][3] = {{0}};
    for (int y = 0; y < image->height; y++) {
        double top = GLM_PI * y / image->height, bottom = GLM_PI * (y + 1) / image->height;
        double ring = (bottom - top - (sin(2 * bottom) - sin(2 * top)) / 2) / image->width;
        double up = pow(sin(fmin(bottom, GLM_PI_2)), 2) - pow(sin(fmin(top, GLM_PI_2)), 2);
        double down = pow(sin(fmax(top, GLM_PI_2)), 2) - pow(sin(fmax(bottom, GLM_PI_2)), 2);
        for (int x = 0; x < image->width; x++) {
            float bearing = 2 * GLM_PIf * (((float)x + 0.5f) / (float)image->width - 0.5f) - turn;
            double right = ring * sinf(bearing), back = -ring * cosf(bearing);
            double weights[6] = {right, -right, up / image->width, down / image->width,
                                 back,  -back};
            vec3s radiance = pixel_of(image, x, y);
            for (int side = 0; side < 6; side++)
                for (int c = 0; c < 3; c++)
                    sums[side][c] += radiance.raw[c] * MAX(weights[side], 0);
        }
    }
    for (int side = 0; side < 6; side++) irradiance[side] = glms_vec4(vec3_from(sums[side]), 0);
}

GLuint environment_create(const Image *equirectangular, double turn, vec4s irradiance[6]) {
    float radians = glm_rad((float)turn);
    gather_irradiance(equirectangular, radians, irradiance);

    GLuint texture = texture_create(GL_RGBA32F, SIDE, SIDE, true);
    vec3s *row = memory_alloc(SIDE, sizeof *row);
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            vec2s place = {{(float)(2 * x + 1) / SIDE - 1, (float)(2 * y + 1) / SIDE - 1}};
            // Only the bearing and the height matter to the look-up.
            vec3s direction = {{place.x, fmaxf(1 - 2 * glms_vec2_norm2(place), -1), place.y}};
            row[x] = look_up(equirectangular, direction, radians);
        }
        gl.TextureSubImage2D(texture, 0, 0, y, SIDE, 1, GL_RGB, GL_FLOAT, row);
    }
    free(row);
    gl.GenerateTextureMipmap(texture);
    return texture;
}
