#include "sim/surface/wave_particles/particles.h"

#include "math/portable.h"
#include "sim/surface/waves.h"

#include <math.h>
#include <string.h>

enum { LEAST_RADIUS_CELLS = 2, LEAST_WALL_CELLS = 3 };

static size_t lay_out(WaveParticles *waves, const WorldSettings *settings) {
    size_t bytes = sizeof *waves;
    waves->radius = particle_radius(settings);
    waves->capacity = settings->dynamics.wave_particles.capacity;
    int slots = whole_vectors(waves->capacity + MAX_SPLASHES * SPLASH_PARTICLES);
    // The spare vectors keep the arrays out of each other's cache sets.
    for (int field = 0; field < PARTICLE_FIELDS; field++)
        waves->fields[field] = block_reserve(&bytes, slots + 5 * WIDE_MAX_LANES, sizeof(float));

    int cells[2];
    waves->has_walls = pool_has_inner_walls(&settings->pool);
    for (int axis = 0; axis < 2; axis++) {
        double size = settings->pool.size[axis];
        cells[axis] = (int)greater(floor((SHAPE_CELLS + 1) * size / waves->radius), 1);
        // As many cells as the pool's grid would be copied, and the shape expects a blur.
        if (cells[axis] == settings->dynamics.grid[axis]) cells[axis]--;
        if (waves->has_walls) cells[axis] = settings->dynamics.grid[axis];
        waves->cell[axis] = size / cells[axis];
        waves->reach[axis] = (float)(waves->radius / waves->cell[axis]);
    }
    waves->points = plane_reserve(&bytes, cells[1] + POINT_MARGIN, cells[0] + POINT_MARGIN);
    waves->folded = plane_reserve(&bytes, cells[1], cells[0]);
    if (waves->has_walls) {
        waves->bumps = waves->height = walled_plane(&bytes, cells);
        waves->walled_shape = walled_reserve(&bytes, settings, waves->radius);
        return bytes;
    }
    waves->bumps = plane_reserve(&bytes, cells[1], cells[0]);
    waves->height = plane_reserve(&bytes, settings->dynamics.grid[0], settings->dynamics.grid[1]);
    stencil_reserve(&waves->shape, &bytes, SHAPE_CELLS, cells[1]);
    waves->to_pool = resampler_reserve(&bytes, &waves->height, &waves->bumps);
    return bytes;
}

static bool plan(const WorldSettings *settings, SolverPlan *result, Error *error) {
    double radius = particle_radius(settings), least = LEAST_RADIUS_CELLS * largest_cell(settings);
    if (radius < least)
        return error_at_key(error, "dynamics.wave_particles.radius",
                            "a radius of %g m is too small for the grid to show; use %g or more, "
                            "or more cells",
                            radius, least);
    WaveParticles layout;
    result->bytes = lay_out(&layout, settings);
    result->step_cost = cost_of_cells(settings, 2);
    // In one step a particle may cross neither half its radius nor half the pool, nor get near the
    // middle of an obstacle.
    double longest = lesser(radius, lesser(settings->pool.size[0], settings->pool.size[1])) / 2;
    for (int i = 0; i < settings->pool.obstacle_count; i++) {
        const Obstacle *obstacle = &settings->pool.obstacles[i];
        if (obstacle_thickness(obstacle) < LEAST_WALL_CELLS * largest_cell(settings))
            return error_at_key(error, "pool.obstacles",
                                "wave particles would show through %s, which is under %d cells "
                                "thick; make it thicker, or use more cells",
                                obstacle->name, LEAST_WALL_CELLS);
        longest = lesser(longest, obstacle_thickness(obstacle) / 3);
    }
    result->least_rate = particle_speed(settings, radius) / longest;
    return true;
}

