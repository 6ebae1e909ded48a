#include "sim/volume/hybrid/swell.h"

#include "math/portable.h"
#include "sim/surface/waves.h"

#include <math.h>

enum { HEIGHT, FLOW_X, FLOW_Z, CRATERS }; // in a Quad

// In units of sqrt(gravity / spacing).
static const double DRAIN_RATE = 0.8, CRATER_FADE_RATE = 0.05;
static const double BLUR_REACH = 3; // in deviations

static size_t cells_of(const Swell *swell) {
    return (size_t)swell->cells[0] * swell->cells[1];
}

size_t swell_lay_out(Swell *swell, const WorldSettings *settings, double spacing, int refinement,
                     const double margins[2]) {
    size_t bytes = sizeof *swell;
    swell->spacing = spacing;
    for (int axis = 0; axis < 2; axis++) {
        swell->inner[axis] = settings->dynamics.grid[axis] / refinement;
        swell->cell[axis] = cell_size(settings, axis) * refinement;
        swell->margin[axis] = (int)ceil(margins[axis] / swell->cell[axis]);
        swell->cells[axis] = swell->inner[axis] + 2 * swell->margin[axis];
        swell->reach[axis] = (int)ceil(BLUR_REACH * SWELL_BLUR * spacing / swell->cell[axis]);
        swell->taps[axis] = block_reserve(&bytes, swell->reach[axis] + 1, sizeof(float));
    }
    size_t *floats[] = {&swell->coverage, &swell->scale, &swell->held, &swell->excess,
                        &swell->craters};
    for (int i = 0; i < COUNT_OF(floats); i++)
        *floats[i] = block_reserve(&bytes, cells_of(swell), sizeof(float));
    size_t *quads[] = {&swell->raw, &swell->half_blurred, &swell->smooth, &swell->pushes};
    for (int i = 0; i < COUNT_OF(quads); i++)
        *quads[i] = block_reserve(&bytes, cells_of(swell), sizeof(Quad));
    swell->padded_row = block_reserve(&bytes, swell->cells[0] + 2 * swell->reach[0], sizeof(Quad));
    swell->turned = plane_reserve(&bytes, swell->inner[1], swell->inner[0]);
    Plane fine = {.columns = settings->dynamics.grid[0], .rows = settings->dynamics.grid[1]};
    swell->resampler = resampler_reserve(&bytes, &fine, &swell->turned);
    return bytes;
}

// As a mean over the liquid alone, which carries on smoothly into the walls.
static void blur_over_liquid(Swell *swell, const Quad *from, Quad *to) {
    const float *scale = block_view(swell, swell->scale);
    WIDE_CALL(swell_blur)(swell, from, to);
    for (size_t i = 0; i < cells_of(swell); i++) to[i] *= scale[i];
}

// Past an open side the pool goes on as it is at that side.
static void find_coverage(Swell *swell, const Basin *basin) {
    float *coverage = block_at(swell, swell->coverage);
    int ratio = basin->cells[0] / swell->inner[0];
    for (int z = 0; z < swell->cells[1]; z++)
        for (int x = 0; x < swell->cells[0]; x++) {
            int liquid = 0, first[2] = {x - swell->margin[0], z - swell->margin[1]};
            for (int i = 0; i < ratio * ratio; i++)
                liquid += basin_is_liquid(
                    basin, (int)clamped(first[0] * ratio + i % ratio, 0, basin->cells[0] - 1),
                    (int)clamped(first[1] * ratio + (int)(i / ratio), 0, basin->cells[1] - 1));
            *coverage++ = (float)(liquid / squared(ratio));
        }
}

