#include "support/worlds.h"

#include <stdio.h>
#include <string.h>

WorldSettings still_pool(const char *solver) {
    WorldSettings settings = {.seed = 1,
                              .fps = 60,
                              .gravity = 9.81,
                              .pool = {{0.4, 0.4}, 0.08},
                              .liquid = {998, 0.001, 0.072},
                              .dynamics = {.grid = {256, 256},
                                           .auto_steps = true,
                                           .damping = 0.5,
                                           .iwave = {IWAVE_FITTED, 6},
                                           .wave_particles = {.cull = 0.001,
                                                              .capacity = 262144,
                                                              .auto_radius = true,
                                                              .auto_speed = true}}};
    settings.dynamics.wave_equation.auto_speed = true;
    settings.dynamics.sines = (SinesSettings){
        .count = 5, .spread = 60, .auto_wavelength = true, .auto_height = true, .loop.never = true};
    settings.dynamics.ocean = (OceanSettings){
        .auto_wind = true, .auto_height = true, .auto_shortest = true, .loop.never = true};
    settings.dynamics.hybrid = (HybridSettings){.droplets = 3000,
                                                .spread = 2,
                                                .auto_particles = true,
                                                .auto_refinement = true,
                                                .auto_substeps = true,
                                                .auto_ripple_speed = true};
    settings.dynamics.breaking_wave = (BreakingWaveSettings){
        .particles = 120000, .push = 1, .undertow = 1, .auto_lag = true, .auto_every = true};
    settings.dynamics.particle_volume = (ParticleVolumeSettings){
        .particles = 4096, .cells = 96, .auto_radius = true, .auto_speed = true};
    while (strcmp(solver_names[settings.dynamics.solver], solver) != 0) settings.dynamics.solver++;
    settings.dynamics.sph.auto_radius = true;
    return settings;
}

BodySettings *add_ball(WorldSettings *settings, const char *name) {
    BodySettings *ball = &settings->bodies[settings->body_count++];
    *ball = (BodySettings){.radius = 0.015,
                           .density = 2500,
                           .restitution = 0.3,
                           .dropped = true,
                           .drop = {.height = 0.15, .once = true}};
    snprintf(ball->name, sizeof ball->name, "%s", name);
    return ball;
}
