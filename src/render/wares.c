#include "render/wares.h"

#include "render/hull_mesh.h"
#include "render/model.h"

static const float PIPE_WALL = 0.3f, NOZZLE_LENGTH = 5; // in radii of its mouth

static Band straight_band(const double low[2], const double high[2]) {
    double flare = (high[0] - low[0]) / (high[1] - low[1]), at_zero = low[0] - flare * low[1];
    return (Band){(float)squared(at_zero), (float)(2 * at_zero * flare), (float)squared(flare),
                  (float)high[1]};
}

// An ellipse with its middle at y = `middle`.
static Band curved_band(double radius, double half_height, double middle, double top) {
    double c = -squared(radius / half_height);
    return (Band){(float)(squared(radius) + c * squared(middle)), (float)(-2 * c * middle),
                  (float)c, (float)top};
}

static Ware vessel_ware(const Hollow *hollow) {
    const Hull *in = &hollow->inside, *out = &hollow->outside;
    double wall = hollow->form.wall, top = hull_top(in), mouth = in->points[in->count - 1][0];
    Ware ware = {.band_count = in->count - 1,
                 .floors = {0, (float)wall},
                 .stretches = {(float)out->stretch, (float)in->stretch},
                 .wall = (float)wall,
                 .rounding = (float)wall,
                 .is_box = in->is_box,
                 .bounds = *out,
                 .local = GLMS_MAT4_IDENTITY_INIT};
    for (int i = 0; i < ware.band_count; i++) {
        ware.outer[i] = straight_band(out->points[i], out->points[i + 1]);
        ware.inner[i] = straight_band(in->points[i], in->points[i + 1]);
    }
    if (!container_is_curved(&hollow->form)) return ware;
    double half_height = (top - wall) / sqrt(1 - squared(in->points[0][0] / mouth));
    ware.band_count = 1;
    ware.inner[0] = curved_band(mouth, half_height, top, top);
    ware.outer[0] = curved_band(mouth + wall, half_height + wall, top, top);
    return ware;
}

// Its own y runs from the first place to the second.
static Ware rod(vec3s from, vec3s to, float radius) {
    float length = glms_vec3_distance(from, to) + 1e-7f;
    vec3s up = length > 2e-7f ? glms_vec3_normalize(glms_vec3_sub(to, from)) : GLMS_YUP,
          right = level_right_of(up);
    return (Ware){.outer = {{radius * radius, 0, 0, length}},
                  .band_count = 1,
                  .stretches = {1, 1},
                  .rounding = radius / 8,
                  .bounds = {2, false, 1, {{radius, 0}, {radius, length}}},
                  .container = -1,
                  .local = {.col = {glms_vec4(right, 0), glms_vec4(up, 0),
                                    glms_vec4(glms_vec3_cross(right, up), 0), glms_vec4(from, 1)}}};
}

static Ware handle_ware(const ContainerForm *form) {
    vec3s root = vec3_of(form->handle[0]), tip = vec3_of(form->handle[1]);
    vec3s past = glms_vec3_scale_as(glms_vec3_sub(tip, root), form->handle_radius);
    Ware handle = rod(glms_vec3_sub(root, past), glms_vec3_add(tip, past), form->handle_radius);
    handle.rounding = form->handle_radius;
    return handle;
}

static Ware elbow(vec3s at, float radius) {
    vec3s up = {{0, radius * 1.01f, 0}};
    Ware ball = rod(glms_vec3_sub(at, up), glms_vec3_add(at, up), radius);
    ball.outer[0] = curved_band(radius, radius, up.y, 2 * up.y);
    ball.rounding = 0;
    return ball;
}

// The pipe leads back from the mouth, over the pool's wall and down to the table. One that spouts
// upwards comes out of the floor.
static int add_faucet(const Setup *setup, const FaucetPose *faucet, Ware *wares) {
    float radius = faucet->radius * (1 + PIPE_WALL), floor = setup->layout.floor_y;
    vec3s mouth = vec3_of(faucet->position), way = vec3_of(faucet->direction);
    float length = NOZZLE_LENGTH * faucet->radius;
    if (way.y > 0) length = fminf(length, (mouth.y - floor) / way.y);
    vec3s bend = glms_vec3_muladds(way, -length, mouth), foot = bend;
    int count = 0;
    Ware *nozzle = &wares[count++];
    *nozzle = rod(bend, mouth, radius);
    nozzle->inner[0] = (Band){glm_pow2(faucet->radius), 0, 0, nozzle->outer[0].top};
    nozzle->wall = PIPE_WALL * faucet->radius;
    if (bend.y < floor + radius) return count;
    wares[count++] = elbow(bend, 1.2f * radius);
    float side = way.z < -0.5f ? 1 : -1, beyond = setup->layout.outer_half.y + 2 * radius;
    if (way.y < 0.5f && side * bend.z < beyond - 2 * radius) {
        foot.z = side * beyond;
        wares[count++] = rod(bend, foot, radius);
        wares[count++] = elbow(foot, 1.2f * radius);
    }
    wares[count++] = rod((vec3s){{foot.x, floor, foot.z}}, foot, radius);
    return count;
}

int wares_build(const Setup *setup, const Look *look, const Vessels *vessels, Ware *wares) {
    int count = 0;
    for (int i = 0; i < vessels->container_count; i++) {
        Hollow hollow;
        hollow_build(&hollow, &vessels->containers[i].form);
        int first = count;
        wares[count++] = vessel_ware(&hollow);
        if (hollow.form.handle_radius > 0) wares[count++] = handle_ware(&hollow.form);
        for (Ware *ware = wares + first; ware < wares + count; ware++) {
            ware->container = i;
            ware->is_glass = !look->containers[i].is_opaque;
            ware->color = vec3_from(look->containers[i].color);
        }
    }
    for (int i = 0; i < vessels->faucet_count; i++) {
        int first = count;
        if (look->faucets[i].is_visible)
            count += add_faucet(setup, &vessels->faucets[i], wares + count);
        for (Ware *ware = wares + first; ware < wares + count; ware++) {
            ware->is_metal = true;
            ware->color = vec3_from(look->faucets[i].color);
        }
    }
    return count;
}

void ware_place(Ware *ware, const Vessels *vessels) {
    ware->placement = ware->local;
    ware->level = -1e6f;
    if (ware->container < 0) return;
    const ContainerPose *pose = &vessels->containers[ware->container];
    ware->placement = glms_mat4_mul(placement_at(pose->position, pose->rotation), ware->local);
    if (pose->held.volume > 0 && ware->wall > 0) ware->level = pose->held.level;
}