void swell_start(Swell *swell, const WorldSettings *settings, const SolverStart *from) {
    double rate = sqrt(settings->gravity / swell->spacing) * from->timestep;
    swell->depth = settings->pool.depth;
    swell->gravity = settings->gravity;
    swell->density = settings->liquid.density;
    swell->timestep = from->timestep;
    swell->drain = (float)(DRAIN_RATE * rate);
    swell->fade = (float)(CRATER_FADE_RATE * rate);
    // Close to a Gaussian, but it ends without a step.
    for (int axis = 0; axis < 2; axis++) {
        double reach = greater(BLUR_REACH * SWELL_BLUR * swell->spacing / swell->cell[axis], 1.5);
        for (int i = 0; i <= swell->reach[axis]; i++)
            ((float *)block_at(swell, swell->taps[axis]))[i] =
                (float)cubed(greater(1 - squared(i / reach), 0));
    }
    find_coverage(swell, from->basin);
    const float *coverage = block_view(swell, swell->coverage);
    float *scale = block_at(swell, swell->scale);
    Quad *near = block_at(swell, swell->smooth);
    for (size_t i = 0; i < cells_of(swell); i++) near[i][HEIGHT] = coverage[i];
    WIDE_CALL(swell_blur)(swell, near, near);
    for (size_t i = 0; i < cells_of(swell); i++)
        scale[i] = near[i][HEIGHT] > 1e-6F ? 1 / near[i][HEIGHT] : 0;
    resampler_prepare_up(swell, &swell->resampler);
}

// In cells from the first one's centre.
static double place_of(const Swell *swell, int axis, double at) {
    return at / swell->cell[axis] + (swell->cells[axis] - 1) / 2.0;
}

// With a quadratic B-spline. Past a wall it goes to the last cell, and past a margin it is lost.
static void deposit(const Swell *swell, Quad *cells, const double at[2], Quad amount) {
    int indices[2][3];
    float weights[2][3];
    for (int axis = 0; axis < 2; axis++) {
        int last = swell->cells[axis] - 1;
        double place = clamped(place_of(swell, axis, at[axis]), -2, last + 2);
        int nearest = (int)(place + 2.5) - 2;
        float off = (float)(place - nearest);
        weights[axis][0] = (0.5F - off) * (0.5F - off) / 2;
        weights[axis][1] = 0.75F - off * off;
        weights[axis][2] = (0.5F + off) * (0.5F + off) / 2;
        for (int i = 0; i < 3; i++) {
            int index = nearest - 1 + i;
            indices[axis][i] = index < 0 ? 0 : index > last ? last : index;
            if (indices[axis][i] != index && swell->margin[axis]) weights[axis][i] = 0;
        }
    }
    for (int z = 0; z < 3; z++) {
        Quad *row = cells + (size_t)indices[1][z] * swell->cells[0], part = amount * weights[1][z];
        for (int x = 0; x < 3; x++) row[indices[0][x]] += part * weights[0][x];
    }
}

void swell_count(Swell *swell, Vector position, Vector velocity) {
    float height = (float)(cubed(swell->spacing) / (swell->cell[0] * swell->cell[1]));
    deposit(swell, block_at(swell, swell->raw), (double[]){position.x, position.z},
            (Quad){1, (float)velocity.x, (float)velocity.z} * height);
}

// Khalaf refines bilinearly. A cubic spline has no creases for reflections to show. This is along
// x, and swell_add_to goes on along z.
static void refine_rows(Swell *swell) {
    const Quad *smooth = block_view(swell, swell->smooth);
    for (int z = 0; z < swell->inner[1]; z++) {
        const Quad *row =
            smooth + (size_t)(z + swell->margin[1]) * swell->cells[0] + swell->margin[0];
        for (int x = 0; x < swell->inner[0]; x++)
            plane_row(swell, &swell->turned, x)[z] = row[x][HEIGHT];
    }
    resample_up_columns(swell, &swell->resampler, &swell->turned);
}

void swell_level_off(Swell *swell, double level) {
    const float *coverage = block_view(swell, swell->coverage);
    float *held = block_at(swell, swell->held), *excess = block_at(swell, swell->excess);
    Quad *raw = block_at(swell, swell->raw), *smooth = block_at(swell, swell->smooth);
    for (size_t i = 0; i < cells_of(swell); i++) {
        held[i] = raw[i][HEIGHT];
        excess[i] = coverage[i] * (float)level;
        smooth[i] = (Quad){(float)level};
        raw[i] = (Quad){0};
    }
    refine_rows(swell);
}

