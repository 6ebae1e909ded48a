// How a listing gets into the output folder. It may gain rows freely but lose none. One that the
// design has ceased to have, whose text is NULL, is removed.
#pragma once

#include "study/listings.h"
#include "study/store.h"

// `why` is filled, for the user, from STANDING_DIFFERENT on.
Standing store_inspect_listing(const Store *store, const Listing *listing, const char *text,
                               Error *why);

// Looks again, since another run may have been there.
bool store_commit_listing(const Store *store, const Listing *listing, const char *text,
                          Error *error);
