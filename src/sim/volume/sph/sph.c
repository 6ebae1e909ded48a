// The solver `sph`: all of a scene's liquid as one fluid of particles.
#include "sim/volume/sph/fill.h"
#include "sim/volume/sph/jets.h"
#include "sim/volume/sph/plan.h"

#include <string.h>

// clang-format off
const Setting sph_settings[] = {
    {"particle_radius", SETTING_NUMBER, 0, offsetof(SphSettings, particle_radius), "\"auto\"", 1e-6, 100, "m",
     .word = "auto", .flag_offset = offsetof(SphSettings, auto_radius),
     .help = "Half the distance between particles at rest. With auto there are 25,000 on the default dynamics.grid and in proportion on others, or up to four times as many for shallow liquid, containers and faucets."},
    {0}};
// clang-format on

static const double NANOSECONDS_A_PARTICLE = 350;

// The fluid follows it in the block.
typedef struct {
    double spacing, timestep, time;
    int body_count, faucet_count;
    FaucetSettings faucets[MAX_FAUCETS];
    Trail trails[MAX_BODIES];
} Sph;

static Fluid *fluid_in(void *state) {
    return block_at(state, memory_round_up(sizeof(Sph)));
}

static const Fluid *fluid_view(const void *state) {
    return block_view(state, memory_round_up(sizeof(Sph)));
}

static bool plan(const WorldSettings *settings, SolverPlan *plan, Error *error) {
    if (ambient_of(settings))
        return error_at_key(error, "dynamics.ambient",
                            "sph has no surface that other waves could be added to");
    if (settings->dynamics.matched)
        return error_at_key(error, "dynamics.matched",
                            "sph has no surface whose waves could be fitted");
    FluidModel model;
    double rate;
    if (!sph_plan_model(settings, &model, &rate, error)) return false;
    *plan = (SolverPlan){.least_rate = FLUID_LEAST_SHARE * rate,
                         .accurate_rate = rate,
                         .particle_slots = model.capacity,
                         .particle_radius = model.spacing / 2,
                         .step_cost = NANOSECONDS_A_PARTICLE * model.capacity};
    // The longest timestep needs the most room.
    model.timestep = 1 / plan->least_rate;
    plan->bytes = memory_round_up(sizeof(Sph)) + fluid_bytes(&model);
    return true;
}

static void start(void *state, const WorldSettings *settings, const SolverStart *from) {
    Sph *sph = state;
    FluidModel model;
    sph_plan_model(settings, &model, &(double){0}, &(Error){0});
    sph->timestep = model.timestep = from->timestep;
    sph->spacing = model.spacing;
    sph->body_count = settings->body_count;
    sph->faucet_count = settings->faucet_count;
    memcpy(sph->faucets, settings->faucets, sizeof sph->faucets);
    fluid_start(fluid_in(sph), &model);
    Scenery scenery;
    scenery_gather(&scenery,
                   &(SceneryMoment){from->basin->pool, from->containers, from->bodies,
                                    sph->body_count, sph->trails, .timestep = sph->timestep});
    fill_start(fluid_in(sph), settings, from, &scenery, sph->spacing);
}

static void step(void *state, const Forcing *forcing) {
    Sph *sph = state;
    SceneryMoment moment = {
        forcing->basin->pool, forcing->containers,           forcing->bodies, sph->body_count,
        sph->trails,          vector_from(forcing->gravity), sph->time,       sph->timestep};
    Scenery scenery;
    scenery_gather(&scenery, &moment);
    fluid_step(fluid_in(sph), moment.gravity, scenery.solids, scenery.count);
    scenery_load_bodies(&scenery, sph->timestep);
    for (int i = 0; i < sph->faucet_count; i++)
        jet_emit(fluid_in(sph), &sph->faucets[i], sph->spacing, sph->time, forcing->time);
    sph->time = forcing->time;
}

// No particle is ever removed, so the slots that are not written are still zero.
static void read_particles(const void *state, ParticleArrays to) {
    const Fluid *fluid = fluid_view(state);
    for (int i = 0; i < fluid_count(fluid); i++) {
        FluidParticle particle = fluid_particle(fluid, i);
        vector_to_floats(particle.position, to.positions + 3 * (size_t)particle.slot);
        vector_to_floats(particle.velocity, to.velocities + 3 * (size_t)particle.slot);
        to.alive[particle.slot] = true;
    }
}

static size_t workload(const void *state) {
    return fluid_count(fluid_view(state));
}

static const char *why_unused(const WorldSettings *settings, const char *path) {
    bool is_idle = !strcmp(path, "dynamics.grid") && !*settings->initial.height &&
                   !settings->dynamics.sph.auto_radius;
    return is_idle ? "particle_radius is given" : NULL;
}

const Solver sph_solver = {
    .unit = "particles",
    .features = FEATURE_SURFACE_TENSION | FEATURE_VISCOSITY | FEATURE_INITIAL_HEIGHT |
                FEATURE_BLOCK | FEATURE_WALLS | FEATURE_TILT | FEATURE_CONTAINERS |
                FEATURE_FAUCETS | FEATURE_DRY,
    .holds_displaced_volume = true,
    .touches_bodies = true,
    .plan = plan,
    .check_heights = fill_check_heights,
    .start = start,
    .step = step,
    .read_particles = read_particles,
    .workload = workload,
    .why_unused = why_unused,
};
