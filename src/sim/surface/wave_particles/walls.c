// Wave particles in a pool with inner walls.
#include "math/portable.h"
#include "sim/surface/wave_particles/particles.h"

#include <math.h>

// A ray that grazes a curved wall would otherwise spread without limit.
static const double LEAST_COSINE = 0.1;

// The spectrum of a bump, less the blur of spreading its point.
static double bump_response(const void *context, double wave_number, double laplacian) {
    (void)laplacian;
    const WaveParticles *waves = context;
    enum { RINGS = 24, SPOKES = 12 };
    double variance = BUMP_VARIANCE * squared(waves->radius) - waves->cell[0] * waves->cell[1] / 4;
    double phase = wave_number * sqrt(greater(variance, 0) / BUMP_VARIANCE), sum = 0, total = 0;
    if (phase > RINGS) return 0;
    for (int i = 0; i < RINGS; i++) {
        double out = (i + 0.5) / RINGS, weight = out * (1 + portable_cos(PI * out));
        for (int j = 0; j < SPOKES; j++)
            sum += weight * portable_cos(phase * out * portable_cos(PI / 2 * (j + 0.5) / SPOKES));
        total += weight * SPOKES;
    }
    return BUMP_VOLUME * waves->reach[0] * waves->reach[1] * sum / total;
}

void particles_prepare_walls(WaveParticles *waves, const Basin *basin) {
    walled_prepare(waves, &waves->walled_shape, basin, bump_response, waves);
}

// In metres and from the pool's middle, as pool_wall takes it.
typedef struct {
    double at[2], heading[2];
} Ray;

static double facing(const Ray *ray, const Wall *wall) {
    return -ray->heading[0] * wall->normal[0] - ray->heading[1] * wall->normal[1];
}

// Returns how far the ray went back.
static double back_to_wall(const Pool *pool, Ray *ray, Wall *wall, double most) {
    double back = 0;
    for (int i = 0; i < 2; i++) {
        double more = -wall->distance / greater(facing(ray, wall), LEAST_COSINE);
        more = clamped(back + more, 0, most) - back;
        for (int axis = 0; axis < 2; axis++) ray->at[axis] -= ray->heading[axis] * more;
        back += more;
        Wall nearer = pool_wall(pool, ray->at);
        if (facing(ray, &nearer) <= 0) break;
        *wall = nearer;
    }
    return back;
}

// A curved wall changes the front's curvature as a mirror does. The particle keeps its share of the
// front and its energy, and gets the new focus for its origin.
static void reflect(WaveParticles *waves, const Basin *basin, int index, Ray ray, Wall wall) {
    float *distance = &particle_field(waves, PARTICLE_DISTANCE)[index];
    float *angle = &particle_field(waves, PARTICLE_ANGLE)[index];
    double back = back_to_wall(basin->pool, &ray, &wall, waves->stride * waves->radius);
    double cosine = facing(&ray, &wall), rest = back / waves->radius;
    double before = *distance + waves->stride - rest, after = before;
    if (wall.curvature != 0 && fabs(before) > 1 / FARTHEST_FOCUS) {
        double bend =
            1 / before - 2 * wall.curvature * waves->radius / greater(cosine, LEAST_COSINE);
        after = 1 / copysign(greater(fabs(bend), 1 / FARTHEST_FOCUS), bend);
    }
    double widening = after == before ? 1 : fabs(before / after);
    widening = lesser(widening, 1 / fabsf(*angle));
    *angle = (float)(-fabsf(*angle) * widening);
    particle_field(waves, PARTICLE_STRENGTH)[index] /= (float)sqrt(widening);
    *distance = (float)(after + rest - waves->stride);
    for (int axis = 0; axis < 2; axis++) {
        double heading = ray.heading[axis] + 2 * cosine * wall.normal[axis];
        double origin = ray.at[axis] - heading * after * waves->radius;
        particle_field(waves, PARTICLE_HEADING_X + axis)[index] = (float)heading;
        particle_field(waves, PARTICLE_ORIGIN_X + axis)[index] =
            (float)(origin / waves->cell[axis] + basin->cells[axis] / 2.0);
    }
}

