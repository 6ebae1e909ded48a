#include "sim/volume/particle_volume/settings.h"

#define OWN(member) offsetof(ParticleVolumeSettings, member)

// clang-format off
const Setting particle_volume_settings[] = {
    {"particle_radius", SETTING_NUMBER, 0, OWN(particle_radius), "\"auto\"", 1e-5, 10, "m",
     .word = "auto", .flag_offset = OWN(auto_radius),
     .help = "A falling particle is a cube of liquid whose side is twice this. With auto, the smallest with which the scene's streams fit the particles."},
    {"particles", SETTING_INTEGER, 0, OWN(particles), "4096", 64, 4000000,
     .help = "The most that fall at once. When they run short, each carries more liquid."},
    {"cells", SETTING_INTEGER, 0, OWN(cells), "96", 8, 1024, "cells",
     .help = "Samples of each container's surface, along a side of the square that it can turn in."},
    {"speed", SETTING_NUMBER, 0, OWN(speed), "\"auto\"", 0.001, 100, "m/s",
     .word = "auto", .flag_offset = OWN(auto_speed),
     .help = "Speed of every wave. With auto, that at which each container sloshes with its true period."},
    {0}};
// clang-format on
