#include "sim/bodies/coupling.h"

#include "sim/bodies/forces.h"
#include "sim/motion.h"
#include "sim/solver.h"
#include "sim/surface/waves.h"

static const double CURRENT_SECONDS = 0.5; // a flow that lasts this long is a current
static const double DRY = 1e-3;            // a depth, as a share of the pool's

typedef struct {
    double offset[2];
    double share;    // of a displaced volume, and weight in the height that is felt
    double lever[2]; // weight in the slope, and share of a displaced moment
} Spot;

typedef struct {
    double at[2], radius; // of each crater
    int count;
    Spot spots[MAX_SPOTS];
} Footprint;

Level level_at_rest(const Basin *basin, Vector gravity) {
    return (Level){{basin->centroid[0], basin->centroid[1]},
                   0,
                   {gravity.x / -gravity.y, gravity.z / -gravity.y}};
}

static Level resting_level(const Surroundings *around, double time) {
    Vector gravity;
    pool_gravity(around->settings, time, gravity.at);
    return level_at_rest(around->basin, gravity);
}

// One crater in the middle, and a ring around it for the slope.
static void lay_out_ball(Footprint *print, double radius) {
    print->radius = sqrt(2) * radius;
    print->spots[print->count++] = (Spot){.share = 1};
    for (int i = 0; i < 4; i++) {
        Spot *spot = &print->spots[print->count++];
        *spot = (Spot){0};
        spot->offset[i / 2] = (i % 2 ? -0.7 : 0.7) * radius;
    }
}

// Two rows along the body, across the axis that is most upright, where that meets the surface.
static void lay_out_rows(Footprint *print, const Form *form, const Pose *pose, double surface) {
    Matrix axes = quaternion_matrix(pose->rotation);
    Vector steepness = each_absolute(axes.rows[1]);
    int up = steepness.y == largest_part(steepness) ? 1 : steepness.x > steepness.z ? 0 : 2;
    int along = (up + 1) % 3, across = (up + 2) % 3;
    if (form->half.at[across] > form->half.at[along]) along = across, across = (up + 1) % 3;
    double length = form->half.at[along], width = form->half.at[across];
    int count = (int)clamped(2 * length / width + 0.5, 2, MAX_SPOTS / 2.0);

    Vector middle = plus(pose->position, matrix_apply(&axes, form->middle));
    double lift =
        clamped((surface - middle.y) / axes.rows[1].at[up], -form->half.at[up], form->half.at[up]);
    middle = plus_scaled(middle, matrix_column(&axes, up), lift);
    print->at[0] = middle.x;
    print->at[1] = middle.z;
    print->radius = 2.4 * greater(length / count, width / 2);
    for (int i = 0; i < 2 * count; i++) {
        Vector offset = scaled(matrix_column(&axes, across), (i < count ? 0.5 : -0.5) * width);
        offset = plus_scaled(offset, matrix_column(&axes, along),
                             length * (2 * (i % count) + 1 - count) / count);
        print->spots[print->count++] = (Spot){.offset = {offset.x, offset.z}, .share = 0.5 / count};
    }
}

static Footprint footprint_of(const Body *body, const Pose *pose, const Level *level) {
    const Form *form = form_of(body);
    Footprint print = {.at = {pose->position.x, pose->position.z}};
    if (form->shape == SHAPE_SPHERE)
        lay_out_ball(&print, form->reach);
    else
        lay_out_rows(&print, form, pose, level_height(level, pose->position));
    // The levers fit a plane by least squares.
    double xx = 0, xz = 0, zz = 0;
    for (Spot *spot = print.spots; spot < print.spots + print.count; spot++) {
        xx += squared(spot->offset[0]);
        xz += spot->offset[0] * spot->offset[1];
        zz += squared(spot->offset[1]);
    }
    for (Spot *spot = print.spots; spot < print.spots + print.count; spot++) {
        spot->lever[0] = (zz * spot->offset[0] - xz * spot->offset[1]) / (xx * zz - xz * xz);
        spot->lever[1] = (xx * spot->offset[1] - xz * spot->offset[0]) / (xx * zz - xz * xz);
    }
    return print;
}