typedef struct {
    const float *fields[PARTICLE_FIELDS], *wall_distance;
    float stride, reach[2], cells[2], margin;
} Lookout;

// Where the particle would be after the next step, in cells. False if no wall is near.
static inline bool nears_wall(const Lookout *look, int index, float place[2]) {
    float distance = look->fields[PARTICLE_DISTANCE][index] + look->stride;
    if (distance <= 0 && look->fields[PARTICLE_ANGLE][index] > 0) return false;
    for (int axis = 0; axis < 2; axis++)
        place[axis] = look->fields[PARTICLE_ORIGIN_X + axis][index] +
                      look->fields[PARTICLE_HEADING_X + axis][index] * distance * look->reach[axis];
    if (place[0] < 0 || place[0] >= look->cells[0] || place[1] < 0 || place[1] >= look->cells[1])
        return true;
    return look->wall_distance[(int)place[1] * (int)look->cells[0] + (int)place[0]] < look->margin;
}

void particles_reflect(WaveParticles *waves, const Basin *basin, int count) {
    enum { MOST_BOUNCES = 3 }; // in one step, as in a corner
    Lookout look = {.wall_distance = basin->wall_distance,
                    .stride = waves->stride,
                    .reach = {waves->reach[0], waves->reach[1]},
                    .cells = {(float)basin->cells[0], (float)basin->cells[1]},
                    .margin = (float)(waves->cell[0] + waves->cell[1]) / 2};
    for (int field = 0; field < PARTICLE_FIELDS; field++)
        look.fields[field] = particle_field(waves, field);
    float place[2];
    for (int i = 0; i < count; i++)
        for (int bounce = 0; bounce < MOST_BOUNCES && nears_wall(&look, i, place); bounce++) {
            Ray ray;
            for (int axis = 0; axis < 2; axis++) {
                ray.at[axis] = (place[axis] - basin->cells[axis] / 2.0) * waves->cell[axis];
                ray.heading[axis] = look.fields[PARTICLE_HEADING_X + axis][i];
            }
            Wall wall = pool_wall(basin->pool, ray.at);
            if (wall.distance >= 0 || facing(&ray, &wall) <= 0) break;
            reflect(waves, basin, i, ray, wall);
        }
}

// What points spread into a wall's first cells is shared among the liquid cells around.
static void return_to_liquid(WaveParticles *waves, const Basin *basin, int x, int z) {
    float *cell = &plane_row(waves, &waves->bumps, z)[x], *around[9];
    int count = 0;
    for (int i = 0; i < 9; i++) {
        int column = mirrored(x + i % 3 - 1, basin->cells[0]);
        int row = mirrored(z + i / 3 - 1, basin->cells[1]);
        if (basin_is_liquid(basin, column, row))
            around[count++] = &plane_row(waves, &waves->bumps, row)[column];
    }
    for (int i = 0; i < count; i++) *around[i] += *cell / (float)count;
    *cell = 0;
}

void particles_draw_between_walls(WaveParticles *waves, const Basin *basin) {
    for (int z = 0; z < basin->cells[1]; z++) {
        float *row = plane_row(waves, &waves->bumps, z);
        for (int x = 0; x < basin->cells[0]; x++) row[x] = plane_view(waves, &waves->folded, x)[z];
    }
    for (int z = 0; z < basin->cells[1]; z++)
        for (int x = 0; x < basin->cells[0]; x++)
            if (!basin_is_liquid(basin, x, z) && plane_view(waves, &waves->bumps, z)[x] != 0)
                return_to_liquid(waves, basin, x, z);
    waves->height = *WIDE_CALL(walled_filter)(waves, &waves->walled_shape, &waves->bumps);
    waves->mean_height = (float)walled_mean(waves, &waves->walled_shape, &waves->height);
}
