// Particles are counted on the grid and blurred twice: a little, which keeps waves and crests, and
// a lot, which hides the grain of the particles. Where the two agree to within that grain, the
// smoother one is taken, as in a Wiener filter. So still liquid is flat, and a splash keeps its
// shape.
//
// Nodes in and beside solids have no vote in either blur. The fill is thus carried on into them,
// and does not fall away at a wall.
#include "render/bulk.h"

#include "render/bulk_rows.h"
#include "render/surface_rows.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { CROWD_SIDE = 4, LEAST_CROWD = 8, REACH = 5, LEAST_ROOM = 1 << 21, ROOM_A_PARTICLE = 16 };
enum { COUNT, VOTES, WIDE_COUNT, WIDE_VOTES, SCRATCH, DISCORD };

static const float NARROW[] = {0.25f, 0.5f, 0.25f};
// A Hann window, which makes the whole blur 2.3 times as wide.
static const float BROAD[] = {0.0190983f, 0.0690983f, 0.1309017f, 0.1809017f, 0.2f,
                              0.1809017f, 0.1309017f, 0.0690983f, 0.0190983f};
// The mean squares of detail of which half is kept.
static const float GRAIN = 0.0012f, LEVEL_GRAIN = 0.0002f;
static const float FIRST_VOTE = 0.6f, FULL_VOTE = 1.4f; // from a solid

void bulk_destroy(Bulk *bulk) {
    for (int i = 0; i < BULK_ARRAYS; i++) free(bulk->arrays[i].items);
    cells_destroy(&bulk->crowds);
}

static int most_nodes(int capacity) {
    return (int)MIN(MAX(LEAST_ROOM, ROOM_A_PARTICLE * (int64_t)capacity), 1 << 28);
}

size_t bulk_memory(int capacity) {
    return (size_t)most_nodes(capacity) * BULK_ARRAYS * sizeof(float) * 3 / 2;
}

static Box crowded_part(Bulk *bulk, const Swarm *swarm) {
    Cells *crowds = &bulk->crowds;
    cells_clear(crowds);
    Place last = {{INT32_MIN}};
    for (int i = 0, cell = 0; i < swarm->members.count; i++) {
        Place place = place_of(swarm->members.items[i].point, 1.f / CROWD_SIDE);
        if (!places_equal(place, last)) cell = cells_add(crowds, last = place);
        crowds->all.items[cell].count++;
    }
    Box box = box_around(GLMS_VEC3_ZERO, -INFINITY);
    for (const Cell *cell = crowds->all.items; cell < crowds->all.items + crowds->all.count;
         cell++) {
        vec3s middle = glms_vec3_scale(glms_vec3_adds(place_point(cell->place), 0.5f), CROWD_SIDE);
        if (cell->count >= LEAST_CROWD) box = box_union(box, box_around(middle, 1.5f * CROWD_SIDE));
    }
    box = box_intersection(box, swarm->bounds);
    box.min.y = fmaxf(box.min.y, 0);
    return box;
}

// Whether it fits. There is room for a blur to read past the lowest and the highest level.
static bool lay_out(Bulk *bulk, Box box, int most) {
    Place last = place_of(box.max, 1 / bulk->step);
    bulk->first = place_of(box.min, 1 / bulk->step);
    for (int axis = 0; axis < 3; axis++) {
        bulk->first.at[axis] -= axis == 1 ? MIN(REACH, bulk->first.at[1]) : REACH;
        bulk->size[axis] = last.at[axis] + REACH + 1 - bulk->first.at[axis];
    }
    bulk->row = roundup(bulk->size[0], WIDE_MAX_LANES);
    if ((double)bulk->row * bulk->size[2] * (bulk->size[1] + 2 * REACH) > most) return false;
    bulk->level = bulk->row * bulk->size[2];
    for (int i = 0; i < BULK_ARRAYS; i++)
        GROW_TO(bulk->arrays[i], bulk->level * (bulk->size[1] + 2 * REACH) + WIDE_MAX_LANES);
    return true;
}

// Aligned for the widest vector.
static float *array(const Bulk *bulk, int which) {
    float *first = bulk->arrays[which].items + REACH * bulk->level;
    return first + -(uintptr_t)first % MEMORY_ALIGNMENT / sizeof(float);
}

static vec3s node_point(const Bulk *bulk, Place node) {
    vec3s steps = glms_vec3_add(place_point(bulk->first), place_point(node));
    return glms_vec3_scale(glms_vec3_adds(steps, 0.5f), bulk->step);
}

// In steps from the first node.
static vec3s on_grid(const Bulk *bulk, vec3s point) {
    return glms_vec3_sub(glms_vec3_scale(point, 1 / bulk->step),
                         glms_vec3_adds(place_point(bulk->first), 0.5f));
}

