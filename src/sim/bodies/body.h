// Bodies, as the files of this folder share them.
//
// All bodies move in fixed ticks that count from time 0. A tick is planned as a whole when the
// world first looks into it, and each body then follows a leg of constant acceleration. The legs do
// not depend on when they are sampled, so a path is the same bits at any frame rate, and under any
// solver unless the body feels the waves.
#pragma once

#include "sim/block.h"
#include "sim/bodies/form.h"
#include "sim/bodies/set.h"

#define TICKS_PER_SECOND 4000.0
#define TICK (1 / TICKS_PER_SECOND)

// A body pushes those of its own rank and of later ones.
typedef enum { RANK_GUIDED, RANK_ONE_WAY, RANK_TWO_WAY } Rank;

typedef struct {
    Vector position;
    Quaternion rotation;
} Pose;

typedef struct {
    Vector linear, angular;
} Twist;

typedef struct {
    double start;
    Pose pose;
    Twist twist;
    Vector acceleration;
} Leg;

// The liquid's surface near a body, as a plane.
typedef struct {
    double at[2], height, slope[2];
} Level;

// What a body feels of the liquid during one step of the solver.
typedef struct {
    Level level; // at `time`; its height and slope then change at the rates below
    double time, climb, tilting[2];
    Vector flow;
    Vector current; // the flow without its waves
} Feeling;

// An event that lies ahead in the planned tick.
typedef struct {
    bool has_happened, is_due; // since the latest release
    double time;
    Vector position;
    int against; // as in Event
} Forecast;

// The first two come once a release, and the others no sooner again than EVENT_SPACING, in seconds.
typedef enum { EVENT_IMPACT, EVENT_LANDING, EVENT_BOUNCE, EVENT_APEX, FORECASTS } ForecastKind;

#define EVENT_SPACING 0.005

enum { MAX_DENTS = 12 };

// How far a soft pair has yielded; see dent.h. The first body of their contacts holds it.
typedef struct {
    int other;     // as in Event
    Vector normal; // pushes the holder
    double depth, rate;
    double load, sag; // the lasting force, and the depth that it causes
    Vector grip;      // friction, as a force on the holder

    // Of the latest strike.
    bool is_bouncing;
    double age, arrival, from, deepest;

    // In the latest tick.
    bool is_in_use;
    bool is_propped;      // the lower of two free bodies lies on something
    double overlap, pull; // of the shapes at rest; their acceleration towards each other
    double stride, frequency;
    double push; // less what brakes the holder
} Dent;

typedef struct {
    ptrdiff_t form; // bytes from the body
    Rank rank;
    double mass, radius; // that of a ball of its volume
    double restitution, friction;

    // At the end of the planned tick, which is the start of the next.
    Pose pose;
    Twist twist;
    Matrix axes; // from its frame to the world's; a sphere's frame does not turn
    Leg leg;

    // While a tick is planned: its twist at the end and on average, and how it yields to a push in
    // its own frame.
    Twist next, mean;
    Vector inverse_mass;
    Matrix inverse_inertia;
    bool is_touched, is_leaned_on; // by anything; by another body

    bool is_present;
    bool is_parked; // its path holds it still, so each tick is the same as the last
    int calm_ticks;
    uint64_t ignored; // a bit for each body that it passes through until they have come apart
    double room;      // its centre is at least this far from any wall
    Vector added_mass;
    Quaternion heading; // of a body that steers
    Forecast forecasts[FORECASTS];
    int airborne_ticks;

    int dent_count;
    Dent dents[MAX_DENTS];

    // If it is soft.
    bool has_flesh;  // as body_set_start was told
    ptrdiff_t flesh; // bytes from the body
    double modulus;  // with which it yields; 0 if it is rigid
    int64_t stage;   // the flesh's next
    Leg earlier;     // its time and twist at the stage before

    int releases;
    double next_release, last_release;
    double lingering; // volume that the latest release began to withdraw

    // At the time last advanced to.
    Pose shown;
    double submerged;
    Feeling feeling;
    Vector impulse;          // given to the liquid since the step before
    Vector pressed, twisted; // the force and the torque of a liquid that touches it
} Body;

// Of a set; see set.h.
Body *body_set_at(void *state, int index);

static inline const Form *form_of(const Body *body) {
    return (const Form *)((const char *)body + body->form);
}

static inline Matrix axes_of(const Form *form, Quaternion rotation) {
    return quaternion_matrix(form->shape == SHAPE_SPHERE ? no_rotation() : rotation);
}

static inline double level_height(const Level *level, Vector place) {
    return level->height + level->slope[0] * (place.x - level->at[0]) +
           level->slope[1] * (place.z - level->at[1]);
}

static inline bool body_is_pinned(const BodySettings *body) {
    return body->soft && body->softness.pinned;
}

static inline Rank rank_of(const BodySettings *body) {
    if (body->guided || body_is_pinned(body)) return RANK_GUIDED;
    return body->coupling == COUPLING_TWO_WAY ? RANK_TWO_WAY : RANK_ONE_WAY;
}
