// A container's inside is cut off at its waves, and spokes from the cut to its middle close it. So
// the mesh has no cracks, and its edges are the container's own. A dipped container's outside is
// cut alike and turned inside out, and the spokes are cut away where it passes through them.
#include "render/held.h"

#include "render/clipper.h"
#include "render/hull_mesh.h"
#include "render/model.h"
#include "render/projection.h"

#include <string.h>

enum { HULL_RINGS = 7, SPREADINGS = 4, PUDDLE_SPOKES = 48, MOST_SPOKE_POINTS = 40 };

static const float MENISCUS = 0.0022f, MENISCUS_SLOPE = 0.6f; // water's, in metres
static const float CELLS_A_RING = 1.3f;

typedef struct {
    int first;
    vec3s tip;
} Spoke;

struct Held {
    Hollow hollows[MAX_CONTAINERS];
    LiquidMesh insides[MAX_CONTAINERS], outsides[MAX_CONTAINERS];
    LiquidMesh placed, lids[2];
    Clipper clipper;
    GROWING(Spoke) spokes;

    // The surface in hand, with its heights carried a little past its wet cells.
    HeldLiquid liquid;
    int cells;
    float *heights;
    uint8_t *ages; // 1 for a wet cell, more for those that it has reached since, or 0
};

Held *held_create(const Snapshot *first) {
    const Vessels *vessels = &first->vessels;
    if (!vessels->cells) return NULL;
    Held *held = memory_alloc(1, sizeof *held);
    held->cells = vessels->cells;
    held->heights = memory_alloc((size_t)held->cells * held->cells, sizeof(float));
    held->ages = memory_alloc(held->cells, held->cells);
    for (int i = 0; i < vessels->container_count; i++) {
        Hollow *hollow = &held->hollows[i];
        hollow_build(hollow, &vessels->containers[i].form);
        bool is_curved = container_is_curved(&hollow->form);
        held->insides[i] = hull_mesh_create(&hollow->inside, is_curved, hollow->reach / HULL_RINGS);
        held->outsides[i] =
            hull_mesh_create(&hollow->outside, is_curved, hollow->reach / HULL_RINGS);
    }
    return held;
}

void held_destroy(Held *held) {
    if (!held) return;
    for (int i = 0; i < MAX_CONTAINERS; i++) {
        liquid_mesh_destroy(&held->insides[i]);
        liquid_mesh_destroy(&held->outsides[i]);
    }
    liquid_mesh_destroy(&held->placed);
    for (int i = 0; i < 2; i++) liquid_mesh_destroy(&held->lids[i]);
    clipper_destroy(&held->clipper);
    free(held->spokes.items);
    free(held->heights);
    free(held->ages);
    free(held);
}

static void spread_once(Held *held, uint8_t age) {
    int cells = held->cells, steps[] = {-1, 1, -cells, cells};
    for (int z = 1; z < cells - 1; z++)
        for (int at = z * cells + 1; at < (z + 1) * cells - 1; at++) {
            const uint8_t *ages = held->ages + at;
            if (*ages || !(ages[-1] | ages[1] | ages[-cells] | ages[cells])) continue;
            float sum = 0, count = 0;
            for (int i = 0; i < 4; i++)
                if (ages[steps[i]] && ages[steps[i]] < age)
                    sum += held->heights[at + steps[i]], count++;
            if (count > 0) held->heights[at] = sum / count, held->ages[at] = age;
        }
}

// Waves are eased off before they would bare the floor.
static void take_surface(Held *held, const Snapshot *snapshot, int index, float depth) {
    const float *heights = snapshot_held_surface(snapshot, index);
    int count = held->cells * held->cells;
    held->liquid = snapshot->vessels.containers[index].held;
    memcpy(held->ages, snapshot_held_wet(snapshot, index), count);
    float inverse = 1 / (0.7f * depth + 1e-9f);
    for (int i = 0; i < count; i++)
        held->heights[i] = heights[i] / sqrtf(1 + glm_pow2(heights[i] * inverse));
    for (int age = 2; age < 2 + SPREADINGS; age++) spread_once(held, (uint8_t)age);
}