// A quadratic spline's, which leaves no moiré between the grid and a lattice of particles.
static inline vec4s spline_weights(float past) {
    vec4s slope = glms_vec4_muladds((vec4s){{0.5f, -1, 0.5f, 0}}, past, (vec4s){{-1, 1, 0, 0}});
    return glms_vec4_muladds(slope, past, (vec4s){{0.5f, 0.5f, 0, 0}});
}

static void count_particles(const Bulk *bulk, const Swarm *swarm, Box box) {
    float *counts = array(bulk, COUNT), volume = 1 / (bulk->step * bulk->step * bulk->step);
    memset(counts - bulk->level, 0, sizeof(float) * bulk->level * (bulk->size[1] + 1));
    for (int i = 0; i < swarm->members.count; i++) {
        vec3s point = swarm->members.items[i].point;
        if (box_is_empty(box_intersection(box, (Box){point, point}))) continue;
        vec3s at = glms_vec3_adds(on_grid(bulk, point), 0.5f);
        int x = (int)at.x, y = (int)at.y, z = (int)at.z;
        vec4s along = spline_weights(at.x - (float)x), across = spline_weights(at.z - (float)z);
        vec4s up = glms_vec4_scale(spline_weights(at.y - (float)y), volume);
        float *corner = counts + (y - 1) * bulk->level + (z - 1) * bulk->row + x - 1;
#pragma GCC unroll 9
        for (int k = 0; k < 9; k++) {
            float *row = corner + k / 3 * bulk->level + k % 3 * bulk->row;
            vec4s sum;
            memcpy(&sum, row, sizeof sum);
            sum = glms_vec4_muladds(along, up.raw[k / 3] * across.raw[k % 3], sum);
            memcpy(row, &sum, sizeof sum);
        }
    }
    for (int i = 0; i < bulk->level; i++) counts[i] += counts[i - bulk->level];
}

static float vote_at(const Bulk *bulk, float clearance) {
    return glm_smoothstep(FIRST_VOTE, FULL_VOTE, clearance / bulk->step);
}

// Those that a solid in the box may silence. False if there are none.
static bool nodes_near(const Bulk *bulk, Box box, Place *first, Place *last) {
    *first = place_of(glms_vec3_subs(on_grid(bulk, box.min), FULL_VOTE), 1);
    *last = place_of(glms_vec3_adds(on_grid(bulk, box.max), FULL_VOTE), 1);
    for (int axis = 0; axis < 3; axis++) {
        first->at[axis] = MAX(first->at[axis], 0);
        last->at[axis] = MIN(last->at[axis], bulk->size[axis] - 1);
        if (first->at[axis] > last->at[axis]) return false;
    }
    return true;
}

static void silence_vessel(const Bulk *bulk, const Swarm *swarm, const Vessel *vessel) {
    Place first, last;
    if (!nodes_near(bulk, vessel->bounds, &first, &last)) return;
    float step = bulk->step * swarm->spacing, *distances = array(bulk, SCRATCH);
    int count = last.at[0] + 1 - first.at[0];
    last.at[0] = first.at[0];
    Place node = first;
    do {
        vec3s start = swarm_in_pool(swarm, node_point(bulk, node));
        WIDE_CALL(bulk_wall_distances)
        (&vessel->hollow, &vessel->motion, start.raw, step, count, distances);
        float *votes =
            array(bulk, VOTES) + node.at[1] * bulk->level + node.at[2] * bulk->row + node.at[0];
        for (int x = 0; x < count; x++)
            if (distances[x] < FULL_VOTE * step)
                votes[x] *= vote_at(bulk, distances[x] / swarm->spacing);
    } while (place_next(&node, first, last));
}

static void silence_barrier(const Bulk *bulk, const Barrier *barrier) {
    Place first, last;
    if (!nodes_near(bulk, barrier->bounds, &first, &last)) return;
    float *votes = array(bulk, VOTES);
    Place node = first;
    do {
        votes[node.at[1] * bulk->level + node.at[2] * bulk->row + node.at[0]] *=
            vote_at(bulk, barrier_clearance(barrier, node_point(bulk, node)));
    } while (place_next(&node, first, last));
}

static void share_votes(const Bulk *bulk, const Swarm *swarm) {
    float *votes = array(bulk, VOTES);
    for (int z = 0; z < bulk->size[2]; z++)
        for (int x = 0; x < bulk->row; x++)
            votes[z * bulk->row + x] =
                vote_at(bulk, swarm_wall_clearance(swarm, node_point(bulk, (Place){{x, 0, z}})));
    for (int y = 1; y < bulk->size[1]; y++)
        memcpy(votes + y * bulk->level, votes, bulk->level * sizeof *votes);
    for (int i = 0; i < swarm->barrier_count; i++) silence_barrier(bulk, &swarm->barriers[i]);
    for (int i = 0; i < swarm->vessel_count; i++) silence_vessel(bulk, swarm, &swarm->vessels[i]);
}