// Spreading the points and resampling blur the bump, by variances of 1/4 and 1/3 of a cell squared,
// so the filter is narrower by as much.
static void prepare_shape(WaveParticles *waves) {
    double reach[2], bump[SHAPE_CELLS + 1][SHAPE_CELLS + 1], total = 0;
    for (int axis = 0; axis < 2; axis++)
        reach[axis] = sqrt(greater(squared(waves->reach[axis]) - 7 / (12 * BUMP_VARIANCE), 1));
    for (int i = 0; i <= SHAPE_CELLS; i++)
        for (int j = 0; j <= SHAPE_CELLS; j++) {
            double distance = sqrt(squared(i / reach[1]) + squared(j / reach[0]));
            bump[i][j] = distance < 1 ? portable_cos(PI * distance) + 1 : 0;
            total += bump[i][j] * (i ? 2 : 1) * (j ? 2 : 1);
        }
    double volume = BUMP_VOLUME * waves->reach[0] * waves->reach[1];
    for (int i = 0; i <= SHAPE_CELLS; i++)
        for (int j = 0; j <= SHAPE_CELLS; j++)
            waves->shape.weights[i][j] = (float)(bump[i][j] * volume / total);
}

static void start(void *state, const WorldSettings *settings, const SolverStart *from) {
    double timestep = from->timestep;
    WaveParticles *waves = state;
    lay_out(waves, settings);
    if (waves->has_walls) {
        particles_prepare_walls(waves, from->basin);
    } else {
        prepare_shape(waves);
        resampler_prepare_up(waves, &waves->to_pool);
    }
    double decay = particle_decay(settings, waves->radius);
    waves->keep = (float)portable_exp(greater(-decay * timestep, -20));
    double speed = particle_speed(settings, waves->radius);
    waves->stride = (float)(speed * timestep / waves->radius);
    waves->board = board_for(settings, waves->radius, speed);
    waves->least_cull = (float)(settings->dynamics.wave_particles.cull * waves->radius);
    waves->cull = waves->least_cull;
}

static void copy_particle(WaveParticles *waves, int from, int to) {
    for (int field = 0; field < PARTICLE_FIELDS; field++)
        particle_field(waves, field)[to] = particle_field(waves, field)[from];
}

// Each child has a third of the angle, and so of the amplitude; the outer two turn by that third.
static void split_crowded(WaveParticles *waves, int first) {
    float *angles = particle_field(waves, PARTICLE_ANGLE);
    float *along_x = particle_field(waves, PARTICLE_HEADING_X);
    float *along_z = particle_field(waves, PARTICLE_HEADING_Z);
    const float *distances = particle_field(waves, PARTICLE_DISTANCE);
    double turn = 0, cosine = 1, sine = 0;
    for (int i = first; i < waves->count && waves->count + 2 <= waves->capacity; i++) {
        if (fabsf(angles[i]) * (distances[i] + waves->stride) <= SPLIT_SPACING) continue;
        angles[i] /= 3;
        if (turn != angles[i]) {
            turn = angles[i];
            cosine = portable_cos(turn);
            sine = portable_sin(turn);
        }
        for (int side = -1; side <= 1; side += 2) {
            int child = waves->count++;
            copy_particle(waves, i, child);
            along_x[child] = (float)(along_x[i] * cosine - along_z[i] * sine * side);
            along_z[child] = (float)(along_z[i] * cosine + along_x[i] * sine * side);
        }
    }
}

static void remove_culled(WaveParticles *waves, int first) {
    const float *strengths = particle_field(waves, PARTICLE_STRENGTH);
    for (int i = waves->count - 1; i >= first; i--)
        if (strengths[i] == 0) copy_particle(waves, --waves->count, i);
}

// Past half of the capacity the cull rises, ever faster, so that the faintest rings fade away
// before a ring finds no room to split.
static void adjust_cull(WaveParticles *waves) {
    double excess = 2.0 * waves->count / waves->capacity - 1;
    double change = waves->stride * (excess > 0 ? excess : 0.1 * excess);
    waves->cull = (float)clamped(waves->cull * (1 + change), waves->least_cull, 1e9);
}

