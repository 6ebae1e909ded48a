#include "sim/volume/sph/plan.h"

#include "sim/containers/check.h"
#include "sim/containers/faucet.h"
#include "sim/motion.h"
#include "sim/volume/cube.h"
#include "sim/volume/sph/fill.h"
#include "sim/volume/sph/jets.h"

enum { MOST_PARTICLES = 8000000 };
// On the default grid this makes the default pool ten particles deep. Small features may get more.
static const double PARTICLES_A_CELL = 25000.0 / (256 * 256), MOST_EXTRA = 4;
enum { LEAST_LAYERS = 6, LEAST_ACROSS_A_CONTAINER = 10 };

static const char *const RADIUS_KEY = "dynamics.sph.particle_radius";
// So that a scene's duration does not change its particles, a faucet counts as open for this long.
static const double FAUCET_SECONDS = 5;
static const double RECORDED_SPEED = 1; // m/s, for a path that is not read yet
// Places are floats, and sums of them lose precision past this many spacings.
static const double MOST_SPACINGS = 4000;

static double auto_spacing(const WorldSettings *settings, const FillPlan *fill) {
    double volume = fill->volume, finest = fill->depth > 0 ? fill->depth / LEAST_LAYERS : INFINITY;
    for (int i = 0; i < settings->faucet_count; i++) {
        const FaucetSettings *faucet = &settings->faucets[i];
        volume +=
            faucet_rate(faucet) * (faucet->endless ? FAUCET_SECONDS : faucet->stop - faucet->start);
        finest = lesser(finest, sqrt(faucet_area(faucet) / 4));
    }
    for (int i = 0; i < settings->container_count; i++) {
        Container container;
        if (container_build(&container, settings, i, &(Error){0}))
            finest = lesser(finest, 2 * container.hollow.reach / LEAST_ACROSS_A_CONTAINER);
    }
    if (volume == 0) return settings->pool.depth / LEAST_LAYERS;
    double each =
        volume / (PARTICLES_A_CELL * settings->dynamics.grid[0] * settings->dynamics.grid[1]);
    double spacing =
        lesser(clamped(finest, cube_side(each / MOST_EXTRA), cube_side(each)), fill->thinnest);
    return greater(spacing,
                   greater(settings->pool.size[0], settings->pool.size[1]) / MOST_SPACINGS);
}

// Of a point `reach` from its middle. Raises `top` to the path's.
static double path_speed(const Path *path, double reach, double *top) {
    double speeds[2] = {*path->recording ? RECORDED_SPEED : 0, 0};
    for (int kind = 0; kind < 2; kind++) {
        const Keyframes *keys = kind ? &path->rotations : &path->points;
        for (int i = 0; i < keys->count; i++) {
            const double *row = keys->rows[i], *before = keys->rows[i ? i - 1 : 0];
            if (!kind) *top = greater(*top, row[2] + reach);
            if (row[0] > before[0])
                speeds[kind] = greater(
                    speeds[kind], magnitude(minus(vector_from(row + 1), vector_from(before + 1))) /
                                      (row[0] - before[0]));
        }
    }
    return (path->smooth ? 1.5 : 1) * (speeds[0] + speeds[1] * PI / 180 * reach);
}

static double after_falling(const WorldSettings *settings, double speed, double from, double to) {
    return sqrt(squared(speed) + 2 * settings->gravity * greater(from - to, 0));
}

// The speed that the scene's objects, containers and faucets give the liquid, and the highest y at
// which they put any.
static double driven_speed(const WorldSettings *settings, double *top) {
    bool is_dry = settings->initial.dry || settings->initial.has_block;
    double level = is_dry ? -settings->pool.depth : 0, speed = 0;
    for (const BodySettings *body = settings->bodies;
         body < settings->bodies + settings->body_count; body++) {
        double height = body->dropped ? body->drop.height : body->position[1];
        speed = greater(speed, body->guided
                                   ? path_speed(&body->path, 2 * body_breadth(body), &(double){0})
                                   : after_falling(settings, magnitude(vector_from(body->velocity)),
                                                   height, level));
    }
    for (int i = 0; i < settings->container_count; i++) {
        Container container;
        if (!container_build(&container, settings, i, &(Error){0}) || !container.own.guided)
            continue;
        double reach = container.hollow.reach,
               highest = container_pose(&container, 0).origin.y + reach;
        double own = path_speed(&container.own.path, reach, &highest);
        speed = greater(speed, after_falling(settings, own, highest, level));
        *top = greater(*top, highest);
    }
    for (const FaucetSettings *faucet = settings->faucets;
         faucet < settings->faucets + settings->faucet_count; faucet++) {
        speed = greater(speed,
                        after_falling(settings, faucet_speed(faucet), faucet->position[1], level));
        *top = greater(*top, faucet->position[1]);
    }
    return speed;
}

