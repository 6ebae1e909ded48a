// How a soft body yields in a collision, as its centre of mass feels it.
//
// The contacts of a pair are solved as rigid ones, against a surface that gives way by the depth of
// their dent. In a bounce that surface brakes the body over the depth that its stiffness allows,
// and throws it back at exactly the restitution's share of its speed. Under a lasting load it sags.
// The flesh deforms about the resulting path and has no say in it, so neither has `cartoon`.
#pragma once

#include "sim/bodies/contacts.h"

// Sets the contact's dent, if either side is soft, and widens its gap by that.
void dent_join(Contact *contact, Body *bodies);

// Moves the dents on by a tick, and sets their contacts' least speeds. Of those contacts, only one
// that starts a new bounce keeps its `arrival`.
void dents_advance(Contacts *contacts, Body *bodies, double gravity);

// Takes the loads from the impulses that were found.
void dents_bear(const Contacts *contacts, Body *bodies);

// At the end of a tick: forgets the dents that had no contact in it.
void dents_end(Body *body);

// The share of a dent between two bodies that is in the first. `other` is NULL for the pool.
double dent_share(const Body *body, const Body *other);
