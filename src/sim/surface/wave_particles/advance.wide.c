#include "sim/surface/wave_particles/particles.h"

#include "math/wide.h"

enum { BATCH = 256 };

typedef float Quad __attribute__((vector_size(16)));

// A batch of particles as quadratic B-splines, which are equally wide anywhere in a cell.
typedef struct {
    int32_t corner[BATCH];
    float row_weights[3][BATCH];
    float offset[BATCH]; // along the row, from the middle of the middle cell
} Points;

typedef struct {
    float *fields[PARTICLE_FIELDS];
    float cells[2], reach[2];
    float stride, keep, per_cull;
    int row_stride;
} Course;

// Where the particles are along one axis. One that has passed a wall is mirrored in it.
WIDE_INLINE Wide travel(const Course *course, int axis, int first, Wide distance, bool has_walls) {
    float *origins = course->fields[PARTICLE_ORIGIN_X + axis] + first;
    float *headings = course->fields[PARTICLE_HEADING_X + axis] + first;
    Wide origin = wide_load(origins), heading = wide_load(headings);
    Wide place = origin + heading * (distance * course->reach[axis]);
    Wide zero = {0}, far = wide_splat(course->cells[axis]);
    if (has_walls) return wide_min(wide_max(place, zero), far - 0x1p-9f);
    Wide wall = wide_min(wide_max(place, zero), far);
    WideInt has_passed = wall != place;
    wide_store(origins, wide_select(has_passed, wall + wall - origin, origin));
    wide_store(headings, wide_select(has_passed, -heading, heading));
    return wide_min(wide_max(wall + wall - place, zero), far - 0x1p-9f);
}

// From 0 at 0 to 1 at 1, with no kink at either end.
WIDE_INLINE Wide ramp(Wide value) {
    Wide t = wide_min(wide_max(value, (Wide){0}), wide_splat(1));
    return t * t * (3 - 2 * t);
}

// Sets the lanes of `crowded` and `culled` whose particles are due to split or to be removed.
WIDE_INLINE void advance(const Course *course, int first, Points *points, int slot,
                         WideInt *crowded, WideInt *culled, bool has_walls) {
    float *const *fields = course->fields;
    Wide progress = wide_load(fields[PARTICLE_DISTANCE] + first) + course->stride;
    Wide strength = wide_load(fields[PARTICLE_STRENGTH] + first) * course->keep;
    Wide angle = wide_load(fields[PARTICLE_ANGLE] + first);
    Wide distance = wide_max(progress, (Wide){0});
    Wide travelled = distance, age = progress;
    if (has_walls) {
        travelled = wide_select(angle < 0, progress, distance);
        age = wide_select(angle < 0, wide_splat(1), progress);
        distance = wide_abs(travelled);
        angle = wide_abs(angle);
    }
    Wide swell = wide_sqrt(1 + SWELL * distance);

    // A ring fades as its height falls from twice the cull to the cull, so nothing pops.
    Wide ring_height = wide_abs(strength) * swell / (distance + 0.16f);
    Wide fade = ramp(ring_height * course->per_cull - 1);
    Wide onset = ramp(1 + age * (2 / REBOUND_DISTANCE));
    Wide amplitude = strength * angle * swell * (fade * onset);
    WideInt is_gone = (fade == 0) & (age > 0);
    *culled |= is_gone;
    *crowded |= angle * (travelled + course->stride) > SPLIT_SPACING;
    wide_store(fields[PARTICLE_DISTANCE] + first, progress);
    wide_store(fields[PARTICLE_STRENGTH] + first, (Wide)((WideInt)strength & ~is_gone));

    Wide x = travel(course, 0, first, travelled, has_walls),
         z = travel(course, 1, first, travelled, has_walls);
    WideInt row = wide_truncate(x), column = wide_truncate(z);
    WideInt corner = row * course->row_stride + column;
    Wide past = x - wide_from_int(row), before = 1 - past;
    Wide low = 0.5f * before * before, high = 0.5f * past * past;
    memcpy(points->corner + slot, &corner, sizeof corner);
    wide_store(points->row_weights[0] + slot, amplitude * low);
    wide_store(points->row_weights[1] + slot, amplitude * (1 - low - high));
    wide_store(points->row_weights[2] + slot, amplitude * high);
    wide_store(points->offset + slot, z - wide_from_int(column) - 0.5f);
}

WIDE_INLINE void add_point(float *grid, int row_stride, const Points *points, int slot) {
    const Quad square = {0.5f, -1, 0.5f, 0}, linear = {-0.5f, 0, 0.5f, 0};
    const Quad constant = {0.125f, 0.75f, 0.125f, 0};
    float offset = points->offset[slot];
    Quad weights = (square * offset + linear) * offset + constant;
    float *cells = grid + points->corner[slot];
    WIDE_UNROLL
    for (int row = 0; row < 3; row++, cells += row_stride) {
        Quad sum;
        memcpy(&sum, cells, sizeof sum);
        sum += weights * points->row_weights[row][slot];
        memcpy(cells, &sum, sizeof sum);
    }
}

// Neighbours in a ring overlap, and a load that straddles a recent store stalls; so they are
// visited far apart in time.
WIDE_INLINE void add_points(float *grid, int row_stride, const Points *points, int count) {
    enum { LEAP = 16 };
    for (int start = 0; start < LEAP; start++)
        for (int slot = start; slot < count; slot += LEAP)
            add_point(grid, row_stride, points, slot);
}

Chores WIDE(particles_advance)(WaveParticles *waves, int count) {
    Course course = {.cells = {(float)waves->folded.rows, (float)waves->folded.columns},
                     .reach = {waves->reach[0], waves->reach[1]},
                     .stride = waves->stride,
                     .keep = waves->keep,
                     .per_cull = 1 / waves->cull,
                     .row_stride = waves->points.stride};
    for (int field = 0; field < PARTICLE_FIELDS; field++) {
        course.fields[field] = particle_field(waves, field);
        // The rest of the last vector: particles that wait for ever, and so are never due.
        for (int i = count; i < whole_vectors(count); i++)
            course.fields[field][i] = field == PARTICLE_DISTANCE ? -1e9f : 0;
    }
    Chores chores = {count, count};
    Points points;
    for (int first = 0; first < count; first += BATCH) {
        int size = count - first < BATCH ? count - first : BATCH;
        WideInt crowded = {0}, culled = {0};
        for (int slot = 0; slot < whole_vectors(size); slot += WIDE_LANES)
            if (waves->has_walls)
                advance(&course, first + slot, &points, slot, &crowded, &culled, true);
            else
                advance(&course, first + slot, &points, slot, &crowded, &culled, false);
        add_points(plane_row(waves, &waves->points, 0), course.row_stride, &points, size);
        if (first < chores.first_crowded && wide_bits(crowded)) chores.first_crowded = first;
        if (first < chores.first_culled && wide_bits(culled)) chores.first_culled = first;
    }
    return chores;
}
