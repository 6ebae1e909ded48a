#pragma once

#include "base/setting.h"

typedef struct {
    double particle_radius, speed;
    int particles, cells;
    bool auto_radius, auto_speed;
} ParticleVolumeSettings;

extern const Setting particle_volume_settings[];
