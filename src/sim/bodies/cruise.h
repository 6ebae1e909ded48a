// Bodies that glide at one height and one speed, as the pieces of a game do.
#pragma once

#include "sim/bodies/contacts.h"

// Names the key at fault.
bool cruise_check(const BodySettings *own, Error *error);

// Replaces what forces would do to it in the coming tick.
void cruise_drive(Body *body, const BodySettings *own);

// Makes the contacts from `first` on, which are between two such bodies, push them straight apart.
// Their own normals would let limbs hook into each other.
void cruise_part(Contacts *contacts, int first, const Body *bodies);