// A level at a time, while it is in the cache. Rows run on into each other, through their margins.
static void blur(const Bulk *bulk, int from, int to, const float *weights, int taps) {
    float *source = array(bulk, from), *scratch = array(bulk, SCRATCH);
    int level = bulk->level, top = bulk->size[1] - 1, half = taps / 2;
    for (int i = 0; i < half; i++) {
        memcpy(source - (i + 1) * level, source + i * level, level * sizeof *source);
        memcpy(source + (top + i + 1) * level, source + top * level, level * sizeof *source);
    }
    memset(scratch - level, 0, sizeof *scratch * 5 * level);
    float *upright = scratch, *across = scratch + 2 * level;
    for (int y = 0; y <= top; y++) {
        WIDE_CALL(bulk_blur)(source + y * level, level, weights, taps, level, upright);
        WIDE_CALL(bulk_blur)(upright, 1, weights, taps, level, across);
        WIDE_CALL(bulk_blur)(across, bulk->row, weights, taps, level, array(bulk, to) + y * level);
    }
}

// Along a level alone, with every other node. Its first and last rows lie in the margin.
static void blur_level(const Bulk *bulk, const float *from, float *to) {
    int row = bulk->row;
    float *across = array(bulk, SCRATCH) + 2 * bulk->level;
    memset(across, 0, row * sizeof *across);
    memset(across + bulk->level - row, 0, row * sizeof *across);
    WIDE_CALL(bulk_blur)
    (from + row, 2, BROAD, COUNT_OF(BROAD), bulk->level - 2 * row, across + row);
    WIDE_CALL(bulk_blur)(across, 2 * row, BROAD, COUNT_OF(BROAD), bulk->level, to);
}

// The broad count becomes a share of the votes. A level surface may be blurred much further without
// being moved, and is, where that takes away no more than grain.
static void find_shares(const Bulk *bulk) {
    int level = bulk->level;
    float *smooth = array(bulk, DISCORD), *squares = smooth + level, *discord = squares + level;
    for (int y = 0; y < bulk->size[1]; y++) {
        float *count = array(bulk, WIDE_COUNT) + y * level,
              *votes = array(bulk, WIDE_VOTES) + y * level;
        blur_level(bulk, count, smooth);
        blur_level(bulk, votes, squares);
        WIDE_CALL(bulk_split_level)(count, votes, smooth, squares, level);
        blur_level(bulk, squares, discord);
        WIDE_CALL(bulk_join)(smooth, count, discord, LEVEL_GRAIN, level);
        memcpy(count, smooth, level * sizeof *count);
    }
}

static void swap_arrays(Bulk *bulk, int a, int b) {
    char held[sizeof bulk->arrays[0]];
    memcpy(held, &bulk->arrays[a], sizeof held);
    bulk->arrays[a] = bulk->arrays[b];
    memcpy(&bulk->arrays[b], held, sizeof held);
}

static void blur_in_place(Bulk *bulk, int which, int spare, const float *weights, int taps) {
    blur(bulk, which, spare, weights, taps);
    swap_arrays(bulk, which, spare);
}

void bulk_update(Bulk *bulk, const Swarm *swarm) {
    Box box = crowded_part(bulk, swarm);
    memset(bulk->size, 0, sizeof bulk->size);
    bulk->step = 1;
    if (box_is_empty(box)) return;
    while (!lay_out(bulk, box, most_nodes(swarm->snapshot->particles.capacity)))
        bulk->step *= 1.125f;
    int nodes = bulk->level * bulk->size[1];

    count_particles(bulk, swarm, box);
    share_votes(bulk, swarm);
    WIDE_CALL(bulk_multiply)(array(bulk, COUNT), array(bulk, VOTES), nodes);
    blur_in_place(bulk, COUNT, DISCORD, NARROW, COUNT_OF(NARROW));
    blur_in_place(bulk, VOTES, DISCORD, NARROW, COUNT_OF(NARROW));
    blur(bulk, COUNT, WIDE_COUNT, BROAD, COUNT_OF(BROAD));
    blur(bulk, VOTES, WIDE_VOTES, BROAD, COUNT_OF(BROAD));

    find_shares(bulk);

    float *detail = array(bulk, COUNT), *smooth = array(bulk, WIDE_COUNT);
    WIDE_CALL(bulk_split)(detail, array(bulk, VOTES), smooth, nodes);
    blur(bulk, VOTES, DISCORD, BROAD, COUNT_OF(BROAD));
    WIDE_CALL(bulk_join)(smooth, detail, array(bulk, DISCORD), GRAIN, nodes);
    bulk->fill = smooth;
}