// Rounds what fades, so that it never turns denormal.
static float flushed(float value) {
    return (value + 0x1p-30F) - 0x1p-30F;
}

static void follow_particles(Swell *swell, const double slope_change[2], const Basin *basin) {
    const float *coverage = block_view(swell, swell->coverage);
    const Quad *smooth = block_view(swell, swell->smooth);
    float *held = block_at(swell, swell->held), *excess = block_at(swell, swell->excess);
    float *craters = block_at(swell, swell->craters);
    Quad *raw = block_at(swell, swell->raw);
    double first[2];
    for (int axis = 0; axis < 2; axis++)
        first[axis] = -place_of(swell, axis, 0) * swell->cell[axis] - basin->centroid[axis];
    for (int z = 0, i = 0; z < swell->cells[1]; z++) {
        for (int x = 0; x < swell->cells[0]; x++, i++) {
            float tilt = (float)(slope_change[0] * (first[0] + x * swell->cell[0]) +
                                 slope_change[1] * (first[1] + z * swell->cell[1]));
            craters[i] = flushed(craters[i] * (1 - swell->fade));
            float now = raw[i][HEIGHT] + craters[i];
            float lump = excess[i] - coverage[i] * smooth[i][HEIGHT];
            excess[i] =
                flushed(excess[i] + (now - held[i]) - coverage[i] * tilt - swell->drain * lump);
            held[i] = now;
            raw[i][HEIGHT] = excess[i];
            raw[i][CRATERS] = craters[i];
        }
    }
}

static void keep_level(Swell *swell, double level) {
    const float *coverage = block_view(swell, swell->coverage);
    float *excess = block_at(swell, swell->excess);
    Quad *smooth = block_at(swell, swell->smooth);
    double sum = 0, area = 0, squares = 0, flows = 0;
    for (int z = 0; z < swell->inner[1]; z++) {
        size_t first = (size_t)(z + swell->margin[1]) * swell->cells[0] + swell->margin[0];
        for (size_t i = first; i < first + swell->inner[0]; i++) {
            sum += coverage[i] * smooth[i][HEIGHT];
            area += coverage[i];
            squares += coverage[i] * squared(smooth[i][HEIGHT] - level);
            flows += coverage[i] * (squared(smooth[i][FLOW_X]) + squared(smooth[i][FLOW_Z]));
        }
    }
    swell->unrest = sqrt((squares + flows / (swell->gravity * swell->depth)) / area);
    float lack = (float)(level - sum / area);
    swell->highest = (float)level;
    for (size_t i = 0; i < cells_of(swell); i++) {
        smooth[i][HEIGHT] += lack;
        excess[i] += coverage[i] * lack;
        if (smooth[i][HEIGHT] > swell->highest) swell->highest = smooth[i][HEIGHT];
    }
}

// Impulses gather in the first two lanes of `pushes`, and act from the last two.
static void spread_impulses(Swell *swell) {
    Quad *pushes = block_at(swell, swell->pushes), *raw = block_at(swell, swell->raw);
    if (swell->has_impulses) blur_over_liquid(swell, pushes, raw);
    for (size_t i = 0; i < cells_of(swell); i++)
        pushes[i] = swell->has_impulses ? (Quad){0, 0, raw[i][0], raw[i][1]} : (Quad){0};
    swell->has_impulses = false;
}

void swell_update(Swell *swell, const double slope_change[2], const Basin *basin, double level) {
    follow_particles(swell, slope_change, basin);
    blur_over_liquid(swell, block_view(swell, swell->raw), block_at(swell, swell->smooth));
    keep_level(swell, level);
    refine_rows(swell);
    if (swell->has_craters) spread_impulses(swell);
    memset(block_at(swell, swell->raw), 0, cells_of(swell) * sizeof(Quad));
}