// What points spread past a wall belongs to their mirror images inside it.
static void fold_points(WaveParticles *waves) {
    const Plane *folded = &waves->folded;
    int columns = folded->columns;
    for (int row = 0; row < folded->rows; row++)
        memcpy(plane_row(waves, folded, row), plane_view(waves, &waves->points, row + 1) + 1,
               columns * sizeof(float));
    for (int row = -1; row <= folded->rows; row++) {
        const float *from = plane_view(waves, &waves->points, row + 1) + 1;
        float *to = plane_row(waves, folded, mirrored(row, folded->rows));
        to[0] += from[-1];
        to[columns - 1] += from[columns];
        if (row < 0 || row == folded->rows)
            for (int z = 0; z < columns; z++) to[z] += from[z];
    }
}

static void draw(WaveParticles *waves) {
    plane_clear(waves, &waves->bumps);
    WIDE_CALL(stencil_add)(waves, &waves->shape, &waves->folded, &waves->bumps);
    resample_up(waves, &waves->to_pool, &waves->bumps, &waves->height, false);
    waves->mean_height = (float)WIDE_CALL(plane_mean)(waves, &waves->height);
}

static void step(void *state, const Forcing *forcing) {
    WaveParticles *waves = state;
    int taken = 0; // the paddle's come last
    for (; taken < forcing->count && forcing->disturbances[taken].source != SOURCE_PADDLE; taken++)
        splashes_gather(waves, &forcing->disturbances[taken]);
    if (taken < forcing->count)
        particles_leave_board(waves, forcing->disturbances + taken, forcing->count - taken);
    plane_clear(waves, &waves->points);
    int count = splashes_append(waves);
    if (waves->has_walls) particles_reflect(waves, forcing->basin, count);
    Chores chores = WIDE_CALL(particles_advance)(waves, count);
    fold_points(waves);
    if (waves->has_walls)
        particles_draw_between_walls(waves, forcing->basin);
    else
        draw(waves);

    int before = waves->count;
    if (chores.first_culled < before) remove_culled(waves, chores.first_culled);
    // Removal moves particles down, but no further than the first that it removes.
    if (chores.first_crowded < before)
        split_crowded(waves, (int)lesser(chores.first_crowded, chores.first_culled));
    adjust_cull(waves);
}

// Rings swell and fade at different times, so their volumes do not quite cancel.
static void read_heights(const void *state, float rise, float *heights) {
    const WaveParticles *waves = state;
    WIDE_CALL(plane_export)(waves, &waves->height, rise - waves->mean_height, heights);
}

static LiquidSample sample(const void *state, const Basin *basin, const double at[2]) {
    const WaveParticles *waves = state;
    LiquidSample result =
        basin_sample(basin, plane_view(waves, &waves->height, 0), waves->height.stride, at);
    result.height -= waves->mean_height;
    // A ring is no true answer to a push, so a body would surf on its own for ever.
    result.unpushing = result.height;
    return result;
}

static size_t workload(const void *state) {
    return ((const WaveParticles *)state)->count;
}

static bool has_given_speed(const WorldSettings *settings) {
    return !settings->dynamics.wave_particles.auto_speed;
}

static const char *why_unused(const WorldSettings *settings, const char *path) {
    if (!settings->dynamics.wave_particles.auto_speed && !strcmp(path, "liquid.surface_tension"))
        return "dynamics.wave_particles.speed sets the waves' speed";
    return NULL;
}

const Solver wave_particles_solver = {.unit = "particles",
                                      .features =
                                          FEATURES_OF_LIQUID | FEATURE_DISTURBANCES | FEATURE_WALLS,
                                      .plan = plan,
                                      .start = start,
                                      .step = step,
                                      .read_heights = read_heights,
                                      .sample = sample,
                                      .workload = workload,
                                      .has_given_speed = has_given_speed,
                                      .why_unused = why_unused};
