// One tick of all the bodies: forces, then contacts, then the legs that they follow.
#pragma once

#include "sim/bodies/contacts.h"

// `contacts` is room to work in.
void tick_plan(Body *bodies, Contacts *contacts, const Surroundings *around, int64_t number);

// Puts a body at `pose` at any time, to fly freely until the tick that is planned ends at `until`.
void tick_place(Body *bodies, int index, const Pose *pose, const Surroundings *around, double time,
                double until);

// Until something disturbs it, it needs no ticks.
bool body_is_asleep(const Body *body);

// At a time within the tick that is planned, which ends at `until`.
Pose body_pose_at(const Body *body, double time, double until);
