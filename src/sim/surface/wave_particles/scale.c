// The particles' radius, speed and decay, as the liquid and what disturbs it decide them.
#include "math/portable.h"
#include "sim/sources.h"
#include "sim/surface/mode.h"
#include "sim/surface/wave_particles/particles.h"
#include "sim/surface/waves.h"

#include <math.h>

// A particle of this share of a crater's radius has the crater's spread.
static const double CRATER_SHARE = 0.93;
// How far a dent that is too viscous to ring spreads, in radii, while its depth falls to 1/e.
static const double CREEP_DISTANCE = 0.15;

static bool has_only_paddle(const WorldSettings *settings) {
    return settings->has_paddle && !settings->has_rain && settings->body_count == 0;
}

double particle_radius(const WorldSettings *settings) {
    const WaveParticlesSettings *own = &settings->dynamics.wave_particles;
    if (!own->auto_radius) return own->radius;
    if (settings->body_count == 0 && settings->has_rain)
        return CRATER_SHARE * rain_crater_radius(settings);
    if (has_only_paddle(settings)) return PI / 2 / paddle_wave_number(settings);
    if (settings->body_count == 0) return 2 * SHAPE_CELLS * largest_cell(settings);
    double total = 0;
    for (int i = 0; i < settings->body_count; i++) total += crater_radius(settings, i);
    return CRATER_SHARE * total / settings->body_count;
}

// The group velocity, averaged over the energy in a bump's spectrum.
static double group_speed(const WorldSettings *settings, double radius) {
    double band = 0.5 / radius, total = 0, energy = 0, below = 0;
    for (int i = 0; i < 16; i++) {
        double middle = (i + 0.5) * band, above = wave_frequency(settings, (i + 1) * band);
        double share = middle * portable_exp(-BUMP_VARIANCE * squared(middle * radius));
        total += share * (above - below) / band;
        energy += share;
        below = above;
    }
    return total / energy;
}

// The slower of Lamb's exponents at the mean square wave number of a bump, or at a lone paddle's.
typedef struct {
    double decay;   // 1/s, without `damping`
    double ringing; // its frequency, as a share of that without drag
} Thickness;

static Thickness thickness_for(const WorldSettings *settings, double radius) {
    Oscillator bump =
        mode_oscillator(settings, has_only_paddle(settings) ? paddle_wave_number(settings)
                                                            : 1 / (sqrt(BUMP_VARIANCE) * radius));
    double half = (bump.drag - settings->dynamics.damping) / 2;
    double excess = squared(half) - bump.stiffness;
    if (excess < 0) return (Thickness){half, sqrt(-excess / bump.stiffness)};
    return (Thickness){bump.stiffness / (half + sqrt(excess)), 0};
}

double particle_speed(const WorldSettings *settings, double radius) {
    const WaveParticlesSettings *own = &settings->dynamics.wave_particles;
    if (!own->auto_speed) return own->speed;
    Thickness thickness = thickness_for(settings, radius);
    double free_speed = has_only_paddle(settings) ? 2 * PI * settings->paddle.rhythm.frequency /
                                                        paddle_wave_number(settings)
                                                  : group_speed(settings, radius);
    return greater(thickness.ringing * free_speed, CREEP_DISTANCE * radius * thickness.decay);
}

double particle_decay(const WorldSettings *settings, double radius) {
    return settings->dynamics.damping / 2 + thickness_for(settings, radius).decay;
}
