#include "sim/match.h"

#include "base/hash.h"
#include "math/portable.h"
#include "sim/ring.h"
#include "sim/solver.h"

#include <math.h>
#include <string.h>

enum { MOST_TRIALS = 10 };

static const char REFERENCE[] = "spectral";

// The fit stops at a miss this small. Until the speed is within the second, only it is fitted.
static const double CLOSE_MISS = 0.005, ROUGH_SPEED = 0.2;
// A difference in decay counts as the difference in height that it makes in this time.
static const double DECAY_SECONDS = 0.2;
// How far a parameter may move. Some damping must stay, or the long waves would never settle.
static const double MOST_SPEED_SCALE = 1024, MOST_HEIGHT_SCALE = 3;
static const double LEAST_DAMPING_SHARE = 0.25, MOST_DAMPING = 1000;

const char *match_why_unused(const WorldSettings *settings) {
    if (!(solver_at(settings->dynamics.solver)->features & FEATURE_DISTURBANCES))
        return "an impact leaves no mark on this solver";
    if (!strcmp(solver_names[settings->dynamics.solver], REFERENCE))
        return "this solver is the one that the others are matched to";
    return NULL;
}

// Gravity and drag decide how liquid flows, so there they must stay as they are.
static bool has_flow(const WorldSettings *settings) {
    return settings->flow.has_inflow || settings->flow.has_outflow || settings->initial.has_block;
}

uint64_t match_identity(const WorldSettings *settings) {
    WorldSettings probe;
    ring_probe(settings, &probe);
    return hash_bytes(has_flow(settings), &probe, sizeof probe);
}

const WorldSettings *match_tune(const WorldSettings *settings, WorldSettings *room) {
    const Matching *match = &settings->match;
    if (!match->is_fitted) return settings;
    *room = *settings;
    room->gravity *= squared(match->speed_scale);
    room->liquid.surface_tension *= squared(match->speed_scale);
    room->dynamics.damping = match->damping;
    return room;
}

// A body that feels its own crater would feed on a deeper one, and a paddle's waves are exact.
static bool is_scaled(const WorldSettings *settings, int source) {
    return source < settings->body_count ? settings->bodies[source].coupling == COUPLING_ONE_WAY
                                         : source == SOURCE_RAIN;
}

void match_force(const WorldSettings *settings, double gravity[3], DisturbanceList *disturbances) {
    const Matching *match = &settings->match;
    if (!match->is_fitted) return;
    for (int axis = 0; axis < 3; axis++) gravity[axis] *= squared(match->speed_scale);
    for (int i = 0; i < disturbances->count; i++)
        if (is_scaled(settings, disturbances->items[i].source))
            disturbances->items[i].volume *= match->height_scale;
}

static double miss_of(const Matching *match) {
    const RingMeasures *ring = &match->ring, *goal = &match->reference;
    return fabs(portable_log(ring->speed / goal->speed)) +
           fabs(portable_log(ring->height / goal->height)) +
           fabs(ring->decay - goal->decay) * DECAY_SECONDS;
}

static double scaled(double scale, double ratio, double most) {
    return clamped(scale * ratio, 1 / most, most);
}

typedef struct {
    bool of_speed;
    double least_damping, most_damping;
} Freedom;

// Each parameter moves as if it alone set its measure.
static void improve(WorldSettings *probe, Freedom freedom) {
    Matching *match = &probe->match;
    const RingMeasures *ring = &match->ring, *goal = &match->reference;
    double faster = freedom.of_speed ? goal->speed / ring->speed : 1;
    match->speed_scale = scaled(match->speed_scale, faster, MOST_SPEED_SCALE);
    if (fabs(faster - 1) > ROUGH_SPEED) return;
    match->damping = clamped(match->damping + 2 * (goal->decay - ring->decay),
                             freedom.least_damping, freedom.most_damping);
    if (is_scaled(probe, 0))
        match->height_scale =
            scaled(match->height_scale, goal->height / ring->height, MOST_HEIGHT_SCALE);
}

static bool measure_reference(const WorldSettings *probe, MatchReference *reference, Error *error) {
    WorldSettings exact;
    memcpy(&exact, probe, sizeof exact);
    exact.dynamics.solver = 0;
    while (strcmp(solver_names[exact.dynamics.solver], REFERENCE) != 0) exact.dynamics.solver++;
    uint64_t identity = hash_bytes(0, &exact, sizeof exact);
    if (identity != reference->identity && !ring_measure(&exact, &reference->ring, error))
        return false;
    reference->identity = identity;
    return true;
}

static Freedom freedom_in(const WorldSettings *settings) {
    const Solver *solver = solver_of(settings);
    double damping = settings->dynamics.damping;
    if (has_flow(settings)) return (Freedom){false, damping, damping};
    return (Freedom){!solver->has_given_speed || !solver->has_given_speed(settings),
                     LEAST_DAMPING_SHARE * damping, MOST_DAMPING};
}

// Ends early at parameters that the solver refuses.
static void search(WorldSettings *probe, Freedom freedom, Matching *best) {
    Matching *match = &probe->match;
    *best = *match;
    for (int trial = 1; trial < MOST_TRIALS && miss_of(best) > CLOSE_MISS; trial++) {
        improve(probe, freedom);
        if (!ring_measure(probe, &match->ring, &(Error){0})) return;
        if (miss_of(match) < miss_of(best)) *best = *match;
    }
}

bool match_fit(const WorldSettings *settings, MatchReference *reference, Matching *match,
               Error *error) {
    WorldSettings probe;
    if (!ring_probe(settings, &probe))
        return error_at_key(error, "dynamics.matched",
                            "solvers are matched by an impact; give an object a drop");
    Matching *trial = &probe.match;
    trial->speed_scale = trial->height_scale = 1;
    trial->damping = settings->dynamics.damping;
    Error cause = {0};
    if (!measure_reference(&probe, reference, &cause) ||
        !ring_measure(&probe, &trial->ring, &cause))
        return error_at_key(error, "dynamics.matched", "cannot match the impact: %.400s",
                            cause.message);
    trial->reference = reference->ring;
    trial->is_fitted = true;
    search(&probe, freedom_in(settings), match);
    return true;
}
