// Gibson's surface nets, on a sparse lattice that stays put: each edge on which the fill crosses a
// half gives a quadrilateral, whose corners are the mean crossings of the four cells around it.
#include "render/nets.h"

#include "render/brick.h"

#include <string.h>
#include <sys/param.h>

// The lattice is finer for fewer particles, which are seen larger. A brick then takes no more than
// BRICK_SIDE of the bulk's nodes.
static const float FINEST = 0.3f, COARSEST = 0.78f, MANY = 30000;
enum { NODES = BRICK_SIDE * BRICK_SIDE * BRICK_SIDE };
static const int STRIDES[3] = {1, BRICK_SIDE *BRICK_SIDE, BRICK_SIDE};
static const vec4s AXES[] = {{{1, 0, 0, 0}}, {{0, 1, 0, 0}}, {{0, 0, 1, 0}}, {{0, 0, 0, 1}}};

// The sums over a cell's crossings. The first has their count as its w.
typedef struct {
    vec4s offset, slope;
    int cell;
    bool is_hidden;
} Knot;

typedef struct {
    int corners[4];
} Quad;

struct Nets {
    Brick brick;
    Knot knots[NODES];
    Quad quads[3 * NODES];
    int16_t knot_in[NODES]; // for each cell: one more than its knot, or 0
    int knot_count, quad_count;
    float step, rim_top;
    Swarm swarm;
    Bulk bulk;
    Spray spray;
    Cells bricks;
    GROWING(BrickBlob) blobs;
};

Nets *nets_create(const Snapshot *first, float rim_top) {
    Nets *nets = memory_alloc(1, sizeof *nets);
    float share = cbrtf((float)first->particles.capacity / MANY);
    nets->step = glm_clamp(COARSEST * share, FINEST, COARSEST);
    nets->rim_top = rim_top;
    return nets;
}

void nets_destroy(Nets *nets) {
    if (!nets) return;
    free(nets->swarm.members.items);
    bulk_destroy(&nets->bulk);
    spray_destroy(&nets->spray);
    cells_destroy(&nets->bricks);
    free(nets->blobs.items);
    free(nets);
}

// The lattice begins a step under the floor.
static vec3s on_lattice(const Nets *nets, vec3s point) {
    return glms_vec3_muladds(point, 1 / nets->step, GLMS_YUP);
}

static vec3s off_lattice(const Nets *nets, vec3s node) {
    return glms_vec3_scale(glms_vec3_sub(node, GLMS_YUP), nets->step);
}

// The bricks that hold any node of a box of the lattice. False if there are none.
static bool bricks_over(Box nodes, Place *first, Place *last) {
    *first = place_of(glms_vec3_subs(nodes.min, BRICK_APRON - 1), 1.f / BRICK_OWN);
    *last = place_of(glms_vec3_adds(nodes.max, BRICK_APRON), 1.f / BRICK_OWN);
    first->at[1] = MAX(first->at[1], 0);
    return last->at[1] >= 0;
}

static void list_blob(Nets *nets, const Blob *blob) {
    Box bounds = blob_bounds(blob);
    bounds = (Box){on_lattice(nets, bounds.min), on_lattice(nets, bounds.max)};
    vec3s center = on_lattice(nets, blob->center);
    Place before = place_of(bounds.min, 1), end = place_of(bounds.max, 1), first, last;
    float across = glm_pow2(nets->step / blob->width);
    BrickBlob made = {.across = across,
                      .along = glm_pow2(nets->step / blob->length) - across,
                      .strength = blob->strength};
    for (int axis = 0; axis < 3; axis++) {
        made.center[axis] = center.raw[axis];
        made.axis[axis] = blob->axis.raw[axis];
        made.first[axis] = before.at[axis] + 1;
        made.last[axis] = end.at[axis];
    }
    if (!bricks_over(bounds, &first, &last)) return;
    Place place = first;
    do cells_put(&nets->bricks, place, nets->blobs.count);
    while (place_next(&place, first, last));
    *GROW(nets->blobs) = made;
}

static void list_bricks(Nets *nets) {
    cells_clear(&nets->bricks);
    nets->blobs.count = 0;
    Box bulk = bulk_bounds(&nets->bulk);
    Place first, last;
    if (!box_is_empty(bulk) &&
        bricks_over((Box){on_lattice(nets, bulk.min), on_lattice(nets, bulk.max)}, &first, &last)) {
        Place place = first;
        do cells_add(&nets->bricks, place);
        while (place_next(&place, first, last));
    }
    for (int i = 0; i < nets->spray.blobs.count; i++) list_blob(nets, &nets->spray.blobs.items[i]);
    cells_sort(&nets->bricks);
}