// A quadratic B-spline, whose slopes are continuous: slope x, y, slope z.
static vec3s surface_at(const Held *held, vec3s place) {
    float scale = (float)held->cells / held->liquid.side, weights[2][3], rates[2][3];
    int first[2];
    for (int axis = 0; axis < 2; axis++) {
        float at =
            (place.raw[2 * axis] - held->liquid.center[axis]) * scale + (float)held->cells / 2;
        at = glm_clamp(at, 1, (float)held->cells - 1.001f);
        float t = at - (float)(int)at;
        first[axis] = (int)at - 1;
        glm_vec3_copy((vec3){(1 - t) * (1 - t) / 2, 0.5f + t * (1 - t), t * t / 2}, weights[axis]);
        glm_vec3_copy((vec3){t - 1, 1 - 2 * t, t}, rates[axis]);
    }
    vec3s found = {{0, held->liquid.level, 0}};
    for (int z = 0; z < 3; z++) {
        float *row = held->heights + (ptrdiff_t)(first[1] + z) * held->cells + first[0];
        float height = glm_vec3_dot(row, weights[0]);
        found.x += glm_vec3_dot(row, rates[0]) * weights[1][z] * scale;
        found.y += height * weights[1][z];
        found.z += height * rates[1][z] * scale;
    }
    return found;
}

// Adds what lies under the surface in hand, with `lift` to spare.
static void add_hull(Held *held, const LiquidMesh *hull, const ContainerPose *pose, bool is_hole,
                     float lift, LiquidMesh *mesh) {
    mat4s placement = placement_at(pose->position, pose->rotation);
    LiquidMesh *placed = &held->placed;
    GROW_TO(placed->vertices, hull->vertices.count);
    GROW_TO(placed->triangles, hull->triangles.count);
    float *values = clipper_begin(&held->clipper, placed);
    for (int i = 0; i < hull->vertices.count; i++) {
        LiquidVertex own = hull->vertices.items[i];
        vec3s place = glms_mat4_mulv3(placement, own.position, 1);
        vec3s normal = glms_mat4_mulv3(placement, own.normal, 0);
        placed->vertices.items[i] =
            (LiquidVertex){place, is_hole ? glms_vec3_negate(normal) : normal};
        values[i] = place.y - lift - surface_at(held, place).y;
    }
    for (int i = 0; i < hull->triangles.count; i++) {
        const int *corners = hull->triangles.items[i].corners;
        placed->triangles.items[i] =
            (LiquidTriangle){{corners[0], corners[1 + is_hole], corners[2 - is_hole]}};
    }
    clipper_finish(&held->clipper, mesh);
}

// Its first point is the tip itself, and the second is at the foot of the meniscus.
static int spoke_to(Held *held, vec3s tip, vec3s middle, int points, LiquidMesh *lid) {
    for (int i = held->spokes.count - 1; i >= 0; i--)
        if (glms_vec3_eqv(held->spokes.items[i].tip, tip)) return held->spokes.items[i].first;
    *GROW(held->spokes) = (Spoke){lid->vertices.count, tip};
    vec3s out = {{tip.x - middle.x, 0, tip.z - middle.z}};
    float length = glms_vec3_norm(out) + 1e-9f, foot = 1 - fminf(MENISCUS / length, 0.3f);
    for (int i = 0; i < points; i++) {
        float share = foot * (float)(points - 1 - i) / (float)(points - 2);
        vec3s place = i ? glms_vec3_muladds(out, share, middle) : tip,
              found = surface_at(held, place);
        if (i) place.y = found.y;
        vec3s normal = {{-found.x, 1, -found.z}};
        if (!i) normal = glms_vec3_muladds(out, -MENISCUS_SLOPE / length, normal);
        liquid_mesh_vertex(lid, place, glms_vec3_normalize(normal));
    }
    return lid->vertices.count - points;
}

// Closes the border that the last clipping has left in the mesh.
static void build_lid(Held *held, const LiquidMesh *mesh, LiquidMesh *lid) {
    const VertexList *border = &held->clipper.border;
    Box bounds = box_around(GLMS_VEC3_ZERO, -INFINITY);
    vec3s middle = GLMS_VEC3_ZERO;
    for (int i = 0; i < border->count; i++) {
        vec3s tip = mesh->vertices.items[border->items[i]].position;
        bounds = box_union(bounds, box_around(tip, 0));
        middle = glms_vec3_muladds(tip, 1 / (float)border->count, middle);
    }
    float reach = fmaxf(bounds.max.x - bounds.min.x, bounds.max.z - bounds.min.z) / 2;
    int points = (int)glm_clamp(reach * (float)held->cells / (CELLS_A_RING * held->liquid.side), 4,
                                MOST_SPOKE_POINTS);
    liquid_mesh_clear(lid);
    held->spokes.count = 0;
    for (int i = 0; i < border->count; i += 2) {
        int a =
            spoke_to(held, mesh->vertices.items[border->items[i]].position, middle, points, lid);
        int b = spoke_to(held, mesh->vertices.items[border->items[i + 1]].position, middle, points,
                         lid);
        for (int j = 0; j < points - 1; j++) {
            liquid_mesh_triangle(lid, a + j, b + j, a + j + 1);
            if (j < points - 2) liquid_mesh_triangle(lid, b + j, b + j + 1, a + j + 1);
        }
    }
}

