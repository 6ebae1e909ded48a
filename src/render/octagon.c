#include "render/octagon.h"

#include "render/program.h"

static const vec2s ways[OCTAGON] = {{{1, 0}},  {{1, 1}},   {{0, 1}},  {{-1, 1}},
                                    {{-1, 0}}, {{-1, -1}}, {{0, -1}}, {{1, -1}}};

Octagon octagon_empty(void) {
    Octagon octagon = {0};
    for (int i = 0; i < OCTAGON; i++) octagon.reaches[i] = -INFINITY;
    return octagon;
}

void octagon_add_ball(Octagon *octagon, const ViewBlock *view, vec3s center, float radius) {
    vec4s clip = projection_clip(view, center);
    octagon->is_everywhere |= clip.w < view->near_plane + radius;
    vec2s pixel = {
        {(clip.x / clip.w + 1) * view->width / 2, (clip.y / clip.w + 1) * view->height / 2}};
    float margin = 2 + radius / (clip.w * view->pixel_angle);
    for (int i = 0; i < OCTAGON; i++)
        octagon->reaches[i] = fmaxf(octagon->reaches[i], glms_vec2_dot(pixel, ways[i]) +
                                                             margin * (i % 2 ? GLM_SQRT2f : 1));
}

Rect octagon_bounds(const Octagon *octagon, Rect part) {
    if (octagon->is_everywhere) return part;
    int edges[4];
    for (int i = 0; i < 4; i++)
        edges[i] = (int)ceilf(glm_clamp(octagon->reaches[2 * i], -1e5f, 1e5f));
    return rect_intersection((Rect){-edges[2], -edges[3], edges[0] + edges[2], edges[1] + edges[3]},
                             part);
}

void octagon_draw(const Octagon *octagon, const Target *target) {
    if (octagon->is_everywhere) {
        program_draw_everywhere();
        return;
    }
    vec4s corners[OCTAGON];
    for (int i = 0; i < OCTAGON; i++) {
        int next = (i + 1) % OCTAGON;
        float x = octagon->reaches[i] * ways[next].y - octagon->reaches[next] * ways[i].y;
        float y = octagon->reaches[next] * ways[i].x - octagon->reaches[i] * ways[next].x;
        corners[i] =
            (vec4s){{2 * x / (float)target->width - 1, 2 * y / (float)target->height - 1, 0, 1}};
    }
    for (int i = 0; i < OCTAGON / 2 - 1; i++) {
        vec4s quad[] = {corners[i], corners[OCTAGON - 1 - i], corners[i + 1],
                        corners[OCTAGON - 2 - i]};
        program_draw_quad(quad->raw);
    }
}
