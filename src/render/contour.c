#include "render/contour.h"

static const float LONGEST_MITRE = 3; // in widths

Contour contour_rectangle(vec2s half) {
    return (Contour){
        .count = 4,
        .corners = {half, {{-half.x, half.y}}, {{-half.x, -half.y}}, {{half.x, -half.y}}}};
}

Contour contour_round(vec2s center, float radius, int sides) {
    Contour contour = {.count = sides, .radius = radius, .center = center};
    for (int i = 0; i < sides; i++) {
        float angle = 2 * GLM_PIf * (float)i / (float)sides;
        contour.corners[i] =
            glms_vec2_muladds((vec2s){{-sinf(angle), cosf(angle)}}, radius, center);
    }
    return contour;
}

static Contour contour_polygon(const Outline *outline) {
    Contour contour = {0};
    int count = outline->corner_count;
    bool is_backwards = polygon_area(outline) < 0;
    for (int turn = 0; turn < count; turn++) {
        int i = is_backwards ? count - 1 - turn : turn;
        const double *corner = outline->corners[i], *next = outline->corners[(i + 1) % count];
        if (corner[0] != next[0] || corner[1] != next[1])
            contour.corners[contour.count++] = (vec2s){{(float)corner[0], (float)corner[1]}};
    }
    return contour;
}

static Contour contour_of(const Outline *outline, const double size[2], const double at[2]) {
    vec2s center = {{(float)at[0], (float)at[1]}},
          half = {{(float)size[0] / 2, (float)size[1] / 2}};
    if (outline->shape == OUTLINE_ROUND) return contour_round(center, half.x, CONTOUR_MOST_CORNERS);
    Contour contour =
        outline->shape == OUTLINE_POLYGON ? contour_polygon(outline) : contour_rectangle(half);
    for (int i = 0; i < contour.count; i++)
        contour.corners[i] = glms_vec2_add(contour.corners[i], center);
    return contour;
}

Contour contour_of_pool(const Pool *pool, int index) {
    if (index < 0 && pool_is_open(pool)) return (Contour){0};
    if (index < 0) return contour_of(&pool->outline, pool->size, (const double[2]){0});
    const Obstacle *obstacle = &pool->obstacles[index];
    return contour_of(&obstacle->outline, obstacle->size, obstacle->at);
}

static vec2s outward_of(const Contour *contour, int side) {
    vec2s along = glms_vec2_sub(contour_corner(contour, side + 1), contour_corner(contour, side));
    return glms_vec2_divs((vec2s){{along.y, -along.x}}, glms_vec2_norm(along));
}

Contour contour_widened(const Contour *contour, float width) {
    Contour wide = *contour;
    if (wide.radius > 0) wide.radius += width;
    for (int i = 0; i < contour->count; i++) {
        vec2s sum = glms_vec2_add(outward_of(contour, i - 1), outward_of(contour, i));
        float length = fmaxf(glms_vec2_norm(sum), 1e-6f);
        wide.corners[i] = glms_vec2_muladds(sum, width * fminf(2 / length, LONGEST_MITRE) / length,
                                            contour->corners[i]);
    }
    return wide;
}

static float turn_of(vec2s a, vec2s b, vec2s c) {
    return glms_vec2_cross(glms_vec2_sub(b, a), glms_vec2_sub(c, b));
}

static bool is_ear(const Contour *contour, int tip) {
    vec2s a = contour_corner(contour, tip - 1), b = contour_corner(contour, tip),
          c = contour_corner(contour, tip + 1);
    for (int i = tip + 2; i < tip - 1 + contour->count; i++) {
        vec2s other = contour_corner(contour, i);
        if (turn_of(a, b, other) >= 0 && turn_of(b, c, other) >= 0 && turn_of(c, a, other) >= 0)
            return false;
    }
    return turn_of(a, b, c) > 0;
}

int contour_find_ear(const Contour *contour) {
    int tip = 0;
    while (tip < contour->count - 1 && !is_ear(contour, tip)) tip++;
    return tip;
}