// Roughly the distance from a hull's surface to a place inside it.
static float depth_in(const Hull *hull, Vector own) {
    double beside =
        (hull_radius_at(hull, own.y) - hull_radius_of(hull, own)) * lesser(hull->stretch, 1);
    return (float)lesser(beside, lesser(own.y - hull->points[0][1], hull_top(hull) - own.y));
}

// The lid overhangs the hole by part of the wall, so that no ray slips between the two.
static void open_hole(Held *held, const ContainerPose *pose, const Hollow *hollow,
                      const LiquidMesh *lid, LiquidMesh *to) {
    ContainerMotion motion = container_placed(pose);
    float *values = clipper_begin(&held->clipper, lid);
    for (int i = 0; i < lid->vertices.count; i++) {
        Vector own =
            container_own_point(&motion, vector_from_floats(lid->vertices.items[i].position.raw));
        values[i] = depth_in(&hollow->outside, own) - pose->form.wall / 4;
    }
    liquid_mesh_clear(to);
    clipper_finish(&held->clipper, to);
}

static void add_liquid(Held *held, const Snapshot *snapshot, int index, LiquidMesh *mesh) {
    const Vessels *vessels = &snapshot->vessels;
    const ContainerPose *pose = &vessels->containers[index];
    ContainerMotion motion = container_placed(pose);
    double bottom = hull_extreme(&held->hollows[index].inside, &motion, vector(0, -1, 0)).y;
    take_surface(held, snapshot, index, pose->held.level - (float)bottom);
    add_hull(held, &held->insides[index], pose, false, -1e-6f, mesh);
    int current = 0;
    build_lid(held, mesh, &held->lids[current]);
    for (int i = 0; i < vessels->container_count; i++) {
        const ContainerPose *guest = &vessels->containers[i];
        if (guest->host != index || guest->is_flooded) continue;
        add_hull(held, &held->outsides[i], guest, true, 0, mesh);
        open_hole(held, guest, &held->hollows[i], &held->lids[current], &held->lids[!current]);
        current = !current;
    }
    const LiquidMesh *lid = &held->lids[current];
    float *values = clipper_begin(&held->clipper, lid);
    for (int i = 0; i < lid->vertices.count; i++) values[i] = -1;
    clipper_finish(&held->clipper, mesh);
}

// A flat cake with a round, slightly uneven edge.
static void add_puddle(const Puddle *puddle, const Pool *pool, LiquidMesh *mesh) {
    static const float rings[][3] = {
        {0, 0, 1.2f}, {0.7f, 0.7f, 0.6f}, {2, 1, 0}, {1e9f, 1, 0}}; // inset, height, tilt
    int first = mesh->vertices.count;
    for (int ring = 0; ring < COUNT_OF(rings); ring++) {
        for (int i = 0; i < PUDDLE_SPOKES; i++) {
            float angle = 2 * GLM_PIf * (float)i / PUDDLE_SPOKES, x = cosf(angle), z = sinf(angle);
            float radius =
                puddle->radius * (1 + 0.06f * sinf(3 * angle + 1) + 0.03f * sinf(5 * angle));
            radius = fmaxf(radius - rings[ring][0] * puddle->height, 0);
            vec3s place = {{puddle->at[0] + x * radius,
                            (float)-pool->depth + rings[ring][1] * puddle->height,
                            puddle->at[1] + z * radius}};
            for (int axis = 0; axis < 2; axis++)
                place.raw[2 * axis] = glm_clamp(place.raw[2 * axis], (float)-pool->size[axis] / 2,
                                                (float)pool->size[axis] / 2);
            float tilt = rings[ring][2];
            int here = liquid_mesh_vertex(mesh, place,
                                          (vec3s){{x * sinf(tilt), cosf(tilt), z * sinf(tilt)}});
            int next = first + ring * PUDDLE_SPOKES + (i + 1) % PUDDLE_SPOKES;
            if (!ring) continue;
            liquid_mesh_triangle(mesh, here - PUDDLE_SPOKES, here, next);
            liquid_mesh_triangle(mesh, here - PUDDLE_SPOKES, next, next - PUDDLE_SPOKES);
        }
    }
}

void held_add(Held *held, const Snapshot *snapshot, LiquidMesh *mesh) {
    const Vessels *vessels = &snapshot->vessels;
    for (int i = 0; i < vessels->container_count; i++)
        if (vessels->containers[i].held.volume > 0 && !vessels->containers[i].is_flooded)
            add_liquid(held, snapshot, i, mesh);
    for (const Puddle *puddle = vessels->ledger.puddles;
         puddle < vessels->ledger.puddles + MAX_PUDDLES; puddle++)
        if (puddle->radius > puddle->height) add_puddle(puddle, &snapshot->pool, mesh);
}
