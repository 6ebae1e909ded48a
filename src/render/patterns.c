#include "render/patterns.h"

#include "base/hash.h"
#include "base/memory.h"
#include "render/pebble.h"

#include <cglm/struct.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

// From 0 to 1; `state` counts the draws.
static float next_random(uint64_t *state) {
    ++*state;
    return (float)(hash_bytes(0, state, sizeof *state) >> 40) / (1 << 24);
}

enum { SHEET_SIDE = 1024, PEBBLE_COUNT = 3600 };

static uint8_t sheet_pixels[SHEET_SIDE][SHEET_SIDE][4];
static const Picture sheet = {SHEET_SIDE, SHEET_SIDE, &sheet_pixels[0][0][0]};

static Pebble random_pebble(uint64_t *state, float size) {
    static const vec3s stones[] = {{{150, 146, 140}}, {{196, 188, 174}}, {{104, 106, 112}},
                                   {{176, 146, 112}}, {{216, 210, 200}}, {{146, 106, 84}},
                                   {{126, 132, 134}}, {{190, 164, 132}}};
    Pebble pebble;
    pebble.center[0] = next_random(state) * SHEET_SIDE;
    pebble.center[1] = next_random(state) * SHEET_SIDE;
    float turn = next_random(state) * 2 * GLM_PIf;
    pebble.axis[0] = cosf(turn), pebble.axis[1] = sinf(turn);
    pebble.length = size * (0.6f + 0.7f * next_random(state));
    pebble.width = pebble.length * (0.55f + 0.35f * next_random(state));
    pebble.egg = 0.25f * next_random(state);
    pebble.speckle = 0.06f + 0.3f * powf(next_random(state), 3);
    vec3s stone = stones[(int)(next_random(state) * COUNT_OF(stones))];
    glm_vec3_scale(stone.raw, 0.85f + 0.25f * next_random(state), pebble.color);
    return pebble;
}

static void paint_pebbles(void) {
    uint64_t state = 0;
    float grain[GRAIN_SIDE * GRAIN_STRIDE];
    for (int i = 0; i < COUNT_OF(grain); i++)
        grain[i] =
            i % GRAIN_STRIDE < GRAIN_SIDE ? next_random(&state) - 0.5f : grain[i - GRAIN_SIDE];
    memset(sheet_pixels, 44, sizeof sheet_pixels);
    for (int i = 0; i < PEBBLE_COUNT; i++) {
        Pebble pebble = random_pebble(&state, glm_lerp(24, 13, (float)i / PEBBLE_COUNT));
        WIDE_CALL(pebble_paint)(&pebble, grain, &sheet);
    }
}

const Picture *pattern_pebbles(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, paint_pebbles);
    return &sheet;
}

enum { RAY_SIDE = 2 * CAUSTICS_SIDE, RIPPLE_COUNT = 20, WRAP = CAUSTICS_SIDE - 1 };

static float caustics[CAUSTICS_SIDE * CAUSTICS_SIDE];

typedef struct {
    int cycles[2], phase; // across the tile, and in rays
    vec2s bend;           // how far it deflects light, in texels
} Ripple;

static Ripple random_ripple(uint64_t *state, int index) {
    float turn = ((float)index + next_random(state)) * GLM_PIf / RIPPLE_COUNT;
    float cycles = 7 + 11 * powf(next_random(state), 1.5f);
    Ripple ripple = {
        .cycles = {(int)roundf(cycles * cosf(turn)), (int)roundf(cycles * sinf(turn))}};
    ripple.phase = (int)(next_random(state) * RAY_SIDE);
    vec2s wave = {{(float)ripple.cycles[0], (float)ripple.cycles[1]}};
    // Together the ripples curve the surface just enough to focus on the floor.
    float focus = 1.45f / sqrtf(RIPPLE_COUNT);
    ripple.bend =
        glms_vec2_scale(wave, focus * CAUSTICS_SIDE / (2 * GLM_PIf * glms_vec2_norm2(wave)));
    return ripple;
}

static void add_ray(vec2s place) {
    place = glms_vec2_adds(place, CAUSTICS_SIDE);
    int x = (int)place.x, y = (int)place.y;
    float right = place.x - (float)x, below = place.y - (float)y;
    for (int j = 0; j < 2; j++)
        for (int i = 0; i < 2; i++)
            caustics[((y + j) & WRAP) * CAUSTICS_SIDE + ((x + i) & WRAP)] +=
                (i ? right : 1 - right) * (j ? below : 1 - below) / 4;
}

// Blurs along rows and transposes, so that two calls blur both ways.
static void blur_and_transpose(const float *from, float *to) {
    for (int y = 0; y < CAUSTICS_SIDE; y++, from += CAUSTICS_SIDE)
        for (int x = 0; x < CAUSTICS_SIDE; x++)
            to[x * CAUSTICS_SIDE + y] =
                (from[(x - 1) & WRAP] + 2 * from[x] + from[(x + 1) & WRAP]) / 4;
}

// Sends a grid of rays through a frozen, periodic sea and counts where they land.
static void paint_caustics(void) {
    uint64_t state = 0;
    Ripple ripples[RIPPLE_COUNT];
    float sine[RAY_SIDE];
    for (int i = 0; i < RIPPLE_COUNT; i++) ripples[i] = random_ripple(&state, i);
    for (int i = 0; i < RAY_SIDE; i++) sine[i] = sinf(2 * GLM_PIf * (float)i / RAY_SIDE);

    for (int y = 0; y < RAY_SIDE; y++)
        for (int x = 0; x < RAY_SIDE; x++) {
            vec2s place = {{(float)x / 2, (float)y / 2}};
            for (const Ripple *ripple = ripples; ripple < ripples + RIPPLE_COUNT; ripple++) {
                int phase = ripple->cycles[0] * x + ripple->cycles[1] * y + ripple->phase;
                place = glms_vec2_muladds(ripple->bend, sine[phase & (RAY_SIDE - 1)], place);
            }
            add_ray(place);
        }
    float *turned = memory_alloc(COUNT_OF(caustics), sizeof *turned);
    blur_and_transpose(caustics, turned);
    blur_and_transpose(turned, caustics);
    free(turned);
}

const float *pattern_caustics(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, paint_caustics);
    return caustics;
}
