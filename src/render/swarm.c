#include "render/swarm.h"

#include "render/model.h"

static const float FARTHEST = 1e5f; // that the lattices reach
// A mesh is taken for an ellipsoid, so the surface must go this far into a body to be surely
// hidden.
static const float BURIED = 2.5f;
// From a container: where the surface is drawn on to it, and where it then lies.
static const float CLING = 1, FILM = 0.05f;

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

static void place_vessel(const Swarm *swarm, const ContainerPose *pose, Vessel *vessel) {
    hollow_build(&vessel->hollow, &pose->form);
    vessel->motion = container_placed(pose);
    vec3s middle = vec3_from(container_point(&vessel->motion, vessel->hollow.middle).at);
    vessel->bounds =
        box_around(from_pool(swarm, middle.raw), (float)vessel->hollow.reach / swarm->spacing);
}

void swarm_gather(Swarm *swarm, const Snapshot *snapshot, bool is_fine, float rim_top) {
    const Particles *all = &snapshot->particles;
    int first_fine = all->capacity - all->fine_slots;
    swarm->snapshot = snapshot;
    swarm->spacing = 2 * (is_fine ? all->fine_radius : all->radius);
    swarm->floor_y = (float)-snapshot->pool.depth;
    swarm->rim = (rim_top - swarm->floor_y) / swarm->spacing;

    ParticleView particles = snapshot_particles(snapshot);
    Box bounds = box_around(GLMS_VEC3_ZERO, -INFINITY);
    GROW_TO(swarm->members, snapshot->particles.capacity);
    int count = 0;
    for (int slot = is_fine ? first_fine : 0; slot < (is_fine ? all->capacity : first_fine);
         slot++) {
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
    // A solver that keeps volumes has particles only in the air.
    swarm->vessel_count = snapshot->vessels.cells ? 0 : snapshot->vessels.container_count;
    for (int i = 0; i < swarm->vessel_count; i++)
        place_vessel(swarm, &snapshot->vessels.containers[i], &swarm->vessels[i]);
}

static Wall wall_near(const Swarm *swarm, vec3s point) {
    return pool_wall(&swarm->snapshot->pool,
                     (double[2]){point.x * swarm->spacing, point.z * swarm->spacing});
}

float swarm_wall_clearance(const Swarm *swarm, vec3s point) {
    const Pool *pool = &swarm->snapshot->pool;
    if (pool_is_open(pool) || pool_has_inner_walls(pool))
        return (float)wall_near(swarm, point).distance / swarm->spacing;
    float scale = 0.5f / swarm->spacing;
    return glm_min((float)pool->size[0] * scale - fabsf(point.x),
                   (float)pool->size[1] * scale - fabsf(point.z));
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

static bool is_near_vessel(const Vessel *vessel, vec3s point, float reach) {
    return !box_is_empty(box_intersection(vessel->bounds, box_around(point, reach)));
}

static ContainerWall vessel_wall(const Swarm *swarm, const Vessel *vessel, vec3s point) {
    vec3s place = swarm_in_pool(swarm, point);
    ContainerWall wall = WIDE_CALL(container_wall)(&vessel->hollow, &vessel->motion,
                                                   vector(place.x, place.y, place.z));
    wall.distance /= swarm->spacing;
    return wall;
}

vec3s swarm_off_vessels(const Swarm *swarm, vec3s point, float distance) {
    for (int i = 0; i < swarm->vessel_count; i++) {
        if (!is_near_vessel(&swarm->vessels[i], point, distance)) continue;
        ContainerWall wall = vessel_wall(swarm, &swarm->vessels[i], point);
        point = glms_vec3_muladds(vec3_from(wall.normal.at),
                                  fmaxf(distance - (float)wall.distance, 0), point);
    }
    return point;
}

bool swarm_is_near_solids(const Swarm *swarm, vec3s point, float reach) {
    for (const Vessel *vessel = swarm->vessels; vessel < swarm->vessels + swarm->vessel_count;
         vessel++)
        if (is_near_vessel(vessel, point, reach) &&
            vessel_wall(swarm, vessel, point).distance < reach + CLING)
            return true;
    return point.y < reach || swarm_wall_clearance(swarm, point) < reach ||
           body_clearance(swarm, point) < reach - BURIED;
}

// Against a thin wall the surface closes somewhere in or beside it. It is laid on the face that its
// liquid touches.
static void lay_on_vessel(const Swarm *swarm, const Vessel *vessel, LiquidVertex *vertex) {
    ContainerWall wall = vessel_wall(swarm, vessel, vertex->position);
    vec3s away = vec3_from(wall.normal.at);
    float distance = (float)wall.distance, facing = -glms_vec3_dot(vertex->normal, away);
    // Inside a bowl, a level surface faces away from the wall too.
    vec3s middle = glms_vec3_center(vessel->bounds.min, vessel->bounds.max);
    bool is_outside = glms_vec3_dot(away, glms_vec3_sub(vertex->position, middle)) > 0;
    if (is_outside ? facing < -0.3f && distance < 0.75f * CLING
                   : facing < -0.9f && distance < CLING / 3) {
        away = glms_vec3_negate(away);
        distance = -distance - vessel->hollow.form.wall / swarm->spacing;
        facing = -facing;
    }
    float laid =
        glm_smoothstep(0.3f, 0.7f, facing) * (1 - glm_smoothstep(CLING / 2, CLING, distance));
    float gap = distance - FILM;
    vertex->position = glms_vec3_muladds(away, gap < 0 ? -gap : -gap * laid, vertex->position);
    vertex->normal =
        glms_vec3_normalize(glms_vec3_lerp(vertex->normal, glms_vec3_negate(away), laid));
}

// Above the rim a wall goes on as glass, against which the liquid is flat.
bool swarm_confine(const Swarm *swarm, LiquidVertex *vertex, float overhang) {
    for (int i = 0; i < swarm->vessel_count; i++)
        if (is_near_vessel(&swarm->vessels[i], vertex->position, CLING))
            lay_on_vessel(swarm, &swarm->vessels[i], vertex);
    if (swarm_wall_clearance(swarm, vertex->position) < -overhang) {
        Wall wall = wall_near(swarm, vertex->position);
        vec3s inward = {{(float)wall.normal[0], 0, (float)wall.normal[1]}};
        float beyond = (float)-wall.distance / swarm->spacing - overhang;
        vertex->position = glms_vec3_muladds(inward, beyond, vertex->position);
        if (vertex->position.y < swarm->rim) return true;
        vertex->normal = glms_vec3_negate(inward);
    }
    return vertex->position.y < -overhang || body_clearance(swarm, vertex->position) < -BURIED;
}
