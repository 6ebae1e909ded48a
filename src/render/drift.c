#include "render/drift.h"

#include <stdlib.h>
#include <string.h>

static const float CELL_RADII = 3;

void drift_destroy(Drift *drift) {
    free(drift->before);
    cells_destroy(&drift->nodes);
    free(drift->sums.items);
}

static vec3s triple(const float *values, int index) {
    return (vec3s){{values[3 * index], values[3 * index + 1], values[3 * index + 2]}};
}

// One of the eight nodes around a point, and its weight.
static float corner_of(const Drift *drift, bool is_fine, vec3s point, int corner, Place *node) {
    float weight = 1;
    *node = place_of(point, drift->cells_a_metre[is_fine]);
    for (int axis = 0; axis < 3; axis++) {
        node->at[axis] += corner >> axis & 1;
        weight *=
            1 - fabsf(point.raw[axis] * drift->cells_a_metre[is_fine] - (float)node->at[axis]);
    }
    node->at[0] = 2 * node->at[0] + is_fine;
    return weight;
}

static void add_move(Drift *drift, bool is_fine, vec3s point, vec3s move) {
    for (int corner = 0; corner < 8; corner++) {
        Place node;
        float weight = corner_of(drift, is_fine, point, corner, &node);
        int index = cells_add(&drift->nodes, node);
        if (index == drift->sums.count) *GROW(drift->sums) = GLMS_VEC4_ZERO;
        vec4s *sum = &drift->sums.items[index];
        *sum = glms_vec4_muladds(glms_vec4(move, 1), weight, *sum);
    }
}

// A particle that has died, or whose slot another has taken, is carried on by its velocity.
static void add_particles(Drift *drift, const Snapshot *snapshot) {
    ParticleView was = snapshot_particles(drift->before), now = snapshot_particles(snapshot);
    float seconds = (float)(snapshot->time - drift->before->time);
    for (int slot = 0; slot < snapshot->particles.capacity; slot++) {
        if (!was.alive[slot] || was.covered[slot]) continue;
        vec3s point = triple(was.positions, slot);
        vec3s move = glms_vec3_sub(triple(now.positions, slot), point);
        vec3s carried = glms_vec3_scale(triple(was.velocities, slot), seconds);
        float most = glms_vec3_norm(carried) + 2 * snapshot->particles.radius +
                     glms_vec3_norm(triple(now.velocities, slot)) * seconds;
        add_move(drift, slot >= snapshot->particles.capacity - snapshot->particles.fine_slots,
                 point, now.alive[slot] && glms_vec3_norm(move) <= most ? move : carried);
    }
}

static vec3s middle_of(const HeldLiquid *held) {
    return (vec3s){{held->center[0], held->level, held->center[1]}};
}

void drift_update(Drift *drift, const Snapshot *snapshot) {
    if (!drift->before)
        drift->before = memcpy(memory_alloc(1, snapshot->bytes), snapshot, snapshot->bytes);
    const Particles *all = &snapshot->particles;
    drift->cells_a_metre[0] = 1 / (CELL_RADII * all->radius);
    drift->cells_a_metre[1] = all->fine_slots ? 1 / (CELL_RADII * all->fine_radius) : 0;
    cells_clear(&drift->nodes);
    drift->sums.count = 0;
    add_particles(drift, snapshot);
    drift->container_count = 0;
    for (int i = 0; snapshot->vessels.cells && i < snapshot->vessels.container_count; i++) {
        const HeldLiquid *was = &drift->before->vessels.containers[i].held,
                         *now = &snapshot->vessels.containers[i].held;
        if (was->volume <= 0 || now->volume <= 0) continue;
        drift->held_at[drift->container_count] = middle_of(was);
        drift->held_moves[drift->container_count++] = glms_vec3_sub(middle_of(now), middle_of(was));
    }
    memcpy(drift->before, snapshot, snapshot->bytes);
}

static vec4s sum_at(const Drift *drift, bool is_fine, vec3s point) {
    vec4s sum = GLMS_VEC4_ZERO;
    for (int corner = 0; corner < 8; corner++) {
        Place node;
        float weight = corner_of(drift, is_fine, point, corner, &node);
        int index = cells_find(&drift->nodes, node);
        if (index >= 0) sum = glms_vec4_muladds(drift->sums.items[index], weight, sum);
    }
    return sum;
}

vec3s drift_at(const Drift *drift, vec3s point) {
    vec4s sum = sum_at(drift, true, point);
    if (sum.w == 0) sum = sum_at(drift, false, point);
    if (sum.w > 0) return glms_vec3_divs(glms_vec3(sum), sum.w);
    vec3s move = GLMS_VEC3_ZERO;
    float least = INFINITY;
    for (int i = 0; i < drift->container_count; i++) {
        float distance = glms_vec3_distance(point, drift->held_at[i]);
        if (distance < least) move = drift->held_moves[i];
        least = fminf(least, distance);
    }
    return move;
}