// From 1 at the surface to 0 once its own size of liquid covers it.
static double nearness(const Body *body, Vector position, const Level *level) {
    double reach = form_of(body)->reach, cover = level_height(level, position) - position.y - reach;
    return 1 - smooth_step(cover / (2 * reach));
}

// False over land. A crater that reaches past the pool's sides is mirrored in them.
static bool sample_if_wet(const Surroundings *around, double at[2], LiquidSample *sample) {
    const Basin *basin = around->basin;
    for (int axis = 0; axis < 2 && !pool_is_open(basin->pool); axis++) {
        double half = basin->pool->size[axis] / 2;
        at[axis] = 2 * clamped(at[axis], -half, half) - at[axis];
    }
    if (!basin_is_liquid_at(basin, at)) return false;
    *sample = around->sample(around->liquid, at);
    return !basin->bed ||
           sample->height > basin_bed_at(basin, at).height + DRY * basin->pool->depth;
}

// With the crater's own weights. A height felt at its middle alone would drive some short waves the
// wrong way, and a wide raft would rock for ever.
static void average_over_crater(const Surroundings *around, const double middle[2], double radius,
                                LiquidSample *felt) {
    double height = 0, unpushing = 0, total = 0;
    for (int z = -2; z <= 2; z++)
        for (int x = -2; x <= 2; x++) {
            double at[2] = {middle[0] + 0.4 * radius * x, middle[1] + 0.4 * radius * z};
            double weight = cubed(1 - 0.16 * (x * x + z * z));
            LiquidSample sample;
            if (weight <= 0 || !sample_if_wet(around, at, &sample)) continue;
            height += weight * sample.height;
            unpushing += weight * sample.unpushing;
            total += weight;
        }
    if (total == 0) return;
    felt->height = height / total;
    felt->unpushing = unpushing / total;
}

static Feeling sample_liquid(const Body *body, const Surroundings *around, const Level *resting) {
    Footprint print = footprint_of(body, &body->shown, resting);
    Feeling felt = {.level.at = {print.at[0], print.at[1]}};
    for (const Spot *spot = print.spots; spot < print.spots + print.count; spot++) {
        double at[2] = {print.at[0] + spot->offset[0], print.at[1] + spot->offset[1]};
        LiquidSample sample = around->sample(around->liquid, at);
        if (body->rank == RANK_TWO_WAY) average_over_crater(around, at, print.radius, &sample);
        felt.level.height += spot->share * sample.height;
        for (int axis = 0; axis < 2; axis++)
            felt.level.slope[axis] += spot->lever[axis] * (sample.height - sample.unpushing);
        felt.flow = plus_scaled(felt.flow, vector_from(sample.velocity), spot->share);
    }
    double near = nearness(body, body->shown.position, &felt.level);
    for (int axis = 0; axis < 2; axis++) {
        double *slope = &felt.level.slope[axis];
        *slope = resting->slope[axis] + near * clamped(*slope - resting->slope[axis], -1, 1);
    }
    return felt;
}

void coupling_feel(Body *body, const Surroundings *around, double time, double elapsed) {
    // Other bodies need only the current, and only while they make waves.
    bool makes_waves = body->submerged > 0 && nearness(body, body->shown.position, &(Level){0}) > 0;
    if (body->rank != RANK_TWO_WAY && !makes_waves) return;
    Level resting = resting_level(around, time);
    Feeling felt = sample_liquid(body, around, &resting);
    const Feeling *before = &body->feeling;
    felt.time = time;
    felt.current = felt.flow;
    // Without looking ahead the body would lag the waves by half a step, and so feed them.
    if (elapsed > 0) {
        Vector place = vector(felt.level.at[0], 0, felt.level.at[1]);
        felt.climb = (felt.level.height - level_height(&before->level, place)) / elapsed;
        for (int axis = 0; axis < 2; axis++)
            felt.tilting[axis] = (felt.level.slope[axis] - before->level.slope[axis]) / elapsed;
        felt.current = between(before->current, felt.flow, elapsed / (elapsed + CURRENT_SECONDS));
    }
    body->feeling = felt;
}

