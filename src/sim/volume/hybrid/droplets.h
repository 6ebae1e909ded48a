// Jets from faucets. The flow's particles are wider than a jet, so it is made of fine droplets that
// fly without feeling each other, as Khalaf's fountain is.
#pragma once

#include "sim/volume/hybrid/coarse.h"

typedef struct {
    Vector place, velocity;
    bool is_alive, is_covered;
    bool has_splashed;
} JetDroplet;

// It lies at the start of its own block.
typedef struct {
    int faucet_count, capacity;
    FaucetSettings faucets[MAX_FAUCETS];
    uint64_t random, draws;
    int64_t released[MAX_FAUCETS], landed;
    double radius, spread, timestep, gravity;
    int free_count;
    size_t droplets, free_slots; // the second is a ring, whose first is at `next_free`
    int next_free;
} Droplets;

size_t droplets_lay_out(Droplets *droplets, const WorldSettings *settings);
void droplets_start(Droplets *droplets, const WorldSettings *settings, double timestep);

// For the step that ends at the forcing's time. `slope` is that at which liquid would rest.
void droplets_step(Droplets *droplets, const Swell *swell, const Forcing *forcing,
                   const double slope[2], const Landings *landings);

// Writes `capacity` slots.
void droplets_read(const Droplets *droplets, ParticleArrays to);

static inline double droplet_volume(const Droplets *droplets) {
    return 8 * droplets->radius * droplets->radius * droplets->radius;
}

static inline int droplets_flying(const Droplets *droplets) {
    return droplets->capacity - droplets->free_count;
}
