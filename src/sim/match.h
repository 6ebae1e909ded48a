// Matched dynamics: fits a solver to the ring that `spectral` gives for the scene's impact.
//
// The three parameters need no help from the solver. Scaling the gravity and surface tension that
// it sees scales the speed of all its waves, and the world scales the craters that it is given.
#pragma once

#include "sim/forcing.h"

// Why dynamics.matched has no effect on this solver, or NULL.
const char *match_why_unused(const WorldSettings *settings);

static inline bool match_is_wanted(const WorldSettings *settings) {
    return settings->dynamics.matched && !match_why_unused(settings);
}

// Settings with one identity have one fit.
uint64_t match_identity(const WorldSettings *settings);

// The ring of `spectral` that a fit last measured. Start from {0}.
typedef struct {
    uint64_t identity;
    RingMeasures ring;
} MatchReference;

// Simulates the impact up to eleven times. The caller keeps the result in settings->match.
bool match_fit(const WorldSettings *settings, MatchReference *reference, Matching *match,
               Error *error);

// The settings as the solver should see them: themselves, or else a copy in `room`.
const WorldSettings *match_tune(const WorldSettings *settings, WorldSettings *room);

// Scales a step's gravity and craters likewise.
void match_force(const WorldSettings *settings, double gravity[3], DisturbanceList *disturbances);
