#include "sim/volume/breaking_wave/drive.h"

#include "math/portable.h"

#include <math.h>

// Forces that give a round barrel, found by trial in pools 5 and 10 depths long. The units are the
// depth and gravity. A longer pool gets the second, and a shorter one the first at a smaller scale.
typedef struct {
    double length, undertow, undertow_time, push, push_time, speed, half_width;
} Recipe;

static const Recipe SHORT = {5, 0.6, 3, 1.45, 3.1, 0.72, 0.8},
                    LONG = {10, 0.28, 6, 0.9, 4.5, 0.92, 1.25};

// In crossings.
static const double USUAL_PERIOD = 5, CALMING_TIME = 3, CALMING_DRAG = 6;

Drive drive_of(const WorldSettings *settings) {
    const BreakingWaveSettings *own = &settings->dynamics.breaking_wave;
    double length = settings->pool.size[0], gravity = settings->gravity;
    double depth = lesser(settings->pool.depth, length / SHORT.length);
    double share = lesser((length / depth - SHORT.length) / (LONG.length - SHORT.length), 1);
    double second = sqrt(depth / gravity), crossing = length / depth * second;
#define MIXED(member) (SHORT.member + share * (LONG.member - SHORT.member))
    return (Drive){.first = own->first,
                   .every = own->auto_every ? USUAL_PERIOD * crossing : own->every,
                   .crossing = crossing,
                   .undertow = own->undertow * MIXED(undertow) * gravity,
                   .undertow_time = MIXED(undertow_time) * second,
                   .push = own->push * MIXED(push) * gravity,
                   .push_time = MIXED(push_time) * second,
                   .start = -length / 2,
                   .speed = MIXED(speed) * depth / second,
                   .half_width = MIXED(half_width) * depth,
                   .is_active = own->push > 0 || own->undertow > 0};
}

DriveForce drive_force(const Drive *drive, double time) {
    DriveForce force = {.half_width = drive->half_width};
    double age = time - drive->first;
    if (age < 0 || !drive->is_active) return force;
    age -= drive->every * floor(age / drive->every);
    if (age < drive->undertow_time)
        force.undertow = -drive->undertow * portable_sin(PI * age / drive->undertow_time);
    if (age < drive->push_time) force.push = drive->push;
    force.middle = drive->start + drive->speed * age;
    double calming = lesser(CALMING_TIME * drive->crossing, 0.6 * drive->every);
    force.drag = CALMING_DRAG / drive->crossing *
                 smooth_step(2 * (age - (drive->every - calming)) / calming);
    return force;
}