bool coupling_held_level(const Body *body, const Surroundings *around, Level *level) {
    const Solver *solver = solver_of(around->settings);
    double height;
    if (!solver->held_level ||
        !solver->held_level(around->solver, around->containers, body->pose.position.at,
                            form_of(body)->reach, &height))
        return false;
    *level = (Level){.height = height};
    return true;
}

Level coupling_level(const Body *body, const Surroundings *around, double time) {
    Level held;
    if (coupling_held_level(body, around, &held)) return held;
    if (body->rank != RANK_TWO_WAY) return resting_level(around, time);
    const Feeling *felt = &body->feeling;
    Level level = felt->level;
    level.height += felt->climb * (time - felt->time);
    for (int axis = 0; axis < 2; axis++)
        level.slope[axis] += felt->tilting[axis] * (time - felt->time);
    return level;
}

// 1 where displaced liquid leaves a crater, as behind a body that plunges in, and -1 where it rises
// around the body. Only the second gives back what it takes, so bodies that feel it start from it.
static double crater_sign(const Body *body, double sinking_speed, double gravity) {
    if (body->rank == RANK_ONE_WAY) return 1;
    return 2 * smooth_step(sinking_speed / sqrt(gravity * body->radius) - 0.5) - 1;
}

// No more than half of what would bring the liquid under the body up to its speed.
static Vector impulse_given(const Body *body, const Surroundings *around, const Footprint *print) {
    Vector impulse = vector(body->impulse.x, 0, body->impulse.z);
    double size = magnitude(impulse);
    if (size == 0) return impulse;
    double depth = body->feeling.level.height - basin_bed_at(around->basin, print->at).height;
    double mass =
        around->settings->liquid.density * greater(depth, 0) * PI * squared(print->radius) / 4;
    Vector flow = body->rank == RANK_TWO_WAY ? body->feeling.flow : (Vector){0};
    return scaled(impulse, lesser(mass * magnitude(minus(body->twist.linear, flow)) / 2 / size, 1));
}

void coupling_disturb(const Body *body, int index, const Pose *pose, const Surroundings *around,
                      double time, double elapsed, DisturbanceList *disturbances) {
    const Form *form = form_of(body);
    Level level = coupling_level(body, around, time - elapsed / 2);
    Immersion before = immersion_of(form, &body->shown, &level),
              now = immersion_of(form, pose, &level);
    if (before.volume == 0 && now.volume == 0) return;
    Footprint print = footprint_of(body, pose, &level);
    print.radius = greater(print.radius, least_crater_radius(around->settings));

    // Moments are about the footprint, and a body that drifts with a current displaces nothing.
    Vector middle = vector(print.at[0], 0, print.at[1]);
    Vector from = plus_scaled(minus(body->shown.position, middle), body->feeling.current, elapsed);
    Vector moment = minus(plus_scaled(now.moment, minus(pose->position, middle), now.volume),
                          plus_scaled(before.moment, from, before.volume));
    moment = scaled(moment, nearness(body, pose->position, &level));
    double sinking_speed = (body->shown.position.y - pose->position.y) / elapsed;
    double sign = crater_sign(body, sinking_speed, around->settings->gravity);
    Vector impulse = impulse_given(body, around, &print);

    for (const Spot *spot = print.spots; spot < print.spots + print.count; spot++) {
        double volume = spot->share * (now.volume - before.volume) + spot->lever[0] * moment.x +
                        spot->lever[1] * moment.z;
        Vector push = scaled(impulse, spot->share);
        // A floating body's last tremors are not worth a crater.
        double least = 1e-9 * form->volume;
        if (fabs(volume) < least &&
            magnitude(push) * elapsed < least * body->mass / form->volume * body->radius)
            continue;
        disturbance_add(disturbances, (Disturbance){index,
                                                    {print.at[0] + spot->offset[0],
                                                     print.at[1] + spot->offset[1]},
                                                    print.radius,
                                                    sign * volume,
                                                    {push.x, push.z}});
    }
}