// A cubic B-spline, so that the normals are smooth too. Returns the first of the bulk's nodes.
static int fit_spline(const Nets *nets, int axis, int origin, Spline *spline) {
    int start = 0;
    for (int i = 0; i < BRICK_SIDE; i++) {
        float at = (float)(origin + i - (axis == 1)) * nets->step / nets->bulk.step - 0.5f;
        int before = whole_below(at);
        float t = at - (float)before, s = 1 - t, *weights = spline->weights[i];
        if (!i) start = before;
        spline->first[i] = before - start;
        weights[0] = s * s * s * (1.f / 6);
        weights[1] = 2.f / 3 - t * t * (1 - t / 2);
        weights[2] = 2.f / 3 - s * s * (1 - s / 2);
        weights[3] = t * t * t * (1.f / 6);
    }
    spline->count = spline->first[BRICK_SIDE - 1] + SPLINE_TAPS;
    return start - 1;
}

// False if the surface surely misses it.
static bool fill_brick(Nets *nets, int index, Place origin) {
    int blobs = nets->bricks.all.items[index].count;
    vec3s corner = off_lattice(nets, place_point(origin));
    Box reach = {glms_vec3_subs(corner, nets->bulk.step),
                 glms_vec3_adds(corner, BRICK_SIDE * nets->step + nets->bulk.step)};
    if (box_is_empty(box_intersection(reach, bulk_bounds(&nets->bulk)))) {
        memset(&nets->brick, 0, sizeof nets->brick);
    } else {
        Spline splines[3];
        int first[3];
        for (int axis = 0; axis < 3; axis++)
            first[axis] = fit_spline(nets, axis, origin.at[axis], &splines[axis]);
        for (int y = 0; y < splines[1].count; y++)
            for (int z = 0; z < splines[2].count; z++)
                bulk_read_row(&nets->bulk, (Place){{first[0], first[1] + y, first[2] + z}},
                              BRICK_SIDE, nets->brick.fill[y][z]);
        if (!WIDE_CALL(brick_refine)(&nets->brick, splines, blobs > 0)) return false;
    }
    const int *items = cells_items(&nets->bricks, index);
    brick_add_blob_kernel add = WIDE_CALL(brick_add_blob);
    for (int i = 0; i < blobs; i++) add(&nets->brick, origin.at, &nets->blobs.items[items[i]]);
    return true;
}

static inline vec4s slope_at(const float *node) {
    return (vec4s){{node[-1] - node[1], node[-STRIDES[1]] - node[STRIDES[1]],
                    node[-STRIDES[2]] - node[STRIDES[2]], 0}};
}

static inline int add_to_knot(Nets *nets, int cell, vec4s offset, vec4s slope) {
    int index = nets->knot_in[cell] - 1;
    if (index < 0) {
        index = nets->knot_count++;
        nets->knot_in[cell] = (int16_t)(index + 1);
        nets->knots[index].cell = cell;
    } else {
        offset = glms_vec4_add(offset, nets->knots[index].offset);
        slope = glms_vec4_add(slope, nets->knots[index].slope);
    }
    nets->knots[index].offset = offset;
    nets->knots[index].slope = slope;
    return index;
}

// For the edges along an axis that start at these nodes of a row.
static inline __attribute__((always_inline)) void cross_edges(Nets *nets, int axis, int y, int z,
                                                              unsigned edges) {
    int u = (axis + 1) % 3, v = (axis + 2) % 3;
    for (; edges; edges &= edges - 1) {
        int x = __builtin_ctz(edges), node = x + y * STRIDES[1] + z * STRIDES[2];
        const float *from = (const float *)nets->brick.fill + node, *to = from + STRIDES[axis];
        float share = (0.5f - *from) / (*to - *from);
        vec4s slope = glms_vec4_lerp(slope_at(from), slope_at(to), share);
        Quad *quad = &nets->quads[nets->quad_count];
        int flip = *from > 0.5f ? 0 : 3;
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++) {
            int back_u = i == 1 || i == 2, back_v = i >= 2;
            vec4s offset = glms_vec4_muladds(AXES[axis], share, AXES[3]);
            if (back_u) offset = glms_vec4_add(offset, AXES[u]);
            if (back_v) offset = glms_vec4_add(offset, AXES[v]);
            quad->corners[i ^ flip] =
                add_to_knot(nets, node - back_u * STRIDES[u] - back_v * STRIDES[v], offset, slope);
        }
        nets->quad_count +=
            MIN(x, MIN(y, z)) >= BRICK_APRON && MAX(x, MAX(y, z)) < BRICK_APRON + BRICK_OWN;
    }
}

// The cells from 1 to LAST - 1 get all their crossings.
static void tie_knots(Nets *nets) {
    enum { LAST = BRICK_SIDE - 2, ACROSS = (2 << LAST) - 2, ALONG = (1 << LAST) - 2 };
    uint16_t inside[BRICK_SIDE][BRICK_SIDE];
    WIDE_CALL(brick_inside)(&nets->brick, inside);
    nets->knot_count = nets->quad_count = 0;
    for (int y = 1; y <= LAST; y++)
        for (int z = 1; z <= LAST; z++) {
            unsigned row = inside[y][z];
            cross_edges(nets, 0, y, z, (row ^ row >> 1) & ALONG);
            if (y < LAST) cross_edges(nets, 1, y, z, (row ^ inside[y + 1][z]) & ACROSS);
            if (z < LAST) cross_edges(nets, 2, y, z, (row ^ inside[y][z + 1]) & ACROSS);
        }
}

