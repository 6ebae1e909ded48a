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

// One of the eight nodes of a cell. The coarse and the fine take turns along x.
static Place node_of(Place cell, bool is_fine, int corner) {
    for (int axis = 0; axis < 3; axis++) cell.at[axis] += corner >> axis & 1;
    cell.at[0] = 2 * cell.at[0] + is_fine;
    return cell;
}

// Returns the cell that holds the point.
static Place weigh_corners(const Drift *drift, bool is_fine, vec3s point, float weights[8]) {
    Place cell = place_of(point, drift->cells_a_metre[is_fine]);
    vec3s past =
        glms_vec3_sub(glms_vec3_scale(point, drift->cells_a_metre[is_fine]), place_point(cell));
    const float x[] = {1 - past.x, past.x}, y[] = {1 - past.y, past.y}, z[] = {1 - past.z, past.z};
#pragma GCC unroll 8
    for (int corner = 0; corner < 8; corner++)
        weights[corner] = x[corner & 1] * y[corner >> 1 & 1] * z[corner >> 2];
    return cell;
}

static void add_move(Drift *drift, bool is_fine, vec3s point, vec3s move) {
    float weights[8];
    Place cell = weigh_corners(drift, is_fine, point, weights);
    for (int corner = 0; corner < 8; corner++) {
        int index = cells_add(&drift->nodes, node_of(cell, is_fine, corner));
        if (index == drift->sums.count) *GROW(drift->sums) = GLMS_VEC4_ZERO;
        vec4s *sum = &drift->sums.items[index];
        *sum = glms_vec4_muladds(glms_vec4(move, 1), weights[corner], *sum);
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
    drift->recent[0].place = drift->recent[1].place = (Place){{INT32_MIN}};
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

static vec4s sum_at(Drift *drift, bool is_fine, vec3s point) {
    float weights[8];
    Place place = weigh_corners(drift, is_fine, point, weights);
    DriftCell *cell = &drift->recent[is_fine];
    for (int corner = 0; corner < 8 && !places_equal(place, cell->place); corner++) {
        int index = cells_find(&drift->nodes, node_of(place, is_fine, corner));
        cell->sums[corner] = index < 0 ? GLMS_VEC4_ZERO : drift->sums.items[index];
    }
    cell->place = place;
    vec4s sum = GLMS_VEC4_ZERO;
    for (int corner = 0; corner < 8; corner++)
        sum = glms_vec4_muladds(cell->sums[corner], weights[corner], sum);
    return sum;
}

vec3s drift_at(Drift *drift, vec3s point) {
    vec4s sum = drift->cells_a_metre[1] > 0 ? sum_at(drift, true, point) : GLMS_VEC4_ZERO;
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
