#include "render/swarm.h"

#include "render/model.h"

static const float FARTHEST = 1e5f; // that the lattices reach
// A mesh is taken for an ellipsoid, so the surface must go this far into a body to be surely
// hidden.
static const float BURIED = 2.5f;

static vec3s from_pool(const Swarm *swarm, const float *point) {
    return glms_vec3_scale((vec3s){{point[0], point[1] - swarm->floor_y, point[2]}},
                           1 / swarm->spacing);
}

static Barrier barrier_of(const Swarm *swarm, const BodyPose *pose) {
    mat4s placement = placement_of(pose);
    vec3s center = from_pool(swarm, pose->position);
    vec3s half = glms_vec3_divs(
        (vec3s){{pose->half_size[0], pose->half_size[1], pose->half_size[2]}}, swarm->spacing);
    placement.col[3] = glms_vec4(center, 1);
    bool is_box = pose->shape == SHAPE_BOX;
    return (Barrier){glms_mat4_inv(placement), half, is_box,
                     box_around(center, is_box ? glms_vec3_norm(half) : glms_vec3_max(half))};
}

void swarm_gather(Swarm *swarm, const Snapshot *snapshot, float rim_top) {
    swarm->snapshot = snapshot;
    swarm->spacing = 2 * snapshot->particles.radius;
    swarm->floor_y = (float)-snapshot->pool.depth;
    swarm->rim = (rim_top - swarm->floor_y) / swarm->spacing;

    ParticleView particles = snapshot_particles(snapshot);
    Box bounds = box_around(GLMS_VEC3_ZERO, -INFINITY);
    GROW_TO(swarm->members, snapshot->particles.capacity);
    int count = 0;
    for (int slot = 0; slot < snapshot->particles.capacity; slot++) {
        if (!particles.alive[slot] || particles.covered[slot]) continue;
        vec3s point = from_pool(swarm, particles.positions + 3 * slot);
        if (!(glms_vec3_norm2(point) < FARTHEST * FARTHEST)) continue;
        swarm->members.items[count++] = (Member){point, slot};
        bounds = box_union(bounds, (Box){point, point});
    }
    swarm->members.count = count;
    swarm->bounds = bounds;

    swarm->barrier_count = 0;
    for (int i = 0; i < snapshot->body_count; i++)
        if (snapshot->bodies[i].present)
            swarm->barriers[swarm->barrier_count++] = barrier_of(swarm, &snapshot->bodies[i]);
}

static Wall wall_near(const Swarm *swarm, vec3s point) {
    return pool_wall(&swarm->snapshot->pool,
                     (double[2]){point.x * swarm->spacing, point.z * swarm->spacing});
}

float swarm_wall_clearance(const Swarm *swarm, vec3s point) {
    return (float)wall_near(swarm, point).distance / swarm->spacing;
}

float barrier_clearance(const Barrier *barrier, vec3s point) {
    vec3s own = glms_mat4_mulv3(barrier->to_own, point, 1);
    if (barrier->is_box) return glms_vec3_max(glms_vec3_sub(glms_vec3_abs(own), barrier->half));
    float share = glms_vec3_norm(glms_vec3_div(own, barrier->half));
    return (share - 1) * glms_vec3_min(barrier->half);
}

static float body_clearance(const Swarm *swarm, vec3s point) {
    float least = INFINITY;
    for (int i = 0; i < swarm->barrier_count; i++)
        least = glm_min(least, barrier_clearance(&swarm->barriers[i], point));
    return least;
}

bool swarm_is_near_solids(const Swarm *swarm, vec3s point, float reach) {
    return point.y < reach || swarm_wall_clearance(swarm, point) < reach ||
           body_clearance(swarm, point) < reach - BURIED;
}

// Above the rim a wall goes on as glass, against which the liquid is flat.
bool swarm_confine(const Swarm *swarm, LiquidVertex *vertex, float overhang) {
    Wall wall = wall_near(swarm, vertex->position);
    float beyond = (float)-wall.distance / swarm->spacing - overhang;
    if (beyond > 0) {
        vec3s inward = {{(float)wall.normal[0], 0, (float)wall.normal[1]}};
        vertex->position = glms_vec3_muladds(inward, beyond, vertex->position);
        if (vertex->position.y < swarm->rim) return true;
        vertex->normal = glms_vec3_negate(inward);
    }
    return vertex->position.y < -overhang || body_clearance(swarm, vertex->position) < -BURIED;
}
