// Where points fall in one eye's picture. Pixels count right and down from its top left corner.
#pragma once

#include "render/camera.h"
#include "render/uniforms.h"

typedef struct {
    vec3s min, max;
} Box;

// The off-axis frustum of an eye that takes `samples` along each side of a pixel.
ViewBlock projection_of(const Camera *camera, const Pose *pose, EyePlace eye, int samples);

vec4s projection_clip(const ViewBlock *view, vec3s point);

// Unit vectors to the view's right, down and back.
static inline mat3s projection_axes(const ViewBlock *view) {
    vec3s right = glms_vec3_normalize(view->ray_right), down = glms_vec3_normalize(view->ray_down);
    return (mat3s){.col = {right, down, glms_vec3_cross(down, right)}};
}

static inline Rect projection_rect(const ViewBlock *view) {
    return (Rect){0, 0, (int)view->width, (int)view->height};
}

// Bit for bit.
bool projection_is_same(const ViewBlock *a, const ViewBlock *b);

// The ray through a place in the picture. It reaches a depth of 1.
static inline vec3s projection_ray(const ViewBlock *view, float x, float y) {
    return glms_vec3_muladds(view->ray_down, y,
                             glms_vec3_muladds(view->ray_right, x, view->ray_corner));
}

// Pixels that hold all of the box, with a margin for soft edges.
Rect projection_bounds(const ViewBlock *view, Box box);

// The most that this many pixels across and down cover of a level rectangle about the origin:
// metres in x and z.
vec3s projection_footprint(const ViewBlock *view, vec2s half_size, vec2s pixels);

static inline Box box_around(vec3s center, float radius) {
    return (Box){glms_vec3_subs(center, radius), glms_vec3_adds(center, radius)};
}

static inline Box box_grown(Box box, float margin) {
    return (Box){glms_vec3_subs(box.min, margin), glms_vec3_adds(box.max, margin)};
}

static inline Box box_union(Box a, Box b) {
    return (Box){glms_vec3_minv(a.min, b.min), glms_vec3_maxv(a.max, b.max)};
}

static inline Box box_intersection(Box a, Box b) {
    return (Box){glms_vec3_maxv(a.min, b.min), glms_vec3_minv(a.max, b.max)};
}

static inline Box box_moved(Box box, mat4s move) {
    vec3s moved[2];
    glms_aabb_transform((vec3s[]){box.min, box.max}, move, moved);
    return (Box){moved[0], moved[1]};
}

static inline bool box_is_empty(Box box) {
    return box.min.x > box.max.x || box.min.y > box.max.y || box.min.z > box.max.z;
}
