// Where bodies touch each other and the pool, or will within a tick, and what keeps them apart.
#pragma once

#include "sim/bodies/body.h"

enum { POOL = -1, MAX_CONTACTS_A_PAIR = 12 };

typedef enum { PASS_MEAN, PASS_NEXT, PASSES } Pass;

// One direction in which a contact pushes.
typedef struct {
    Vector direction;
    Vector levers[2]; // arm x direction, for each body
    Twist yields[2];  // of each body to a unit impulse
    double mass, impulse;
} Row;

typedef struct {
    int bodies[2]; // the second may be POOL, or of an earlier rank
    Vector place;
    Vector normal; // pushes the first
    double gap;
    bool is_ground;
    Twist wall; // how the POOL moves there, which it does only if it is a container

    int island;
    double friction;
    int dent;                           // among its first body's, or -1
    double least_speeds[PASSES], delay; // until it closes
    double arrival, acceleration; // the speed at which it does, or 0; how the gap opens unpushed
    bool is_pressed;
    Row rows[3]; // along the normal, then across it
} Contact;

typedef struct {
    int count, capacity;
    int pair_start; // the first contact of the two things being compared
    Contact items[];
} Contacts;

// What it is against, as in Event.
static inline int contact_other(const Contact *contact) {
    if (contact->bodies[1] != POOL) return contact->bodies[1];
    return contact->is_ground ? HIT_FLOOR : HIT_WALL;
}

// The least mean speed at which a gap may open in a tick. An overlap is mended by a tenth.
static inline double closing_limit(double gap) {
    double open = greater(gap, 0);
    return -(open + 0.1 * (gap - open)) / TICK;
}

// From the plane that touches the ground under `foot`.
Clearance ground_clearance(const Basin *basin, Vector foot, Vector place);
Clearance wall_clearance(const Pool *pool, Vector place);

// Each adds the points whose gap is under `margin`, and returns the least gap, or `margin`.
double contacts_with_ground(Contacts *contacts, const Body *body, int index, const Basin *basin,
                            double margin);
double contacts_with_walls(Contacts *contacts, const Body *body, int index, const Pool *pool,
                           double margin);
double contacts_between(Contacts *contacts, const Body *bodies, int first, int second,
                        double margin);

// Containers count as the POOL, and are where their paths have them at this time.
void contacts_with_containers(Contacts *contacts, const Body *body, int index,
                              const struct ContainerSet *containers, double time, double margin);

// Changes the mean and the next twist of the bodies of one rank, and sets `is_pressed`.
void contacts_solve(Contacts *contacts, Body *bodies, int body_count, double gravity);
