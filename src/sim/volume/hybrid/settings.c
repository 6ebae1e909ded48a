#include "sim/volume/hybrid/settings.h"

// clang-format off
const Setting hybrid_settings[] = {
    {"particles", SETTING_INTEGER, 0, offsetof(HybridSettings, particles), "\"auto\"", 100, MAX_HYBRID_PARTICLES,
     .word = "auto", .flag_offset = offsetof(HybridSettings, auto_particles),
     .help = "How many would fill the pool without its obstacles. With auto, 2000, or more if those would lie under three deep."},
    {"refinement", SETTING_INTEGER, 0, offsetof(HybridSettings, refinement), "\"auto\"", 1, 1024,
     .word = "auto", .flag_offset = offsetof(HybridSettings, auto_refinement),
     .help = "Cells of the grid along one cell of the particles' surface. With auto, that cell is about half a particle wide."},
    {"substeps", SETTING_INTEGER, 0, offsetof(HybridSettings, substeps), "\"auto\"", 1, 1000,
     .word = "auto", .flag_offset = offsetof(HybridSettings, auto_substeps),
     .help = "Steps of the ripples in one step of the particles. With auto, the fewest that are stable."},
    {"ripple_speed", SETTING_NUMBER, 0, offsetof(HybridSettings, ripple_speed), "\"auto\"", 0.001, 100, "m/s",
     .word = "auto", .flag_offset = offsetof(HybridSettings, auto_ripple_speed),
     .help = "Speed of every ripple. With auto, that of a real wave two particles long."},
    {"churn", SETTING_NUMBER, 0, offsetof(HybridSettings, churn), "0", 0, 10,
     .help = "Starts ripples at random wherever the liquid flows, as eddies too small for its particles would. About 1 suits a brook."},
    {"droplets", SETTING_INTEGER, 0, offsetof(HybridSettings, droplets), "3000", 100, 200000,
     .help = "About how many the faucets' jets have in the air. More make them finer."},
    {"spread", SETTING_NUMBER, 0, offsetof(HybridSettings, spread), "2", 0, 45, "degrees",
     .help = "How far a jet wavers and fans out."},
    {"pumped", SETTING_BOOL, 0, offsetof(HybridSettings, pumped), "false",
     .help = "The faucets draw on the pool, as a fountain's pump does, so that its level does not rise."},
    {0}};
// clang-format on
