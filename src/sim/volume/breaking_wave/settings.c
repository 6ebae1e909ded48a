#include "sim/volume/breaking_wave/settings.h"

static const char *const crest_names[] = {"peeling", "wedge", "straight", NULL};

// clang-format off
const Setting breaking_wave_settings[] = {
    {"particles", SETTING_INTEGER, 0, offsetof(BreakingWaveSettings, particles), "120000", 100, 4000000,
     .help = "At least this many are shown, in all layers together."},
    {"crest", SETTING_CHOICE, 0, offsetof(BreakingWaveSettings, crest), "\"peeling\"", .choices = crest_names,
     .help = "Where the wave breaks first: at the back wall (peeling), in the middle (wedge), or all along (straight)."},
    {"lag", SETTING_NUMBER, 0, offsetof(BreakingWaveSettings, lag), "\"auto\"", -100, 100, "s",
     .word = "auto", .flag_offset = offsetof(BreakingWaveSettings, auto_lag),
     .help = "How far the last layer is behind the first; below 0, their order is reversed. With auto, the break runs along the crest 1.5 times as fast as a long wave."},
    {"push", SETTING_NUMBER, 0, offsetof(BreakingWaveSettings, push), "1", 0, 2,
     .help = "Strength of the force that travels along +x and raises the crest. With it and undertow at 1 the wave plunges, and at 0.3 it does not."},
    {"undertow", SETTING_NUMBER, 0, offsetof(BreakingWaveSettings, undertow), "1", 0, 2,
     .help = "Strength of the force that draws all the liquid along -x meanwhile, as if the pool were moved."},
    {"first", SETTING_NUMBER, 0, offsetof(BreakingWaveSettings, first), "0", 0, 1e6, "s",
     .help = "When the first wave begins."},
    {"every", SETTING_NUMBER, 0, offsetof(BreakingWaveSettings, every), "\"auto\"", 0.01, 1e6, "s",
     .word = "auto", .flag_offset = offsetof(BreakingWaveSettings, auto_every),
     .help = "Time between waves. With auto, that in which a long wave crosses the pool five times."},
    {0}};
// clang-format on
