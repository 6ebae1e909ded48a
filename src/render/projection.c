#include "render/projection.h"

#include <string.h>

enum { MARGIN = 2 }; // pixels

static vec4s plane_through(vec3s point, vec3s normal) {
    return glms_vec4(normal, -glms_vec3_dot(normal, point));
}

ViewBlock projection_of(const Camera *camera, const Pose *pose, EyePlace eye, int samples) {
    vec3s right = vec3_from(pose->right), down = vec3_from(pose->down);
    vec3s forward = vec3_from(pose->forward);
    EyeWindow window = display_window(camera, eye.side);

    // Both eyes face the same way and slide their pictures, so that there is no vertical disparity.
    double offset = (double)eye.eye * camera->ipd / 2;
    float left = (float)(window.axis[0] * window.pixel +
                         offset * display_convergence(&camera->display, pose->focus));
    float top = (float)(window.axis[1] * window.pixel), pixel = (float)(window.pixel / samples);
    float across = (float)(window.size[0] * window.pixel / 2);
    float tall = (float)(window.size[1] * window.pixel / 2);
    ViewBlock view = {
        .eye = glms_vec3_muladds(right, (float)offset, vec3_from(pose->position)),
        .pixel_angle = pixel,
        .ray_corner = glms_vec3_muladds(down, -top, glms_vec3_muladds(right, -left, forward)),
        .near_plane = (float)pose->focus / 200,
        .ray_right = glms_vec3_scale(right, pixel),
        .ray_down = glms_vec3_scale(down, pixel),
        .width = (float)(window.size[0] * samples),
        .height = (float)(window.size[1] * samples),
    };

    // Rows give x, y, z and w. With no far plane, a depth buffer holds 1 - near / depth.
    vec4s depth = plane_through(view.eye, forward);
    mat4s rows = {
        .col = {
            plane_through(view.eye,
                          glms_vec3_divs(glms_vec3_muladds(forward, left - across, right), across)),
            plane_through(view.eye,
                          glms_vec3_divs(glms_vec3_muladds(forward, top - tall, down), tall)),
            {{depth.x, depth.y, depth.z, depth.w - 2 * view.near_plane}},
            depth,
        }};
    view.to_clip = glms_mat4_transpose(rows);
    return view;
}

vec4s projection_clip(const ViewBlock *view, vec3s point) {
    return glms_mat4_mulv(view->to_clip, glms_vec4(point, 1));
}

bool projection_is_same(const ViewBlock *a, const ViewBlock *b) {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): other bits only cost a drawing
    return memcmp(a, b, sizeof *a) == 0;
}

static int to_pixel(float clip, float size) {
    return (int)(glm_clamp(clip / 2 + 0.5f, -1, 2) * size);
}

Rect projection_bounds(const ViewBlock *view, Box box) {
    Rect whole = projection_rect(view), bounds = {0};
    if (box_is_empty(box)) return bounds;
    int behind = 0;
    for (int corner = 0; corner < 8; corner++) {
        vec3s point = {{corner & 1 ? box.max.x : box.min.x, corner & 2 ? box.max.y : box.min.y,
                        corner & 4 ? box.max.z : box.min.z}};
        vec4s clip = projection_clip(view, point);
        if (clip.w < view->near_plane) {
            behind++;
            continue;
        }
        Rect around = {to_pixel(clip.x / clip.w, view->width) - MARGIN,
                       to_pixel(clip.y / clip.w, view->height) - MARGIN, 2 * MARGIN + 1,
                       2 * MARGIN + 1};
        bounds = rect_union(bounds, around);
    }
    return behind % 8 ? whole : rect_intersection(bounds, whole);
}

vec3s projection_footprint(const ViewBlock *view, vec2s half_size, vec2s pixels) {
    vec3s most = GLMS_VEC3_ZERO;
    for (int corner = 0; corner < 4; corner++) {
        vec3s point = {
            {corner & 1 ? half_size.x : -half_size.x, 0, corner & 2 ? half_size.y : -half_size.y}};
        vec3s way = glms_vec3_sub(point, view->eye);
        float depth = fabsf(projection_clip(view, point).w), fall = fmaxf(view->eye.y, 1e-6f);
        vec3s across = glms_vec3_muladds(way, view->ray_right.y / fall, view->ray_right);
        vec3s down = glms_vec3_muladds(way, view->ray_down.y / fall, view->ray_down);
        most = glms_vec3_maxv(
            most, glms_vec3_scale(glms_vec3_muladds(glms_vec3_abs(across), pixels.x,
                                                    glms_vec3_scale(glms_vec3_abs(down), pixels.y)),
                                  depth));
    }
    most.y = 0;
    return most;
}