Box bulk_bounds(const Bulk *bulk) {
    if (!bulk->size[0]) return box_around(GLMS_VEC3_ZERO, -INFINITY);
    return (Box){node_point(bulk, (Place){{-1, -1, -1}}),
                 node_point(bulk, (Place){{bulk->size[0], bulk->size[1], bulk->size[2]}})};
}

float bulk_at(const Bulk *bulk, vec3s point) {
    vec3s at = on_grid(bulk, point);
    if (!bulk->first.at[1]) at.y = glm_max(at.y, 0);
    const int *size = bulk->size;
    if (at.x < 0 || at.y < 0 || at.z < 0 || at.x >= (float)(size[0] - 1) ||
        at.y >= (float)(size[1] - 1) || at.z >= (float)(size[2] - 1))
        return 0;
    int x = (int)at.x, y = (int)at.y, z = (int)at.z;
    float levels[2];
    for (int i = 0; i < 2; i++) {
        const float *near = bulk->fill + (y + i) * bulk->level + z * bulk->row + x,
                    *far = near + bulk->row;
        levels[i] = glm_lerp(glm_lerp(near[0], near[1], at.x - (float)x),
                             glm_lerp(far[0], far[1], at.x - (float)x), at.z - (float)z);
    }
    return glm_lerp(levels[0], levels[1], at.y - (float)y);
}

vec4s bulk_smooth_at(const Bulk *bulk, vec3s point) {
    vec3s at = glms_vec3_adds(on_grid(bulk, point), 0.5f);
    Place nearest = place_of(at, 1);
    vec4s weights[3], rises[3], sum = GLMS_VEC4_ZERO;
    for (int axis = 0; axis < 3; axis++) {
        int least = axis == 1 && !bulk->first.at[1] ? 0 : 1;
        if (nearest.at[axis] < least || nearest.at[axis] >= bulk->size[axis] - 1) return sum;
        float past = at.raw[axis] - (float)nearest.at[axis];
        weights[axis] = spline_weights(past);
        rises[axis] = glms_vec4_divs((vec4s){{past - 1, 1 - 2 * past, past, 0}}, bulk->step);
    }
    for (int y = 0; y < 3; y++)
        for (int z = 0; z < 3; z++) {
            const float *row = bulk->fill + MAX(nearest.at[1] + y - 1, 0) * bulk->level +
                               (nearest.at[2] + z - 1) * bulk->row + nearest.at[0] - 1;
            vec4s values = {{row[0], row[1], row[2], 0}};
            float fill = glms_vec4_dot(values, weights[0]), up = weights[1].raw[y],
                  across = weights[2].raw[z];
            sum.x += glms_vec4_dot(values, rises[0]) * up * across;
            sum.y += fill * rises[1].raw[y] * across;
            sum.z += fill * up * rises[2].raw[z];
            sum.w += fill * up * across;
        }
    return sum;
}

void bulk_read_row(const Bulk *bulk, Place first, int count, float *to) {
    int x = first.at[0] - bulk->first.at[0], z = first.at[2] - bulk->first.at[2];
    int y = MAX(first.at[1], -1 - first.at[1]) - bulk->first.at[1];
    int from = MAX(-x, 0), end = MIN(count, bulk->size[0] - x);
    if (y < 0 || y >= bulk->size[1] || z < 0 || z >= bulk->size[2]) end = 0;
    if (end - from < count) memset(to, 0, count * sizeof *to);
    if (from < end)
        memcpy(to + from, bulk->fill + y * bulk->level + z * bulk->row + x + from,
               (end - from) * sizeof *to);
}

void bulk_depths(Bulk *bulk, const int cells[2], vec2s cell_size, float most, float *depths) {
    memset(depths, 0, sizeof *depths * cells[0] * cells[1]);
    if (!bulk->size[0]) return;
    float *sums = array(bulk, SCRATCH), *ones = array(bulk, VOTES);
    for (int y = 0; y < bulk->size[1]; y++)
        ones[y] = node_point(bulk, (Place){{0, y, 0}}).y < most ? bulk->step : 0;
    WIDE_CALL(surface_weighted_sum)
    (bulk->fill, bulk->level, ones, bulk->size[1], bulk->level, sums);
    memcpy(sums + bulk->level, sums, bulk->level * sizeof *sums);
    Bulk flat = *bulk;
    flat.fill = sums;
    flat.first.at[1] = 0;
    for (int z = 0; z < cells[1]; z++)
        for (int x = 0; x < cells[0]; x++)
            *depths++ = bulk_at(&flat, (vec3s){{(float)(2 * x + 1 - cells[0]) * cell_size.x / 2, 0,
                                                (float)(2 * z + 1 - cells[1]) * cell_size.y / 2}});
}
