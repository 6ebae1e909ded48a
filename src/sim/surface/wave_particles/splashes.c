// Turns craters into rings of particles.
#include "math/portable.h"
#include "sim/surface/wave_particles/particles.h"

#include <math.h>

// An impact sends out a rim, the crater and a rebound, which together have no volume.
static const struct {
    float head_start, share;
} rings[SPLASH_RINGS] = {{REBOUND_DISTANCE, 0.5f}, {0, -1}, {-REBOUND_DISTANCE, 0.5f}};

// How far a splash travels, in radii, while it gathers volume.
static const double GATHERING_DISTANCE = 0.4;
// Craters closer than this, in radii, make one splash.
static const double SPLASH_WIDTH = 0.7;
// The strength of a lone ripple whose trough grows to a depth of about 1.
static const double RIPPLE_STRENGTH = 1.5;

// Writes the splash's particles from `first` on, as they were before this step.
static void write_splash(WaveParticles *waves, const Splash *splash, int first) {
    double angle = 2 * PI / RING_PARTICLES;
    double amplitude = splash->volume / (BUMP_VOLUME * squared(waves->radius));
    for (int i = 0; i < SPLASH_PARTICLES; i++) {
        int ring = i / RING_PARTICLES;
        double values[PARTICLE_FIELDS] = {
            [PARTICLE_ORIGIN_X] = splash->origin[0],
            [PARTICLE_ORIGIN_Z] = splash->origin[1],
            [PARTICLE_HEADING_X] = portable_cos((i + 0.5) * angle),
            [PARTICLE_HEADING_Z] = portable_sin((i + 0.5) * angle),
            [PARTICLE_DISTANCE] = rings[ring].head_start + (splash->steps - 1.0) * waves->stride,
            [PARTICLE_ANGLE] = angle,
            [PARTICLE_STRENGTH] = rings[ring].share * amplitude / (2 * PI)};
        particle_write(waves, first + i, values);
    }
}

// One particle of each ring, which grow into a short arc. All wait, so that they swell gently.
void particles_add_ripple(WaveParticles *waves, const double at[2], double heading, double height) {
    if (waves->count + SPLASH_RINGS > waves->capacity) return;
    for (int ring = 0; ring < SPLASH_RINGS; ring++)
        particle_write(waves, waves->count++,
                       (double[PARTICLE_FIELDS]){
                           [PARTICLE_ORIGIN_X] = particle_place(waves, 0, at[0]),
                           [PARTICLE_ORIGIN_Z] = particle_place(waves, 1, at[1]),
                           [PARTICLE_HEADING_X] = portable_cos(heading),
                           [PARTICLE_HEADING_Z] = portable_sin(heading),
                           [PARTICLE_DISTANCE] = rings[ring].head_start - 1.5 * REBOUND_DISTANCE,
                           [PARTICLE_ANGLE] = 2 * PI / RING_PARTICLES,
                           [PARTICLE_STRENGTH] = rings[ring].share * height * RIPPLE_STRENGTH});
}

static void set_free(WaveParticles *waves, Splash *splash) {
    if (splash->volume != 0 && waves->count + SPLASH_PARTICLES <= waves->capacity) {
        write_splash(waves, splash, waves->count);
        waves->count += SPLASH_PARTICLES;
    }
    *splash = (Splash){0};
}

// A moving body digs ahead and fills behind, and those must stay two splashes.
static bool joins(const WaveParticles *waves, const Splash *splash, const Splash *crater) {
    if (splash->volume == 0 || splash->source != crater->source) return false;
    double apart = squared((crater->origin[0] - splash->origin[0]) / waves->reach[0]) +
                   squared((crater->origin[1] - splash->origin[1]) / waves->reach[1]);
    return apart == 0 || (apart < squared(SPLASH_WIDTH) && splash->volume * crater->volume > 0);
}

// An empty slot; if there is none, the oldest splash makes way.
static Splash *empty_splash(WaveParticles *waves) {
    Splash *oldest = waves->splashes;
    for (int i = 0; i < waves->splash_slots; i++) {
        if (waves->splashes[i].volume == 0) return &waves->splashes[i];
        if (waves->splashes[i].steps > oldest->steps) oldest = &waves->splashes[i];
    }
    if (waves->splash_slots < MAX_SPLASHES) return &waves->splashes[waves->splash_slots++];
    set_free(waves, oldest);
    return oldest;
}

void splashes_gather(WaveParticles *waves, const Disturbance *disturbance) {
    Splash crater = {{particle_place(waves, 0, disturbance->at[0]),
                      particle_place(waves, 1, disturbance->at[1])},
                     disturbance->volume,
                     .source = disturbance->source};
    for (int i = 0; i < waves->splash_slots; i++) {
        Splash *splash = &waves->splashes[i];
        if (!joins(waves, splash, &crater)) continue;
        double share = fabs(crater.volume) / (fabs(crater.volume) + fabs(splash->volume));
        for (int axis = 0; axis < 2; axis++)
            splash->origin[axis] += share * (crater.origin[axis] - splash->origin[axis]);
        splash->volume += crater.volume;
        return;
    }
    *empty_splash(waves) = crater;
}

int splashes_append(WaveParticles *waves) {
    for (int i = 0; i < waves->splash_slots; i++) {
        Splash *splash = &waves->splashes[i];
        if ((double)splash->steps * waves->stride >= GATHERING_DISTANCE) set_free(waves, splash);
    }
    int count = waves->count;
    for (int i = 0; i < waves->splash_slots; i++) {
        Splash *splash = &waves->splashes[i];
        if (splash->volume == 0) continue;
        write_splash(waves, splash, count);
        count += SPLASH_PARTICLES;
        splash->steps++;
        splash->volume *= waves->keep;
    }
    return count;
}