// A crater stands in the height field at once, and draws the particles in as it fades.
double swell_disturb(Swell *swell, const Basin *basin, const Disturbance *disturbance) {
    swell->has_craters = true;
    if (disturbance->impulse[0] != 0 || disturbance->impulse[1] != 0) {
        double mass = swell->density * swell->depth * swell->cell[0] * swell->cell[1];
        deposit(swell, block_at(swell, swell->pushes), disturbance->at,
                (Quad){(float)(disturbance->impulse[0] / mass),
                       (float)(disturbance->impulse[1] / mass)});
        swell->has_impulses = true;
    }
    // The crater's variance is a tenth of its radius squared.
    double own = squared(disturbance->radius) / 10;
    double share = own / (own + squared(SWELL_BLUR * swell->spacing));
    Basin coarse = {.pool = basin->pool,
                    .cells = {swell->cells[0], swell->cells[1]},
                    .cell = {swell->cell[0], swell->cell[1]},
                    .wall_distance =
                        basin->wall_distance ? block_view(swell, swell->coverage) : NULL,
                    .area = basin->area};
    Disturbance wide = *disturbance;
    wide.radius = greater(wide.radius, 2 * greater(swell->cell[0], swell->cell[1]));
    crater_dig(&coarse, &wide, share, block_at(swell, swell->craters), swell->cells[0]);
    return share;
}

// Bilinear, with its slopes along x and z.
static Quad interpolate(const Swell *swell, size_t field, const double at[2], Quad slopes[2]) {
    int first[2], next[2];
    float past[2];
    for (int axis = 0; axis < 2; axis++) {
        double place = clamped(place_of(swell, axis, at[axis]), 0, swell->cells[axis] - 1);
        first[axis] = (int)place;
        next[axis] = first[axis] + 1 < swell->cells[axis];
        past[axis] = (float)(place - first[axis]);
    }
    const Quad *near =
        (const Quad *)block_view(swell, field) + (size_t)first[1] * swell->cells[0] + first[0];
    const Quad *far = near + (size_t)next[1] * swell->cells[0];
    Quad near_rise = near[next[0]] - *near, far_rise = far[next[0]] - *far;
    Quad on_near = *near + near_rise * past[0], across = *far + far_rise * past[0] - on_near;
    slopes[0] = (near_rise + (far_rise - near_rise) * past[1]) / (float)swell->cell[0];
    slopes[1] = across / (float)swell->cell[1];
    return on_near + across * past[1];
}

Vector swell_push(const Swell *swell, Vector position) {
    if (!swell->has_craters) return (Vector){0};
    double at[2] = {position.x, position.z}, pull = swell->gravity * swell->timestep;
    Quad slopes[2], push = interpolate(swell, swell->pushes, at, slopes);
    interpolate(swell, swell->smooth, at, slopes);
    return vector(push[2] - pull * slopes[0][CRATERS], 0, push[3] - pull * slopes[1][CRATERS]);
}

LiquidSample swell_sample(const Swell *swell, const double at[2]) {
    Quad slopes[2], here = interpolate(swell, swell->smooth, at, slopes);
    double depth = greater(swell->depth + here[HEIGHT], swell->spacing);
    return (LiquidSample){.height = here[HEIGHT],
                          .slope = {slopes[0][HEIGHT], slopes[1][HEIGHT]},
                          .velocity = {here[FLOW_X] / depth, 0, here[FLOW_Z] / depth}};
}

void swell_add_to(const Swell *swell, float *heights) {
    const Resampler *resampler = &swell->resampler;
    const Taps *taps = block_view(swell, resampler->up[1]);
    int columns = resampler->fine[0];
    for (int z = 0; z < resampler->fine[1]; z++, heights += columns) {
        Taps own = taps[z];
        for (int x = 0; x < columns; x += 4) {
            Quad sum = {0};
            for (int i = 0; i < RESAMPLE_UP_TAPS; i++)
                sum +=
                    *(const Quad *)(plane_view(swell, &resampler->fine_columns, own.rows[i]) + x) *
                    own.weights[i];
            for (int i = 0; i < 4 && x + i < columns; i++) heights[x + i] += sum[i];
        }
    }
}
