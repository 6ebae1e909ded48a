// The varying force that makes a wave break. As in Khalaf's method it draws the liquid to one side
// and lets go. A narrow push runs the other way meanwhile, so that the wave stands up against the
// backflow and plunges in the open, not at the wall.
#pragma once

#include "sim/settings.h"

typedef struct {
    double first, every;
    double crossing;                 // seconds for a long wave
    double undertow, undertow_time;  // m/s^2, s
    double push, push_time;          // likewise
    double start, speed, half_width; // of the push, along x
    bool is_active;
} Drive;

// The drive at one instant.
typedef struct {
    double undertow, push; // m/s^2 along x
    double middle, half_width;
    double drag; // 1/s, which calms the pool before the next wave
} DriveForce;

Drive drive_of(const WorldSettings *settings);
DriveForce drive_force(const Drive *drive, double time);

static inline double drive_push_at(const DriveForce *force, double x) {
    double off = (x - force->middle) / force->half_width, near = 1 - off * off;
    return near > 0 ? force->push * near * near : 0;
}