static bool check_faucet(const FaucetSettings *faucet, double spacing, Error *error) {
    if (faucet->radius >= spacing / 4) return true;
    error_describe(error, "",
                   "a mouth of radius %g m is too fine for particles of radius %g m; widen it, "
                   "or set %s to %g or less",
                   faucet->radius, spacing / 2, RADIUS_KEY, 2 * faucet->radius);
    return faucet_refuse(faucet, "radius", error);
}

static bool check_size(const WorldSettings *settings, FluidModel *model, double slots,
                       Error *error) {
    double radius = model->spacing / 2,
           width = greater(settings->pool.size[0], settings->pool.size[1]);
    model->capacity = (int)clamped(slots, 1, MOST_PARTICLES);
    if (slots > MOST_PARTICLES)
        return error_at_key(
            error, RADIUS_KEY,
            "a radius of %g m makes %.3g particles, which would need %.3g GB of memory, and the "
            "limit is %d particles; use a radius of %.2g m or more, or less liquid",
            radius, slots, (double)fluid_bytes(model) * slots / MOST_PARTICLES / 1e9,
            MOST_PARTICLES, 1.1 * radius * cube_side(slots / MOST_PARTICLES));
    if (width <= MOST_SPACINGS * model->spacing * (1 + 1e-9)) return true;
    return error_at_key(error, RADIUS_KEY,
                        "the pool would be more than %g particles wide; use a radius of %g m or "
                        "more, or a smaller pool",
                        MOST_SPACINGS, width / MOST_SPACINGS / 2);
}

bool sph_plan_model(const WorldSettings *settings, FluidModel *model, double *rate, Error *error) {
    const SphSettings *own = &settings->dynamics.sph;
    FillPlan fill;
    if (!containers_check_over_pool(settings, error) || !fill_plan(settings, 0, &fill, error))
        return false;
    double spacing = own->auto_radius ? auto_spacing(settings, &fill) : 2 * own->particle_radius;
    if (!fill_plan(settings, spacing, &fill, error)) return false;
    *model = (FluidModel){.dimensions = 3,
                          .spacing = spacing,
                          .density = settings->liquid.density,
                          .viscosity = settings->liquid.viscosity,
                          .surface_tension = settings->liquid.surface_tension};
    double supplied = 0;
    for (int i = 0; i < settings->faucet_count; i++) {
        if (!check_faucet(&settings->faucets[i], spacing, error)) return false;
        supplied += jet_particles(&settings->faucets[i], spacing);
    }
    double top = fill.top, speed = driven_speed(settings, &top);
    scenery_bound(model, settings, 2 * top + settings->pool.depth);
    if (!check_size(settings, model, fill.slots + supplied, error)) return false;

    // A block's collapse and violent sloshing set all the liquid moving.
    double fall = greater(fill.fall, pool_moves(settings) ? fill.depth : 0);
    speed = greater(speed, 2 * after_falling(settings, 0, fall, 0));
    *rate =
        fluid_rate(model, settings->gravity, greater(fill.depth, LEAST_LAYERS * spacing), speed);
    if (*rate <= MAX_STEPS_PER_SECOND / 2.0) return true;
    return error_at_key(error, RADIUS_KEY,
                        "particles of radius %g m would need %.3g steps a second here, and the "
                        "limit is %d; use larger ones",
                        spacing / 2, *rate, MAX_STEPS_PER_SECOND / 2);
}