static LiquidVertex vertex_of(const Nets *nets, Knot *knot, Place origin, bool is_near_solids) {
    unsigned cell = knot->cell;
    origin =
        (Place){{origin.at[0] + (int)(cell % BRICK_SIDE), origin.at[1] + (int)(cell / STRIDES[1]),
                 origin.at[2] + (int)(cell / STRIDES[2] % BRICK_SIDE)}};
    vec3s node =
        glms_vec3_muladds(glms_vec3(knot->offset), 1 / knot->offset.w, place_point(origin));
    vec3s slope = glms_vec3(knot->slope);
    slope.y += 1e-9f;
    LiquidVertex vertex = {off_lattice(nets, node),
                           glms_vec3_scale(slope, 1 / glms_vec3_norm(slope))};
    knot->is_hidden = is_near_solids && swarm_confine(&nets->swarm, &vertex, nets->step / 2);
    vertex.position = swarm_in_pool(&nets->swarm, vertex.position);
    return vertex;
}

static void add_brick(Nets *nets, Place origin, LiquidMesh *mesh) {
    tie_knots(nets);
    vec3s middle = off_lattice(nets, glms_vec3_adds(place_point(origin), 7.5f));
    bool is_near = nets->quad_count && swarm_is_near_solids(&nets->swarm, middle, 12 * nets->step);
    int made[NODES];
    for (int i = 0; i < nets->knot_count; i++) {
        nets->knot_in[nets->knots[i].cell] = 0;
        made[i] = -1;
    }
    for (const Quad *quad = nets->quads; quad < nets->quads + nets->quad_count; quad++) {
        int corners[4];
        bool is_hidden = true;
        for (int i = 0; i < 4; i++) {
            int knot = quad->corners[i];
            if (made[knot] < 0) {
                made[knot] = mesh->vertices.count;
                *GROW(mesh->vertices) = vertex_of(nets, &nets->knots[knot], origin, is_near);
            }
            corners[i] = made[knot];
            is_hidden &= nets->knots[knot].is_hidden;
        }
        if (is_hidden) continue;
        liquid_mesh_triangle(mesh, corners[0], corners[1], corners[2]);
        liquid_mesh_triangle(mesh, corners[0], corners[2], corners[3]);
    }
}

static void add_swarm(Nets *nets, const Snapshot *snapshot, bool is_fine, LiquidMesh *mesh) {
    swarm_gather(&nets->swarm, snapshot, is_fine, nets->rim_top);
    bulk_update(&nets->bulk, &nets->swarm);
    spray_update(&nets->spray, &nets->swarm, &nets->bulk, nets->step, mesh);
    list_bricks(nets);
    for (int i = 0; i < nets->bricks.all.count; i++) {
        Place origin = nets->bricks.all.items[i].place;
        for (int axis = 0; axis < 3; axis++)
            origin.at[axis] = origin.at[axis] * BRICK_OWN - BRICK_APRON;
        if (fill_brick(nets, i, origin)) add_brick(nets, origin, mesh);
    }
}

void nets_add(Nets *nets, const Snapshot *snapshot, LiquidMesh *mesh) {
    if (snapshot->particles.fine_slots) add_swarm(nets, snapshot, true, mesh);
    add_swarm(nets, snapshot, false, mesh);
}

// A container's liquid does not lie on the floor, where its steep sides would throw stripes of
// light. The depth under it is the mean of those around it.
static void level_under(Box bounds, const int cells[2], vec2s cell, float *depths) {
    int from[2], to[2];
    for (int i = 0; i < 2; i++) {
        float middle = (float)cells[i] / 2, last = (float)cells[i] - 1;
        from[i] = (int)glm_clamp(bounds.min.raw[2 * i] / cell.raw[i] + middle - 2, 0, last);
        to[i] = (int)glm_clamp(bounds.max.raw[2 * i] / cell.raw[i] + middle + 2, 0, last);
    }
    float sum = 0, count = 0;
    for (int z = from[1]; z <= to[1]; z++)
        for (int x = from[0]; x <= to[0]; x++)
            if (z == from[1] || z == to[1] || x == from[0] || x == to[0])
                sum += depths[z * cells[0] + x], count++;
    for (int z = from[1] + 1; z < to[1]; z++)
        for (int x = from[0] + 1; x < to[0]; x++) depths[z * cells[0] + x] = sum / count;
}

void nets_relief(Nets *nets, const HeightField *field, float *heights) {
    const Swarm *swarm = &nets->swarm;
    vec2s cell;
    for (int i = 0; i < 2; i++)
        cell.raw[i] = field->size[i] / (float)field->cells[i] / swarm->spacing;
    bulk_depths(&nets->bulk, field->cells, cell, swarm->rim + 3, heights);
    for (int i = 0; i < swarm->vessel_count; i++)
        level_under(swarm->vessels[i].bounds, field->cells, cell, heights);
    for (int i = 0; i < field->cells[0] * field->cells[1]; i++)
        heights[i] = swarm->floor_y + heights[i] * swarm->spacing;
}
