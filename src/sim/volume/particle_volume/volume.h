// Tanabashi et al.'s particle and volume model. Liquid either stays, as a volume in a vessel, or
// falls, as particles that do not feel each other. A vessel is a convex container or the pool.
//
// Every change of volume moves one double from one account to another, so their sum is kept to
// rounding. The waves only show the liquid's motion: they have no volume, and never spill.
#pragma once

#include "sim/containers/set.h"
#include "sim/solver.h"
#include "sim/volume/particle_volume/sheet.h"

enum { MAX_VESSELS = MAX_CONTAINERS + 1, POOL_VESSEL = MAX_CONTAINERS, NO_VESSEL = -1 };

// What a dipped container pushes aside, as a mound on its host's surface.
typedef struct {
    double at[2], volume;
} Mound;

typedef struct {
    size_t sheet;           // its offset, or 0 for a pool that is dry
    ContainerMotion motion; // not of the pool
    Vector middle;          // of its grid
    Vector drift;           // that middle's velocity
    double volume, level;
    double foreign;   // taken up in it by objects
    double lip;       // y of the rim's lowest point
    double owed;      // volume that is due to spill, but is less than a particle's
    double travel;    // metres by which its surface's outline may have moved since it was last cut
    int host;         // the vessel whose liquid it reaches down to
    double displaced; // there, less what it holds itself
    Mound mounds[2];  // of its hollow and of its handle
    bool is_flooded;  // as in ContainerPose
    Hull outside;     // for the hole that it makes in the pool's heights
    uint32_t poured;  // particles
} Vessel;

// A stream narrows as it speeds up. So each particle flies with the stream's middle, and lies off
// that by a shrinking `spread`.
typedef struct {
    Vector place, middle, velocity;
    Vector side;      // a level unit vector across the stream
    double spread[2]; // along `side` and square to it, at a speed of 1 m/s
    double least_speed;
    double volume;  // 0 in an empty slot
    uint8_t inside; // a bit for each container that it is in
    int8_t source;  // the container that it has yet to clear, or NO_VESSEL
} Droplet;

typedef struct {
    double at[2], volume;
} Spill;

typedef struct {
    Vessel vessels[MAX_VESSELS];
    int container_count, faucet_count;
    FaucetSettings faucets[MAX_FAUCETS];
    double given[MAX_FAUCETS];
    uint32_t faucet_drops[MAX_FAUCETS];
    ParticleVolumeSettings own;
    Pool pool;
    double gravity, damping, diffusion, timestep;
    double radius;   // of a particle
    double area;     // of the pool
    double unpooled; // of Forcing's `displaced`: what objects in containers took up at the start
    double rise;     // that the world adds to the pool's samples
    double spilled;
    Spill spills[MAX_PUDDLES];
    int8_t body_vessels[MAX_BODIES]; // where each object was last wet
    bool has_stepped;

    size_t drops, free_slots; // Droplet[own.particles], and a stack of ints
    int free_count, end;      // no slot from `end` on has been used
} Volumes;

static inline Sheet *sheet_of(Volumes *volumes, int vessel) {
    return block_at(volumes, volumes->vessels[vessel].sheet);
}

static inline const Sheet *sheet_view(const Volumes *volumes, int vessel) {
    return block_view(volumes, volumes->vessels[vessel].sheet);
}

static inline bool has_full_pool(const Volumes *volumes) {
    return volumes->vessels[POOL_VESSEL].sheet != 0;
}

static inline double drop_volume(const Volumes *volumes) {
    return cubed(2 * volumes->radius);
}

// Digs at a place in the pool's frame.
static inline void vessel_dig(Volumes *volumes, int vessel, const double at[2], double radius,
                              double volume) {
    Vector middle = volumes->vessels[vessel].middle;
    sheet_dig(sheet_of(volumes, vessel), (double[]){at[0] - middle.x, at[1] - middle.z}, radius,
              volume);
}

static inline bool has_particles(const WorldSettings *settings) {
    return settings->container_count > 0 || settings->faucet_count > 0;
}

// plan.c

// As in Solver.
bool volumes_plan(const WorldSettings *settings, SolverPlan *result, Error *error);

// `volumes` may be NULL. Returns the bytes.
size_t volumes_lay_out(Volumes *volumes, const WorldSettings *settings,
                       const Container *containers);

double volumes_drop_radius(const WorldSettings *settings, const Container *containers);

// levels.c

// Brings the containers to a time, and finds which dips into which.
void levels_follow(Volumes *volumes, const ContainerSet *containers, double time);

// The liquid that a vessel holds when it stands at this level, with all that dips into it.
double levels_volume_at(const Volumes *volumes, const ContainerSet *containers, int index,
                        double level);

// Sets each vessel's level from its volume.
void levels_settle(Volumes *volumes, const ContainerSet *containers);

// Lets liquid over the rims for one step: into dipped containers, back out, and into the air.
void levels_overflow(Volumes *volumes, const ContainerSet *containers);

// The container that a ball is in or just over, or NO_VESSEL.
int levels_container_at(const Volumes *volumes, const ContainerSet *containers, Vector place,
                        double radius);

// surfaces.c

// Fits each vessel's wet cells to its level.
void surfaces_cut(Volumes *volumes, const ContainerSet *containers, const Basin *basin);

// Makes the waves of shaking and stirring, and lets all waves travel for one step.
void surfaces_advance(Volumes *volumes, const ContainerSet *containers);

// Lowers the pool's [z][x] heights to the undersides of the containers that dip into it.
void surfaces_open_holes(const Volumes *volumes, float *heights);

// The speed of the waves in a vessel of this size, filled to this depth.
double surfaces_wave_speed(const ParticleVolumeSettings *own, double gravity, double wave_number,
                           double depth);

// drops.c

// Where liquid leaves for the air, and how.
typedef struct {
    Vector place, velocity;
    double half_sizes[2];    // of its cut: level, and square to that
    int source;              // a container, or NO_VESSEL
    uint32_t *count;         // of the particles that have left here
    double youngest, oldest; // seconds since they left
} Outlet;

// Turns a volume into particles, and returns how much. With `is_last`, no part of one is left.
double drops_release(Volumes *volumes, const ContainerSet *containers, const Outlet *outlet,
                     double volume, bool is_last);

// Moves them for one step, and adds those that land to their vessels.
void drops_fall(Volumes *volumes, const ContainerSet *containers, double time);

// Opens the faucets for the step that ends at this time.
void drops_supply(Volumes *volumes, const ContainerSet *containers, double time);
